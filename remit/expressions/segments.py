"""A long `history` in segments that stay the same as it grows, so that work on one is done once."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from remit.expressions.budget import Budget
from remit.expressions.errors import Fault
from remit.model.recent import Recent, shared_start

T = TypeVar("T")
SMALLEST = 16  # items of a whole segment
WIDTH = 8  # segments of one size, which become one of the next
MOST_KEPT = 256  # results, for one segment


class Done(NamedTuple):
    result: Any
    steps: int
    built: int


class Segment:
    def __init__(self, items: list[Any]) -> None:
        self.items = items
        self._done: dict[Hashable, Done] = {}

    def once(self, key: Hashable, budget: Budget, work: Callable[[], T]) -> T:
        """It costs the same whether or not it was done before, so that every worker and the audit agree."""
        done = self._done.get((key, budget.zone))
        if done is not None:
            budget.spend(done.steps)
            budget.build(done.built)
        else:
            steps, built = budget.steps, budget.built
            try:
                result: Any = work()
            except Fault as fault:
                result = fault
            if len(self._done) >= MOST_KEPT:
                self._done = {}
            done = self._done[key, budget.zone] = Done(result, budget.steps - steps, budget.built - built)
        if isinstance(done.result, Fault):
            raise done.result.with_traceback(None)
        return done.result  # type: ignore[no-any-return]


class Divided(NamedTuple):
    items: list[Any]
    by_span: dict[tuple[int, int], Segment]


_DIVIDED: Recent[Divided] = Recent(64)


def segments_of(items: list[Any]) -> list[Segment]:
    """Where they fall depends on the length alone. Neither the list nor its items may change afterwards."""
    last = _DIVIDED.get(id(items[0])) or Divided([], {})
    same, by_span = shared_start(last.items, items), {}
    for start, end in _spans(len(items)):
        by_span[start, end] = (last.by_span.get((start, end)) if end <= same else None) or Segment(items[start:end])
    return list(_DIVIDED.put(id(items[0]), Divided(items, by_span)).by_span.values())


def _spans(length: int) -> list[tuple[int, int]]:
    """Largest first, and then what is left over."""
    size, start, spans = SMALLEST, 0, []
    while size * WIDTH <= length:
        size *= WIDTH
    while size >= SMALLEST:
        while start + size <= length:
            spans.append((start, start := start + size))
        size //= WIDTH
    return [*spans, (start, length)] if start < length else spans
