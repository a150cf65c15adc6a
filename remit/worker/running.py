"""Running a worker for as long as a block lasts."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from datetime import UTC, timedelta
from typing import TYPE_CHECKING, Any, TypeVar

from temporalio.client import Client as TemporalClient
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from remit.activities import Activities, Authentication
from remit.client import search_attributes
from remit.client.backend import Backend, backend_of
from remit.client.schedule_starts import origin_of
from remit.errors import RemitError
from remit.ledger import meta
from remit.ledger.signing import NOTED_KEY
from remit.model.moves import AdmitInput, Origin
from remit.observability.logs import log_move, wants_json
from remit.observability.moves import Observer
from remit.observability.traces import tracing, wants_traces
from remit.runtime.core.dependencies import Dependencies
from remit.worker.delivering import delivering
from remit.worker.health import WorkerHealth
from remit.worker.sweeping import Sweeper, meanwhile
from remit.workflows import SpecRun

if TYPE_CHECKING:
    from remit.sdk.client import Client

T = TypeVar("T")
SLOTS = 64  # for each kind of activity
CACHED_WORKFLOWS = 500
GRACE = timedelta(minutes=10)  # for effects under way when the worker is told to stop
LEAVE_AFTER = 5  # seconds with no move made, after which a stopping worker waits no longer for Temporal
LOOK_EVERY = 1  # seconds, at the project's files
log = logging.getLogger(__name__)


@asynccontextmanager
async def working(client: "Client", *, slots: int = SLOTS) -> AsyncIterator[WorkerHealth]:
    backend = backend_of(client)
    if not backend.needs_worker:
        yield WorkerHealth(backend.deps.current)
        return
    if backend.dismiss_worker:  # Temporal lets a client have only one
        await backend.dismiss_worker()
    async with running_worker(backend, slots=slots) as health:
        yield health


@asynccontextmanager
async def running_worker(
    backend: Backend, *, slots: int = SLOTS, observers: Sequence[Observer] = ()
) -> AsyncIterator[WorkerHealth]:
    """It follows edits of the project. On the way out it takes no new work, and lets its effects finish."""
    deps = backend.deps
    health = WorkerHealth(deps.current)
    await asyncio.to_thread(_check_set_up, deps)
    temporal = await backend.connection.temporal()
    searchable = await search_attributes.ensure(temporal)
    with ExitStack() as exporters, ThreadPoolExecutor(2 * slots, "remit-move") as threads:
        if wants_traces():
            observers = [*observers, exporters.enter_context(tracing(deps.ledger))]
        if wants_json():
            observers = [*observers, log_move]
        authentication = Authentication(deps.ledger)
        worker = Worker(
            temporal,
            task_queue=deps.task_queue,
            workflows=[SpecRun],
            workflow_runner=UnsandboxedWorkflowRunner(),
            activities=Activities(
                deps, threads, ServerFacts(deps, temporal), authentication, searchable=searchable, observers=observers
            ).all(),
            interceptors=[health, authentication],
            max_concurrent_activities=slots,
            max_concurrent_local_activities=slots,
            max_cached_workflows=CACHED_WORKFLOWS,
            # Commands bring workers that soon leave, and their runs should not wait long for another.
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
            graceful_shutdown_timeout=GRACE,
            # Workflow code never blocks. This runs it with no hop to a thread, and drops the two-second deadlock
            # check, which on a starved machine fails sound tasks until Temporal backs off for minutes.
            debug_mode=True,
        )
        async with (
            _keeping_receipts(deps),
            meanwhile(_follow_edits(deps, health)),
            _polling(worker, health),
            meanwhile(Sweeper(backend).run()),
        ):
            backend.has_worker = True
            try:
                yield health
            finally:
                backend.has_worker = False


class ServerFacts:
    """What only the Temporal server can vouch for, asked from an activity's thread."""

    def __init__(self, deps: Dependencies, temporal: TemporalClient) -> None:
        self._deps = deps
        self._temporal = temporal
        self._loop = asyncio.get_running_loop()

    def origin(self, admit_input: AdmitInput, execution: str) -> Origin:
        return self._wait(origin_of(self._deps, self._temporal, admit_input.spec, admit_input.workflow_id, execution))

    def signal_times(self, workflow_id: str, execution: str) -> list[float]:
        """Workflow code knows only when it was given a signal, which is later if no worker was up."""
        history = self._wait(self._temporal.get_workflow_handle(workflow_id, run_id=execution).fetch_history())
        return [
            event.event_time.ToDatetime(UTC).timestamp()
            for event in history.events
            if event.HasField("workflow_execution_signaled_event_attributes")
        ]

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def _check_set_up(deps: Dependencies) -> None:
    """Broken tools and a lost key are reported before any work is taken."""
    deps.current.refresh().tools  # noqa: B018  # loads them
    with deps.ledger.reading() as db:
        if meta.get(db, NOTED_KEY) is not None:
            deps.ledger.signer.prepare(db)


@asynccontextmanager
async def _keeping_receipts(deps: Dependencies) -> AsyncIterator[None]:
    """Temporal carries a receipt that the ledger was down for, but on a full disk it may have failed as well."""
    try:
        yield
    finally:
        for (run, _), receipt in deps.unrecorded.copy().items():
            log.warning(
                "the call %s of the run %s ended as `%s`, which the ledger could not record. Temporal holds the "
                "receipt unless it failed too; the call is then looked up, or a person is asked",
                *(receipt.operation, run, receipt.outcome),
            )


async def _follow_edits(deps: Dependencies, health: WorkerHealth) -> None:
    """Each move looks for itself. This reports a broken edit at once, and keeps notifications in step."""
    while True:
        project = deps.project
        async with delivering(deps):
            while deps.project is project:
                await asyncio.sleep(LOOK_EVERY)
                with suppress(RemitError):  # it has been logged
                    await health.load()


@asynccontextmanager
async def _polling(worker: Worker, health: WorkerHealth) -> AsyncIterator[None]:
    """Temporal's own shutdown never ends while a local activity keeps failing, as it does on a full disk."""
    await worker.__aenter__()
    try:
        yield
    except BaseException as error:
        await _stop(worker.__aexit__(type(error)), health)
        raise
    await _stop(worker.__aexit__(None), health)


async def _stop(shutdown: Coroutine[Any, Any, None], health: WorkerHealth) -> None:
    stopping = asyncio.create_task(shutdown)
    await asyncio.wait([stopping], timeout=LEAVE_AFTER)
    while not (stopping.done() or health.is_idle(LEAVE_AFTER)):
        await asyncio.wait([stopping], timeout=0.1)
    health.has_left = True
    if stopping.done():
        stopping.result()
    else:
        stopping.cancel()
