"""One system through one seed's workload and faults."""

import asyncio
import json
import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from temporalio.client import Client as TemporalClient

from benchmarks.chaos.baseline import Baseline
from benchmarks.chaos.checker import Ending
from benchmarks.chaos.cluster import FAULTS_PER_500_RUNS, Cluster, Fault, plan_faults
from benchmarks.chaos.destination import Destination
from benchmarks.chaos.figures import figures
from benchmarks.chaos.governed import Governed, write_project
from benchmarks.chaos.operator_script import Operator
from benchmarks.chaos.recovery import stalls, summary
from benchmarks.chaos.wire import PORT_VARIABLE
from benchmarks.chaos.workload import ROUND, SHARED_KINDS, Job, at_once, make_workload
from remit import Client

SYSTEMS = ("remit", "temporal-retries", "temporal-once")
STUCK_AFTER = 120  # seconds in which no run has ended
LAST_ANSWERS = 40  # seconds for the requests that outlive their runs


async def run_trial(system: str, seed: int, runs: int, folder: Path) -> dict[str, Any]:
    """Leaves the destination's log, the endings and the workers' logs in `folder`."""
    jobs = make_workload(seed, runs)
    kinds = tuple(ROUND) if system == "remit" else SHARED_KINDS
    write_project(folder)
    logging.basicConfig(filename=folder / "driver.log", force=True)  # an outage makes the clients complain
    async with AsyncExitStack() as stack:
        closed = (claim.id for job in jobs for claim in job.claims if claim.closed)
        destination = stack.enter_context(Destination(seed, closed))
        threading.Thread(target=destination.serve_forever, daemon=True).start()
        stack.callback(destination.shutdown)
        os.environ[PORT_VARIABLE] = str(destination.server_address[1])
        cluster = Cluster(system, folder, destination.note)
        await stack.enter_async_context(cluster.running())
        load, began = _Load(jobs, kinds, plan_faults(seed, runs), cluster), time.time()
        if system == "remit":
            client = await stack.enter_async_context(Client(folder / "project"))
            governed = Governed(client, folder, destination, Operator(jobs, destination, cluster.last_pause))
            own = await _drive_remit(load, governed, destination)
        else:
            temporal = await TemporalClient.connect(os.environ["TEMPORAL_ADDRESS"])
            await load.drive(Baseline(temporal, destination, once=system == "temporal-once").play)
            own = {}
        await destination.drain()  # a call that still hangs may yet be a duplicate
        log, seconds = list(destination.log), time.time() - began

    (folder / "destination.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in log), encoding="utf-8")
    endings = {name: asdict(ending) for name, ending in load.endings.items()}
    (folder / "endings.json").write_text(json.dumps(endings, default=sorted), encoding="utf-8")
    faults = (entry["kind"] if entry["kind"] in FAULTS_PER_500_RUNS else entry.get("fault") for entry in log)
    return {
        **figures([job for job in jobs if job.kind in kinds], log, load.endings),
        **own,
        "faults": dict(sorted(Counter(filter(None, faults)).items())),
        "processes_that_ended_by_themselves": sum(entry["kind"] in ("worker ended", "agent ended") for entry in log),
        "seconds": round(seconds),
    }


class _Load:
    """Keeps a fixed number of runs under way, and sets off each fault as its run's turn comes."""

    def __init__(
        self, jobs: Sequence[Job], kinds: Collection[str], faults: Mapping[int, Fault], cluster: Cluster
    ) -> None:
        self.endings: dict[str, Ending] = {}
        self._jobs, self._kinds, self._faults, self._cluster = jobs, kinds, faults, cluster
        self._room = asyncio.Semaphore(at_once(len(jobs)))

    async def drive(self, play: Callable[[Job], Awaitable[Ending]]) -> None:
        async def see_through(job: Job) -> None:
            self.endings[job.id] = await play(job)
            self._room.release()
            if not patience.expired():
                patience.reschedule(asyncio.get_running_loop().time() + STUCK_AFTER)

        async with asyncio.TaskGroup() as faults:
            with suppress(TimeoutError):  # the checker counts the runs that have no ending
                async with asyncio.timeout(STUCK_AFTER) as patience, asyncio.TaskGroup() as playing:
                    for number, job in enumerate(self._jobs):
                        if job.kind in self._kinds:
                            await self._room.acquire()
                            playing.create_task(see_through(job))
                        if number in self._faults:
                            faults.create_task(self._cluster.inflict(self._faults[number]))


async def _drive_remit(load: _Load, governed: Governed, destination: Destination) -> dict[str, Any]:
    """Returns the figures that only Remit has."""
    async with asyncio.TaskGroup() as tasks:
        attending = tasks.create_task(governed.attend())
        await load.drive(governed.play)
        with suppress(TimeoutError):  # the account has those that are left
            await asyncio.wait_for(governed.until_nobody_is_asked(), LAST_ANSWERS)
        attending.cancel()
    found = stalls(list(destination.log), [sign async for sign in governed.moves()], time.time())
    alone = [stall for stall in found if stall.alone]
    return {
        "seconds_from_a_workers_death": {"all": summary(found), "with_no_other_fault": summary(alone)},
        **await governed.account(),
    }
