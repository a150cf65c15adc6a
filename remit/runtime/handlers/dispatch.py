"""Sending an allowed operation: claim the attempt in the ledger, call the tool, record the receipt."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from remit.errors import Refused, pause_asked
from remit.gate import with_defaults
from remit.ledger import LedgerUnavailable, leases, operations, suspensions, wakeups
from remit.ledger.operations import Attempt, Operation
from remit.model import events
from remit.model.base import Json
from remit.model.calls import Backoff
from remit.model.failure import RunFailure
from remit.model.moves import Move, Receipt
from remit.runtime.core import authority, budgets
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.pinning import pinned_tool, recovery_in, recovery_of, sender_for, why_not_sent
from remit.runtime.core.processes import this_process
from remit.runtime.core.transaction import RunTransaction, transaction
from remit.runtime.handlers.lost_history import may_have_gone, presume_sent
from remit.runtime.handlers.propose import propose_ahead
from remit.runtime.lifecycle import aside, moves, suspended
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.outcomes import after_outcome, apply_receipt, await_person, end_attempt
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import next_work
from remit.tools import Sender
from remit.tools.context import Origin
from remit.tools.loop import in_thread
from remit.tools.secrets import scrub

MOST_LAPSES = 10
LONGEST_ERROR = 2000
LATE_RECEIPT_PATIENCE = 3600
HEARTBEAT = 5  # seconds between a worker's signs that a call which has timed out is still running
SILENCE = 20  # seconds without one, after which the attempt is taken to be lost
log = logging.getLogger(__name__)


class Unrecorded(Exception):
    """The ledger failed after the tool was called. The workflow carries the receipt until it can be recorded."""

    def __init__(self, receipt: Receipt) -> None:
        super().__init__(receipt.operation)
        self.receipt = receipt


def dispatch(attempt: MoveAttempt) -> None:
    deps = attempt.deps
    deps.tools  # noqa: B018  # loading them can be slow, and must not happen under the lock
    with attempt.transaction() as tx:
        operation = operations.get(tx.db, tx.progress.sending.operation)
        assert operation is not None
        pinned = pinned_tool(deps, operation)
        sender = sender_for(deps, pinned, operation)
        instead = claim(attempt, tx, operation, sender, this_process())
        if instead is not None:
            tx.set_next_move(instead)
            return
        original = operations.get(tx.db, operation.undoes) if operation.undoes else None

    assert sender is not None and operation.sent_at is not None
    if operation.kind != "read":
        deps.ledger.home.note_sent(operation.sent_at)
    receipt = send(deps, sender, operation, attempt.run.principal, original)
    try:
        attempt.after = record_receipt(deps, attempt.run.id, attempt.number, receipt).run
    except LedgerUnavailable as failure:
        raise Unrecorded(receipt) from failure


def send(
    deps: Dependencies, sender: Sender, operation: Operation, principal: str, original: Operation | None = None
) -> Receipt:
    """`original` is the effect that it undoes."""
    pinned = pinned_tool(deps, operation)
    # An undo works from the effect's arguments, as a lookup does. Only the effect's own are the request.
    args = with_defaults(pinned, operation.args) if original else operation.args
    origin = Origin((original or operation).run_id, principal)
    call = sender.send(args, operation.id, original.result if original else None, origin)
    timeout = recovery_in(pinned, operation).timeout
    if wait([call], timeout).done:
        return _receipt(operation, call)
    if operation.kind != "read":
        threading.Thread(target=_follow_late, args=(deps, operation, call), daemon=True).start()
    error = f"it gave no answer within {timeout:g} s"
    return Receipt(operation=operation.id, attempt=operation.attempts, outcome="unknown", error=error, ended=False)


def record_receipt(deps: Dependencies, run_id: str, tick: int, receipt: Receipt) -> RunTransaction:
    with transaction(deps, run_id) as tx:
        take_receipt(tx, receipt, current=(current := tx.run.tick == tick))
        if current:
            aside.put_aside_if_waiting(tx)
            propose_ahead(tx)
    return tx


def take_receipt(tx: RunTransaction, receipt: Receipt, *, current: bool) -> None:
    """A receipt is always kept. It moves the run only if the run is still on the call that it is for."""
    backoff = Backoff(throttles=receipt.attempt - 1)
    pause = receipt.retry_after if current and backoff.will_wait(receipt.retry_after) else None
    end_attempt(tx, receipt)
    operation = apply_receipt(tx, receipt, source="tool", final=pause is None)
    if not current:
        wakeups.add(tx.db, tx.run.id)
    elif pause is not None and operation.outcome is None:
        tx.progress.sending.doubt(False)
        if operation.kind != "undo":
            release_reservations(tx)  # it is gated again after the wait, on the facts as they are then
        moves.pause_for_service(tx, pause, next_work(tx))
    elif pause is not None and operation.outcome == "unknown" and recovery_of(tx, operation).is_automatic:
        moves.pause_for_service(tx, pause, _after_attempt(tx, operation))
    elif receipt.retry_after is not None and operation.outcome == "unknown":
        tx.set_next_move(await_person(tx, operation, pause=receipt.retry_after))
    else:
        tx.set_next_move(_after_attempt(tx, operation))


def claim(
    attempt: MoveAttempt, tx: RunTransaction, operation: Operation, sender: Sender | None, process: str
) -> Move | None:
    """None if this attempt may go ahead, in which case its intent commits with the transaction."""
    if operation.outcome in ("committed", "refused"):
        return after_outcome(tx, operation)
    if operation.claimed_tick == attempt.number and operation.kind != "read":
        return _after_attempt(tx, operation)  # an earlier try at this move got as far as the claim
    if sender is None:
        if operation.outcome == "unknown":
            return _after_attempt(tx, operation)
        why = why_not_sent(tx.deps, operation)
        reason = f"this worker's `{operation.tool}` can't take the call as the one in the run's contract did: {why}"
        return apply_failure_policy(tx, RunFailure.escalate("tool changed", reason))
    if not _allow_stands(tx, operation):
        return _lapse(tx, operation)
    if may_have_gone(tx.db, [tx.run, *(above for above, _ in attempt.ancestors)], operation):
        return presume_sent(tx, operation)
    operation.claimed_tick = attempt.number
    commit_intent(tx, operation, process)
    tx.progress.sending.doubt(operation.kind != "read")
    return None


def commit_intent(tx: RunTransaction, operation: Operation, process: str) -> None:
    operation.shadowed = operation.outcome == "unknown" and operation.kind != "read"
    operation.outcome, operation.attempts = "unknown", operation.attempts + 1
    operation.sender, operation.sent_at, operation.ended_at = process, tx.now, None
    if operation.kind != "read":
        until = tx.now + recovery_of(tx, operation).timeout + SILENCE
        operation.running += (Attempt(number=operation.attempts, sender=process, until=until),)
    operations.save(tx.db, operation)
    tx.record(
        events.Intent(operation=operation.id, attempt=operation.attempts, tool=operation.tool, kind=operation.kind)
    )


def _allow_stands(tx: RunTransaction, operation: Operation) -> bool:
    if operation.allowed_until is None or tx.now > operation.allowed_until:
        return False
    if operation.resource is not None and not leases.holds(tx.db, operation.resource, operation.id):
        return False
    progress = tx.progress
    if operation.kind != "undo" and tx.cleaning is None:
        if tx.is_interrupted or budgets.is_overdue_above(tx.ancestors, tx.now):
            return False
        if operation.kind == "effect" and authority.lost(tx.deps.settings, tx.lineage):
            return False
    if operation.approved_by and progress.turns.pending is not None:
        lifted = suspensions.last_lifted(tx.db, suspended.specs_of(tx), operation.tool)
        if any(vote.at <= lifted for vote in progress.turns.pending.votes):
            return False
    return operation.kind == "read" or suspended.covering(tx, operation.tool) is None


def _lapse(tx: RunTransaction, operation: Operation) -> Move:
    operation.allowed_until = None
    operations.save(tx.db, operation, ["allowed_until"])
    tx.record(events.Lapsed(operation=operation.id))
    if operation.outcome == "unknown" and operation.kind != "read":
        return _after_attempt(tx, operation)
    pending = tx.progress.turns.pending
    if pending is not None:
        pending.lapses += 1
        if pending.lapses > MOST_LAPSES:
            reason = f"the facts behind {operation.tool} went stale each time before it could be sent"
            return apply_failure_policy(tx, RunFailure(cause="stale state", reason=reason))
    return next_work(tx)


def _after_attempt(tx: RunTransaction, operation: Operation) -> Move:
    if operation.outcome in ("committed", "refused"):
        return after_outcome(tx, operation)
    return moves.reconcile(operation.tool)


def _receipt(operation: Operation, call: Future[Json]) -> Receipt:
    failure = call.exception()
    if failure is None:
        return Receipt(operation=operation.id, attempt=operation.attempts, outcome="committed", result=call.result())
    refused = isinstance(failure, Refused)
    return Receipt(
        operation=operation.id,
        attempt=operation.attempts,
        outcome="refused" if refused else "unknown",
        error=describe(failure),
        retry_after=pause_asked(failure),
    )


def describe(failure: BaseException) -> str:
    text = str(failure) if isinstance(failure, Refused) else f"{type(failure).__name__}: {failure}"
    return scrub(text)[:LONGEST_ERROR].replace("\0", "\\0").encode(errors="backslashreplace").decode()


def _follow_late(deps: Dependencies, operation: Operation, call: Future[Json]) -> None:
    """Says that the call is running for as long as it is, and then records its receipt."""
    ended = threading.Event()
    call.add_done_callback(lambda _: ended.set())

    def report() -> None:
        with transaction(deps, operation.run_id) as tx:
            end_attempt(tx, receipt := _receipt(operation, call))
            apply_receipt(tx, receipt, source="late receipt")
            wakeups.add(tx.db, operation.run_id)

    while not ended.wait(HEARTBEAT):
        try:
            with transaction(deps, operation.run_id) as tx:
                operations.prolong(tx.db, operation.id, operation.attempts, tx.now + SILENCE)
        except LedgerUnavailable as error:
            log.warning("can't record that %s is still running: %s", operation.id, error)
    keep_trying(report, operation.id).result()


def keep_trying(record: Callable[[], object], operation_id: str) -> Future[object]:
    """Records a receipt once the ledger is back."""
    retrying = Retrying(
        retry=retry_if_exception_type(LedgerUnavailable),
        wait=wait_exponential(max=10),
        stop=stop_after_delay(LATE_RECEIPT_PATIENCE),
        before_sleep=lambda _: log.warning("can't record the late receipt of %s yet", operation_id),
    )
    return in_thread(lambda: retrying(record))
