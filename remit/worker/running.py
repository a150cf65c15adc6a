"""Running a worker for as long as a block lasts."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from datetime import timedelta

from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from remit.activities import Activities
from remit.client import Client, search_attributes
from remit.observability.logs import log_move, wants_json
from remit.observability.moves import Observer
from remit.observability.traces import tracing, wants_traces
from remit.worker.delivering import delivering
from remit.worker.server_facts import ServerFacts
from remit.worker.sweeping import Sweeper
from remit.workflows import SpecRun

SLOTS = 64  # for each kind of activity
CACHED_WORKFLOWS = 500
GRACE = timedelta(minutes=10)  # for effects under way when the worker is told to stop


@asynccontextmanager
async def working(client: Client, *, slots: int = SLOTS, observers: Sequence[Observer] = ()) -> AsyncIterator[None]:
    """On the way out it takes no new work, and lets its effects finish."""
    services = client.services
    await asyncio.to_thread(lambda: services.tools)  # a broken tools module is reported before any work is taken
    temporal = await client.connection.temporal()
    searchable = await search_attributes.ensure(temporal)
    with ExitStack() as exporters, ThreadPoolExecutor(2 * slots, "remit-move") as threads:
        if wants_traces():
            observers = [*observers, exporters.enter_context(tracing())]
        if wants_json():
            observers = [*observers, log_move]
        worker = Worker(
            temporal,
            task_queue=services.task_queue,
            workflows=[SpecRun],
            workflow_runner=UnsandboxedWorkflowRunner(),
            activities=Activities(
                services, threads, ServerFacts(services, temporal), searchable=searchable, observers=observers
            ).all(),
            max_concurrent_activities=slots,
            max_concurrent_local_activities=slots,
            max_cached_workflows=CACHED_WORKFLOWS,
            # Commands bring workers that soon leave, and their runs should not wait long for another.
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
            graceful_shutdown_timeout=GRACE,
        )
        async with delivering(services), worker:
            sweeping = asyncio.create_task(Sweeper(client).run())
            try:
                yield
            finally:
                sweeping.cancel()
                with suppress(asyncio.CancelledError):
                    await sweeping
