"""`comes_from`: whether a value can be traced to a source that the spec trusts."""

import re
from collections.abc import Iterator
from copy import copy
from datetime import datetime
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from functools import cached_property
from typing import Any, Self

from remit.expressions.budget import CHARACTERS_PER_STEP, ITEM_BYTES, Budget
from remit.expressions.values import Maybe, to_json

# A token runs on through letters and digits, and through any of these marks when a letter or digit follows.
# A comma joins only digits.
JOINERS = r"[-.@+/:'’=?&#%~\\]"  # noqa: RUF001
STARTS = rf"(?<![\w@])(?<!\w{JOINERS})(?<!\w{JOINERS}{{2}})(?<!\w{JOINERS}{{3}})(?!(?<=\d,)\d)"
ENDS = rf"(?![\u0300-\u036f]|{JOINERS}*\w|(?<=\d),\d)"
NUMBER = re.compile(rf"{STARTS}(?<![-.])-?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?{ENDS}")
WORD = re.compile(r"\w+")
AT_START, AT_END, MARKS = re.compile(STARTS), re.compile(ENDS), re.compile(f"{JOINERS}*")
EXACTLY = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
PLAIN_SEARCHES = 8  # after which it is quicker to list where each word stands
LEAF_STEPS = 4


class Source:
    """One source, ready to be asked about many values."""

    def __init__(self, budget: Budget, value: Any) -> None:
        budget.read(value)
        self._budget = budget
        self._leaves = {_tagged(leaf): None for leaf in _leaves(budget, value)}
        budget.build(len(self._leaves) * ITEM_BYTES)
        self._texts: list[str] = [leaf for kind, leaf in self._leaves if kind is str]
        self._length = sum(map(len, self._texts))
        self._searches = 0

    def charged_to(self, budget: Budget) -> Self:
        """For another evaluation to ask."""
        other = copy(self)
        other._budget = budget
        return other

    def indexed(self) -> Self:
        """Lists its words and numbers now, for a source that is kept."""
        self._searches = PLAIN_SEARCHES
        _ = self._words, self._numbers
        return self

    def holds(self, leaf: Any) -> bool:
        return _tagged(leaf) in self._leaves

    def mentions(self, leaf: Any) -> bool:
        if type(leaf) in (int, float):  # no text holds a fraction
            return _digits(repr(leaf)) in self._numbers
        # Spaces or punctuation alone occur in any text.
        if type(leaf) is not str or not WORD.search(leaf):
            return False
        self._searches += 1
        places = self._search(leaf) if self._searches <= PLAIN_SEARCHES else self._look_up(leaf)
        steps = 2 + len(leaf) // CHARACTERS_PER_STEP
        for text, start in places:
            self._budget.spend(steps)
            if start >= 0 and text.startswith(leaf, start) and self._is_token(text, start, start + len(leaf)):
                return True
        return False

    def _is_token(self, text: str, start: int, end: int) -> bool:
        marks = MARKS.match(text, end)
        assert marks is not None
        self._budget.spend(LEAF_STEPS + marks.end() - end)
        return bool(AT_START.match(text, start) and AT_END.match(text, end))

    def _search(self, value: str) -> Iterator[tuple[str, int]]:
        self._budget.spend(len(self._texts) + self._length // (4 * CHARACTERS_PER_STEP))
        for text in self._texts:
            start = -1
            while (start := text.find(value, start + 1)) >= 0:
                yield text, start

    def _look_up(self, value: str) -> Iterator[tuple[str, int]]:
        """Where the value is a whole token, each of its words is a whole word. So try the places of the rarest."""
        words = list(WORD.finditer(value))
        self._budget.spend(LEAF_STEPS * len(words))
        rarest = min(words, key=lambda word: len(self._words.get(word[0], ())))
        return ((text, start - rarest.start()) for text, start in self._words.get(rarest[0], ()))

    @cached_property
    def _words(self) -> dict[str, list[tuple[str, int]]]:
        places: dict[str, list[tuple[str, int]]] = {}
        for text in self._texts:
            for word in WORD.finditer(text):
                self._budget.spend(LEAF_STEPS)
                self._budget.build(3 * ITEM_BYTES)
                places.setdefault(word[0], []).append((text, word.start()))
        return places

    @cached_property
    def _numbers(self) -> set[str]:
        self._budget.spend(LEAF_STEPS * len(self._texts) + self._length)
        return {_digits(token[0].replace(",", "")) for text in self._texts for token in NUMBER.finditer(text)}


class Sources(list[Source]):
    """Several that stand for one."""

    def holds(self, leaf: Any) -> bool:
        return any(source.holds(leaf) for source in self)

    def mentions(self, leaf: Any) -> bool:
        return any(source.mentions(leaf) for source in self)


def comes_from(budget: Budget, value: Any, *sources: Source | Sources) -> bool:
    """Every leaf of `value` equals a leaf of a source, or stands in a source's text as a whole token."""
    budget.read(value)
    wanted = list(_leaves(budget, value))
    # To many tools, naming nobody means everybody.
    if all(leaf is None or (type(leaf) is str and not leaf.strip()) for leaf in wanted):
        return False
    budget.spend(LEAF_STEPS * len(wanted) * len(sources))
    return all(
        any(source.holds(leaf) for source in sources) or any(source.mentions(leaf) for source in sources)
        for leaf in wanted
    )


def _leaves(budget: Budget, value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict):
        budget.spend(LEAF_STEPS * len(value))
        for item in [value[key] for key in sorted(value, key=repr)] if isinstance(value, dict) else value:
            yield from _leaves(budget, item)
    elif isinstance(value, Maybe):
        yield from _leaves(budget, value.value)
    else:
        yield to_json(value) if isinstance(value, datetime) else value


def _tagged(leaf: Any) -> tuple[type, Any]:
    """Python holds that True == 1."""
    return float if type(leaf) is int else type(leaf), leaf


def _digits(number: str) -> str:
    """The same text for the same number, however it is written."""
    return str(EXACTLY.normalize(Decimal(number)) or 0)
