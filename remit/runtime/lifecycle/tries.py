"""Making a run that goes on from where an earlier one ended."""

from collections.abc import Sequence

from remit.language.words import key
from remit.ledger import Db, handoffs, runs, step_results
from remit.ledger.runs import Run
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import AskRole, CallTemplate, Step, Work, callees_of, choosing
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.usage import count_earlier_tries
from remit.runtime.lifecycle import cleanup
from remit.runtime.lifecycle.items import differing


def take_over(deps: Dependencies, db: Db, new: Run, old: Run, *, keep: bool = False, by: str | None = None) -> None:
    """`new` is not stored yet. Its first move settles what of the old one's work stands.

    With `keep`, a step that made an effect stands even if an input that it read has changed. `by` is who retries it.
    """
    was, now = deps.contract(old.edition), deps.contract(new.edition)
    new.earlier_tries, new.inputs = old.tries, old.inputs | new.inputs
    new.inputs = {given.name: new.inputs[given.name] for given in now.inputs if given.name in new.inputs}
    new.progress.go_on_from(
        old.progress,
        preconditions=places_in(was.preconditions, now.preconditions),
        assumptions=places_in(was.assumptions, now.assumptions),
    )
    custody = handoffs.get(db, old.id, lock=True)
    was_unmet = old.handoff is not None and old.handoff.cause == "verification failure"
    by_hand = custody.by if custody and custody.status == "done" else None if was_unmet else old.progress.redo.by_hand
    follows = not old.void and (old.round <= 1 or old.progress.redo.follows)
    new.progress.redo.take_over(keep=keep, follows=follows, by_hand=by_hand)
    if not now.tolerates_failed_steps or was_unmet:
        new.progress.redo.redo_tolerated()
    new.progress.redo.note_amended(old.inputs, new.inputs, differing(old.inputs, new.inputs) & old.inputs.keys())
    new.progress.people.involve(*old.progress.people.involved)
    if new.edition != old.edition:
        count_earlier_tries(db, new, now)
    if new.progress.cleanup.inputs is not None:
        new.progress.cleanup.arm(cleanup.inputs_for(now, old.inputs | new.progress.cleanup.inputs))
    new.progress.place.forget_after(was.outline.work)
    step_results.copy(db, old.id, new.id)
    old.retried_as, old.void = new.id, old.parent_id is not None
    runs.save(db, old, ["retried_as", "void"])
    if custody:
        custody.status, custody.by = "retrying", by or custody.by
        handoffs.save(db, custody)


def first_difference(run: Run, old: Contract, new: Contract) -> int | None:
    """The first step that the run has taken and that the new version does not have.

    What it has still to do of a step may have other arguments, and so may any step of a run that has completed.
    """
    place = run.progress.cleanup.left or run.progress.place
    for position in sorted(place.step_states_to(old.outline.work)):
        is_finished = position != place.position + 1 and place.is_finished(position)
        meaning = _whole if is_finished and not run.succeeded else _outline
        if position > new.outline.work or meaning(old.steps[position - 1]) != meaning(new.steps[position - 1]):
            return position
        made = place.call if position == place.position + 1 else place.parked.get(position, (0,))[0]
        if _calls(old.steps[position - 1])[:made] != _calls(new.steps[position - 1])[:made]:
            return position
        if is_finished and results_at(old, position) != results_at(new, position):
            return position
    return None


def _calls(step: Step) -> tuple[CallTemplate, ...]:
    return step.calls or () if isinstance(step, Work) else ()


def results_at(contract: Contract, position: int) -> object:
    """What a step gives, as far as a value that was given must fit it."""
    names = [name for step in contract.steps[position - 1 : position] for name in step.gives]
    return {
        one.name: (one.type, one.presence, one.default, one.sourced) for one in contract.results if one.name in names
    }


def _whole(step: Step) -> object:
    given = [*(callee.inputs for callee in callees_of(step)), *(one.args for one in _calls(step))]
    words = step.task if isinstance(step, AskRole) else step.text if isinstance(step, Work) and not step.calls else ""
    return _outline(step), choosing(step), getattr(step, "unit", None), given, key(words)


def _outline(step: Step) -> object:
    guard = step.guard and [(expr.source, expr.bound) for expr in step.guard.expressions]
    tools = [call.tool for call in _calls(step)]
    return (
        step.kind,
        step.depth,
        step.otherwise,
        guard,
        tools,
        [callee.spec for callee in callees_of(step)],
        getattr(step, "seats", None),
    )


def places_in(old: Sequence[Condition], new: Sequence[Condition]) -> dict[int, int]:
    """Where each condition is in the new version, if it is there."""
    meanings = [condition.expressions for condition in new]
    return {at: meanings.index(one.expressions) for at, one in enumerate(old) if one.expressions in meanings}
