"""Sending an allowed operation: claim the attempt in the ledger, call the tool, record the receipt."""

import logging
import threading
from concurrent.futures import Future, wait

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from remit.errors import Refused, pause_asked
from remit.gate import with_defaults
from remit.ledger import LedgerUnavailable, leases, operations, suspensions, wakeups
from remit.ledger.operations import Attempt, Operation
from remit.model.base import Json
from remit.model.failure import Response
from remit.model.moves import Move, Receipt
from remit.model.progress import Trouble
from remit.runtime.core import authority
from remit.runtime.core.attempt import Tick
from remit.runtime.core.dependencies import Services
from remit.runtime.core.pinning import pinned_tool, recovery_in, recovery_of, sender_for
from remit.runtime.core.processes import this_process
from remit.runtime.core.throttling import wait_then, will_wait
from remit.runtime.core.transaction import Edit, editing
from remit.runtime.handlers.lost_history import may_have_gone, presume_sent
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.holds import let_go
from remit.runtime.lifecycle.outcomes import after_outcome, apply_receipt, await_person, end_attempt
from remit.runtime.lifecycle.state_machine import onward
from remit.tools import Sender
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


def dispatch(tick: Tick) -> None:
    services = tick.services
    services.tools  # noqa: B018  # loading them can be slow, and must not happen under the lock
    with tick.edit() as edit:
        operation = operations.get(edit.db, edit.progress.operation)
        assert operation is not None
        pinned = pinned_tool(services, edit.db, operation)
        sender = sender_for(services, pinned, operation)
        instead = _claim(tick, edit, operation, sender)
        if instead is not None:
            edit.then(instead)
            return
        original = operations.get(edit.db, operation.undoes) if operation.undoes else None

    assert sender is not None and operation.sent_at is not None
    if operation.kind != "read":
        services.ledger.home.note_sent(operation.sent_at)
    # An undo works from the effect's arguments, as a lookup does. Only the effect's own are the request.
    args = with_defaults(pinned, operation.args) if original else operation.args
    call = sender.send(args, operation.id, original.result if original else None)
    timeout = recovery_in(pinned, operation).timeout
    if wait([call], timeout).done:
        receipt = _receipt(operation, call)
    else:
        error = f"it gave no answer within {timeout:g} s"
        receipt = Receipt(
            operation=operation.id, attempt=operation.attempts, outcome="unknown", error=error, ended=False
        )
        if operation.kind != "read":
            threading.Thread(target=_follow_late, args=(services, operation, call), daemon=True).start()
    try:
        tick.after = record_receipt(services, tick.run.id, tick.number, receipt).run
    except LedgerUnavailable as failure:
        raise Unrecorded(receipt) from failure


def record_receipt(services: Services, run_id: str, tick: int, receipt: Receipt) -> Edit:
    """A receipt is always kept. It moves the run only if the run is still on the move that sent it."""
    with editing(services, run_id) as edit:
        current = edit.run.tick == tick
        pause = receipt.retry_after if current and will_wait(receipt.retry_after, receipt.attempt - 1) else None
        end_attempt(edit, receipt)
        operation = apply_receipt(edit, receipt, source="tool", final=pause is None)
        if not current:
            wakeups.add(edit.db, run_id)
        elif pause is not None and operation.outcome is None:
            edit.progress.in_doubt = False
            if operation.kind != "undo":
                let_go(edit)  # it is gated again after the wait, on the facts as they are then
            wait_then(edit, pause, onward(edit))
        elif pause is not None and operation.outcome == "unknown" and recovery_of(edit, operation).is_automatic:
            wait_then(edit, pause, _after_attempt(edit, operation))
        elif receipt.retry_after is not None and operation.outcome == "unknown":
            edit.then(await_person(edit, operation, pause=receipt.retry_after))
        else:
            edit.then(_after_attempt(edit, operation))
    return edit


