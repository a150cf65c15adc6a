"""One system through one seed's workload and faults."""

import asyncio
import json
import logging
import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any, Protocol

from temporalio.client import Client as TemporalClient
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from benchmarks.chaos.baseline import Baseline
from benchmarks.chaos.checker import Ending, check
from benchmarks.chaos.cluster import Cluster, Fault, plan_faults
from benchmarks.chaos.destination import WRITES, Destination
from benchmarks.chaos.governed import Governed, write_project
from benchmarks.chaos.wire import PORT_VARIABLE
from benchmarks.chaos.workload import Claim, Workload, make_workload
from remit import Client
from remit.errors import Unreachable

AT_ONCE = 40
STUCK_AFTER = 120  # seconds in which no run has ended
POLL = 0.4
log = logging.getLogger(__name__)


class System(Protocol):
    async def start(self, claim: Claim) -> None: ...
    async def endings(self, claims: Collection[str]) -> dict[str, Ending]: ...


async def run_trial(name: str, seed: int, runs: int, folder: Path) -> dict[str, Any]:
    """Leaves the destination's log and the workers' in `folder`."""
    workload = make_workload(seed, runs)
    write_project(folder / "project", workload)
    cluster = Cluster(name, folder)
    async with AsyncExitStack() as stack:
        destination = stack.enter_context(Destination(seed))
        threading.Thread(target=destination.serve_forever, daemon=True).start()
        stack.callback(destination.shutdown)
        os.environ[PORT_VARIABLE] = str(destination.server_address[1])
        await stack.enter_async_context(cluster.running())
        load = _Load(workload, plan_faults(seed, runs), cluster)
        account: dict[str, Any] = {}
        if name == "remit":
            client = await stack.enter_async_context(Client(folder / "project"))
            governed = Governed(client, workload, destination, cluster.last_pause)
            await load.drive(governed, governed.answer_requests)
            account = governed.account()
        else:
            await load.drive(
                Baseline(await TemporalClient.connect(os.environ["TEMPORAL_ADDRESS"]), workload, destination)
            )
        seconds = time.time() - min(load.started.values())
        await destination.drain()  # a call that still hangs may yet be a duplicate
        entries = list(destination.log)

    (folder / "destination.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in entries), encoding="utf-8")
    tool_faults = [entry for entry in entries if entry["kind"] == "fault"]
    return {
        **asdict(check(workload, entries, load.endings)),
        "completed": sum(ending.completed for ending in load.endings.values()),
        "writes": sum(entry["kind"] in WRITES for entry in entries),
        "paid": sum(entry["amount"] for entry in entries if entry["kind"] == "refund"),
        "cap": workload.cap,
        **account,
        "seconds": round(seconds),
        "faults": dict(Counter([kind for kind, _ in cluster.fired] + [entry["fault"] for entry in tool_faults])),
        "recovery_seconds": _recovery(load, cluster.fired, tool_faults),
    }


class _Load:
    """Keeps a fixed number of runs under way, and sets off each fault as its run starts."""

    def __init__(self, workload: Workload, faults: Mapping[int, Fault], cluster: Cluster) -> None:
        self.started: dict[str, float] = {}
        self.endings: dict[str, Ending] = {}
        self._claims, self._faults, self._cluster = workload.claims, faults, cluster
        self._at_once = min(AT_ONCE, max(len(self._claims) // 2, 1))

    async def drive(self, system: System, chore: Callable[[], Awaitable[None]] | None = None) -> None:
        async with asyncio.TaskGroup() as faults:
            last_end = time.time()
            while len(self.endings) < len(self._claims) and time.time() < last_end + STUCK_AFTER:
                try:
                    await self._top_up(system, faults)
                    if ended := await system.endings(self.started.keys() - self.endings.keys()):
                        self.endings |= ended
                        last_end = time.time()
                    if chore is not None:
                        await chore()
                except (Unreachable, RPCError) as outage:
                    log.info("will try again: %s", outage)
                await asyncio.sleep(POLL)

    async def _top_up(self, system: System, faults: asyncio.TaskGroup) -> None:
        for number in range(len(self.started), min(len(self.endings) + self._at_once, len(self._claims))):
            claim, at = self._claims[number], time.time()
            with suppress(WorkflowAlreadyStartedError):  # by a try whose answer was lost
                await system.start(claim)
            self.started[claim.id] = at
            if number in self._faults:
                faults.create_task(self._cluster.inflict(self._faults[number]))


def _recovery(
    load: _Load, fired: Sequence[tuple[str, float]], tool_faults: Sequence[Mapping[str, Any]]
) -> dict[str, dict[str, float]]:
    """From a fault to the end of each run that it hit. A process's fault hits every run that is under way."""
    times: defaultdict[str, list[float]] = defaultdict(list)
    for claim, ending in load.endings.items():
        began = load.started[claim]
        hits = [(kind, at) for kind, at in fired if began <= at <= ending.at]
        hits += [
            ("tool fault", each["at"]) for each in tool_faults if each["claim"] == claim and each["call"] in WRITES
        ]
        for kind, at in hits or [("no fault, whole run", began)]:
            times[kind].append(ending.at - at)
    return {
        kind: {
            "count": len(found),
            "median": round(median(found), 1),
            "p95": round(sorted(found)[int(0.95 * len(found))], 1),
            "max": round(max(found), 1),
        }
        for kind, found in sorted(times.items())
    }
