"""One run's record as it is stored, read as events."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from remit.ledger import Db, pieces, record
from remit.ledger.parts import ERASED, LARGEST_ENTRY, MARK, REFERENCE, Piece
from remit.ledger.record import Entry, Head
from remit.model.base import Json, JsonObject


class Event(NamedTuple):
    number: int
    at: float
    kind: str
    body: JsonObject
    gone: frozenset[str]  # digests of the values that read as ERASED


class Resolved(NamedTuple):
    value: Json
    gone: frozenset[str] = frozenset()
    size: int = 0


@dataclass
class Chain:
    run_id: str
    head: Head
    entries: Sequence[Entry]
    pieces: Mapping[str, Piece]
    _resolved: dict[tuple[str, str], Resolved] = field(default_factory=dict)

    @classmethod
    def load(cls, db: Db, run_id: str, head: Head) -> "Chain":
        entries = record.raw_entries(db, run_id)
        return cls(run_id, head, entries, pieces.of_run(db, run_id))

    @cached_property
    def events(self) -> list[Event]:
        """They share the values that they repeat, so a long history is held once. Treat them as read-only."""
        read = ((entry, self._read(entry.body)) for entry in self.entries)
        return [Event(entry.number, entry.at, entry.kind, body.value, body.gone) for entry, body in read]

    def of_kind(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    @property
    def editions(self) -> set[str]:
        """Of its own contract, and of those of its ancestors that had a say."""
        own = {event.body["edition"] for event in self.of_kind("admitted")}
        return own | {ground["edition"] for event in self.of_kind("decision") for ground in event.body["grounds"]}

    def _read(self, text: str) -> Resolved:
        if MARK not in text:
            return Resolved(json.loads(text), size=len(text))
        parts = [self._piece(form, digest) for form, digest in REFERENCE.findall(text)]
        size = len(text) + sum(part.size for part in parts)
        if size > LARGEST_ENTRY:
            raise ValueError(f"it unpacks to more than {LARGEST_ENTRY:,} characters")
        return Resolved(self._filled(json.loads(text)), frozenset().union(*(part.gone for part in parts)), size)

    def _piece(self, form: str, digest: str) -> Resolved:
        if (form, digest) not in self._resolved:
            piece = self.pieces.get(digest)
            if piece is None:
                found = Resolved([ERASED] if form == "items" else ERASED, frozenset([digest]))
            else:
                found = (
                    Resolved(json.loads(piece.text), size=len(piece.text))
                    if form == "value"
                    else self._read(piece.text)
                )
            self._resolved[form, digest] = found
        return self._resolved[form, digest]

    def _filled(self, value: Json) -> Json:
        if isinstance(value, list):
            spliced = (self._filled(item) if _form(item) == "items" else [self._filled(item)] for item in value)
            return [item for stretch in spliced for item in stretch]
        if form := _form(value):
            return self._piece(form, value[f"${form}"]).value
        return {key: self._filled(item) for key, item in value.items()} if isinstance(value, dict) else value


def _form(value: Json) -> str | None:
    key = next(iter(value)) if isinstance(value, dict) and len(value) == 1 else ""
    return key[1:] if key in ("$value", "$part", "$items") else None
