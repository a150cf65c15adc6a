"""Typed calls to the activities, and how each is retried."""

from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy

from remit.model.base import Value
from remit.model.moves import ActivityResult, AdmitInput, AdmitResult, ExternalEvent, Move, State

# These call out to a tool or a model. A local activity could be rerun unseen, and would hold up signals.
REGULAR = frozenset({"dispatch", "reconcile", "consult", "judge"})
# Any move is safe to repeat, since the ledger makes it once, so an outage is simply waited out.
RETRY = RetryPolicy(initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10))
# Tools and models have deadlines of their own. A dead worker is noticed by its missing heartbeat.
LONGEST_ACTIVITY = timedelta(days=1)
HEARTBEAT = timedelta(seconds=10)
# Twice Temporal's default: a busy worker that misses it must replay the run, which makes it busier still.
TASK_TIMEOUT = timedelta(seconds=20)
SUMMARY_LENGTH = 190


async def admit(admit_input: AdmitInput) -> AdmitResult:
    return AdmitResult.model_validate(await _local("admit", admit_input, summary(first_state(), "Admit the run")))


async def notify(event: ExternalEvent) -> None:
    await _local("notice", event, f"Record a {event.kind}")


async def make(last: ActivityResult, move: Move) -> ActivityResult:
    ticket, shown = last.ticket, summary(last.state, move.summary)
    if move.do not in REGULAR:
        return ActivityResult.model_validate(await _local(move.do, ticket, shown))
    answer = await workflow.execute_activity(
        move.do,
        _payload(ticket),
        start_to_close_timeout=LONGEST_ACTIVITY,
        heartbeat_timeout=HEARTBEAT,
        retry_policy=RETRY,
        summary=shown,
    )
    return ActivityResult.model_validate(answer)


def first_state() -> State | None:
    """Before the ledger has been read. An execution that continues another is told nothing by it."""
    return None if workflow.info().continued_run_id else "pending"


def summary(state: State | None, doing: str) -> str:
    return as_text(f"{state.capitalize()}: {doing}" if state else doing)


def as_text(text: str) -> str:
    """The Web UI reads a summary as Markdown, and takes 200 bytes of it."""
    inert = text.translate({ord(mark): f"\\{mark}" for mark in "\\`*[]<>"})
    return inert.encode()[:SUMMARY_LENGTH].decode(errors="ignore")


async def _local(name: str, message: Value, shown: str) -> Any:
    return await workflow.execute_local_activity(
        name, _payload(message), start_to_close_timeout=LONGEST_ACTIVITY, retry_policy=RETRY, summary=shown
    )


def _payload(message: Value) -> Any:
    return message.model_dump(mode="json", exclude_defaults=True)
