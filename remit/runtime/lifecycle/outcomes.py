"""Recording how an operation went, and what the run does about it."""

import json

from remit.ledger import operations, requests, runs, wakeups
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.base import Json
from remit.model.failure import RunFailure, response_to
from remit.model.moves import Activity, Move, Receipt
from remit.model.turns import Feedback
from remit.runtime.core import budgets
from remit.runtime.core.pinning import recovery_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import cleanup, incidents, moves, overdue
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.failures import REFUSALS, apply_failure_policy, fail
from remit.runtime.lifecycle.proposals import close_proposal
from remit.runtime.lifecycle.reservations import ask_outcome, release, release_reservations
from remit.runtime.lifecycle.staleness import changes_of
from remit.runtime.lifecycle.state_machine import next_work, transition
from remit.runtime.lifecycle.steps import call_made

LONGEST_FEEDBACK = 20_000  # characters of a result that go into the transcript; the operation keeps all of it
LOOKUP_POLL = (2, 3600)  # seconds, at least and at most, while a person is being asked


def apply_receipt(tx: RunTransaction, receipt: Receipt, *, source: str, final: bool = True) -> Operation:
    """Safe to repeat, and at any time: the run may have moved on or ended. Unless `final`, a refusal may be retried."""
    operation = operations.get(tx.db, receipt.operation)
    assert operation is not None
    latest, in_doubt = receipt.attempt == operation.attempts, operation.outcome == "unknown"
    # A refusal speaks only for its own attempt.
    refused = receipt.outcome == "refused" and in_doubt and latest and not operation.shadowed
    tx.record(events.ReceiptTaken(source=source, tool=operation.tool, **dict(receipt)))

    if receipt.outcome == "committed":
        if _contradicts(tx, operation, latest):
            text = f"attempt {receipt.attempt} at {operation.tool} landed after it was taken not to have"
            incidents.report(tx, "duplicate", f"{text}; check operation {operation.id} for a duplicate")
        if operation.outcome is None and tx.progress.sending.operation == operation.id:
            tx.progress.sending.doubt()  # nothing may interrupt before the run has taken this in
            tx.set_next_move(moves.with_news("A late receipt", moves.reconcile(operation.tool)))
        if operation.outcome not in ("committed", "undone"):
            _settle(tx, operation, "committed", source, result=receipt.result)
        elif operation.result is None:
            operation.result = receipt.result  # a person vouched for it, and now its undo has a receipt to work from
            operations.save(tx.db, operation, ["result"])
    elif refused or (in_doubt and operation.kind == "read"):
        if final:
            _settle(tx, operation, "refused", source, error=receipt.error)
        else:
            mark_absent(tx, operation, source)
    elif in_doubt and latest:
        operation.error = receipt.error
        operation.ended_at = operation.ended_at or (tx.now if receipt.ended else None)
        operations.save(tx.db, operation, ["error", "ended_at"])
    return operation


def end_attempt(tx: RunTransaction, receipt: Receipt) -> None:
    """For a receipt from the attempt itself. A lookup or a person says what landed, and not that the call is over."""
    operation = operations.get(tx.db, receipt.operation, lock=True)  # a run above may be undoing it
    assert operation is not None
    others = tuple(attempt for attempt in operation.running if attempt.number != receipt.attempt)
    if not receipt.ended or others == operation.running:
        return
    operation.running = others
    settled = operation.outcome in ("committed", "undone")
    if receipt.outcome == "committed" and settled and operations.undo_was_sent(tx.db, operation):
        operation.outcome, operation.overtook_undo = "committed", True
        tx.record(events.OvertookUndo(operation=operation.id, attempt=receipt.attempt))
        text = f"attempt {receipt.attempt} at {operation.tool} landed after its undo was sent, so the effect stands"
        incidents.report(tx, "failed undo", f"{text}; check operation {operation.id}, and undo it by hand")
    operations.save(tx.db, operation, ["running", "outcome", "overtook_undo"])


def mark_absent(tx: RunTransaction, operation: Operation, source: str) -> None:
    """It did not happen. A run that is still on it keeps its holds, for the resend."""
    tx.record(events.Absent(operation=operation.id, attempt=operation.attempts, source=source))
    operation.outcome, operation.allowed_until, operation.shadowed = None, None, False
    operations.save(tx.db, operation)
    if tx.progress.sending_of(operation.id) is None:
        release(tx, operation)
    _close_question(tx, operation, source)


def after_outcome(tx: RunTransaction, operation: Operation) -> Move:
    """The operation is known to have happened, or never to happen."""
    tx.progress.sending.leave()
    failure = f"{operation.tool} did nothing: {operation.error}"
    if operation.kind == "undo":
        if operation.outcome == "committed":
            return next_work(tx)
        failed = RunFailure.escalate("failed undo", f"the undo of {failure}")
        return apply_failure_policy(tx, failed)
    if operation.outcome != "committed":
        told = Feedback(status="failed", message=operation.error or "")
        return apply_failure_policy(tx, RunFailure(cause="tool failure", reason=failure), told)
    take_in(tx, operation)
    return next_work(tx)


def told_of(operation: Operation) -> Feedback:
    """For one that happened."""
    return Feedback(status="ok", result=_clipped(operation.result))


