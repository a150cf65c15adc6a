"""Undoing a run's effects and those of the runs below it, newest first."""

from remit.ledger import operations, requests, suspensions
from remit.ledger.operations import Operation
from remit.model.failure import Response
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.runtime.core.attempt import Tick
from remit.runtime.core.processes import still_running
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.gate import ALLOW_SECONDS
from remit.runtime.handlers.leasing import lease_or_wait, wait_for_another
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.holds import operation_id
from remit.runtime.lifecycle.outcomes import after_outcome, await_person


def undo(tick: Tick) -> None:
    with tick.edit_awake() as edit:
        edit.then(_next(tick, edit))


def _next(tick: Tick, edit: Edit) -> Move:
    progress = edit.progress
    operation = operations.get(edit.db, progress.operation) if progress.operation else None
    if operation is not None and operation.outcome in ("committed", "refused"):
        return after_outcome(edit, operation)
    if operation is None:
        effect = operations.next_to_undo(edit.db, edit.run)
        if effect is None:
            return Move(do="finish", summary="Hand over")
        if effect.outcome == "unknown":
            if effect.run_id != edit.run.id and requests.open_about(edit.db, effect.id) is None:
                # Only its own run's lock makes it safe to ask, and that run has just settled it or is about to ask.
                return Move(do="undo", summary=f"Waiting for run {effect.run_id}", wait=1)
            return await_person(edit, effect)  # an undo must not overtake its effect
        if attempt := still_running(effect, edit.now):
            edit.run.state = "compensating"
            summary = f"Waiting for a call of {effect.tool} to end, to undo it"
            return wait_for_another(edit, tick.move, summary, f"{attempt} was still running")
        operation = _begin(edit, effect)

    edit.run.state = "compensating"
    specs = [edit.run.spec, *(above.spec for above, _ in tick.ancestors)]
    if suspension := suspensions.covering(edit.db, specs, operation.tool):
        reason = f"the undo of {operation.tool} can't be sent: {suspension}"
        return respond(edit, Trouble(cause="suspended", reason=reason, response=Response(action="escalate")))
    if operation.resource and (wait := lease_or_wait(edit, operation.id, {operation.resource: "exclusive"}, tick.move)):
        return wait
    progress.lease_since = None
    operation.allowed_until = edit.now + ALLOW_SECONDS
    operations.save(edit.db, operation, ["allowed_until"])
    return Move(do="dispatch", summary=f"Undo {operation.tool}")


def _begin(edit: Edit, effect: Operation) -> Operation:
    progress = edit.progress
    assert progress.ending is not None
    progress.serial += 1
    operation = Operation(
        id=operation_id(edit.services, edit.run.id, progress.serial),
        run_id=edit.run.id,
        root_id=edit.run.root_id,
        serial=progress.serial,
        edition=effect.edition,
        kind="undo",
        undoes=effect.id,
        tool=effect.tool,
        args=effect.args,
        created_at=edit.now,
        decision="allow",
        because=(f"undo after: {progress.ending.cause}",),
        resource=effect.resource,
    )
    operations.add(edit.db, operation)
    progress.operation = operation.id
    edit.record("undo", operation=operation.id, undoes=effect.id, tool=effect.tool, of_run=effect.run_id)
    return operation
