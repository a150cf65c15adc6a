"""Finding a value among many without comparing it with each. `equal` has the last word."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple, Self

from remit.expressions.budget import ITEM_BYTES, TIME_STEPS, Budget
from remit.expressions.errors import Misfit
from remit.expressions.operators import equal
from remit.expressions.values import EXACT, NUMBERS, WIDEST, Maybe, Numeral, instant, moment

KEY_STEPS = 8  # to make a value's key and to look it up
Path = tuple[Hashable, ...]


class Key(NamedTuple):
    """Equal values have the same `summary`. Comparing fails only where one has a time and the other has words."""

    summary: Hashable
    times: set[Path]
    words: set[Path]
    size: int


class Index:
    def __init__(self, budget: Budget, values: Iterable[Any] = ()) -> None:
        self.values: list[Any] = []
        self._budget = budget
        self._positions: dict[Hashable, list[int]] = {}
        self._times: set[Path] = set()
        self._words: set[Path] = set()
        self._texts: set[str] = set()
        for value in values:
            self.add(value)

    def charged_to(self, budget: Budget) -> Self:
        """For another evaluation to look values up in."""
        other = copy(self)
        other._budget = budget
        return other

    def add(self, value: Any) -> None:
        key = self._key(value)
        self._budget.build(2 * ITEM_BYTES + key.size)
        self._positions.setdefault(key.summary, []).append(len(self.values))
        self._times |= key.times
        self._words |= key.words
        self.values.append(value)
        if type(value) is str:
            self._texts.add(value)

    def candidates(self, value: Any) -> Sequence[int]:
        """The positions, in order, of all that may equal the value or fail to compare with it."""
        key = self._key(value)
        if key.times.isdisjoint(self._words) and key.words.isdisjoint(self._times):
            return self._positions.get(key.summary, ())
        return range(len(self.values))

    def holds(self, value: Any) -> bool:
        """As `member` says of a list of the values."""
        budget = self._budget
        if type(value) is str and value in self._texts:
            budget.read(value)
            return True
        for position in self.candidates(value):
            budget.spend(TIME_STEPS)
            budget.read(value)
            if equal(value, self.values[position], budget.zone):
                return True
        return False

    def _key(self, value: Any) -> Key:
        self._budget.spend(KEY_STEPS)
        size = self._budget.read(value)
        times: set[Path] = set()
        words: set[Path] = set()
        return Key(self._summary(value, (), times, words), times, words, size)

    def _summary(self, value: Any, path: Path, times: set[Path], words: set[Path]) -> Any:
        """Numbers become text, whose hashes nobody can make alike."""
        kind = type(value)
        if kind is str:
            if (time := self._instant(value)) is None:
                words.add(path)
            return time or value
        if kind in NUMBERS:
            if kind is Fraction and value.denominator > 1:
                return f"{value.numerator:x}/{value.denominator:x}"
            if kind is float and not value.is_integer():
                return value.hex()
            if EXACT < abs(value) <= WIDEST:  # it may equal its digits
                return self._instant(str(int(value))) or str(int(value))
            return hex(int(value))
        if kind is list or kind is dict:
            self._budget.spend(KEY_STEPS * len(value))
            parts = enumerate(value) if kind is list else value.items()
            return frozenset((at, self._summary(part, (*path, at), times, words)) for at, part in parts)
        if kind is Maybe or kind is Numeral:
            return self._summary(value.value, path, times, words)
        if isinstance(value, datetime):
            times.add(path)
            if (time := self._instant(value)) is None:
                words.add(path)
            return time
        return value

    def _instant(self, value: str | datetime) -> datetime | None:
        if isinstance(value, str) and not (len(value) > 6 and value[:4].isdigit()):
            return None
        self._budget.spend(TIME_STEPS)
        try:
            return instant(moment(value, self._budget.zone))
        except (Misfit, OverflowError):
            return None
