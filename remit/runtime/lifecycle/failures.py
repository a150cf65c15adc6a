"""Carrying out what a contract says to do when something goes wrong."""

from remit.ledger import operations
from remit.model import events
from remit.model.decisions import Ask, Call
from remit.model.failure import Response, RunFailure, response_to
from remit.model.moves import Move
from remit.model.people import Verb
from remit.model.turns import Feedback
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import incidents, moves, suspended
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.children import tolerate_step
from remit.runtime.lifecycle.proposals import close_proposal, open_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import next_work, pending_tool
from remit.runtime.lifecycle.steps import assign_steps

LONGEST_RETRY_WAIT = 30
# Going on would need more than the contract gives, or would overrule the person who cancelled.
FINAL = ("limit reached", "cancelled")
# The same call would get the same answer, so the executor chooses again.
REFUSALS = ("denied action", "forbidden action", "approval refused")


def apply_failure_policy(
    tx: RunTransaction, failure: RunFailure, feedback: Feedback | None = None, *, tool: str | None = None
) -> Move:
    """`tool` is the one that it is about, where that is not the pending call's."""
    progress = tx.progress
    release_reservations(tx)
    if progress.turns.pending is not None:
        progress.turns.pending.feedback = feedback or Feedback(status="dropped", message=failure.cause)
    response = failure.response or response_to(tx.contract.failure, failure.cause, failure.precondition)
    tx.record(events.FailureMet(cause=failure.cause, reason=failure.reason, response=response.action))
    if failure.cause in ("forbidden action", "broken invariant", "failed undo"):
        incidents.report(tx, failure.cause, failure.reason)
    tool = tool or pending_tool(tx)
    if response.action == "wait":
        return suspended.await_resume(tx, tool)
    return moves.with_news(
        f"{tool}: {failure.cause}" if tool else failure.cause.capitalize(), _act(tx, failure, response)
    )


def _act(tx: RunTransaction, failure: RunFailure, response: Response) -> Move:
    failures, pending = tx.progress.failures, tx.progress.turns.pending
    if response.action == "retry":
        if (made := failures.retries.get(failure.cause, 0)) < response.times:
            failures.count_retry(failure.cause)
            return try_again(tx, failure, same_call=True).after(min(2**made, LONGEST_RETRY_WAIT))
        response = response_to((), failure.cause)
    match response.action:
        case "continue" | "skip" if failure.cause == "failed step":
            tolerate_step(tx)
            return next_work(tx)
        case "continue" if pending is not None and pending.turn is not None:  # only such an executor can adapt
            close_proposal(tx)
            return next_work(tx)
        case "request clarification":
            return _clarify(tx, failure)
        case "escalate":
            return _escalate(tx, failure, response.role)
        case "undo":
            return undo_then_fail(tx, failure)
        case "fail" | "skip":
            return fail(tx, failure.model_copy(update={"response": response}))
        case "suspend":
            incidents.suspend_spec(tx, failure.cause)
    return _escalate(tx, failure, None) if operations.standing_below(tx.db, tx.run) else fail(tx, failure)


def fail(tx: RunTransaction, failure: RunFailure) -> Move:
    close_proposal(tx)
    tx.progress.failures.end_with(failure)
    return moves.finish()


def undo_then_fail(tx: RunTransaction, failure: RunFailure) -> Move:
    close_proposal(tx)
    tx.progress.failures.undo_after(failure)
    return next_work(tx)


def try_again(tx: RunTransaction, failure: RunFailure, *, same_call: bool | None = None) -> Move:
    progress, pending = tx.progress, tx.progress.turns.pending
    progress.idling.restart()
    progress.place.retry_step()
    if same_call is None:
        same_call = failure.cause not in REFUSALS
    if pending is not None and same_call and pending.turn is not None and isinstance(pending.proposal, Call):
        open_proposal(tx, pending.proposal, turn=pending.turn).edited_by = pending.edited_by
    else:
        close_proposal(tx)
    if failure.cause == "verification failure":
        progress.goals.void_judgements()
        if not tx.run.executor.follows_steps and progress.place.position == len(tx.contract.steps):
            assign_steps(tx, progress.place.position)
    return next_work(tx)


def _escalate(tx: RunTransaction, failure: RunFailure, role: str | None) -> Move:
    progress = tx.progress
    progress.failures.ask_about(failure, escalated=True)
    verbs: tuple[Verb, ...] = ("retry", "undo", "fail")
    if progress.failures.undoing:
        verbs = ("retry", "fail")
    elif failure.cause in FINAL or progress.failures.cancelled or progress.failures.ending is not None:
        verbs = ("undo", "fail")
    elif failure.cause == "amended" or (failure.cause == "approval refused" and _would_have_replaced(tx)):
        verbs = ("keep", *verbs)
    request = ask(
        tx,
        "escalation",
        f"{failure.cause.capitalize()}: {failure.reason}",
        role=role or tx.contract.owner,
        within=budgets.expiry(tx, "escalation_seconds"),
        verbs=verbs,
        claim=progress.turns.account,
    )
    return awaiting(tx, request)


def _would_have_replaced(tx: RunTransaction) -> bool:
    """Whether the call that was refused is a step's, and its earlier self stands."""
    pending, earlier = tx.progress.turns.pending, tx.progress.redo.earlier.get(tx.progress.place.position + 1, ())
    return pending is not None and pending.turn is None and pending.repeats in earlier


def _clarify(tx: RunTransaction, failure: RunFailure) -> Move:
    tx.progress.failures.ask_about(failure)
    proposal = tx.progress.turns.pending.proposal if tx.progress.turns.pending else None
    request = ask(
        tx,
        "question",
        failure.reason[:1].upper() + failure.reason[1:],
        role=None,
        within=budgets.expiry(tx, "question_seconds"),
        input=failure.input,
        claim=proposal.text if isinstance(proposal, Ask) else None,
    )
    return awaiting(tx, request)
