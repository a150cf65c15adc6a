"""Making a run that goes on from where an earlier one ended."""

from collections.abc import Sequence

from remit.ledger import Db, handoffs, runs, step_results
from remit.ledger.runs import Run
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import Step, callees_of
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.usage import count_earlier_tries
from remit.runtime.lifecycle.items import differing


def take_over(deps: Dependencies, db: Db, new: Run, old: Run, *, keep: bool = False) -> None:
    """`new` is not stored yet. Its first move settles what of the old one's work stands.

    With `keep`, a step that made an effect stands even if an input that it read has changed.
    """
    was, now = deps.contract(old.edition), deps.contract(new.edition)
    new.earlier_tries, new.inputs = old.tries, old.inputs | new.inputs
    new.inputs = {given.name: new.inputs[given.name] for given in now.inputs if given.name in new.inputs}
    new.progress.go_on_from(
        old.progress,
        preconditions=_same(was.preconditions, now.preconditions),
        assumptions=_same(was.assumptions, now.assumptions),
    )
    new.progress.redo.take_over(
        keep=keep,
        follows=not old.void and (old.round <= 1 or old.progress.redo.follows),
        redoes_tolerated=old.handoff is not None and old.handoff.cause == "verification failure",
    )
    new.progress.redo.note_amended(old.inputs, new.inputs, differing(old.inputs, new.inputs) & old.inputs.keys())
    new.progress.people.involve(*old.progress.people.involved)
    if new.edition != old.edition:
        count_earlier_tries(db, new, now)
    step_results.copy(db, old.id, new.id)
    old.retried_as, old.void = new.id, old.parent_id is not None
    runs.save(db, old, ["retried_as", "void"])
    if custody := handoffs.get(db, old.id):
        custody.status = "retried"
        handoffs.save(db, custody)


def first_difference(old: Contract, new: Contract, steps: int) -> int | None:
    """The first of so many steps whose work can't be told apart in the other version. Arguments may differ."""
    for position, step in enumerate(old.steps[:steps], 1):
        if position > len(new.steps) or _outline(step) != _outline(new.steps[position - 1]):
            return position
    return None


def _outline(step: Step) -> object:
    guard = step.guard and [(expr.source, expr.bound) for expr in step.guard.expressions]
    tools = [call.tool for call in getattr(step, "calls", None) or ()]
    return step.kind, guard, tools, [callee.spec for callee in callees_of(step)], getattr(step, "role", None)


def _same(old: Sequence[Condition], new: Sequence[Condition]) -> dict[int, int]:
    """Where each condition is in the new version, if it is there."""
    meanings = [condition.expressions for condition in new]
    return {at: meanings.index(one.expressions) for at, one in enumerate(old) if one.expressions in meanings}
