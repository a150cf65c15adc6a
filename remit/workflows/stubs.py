"""Typed calls to the activities, and how each is retried."""

from datetime import timedelta

from temporalio import workflow
from temporalio.api.common.v1 import Payload
from temporalio.common import RawValue, RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from remit.model.base import Value
from remit.model.moves import IS_SIGNED, SIGNATURE, ActivityResult, AdmitInput, AdmitResult, ExternalEvent, Move, State

# These call out to a tool or a model. A local activity could be rerun unseen, and would hold up signals.
REGULAR = frozenset({"dispatch", "reconcile", "consult", "judge"})
# Any move is safe to repeat, since the ledger makes it once, so an outage is simply waited out.
RETRY = RetryPolicy(initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10))
# Tools and models have deadlines of their own. A dead worker is noticed by its missing heartbeat.
LONGEST_ACTIVITY = timedelta(days=1)
HEARTBEAT = timedelta(seconds=10)
# Twice Temporal's default: a busy worker that misses it must replay the run, which makes it busier still.
TASK_TIMEOUT = timedelta(seconds=20)
ASK_AGAIN = 1  # second, after an answer that was not signed
SUMMARY_LENGTH = 190


async def admit(admit_input: AdmitInput) -> AdmitResult:
    answer = await _local("admit", admit_input, summary(first_state(), "Admit the run"))
    return AdmitResult.model_validate_json(answer.data)


async def notify(event: ExternalEvent) -> None:
    await _local("notice", event, f"Record a {event.kind}")


async def make(last: ActivityResult, move: Move, number: int) -> ActivityResult:
    """`number` counts this execution's moves. An answer that no worker signed leaves the move still to be made."""
    ticket, shown = last.ticket, summary(last.state, move.summary)
    if move.do not in REGULAR:
        return ActivityResult.model_validate_json((await _local(move.do, ticket, shown)).data)
    asked = as_payload(ticket)
    try:
        answer: RawValue = await workflow.execute_activity(
            move.do,
            asked,
            result_type=RawValue,
            start_to_close_timeout=LONGEST_ACTIVITY,
            heartbeat_timeout=HEARTBEAT,
            retry_policy=RETRY,
            summary=shown,
        )
    except ActivityError as error:
        failure = error.cause if isinstance(error.cause, ApplicationError) else ApplicationError("")
        if _is_believed(asked, as_failure(failure), "".join(map(str, failure.details)).encode(), number):
            raise
    else:
        data, signature = answer.payload.data, answer.payload.metadata.get(SIGNATURE, b"")
        if _is_believed(asked, data, signature, number):
            return ActivityResult.model_validate_json(data)
    return last.model_copy(update={"move": move.after(ASK_AGAIN)})


def _is_believed(asked: RawValue, answer: bytes, signature: bytes, number: int) -> bool:
    """A doubt is marked in the history and a replay follows the marks, so it needs no key and survives a new one."""
    is_signed = not workflow.unsafe.is_replaying() and workflow.extern_functions()[IS_SIGNED](
        workflow.info().workflow_id, asked.payload.data, answer, signature
    )
    return is_signed or not workflow.patched(f"unsigned-{number}")


def first_state() -> State | None:
    """Before the ledger has been read. An execution that continues another is told nothing by it."""
    return None if workflow.info().continued_run_id else "pending"


def summary(state: State | None, doing: str) -> str:
    return as_text(f"{state.capitalize()}: {doing}" if state else doing)


def as_text(text: str) -> str:
    """The Web UI reads a summary as Markdown, and takes 200 bytes of it."""
    inert = text.translate({ord(mark): f"\\{mark}" for mark in "\\`*[]<>"})
    return inert.encode()[:SUMMARY_LENGTH].decode(errors="ignore")


def as_payload(message: Value | None) -> RawValue:
    """Plain JSON. Written here, since the SDK's converter is slow, and a signature needs the very bytes."""
    data = message.model_dump_json(exclude_defaults=True).encode() if message else b"null"
    return RawValue(Payload(metadata={"encoding": b"json/plain"}, data=data))


def as_failure(error: ApplicationError) -> bytes:
    """What is signed of one that ends a run."""
    return f"failed: {error.message}".encode()


async def _local(name: str, message: Value, shown: str) -> Payload:
    """It runs in this process, so nobody else can answer it."""
    answer: RawValue = await workflow.execute_local_activity(
        name,
        as_payload(message),
        result_type=RawValue,
        start_to_close_timeout=LONGEST_ACTIVITY,
        retry_policy=RETRY,
        summary=shown,
    )
    return answer.payload
