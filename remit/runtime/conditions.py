"""Holding a run to its preconditions, assumptions and invariants."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from remit.expressions import Failure, references
from remit.expressions.readings import arguments, overlap
from remit.model.conditions import Condition, Fact
from remit.model.contract import Contract
from remit.model.failure import Response, response_to
from remit.model.progress import Progress, Trouble
from remit.model.steps import Repeat, Wait, callees_of
from remit.model.tools import ToolSpec
from remit.runtime.facts import contradiction, reached
from remit.runtime.tick import Sight

ANY_FACT = "*"


def changes_of(tool: ToolSpec) -> list[str]:
    return [ANY_FACT] if tool.changes is None else list(tool.changes)


def unspent(contract: Contract, progress: Progress) -> dict[int, Condition]:
    return {index: condition for index, condition in enumerate(contract.preconditions) if index not in progress.spent}


def fault(sight: Sight, condition: Condition) -> str | None:
    """Why the condition does not hold, if it doesn't."""
    holds = sight.scope.holds(condition)
    if isinstance(holds, Failure):
        return f"`{condition.text}` could not be checked: {holds.reason}"
    return None if holds else f"`{condition.text}` does not hold"


def conflict(sight: Sight) -> Trouble | None:
    reason = contradiction(sight.contract, sight.facts, sight.context)
    return Trouble(cause="conflict", reason=reason) if reason else None


def unmet_precondition(sight: Sight, progress: Progress) -> Trouble | None:
    for index, condition in unspent(sight.contract, progress).items():
        if reason := fault(sight, condition):
            return unmet(sight, reason, index, is_false=sight.scope.holds(condition) is False)
    return None


def unmet(sight: Sight, reason: str, index: int | None = None, *, is_false: bool) -> Trouble:
    """Only a condition that is known to be false shows that there is nothing to do."""
    skips = response_to(sight.contract.failure, "unmet precondition", index).action == "skip"
    response = Response(action="fail") if skips and not is_false else None
    return Trouble(cause="unmet precondition", reason=reason, precondition=index, response=response)


def stale_state(sight: Sight, progress: Progress) -> Trouble | None:
    found = unmet_precondition(sight, progress)
    hint = "; if this run's own effect ended it, name its fact in that tool's `changes`"
    is_own = found is not None and found.precondition in progress.ended
    return found and Trouble(cause="stale state", reason=f"{found.reason}, though it held at the start{hint * is_own}")


def step_guard(contract: Contract, progress: Progress) -> Condition | None:
    """The `If` that let the current step begin. The step's first effect rests on it, as on a precondition."""
    guard = contract.steps[progress.position].guard if progress.guarded == progress.position else None
    return guard if guard and not any("history" in expr.uses for expr in guard.expressions) else None


def premises(contract: Contract, progress: Progress) -> list[Condition]:
    """What a parent began its present step on, and so what its children's effects rest on."""
    guard = step_guard(contract, progress)
    return [*(contract.preconditions[index] for index in progress.held), *([guard] if guard else [])]


def broken_invariant(sights: Iterable[Sight]) -> Trouble | None:
    reasons = (fault(sight, invariant) for sight in sights for invariant in sight.contract.invariants)
    return next((Trouble(cause="broken invariant", reason=reason) for reason in reasons if reason), None)


def unseen_assumptions(contract: Contract, progress: Progress) -> dict[int, Condition]:
    return {index: condition for index, condition in enumerate(contract.assumptions) if index not in progress.assumed}


def note_assumptions(sight: Sight, progress: Progress, *, last_chance: bool) -> Trouble | None:
    """An assumption in a process may come true between its steps, but a run can't complete on one that never did."""
    composed = any(callees_of(step) for step in sight.contract.steps)
    for index, assumption in unseen_assumptions(sight.contract, progress).items():
        reason = fault(sight, assumption)
        can_change = any(expression.facts or expression.uses for expression in assumption.expressions)
        if reason is None:
            progress.assumed.append(index)
        elif last_chance or not (composed and can_change):
            return unmet(sight, f"the assumption {reason}", is_false=sight.scope.holds(assumption) is False)
    return None


def ended_by(sight: Sight, held: Iterable[int], changes: Collection[str], facts: Mapping[str, Fact]) -> list[int]:
    """Of the preconditions that held just before the run's own effect, those that it may have ended."""
    return [
        index
        for index in held
        if sight.scope.holds(condition := sight.contract.preconditions[index]) is not True
        and not _is_unreadable(sight, condition)
        and may_change(sight, condition, changes, facts)
    ]


