"""Recording how an operation went, and what the run does about it."""

import json

from remit.ledger import operations, requests, runs, wakeups
from remit.ledger.operations import Operation
from remit.model.base import Json
from remit.model.failure import Response, response_to
from remit.model.moves import Move, Receipt
from remit.model.progress import Trouble
from remit.model.turns import Feedback
from remit.runtime.core.pinning import recovery_of
from remit.runtime.core.transaction import Edit
from remit.runtime.lifecycle import idling, incidents
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.failures import fail, respond
from remit.runtime.lifecycle.holds import ask_outcome, release
from remit.runtime.lifecycle.staleness import changes_of
from remit.runtime.lifecycle.state_machine import call_made, onward, put_down

LONGEST_FEEDBACK = 20_000  # characters of a result that go into the transcript; the operation keeps all of it
LOOKUP_POLL = (2, 3600)  # seconds, at least and at most, while a person is being asked


def apply_receipt(edit: Edit, receipt: Receipt, *, source: str, final: bool = True) -> Operation:
    """Safe to repeat, and at any time: the run may have moved on or ended. Unless `final`, a refusal may be retried."""
    operation = operations.get(edit.db, receipt.operation)
    assert operation is not None
    latest, in_doubt = receipt.attempt == operation.attempts, operation.outcome == "unknown"
    # A refusal speaks only for its own attempt.
    refused = receipt.outcome == "refused" and in_doubt and latest and not operation.shadowed
    absent = {"retry_after"} if receipt.retry_after is None else set()
    edit.record("receipt", source=source, tool=operation.tool, **receipt.model_dump(exclude=absent))

    if receipt.outcome == "committed":
        if _contradicts(edit, operation, latest):
            text = f"attempt {receipt.attempt} at {operation.tool} landed after it was taken not to have"
            incidents.report(edit, "duplicate", f"{text}; check operation {operation.id} for a duplicate")
        if operation.outcome is None and edit.progress.operation == operation.id:
            edit.progress.in_doubt = True  # nothing may interrupt before the run has taken this in
            edit.then(Move(do="reconcile", summary=f"Take in the late receipt of {operation.tool}"))
        if operation.outcome not in ("committed", "undone"):
            _settle(edit, operation, "committed", source, result=receipt.result)
        elif operation.result is None:
            operation.result = receipt.result  # a person vouched for it, and now its undo has a receipt to work from
            operations.save(edit.db, operation, ["result"])
    elif refused or (in_doubt and operation.kind == "read"):
        if final:
            _settle(edit, operation, "refused", source, error=receipt.error)
        else:
            mark_absent(edit, operation, source)
    elif in_doubt and latest:
        operation.error = receipt.error
        operation.ended_at = operation.ended_at or (edit.now if receipt.ended else None)
        operations.save(edit.db, operation, ["error", "ended_at"])
    return operation


def end_attempt(edit: Edit, receipt: Receipt) -> None:
    """For a receipt from the attempt itself. A lookup or a person says what landed, and not that the call is over."""
    operation = operations.get(edit.db, receipt.operation, lock=True)  # a run above may be undoing it
    assert operation is not None
    others = tuple(attempt for attempt in operation.running if attempt.number != receipt.attempt)
    if not receipt.ended or others == operation.running:
        return
    operation.running = others
    settled = operation.outcome in ("committed", "undone")
    if receipt.outcome == "committed" and settled and operations.undo_was_sent(edit.db, operation):
        operation.outcome, operation.overtook_undo = "committed", True
        edit.record("overtook-undo", operation=operation.id, attempt=receipt.attempt)
        text = f"attempt {receipt.attempt} at {operation.tool} landed after its undo was sent, so the effect stands"
        incidents.report(edit, "failed undo", f"{text}; check operation {operation.id}, and undo it by hand")
    operations.save(edit.db, operation, ["running", "outcome", "overtook_undo"])


def mark_absent(edit: Edit, operation: Operation, source: str) -> None:
    """It did not happen. A run that is still on it keeps its holds, for the resend."""
    edit.record("absent", operation=operation.id, attempt=operation.attempts, source=source)
    operation.outcome, operation.allowed_until, operation.shadowed = None, None, False
    operations.save(edit.db, operation)
    if edit.progress.operation != operation.id:
        release(edit, operation)
    _close_question(edit, operation, source)


