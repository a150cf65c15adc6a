"""The processes under test, and what is done to them. Only processes started here are ever signalled."""

import asyncio
import math
import os
import random
import signal
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.chaos.workload import at_once
from benchmarks.postgres import Postgres
from remit.embedded.server import ANY_PORTS, EmbeddedServer

WORKERS = ("worker-0", "worker-1", "worker-2")
AGENT = "agent"
FAULTS_PER_500_RUNS = {
    "worker killed": 8,
    "worker paused": 4,
    "Temporal killed": 2,
    "database crashed": 2,
    "agent killed": 2,
}
TARGETS = {"Temporal killed": "Temporal", "database crashed": "database", "agent killed": AGENT}
# Past the time after which Temporal gives a call to another worker; some past the 15 s that a transaction may idle.
PAUSE_SECONDS = (11, 18)
DOWN_SECONDS = (1, 3)
CHECKOUT = Path(__file__).parents[2]


class Fault(NamedTuple):
    kind: str
    target: str
    seconds: float


def plan_faults(seed: int, runs: int) -> dict[int, Fault]:
    """By the number of the run whose start sets each off. There is one of each kind at least."""
    chance = random.Random(f"faults {seed}")
    kinds = [kind for kind, count in FAULTS_PER_500_RUNS.items() for _ in range(math.ceil(count * runs / 500))]
    chance.shuffle(kinds)
    first = at_once(runs)  # the runs before it all start at once, when a fault would find nothing under way
    return {
        first + int((runs - first) * (index + chance.uniform(0.5, 1)) / len(kinds)): Fault(
            kind,
            TARGETS.get(kind) or chance.choice(WORKERS),
            chance.uniform(*PAUSE_SECONDS if kind == "worker paused" else DOWN_SECONDS),
        )
        for index, kind in enumerate(kinds)
    }


class Cluster:
    def __init__(self, system: str, folder: Path, note: Callable[..., Any]) -> None:
        self._system, self._folder, self._note = system, folder, note
        self._temporal = EmbeddedServer(folder / "temporal", ANY_PORTS)
        self._postgres: Postgres | None = None
        self._threads = ThreadPoolExecutor()  # for work on the servers, which an interrupt must wait for
        self._processes: dict[str, Process] = {}
        # The baselines have no agent, and no database but Temporal's.
        names, servers = ((*WORKERS, AGENT), ["Temporal", "database"]) if system == "remit" else (WORKERS, ["Temporal"])
        self._ready = {name: asyncio.Event() for name in names}
        self._turns = {target: asyncio.Lock() for target in (*names, *servers)}
        self._resumed_at = dict.fromkeys(WORKERS, 0.0)

    def last_pause(self) -> float:
        """When a worker was last paused; infinity while one is."""
        return max(self._resumed_at.values())

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Points this process, and so its workers, at the servers."""
        with ExitStack() as stack:
            stack.callback(self._temporal.stop)
            stack.callback(self._remove_database)
            stack.enter_context(self._threads)
            await self._on_thread(self._start_servers)
            keepers = [asyncio.create_task(self._keep(name)) for name in self._ready]
            try:
                async with asyncio.timeout(180):
                    await asyncio.gather(*(ready.wait() for ready in self._ready.values()))
                yield
            finally:
                for keeper in keepers:
                    keeper.cancel()
                await asyncio.wait(keepers)

    async def inflict(self, fault: Fault) -> None:
        if fault.target not in self._turns:
            return
        async with self._turns[fault.target]:
            if fault.target not in self._ready:
                self._note(fault.kind)
                outage = self._kill_temporal if fault.target == "Temporal" else self._crash_database
                await self._on_thread(lambda: outage(fault.seconds))
                self._note(f"{fault.target} back")
                return
            await self._ready[fault.target].wait()
            process = self._processes[fault.target]
            if fault.kind == "worker paused":
                await self._pause(process, fault)
            else:
                self._ready[fault.target].clear()
                process.kill()
                self._note(fault.kind, pid=process.pid)

    async def _on_thread(self, work: Callable[[], None]) -> None:
        await asyncio.wrap_future(self._threads.submit(work))

    def _start_servers(self) -> None:
        os.environ["TEMPORAL_ADDRESS"] = self._temporal.start().target
        if "database" in self._turns:
            postgres = Postgres()
            postgres.start()
            self._postgres = postgres
            os.environ["REMIT_DATABASE_URL"] = postgres.new_database()

    def _remove_database(self) -> None:
        if self._postgres is not None:
            self._postgres.remove()

    async def _pause(self, worker: Process, fault: Fault) -> None:
        self._resumed_at[fault.target] = math.inf
        self._note("worker paused", pid=worker.pid)
        worker.send_signal(signal.SIGSTOP)
        await asyncio.sleep(fault.seconds)
        self._note("worker resumed", pid=worker.pid)
        worker.send_signal(signal.SIGCONT)
        self._resumed_at[fault.target] = time.time()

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

    async def _keep(self, name: str) -> None:
        """As a supervisor would: whenever it ends, it is started again."""
        role = AGENT if name == AGENT else "worker"
        command = [sys.executable, "-m", f"benchmarks.chaos.{role}", str(self._folder), self._system]
        while True:
            with (self._folder / f"{name}.log").open("ab") as log:
                # In a session of its own, so that Ctrl-C reaches only this process, which then ends it.
                process = self._processes[name] = await asyncio.create_subprocess_exec(
                    *command, cwd=CHECKOUT, stdin=DEVNULL, stdout=PIPE, stderr=log, start_new_session=True
                )
            try:
                assert process.stdout is not None
                while line := await process.stdout.readline():
                    if line == b"ready\n":
                        self._note(f"{role} ready", pid=process.pid)
                        self._ready[name].set()
                if self._ready[name].is_set():
                    self._note(f"{role} ended", pid=process.pid)  # by itself
            except asyncio.CancelledError:
                with suppress(ProcessLookupError):
                    process.kill()
                raise
            finally:
                self._ready[name].clear()
                await process.wait()