def _claim(tick: Tick, edit: Edit, operation: Operation, sender: Sender | None) -> Move | None:
    """None if this attempt may go ahead, in which case its intent commits with the transaction."""
    if operation.outcome in ("committed", "refused"):
        return after_outcome(edit, operation)
    if operation.claimed_tick == tick.number and operation.kind != "read":
        return _after_attempt(edit, operation)  # an earlier try at this move got as far as the claim
    if sender is None:
        if operation.outcome == "unknown":
            return _after_attempt(edit, operation)
        reason = f"this worker's `{operation.tool}` is missing, or differs from the one in the run's contract"
        return respond(edit, Trouble(cause="tool changed", reason=reason, response=Response(action="escalate")))
    if not _allow_stands(tick, edit, operation):
        return _lapse(edit, operation)
    if may_have_gone(tick, edit, operation):
        return presume_sent(edit, operation)
    operation.shadowed = operation.outcome == "unknown" and operation.kind != "read"
    operation.outcome, operation.attempts, operation.claimed_tick = "unknown", operation.attempts + 1, tick.number
    operation.sender, operation.sent_at, operation.ended_at = this_process(), edit.now, None
    if operation.kind != "read":
        until = edit.now + recovery_of(edit, operation).timeout + SILENCE
        operation.running += (Attempt(number=operation.attempts, sender=operation.sender, until=until),)
    operations.save(edit.db, operation)
    edit.progress.in_doubt = operation.kind != "read"
    edit.record("intent", operation=operation.id, attempt=operation.attempts, tool=operation.tool, kind=operation.kind)
    return None


def _allow_stands(tick: Tick, edit: Edit, operation: Operation) -> bool:
    if operation.allowed_until is None or edit.now > operation.allowed_until:
        return False
    if operation.resource is not None and not leases.holds(edit.db, operation.resource, operation.id):
        return False
    run, progress = edit.run, edit.progress
    if operation.kind != "undo":
        overdue = progress.deadline is not None and edit.now > progress.deadline
        if run.cancel or run.revision != progress.revision or overdue:
            return False
    if operation.kind == "effect" and authority.lost(edit.services.settings, [(run, edit.contract), *tick.ancestors]):
        return False
    specs = [run.spec, *(above.spec for above, _ in tick.ancestors)]
    if operation.approved_by and progress.action is not None:
        lifted = suspensions.last_lifted(edit.db, specs, operation.tool)
        if any(vote.at <= lifted for vote in progress.action.votes):
            return False
    return operation.kind == "read" or suspensions.covering(edit.db, specs, operation.tool) is None


def _lapse(edit: Edit, operation: Operation) -> Move:
    operation.allowed_until = None
    operations.save(edit.db, operation, ["allowed_until"])
    edit.record("lapsed", operation=operation.id)
    if operation.outcome == "unknown" and operation.kind != "read":
        return _after_attempt(edit, operation)
    action = edit.progress.action
    if action is not None:
        action.lapses += 1
        if action.lapses > MOST_LAPSES:
            reason = f"the facts behind {operation.tool} went stale each time before it could be sent"
            return respond(edit, Trouble(cause="stale state", reason=reason))
    return onward(edit)


def _after_attempt(edit: Edit, operation: Operation) -> Move:
    if operation.outcome in ("committed", "refused"):
        return after_outcome(edit, operation)
    return Move(do="reconcile", summary=f"Find out whether {operation.tool} happened")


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


def _follow_late(services: Services, operation: Operation, call: Future[Json]) -> None:
    """Says that the call is running for as long as it is, and then records its receipt."""
    ended = threading.Event()
    call.add_done_callback(lambda _: ended.set())

    def report() -> None:
        with editing(services, operation.run_id) as edit:
            end_attempt(edit, receipt := _receipt(operation, call))
            apply_receipt(edit, receipt, source="late receipt")
            wakeups.add(edit.db, operation.run_id)

    while not ended.wait(HEARTBEAT):
        try:
            with editing(services, operation.run_id) as edit:
                operations.prolong(edit.db, operation.id, operation.attempts, edit.now + SILENCE)
        except LedgerUnavailable as error:
            log.warning("can't record that %s is still running: %s", operation.id, error)
    Retrying(
        retry=retry_if_exception_type(LedgerUnavailable),
        wait=wait_exponential(max=10),
        stop=stop_after_delay(LATE_RECEIPT_PATIENCE),
        before_sleep=lambda _: log.warning("can't record the late receipt of %s yet", operation.id),
    )(report)
