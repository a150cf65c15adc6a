"""Putting a run back to the steps that must be done again, after an amend or as a new try."""

from collections.abc import Sequence, Set
from functools import partial

from remit.ledger import operations, runs, step_results
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.failure import RunFailure
from remit.model.steps import AskRole, ForEach, Parallel, Repeat, Run, Timer, Wait, Work, callees_of, expressions_in
from remit.runtime.core.transaction import RunTransaction, find_run
from remit.runtime.lifecycle import choices, cleanup
from remit.runtime.lifecycle.dependence import Change
from remit.runtime.lifecycle.executors import executor_of
from remit.runtime.lifecycle.repeats import spelt
from remit.runtime.lifecycle.staleness import step_guards
from remit.runtime.lifecycle.voiding import begun, change_of, effects_at, own_at, voided_by

NAMED_EFFECTS = 10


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
    calls = "; ".join(f"{spelt(effect)}, operation {effect.id}" for effect in effects[:NAMED_EFFECTS]) + more
    return RunFailure.escalate(
        "amended",
        f"{names} changed, and some work was done for other values than the run has now. "
        "`keep` takes that work as done, and goes on. "
        f"`retry` leaves it standing too, and does those steps again for the new value. What stands, or may: {calls}",
    )


def settle(tx: RunTransaction, *, keep: bool = False) -> None:
    """Voids what read an old input or was undone. With `keep`, a step that made an effect stands all the same."""
    progress, contract, change = tx.progress, tx.contract, _change(tx)
    is_new_try, keep = progress.redo.is_taking_over, keep or progress.redo.keep
    effects = [one for one in operations.effects_below(tx.db, tx.run) if one.kind == "effect"]
    standing, steps = [one for one in effects if one.outcome != "undone"], begun(tx.run, contract)
    first_undone = min(_undone_steps(tx, effects), default=None) if is_new_try else None
    undone = {position for position in steps if first_undone is not None and position >= first_undone}
    tolerated = _tolerated(tx, standing) if progress.redo.redoes_tolerated else set()
    spared = _spared(tx, standing) if keep else set()
    rechosen = _rechosen(change, set(steps) - spared)
    void = change.voids(set(steps) - spared, already=undone | tolerated)
    if taken_back := _taken_back(tx, standing, void):
        spared -= taken_back
        void = change.voids(set(steps) - spared, already=void | taken_back)
    void = choices.reopen(tx, void, rechosen, partial(_has_effects, tx, standing), keep=keep)

    stale = (at for at, one in enumerate(contract.preconditions) if undone or change.reaches(one.expressions))
    unseen = (at for at, one in enumerate(contract.assumptions) if change.reaches(one.expressions))
    progress.checks.forget(preconditions=set(stale), assumptions=set(unseen))
    if is_new_try:
        _note_unfinished(tx, standing)
        choose_again(tx)
        progress.place.retry_step()
    for position in spared:
        _go_on_with(tx, change, position)
    if shown := sorted(position for position in void if position <= len(contract.steps)):
        tx.record(events.Voided(positions=shown, changed=sorted(change.inputs), keeps_effects=keep))
    _go_back(tx, change, void, standing, keep=keep)
    if is_new_try or progress.place.position < len(contract.steps):
        progress.place.forget_after(contract.outline.work)
    progress.redo.settle(tx.now)


def choose_again(tx: RunTransaction) -> bool:
    """Has the `If`s that the present step rests on decided afresh, unless it may have had an effect. Whether it did."""
    place = tx.progress.place
    if not step_guards(tx.contract, tx.progress) or effects_at(tx.db, tx.run, tx.contract, place.position + 1):
        return False
    place.plan_again()
    return True


def is_cleaned_first(tx: RunTransaction) -> bool:
    """Whether the change bears on what the clean-up reads, or sends timed work back to steps that may take any time."""
    change, contract = _change(tx), tx.contract
    void = change.voids(begun(tx.run, contract))
    goes_back = any(not isinstance(contract.steps[at - 1], Timer | Wait) for at in void if at <= contract.outline.work)
    is_timed = goes_back and cleanup.ends_timed_work(tx, tx.run, contract)
    return is_timed or change.reaches(cleanup.expressions_of(contract), void)


def _taken_back(tx: RunTransaction, standing: Sequence[Operation], void: Set[int]) -> set[int]:
    """The steps that a clean-up may have reversed, if there is work left that could rest on them."""
    progress, work = tx.progress, tx.contract.outline.work
    ids = set(progress.redo.taken_back_above)
    if not ids and min(void, default=work + 1) > work and progress.place.position >= work:
        return set()
    ids |= {one.id for one in cleanup.taken_back(tx, standing)}
    progress.cleanup.settle()
    progress.redo.note_taken_back(sorted(ids))
    steps = progress.place.step_states_to(work) if ids else ()
    return {at for at in steps if any(one.id in ids for one in effects_at(tx.db, tx.run, tx.contract, at))}


def _rechosen(change: Change, steps: Set[int]) -> set[int]:
    """The steps whose being taken the new inputs bear on. A person is shown their effects first."""
    void = change.voids(steps) if change.inputs else set()
    return {at for at in void if at <= len(change.contract.steps) and change.at(at, void).chooses(at, void)}


