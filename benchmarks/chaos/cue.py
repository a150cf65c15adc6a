"""Timing a cancel, an amend or a migration by how far its run has got at the destination."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from benchmarks.chaos.destination import Destination
from benchmarks.chaos.wire import TIMEOUT, WRITES
from benchmarks.chaos.workload import Job

LONGEST_PIN = TIMEOUT / 2
Attempt = Callable[[], Awaitable[bool]]  # false if it was refused


@asynccontextmanager
async def intervening(job: Job, destination: Destination, attempt: Attempt) -> AsyncIterator[None]:
    """Tries at the job's moment, and at each later call until it is accepted. The block is the life of the run."""
    cue = Cue(job)
    destination.before_answer[job.claims[0].id] = cue.reached
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(cue.follow(attempt))
        yield
        del destination.before_answer[job.claims[0].id]
        cue.end()


class Cue:
    """Moment -1 is a claim's first read, and 0 any other before a write. 1 is its first write, 2 a read after that."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._loop = asyncio.get_running_loop()
        self._due: asyncio.Queue[threading.Event | None] = asyncio.Queue()
        self._free = threading.Lock()  # taken while an attempt is under way, and for good once one is accepted
        self._calls = self._writes = 0

    def reached(self, call: str) -> None:
        """On the destination's thread, before it answers."""
        self._calls += 1
        self._writes += call in WRITES
        moment = 2 * self._writes - (call in WRITES or self._calls == 1)
        if moment >= self._job.moment and self._free.acquire(blocking=False):
            self._loop.call_soon_threadsafe(self._due.put_nowait, tried := threading.Event())
            tried.wait(LONGEST_PIN if self._job.pinned else 0)

    async def follow(self, attempt: Attempt) -> None:
        while tried := await self._due.get():
            if not await attempt():
                self._free.release()
            tried.set()

    def end(self) -> None:
        self._due.put_nowait(None)
