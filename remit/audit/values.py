"""The pieces that the records of a tree name, and what they stand for."""

import json
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from remit.ledger.parts import (
    DATA_FORMS,
    ERASED,
    LARGEST_ENTRY,
    MARK,
    REFERENCE,
    Piece,
    named_within,
    text_of,
    too_large,
)
from remit.model.base import Json

Reference = tuple[str, str]  # its form and digest


class Resolved(NamedTuple):
    value: Json
    gone: bool = False  # some of it reads as ERASED
    size: int = 0


class Values(dict[str, Piece]):
    """Each is read once, however many entries name it, so a long list is held once. Treat them as read-only."""

    @cached_property
    def changed(self) -> set[str]:
        return {digest for digest, piece in self.items() if piece.digest != digest}

    def walk(self, text: str, seen: set[Reference], stop_at: Container[str] = ()) -> Iterator[Reference]:
        """Each reference that the text leads to and that is not among those `seen`, which it then is."""
        waiting = REFERENCE.findall(text)
        for form, digest in waiting:
            if (form, digest) not in seen:
                seen.add((form, digest))
                yield form, digest
                if digest in self and digest not in stop_at:
                    waiting += named_within(form, self[digest])

    def read(self, text: str) -> Resolved:
        if MARK not in text:
            return Resolved(json.loads(text), size=len(text))
        parts = [self.resolve(form, digest) for form, digest in REFERENCE.findall(text)]
        size = len(text) + sum(part.size for part in parts)
        if size > LARGEST_ENTRY:
            raise too_large()
        return Resolved(self._filled(json.loads(text)), any(part.gone for part in parts), size)

    def resolve(self, form: str, digest: str) -> Resolved:
        if (form, digest) not in self._resolved:
            text = text_of(form, digest, self.get)
            if text is None:
                found = Resolved([ERASED] if form == "items" else ERASED, gone=True)
            else:
                found = Resolved(json.loads(text), size=len(text)) if form in DATA_FORMS else self.read(text)
            self._resolved[form, digest] = found
        return self._resolved[form, digest]

    @cached_property
    def _resolved(self) -> dict[Reference, Resolved]:
        return {}

    def _filled(self, value: Json) -> Json:
        if isinstance(value, list):
            spliced: list[Json] = []
            for item in value:
                spliced += self._filled(item) if _form(item) == "items" else [self._filled(item)]
            return spliced
        if form := _form(value):
            return self.resolve(form, value[f"${form}"]).value
        return {key: self._filled(item) for key, item in value.items()} if isinstance(value, dict) else value


def _form(value: Json) -> str | None:
    key = next(iter(value)) if isinstance(value, dict) and len(value) == 1 else ""
    return key[1:] if key in ("$value", "$part", "$items", "$long") else None
