"""The floor: a Temporal workflow that calls the five tools and does nothing else."""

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


@asynccontextmanager
async def bare(temporal: Client) -> AsyncIterator[Callable[[str], Awaitable[None]]]:
    async def run(job: str) -> None:
        await temporal.execute_workflow(Bare.run, job, id=job, task_queue=QUEUE, request_eager_start=True)
        assert len(tools.done[job]) == len(tools.EFFECTS)

    with ThreadPoolExecutor(SLOTS) as threads:
        async with Worker(
            temporal,
            task_queue=QUEUE,
            workflows=[Bare],
            activities=[_as_activity(tool) for tool in tools.EFFECTS],
            activity_executor=threads,
            max_concurrent_activities=SLOTS,
            max_cached_workflows=CACHED_WORKFLOWS,
        ):
            yield run
