"""Finding out what became of an operation whose outcome is unknown."""

import time
from dataclasses import dataclass

from remit.errors import pause_asked
from remit.gate import with_defaults
from remit.ledger import operations, requests
from remit.ledger.operations import Operation
from remit.model.base import Json
from remit.model.moves import Move, Receipt
from remit.model.tools import Recovery
from remit.runtime.core.attempt import Tick
from remit.runtime.core.dependencies import Services
from remit.runtime.core.pinning import pinned_tool, recovery_in, recovery_of, sender_for
from remit.runtime.core.processes import provably_dead
from remit.runtime.core.throttling import wait_then, will_wait
from remit.runtime.core.transaction import Edit, editing
from remit.runtime.handlers.dispatch import describe
from remit.runtime.handlers.lost_history import ELSEWHERE
from remit.runtime.lifecycle.holds import release
from remit.runtime.lifecycle.outcomes import after_outcome, apply_receipt, await_person, mark_absent
from remit.runtime.lifecycle.state_machine import onward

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


def reconcile(tick: Tick) -> None:
    assert tick.progress.operation is not None
    inquiry = inquire(tick.services, tick.progress.operation)
    with tick.edit_awake() as edit:
        operation = learn(edit, tick.progress.operation, inquiry)
        if operation.outcome == "unknown" and (pause := inquiry.retry_after) is not None:
            if tick.move.request is None and will_wait(pause, edit.progress.throttles):
                wait_then(edit, pause, tick.move)
            else:
                edit.then(await_person(edit, operation, pause=pause))
        elif operation.outcome == "unknown":
            edit.then(_while_unknown(tick, edit, operation))
        elif operation.outcome is None:
            edit.then(_after_absence(tick, edit, operation))
        else:
            edit.then(after_outcome(edit, operation))


def reconcile_abandoned(services: Services, operation: Operation) -> None:
    """For an operation that its run has left behind."""
    inquiry = inquire(services, operation.id)
    if inquiry.answered:
        with editing(services, operation.run_id) as edit:
            learn(edit, operation.id, inquiry)


def inquire(services: Services, operation_id: str) -> Inquiry:
    with services.ledger.reading() as db:
        operation = operations.get(db, operation_id)
        assert operation is not None and operation.sender is not None
        pinned = pinned_tool(services, db, operation)
        original = operations.get(db, operation.undoes) if operation.undoes else None
    recovery, sender = recovery_in(pinned, operation), sender_for(services, pinned, operation)
    known = (operation.attempts, time.time(), provably_dead(operation.sender))
    if operation.outcome != "unknown" or not recovery.lookup or sender is None:
        return Inquiry(*known)
    args = with_defaults(pinned, operation.args)
    try:
        found = sender.lookup(args, operation.id, original.result if original else None).result(recovery.timeout)
    except Exception as failure:  # noqa: BLE001  # a lookup is the user's code; its failure is recorded as such
        return Inquiry(*known, error=describe(failure), retry_after=pause_asked(failure))
    return Inquiry(*known, answered=True, found=found)


def learn(edit: Edit, operation_id: str, inquiry: Inquiry) -> Operation:
    operation = operations.get(edit.db, operation_id)
    assert operation is not None
    if operation.outcome != "unknown" or operation.attempts != inquiry.attempt:
        return operation
    if inquiry.found is not None:
        receipt = Receipt(operation=operation.id, attempt=inquiry.attempt, outcome="committed", result=inquiry.found)
        return apply_receipt(edit, receipt, source="lookup")
    if inquiry.sender_dead and operation.ended_at is None:
        died = Receipt(operation=operation.id, attempt=inquiry.attempt, outcome="unknown", error="its worker died")
        return apply_receipt(edit, died, source="worker")
    if inquiry.error is not None and inquiry.error != operation.lookup_error:
        operation.lookup_error = inquiry.error
        operations.save(edit.db, operation, ["lookup_error"])
        edit.record("lookup-failure", operation=operation.id, error=inquiry.error)
    # "Absent" counts only if the lookup began `settle` seconds after the last moment that a request could have left.
    settle, ended = recovery_of(edit, operation).settle, operation.ended_at
    quiet = settle is not None and ended is not None and inquiry.asked_at >= ended + settle
    if inquiry.answered and quiet and not operation.shadowed:
        mark_absent(edit, operation, "lookup")
    return operation


def _while_unknown(tick: Tick, edit: Edit, operation: Operation) -> Move:
    assert operation.sent_at is not None
    recovery = recovery_of(edit, operation)
    if tick.move.request is not None or operation.sender == ELSEWHERE:
        return await_person(edit, operation)
    look_again = Move(do="reconcile", summary=f"Find out whether {operation.tool} happened", wait=LOOK_EVERY)
    if operation.ended_at is None and edit.now < operation.sent_at + recovery.timeout:
        return look_again  # it may simply be running still, on another worker
    if recovery.idempotent and operation.attempts < MOST_ATTEMPTS and _may_resend(edit, operation):
        return _resend(tick, edit, operation, recovery)
    last_sign = operation.ended_at or operation.sent_at + recovery.timeout
    if recovery.lookup and edit.now < last_sign + (recovery.settle or 0) + LOOKING_SECONDS:
        return look_again
    return await_person(edit, operation)


def _may_resend(edit: Edit, operation: Operation) -> bool:
    run, progress = edit.run, edit.progress
    overtaken = run.cancel or run.revision != progress.revision or edit.now >= (progress.deadline or float("inf"))
    operation.resends += 1
    operations.save(edit.db, operation, ["resends"])
    return not progress.reset and operation.resends <= 2 * MOST_ATTEMPTS and (operation.kind == "undo" or not overtaken)


def _resend(tick: Tick, edit: Edit, operation: Operation, recovery: Recovery) -> Move:
    """If the first attempt landed, the gate would see its result and refuse; so a recent allow is used again."""
    assert operation.sent_at is not None
    recent = edit.now < operation.sent_at + recovery.timeout + RESEND_SECONDS
    if operation.kind == "effect" and (operation.allowed_until is None or not recent):
        return onward(edit)
    contracts = [tick.contract, *(contract for _, contract in tick.ancestors)]
    perishable = any(fact.fresh is not None for contract in contracts for fact in contract.facts.values())
    if operation.kind == "undo" or not perishable:  # an allow is never stretched past a fact's `fresh`
        operation.allowed_until = edit.now + RESEND_SECONDS
        operations.save(edit.db, operation, ["allowed_until"])
    return Move(do="dispatch", summary=f"Resend {operation.tool}", wait=LOOK_EVERY * operation.attempts)


def _after_absence(tick: Tick, edit: Edit, operation: Operation) -> Move:
    edit.progress.in_doubt = False
    asked = requests.get(edit.db, tick.move.request) if tick.move.request else None
    if operation.attempts < MOST_ATTEMPTS or (asked is not None and asked.status == "decided"):
        return onward(edit)
    operation.outcome, operation.settled_at = "refused", edit.now
    operation.error = f"{operation.attempts} attempts failed, the last because {operation.error}"
    release(edit, operation)
    return after_outcome(edit, operation)