def _tolerated(tx: RunTransaction, standing: Sequence[Operation]) -> set[int]:
    """The steps that failed and were passed over, and the sign-offs after them. Not one whose failure was acted on."""
    steps, nothing = tx.contract.steps, change_of(tx.deps, tx.run, ())
    states = tx.progress.place.step_states_to(tx.contract.outline.work)

    def was_acted_on(failed: int) -> bool:
        readers = (at for at in states if at > failed and nothing.reaches(expressions_in(steps[at - 1]), {failed}))
        return any(_has_effects(tx, standing, position) for position in readers)

    failed = {position for position, state in states.items() if state == "failed" and not was_acted_on(position)}
    return failed | {at for at in states if at > min(failed, default=at) and isinstance(steps[at - 1], AskRole)}


def _change(tx: RunTransaction) -> Change:
    return change_of(tx.deps, tx.run, tx.progress.redo.amended, tx.progress.redo.facts.get(0, ()))


def _go_back(tx: RunTransaction, change: Change, void: Set[int], standing: Sequence[Operation], *, keep: bool) -> None:
    progress, steps = tx.progress, tx.contract.steps
    for position in void:
        progress.redo.keep_calls(position, keep)
        progress.redo.note_earlier(position, [one.id for one in own_at(tx.run, tx.contract, standing, position)])
    if len(steps) + 1 in void:
        progress.goals.reopen()
    proper = {position for position in void if position <= len(steps)}
    for position in proper:
        if isinstance(steps[position - 1], Repeat):
            runs.void_children(tx.db, tx.run, position)
        elif callees_of(steps[position - 1]):
            progress.redo.start_afresh(position, "keep" if keep else "redo")
            progress.redo.note_facts(position, change.at(position, void).facts)
    redoes_work = any(isinstance(steps[at - 1], Work) and progress.place.is_finished(at) for at in proper)
    _note_relied_on(tx, proper, standing, keep=keep)
    step_results.delete(tx.db, tx.run.id, proper)
    progress.place.go_back(proper)
    if redoes_work or progress.redo.is_taking_over:
        executor_of(tx).start_again(tx)


def _note_relied_on(tx: RunTransaction, void: Set[int], standing: Sequence[Operation], *, keep: bool) -> None:
    """A result that is given again must not contradict the work that was kept for it."""
    if not keep:
        for position in void if tx.progress.redo.amended else ():
            tx.progress.redo.stop_relying(position)
        return
    nothing, steps = change_of(tx.deps, tx.run, ()), tx.progress.place.step_states_to(tx.contract.outline.work)
    for position, given in step_results.given(tx.db, tx.run.id).items():
        readers = nothing.voids(steps, already={position}) - {position} if position in void else ()
        if any(_has_effects(tx, standing, at) for at in readers):
            tx.progress.redo.rely_on(position, given.results)


def _go_on_with(tx: RunTransaction, change: Change, position: int) -> None:
    """A half-done step that is kept goes on with the new value, and only if its `If` holds for that."""
    place, step = tx.progress.place, next(iter(tx.contract.steps[position - 1 :]), None)
    if place.is_finished(position):
        return
    tx.progress.redo.keep_calls(position)
    choice = [at for at in tx.contract.outline.choice(position) if at <= position] if step else []
    if isinstance(step, Repeat) or change.reaches(choices.guards_of(tx.contract, choice)):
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
    """Not for what a child undid itself, which its step knew of; nor for a child that is still to be gone on from."""
    since = tx.progress.redo.settled_at
    undone = [one for one in effects if one.outcome == "undone" and (one.settled_at or 0) >= since]
    found = {position for position in begun(tx.run, tx.contract) if own_at(tx.run, tx.contract, undone, position)}
    for child_id, at in {(tx.run.child_above(one.run_id), one.settled_at or 0) for one in undone}:
        child = runs.latest_try(tx.db, find_run(tx.db, child_id)) if child_id else None
        if (
            child
            and child.position <= tx.contract.outline.work
            and at >= child.moved_at
            and (child.succeeded or tx.progress.place.is_finished(child.position))
        ):
            found.add(child.position)
    return found


def _spared(tx: RunTransaction, standing: Sequence[Operation]) -> set[int]:
    """The steps that `keep` leaves whole. Those with children, but for a `Repeat`, are taken child by child."""
    steps = dict(enumerate(tx.contract.steps, 1))
    whole = (at for at in begun(tx.run, tx.contract) if not isinstance(steps.get(at), Run | Parallel | ForEach))
    taken = (at for at in whole if tx.progress.place.step_states.get(at) != "skipped")  # perhaps after it was half done
    return {position for position in taken if _has_effects(tx, standing, position)}


def _has_effects(tx: RunTransaction, standing: Sequence[Operation], position: int) -> bool:
    """An agent's calls belong to all of its steps."""
    step = next(iter(tx.contract.steps[position - 1 :]), None)
    if step is not None and callees_of(step):
        return bool(effects_at(tx.db, tx.run, tx.contract, position))
    by_agent = isinstance(step, Work) and any(one.turn is not None and one.run_id in tx.run.tries for one in standing)
    return by_agent or bool(own_at(tx.run, tx.contract, standing, position))
