"""Holding a run to its preconditions, assumptions and invariants."""

from collections.abc import Iterable

from remit.expressions import Failure
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.failure import Response, response_to
from remit.model.progress import Progress, Trouble
from remit.model.steps import callees_of
from remit.runtime.core.attempt import Sight
from remit.runtime.core.facts import contradiction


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
