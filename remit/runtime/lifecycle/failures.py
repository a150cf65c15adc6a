"""Carrying out what a contract says to do when something goes wrong."""

from remit.ledger import operations
from remit.model import events
from remit.model.decisions import Ask, Call
from remit.model.durations import ends, seconds_from
from remit.model.failure import Action, Response, RunFailure, response_to
from remit.model.moves import Move
from remit.model.people import Verb
from remit.model.turns import Feedback
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import cleanup, incidents, moves, overdue, redoing, suspended
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.children import tolerate_step
from remit.runtime.lifecycle.proposals import close_proposal, open_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.staleness import step_guards
from remit.runtime.lifecycle.state_machine import next_work, pending_tool
from remit.runtime.lifecycle.steps import assign_steps

LONGEST_RETRY_WAIT = 30
# Going on would need more than the contract gives, or would overrule the person who cancelled.
FINAL = ("limit reached", "cancelled")
# The same call would get the same answer, so the executor chooses again.
REFUSALS = ("denied action", "forbidden action", "approval refused")
# Trying these again would only pester someone, or spend more.
NEEDS_A_PERSON = ("approval refused", "approval expired", "abstained", "limit reached", "no progress")
ASKING: Action = "request clarification"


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
    is_new = progress.cleanup.failing_since is None  # a clean-up meets the same failure at every try
    if is_new and failure.cause in ("forbidden action", "broken invariant", "failed undo"):
        incidents.report(tx, failure.cause, failure.reason)
    tool = tool or pending_tool(tx)
    if response.action == "wait" and tx.cleaning is None:
        is_ending = progress.failures.ending is not None and cleanup.is_owed(tx)
        return cleanup.begin(tx) if is_ending else suspended.await_resume(tx, tool)
    act = _act if tx.cleaning is None else _persist
    return moves.with_news(
        f"{tool}: {failure.cause}" if tool else failure.cause.capitalize(), act(tx, failure, response)
    )


def _act(tx: RunTransaction, failure: RunFailure, response: Response) -> Move:
    pending = tx.progress.turns.pending
    if response.action == "retry":
        if again := _retry(tx, failure, response):
            return again
        response = response.then or response_to((), failure.cause)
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
            return escalate(tx, failure, response.role)
        case "undo":
            return undo_then_fail(tx, failure)
        case "fail" | "skip":
            return fail(tx, failure.model_copy(update={"response": response}))
        case "suspend":
            incidents.suspend_spec(tx, failure.cause)
    if not operations.standing_below(tx.db, tx.run):
        return fail(tx, failure)
    return cleanup.begin(tx, failure) if cleanup.is_owed(tx) else escalate(tx, failure, None)


def _retry(tx: RunTransaction, failure: RunFailure, response: Response) -> Move | None:
    """None when the tries are used up."""
    failures, pending = tx.progress.failures, tx.progress.turns.pending
    made = failures.retries.get(failure.cause, 0)
    pause = seconds_from(response.every or 0, tx.now) or min(2 ** min(made, 10), LONGEST_RETRY_WAIT)
    if response.lasting is None and made >= response.times:
        return None
    if response.lasting is not None:
        if (left := ends(response.lasting, failures.retry_from(failure.cause, tx.now)) - tx.now) <= 0:
            failures.stop_retrying(failure.cause)
            return None
        pause = min(pause, left)
    failures.count_retry(failure.cause)
    is_paced = bool(response.every or response.lasting)
    if is_paced:
        tx.pause(pause)
    is_stale = failure.cause == "stale state" and step_guards(tx.contract, tx.progress)
    if is_paced and not is_stale and pending is not None and pending.turn is None and not pending.closing:
        # As an agent's call is, so that a long wait for a service does not use up the run's proposals.
        open_proposal(tx, pending.proposal).edited_by = pending.edited_by
        return next_work(tx).after(pause)
    return try_again(tx, failure, same_call=True).after(pause)


