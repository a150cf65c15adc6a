"""What one evaluation may spend. The count depends on the values alone, so that the audit reaches the same one."""

from datetime import datetime, tzinfo
from typing import Any

from remit.expressions.errors import TooMuchWork
from remit.expressions.values import Maybe

MAX_STEPS = 20_000_000  # a step is about the work of one operator on two numbers
MAX_BYTES = 100_000_000  # of all that is built, kept or not
ITEM_BYTES = 32
CHARACTERS_PER_STEP = 16
TIME_STEPS = 16  # to read or to move a timestamp


class Budget:
    """Nothing may be charged by an object's identity or by the order of a map's keys: the record keeps neither."""

    # Defaults of the class, since most evaluations never spend anything and there is one of these for each.
    steps = 0
    built = 0
    names: dict[str, Any]
    zone: tzinfo

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise TooMuchWork(f"it needs more than {MAX_STEPS:,} steps")

    def require_room(self, size: int) -> None:
        """Before something large is built."""
        if self.built + size > MAX_BYTES:
            raise TooMuchWork(f"it needs more than {MAX_BYTES // 10**6} MB of memory")

    def build(self, size: int) -> None:
        self.require_room(size)
        self.built += size

    def read(self, value: Any) -> int:
        """Pays for going through all of a value, and gives its size. A part that it holds twice counts twice."""
        size, level = 0, [value]
        while level:
            steps = 0
            inner: list[Any] = []
            for part in level:
                kind = type(part)
                if kind is str or kind is bytes:
                    steps += len(part) // CHARACTERS_PER_STEP
                    size += len(part)
                elif kind is list:
                    self.spend(2 * len(part))
                    inner += part
                    size += len(part) * ITEM_BYTES
                elif kind is dict:
                    self.spend(3 * len(part))
                    inner += part
                    inner += part.values()
                    size += len(part) * ITEM_BYTES
                elif kind is Maybe:
                    self.spend(2)
                    inner.append(part.value)
                elif isinstance(part, datetime):
                    steps += TIME_STEPS
            self.spend(steps)
            level = inner
        return size


def size_of(value: Any) -> int:
    """The bytes of the value itself, without the values within it."""
    kind = type(value)
    if kind is str:
        return len(value) if value.isascii() else 4 * len(value)
    if kind is list:
        return len(value) * ITEM_BYTES
    return len(value) if kind is bytes else 0
