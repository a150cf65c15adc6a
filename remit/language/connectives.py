"""Reading `and`, `or`, `not`, lists and brackets between conditions. A phrase may hold any of those itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from remit.language.phrases import JOINT
from remit.language.words import form

MOST_PARTS = 50  # in a row
DEEPEST = 8  # brackets and `not`, within one another

QUOTED = r""""[^"]*"|(?<![^ (])'[^']*'(?![^ ,)])"""
MARK = form(rf"{QUOTED}|[()]")
NOT = form(r"not(?: |(?=\())(.+)")


@dataclass(frozen=True)
class Operand:
    words: str
    is_known: bool = True


@dataclass(frozen=True)
class Not:
    of: "Logic"


@dataclass(frozen=True)
class Joined:
    words: str
    parts: tuple["Logic", ...]
    joints: tuple[str, ...]  # between the parts: "and", "or", or "" for a comma alone
    rivals: tuple[str, str] | None = None  # two phrases that overlap, if it can be read with either

    @property
    def is_list(self) -> bool:
        """Commas come before the `and` or `or`. Any other comma may be the end of an `If`."""
        return bool(self.joints[-1]) and not any(first and not second for first, second in pairwise(self.joints))


@dataclass(frozen=True)
class TooLarge:
    words: str


Logic: TypeAlias = Operand | Not | Joined | TooLarge


class Cut(NamedTuple):
    start: int
    end: int
    joint: str


def walk(logic: Logic, *, negated: bool = False) -> Iterator[tuple[Logic, bool]]:
    """It and all within it, each with whether it is under an odd number of `not`."""
    yield logic, negated
    if isinstance(logic, Not):
        yield from walk(logic.of, negated=not negated)
    elif isinstance(logic, Joined):
        for part in logic.parts:
            yield from walk(part, negated=negated)


def operands(logic: Logic) -> list[Operand]:
    return [part for part, _ in walk(logic) if isinstance(part, Operand)]


def is_understood(logic: Logic) -> bool:
    """Whether each operand is known. It may still be joined in a way that has two meanings."""
    return not any(
        isinstance(part, TooLarge)
        or (isinstance(part, Operand) and not part.is_known)
        or (isinstance(part, Joined) and not part.is_list)
        for part, _ in walk(logic)
    )


@dataclass(frozen=True)
class LogicReader:
    is_operand: Callable[[str], bool]
    is_phrase: Callable[[str], bool]  # the operands that may hold a joint with no brackets around them
    most_joints: int  # that a phrase can hold

    def read(self, words: str, depth: int = 0) -> Logic:
        if self.is_operand(words) and not (depth and _inside(words)):
            return Operand(words)
        cuts = _cuts(words)
        if len(cuts) >= MOST_PARTS:
            return TooLarge(words)
        return self._join(words, cuts, depth) if cuts else self._term(words, depth, self.is_operand)

    def _term(self, words: str, depth: int, is_known: Callable[[str], bool]) -> Logic:
        """What stands between two joints."""
        if depth > DEEPEST:
            return TooLarge(words)
        # Brackets come first, and must pair up, or a placeholder could take one as part of its value.
        inner = self.read(inside, depth + 1) if (inside := _inside(words)) else None
        if inner and is_understood(inner):
            return inner
        bare = re.sub(QUOTED, "", words)
        if bare.count("(") == bare.count(")") and is_known(words):
            return Operand(words)
        if negated := NOT.fullmatch(words):
            return Not(self._term(negated[1], depth + 1, is_known))
        return inner or Operand(words, is_known=False)

    def _join(self, words: str, cuts: Sequence[Cut], depth: int) -> Logic:
        starts, ends = [0, *(cut.end for cut in cuts)], [*(cut.start for cut in cuts), len(words)]
        count = len(starts)

        def between(first: int, after: int) -> str:
            return words[starts[first] : ends[after - 1]].strip()

        # A span is some pieces in a row that are one term. A piece alone is always one, though it may be unknown.
        spans = {(at, at + 1): self._term(between(at, at + 1), depth, self.is_operand) for at in range(count)}
        for first in range(count):
            for after in range(first + 2, min(first + self.most_joints + 1, count) + 1):
                bare = re.sub(r"(?i)^(?:not )+", "", text := between(first, after))
                if self.is_phrase(text) or self.is_phrase(bare):
                    spans[first, after] = self._term(text, depth, self.is_phrase)
        known = sorted(span for span, term in spans.items() if is_understood(term))
        chosen = _fewest(sorted(spans), set(known), count)
        if len(chosen) == 1:
            return spans[chosen[0]]
        overlap = _overlap(chosen, known, count)
        return Joined(
            words,
            tuple(spans[span] for span in chosen),
            tuple(cuts[after - 1].joint for _, after in chosen[:-1]),
            overlap and (between(*overlap[0]), between(*overlap[1])),
        )


Span: TypeAlias = tuple[int, int]


def _fewest(spans: Sequence[Span], known: set[Span], count: int) -> list[Span]:
    """The reading with the fewest unknown terms and then the fewest terms, so that a phrase beats its parts."""
    best: dict[int, tuple[int, int, int]] = {0: (0, 0, 0)}  # to there: unknown terms, terms, and where the last starts
    for first, after in spans:
        way = (best[first][0] + ((first, after) not in known), best[first][1] + 1, first)
        best[after] = min(way, best.get(after, way))
    chosen = []
    while count:
        chosen.append((best[count][2], count))
        count = best[count][2]
    return chosen[::-1]


def _overlap(chosen: Sequence[Span], known: Sequence[Span], count: int) -> tuple[Span, Span] | None:
    """A term of the chosen reading, and one of another whole reading that reaches out of it."""
    reached, finishing = {0}, {count}
    for first, after in known:
        reached |= {after} if first in reached else set()
    for first, after in reversed(known):
        finishing |= {first} if after in finishing else set()
    possible = [(first, after) for first, after in known if first in reached and after in finishing]
    for left, right in pairwise(chosen):
        for other in possible:
            if other[0] < right[0] < other[1]:
                return (left, other) if other[0] > left[0] else (other, right)
    return None


def _groups(words: str) -> list[Span]:
    """The outermost quotes and pairs of brackets."""
    groups: list[Span] = []
    opened: list[int] = []
    for mark in MARK.finditer(words):
        if mark[0] == "(":
            opened.append(mark.start())
        elif mark[0] != ")":
            groups.append(mark.span())
        elif opened:
            start = opened.pop()
            while groups and groups[-1][0] > start:
                groups.pop()
            groups.append((start, mark.end()))
    return groups


def _inside(words: str) -> str | None:
    return words[1:-1].strip() if words.startswith("(") and _groups(words) == [(0, len(words))] else None


def _cuts(words: str) -> list[Cut]:
    hidden = list(words)
    for start, end in _groups(words):
        hidden[start + 1 : end - 1] = "_" * (end - start - 2)
    return [Cut(*match.span(), (match[1] or "").casefold()) for match in JOINT.finditer("".join(hidden))]
