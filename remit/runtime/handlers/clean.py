"""Going into a run's clean-up, and out of it."""

from remit.model.failure import Response, RunFailure
from remit.model.moves import Move
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import cleanup, moves, overdue
from remit.runtime.lifecycle.failures import apply_failure_policy, escalate
from remit.runtime.lifecycle.reservations import end_check
from remit.runtime.lifecycle.state_machine import next_work


def clean(attempt: MoveAttempt) -> None:
    with attempt.transaction() as tx:
        tx.set_next_move(_end(tx) if tx.progress.cleanup.is_running else _begin(tx))


def _begin(tx: RunTransaction) -> Move:
    if cleanup.is_owed(tx):
        return cleanup.begin(tx)
    if tx.progress.cleanup.given_up:
        return _given_up(tx)
    tx.progress.place.pass_cleanup(len(tx.contract.steps))
    return moves.verify()


def _end(tx: RunTransaction) -> Move:
    state, failures = tx.progress.cleanup, tx.progress.failures
    end_check(tx)
    overdue.recover(tx)
    escalation = state.escalation
    cleanup.end(tx)
    if escalation is not None:
        return escalate(tx, escalation, escalation.response.role if escalation.response else None)
    if failures.ending is not None:
        return next_work(tx) if failures.undoing else moves.finish()
    return _given_up(tx) if state.given_up else next_work(tx)


def _given_up(tx: RunTransaction) -> Move:
    failure = RunFailure(cause="failed clean-up", reason="its work is not finished", response=Response(action="fail"))
    return apply_failure_policy(tx, failure)
