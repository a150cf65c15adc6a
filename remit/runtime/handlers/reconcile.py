"""Finding out what became of an operation whose outcome is unknown."""

import time
from dataclasses import dataclass

from remit.errors import pause_asked
from remit.gate import with_defaults
from remit.ledger import operations, requests
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.base import Json
from remit.model.moves import Move, Receipt
from remit.model.tools import Recovery
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.pinning import pinned_tool, recovery_here, sender_for
from remit.runtime.core.processes import provably_dead
from remit.runtime.core.transaction import RunTransaction, find_run, transaction
from remit.runtime.handlers.dispatch import describe
from remit.runtime.handlers.lost_history import ELSEWHERE
from remit.runtime.lifecycle import moves
from remit.runtime.lifecycle.outcomes import after_outcome, apply_receipt, await_person, mark_absent
from remit.runtime.lifecycle.reservations import release, sender_of
from remit.runtime.lifecycle.state_machine import next_work
from remit.tools.context import Origin

MOST_ATTEMPTS = 3  # that Remit makes without asking
LOOKING_SECONDS = 10  # beyond `timeout` and `settle`, before a person is asked
LOOK_EVERY = 0.5
RESEND_SECONDS = 60  # beyond `timeout`, for which an allow still covers an idempotent resend


@dataclass(frozen=True)
class Inquiry:
    """What could be learned about one attempt without sending anything."""

    attempt: int
    asked_at: float
    sender_dead: bool
    answered: bool = False
    found: Json = None
    error: str | None = None
    retry_after: float | None = None
    settle: float | None = None  # of the lookup that answered


def reconcile(attempt: MoveAttempt) -> None:
    assert attempt.progress.sending.operation is not None
    inquiry = inquire(attempt.deps, attempt.progress.sending.operation)
    with attempt.transaction_after_wait() as tx:
        operation = learn(tx, attempt.progress.sending.operation, inquiry)
        if operation.outcome == "unknown" and (pause := inquiry.retry_after) is not None:
            if attempt.move.request is None and tx.progress.backoff.will_wait(pause):
                moves.pause_for_service(tx, pause, attempt.move)
            else:
                tx.set_next_move(await_person(tx, operation, pause=pause))
        elif operation.outcome == "unknown":
            tx.set_next_move(_while_unknown(attempt, tx, operation))
        elif operation.outcome is None:
            tx.set_next_move(_after_absence(attempt, tx, operation))
        else:
            tx.set_next_move(after_outcome(tx, operation))


def reconcile_abandoned(deps: Dependencies, operation: Operation) -> None:
    """For an operation that its run has left behind."""
    inquiry = inquire(deps, operation.id)
    if inquiry.answered or (inquiry.sender_dead and operation.ended_at is None):
        with transaction(deps, operation.run_id) as tx:
            learn(tx, operation.id, inquiry)


def inquire(deps: Dependencies, operation_id: str) -> Inquiry:
    with deps.ledger.reading() as db:
        operation = operations.get(db, operation_id)
        assert operation is not None and operation.sender is not None
        pinned = pinned_tool(deps, operation)
        original = operations.get(db, operation.undoes) if operation.undoes else None
        origin = Origin((original or operation).run_id, find_run(db, operation.run_id).principal)
    recovery, sender = recovery_here(deps, operation), sender_for(deps, pinned, operation, "lookup")
    known = (operation.attempts, time.time(), provably_dead(operation.sender))
    if operation.outcome != "unknown" or not recovery.lookup or sender is None:
        return Inquiry(*known)
    args = with_defaults(pinned, operation.args)
    try:
        found = sender.lookup(args, operation.id, original.result if original else None, origin).result(
            recovery.timeout
        )
    except Exception as failure:  # noqa: BLE001  # a lookup is the user's code; its failure is recorded as such
        return Inquiry(*known, error=describe(failure), retry_after=pause_asked(failure))
    return Inquiry(*known, answered=True, found=found, settle=recovery.settle)


