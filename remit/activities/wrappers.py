"""Each activity runs one function of the runtime on a thread, and says which failures are worth a retry."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from typing import Protocol, TypeVar, get_args

from temporalio import activity
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from remit.activities.authentication import Authentication
from remit.errors import RemitError, RunArchived
from remit.ledger import LedgerUnavailable
from remit.model.base import Value
from remit.model.failure import RunFailure
from remit.model.moves import (
    SIGNATURE,
    Activity,
    ActivityInput,
    ActivityResult,
    AdmitInput,
    AdmitResult,
    ExternalEvent,
    Origin,
)
from remit.model.people import Actor
from remit.model.recent import Recent
from remit.observability.moves import MoveReport, Observer, reporting
from remit.runtime import engine
from remit.runtime.commands import signals, steering
from remit.runtime.core.attempt import StaleAttempt
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import TEMPORAL
from remit.runtime.core.transaction import find_run
from remit.runtime.handlers.dispatch import describe
from remit.runtime.lifecycle import incidents
from remit.workflows.stubs import REGULAR, as_failure, as_payload

T = TypeVar("T")
# These moves decide and send nothing. The activity before makes them too, which saves a trip through the workflow.
AFTER_ANY: tuple[Activity, ...] = ("enter", "check")
AFTER_A_CALL: tuple[Activity, ...] = ("check", "propose")
HEARTBEAT_SECONDS = 2
KNOWN_WORKFLOWS = 1000
TRIES_AFTER_A_FAULT = 5
log = logging.getLogger(__name__)


class Impostor(Exception):
    """No workflow of Remit's would have asked this."""


class Server(Protocol):
    def origin(self, admit_input: AdmitInput, execution: str) -> Origin: ...
    def signal_times(self, workflow_id: str, execution: str) -> list[float]: ...


