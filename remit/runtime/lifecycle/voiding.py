"""What a change of inputs makes void in a run, and which effects would be left behind for the old values."""

from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import UTC, datetime
from typing import NamedTuple

from remit.expressions import Scope
from remit.ledger import Db, operations, runs
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.model.decisions import Context
from remit.model.steps import Repeat, Work, callees_of, expressions_in
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.lifecycle.dependence import Change, is_foreseeable
from remit.runtime.lifecycle.items import StepFailed, differing, pair, truth, wanted_by


class Voided(NamedTuple):
    steps: set[int]
    left_behind: list[Operation]


def change_of(deps: Dependencies, run: Run, inputs: Iterable[str], facts: Iterable[str] = ()) -> Change:
    return Change(deps, deps.contract(run.edition), run.executor, frozenset(inputs), frozenset(facts))


def begun(run: Run, contract: Contract) -> list[int]:
    """Positions. The one after the last step is always among them, since an earlier pass may have come that far."""
    return [*run.progress.place.step_states_to(contract.outline.work), len(contract.steps) + 1]


def voided_by(db: Db, run: Run, change: Change, inputs: JsonObject | None) -> Voided:
    """`inputs` are the new ones, if they are known yet."""
    void = change.voids(begun(run, change.contract))
    standing = operations.standing_below(db, run) if void else []
    if not standing:
        return Voided(void, [])
    left = {effect.id: effect for position in void for effect in own_at(run, change.contract, standing, position)}
    for position, step in enumerate(change.contract.steps, 1):
        if position in void and callees_of(step):
            left |= {one.id: one for one in _below(db, run, change.at(position, void), position, void, inputs)}
    return Voided(void, [effect for effect in standing if effect.id in left])


def own_at(run: Run, contract: Contract, effects: Sequence[Operation], position: int) -> list[Operation]:
    """Those that a try of the run itself made at that step, or may have."""
    step = position if position <= len(contract.steps) else 0
    is_own_work = not step or isinstance(contract.steps[step - 1], Work)
    return [one for one in effects if is_own_work and one.run_id in run.tries and one.step in (step, None)]


def effects_at(db: Db, run: Run, contract: Contract, position: int, *, void: bool | None = None) -> list[Operation]:
    """Those that stand for a step, or may: its own, or its children's."""
    if any(map(callees_of, contract.steps[position - 1 : position])):
        children = runs.children(db, run, position, void=void)
        return [effect for child in children for effect in operations.standing_below(db, child)]
    return own_at(run, contract, operations.standing_below(db, run), position)


def on_inputs(contract: Contract, inputs: JsonObject, principal: str) -> Scope:
    """For expressions that are foreseeable."""
    return Scope(contract, {}, context_of(inputs, principal))


def context_of(inputs: JsonObject, principal: str) -> Context:
    return Context(inputs=inputs, now=datetime.now(UTC), principal=principal)


def _below(
    db: Db, run: Run, change: Change, position: int, void: Set[int], inputs: JsonObject | None
) -> Iterator[Operation]:
    step, children = change.contract.steps[position - 1], runs.children(db, run, position)
    successors = _foreseen(run, change, position, void, children, inputs)
    is_decisive = isinstance(step, Repeat) or change.decides(position, void)
    for child in children:
        new = None if successors is None else successors.get(child.id)
        if new is None and (successors is not None or is_decisive):
            yield from operations.standing_below(db, child)
            continue
        given = (change.below(callee, void).inputs for callee in callees_of(step) if callee.spec == child.spec)
        names = frozenset().union(*given) if new is None else differing(child.inputs, new)
        yield from voided_by(db, child, change_of(change.deps, child, names, change.facts), new).left_behind


def _foreseen(
    run: Run, change: Change, position: int, void: Set[int], children: Sequence[Run], inputs: JsonObject | None
) -> dict[str, JsonObject] | None:
    """The new inputs of each child that the step will still have. None if only facts can tell."""
    step = change.contract.steps[position - 1]
    if inputs is None or isinstance(step, Repeat) or not is_foreseeable(expressions_in(step)):
        return None
    if change.reaches_rules(position) or change.reroutes(position, void):
        return {}
    scope = on_inputs(change.contract, inputs, run.principal)
    try:
        wanted = wanted_by(change.deps, step, scope)[0] if step.guard is None or truth(scope, step.guard) else []
    except StepFailed:
        return {}
    return {child.id: new.inputs for child, new in zip(pair(step, wanted, children), wanted, strict=True) if child}
