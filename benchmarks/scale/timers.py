"""What runs cost while they wait on a timer, beside a few that wait on a fact."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.bench.worker import worker_process
from remit import Client
from remit.client.backend import backend_of

ON_TIMERS, ON_FACTS, AT_ONCE, SECONDS = 2000, 20, 50, 60


async def measure(root: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    async with Client(root) as client:
        with worker_process(root):
            for name, spec, count in (("timers", "sleep", ON_TIMERS), ("facts", "poll", ON_FACTS)):
                events, writes = await _watch(client, root, await _waiting(client, spec, count))
                figures |= {f"{name}_runs": count, f"{name}_workflow_events": events, f"{name}_ledger_writes": writes}
    return figures


async def _waiting(client: Client, spec: str, count: int) -> list[str]:
    started: list[str] = []
    for first in range(0, count, AT_ONCE):
        jobs = [f"{spec}_{number}" for number in range(first, min(first + AT_ONCE, count))]
        started += await asyncio.gather(*(client.start(spec, {"job": job}) for job in jobs))
        for run in started[first:]:
            while (await client.show(run)).steps[0].state != "running":  # another process sets it
                await asyncio.sleep(0.05)
    await asyncio.sleep(10)  # the last of them are still going to sleep
    return started


async def _watch(client: Client, root: Path, runs: list[str]) -> tuple[int, int]:
    """Every activity, even a local one, adds to its workflow's history. Writes are sampled, so that is at least."""
    events, writes = await _events(client, runs), 0
    with closing(sqlite3.connect(root / ".remit/ledger.db")) as db:
        seen = db.execute("pragma data_version").fetchone()
        for _ in range(SECONDS * 20):
            await asyncio.sleep(0.05)
            before, seen = seen, db.execute("pragma data_version").fetchone()
            writes += seen != before
    return await _events(client, runs) - events, writes


async def _events(client: Client, runs: list[str]) -> int:
    backend = backend_of(client)
    temporal = await backend.connection.temporal()
    handles = (temporal.get_workflow_handle(backend.deps.workflow_id(run)) for run in runs)
    return sum([(await handle.describe()).history_length for handle in handles])