def learn(tx: RunTransaction, operation_id: str, inquiry: Inquiry) -> Operation:
    operation = operations.get(tx.db, operation_id)
    assert operation is not None
    if operation.outcome != "unknown" or operation.attempts != inquiry.attempt:
        return operation
    if inquiry.found is not None:
        receipt = Receipt(operation=operation.id, attempt=inquiry.attempt, outcome="committed", result=inquiry.found)
        return apply_receipt(tx, receipt, source="lookup")
    if inquiry.sender_dead and operation.ended_at is None:
        error = f"its {sender_of(tx, operation)} died"
        died = Receipt(operation=operation.id, attempt=inquiry.attempt, outcome="unknown", error=error)
        return apply_receipt(tx, died, source="worker")
    if inquiry.error is not None and inquiry.error != operation.lookup_error:
        operation.lookup_error = inquiry.error
        operations.save(tx.db, operation, ["lookup_error"])
        tx.record(events.LookupFailed(operation=operation.id, error=inquiry.error))
    # "Absent" counts only if the lookup began `settle` seconds after the last moment that a request could have left.
    settle, ended = inquiry.settle, operation.ended_at
    quiet = settle is not None and ended is not None and inquiry.asked_at >= ended + settle
    if inquiry.answered and quiet and not operation.shadowed:
        mark_absent(tx, operation, "lookup")
    return operation


def _while_unknown(attempt: MoveAttempt, tx: RunTransaction, operation: Operation) -> Move:
    assert operation.sent_at is not None
    recovery = recovery_here(tx.deps, operation)
    if attempt.move.request is not None or operation.sender == ELSEWHERE:
        return await_person(tx, operation)
    look_again = moves.reconcile(operation.tool).after(LOOK_EVERY)
    if operation.ended_at is None and tx.now < operation.sent_at + recovery.timeout:
        return look_again  # it may simply be running still, on another worker
    if operation.kind == "read":
        silence = Receipt(operation=operation.id, attempt=operation.attempts, outcome="unknown", error="no answer came")
        return after_outcome(tx, apply_receipt(tx, silence, source="worker"))
    if recovery.idempotent and operation.attempts < MOST_ATTEMPTS and attempt.has_sender and _may_resend(tx, operation):
        return _resend(attempt, tx, operation, recovery)
    if recovery.idempotent and tx.cleaning is not None and attempt.move.wait > LOOK_EVERY:  # it has had its pause
        return _resend(attempt, tx, operation, recovery).after(0)
    last_sign = operation.ended_at or operation.sent_at + recovery.timeout
    if recovery.lookup and tx.now < last_sign + (recovery.settle or 0) + LOOKING_SECONDS:
        return look_again
    return await_person(tx, operation)


def _may_resend(tx: RunTransaction, operation: Operation) -> bool:
    operation.resends += 1
    operations.save(tx.db, operation, ["resends"])
    is_wanted = operation.kind == "undo" or not tx.is_interrupted
    return is_wanted and not tx.progress.workflow.reset and operation.resends <= 2 * MOST_ATTEMPTS


def _resend(attempt: MoveAttempt, tx: RunTransaction, operation: Operation, recovery: Recovery) -> Move:
    """If the first attempt landed, the gate would see its result and refuse; so a recent allow is used again."""
    assert operation.sent_at is not None
    recent = tx.now < operation.sent_at + recovery.timeout + RESEND_SECONDS
    if operation.kind == "effect" and (operation.allowed_until is None or not recent):
        return next_work(tx)
    contracts = [attempt.contract, *(contract for _, contract in attempt.ancestors)]
    perishable = any(fact.fresh is not None for contract in contracts for fact in contract.facts.values())
    if operation.kind == "undo" or not perishable:  # an allow is never stretched past a fact's `fresh`
        operation.allowed_until = tx.now + RESEND_SECONDS
        operations.save(tx.db, operation, ["allowed_until"])
    return moves.dispatch(operation.tool, "Resend").after(LOOK_EVERY * operation.attempts)


def _after_absence(attempt: MoveAttempt, tx: RunTransaction, operation: Operation) -> Move:
    tx.progress.sending.doubt(False)
    asked = requests.get(tx.db, attempt.move.request) if attempt.move.request else None
    if operation.attempts < MOST_ATTEMPTS or (asked is not None and asked.status == "decided"):
        return next_work(tx)
    operation.outcome, operation.settled_at = "refused", tx.now
    operation.error = f"{operation.attempts} attempts failed, the last because {operation.error}"
    release(tx, operation)
    return after_outcome(tx, operation)
