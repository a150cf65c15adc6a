"""An agent's hold on one run: each of its calls is gated, made, and reported."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from remit.errors import IdTaken, RemitError, Unreachable, UsageError
from remit.model.base import Json, JsonObject
from remit.model.decisions import Done
from remit.model.session import Allowed, Answer, Busy, CallReply, CallReport, CallRequest, Mode, Permit, Terms
from remit.model.tools import ToolSpec
from remit.runtime.core.processes import this_process
from remit.sdk.doors import Door, HttpDoor
from remit.sdk.own_calls import FunctionCall, Outcome, OwnCall, as_known, by_name, under_way
from remit.tools.loop import on_thread, submit
from remit.tools.results import as_proposed, as_receipt

T = TypeVar("T")
MODES = ("enforce", "observe")
OBSERVING = 2  # seconds that an observed call waits for Remit, before the tool and again after it
OPENING = 10  # and that its session does, to open and to finish
LEAVING = 10  # seconds for receipts that are still owed when the block ends
MOST_UNANSWERED = 20  # observed calls, after which no more are sent until Remit answers
HEARTBEAT = 5
REPORT_AGAIN = (0.1, 0.5, 1, 2, *[5] * 720)  # seconds
UNREACHABLE = "Not made: Remit, which must allow each call, can't be reached."
KEYLESS = ("ok", "failed", "denied", "dropped")
log = logging.getLogger(__name__)


class Session:
    """Use it as an async context manager. Leaving the block leaves the run open.

    Attributes:
        run: the run's id.
        mode: `enforce`, or `observe`, in which nothing of the agent's own is stopped.
    """

    def __init__(self, door: Door, run: str, mode: Mode) -> None:
        if mode not in MODES:
            raise UsageError(f"`{mode}` is not a mode", help="use `enforce` or `observe`")
        self.run, self.mode = run, mode
        self._door = door
        self._terms: Terms | None = None
        self._opening: Future[Terms] | None = None
        self._launching: asyncio.Task[None] | None = None
        self._owed: set[Future[Any]] = set()  # work that must not be lost when its caller is cancelled
        self._overdue: set[Future[Any]] = set()
        self._making: set[Future[None]] = set()
        self._missed = 0
        self._trouble: str | None = None

    async def __aenter__(self) -> Self:
        if self.mode == "enforce":
            await self._open()
            await self._door.launch()
        elif await self._terms_within(OPENING, is_first=True):
            self._launching = asyncio.create_task(self._launch())
        return self

    async def __aexit__(self, *_: object) -> None:
        # A framework that pauses for one call may leave those beside it running.
        if self._making:
            await on_thread(partial(wait, self._making.copy(), LEAVING))
        if self._owed and (await on_thread(partial(wait, self._owed.copy(), LEAVING))).not_done:
            log.warning(
                "the run %s lacks a receipt; unless this process can still send it, a person is asked", self.run
            )
        else:
            self._door.close()
        if self._launching is not None:
            await asyncio.wait([self._launching], timeout=OPENING)
            self._launching.cancel()

    @property
    def tools(self) -> tuple[ToolSpec, ...]:
        """Those that Remit holds and the spec permits, to offer beside the agent's own."""
        return self._terms.tools if self._terms else ()

    @property
    def timezone(self) -> str:
        return self._terms.timezone if self._terms else "UTC"

    async def call(
        self,
        tool: str,
        args: JsonObject | None = None,
        *,
        key: str | None = None,
        run: Callable[..., Any] | None = None,
    ) -> Answer:
        """Makes the call if it is allowed. The same key gives the same answer, and another key is another call.

        `run` is given the arguments by name. Without it, the tool is the one that remit.yaml names.
        """
        given = {} if args is None else args
        if run is not None and (
            not callable(run) or inspect.isgeneratorfunction(run) or inspect.isasyncgenfunction(run)
        ):
            raise UsageError("`run` must be a function that makes the call and returns its result")
        function = partial(by_name, run) if run else await self._door.function(tool)
        request = request_for(tool, given, key=key, renews=KEYLESS * (key is None))
        own = FunctionCall(function, given, is_async=inspect.iscoroutinefunction(run)) if function else None
        outcome = await self.make(request, own)
        if outcome.has_run and outcome.error is None and self._is_observed(tool):
            return Answer(status="ok", result=outcome.value)
        if outcome.answer.status == "unknown" and outcome.error:
            log.warning("%s raised %r, so nobody knows whether it happened", tool, outcome.error)
        return outcome.answer.model_copy(update={"message": outcome.note}) if outcome.note else outcome.answer

    async def finish(self, text: str = "", *, results: JsonObject | None = None, sources: Json = None) -> Any:
        """Has the goals verified, and gives the run once it has ended or waits for someone.

        An observed session gives None if Remit can't be reached.
        """
        done = Done(text=as_receipt(text), results=as_proposed(results or {}), sources=as_proposed(sources))
        if self.mode == "enforce":
            await self._door.launch()
            return await self._finish(done)
        if not await self._terms_within(OPENING):
            return None
        await on_thread(partial(wait, self._owed.copy(), OBSERVING))
        try:
            async with asyncio.timeout(3 * OPENING):
                await self._door.launch()
                return await self._finish(done)
        except (RemitError, TimeoutError) as error:
            self._complain(error)
            return None

    async def would_wait(self, request: CallRequest) -> bool:
        """For a framework that must know before it calls the tool. If so, a person has been asked."""
        if self._is_observed(request.tool):
            return False
        reply = await self._ask(request.model_copy(update={"ask_only": True}))
        return isinstance(reply, Answer) and reply.status == "pending"

    async def make(self, request: CallRequest, own: OwnCall | None) -> Outcome:
        """`own` is None for a tool that Remit holds."""
        request = request.model_copy(update={"sender": own and this_process()})
        with under_way(self._making):
            if self.mode == "observe":
                await self._terms_within(OBSERVING)
            if own is not None and self._is_observed(request.tool):
                return await self._observe(request, own)
            return await self._enforce(request, own)

    async def _enforce(self, request: CallRequest, own: OwnCall | None) -> Outcome:
        last = Outcome(Answer(status="error"))
        while isinstance(reply := await self._ask(request), Permit):
            assert own is not None
            # A tool on a thread goes on when its caller is cancelled, so it is still watched and reported.
            making = self._make_once(reply, own)
            last, report, sending = await (making if own.can_be_cancelled else asyncio.shield(making))
            if report.outcome == "unmade":
                await self._within(sending, LEAVING)
                return last
            if answer := await self._within(sending, LEAVING):
                last.answer = answer
            if answer or not sending.done():
                return last
            request = request.model_copy(update={"renews": ()})
        if isinstance(reply, Allowed):
            help = "call it through its framework's guard, or give its function as `run=`"
            raise UsageError(
                f"`{request.tool}` is the agent's own tool, and this session can't make the call", help=help
            )
        if last.has_run and reply.status == "ok":  # a lookup has found it
            return Outcome(reply, note=last.note)
        if not (last.has_run and reply.status == "error"):
            last.answer = reply
        return last

    async def _ask(self, request: CallRequest) -> Answer | Permit | Allowed:
        while True:
            asking = asyncio.ensure_future(self._opened_call(request))
            try:
                reply = await asyncio.shield(asking)
            except asyncio.CancelledError:
                asking.add_done_callback(self._hand_back)
                raise
            except RemitError as error:
                if isinstance(error, UsageError) and not request.by_guard:
                    raise
                self._complain(error)
                # The reason may name hosts, which are not the model's to know.
                message = UNREACHABLE if isinstance(error, Unreachable) else "Not made: Remit could not check it."
                return Answer(status="error", message=message)
            if not isinstance(reply, Busy):
                return reply
            request = request.model_copy(update={"renews": ()})

    async def _opened_call(self, request: CallRequest) -> CallReply:
        if self._terms is None:
            await self._open()
        reply = await self._door.call(request)
        self._trouble = None
        return reply

    def _hand_back(self, asking: "asyncio.Future[CallReply]") -> None:
        if not asking.cancelled() and asking.exception() is None and isinstance(permit := asking.result(), Permit):
            sent = {"operation": permit.operation, "attempt": permit.attempt}
            self._keep(self._report(CallReport(**sent, outcome="unmade", error="it was cancelled before it began")))

    async def _make_once(self, permit: Permit, own: OwnCall) -> tuple[Outcome, CallReport, "Future[Answer | None]"]:
        """And starts to send its report. The answer is what the agent itself knows, until Remit gives one."""
        with under_way(self._making):
            beating = submit(self._beat(permit))  # on another loop, in case the tool blocks this one
            value, failure = None, None
            try:
                value = await own.make(permit)
            except Exception as error:  # noqa: BLE001 - it is reported, and given back to its framework
                failure = error
            except BaseException as error:
                self._keep(self._report(own.report(permit, None, error)))
                raise
            finally:
                beating.cancel()
            report = own.report(permit, value, failure)
            outcome = Outcome(as_known(report), True, value, failure, permit.message)
            return outcome, report, self._keep(self._report(report))

    async def _observe(self, request: CallRequest, own: OwnCall) -> Outcome:
        asking: Future[CallReply | None] | None = None
        if self._terms is None or len(self._overdue) >= MOST_UNANSWERED:
            self._missed += 1
        else:
            asking = self._keep(self._announce(request))
            earlier = await self._briefly(asking)
            if isinstance(earlier, Answer):
                return Outcome(earlier)
        unsent = Permit(operation="unrecorded", attempt=0, args=None, as_asked=True)
        value, failure = None, None
        try:
            value = await own.make(None)
        except BaseException as error:
            failure = error
            if not isinstance(error, Exception):
                raise
        finally:
            report = own.report(unsent, value, failure)
            sending = self._keep(self._report_after(asking, report)) if asking else None
        answer = await self._briefly(sending) if sending else None
        assert failure is None or isinstance(failure, Exception)
        return Outcome(answer or as_known(report), True, value, failure)

    async def _announce(self, request: CallRequest) -> CallReply | None:
        missed, self._missed = self._missed, 0
        try:
            return await self._opened_call(request.model_copy(update={"missed": missed}))
        except Exception as error:  # noqa: BLE001 - nothing may stop an observed agent
            self._missed += missed + 1
            self._complain(error)
            return None

    async def _report_after(self, asking: "Future[CallReply | None]", report: CallReport) -> Answer | None:
        permit = await asyncio.wrap_future(asking)
        if not isinstance(permit, Permit):
            return None
        outcome = "refused" if report.outcome == "unmade" else report.outcome
        sent = {"operation": permit.operation, "attempt": permit.attempt, "outcome": outcome}
        return await self._report(report.model_copy(update=sent))

    async def _report(self, report: CallReport) -> Answer | None:
        for pause in REPORT_AGAIN:
            try:
                return await self._door.report(report)
            except RemitError as error:
                self._complain(error)
                if isinstance(error, UsageError):
                    break
            await asyncio.sleep(pause)
        return as_known(report)

    async def _beat(self, permit: Permit) -> None:
        """So that nobody can say that it did not happen while it is still running."""
        while True:
            await asyncio.sleep(HEARTBEAT)
            try:
                await self._door.report(
                    CallReport(operation=permit.operation, attempt=permit.attempt, outcome="running")
                )
            except RemitError as error:
                self._complain(error)

    async def _open(self) -> Terms:
        terms = await self._door.open()
        if terms.mode != self.mode:
            was, self.mode = self.mode, "enforce"
            message = f"the run `{terms.run}` is in the mode `{terms.mode}`, and this session in `{was}`"
            raise IdTaken(message, help="a run keeps its mode; give a new one another id")
        self.run, self._terms = terms.run, terms
        return terms

    async def _terms_within(self, seconds: float, *, is_first: bool = False) -> Terms | None:
        """For an observed session, which goes on without them. Only the id of an enforced run is an error."""
        if self._terms is not None:
            return self._terms
        if self._opening is None or self._opening.done():
            self._opening = submit(self._open())
        elif not is_first:
            return None
        try:
            if await self._within(self._opening, seconds) is None:
                self._complain(Unreachable("Remit does not answer"))
        except Exception as error:
            if is_first and self.mode == "enforce":
                raise
            self._complain(error)
        return self._terms

    async def _launch(self) -> None:
        try:
            await self._door.launch()
        except RemitError as error:
            log.warning("the run %s is recorded, and a worker will start its workflow: %s", self.run, error.message)

    async def _finish(self, done: Done) -> Any:
        while (status := await self._door.finish(done)) is None:
            pass
        message = status.message
        while not status.is_still:
            status = await self._door.status()
        return await self._door.view(status.model_copy(update={"message": message}))

    def _is_observed(self, tool: str) -> bool:
        return self.mode == "observe" and (self._terms is None or tool not in self._terms.held)

    def _keep(self, work: Coroutine[Any, Any, T]) -> "Future[T]":
        """On Remit's own event loop, which outlasts the agent's."""
        future = submit(work)
        self._owed.add(future)
        future.add_done_callback(self._owed.discard)
        return future

    async def _briefly(self, future: "Future[T]") -> T | None:
        """Not at all, while Remit is behind with earlier calls."""
        return await self._within(future, 0 if self._overdue else OBSERVING)

    async def _within(self, future: "Future[T]", seconds: float) -> T | None:
        waiting = asyncio.wrap_future(future)
        if (await asyncio.wait([waiting], timeout=seconds))[0]:
            return waiting.result()
        waiting.cancel()
        self._overdue.add(future)
        future.add_done_callback(self._overdue.discard)
        return None

    def _complain(self, error: BaseException) -> None:
        """Once for each trouble."""
        why = str(error) or type(error).__name__
        if why != self._trouble:
            meanwhile = "its calls are made unrecorded" if self.mode == "observe" else "no further call is made"
            log.error("Remit can't serve the run %s, and meanwhile %s: %s", self.run, meanwhile, why)
        self._trouble = why


def connect(url: str, token: str, *, mode: Mode = "enforce") -> Session:
    """A session over the HTTP API, with the token for one run. It needs neither the project nor its ledger."""
    return Session(HttpDoor(url, token), "", mode)


def request_for(tool: str, args: Json, **more: Any) -> CallRequest:
    try:
        return CallRequest(tool=tool, args=as_proposed(args), **more)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"`{first['loc'][0]}` of the call: {first['msg']}") from None
