"""Typed calls to the activities, and how each is retried."""

from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy

from remit.model.base import Value
from remit.model.moves import ActivityInput, ActivityResult, AdmitInput, AdmitResult, ExternalEvent, Move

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
    return AdmitResult.model_validate(await _local("admit", admit_input, "Admit the run"))


async def notify(notice: ExternalEvent) -> None:
    await _local("notice", notice, f"Record a {notice.kind}")


async def make(move: Move, ticket: ActivityInput) -> ActivityResult:
    if move.do not in REGULAR:
        return ActivityResult.model_validate(await _local(move.do, ticket, move.summary))
    answer = await workflow.execute_activity(
        move.do,
        _payload(ticket),
        start_to_close_timeout=LONGEST_ACTIVITY,
        heartbeat_timeout=HEARTBEAT,
        retry_policy=RETRY,
        summary=as_text(move.summary),
    )
    return ActivityResult.model_validate(answer)


def as_text(summary: str) -> str:
    """The Web UI reads a summary as Markdown, and takes 200 bytes of it."""
    inert = summary.translate({ord(mark): f"\\{mark}" for mark in "\\`*[]<>"})
    return inert.encode()[:SUMMARY_LENGTH].decode(errors="ignore")


async def _local(name: str, message: Value, summary: str) -> Any:
    return await workflow.execute_local_activity(
        name, _payload(message), start_to_close_timeout=LONGEST_ACTIVITY, retry_policy=RETRY, summary=as_text(summary)
    )


def _payload(message: Value) -> Any:
    return message.model_dump(mode="json", exclude_defaults=True)