def _persist(tx: RunTransaction, failure: RunFailure, response: Response) -> Move:
    """In a clean-up, which is tried until it works or a person gives it up."""
    pending = tx.progress.turns.pending
    has_nothing_to_do = response.action == "skip" and failure.cause == "unmet precondition"
    is_agents = pending is not None and pending.turn is not None and response.action in ("continue", ASKING)
    if has_nothing_to_do or is_agents or failure.input:
        return _act(tx, failure, response if failure.input is None else Response(action=ASKING))
    if failure.cause in NEEDS_A_PERSON:
        overdue.recover(tx)
        tx.progress.failures.ask_about(failure, escalated=True)
        within = budgets.expiry(tx, "escalation_seconds")
        return awaiting(tx, overdue.report(tx, failure, "It waits for you.", within=within))
    if (pause := overdue.keep_trying(tx, failure)) is None:
        return fail(tx, failure)
    if failure.cause == "stale state" and not tx.progress.place.call and tx.follows_steps:
        tx.progress.place.plan_again()
        tx.progress.checks.take_revision(tx.progress.checks.revision, recheck=tx.cleaning != 0)
    return try_again(tx, failure).after(pause)


def fail(tx: RunTransaction, failure: RunFailure) -> Move:
    """In a run's own clean-up, only the present step is given up."""
    close_proposal(tx)
    if tx.progress.cleanup.is_running:
        overdue.recover(tx)
        tx.progress.cleanup.give_up(failure.reason)
        tolerate_step(tx)
        tx.progress.place.assign(None)
        return next_work(tx)
    tx.progress.failures.end_with(failure)
    return moves.finish()


def undo_then_fail(tx: RunTransaction, failure: RunFailure) -> Move:
    close_proposal(tx)
    tx.progress.failures.undo_after(failure)
    return next_work(tx)


def try_again(tx: RunTransaction, failure: RunFailure, *, same_call: bool | None = None) -> Move:
    progress, pending = tx.progress, tx.progress.turns.pending
    progress.idling.restart()
    if failure.cause == "stale state" and not progress.cleanup.is_running and redoing.choose_again(tx):
        same_call = False
    progress.place.retry_step()
    if same_call is None:
        same_call = failure.cause not in REFUSALS
    if pending is not None and same_call and pending.turn is not None and isinstance(pending.proposal, Call):
        open_proposal(tx, pending.proposal, turn=pending.turn).edited_by = pending.edited_by
    else:
        close_proposal(tx)
    if progress.cleanup.changes and not (
        progress.cleanup.is_running or progress.failures.ending or progress.redo.is_due
    ):
        redoing.settle(tx)
    if failure.cause == "verification failure":
        progress.goals.void_judgements()
        if not tx.run.executor.follows_steps and progress.place.position == len(tx.contract.steps):
            assign_steps(tx, progress.place.position)
    return next_work(tx)


def escalate(tx: RunTransaction, failure: RunFailure, role: str | None) -> Move:
    """A run that can only end from here cleans up first."""
    progress = tx.progress
    verbs: tuple[Verb, ...] = ("retry", "undo", "fail")
    if progress.failures.undoing:
        verbs = ("retry", "fail")
    elif failure.cause in FINAL or progress.failures.cancelled or progress.failures.ending is not None:
        verbs = ("undo", "fail")
    elif failure.cause == "amended" or (failure.cause == "approval refused" and _would_have_replaced(tx)):
        verbs = ("keep", *verbs)
    if verbs in (("retry", "fail"), ("undo", "fail")) and cleanup.is_owed(tx):
        return cleanup.begin(tx, failure.model_copy(update={"response": Response(action="escalate", role=role)}))
    progress.failures.ask_about(failure, escalated=True)
    request = ask(
        tx,
        "escalation",
        f"{failure.cause.capitalize()}: {failure.reason}{cleanup.made_already(tx) if 'retry' in verbs else ''}",
        role=role or tx.contract.owner,
        within=cleanup.longest_wait(tx, budgets.expiry(tx, "escalation_seconds")),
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
