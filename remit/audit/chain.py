"""One run's record as it is stored, read as events."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from remit.errors import RemitError, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db, pieces, record
from remit.ledger.parsing import MalformedEntry, parse_event
from remit.ledger.parts import ERASED, LARGEST_ENTRY, MARK, REFERENCE, Piece
from remit.ledger.record import E, Entry, Head, Recorded
from remit.model.base import Json
from remit.model.contract import Contract
from remit.model.events import Event
from remit.model.typed_text import QUOTES


def damaged(run_id: str) -> RemitError:
    return RemitError(f"the record of `{run_id}` is damaged", help="`remit audit verify` says where")


class Resolved(NamedTuple):
    value: Json
    gone: frozenset[str] = frozenset()  # digests of the values that read as ERASED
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
        return cls(run_id, head, record.raw_entries(db, run_id), pieces.of_run(db, run_id))

    @cached_property
    def resolved(self) -> dict[int, Resolved]:
        """By entry. The bodies share what they repeat, so a long history is held once. Treat them as read-only."""
        return {entry.number: self._read(entry.body) for entry in self.entries}

    def bodies(self, *kinds: str) -> list[Json]:
        """As plain JSON, so that even a malformed record can be redacted and exported."""
        return [self.resolved[entry.number].value for entry in self.entries if not kinds or entry.kind in kinds]

    @cached_property
    def events(self) -> list[Recorded[Event]]:
        if self.malformed:
            raise damaged(self.run_id)
        return self.of(Event)

    def of(self, kind: type[E]) -> list[Recorded[E]]:
        """The well-formed ones."""
        return [Recorded(entry.number, entry.at, event) for entry, event in self._parsed if isinstance(event, kind)]

    @property
    def malformed(self) -> list[tuple[int, str]]:
        return [(entry.number, why.problem) for entry, why in self._parsed if isinstance(why, MalformedEntry)]

    @property
    def editions(self) -> set[str]:
        """Of its own contract, and of those of its ancestors that had a say."""
        own = {body["edition"] for body in self.bodies("admitted")}
        return own | {ground["edition"] for body in self.bodies("decision") for ground in body["grounds"]}

    @cached_property
    def _parsed(self) -> list[tuple[Entry, Event | MalformedEntry]]:
        parsed: list[tuple[Entry, Event | MalformedEntry]] = []
        for entry in self.entries:
            body = self.resolved[entry.number]
            try:
                parsed.append((entry, parse_event(entry.chain, entry.kind, body.value, whole=not body.gone)))
            except MalformedEntry as error:
                parsed.append((entry, error))
        return parsed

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
            elif form == "value":
                found = Resolved(json.loads(piece.text), size=len(piece.text))
            else:
                found = self._read(piece.text)
            self._resolved[form, digest] = found
        return self._resolved[form, digest]

    def _filled(self, value: Json) -> Json:
        if isinstance(value, list):
            spliced = (self._filled(item) if _form(item) == "items" else [self._filled(item)] for item in value)
            return [item for stretch in spliced for item in stretch]
        if form := _form(value):
            return self._piece(form, value[f"${form}"]).value
        return {key: self._filled(item) for key, item in value.items()} if isinstance(value, dict) else value


def typed_answer(contract: Contract, name: str, text: str | None) -> Json:
    """The value that a recorded answer gave to an input. None if it was erased, or releases differ on it."""
    if text is None or text == ERASED:
        return None
    try:
        value = parse_inputs(contract, {name: text}, partial=True)[name]
    except UsageError:
        return None
    return None if isinstance(value, list) and any(mark in text for mark in ("$", *QUOTES)) else value


def _form(value: Json) -> str | None:
    key = next(iter(value)) if isinstance(value, dict) and len(value) == 1 else ""
    return key[1:] if key in ("$value", "$part", "$items") else None
