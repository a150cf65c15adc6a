"""Polling the ledger, which tells nobody when it changes."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

T = TypeVar("T")
POLL = (0.02, 0.5)  # seconds between readings, at first and at most
REST = 9  # times the work of a reading, so that watching a large tree takes a fixed share of a core


async def watch(read: Callable[[], T], until: Callable[[T], object], timeout: float = math.inf) -> AsyncIterator[T]:
    """Each reading, up to the one that `until` accepts or that is made as the time runs out. `read` gets a thread."""
    give_up, pause = time.monotonic() + timeout, POLL[0]
    while True:
        found, work = await asyncio.to_thread(_timed, read)
        yield found
        if until(found) or (left := give_up - time.monotonic()) <= 0:
            return
        pause = min(pause * 1.2, POLL[1])
        await asyncio.sleep(min(max(pause, REST * work), left))


def _timed(read: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return read(), time.thread_time() - began


async def wait_until(read: Callable[[], T], until: Callable[[T], object] = bool, timeout: float = math.inf) -> T:
    """The last of those readings."""
    async for found in watch(read, until, timeout):
        last = found
    return last