def after_outcome(edit: Edit, operation: Operation) -> Move:
    """The operation is known to have happened, or never to happen."""
    progress, action = edit.progress, edit.progress.action
    progress.operation, progress.in_doubt = None, False
    failure = f"{operation.tool} did nothing: {operation.error}"
    if operation.kind == "undo":
        if operation.outcome == "committed":
            return onward(edit)
        failed = Trouble(cause="failed undo", reason=f"the undo of {failure}", response=Response(action="escalate"))
        return respond(edit, failed)
    if operation.outcome != "committed":
        told = Feedback(status="failed", message=operation.error or "")
        return respond(edit, Trouble(cause="tool failure", reason=failure), told)

    assert action is not None
    if action.closing:
        progress.closed.append(action.goal or 0)
    elif action.turn is None:
        call_made(edit, operation.result)
    else:
        is_read = operation.kind == "read"
        evidence = [operation.tool, operation.args, operation.result if is_read else None]
        idling.note_evidence(progress, json.dumps(evidence, sort_keys=True), of_read=is_read)
    put_down(edit, Feedback(status="ok", result=_clipped(operation.result) if action.turn else None))
    if operation.kind == "effect":
        if not action.closing:
            progress.judgements, progress.guarded = {}, None
        if progress.held or edit.contract.invariants or edit.run.parent_id:
            progress.unchecked = changes_of(edit.contract.tools[operation.tool])
    return onward(edit)


def await_person(edit: Edit, operation: Operation, *, pause: float | None = None) -> Move:
    """Nothing more can be learned for now, or for `pause` seconds. The request outlives the run, if need be."""
    progress = edit.progress
    request = ask_outcome(edit, operation)
    trouble = Trouble(cause="unknown outcome", reason=f"nobody knows whether {operation.tool} happened")
    response = response_to(edit.contract.failure, "unknown outcome")
    if request.opened_at == edit.now:
        edit.record("trouble", cause=trouble.cause, reason=trouble.reason, response=response.action)
        if response.action == "suspend":
            incidents.suspend_spec(edit, trouble.cause)
    if response.action == "fail" and not progress.undoing:
        return fail(edit, trouble)
    waited = edit.now - request.opened_at
    left = edit.contract.budgets.escalation_seconds - waited
    if left <= 0:
        incidents.report(edit, "unattended handoff", f"nobody answered: {request.text}")
        return fail(edit, trouble.model_copy(update={"exit": "timeout"}))
    edit.run.state = "escalated"
    poll = min(max(waited / 4, LOOKUP_POLL[0]), LOOKUP_POLL[1]) if recovery_of(edit, operation).lookup else left
    return Move(
        do="reconcile" if progress.operation == operation.id else "undo",
        summary=f"Waiting for {request.role or 'a person'}: unknown outcome {request.id}",
        wait=min(max(poll, pause or 0), left),
        request=request.id,
    )


def _settle(
    edit: Edit, operation: Operation, outcome: str, source: str, *, result: Json = None, error: str | None = None
) -> None:
    was_doubted = operation.error is not None
    operation.outcome = "committed" if outcome == "committed" else "refused"
    operation.result, operation.error, operation.settled_at = result, error, edit.now
    release(edit, operation)
    undone = operation.undoes and outcome == "committed"
    original = operations.get(edit.db, operation.undoes, lock=True) if undone else None
    if original is not None and not original.overtook_undo:
        original.outcome = "undone"
        operations.save(edit.db, original, ["outcome"])
    if was_doubted:
        _close_question(edit, operation, source)


def _contradicts(edit: Edit, operation: Operation, latest: bool) -> bool:
    """Whether a commit comes after Remit acted on the belief that there was none."""
    if operation.kind == "read":
        return False
    given_up = operation.outcome == "refused" or (operation.outcome is None and edit.progress.operation != operation.id)
    return given_up or not (latest or recovery_of(edit, operation).idempotent)


def _close_question(edit: Edit, operation: Operation, source: str) -> None:
    request = requests.open_about(edit.db, operation.id)
    if request is not None:
        close(edit, request, "void", f"settled by {source}")
    wakeups.add(edit.db, *(above.id for above in runs.ancestors(edit.db, edit.run) if above.progress.undoing))


def _clipped(result: Json) -> Json:
    text = json.dumps(result, ensure_ascii=False)
    if len(text) <= LONGEST_FEEDBACK:
        return result
    return {"clipped": f"the first {LONGEST_FEEDBACK:,} of {len(text):,} characters", "text": text[:LONGEST_FEEDBACK]}
