"""A worker's memory, and the time for one approval to take effect, with few runs waiting and with many."""

import asyncio
import random
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.bench.stage import result_of
from benchmarks.bench.worker import worker_process
from remit import Client

FEW, MANY, SAMPLES, AT_ONCE = 20, 2000, 15, 50


async def measure(root: Path) -> dict[str, float]:
    async with Client(root) as client:
        with worker_process(root) as worker:
            few_seconds = await _approval_seconds(client, FEW)
            many_seconds = await _approval_seconds(client, MANY)
            megabytes = psutil.Process(worker.pid).memory_info().rss / 1e6
    return {
        "worker_megabytes": round(megabytes),
        "approval_few_ms": round(few_seconds * 1000, 1),
        "approval_many_ms": round(many_seconds * 1000, 1),
        "approval_many_vs_few": round(many_seconds / few_seconds, 2),
    }


async def _approval_seconds(client: Client, waiting: int) -> float:
    """From the decision to the verified end of its run. Runs are picked at random, so most of many are not cached."""
    missing = waiting + SAMPLES - len(await client.inbox())
    for first in range(0, missing, AT_ONCE):
        jobs = [f"{waiting}_{number}" for number in range(first, min(first + AT_ONCE, missing))]
        for run in await asyncio.gather(*(client.start("approve", {"job": job}) for job in jobs)):
            await client.wait(run)
    await asyncio.sleep(3)  # the last of them are still going to sleep
    times = []
    for request in random.Random(0).sample(await client.inbox(), SAMPLES):
        started = time.perf_counter()
        await result_of(client, await client.decide(request.id, "approve", by="ana"))
        times.append(time.perf_counter() - started)
    return median(times)
