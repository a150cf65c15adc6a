"""A worker makes a move only with the project's files as they are now, and says when it can make none."""

import asyncio
import logging
import time
from datetime import timedelta
from typing import Any, NamedTuple

from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from remit.errors import InvalidProject, RemitError, Unreachable
from remit.ledger.runs import CHILD_MARK, Run
from remit.runtime.core.current_project import CurrentProject
from remit.runtime.views import RunSummary

LOAD_PATIENCE = 5  # seconds; an activity that is silent for ten is taken for dead
NOT_STALLS = ("StaleAttempt", "Fault")  # the first passes by itself, and the second soon ends its run
# Past a minute, Temporal keeps a local activity's retry as a timer, which frees the run for another worker.
HAND_BACK = timedelta(seconds=61)
log = logging.getLogger(__name__)


class Stall(NamedTuple):
    first: float
    last: float
    why: RemitError


Followed = Run | RunSummary


class WorkerHealth(Interceptor):
    def __init__(self, current: CurrentProject) -> None:
        self._current = current
        self._loading: asyncio.Task[None] | None = None
        self._loaded = current.project
        self._broken: str | None = None
        self._stalls: dict[str, Stall] = {}  # by workflow
        self._moves = 0
        self._moved_at = time.monotonic()
        self.has_left = False

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Guarded(next, self)

    def check_stalls(self, run: Followed, seconds: float) -> None:
        """Raises the reason, if a move of the run or of one below it has been failing for that long."""
        for workflow, stall in self._stalls.items():
            is_its_own = workflow == run.workflow_id or workflow.startswith(run.id + CHILD_MARK)
            if is_its_own and stall.last - stall.first > seconds:
                raise stall.why

    def is_idle(self, seconds: float) -> bool:
        """No move is under way, and none has been made for that long."""
        return not self._moves and time.monotonic() - self._moved_at > seconds

    async def load(self) -> None:
        """Loads the project again if it has changed. Raises for as long as it is broken."""
        while self._broken or self._loaded is not self._current.project or self._current.is_outdated():
            self._loading = self._loading or asyncio.create_task(self._load())
            await asyncio.shield(self._loading)

    async def make(self, inner: ActivityInboundInterceptor, input: ExecuteActivityInput) -> Any:
        info = activity.info()
        workflow = info.workflow_id or ""
        if self.has_left:
            raise ApplicationError("this worker has stopped", next_retry_delay=HAND_BACK)
        if info.activity_type != "record":  # a receipt is kept whatever has become of the project
            await self._load_for(workflow)
        self._moves += 1
        try:
            with self._current.in_use():
                answer = await inner.execute_activity(input)
        except ApplicationError as error:
            if error.non_retryable or error.type in NOT_STALLS:
                self._stalls.pop(workflow, None)
            else:
                self._stall(workflow, Unreachable(error.message.removeprefix(f"{error.type}: ")))
            raise
        finally:
            self._moves -= 1
        self._moved_at = time.monotonic()
        if self._stalls.pop(workflow, None) and not self._stalls:
            log.info("runs are moving again")
        return answer

    async def _load_for(self, workflow: str) -> None:
        try:
            async with asyncio.timeout(LOAD_PATIENCE):
                await self.load()
        except TimeoutError:
            raise ApplicationError("this worker is loading the project again") from None
        except RemitError as error:
            self._stall(workflow, error)
            raise ApplicationError("this worker can't load the project; its log says why") from None

    async def _load(self) -> None:
        try:
            project = await asyncio.to_thread(self._current.refresh)
            await asyncio.to_thread(lambda: project.tools)
        except RemitError as error:
            if error.message != self._broken:
                log.error("no run moves here until the project is mended: %s", error.message)
            self._broken = error.message
            raise
        else:
            self._loaded, self._broken = project, None
        finally:
            self._loading = None

    def _stall(self, workflow: str, why: RemitError) -> None:
        is_news = all(why.message != known.why.message for known in self._stalls.values())
        if is_news and not isinstance(why, InvalidProject):
            log.warning("runs are waiting, and will be tried again: %s", why.message)
        now, known = time.monotonic(), self._stalls.get(workflow)
        self._stalls[workflow] = Stall(known.first if known else now, now, why)


class _Guarded(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, health: WorkerHealth) -> None:
        super().__init__(next)
        self._health = health

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        return await self._health.make(self.next, input)