def take_in(tx: RunTransaction, operation: Operation) -> None:
    """The pending call has happened."""
    progress, pending = tx.progress, tx.progress.turns.pending
    assert pending is not None
    progress.failures.stop_retrying("tool failure", *REFUSALS)
    if operation.kind == "effect":
        overdue.recover(tx)
    if pending.closing:
        progress.goals.note_closed(pending.goal or 0)
    elif pending.turn is None:
        if pending.repeats:
            progress.redo.note_replaced(progress.place.position + 1, pending.repeats)
        call_made(tx, operation.result)
    else:
        is_read = operation.kind == "read"
        evidence = [operation.tool, operation.args, operation.result if is_read else None]
        progress.idling.note_evidence(json.dumps(evidence, sort_keys=True), of_read=is_read)
    close_proposal(tx, told_of(operation) if pending.turn else None)
    if operation.kind == "effect":
        if not pending.closing:
            progress.goals.void_judgements()
            progress.place.drop_guard()
        if tx.cleaning != 0 and (progress.checks.held or tx.contract.invariants or tx.run.parent_id):
            progress.checks.note_changes(changes_of(tx.contract.tools[operation.tool]))


def await_person(tx: RunTransaction, operation: Operation, *, pause: float | None = None) -> Move:
    """Nothing more can be learned for now, or for `pause` seconds. The request outlives the run, if need be."""
    progress = tx.progress
    failure = RunFailure(cause="unknown outcome", reason=f"nobody knows whether {operation.tool} happened")
    if tx.cleaning is not None:
        return _keep_looking(tx, operation, failure)
    request = ask_outcome(tx, operation)
    response = response_to(tx.contract.failure, "unknown outcome")
    if request.opened_at == tx.now:
        tx.record(events.FailureMet(cause=failure.cause, reason=failure.reason, response=response.action))
        if response.action == "suspend":
            incidents.suspend_spec(tx, failure.cause)
    if response.action == "fail" and not progress.failures.undoing:
        return moves.with_news("Unknown outcome", fail(tx, failure))
    waited = tx.now - request.opened_at
    if progress.failures.undoing and cleanup.is_owed(tx):
        return cleanup.begin(tx)
    left = cleanup.longest_wait(tx, budgets.expiry(tx, "escalation_seconds", request.opened_at) - waited)
    if left <= 0:
        incidents.report(tx, "unattended handoff", f"nobody answered: {request.text}")
        return fail(tx, failure.model_copy(update={"exit": "timeout"}))
    transition(tx, "person_needed")
    poll = min(max(waited / 4, LOOKUP_POLL[0]), LOOKUP_POLL[1]) if recovery_of(tx, operation).lookup else left
    do: Activity = "reconcile" if progress.sending.operation == operation.id else "undo"
    return moves.collect(request, min(max(poll, pause or 0), left), do)


def _keep_looking(tx: RunTransaction, operation: Operation, failure: RunFailure) -> Move:
    """For a clean-up. A call that is safe to send again needs nobody."""
    failure = failure.model_copy(update={"reason": f"{failure.reason}: {operation.error}"})
    if (pause := overdue.keep_trying(tx, failure)) is None:
        release_reservations(tx)
        return fail(tx, failure)
    if recovery_of(tx, operation).idempotent:
        return moves.waiting(moves.reconcile(operation.tool), pause, f"Waiting to resend {operation.tool}")
    transition(tx, "person_needed")
    return moves.collect(ask_outcome(tx, operation), pause, "reconcile")


def _settle(
    tx: RunTransaction,
    operation: Operation,
    outcome: str,
    source: str,
    *,
    result: Json = None,
    error: str | None = None,
) -> None:
    was_doubted = operation.error is not None
    operation.outcome = "committed" if outcome == "committed" else "refused"
    operation.result, operation.error, operation.settled_at = result, error, tx.now
    release(tx, operation)
    undone = operation.undoes and outcome == "committed"
    original = operations.get(tx.db, operation.undoes, lock=True) if undone else None
    if original is not None and not original.overtook_undo:
        original.outcome, original.settled_at = "undone", tx.now
        operations.save(tx.db, original, ["outcome", "settled_at"])
    if was_doubted:
        _close_question(tx, operation, source)


def _contradicts(tx: RunTransaction, operation: Operation, latest: bool) -> bool:
    """Whether a commit comes after Remit acted on the belief that there was none."""
    if operation.kind == "read":
        return False
    given_up = operation.outcome == "refused" or (
        operation.outcome is None and not tx.progress.sending_of(operation.id)
    )
    return given_up or not (latest or recovery_of(tx, operation).idempotent)


def _close_question(tx: RunTransaction, operation: Operation, source: str) -> None:
    request = requests.open_about(tx.db, operation.id)
    if request is not None:
        close(tx, request, "void", f"settled by {source}")
    wakeups.add(tx.db, *(above.id for above in runs.ancestors(tx.db, tx.run) if above.progress.failures.undoing))


def _clipped(result: Json) -> Json:
    text = json.dumps(result, ensure_ascii=False)
    if len(text) <= LONGEST_FEEDBACK:
        return result
    return {"clipped": f"the first {LONGEST_FEEDBACK:,} of {len(text):,} characters", "text": text[:LONGEST_FEEDBACK]}
