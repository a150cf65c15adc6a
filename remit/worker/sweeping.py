"""Keeping the ledger and Temporal in step where a crash, a lost signal or an operator has parted them."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from temporalio.api.errordetails.v1 import NamespaceNotFoundFailure
from temporalio.api.schedule.v1 import ScheduleInfo
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError, RPCStatusCode

from remit.client.backend import Backend
from remit.client.schedules import describe_schedule
from remit.errors import RemitError, Unreachable
from remit.ledger import Db, checkpoints, contracts, meta, operations, runs, wakeups
from remit.ledger.runs import Run
from remit.model.failure import RunFailure
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run
from remit.runtime.engine import abandon
from remit.runtime.handlers.reconcile import reconcile_abandoned
from remit.runtime.lifecycle.incidents import report_of_schedule
from remit.runtime.lifecycle.long_waits import OverdueSweep
from remit.service import search

T = TypeVar("T")
SIGNAL_OVERDUE = 1  # seconds
SIGNAL_AGAIN = 5
QUIET = 3  # seconds without a move, after which a run's workflow is worth asking about
CHECKPOINT_SECONDS = 10
PAGE = 25
ALIVE = (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW)
DROP_CAUSES = {
    "overlap_skipped": "since the run before was still open, and one more was waiting",
    "missed_catchup_window": "since Temporal was down for too long after they were due",
    "buffer_dropped": "since too many were waiting",
}
log = logging.getLogger(__name__)


class Sweeper:
    """Every sweep is safe to repeat, and to run on many workers at once."""

    def __init__(self, backend: Backend) -> None:
        self._deps = backend.deps
        self._ledger = backend.deps.ledger
        self._connection = backend.connection
        self._caller = backend.trigger()
        self._after_run = ""
        self._after_send = 0.0
        self._overdue = OverdueSweep(backend.deps)

    async def run(self) -> None:
        try:
            await asyncio.gather(
                every(0.5, self.resend_signals),
                every(2, self.check_workflows),
                every(2, self.report_overdue),
                every(2, self.index_for_search),
                every(5, self.look_up_abandoned),
                every(10, self.check_schedules),
                every(CHECKPOINT_SECONDS, self.add_checkpoint),
            )
        finally:  # the worker that a command brings may be the last for a long time
            await self.add_checkpoint()

    async def add_checkpoint(self) -> None:
        try:
            await asyncio.to_thread(checkpoints.add_due, self._ledger)
        except RemitError as error:
            log.warning("the next checkpoint is put off: %s", error)

    async def resend_signals(self) -> None:
        for run in await asyncio.to_thread(self._unwoken):
            if not await self._connection.wake(run.workflow_id):
                await self._check(run)

    async def check_workflows(self) -> None:
        found = await self._read(lambda db: runs.live_after(db, self._after_run, PAGE))
        self._after_run = found[-1].id if len(found) == PAGE else ""
        for run in found:
            if time.time() - run.moved_at > QUIET:
                await self._check(run)

    async def check_schedules(self) -> None:
        """Notices the runs that Temporal's schedules drop, of which the server only keeps a count."""
        deps = self._deps
        in_force = await self._read(lambda db: [deps.contract(one) for one in contracts.active_editions(db)])
        for spec in (contract.name for contract in in_force if contract.schedule):
            found = await describe_schedule(await self._connection.temporal(), deps.schedule_id(spec))
            if found is not None and any(getattr(found.raw_description.info, count) for count in DROP_CAUSES):
                await asyncio.to_thread(_report_drops, deps, spec, found.raw_description.info)

    async def report_overdue(self) -> None:
        await asyncio.to_thread(self._overdue.report_next)

    async def index_for_search(self) -> None:
        """A search does this itself, but would have to wait for it."""
        for kind in search.KINDS:
            while await asyncio.to_thread(search.index_some, self._caller, kind):
                await asyncio.sleep(0.1)

    async def check_run(self, run_id: str) -> None:
        run = await self._read(lambda db: find_run(db, run_id))
        if not run.ended:
            await self._check(run)

    async def look_up_abandoned(self) -> None:
        def look_up() -> None:
            with self._ledger.reading() as db:
                found = operations.in_doubt(db, sent_after=self._after_send, limit=PAGE)
                left = [each for each in found if not find_run(db, each.run_id).progress.sending_of(each.id)]
            self._after_send = (found[-1].sent_at or 0) if len(found) == PAGE else 0
            for operation in left:
                reconcile_abandoned(self._deps, operation)

        await asyncio.to_thread(look_up)

    def _unwoken(self) -> list[Run]:
        now = time.time()
        with self._ledger.reading() as db:
            if not wakeups.any_overdue(db, now - SIGNAL_OVERDUE):
                return []
        with self._ledger.writing() as db:
            due = [find_run(db, run) for run in wakeups.postpone_overdue(db, now - SIGNAL_OVERDUE, now + SIGNAL_AGAIN)]
            for run in due:
                if run.ended:
                    wakeups.clear(db, run.id)
        return [run for run in due if not run.ended]

    async def _check(self, run: Run) -> None:
        if run.created_at < self._ledger.provenance.copied_at:
            await self._abandon(
                run, f"this ledger is a copy, and the run goes on in {self._ledger.provenance.original}"
            )
            return
        if run.execution is None and run.parent_id is not None and not await self._is_due(run):
            return
        handle = (await self._connection.temporal()).get_workflow_handle(run.workflow_id)
        try:
            described = await handle.describe()
        except RPCError as error:
            # A missing namespace has the same status, and says nothing about the run.
            details = error.grpc_status.details
            if error.status != RPCStatusCode.NOT_FOUND or any(
                d.Is(NamespaceNotFoundFailure.DESCRIPTOR) for d in details
            ):
                raise
            if run.execution is not None:
                await self._abandon(run, "Temporal no longer has its workflow")
            elif run.parent_id is None:  # whoever made it died before starting it
                await self._connection.start(run, self._deps.task_queue)
            return
        if described.status not in ALIVE:
            status = described.status.name.lower() if described.status else "gone"
            await self._abandon(run, f"Temporal says that its workflow is {status}")
        elif (run.execution or self._ledger.provenance.replaced_at) and described.run_id != run.execution:
            # A workflow that was reset, or is that of a lost run with this id, may be asleep on an old timer.
            await self._connection.wake(run.workflow_id)

    async def _is_due(self, child: Run) -> bool:
        move = (await self._read(lambda db: find_run(db, child.parent_id or ""))).move
        return move is not None and any(due.run == child.id for due in move.children)

    async def _read(self, query: Callable[[Db], T]) -> T:
        def read() -> T:
            with self._ledger.reading() as db:
                return query(db)

        return await asyncio.to_thread(read)

    async def _abandon(self, run: Run, reason: str) -> None:
        known = self._ledger.provenance
        if known.replaced_at > known.copied_at and (run.created_at < known.replaced_at or run.execution is None):
            reason = (
                f"the ledger was put back from a backup that does not show how this run ended ({reason}). "
                "Remit has closed the run here, but it may have had effects that are not listed"
            )
        await asyncio.to_thread(abandon, self._deps, run.id, RunFailure(cause="abandoned", reason=reason))


def _report_drops(deps: Dependencies, spec: str, info: ScheduleInfo) -> None:
    """While an incident is open, further drops are saved up for the next."""
    key = f"schedule drops {spec} {info.create_time.ToJsonString()}"  # a schedule that is made again counts from 0
    with deps.ledger.writing() as db:
        reported = json.loads(meta.set_default(db, key, "{}"))
        counts = {name: max(getattr(info, name), reported.get(name, 0)) for name in DROP_CAUSES}
        new = [
            f"{more:,} {DROP_CAUSES[name]}" for name in DROP_CAUSES if (more := counts[name] - reported.get(name, 0))
        ]
        if new and report_of_schedule(deps, db, spec, "dropped run", f"its schedule dropped runs: {'; '.join(new)}"):
            meta.put(db, key, json.dumps(counts))


@asynccontextmanager
async def meanwhile(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except (Unreachable, RPCError) as error:
            log.warning("%s will be tried again: %s", chore.__name__, error)
        except Exception:
            log.exception("%s failed", chore.__name__)
        await asyncio.sleep(seconds)
