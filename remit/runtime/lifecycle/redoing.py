"""Putting a run back to the steps that must be done again, after an amend or as a new try."""

import json
from collections.abc import Sequence, Set

from remit.ledger import operations, runs, step_results
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.failure import RunFailure
from remit.model.steps import Repeat, Work, callees_of, expressions_in
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.dependence import Change
from remit.runtime.lifecycle.executors import executor_of
from remit.runtime.lifecycle.voiding import begun, change_of, own_at, voided_by

NAMED_EFFECTS = 10
LONGEST_CALL = 300  # characters


def left_behind(tx: RunTransaction) -> RunFailure | None:
    """What a person must decide on before an amend takes effect. For a child, its top run has asked."""
    if tx.run.parent_id is not None:
        return None
    change = _change(tx)
    effects = voided_by(tx.db, tx.run, change, tx.run.inputs).left_behind
    if not effects:
        return None
    names = " and ".join(f"`{name}`" for name in sorted(change.inputs))
    more = f"; and {len(effects) - NAMED_EFFECTS:,} more" if len(effects) > NAMED_EFFECTS else ""
    calls = "; ".join(_named(tx, effect) for effect in effects[:NAMED_EFFECTS]) + more
    return RunFailure.escalate(
        "amended",
        f"{names} changed after some work was done for the old value. `keep` takes that work as done, and goes on. "
        f"`retry` leaves it standing too, and does those steps again for the new value. What stands: {calls}",
    )


def settle(tx: RunTransaction, *, keep: bool = False) -> None:
    """Voids what read an old input or was undone. With `keep`, a step that made an effect stands all the same."""
    progress, change = tx.progress, _change(tx)
    is_new_try, keep = progress.redo.is_taking_over, keep or progress.redo.keep
    effects = [one for one in operations.effects_below(tx.db, tx.run) if one.kind == "effect"]
    standing = [one for one in effects if one.outcome != "undone"]
    steps = begun(tx.run, tx.contract)
    first_undone = min(_undone_steps(tx, effects), default=None) if is_new_try else None
    undone = {position for position in steps if first_undone is not None and position >= first_undone}
    spared = _with_effects(tx, standing) if keep else set()
    void = change.voids(set(steps) - spared, already=undone)

    contract = tx.contract
    progress.checks.forget(
        preconditions={
            at for at, one in enumerate(contract.preconditions) if undone or change.reaches(one.expressions)
        },
        assumptions={at for at, one in enumerate(contract.assumptions) if change.reaches(one.expressions)},
    )
    if is_new_try:
        _note_unfinished(tx, standing)
        progress.place.retry_step()
    for position in spared:
        _test_again(tx, change, position)
    if shown := sorted(position for position in void if position <= len(contract.steps)):
        tx.record(events.Voided(positions=shown, changed=sorted(change.inputs), keeps_effects=keep))
    _go_back(tx, void, standing, keep=keep, from_the_top=is_new_try)
    if progress.redo.redoes_tolerated:
        redo_tolerated(tx)
    progress.redo.settle(tx.now)


def redo_tolerated(tx: RunTransaction) -> None:
    """After unmet goals: the steps that failed and were passed over, unless a later step went by their result."""
    steps, states = tx.contract.steps, tx.progress.place.step_states
    nothing = change_of(tx.deps, tx.run, frozenset())
    failed = {
        position
        for position, state in states.items()
        if state == "failed"
        and not any(nothing.reaches(expressions_in(later), {position}) for later in steps[position:])
    }
    if failed:
        step_results.delete(tx.db, tx.run.id, failed)
        tx.progress.place.go_back(failed, "pending")


def _change(tx: RunTransaction) -> Change:
    return change_of(tx.deps, tx.run, frozenset(tx.progress.redo.amended))


def _go_back(
    tx: RunTransaction, void: Set[int], standing: Sequence[Operation], *, keep: bool, from_the_top: bool
) -> None:
    progress, steps = tx.progress, tx.contract.steps
    for position in void:
        progress.redo.note_earlier(position, [one.id for one in own_at(tx.run, tx.contract, standing, position)])
    if len(steps) + 1 in void:
        progress.goals.reopen()
    proper = {position for position in void if position <= len(steps)}
    for position in proper:
        if isinstance(steps[position - 1], Repeat):
            runs.void_children(tx.db, tx.run, position)
        elif callees_of(steps[position - 1]):
            progress.redo.start_afresh(position, "keep" if keep else "redo")
    from_the_top |= any(isinstance(steps[at - 1], Work) and progress.place.is_finished(at) for at in proper)
    step_results.delete(tx.db, tx.run.id, proper)
    progress.place.go_back(proper, "void")
    if from_the_top:
        executor_of(tx).start_again(tx)


def _test_again(tx: RunTransaction, change: Change, position: int) -> None:
    """A half-done step that is kept goes on with the new value, and only if its `If` holds for that."""
    place, step = tx.progress.place, next(iter(tx.contract.steps[position - 1 :]), None)
    if step is None or place.is_finished(position):
        return
    if isinstance(step, Repeat) or (step.guard and change.reaches(step.guard.expressions)):
        tx.progress.redo.start_afresh(position, "keep")
        if position == place.position + 1:
            place.plan_again()


def _note_unfinished(tx: RunTransaction, standing: Sequence[Operation]) -> None:
    """The effects that the earlier try made, or may have, and that no finished step accounts for."""
    place = tx.progress.place
    for position in begun(tx.run, tx.contract):
        made = [] if place.is_finished(position) else own_at(tx.run, tx.contract, standing, position)
        is_closing = position > len(tx.contract.steps)
        open_ended = [one.id for one in made if one.turn is not None or is_closing or one.serial > place.counted]
        tx.progress.redo.note_earlier(position, open_ended)


def _undone_steps(tx: RunTransaction, effects: Sequence[Operation]) -> set[int]:
    """A child that failed has undone its own effects, and its step went on or failed in that knowledge."""
    since = tx.progress.redo.settled_at
    undone = [one for one in effects if one.outcome == "undone" and (one.settled_at or 0) >= since]
    found = {one.step or 1 for one in undone if one.run_id in tx.run.tries}
    for child_id in {tx.run.child_above(one.run_id) for one in undone}:
        child = runs.get(tx.db, child_id) if child_id else None
        if child is not None and runs.latest_try(tx.db, child).succeeded:
            found.add(child.position)
    return found


def _with_effects(tx: RunTransaction, standing: Sequence[Operation]) -> set[int]:
    """But for steps whose children are taken one by one. An agent's calls belong to all of its steps."""
    steps, found = tx.contract.steps, set()
    by_agent = any(one.turn is not None and one.run_id in tx.run.tries for one in standing)
    for position in begun(tx.run, tx.contract):
        step = steps[position - 1] if position <= len(steps) else None
        if isinstance(step, Repeat):
            has = any(operations.standing_below(tx.db, child) for child in runs.children(tx.db, tx.run, position))
        else:
            has = bool(own_at(tx.run, tx.contract, standing, position)) or (by_agent and isinstance(step, Work))
        found |= {position} if has else set()
    return found


def _named(tx: RunTransaction, effect: Operation) -> str:
    args = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in effect.args.items())
    return f"{effect.tool}({args[:LONGEST_CALL]}), operation {effect.id}"
