"""Making a run that goes on from where an earlier one ended."""

from collections.abc import Sequence

from remit.language.words import key
from remit.ledger import Db, handoffs, runs, step_results
from remit.ledger.runs import Run
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import AskRole, Step, Work, callees_of, choosing
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.usage import count_earlier_tries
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
        preconditions=_same(was.preconditions, now.preconditions),
        assumptions=_same(was.assumptions, now.assumptions),
    )
    new.progress.redo.take_over(keep=keep, follows=not old.void and (old.round <= 1 or old.progress.redo.follows))
    if not now.tolerates_failed_steps or (old.handoff is not None and old.handoff.cause == "verification failure"):
        new.progress.redo.redo_tolerated()
    new.progress.redo.note_amended(old.inputs, new.inputs, differing(old.inputs, new.inputs) & old.inputs.keys())
    new.progress.people.involve(*old.progress.people.involved)
    if new.edition != old.edition:
        count_earlier_tries(db, new, now)
    step_results.copy(db, old.id, new.id)
    old.retried_as, old.void = new.id, old.parent_id is not None
    runs.save(db, old, ["retried_as", "void"])
    if custody := handoffs.get(db, old.id, lock=True):
        custody.status, custody.by = "retrying", by or custody.by
        handoffs.save(db, custody)


def first_difference(run: Run, old: Contract, new: Contract) -> int | None:
    """The first step that the run has taken and that the new version does not have.

    A step that it is still to finish may have other arguments, and so may any of a run that has completed.
    """
    for position in sorted(run.progress.place.step_states):
        is_finished = position != run.progress.place.position + 1 and run.progress.place.is_finished(position)
        meaning = _whole if is_finished and not run.succeeded else _outline
        if position > len(new.steps) or meaning(old.steps[position - 1]) != meaning(new.steps[position - 1]):
            return position
    return None


def _whole(step: Step) -> object:
    given = [*(callee.inputs for callee in callees_of(step)), *(one.args for one in getattr(step, "calls", None) or ())]
    words = step.task if isinstance(step, AskRole) else step.text if isinstance(step, Work) and not step.calls else ""
    return _outline(step), choosing(step), given, key(words)


def _outline(step: Step) -> object:
    guard = step.guard and [(expr.source, expr.bound) for expr in step.guard.expressions]
    tools = [call.tool for call in getattr(step, "calls", None) or ()]
    return step.kind, guard, tools, [callee.spec for callee in callees_of(step)], getattr(step, "role", None)


def _same(old: Sequence[Condition], new: Sequence[Condition]) -> dict[int, int]:
    """Where each condition is in the new version, if it is there."""
    meanings = [condition.expressions for condition in new]
    return {at: meanings.index(one.expressions) for at, one in enumerate(old) if one.expressions in meanings}
