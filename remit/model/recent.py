"""Keeping the work done on a long value, for the next decision that has the same one or a longer one."""

import threading
import time
from collections.abc import Hashable, Sequence
from itertools import compress, count
from operator import is_not
from typing import Generic, TypeVar

T = TypeVar("T")
IDLE_SECONDS = 300  # after which one makes room, however few there are


class Recent(Generic[T]):
    """The last few that were used. Where a key holds an object's `id`, what is kept must hold the object."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[Hashable, tuple[T, float]] = {}  # with when it was last used, oldest first
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        found = self._kept.get(key)
        return None if found is None else self.put(key, found[0])

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            now = time.monotonic()
            self._kept.pop(key, None)
            self._kept[key] = value, now
            while len(self._kept) > self._most or next(iter(self._kept.values()))[1] < now - IDLE_SECONDS:
                del self._kept[next(iter(self._kept))]
        return value


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items at the start of both are the very same objects. Equal is not enough: to Python, True is 1."""
    return next(compress(count(), map(is_not, one, other)), min(len(one), len(other)))
