"""What takes the place of a run's next move: a reset, a cancel, an amend, or its deadline."""

import time

from remit.model.failure import Response, RunFailure
from remit.model.moves import Move
from remit.model.progress import Progress
from remit.runtime.core import budgets
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import withdraw_requests
from remit.runtime.lifecycle.executors import CORRECTED, executor_of
from remit.runtime.lifecycle.failures import apply_failure_policy, fail
from remit.runtime.lifecycle.proposals import close_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import next_work


def interrupt(attempt: MoveAttempt) -> bool:
    run, progress, move = attempt.run, attempt.progress, attempt.move
    if attempt.cleaning is not None:
        return _set_cancel_aside(attempt)
    # An effect under way, and children, are seen to their end. Those moves look for a cancel themselves.
    if move.do in ("check", "gather") or (progress.sending.in_doubt and move.request is None):
        return False
    if progress.aside.is_busy and not move.awaits_person:
        return False
    if progress.workflow.reset and not progress.sending.in_doubt and move.do != "finish":
        act = _reset
    elif move.do == "dispatch":
        return False
    elif run.cancel and (progress.failures.ending is None or move.awaits_person or move.do == "finish"):
        act = _cancel
    elif progress.failures.ending is not None or progress.sending.in_doubt:
        return False
    elif run.revision != progress.checks.revision:
        act = _amend
    elif bound_by_deadline(attempt.progress, move) and progress.checks.is_overdue(time.time()):
        act = _time_up
    elif not progress.failures.cancelled and budgets.is_overdue_above(attempt.ancestors, time.time()):
        act = _cancel  # as that ancestor is about to ask
    else:
        return False
    with attempt.transaction_after_wait() as tx:
        tx.set_next_move(act(tx))
    return True


def bound_by_deadline(progress: Progress, move: Move) -> bool:
    """A person who is sorting out a failure has their own deadline, and a run that is ending has none."""
    exempt = progress.cleanup.is_running or move.do == "check" or (move.do == "collect" and progress.failures.escalated)
    return progress.checks.deadline is not None and not (
        exempt
        or progress.failures.ending
        or progress.sending.in_doubt
        or progress.place.halted
        or progress.aside.is_busy
    )


def _set_cancel_aside(attempt: MoveAttempt) -> bool:
    """Until the clean-up has ended, since nobody can decide a request of a run that is being cancelled."""
    if not attempt.run.cancel or attempt.move.do == "dispatch":
        return False
    with attempt.transaction() as tx:
        if tx.progress.cleanup.is_running:
            tx.progress.cleanup.put_off_cancel(tx.run.cancel)
        tx.run.cancel = None
        tx.set_next_move(attempt.move.after(0), tx.progress.backoff)
    return True


def _cancel(tx: RunTransaction) -> Move:
    wanted, tx.run.cancel = tx.run.cancel, None
    progress = tx.progress
    withdraw_requests(tx, "the run was cancelled")
    failure = RunFailure(cause="cancelled", reason="the run was cancelled")
    if wanted == "undo":
        return apply_failure_policy(tx, failure.model_copy(update={"response": Response(action="undo")}))
    if progress.failures.ending is not None or progress.failures.cancelled:
        return fail(tx, progress.failures.ending or failure)
    progress.failures.cancel()
    return apply_failure_policy(tx, failure)


def _reset(tx: RunTransaction) -> Move:
    tx.progress.workflow.note_reset(False)
    withdraw_requests(tx, "the workflow was reset")
    reason = "the workflow was put back in Temporal, but what the run has done stands; a retry goes on from the ledger"
    return apply_failure_policy(tx, RunFailure.escalate("reset", reason))


def _amend(tx: RunTransaction) -> Move:
    if tx.progress.failures.cancelled and tx.run.move is not None:
        tx.progress.checks.take_revision(tx.run.revision, recheck=False)
        return tx.run.move
    release_reservations(tx)
    withdraw_requests(tx, "the run's inputs were amended")
    close_proposal(tx, CORRECTED)
    executor_of(tx).drop_queued(tx)
    tx.progress.checks.take_revision(tx.run.revision, recheck=True)
    tx.progress.idling.forget_warning()
    tx.progress.goals.void_judgements()
    return next_work(tx)


def _time_up(tx: RunTransaction) -> Move:
    withdraw_requests(tx, "the run's time was up")
    stated = tx.contract.budgets.stated
    sentence = stated.get("finish_by") or stated.get("seconds")
    reason = "the run's time is up" + (f": `{sentence.text}`" if sentence else "")
    return apply_failure_policy(tx, RunFailure(cause="limit reached", reason=reason, exit="timeout"))
