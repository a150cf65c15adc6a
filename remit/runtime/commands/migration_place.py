"""What becomes of a migrated run's place, its pending call and the request that it waits on."""

from remit.ledger import requests, turns, wakeups
from remit.ledger.requests import Request
from remit.model.contract import Contract
from remit.model.decisions import Call
from remit.model.failure import response_to
from remit.model.moves import Move
from remit.runtime.commands.migration_checks import goal_at
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.core.usage import count_earlier_tries
from remit.runtime.lifecycle import alarms, batches, cleanup
from remit.runtime.lifecycle.asking import ask, awaiting, close
from remit.runtime.lifecycle.proposals import close_proposal, identity, open_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.tries import places_in, results_at

WHY = "the run was migrated to another version"


def carry_over(tx: RunTransaction, old: Contract) -> str | None:
    """`tx` has the new contract. Returns why it can't be done after all, and the transaction must then not commit."""
    run, progress, new = tx.run, tx.progress, tx.contract
    assert run.move is not None
    request = requests.get(tx.db, run.move.request) if run.move.request else None
    stays = request is not None and request.status != "void" and _still_applies(tx, request, old)
    if request is not None and not stays and request.status != "void":
        if request.status != "open" and not (request.verb == "approve" and request.kind != "task"):
            return f"it has yet to act on {request.id}, which is {request.status}"
        close(tx, request, "void", WHY)

    for other in batches.awaited(tx):
        if other.verb == "reject":
            return f"it has yet to act on {other.id}, which is {other.status}"
        if other.status != "void":
            close(tx, other, "void", WHY)

    progress.migrate(
        old.version,
        preconditions=places_in(old.preconditions, new.preconditions),
        assumptions=places_in(old.assumptions, new.assumptions),
        closed=[at for index in progress.goals.closed if (at := goal_at(old, new, index)) is not None],
        takes_one_step=run.executor.follows_steps,
    )
    if new.outline.cleanup and (progress.checks.entered or progress.cleanup.inputs is not None):
        progress.cleanup.arm(cleanup.inputs_for(new, run.inputs | (progress.cleanup.inputs or {})))
    count_earlier_tries(tx.db, run, new)
    alarms.set_due(tx)
    budgets.count_those_below(tx)
    if run.executor.submitter and not run.executor.is_session:
        turns.rekey(tx.db, run.id, lambda proposal: identity(new, proposal)[0])
    if not stays:  # a question or an escalation has the call proposed again when it is answered
        _propose_again(tx)
    moved_at, move = run.moved_at, _next(tx, run.move, request if stays else None)
    tx.set_next_move(move, progress.backoff)  # so that a move which was begun under the old version is not committed
    run.moved_at = moved_at  # a parent's clock has stood still since then
    if move.do in ("collect", "plan", "gather", "enter") or move.request:  # those that take their news
        wakeups.add(tx.db, run.id)
    return None


def _still_applies(tx: RunTransaction, request: Request, old: Contract) -> bool:
    new, progress = tx.contract, tx.progress
    present = range(progress.place.position + 1, (progress.place.assigned_until or progress.place.position + 1) + 1)
    if request.kind == "task" and any(results_at(old, at) != results_at(new, at) for at in present):
        return False
    if request.id == progress.turns.task:
        return old.owner == new.owner
    if request.kind == "task":
        was, now = (contract.steps[progress.place.position] for contract in (old, new))
        is_same_kind = all((seat.people is None) == (seat.role not in new.people) for seat in request.seats)
        return is_same_kind and was.model_dump(exclude={"line", "guard"}) == now.model_dump(exclude={"line", "guard"})
    if request.kind == "question":
        inputs = [[one.type for one in c.inputs if one.name == request.input] for c in (old, new)]
        return inputs[0] == inputs[1] and (request.status != "open" or request.input not in tx.run.inputs)
    failure = progress.failures.asked_about
    is_mended = request.status == "open" and failure is not None and failure.cause == "tool changed"
    return request.kind == "escalation" and not is_mended


def _propose_again(tx: RunTransaction) -> None:
    """As a new proposal, which no vote is for. Remit's own is made afresh, from the new version's step or goal."""
    release_reservations(tx)
    pending = tx.progress.turns.pending
    if pending is not None and pending.turn is not None and isinstance(pending.proposal, Call):
        open_proposal(tx, pending.proposal, turn=pending.turn).edited_by = pending.edited_by
    else:
        close_proposal(tx)


def _next(tx: RunTransaction, move: Move, kept: Request | None) -> Move:
    if kept and kept.kind == "escalation" and kept.status == "open" and kept.role:
        is_staffed = kept.role in tx.contract.people if kept.approvers else tx.deps.settings.members(kept.role)
        return move if is_staffed else _ask_another_role(tx, kept)
    if move.suspended:  # the next gate says whether a tool's suspension still stands in its way
        return move.model_copy(update={"tool": None})
    return move if move.request or move.do == "gather" else next_work(tx)


def _ask_another_role(tx: RunTransaction, request: Request) -> Move:
    failure = tx.progress.failures.asked_about
    assert failure is not None and request.deadline is not None
    close(tx, request, "void", WHY)
    role = response_to(tx.contract.failure, failure.cause, failure.precondition).last.role or tx.contract.owner
    within = request.deadline - tx.now
    again = ask(tx, "escalation", request.text, role=role, within=within, verbs=request.verbs, claim=request.claim)
    return awaiting(tx, again)
