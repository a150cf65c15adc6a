"""The children that a step calls for, and which child of an earlier round each of them follows."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from remit.errors import UsageError
from remit.expressions import Failure, Scope, references
from remit.gate import parse_inputs
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject, digest
from remit.model.batch import key_of
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.steps import Callee, ForEach, Step, callees_of
from remit.runtime.core.dependencies import Dependencies

MOST_ITEMS = 100_000


class StepFailed(Exception):
    pass


class Wanted(NamedTuple):
    contract: Contract
    inputs: JsonObject


def wanted_by(deps: Dependencies, step: Step, scope: Scope) -> tuple[list[Wanted], list[JsonObject]]:
    """Also the items that a `where` leaves out. Raises StepFailed."""
    if not isinstance(step, ForEach):
        return [_child(deps, callee, scope) for callee in callees_of(step)], []
    items = scope.evaluate(step.each.of)
    if not isinstance(items, list):
        because = f": {items.reason}" if isinstance(items, Failure) else ""
        raise StepFailed(f"`{step.each.of.source}` is not a list{because}")
    if len(items) > MOST_ITEMS:
        raise StepFailed(f"`{step.each.of.source}` has {len(items):,} items; a step takes at most {MOST_ITEMS:,}")
    wanted, left_out = [], []
    for number, item in enumerate(items, 1):
        with_item = scope.with_(**{step.each.name: item})
        if step.where is None or truth(with_item, step.where, f" for item {number}"):
            wanted.append(_child(deps, step.callee, with_item))
        else:
            left_out.append({"number": number, "item": item})
    return wanted, left_out


def truth(scope: Scope, condition: Condition, place: str = "") -> bool:
    """An error is a failure here: treating it as false would drop work in silence."""
    holds = scope.holds(condition)
    if isinstance(holds, Failure):
        raise StepFailed(f"`{condition.text}` could not be checked{place}: {holds.reason}")
    return holds


def pair(step: Step, wanted: Sequence[Wanted], earlier: Sequence[Run]) -> list[Run | None]:
    """For each that is wanted, the earlier child for the same item; or with the same inputs, or else in its place."""
    own = _from_the_item(step) if isinstance(step, ForEach) else None
    keys: list[Callable[[int, JsonObject], Json]] = [lambda _, inputs: inputs, lambda item, _: item]
    if own is not None:
        keys = [lambda _, inputs: [inputs.get(name) for name in own]]
    paired: list[Run | None] = [None] * len(wanted)
    left = sorted(earlier, key=_how_far, reverse=True)  # of two like items, the one that has done more
    for void, key in product((False, True), keys):  # one that was set aside comes back only as a last resort
        waiting: defaultdict[str, deque[Run]] = defaultdict(deque)
        for child in (child for child in left if child.void == void):
            waiting[digest([child.spec, key(child.item, child.inputs)])].append(child)
        for index, (contract, inputs) in enumerate(wanted):
            if paired[index] is None and (same := waiting.get(digest([contract.name, key(index + 1, inputs)]))):
                paired[index] = same.popleft()
        taken = {child.id for child in paired if child}
        left = [child for child in left if child.id not in taken]
    return paired


def keys_of(step: Step, position: int, wanted: Sequence[Wanted]) -> list[str]:
    """An item is known by its spec, by the inputs that it gives that, and by which of those alike it is."""
    own, seen, keys = _from_the_item(step) if isinstance(step, ForEach) else [], Counter[str](), []
    for contract, inputs in wanted:
        seen[same := digest([contract.name, {name: inputs.get(name) for name in own} or inputs])] += 1
        keys.append(key_of(position, f"{same} {seen[same]}"))
    return keys


def differing(old: JsonObject, new: JsonObject) -> frozenset[str]:
    """An input that was asked for, and so is only among the old ones, has not changed."""
    return frozenset(name for name, value in new.items() if name not in old or digest(old[name]) != digest(value))


def _how_far(child: Run) -> tuple[bool, int, int, int]:
    place = child.progress.place
    return child.succeeded, place.counted, place.position, child.progress.turns.serial


def _from_the_item(step: ForEach) -> list[str]:
    inputs = step.callee.inputs
    return [name for name, expr in inputs.items() if any(path[0] == step.each.name for path in references(expr.source))]


def _child(deps: Dependencies, callee: Callee, scope: Scope) -> Wanted:
    contract = deps.contract(callee.edition)
    given = {name: scope.evaluate(expression) for name, expression in callee.inputs.items()}
    for name, value in given.items():
        if isinstance(value, Failure):
            raise StepFailed(f"`{name}` for {callee.spec} could not be worked out: {value.reason}")
    try:
        return Wanted(contract, parse_inputs(contract, given))
    except UsageError as error:
        raise StepFailed(f"{callee.spec} can't be started: {error.message}") from error
