"""Undoing a run's effects and those of the runs below it, newest first."""

from remit.ledger import operations, requests
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.moves import Move
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.processes import still_running
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.gate import ALLOW_SECONDS
from remit.runtime.handlers.leasing import lease_or_wait, wait_for_another
from remit.runtime.lifecycle import moves, suspended
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.outcomes import after_outcome, await_person
from remit.runtime.lifecycle.reservations import operation_id
from remit.runtime.lifecycle.state_machine import transition


def undo(attempt: MoveAttempt) -> None:
    with attempt.transaction_after_wait() as tx:
        tx.set_next_move(_next(tx))


def _next(tx: RunTransaction) -> Move:
    progress = tx.progress
    operation = operations.get(tx.db, progress.sending.operation) if progress.sending.operation else None
    if operation is not None and operation.outcome in ("committed", "refused"):
        return after_outcome(tx, operation)
    if operation is None:
        effect = operations.next_to_undo(tx.db, tx.run)
        if effect is None:
            return moves.finish()
        if effect.outcome == "unknown":
            if effect.run_id != tx.run.id and requests.open_about(tx.db, effect.id) is None:
                # Only its own run's lock makes it safe to ask, and that run has just settled it or is about to ask.
                return moves.waiting(moves.undo(), 1, f"Waiting for run {effect.run_id}")
            return await_person(tx, effect)  # an undo must not overtake its effect
        if running := still_running(effect, tx.now):
            transition(tx, "undo_started")
            summary = f"Waiting for a call of {effect.tool} to end, to undo it"
            return wait_for_another(tx, moves.undo(), summary, f"{running} was still running")
        operation = _begin(tx, effect)

    transition(tx, "undo_started")
    if suspension := suspended.covering(tx, operation.tool):
        reason = f"the undo of {operation.tool} can't be sent: {suspension}"
        return apply_failure_policy(tx, suspended.failure_for(tx, reason), tool=operation.tool)
    if operation.resource and (
        wait := lease_or_wait(tx, operation.id, {operation.resource: "exclusive"}, moves.undo())
    ):
        return wait
    progress.sending.stop_waiting()
    operation.allowed_until = tx.now + ALLOW_SECONDS
    operations.save(tx.db, operation, ["allowed_until"])
    return moves.dispatch(operation.tool, "Undo")


def _begin(tx: RunTransaction, effect: Operation) -> Operation:
    progress = tx.progress
    assert progress.failures.ending is not None
    serial = progress.turns.next_serial()
    operation = Operation(
        id=operation_id(tx.deps, tx.run.id, serial),
        run_id=tx.run.id,
        root_id=tx.run.root_id,
        serial=serial,
        edition=effect.edition,
        kind="undo",
        undoes=effect.id,
        tool=effect.tool,
        args=effect.args,
        created_at=tx.now,
        decision="allow",
        because=(f"undo after: {progress.failures.ending.cause}",),
        resource=effect.resource,
    )
    operations.add(tx.db, operation)
    progress.sending.take(operation.id)
    tx.record(events.UndoBegan(operation=operation.id, undoes=effect.id, tool=effect.tool, of_run=effect.run_id))
    return operation
