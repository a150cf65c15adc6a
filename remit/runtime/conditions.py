"""Holding a run to its preconditions, assumptions and invariants."""

from collections.abc import Iterable

from remit.expressions import Failure
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.progress import Progress, Trouble
from remit.model.steps import callees_of
from remit.runtime.facts import contradiction, reached
from remit.runtime.tick import Sight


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
            return Trouble(cause="unmet precondition", reason=reason, precondition=index)
    return None


def stale_state(sight: Sight, progress: Progress) -> Trouble | None:
    unmet = unmet_precondition(sight, progress)
    return unmet and Trouble(cause="stale state", reason=f"{unmet.reason}, though it held at the start")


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
            return Trouble(cause="unmet precondition", reason=f"the assumption {reason}")
    return None


def spent_by(sight: Sight, held: Iterable[int], changes: Iterable[str]) -> list[int]:
    """Of the preconditions that held just before the run's own effect, those that it was meant to end."""
    contract, spent = sight.contract, []
    for index in held:
        condition = contract.preconditions[index]
        behind = {fact.name for fact in reached(contract, condition.expressions)}
        if sight.scope.holds(condition) is True or not behind:
            continue
        if not behind.isdisjoint(changes):
            spent.append(index)
        elif all(sight.scope.knows(name) for name in behind):
            from remit.proofs import goals_contradict

            if goals_contradict(contract, condition):
                spent.append(index)
    return spent
