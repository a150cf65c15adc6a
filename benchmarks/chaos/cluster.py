"""The processes under test, and what is done to them. Only processes started here are ever signalled."""

import asyncio
import math
import os
import random
import signal
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.postgres import Postgres
from remit.embedded.server import ANY_PORTS, EmbeddedServer

WORKERS = 3
FAULTS_PER_500_RUNS = {"worker killed": 8, "worker paused": 4, "Temporal killed": 2, "database crashed": 2}
# Past the 10 s after which Temporal gives a call to another worker; some past the 15 s that a transaction may idle.
PAUSE_SECONDS = (11, 18)
DOWN_SECONDS = (1, 3)
CHECKOUT = Path(__file__).parents[2]


class Fault(NamedTuple):
    kind: str
    worker: int
    seconds: float


def plan_faults(seed: int, runs: int) -> dict[int, Fault]:
    """By the number of the run whose start sets each off. There is one of each kind at least."""
    chance = random.Random(f"faults {seed}")
    kinds = [kind for kind, count in FAULTS_PER_500_RUNS.items() for _ in range(math.ceil(count * runs / 500))]
    chance.shuffle(kinds)
    return {
        int(runs * (index + chance.uniform(0.5, 1)) / len(kinds)): Fault(
            kind, chance.randrange(WORKERS), chance.uniform(*PAUSE_SECONDS if kind == "worker paused" else DOWN_SECONDS)
        )
        for index, kind in enumerate(kinds)
    }


class Cluster:
    def __init__(self, system: str, folder: Path) -> None:
        self.fired: list[tuple[str, float]] = []
        self._system, self._folder = system, folder
        self._temporal = EmbeddedServer(folder / "temporal", ANY_PORTS)
        self._postgres: Postgres | None = None
        self._workers: dict[int, Process] = {}
        self._ready = [asyncio.Event() for _ in range(WORKERS)]
        self._turns = {target: asyncio.Lock() for target in (*range(WORKERS), "Temporal killed", "database crashed")}
        self._resumed_at = [0.0] * WORKERS

    def last_pause(self) -> float:
        """When a worker was last paused; infinity while one is."""
        return max(self._resumed_at)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Points this process, and so its workers, at the servers."""
        async with AsyncExitStack() as stack:
            stack.callback(self._temporal.stop)
            os.environ["TEMPORAL_ADDRESS"] = (await asyncio.to_thread(self._temporal.start)).target
            if self._system == "remit":
                self._postgres = Postgres()
                self._postgres.start()
                stack.callback(self._postgres.remove)
                os.environ["REMIT_DATABASE_URL"] = self._postgres.new_database()
            keepers = [asyncio.create_task(self._keep_worker(index)) for index in range(WORKERS)]
            try:
                async with asyncio.timeout(180):
                    await asyncio.gather(*(ready.wait() for ready in self._ready))
                yield
            finally:
                for keeper in keepers:
                    keeper.cancel()
                await asyncio.wait(keepers)

    async def inflict(self, fault: Fault) -> None:
        on_worker = fault.kind.startswith("worker")
        if fault.kind == "database crashed" and self._postgres is None:
            return  # the baseline has no database but Temporal's
        async with self._turns[fault.worker if on_worker else fault.kind]:
            if on_worker:
                await self._ready[fault.worker].wait()
            self.fired.append((fault.kind, time.time()))
            if fault.kind == "worker killed":
                self._ready[fault.worker].clear()
                self._workers[fault.worker].kill()
            elif fault.kind == "worker paused":
                await self._pause(fault)
            elif fault.kind == "Temporal killed":
                await asyncio.to_thread(self._kill_temporal, fault.seconds)
            else:
                await asyncio.to_thread(self._crash_database, fault.seconds)

    async def _pause(self, fault: Fault) -> None:
        worker = self._workers[fault.worker]
        self._resumed_at[fault.worker] = math.inf
        worker.send_signal(signal.SIGSTOP)
        await asyncio.sleep(fault.seconds)
        worker.send_signal(signal.SIGCONT)
        self._resumed_at[fault.worker] = time.time()

    def _kill_temporal(self, seconds: float) -> None:
        before = self._temporal.running()
        assert before is not None
        os.kill(before.pid, signal.SIGKILL)
        time.sleep(seconds)
        if self._temporal.start().target != before.target:
            raise RuntimeError("another program took Temporal's port while it was down")

    def _crash_database(self, seconds: float) -> None:
        assert self._postgres is not None
        self._postgres.stop()
        time.sleep(seconds)
        self._postgres.start()

    async def _keep_worker(self, index: int) -> None:
        """As a supervisor would: whenever it ends, it is started again."""
        command = [sys.executable, "-m", "benchmarks.chaos.worker", self._system, str(self._folder / "project")]
        while True:
            with (self._folder / f"worker-{index}.log").open("ab") as log:
                worker = await asyncio.create_subprocess_exec(*command, cwd=CHECKOUT, stdout=PIPE, stderr=log)
            self._workers[index] = worker
            try:
                assert worker.stdout is not None
                while line := await worker.stdout.readline():
                    if line == b"ready\n":
                        self._ready[index].set()
            except asyncio.CancelledError:
                with suppress(ProcessLookupError):
                    worker.kill()
                raise
            finally:
                self._ready[index].clear()
                await worker.wait()
