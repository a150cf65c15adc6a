"""The floor: Temporal workflows that call the tools and do nothing else."""

import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import Worker

from benchmarks.bench import tools
from remit.worker.running import CACHED_WORKFLOWS, SLOTS

QUEUE = "bare"


def _as_activity(tool: Callable[[str], str]) -> Callable[[str], str]:
    @activity.defn(name=tool.__name__)
    def call(job: str) -> str:
        return tool(job)

    return call


@workflow.defn(sandboxed=False)
class Bare:
    @workflow.run
    async def run(self, job: str) -> None:
        for tool in tools.EFFECTS:
            await workflow.execute_activity(tool.__name__, job, start_to_close_timeout=timedelta(minutes=1))


@workflow.defn(sandboxed=False)
class Repeated:
    @workflow.run
    async def run(self, job: str, count: int) -> float:
        """Seconds for the activities alone. Nothing replays this workflow, so it can read the real clock."""
        started = time.perf_counter()
        for _ in range(count):
            await workflow.execute_activity(tools.notify.__name__, job, start_to_close_timeout=timedelta(minutes=1))
        return time.perf_counter() - started


@asynccontextmanager
async def bare(temporal: Client) -> AsyncIterator[Callable[[str], Awaitable[None]]]:
    async def run(job: str) -> None:
        await temporal.execute_workflow(Bare.run, job, id=job, task_queue=QUEUE, request_eager_start=True)
        assert len(tools.done[job]) == len(tools.EFFECTS)

    async with _worker(temporal):
        yield run


@asynccontextmanager
async def bare_activities(temporal: Client) -> AsyncIterator[Callable[[int], Awaitable[float]]]:
    async def run(count: int) -> float:
        job = f"job-{uuid.uuid4().hex}"
        seconds = await temporal.execute_workflow(Repeated.run, args=[job, count], id=job, task_queue=QUEUE)
        assert len(tools.done[job]) == count
        return seconds

    async with _worker(temporal):
        yield run


@asynccontextmanager
async def _worker(temporal: Client) -> AsyncIterator[None]:
    with ThreadPoolExecutor(SLOTS) as threads:
        async with Worker(
            temporal,
            task_queue=QUEUE,
            workflows=[Bare, Repeated],
            activities=[_as_activity(tool) for tool in tools.EFFECTS],
            activity_executor=threads,
            max_concurrent_activities=SLOTS,
            max_cached_workflows=CACHED_WORKFLOWS,
        ):
            yield