class Activities:
    def __init__(
        self,
        deps: Dependencies,
        threads: Executor,
        server: Server,
        authentication: Authentication,
        *,
        searchable: bool,
        observers: Sequence[Observer] = (),
    ) -> None:
        self._deps = deps
        self._threads = threads
        self._server = server
        self._authentication = authentication
        self._carried: Recent[str] = Recent(KNOWN_WORKFLOWS)  # the run of each
        self._searchable = searchable
        self._observers = observers

    def all(self) -> list[Callable[[RawValue], Awaitable[RawValue]]]:
        work = {"admit": self._admit, "notice": self._notice} | dict.fromkeys(get_args(Activity), self._perform)
        return [self._define(name, function) for name, function in work.items()]

    def _admit(self, message: bytes, execution: str) -> Value:
        admit_input = AdmitInput.model_validate_json(message)
        admit_input = admit_input.model_copy(update={"origin": self._server.origin(admit_input, execution)})
        try:
            result = self._observed("admit", None, partial(engine.admit, entering=True), admit_input, execution)
        except RemitError as error:
            if not isinstance(error, LedgerUnavailable):
                incidents.report_refused_start(self._deps, admit_input, error)
            raise
        self._carried.put(admit_input.workflow_id, result.ticket.run)
        return AdmitResult(standing=self._go_on(result, execution, AFTER_ANY), searchable=self._searchable)

    def _perform(self, message: bytes, execution: str) -> Value:
        ticket = ActivityInput.model_validate_json(message)
        self._check_carries(ticket.run)
        result = self._observed(activity.info().activity_type, ticket.run, engine.perform, ticket, execution)
        return self._go_on(result, execution, AFTER_ANY if activity.info().is_local else AFTER_A_CALL)

    def _go_on(self, result: ActivityResult, execution: str, quick: tuple[Activity, ...]) -> ActivityResult:
        for name in quick:
            if result.move is not None and result.move.do == name and not result.move.wait:
                result = self._observed(name, result.ticket.run, engine.perform, result.ticket, execution)
        return result

    def _observed(
        self,
        move: str,
        run: str | None,
        make: Callable[[Dependencies, T, str], ActivityResult],
        message: T,
        execution: str,
    ) -> ActivityResult:
        if not self._observers:
            return make(self._deps, message, execution)
        info = activity.info()
        report = MoveReport(
            move, spec=info.workflow_type or "", attempt=info.attempt, run=run, tool=getattr(message, "tool", None)
        )
        with reporting(report, self._observers):
            result = make(self._deps, message, execution)
            report.run, report.state = result.ticket.run, result.state
        return result

    def _notice(self, message: bytes, execution: str) -> None:
        event = ExternalEvent.model_validate_json(message)
        self._check_carries(event.run)
        if event.kind == "signal":
            times = cache(lambda: self._server.signal_times(activity.info().workflow_id or "", execution))
            signals.take(self._deps, event.run, execution, event.signals, lambda number: times()[number])
        elif event.kind == "cancel":
            steering.cancel(self._deps, event.run, Actor(name=TEMPORAL, door="temporal"))
        else:
            engine.abandon(self._deps, event.run, RunFailure(cause="fault", reason=f"Remit failed: {event.error}"))

    def _check_carries(self, run_id: str) -> None:
        """The server says which workflow asks, and the ledger which run that one may move."""
        workflow_id = activity.info().workflow_id or ""
        if self._carried.get(workflow_id) != run_id:
            with self._deps.ledger.reading() as db:
                if find_run(db, run_id).workflow_id != workflow_id:
                    raise Impostor("that run is another workflow's")
            self._carried.put(workflow_id, run_id)

    def _define(
        self, name: str, work: Callable[[bytes, str], Value | None]
    ) -> Callable[[RawValue], Awaitable[RawValue]]:
        @activity.defn(name=name)
        async def run(message: RawValue) -> RawValue:
            info, asked = activity.info(), message.payload.data
            sign = partial(self._authentication.sign, info.workflow_id or "", asked)
            if not info.is_local and name not in REGULAR:
                raise _for_temporal(Impostor(f"no workflow of Remit's sends `{name}` through the queue"), name, 1)
            running = asyncio.get_running_loop().run_in_executor(
                self._threads, contextvars.copy_context().run, work, asked, info.workflow_run_id or ""
            )
            while not info.is_local and not (await asyncio.wait([running], timeout=HEARTBEAT_SECONDS))[0]:
                activity.heartbeat()
            try:
                answer = as_payload(await running)
            except Exception as error:  # noqa: BLE001  # raised again, in a form that is safe to keep in a history
                failure = _for_temporal(error, name, info.attempt)
                if failure.non_retryable and not info.is_local:
                    signature = sign(as_failure(failure))
                    failure = ApplicationError(failure.message, signature, type=failure.type, non_retryable=True)
                raise failure from None
            if not info.is_local:
                answer.payload.metadata[SIGNATURE] = sign(answer.payload.data).encode()
            return answer

        return run


def _for_temporal(error: Exception, name: str, attempt: int) -> ApplicationError:
    """Without its cause, since a history is readable by anyone who can reach Temporal."""
    if isinstance(error, LedgerUnavailable | RPCError | StaleAttempt):
        return ApplicationError(describe(error), type=type(error).__name__)
    if isinstance(error, Impostor):
        log.warning("a request that came through Temporal was refused: %s", error)
        return ApplicationError(describe(error), type=type(error).__name__, non_retryable=True)
    if isinstance(error, RemitError):
        # At admission it is a refusal. Later it is this worker's set-up, such as its tools, which can be put right.
        is_final = name == "admit" or isinstance(error, RunArchived)
        return ApplicationError(describe(error), type=type(error).__name__, non_retryable=is_final)
    log.error("%s failed", name, exc_info=error)
    return ApplicationError(describe(error), type="Fault", non_retryable=attempt >= TRIES_AFTER_A_FAULT)
