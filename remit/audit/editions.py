"""Contracts by edition, believed only if they hash to it."""

import json
from collections.abc import Callable

from remit.model.base import digest
from remit.model.contract import Contract


class Editions:
    def __init__(self, text_of: Callable[[str], str | None]) -> None:
        self._text_of = text_of
        self._known: dict[str, Contract | None] = {}

    def get(self, edition: str) -> Contract | None:
        """None if it is missing or was changed."""
        if edition not in self._known:
            text = self._text_of(edition) or "null"
            try:
                stored = json.loads(text)
                contract = Contract.load(edition, stored) if digest(stored) == edition else None
            except (ValueError, RecursionError):
                contract = None
            self._known[edition] = contract
        return self._known[edition]
