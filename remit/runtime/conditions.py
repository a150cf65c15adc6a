"""Holding a run to its preconditions, assumptions and invariants."""

from collections.abc import Iterable

from remit.expressions import Failure, references
from remit.model.conditions import Condition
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
    return found and Trouble(cause="stale state", reason=f"{found.reason}, though it held at the start")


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


def spent_by(sight: Sight, held: Iterable[int], changes: Iterable[str]) -> list[int]:
    """Of the preconditions that held just before the run's own effect, those that it was meant to end."""
    contract, spent = sight.contract, []
    for index in held:
        condition = contract.preconditions[index]
        behind = {fact.name for fact in reached(contract, condition.expressions)}
        if sight.scope.holds(condition) is True or not behind or _is_unreadable(sight, condition):
            continue
        is_known = all(map(sight.scope.knows, behind))
        if not behind.isdisjoint(changes) or (is_known and _goals_contradict(contract, condition)):
            spent.append(index)
    return spent


def ended_by(sight: Sight, held: Iterable[int], changes: Iterable[str]) -> list[int]:
    """Those that a tool with no `changes` may have ended. They bar another effect, but not the exit."""
    return [
        index
        for index in (held if ANY_FACT in changes else ())
        if sight.scope.holds(condition := sight.contract.preconditions[index]) is not True
        and not _is_unreadable(sight, condition)
    ]


def lasting(contract: Contract, progress: Progress) -> list[Condition]:
    """The preconditions that must still hold at the exit: those that the run was not there to change."""
    aims = [goal.condition for goal in contract.goals if goal.condition]
    aims += [step.until for step in contract.steps if isinstance(step, Wait | Repeat)]
    meant = {field for aim in aims for field in _fields(contract, aim)} | {("history",), ("steps",)}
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
