"""`For each` over a small and a large collection. One item of each fails."""

import asyncio
import time
from pathlib import Path

from benchmarks.bench.worker import worker_process
from remit import Client

SMALL, LARGE = 250, 2500


async def measure(root: Path) -> dict[str, float]:
    async with Client(root) as client:
        small, large = await _batch(client, root, SMALL, kill=False), await _batch(client, root, LARGE, kill=False)
    return {
        "for_each_250_s": round(small, 1),
        "for_each_2500_s": round(large, 1),
        "for_each_2500_vs_250": round(large / small, 2),
    }


async def measure_with_a_kill(root: Path) -> dict[str, float]:
    async with Client(root) as client:
        return {"for_each_2500_killed_s": round(await _batch(client, root, LARGE, kill=True), 1)}


async def _batch(client: Client, root: Path, count: int, *, kill: bool) -> float:
    batch = f"batch{count}"

    def stamped() -> int:
        return sum(1 for _ in root.glob(f"stamps/{batch}-*"))

    with worker_process(root):
        began = time.perf_counter()
        run_id = await client.start("batch", {"batch": batch, "count": count})
        while kill and stamped() < count // 3:
            await asyncio.sleep(1)
        if not kill:
            run = await client.wait(run_id)
    if kill:
        with worker_process(root):
            run = await client.wait(run_id)
    seconds = time.perf_counter() - began
    if stamped() != count - 1 or run.steps[0].children != {"completed": count - 1, "failed": 1}:
        raise AssertionError(f"{stamped()} of {count} were stamped, and the items ended as {run.steps[0].children}")
    if f"job={batch}-7)" not in run.waiting[0].text:
        raise AssertionError(f"the failing item is not named: {run.waiting[0].text}")
    return seconds
