"""Gathering every mistake in a user's files, so that all are reported at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from remit.model.diagnostics import Diagnostic

LONGEST_QUOTE = 160


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Mistake(Exception):
    """Ends the reading of one sentence or entry. Without a `place`, it is at the one being read."""

    def __init__(self, code: str, message: str, help: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.help = help
        self.place = place


class Reported(Exception):
    """The sentence depends on something broken, which has its own diagnostic."""


class Report:
    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.failed = False

    def error(self, place: Place, code: str, message: str, help: str) -> None:
        self.failed = True
        self.diagnostics.append(Diagnostic(code=code, file=place.file, line=place.line, message=message, help=help))

    def warn(self, place: Place, code: str, message: str, help: str) -> None:
        self.diagnostics.append(
            Diagnostic(severity="warning", code=code, file=place.file, line=place.line, message=message, help=help)
        )

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            self.error(mistake.place or place, mistake.code, mistake.message, mistake.help)
        except Reported:
            self.failed = True


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once, by file and line."""
    return sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: (diagnostic.file, diagnostic.line))


def quote(text: str) -> str:
    short = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
    return f"`{short.replace('`', '')}`"


def closest(text: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    spellings = {name.casefold(): name for name in known}
    matches = get_close_matches(text.casefold()[: LONGEST_QUOTE * 2], spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def suggest(text: str, known: Iterable[str], otherwise: str) -> str:
    match = closest(text, known)
    return f"did you mean {quote(match)}? Otherwise {otherwise}" if match else otherwise


def one_of(text: str, known: Iterable[str]) -> str:
    names = list(known)
    if match := closest(text, names):
        return f"did you mean {quote(match)}?"
    return "use one of " + ", ".join(map(quote, names[:24])) if names else "remove it: none is possible here"