def spent_by(sight: Sight, ended: Iterable[int], changes: Collection[str]) -> list[int]:
    """Of those, the ones that it was meant to end. The rest bar another effect, but not the exit."""
    spent = []
    for index in ended:
        condition = sight.contract.preconditions[index]
        names = [fact.name for fact in _read_by(sight, condition)]
        is_known = bool(names) and all(map(sight.scope.knows, names))
        if any(name in changes for name in names) or (is_known and _goals_contradict(sight.contract, condition)):
            spent.append(index)
    return spent


def may_change(sight: Sight, condition: Condition, changes: Collection[str], facts: Mapping[str, Fact]) -> bool:
    """`facts` says what the names in `changes` are."""
    changed = [fact for name in changes if (fact := sight.contract.facts.get(name) or facts.get(name))]
    return ANY_FACT in changes or any(overlap(fact, other) for fact in _read_by(sight, condition) for other in changed)


def _read_by(sight: Sight, condition: Condition) -> Iterator[Fact]:
    """Not a fact that only gives an argument: a change to an invoice doesn't explain that its supplier is barred."""
    for fact in (sight.contract.facts[name] for expression in condition.expressions for name in expression.facts):
        yield fact
        if fact.for_each is not None or sight.facts[fact.name].args is None:
            yield from reached(sight.contract, arguments(fact))


def lasting(contract: Contract, progress: Progress) -> list[Condition]:
    """The preconditions that must still hold at the exit: those that the run was not there to change."""
    return _apart_from(contract, progress, [goal.condition for goal in contract.goals])


def stale_before_children(sight: Sight, progress: Progress, children: Iterable[Contract]) -> Trouble | None:
    """Where a child, or the step's `If`, has its own word on a field, a person may have been left to change it."""
    own = [condition for child in children for condition in (*child.preconditions, *child.assumptions)]
    aims = [sight.contract.steps[progress.position].guard, *own]
    reasons = (fault(sight, condition) for condition in _apart_from(sight.contract, progress, aims))
    reason = next(filter(None, reasons), None)
    return Trouble(cause="stale state", reason=f"{reason}, though it held at the start") if reason else None


def _apart_from(contract: Contract, progress: Progress, aims: Iterable[Condition | None]) -> list[Condition]:
    awaited = [step.until for step in contract.steps if isinstance(step, Wait | Repeat)]
    meant = {field for aim in (*aims, *awaited) if aim for field in _fields(contract, aim)} | {("history",), ("steps",)}
    return [
        condition
        for index, condition in unspent(contract, progress).items()
        if index not in progress.ended and meant.isdisjoint(_fields(contract, condition))
    ]


def stale_at_exit(sight: Sight, progress: Progress) -> Trouble | None:
    for condition in lasting(sight.contract, progress):
        reason = fault(sight, condition)
        if reason and _is_unreadable(sight, condition):
            return Trouble(cause="unverifiable", reason=f"at the exit, {reason}", response=Response(action="escalate"))
        if reason and not _goals_contradict(sight.contract, condition):
            return Trouble(cause="stale state", reason=f"at the exit, {reason}, though it held at the start")
    return None


def _fields(contract: Contract, condition: Condition) -> set[tuple[str, ...]]:
    """What it reads that can change. The clock counts only where no fact does."""
    paths = {path for expression in condition.expressions for path in references(expression.source)}
    own = {path[:1] for path in paths if path[0] in ("history", "steps")}
    read = {path for path in paths if path[0] in contract.facts} or paths & {("now",)}
    return own | (read - {path[:end] for path in read for end in range(1, len(path))})


def _goals_contradict(contract: Contract, condition: Condition) -> bool:
    from remit.proofs import goals_contradict  # slow to import, and seldom needed

    return goals_contradict(contract, condition)


def undecided(sight: Sight, held: Iterable[int], changes: Iterable[str]) -> Trouble | None:
    """Where nobody can tell whether the run's own effect ended a precondition, it is neither spent nor stale."""
    for condition in (sight.contract.preconditions[index] for index in held):
        changed = any(fact.name in changes for fact in reached(sight.contract, condition.expressions))
        if changed and _is_unreadable(sight, condition):
            reason = f"after an effect, {fault(sight, condition)}"
            return Trouble(cause="unverifiable", reason=reason, response=Response(action="escalate"))
    return None


def _is_unreadable(sight: Sight, condition: Condition) -> bool:
    """A fact whose arguments have gone, as when an effect deletes what they come from, was never asked for."""
    behind = [fact.name for fact in reached(sight.contract, condition.expressions)]
    asked = (name for name in behind if name in sight.facts and sight.facts[name].args is not None)
    return isinstance(sight.scope.holds(condition), Failure) and not all(map(sight.scope.knows, asked))
