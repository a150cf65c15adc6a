"""Holding a run to its preconditions, assumptions and invariants."""

from collections.abc import Iterable

from remit.expressions import Failure
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.failure import Response, RunFailure, response_to
from remit.model.progress import Progress
from remit.runtime.core.attempt import FactSnapshot
from remit.runtime.core.facts import contradiction


def unspent(contract: Contract, progress: Progress) -> dict[int, Condition]:
    if progress.redo.by_hand:
        return {}
    return {
        index: condition for index, condition in enumerate(contract.preconditions) if index not in progress.checks.spent
    }


def fault(snapshot: FactSnapshot, condition: Condition) -> str | None:
    """Why the condition does not hold, if it doesn't."""
    holds = snapshot.scope.holds(condition)
    if isinstance(holds, Failure):
        return f"`{condition.text}` could not be checked: {holds.reason}"
    return None if holds else f"`{condition.text}` does not hold"


def conflict(snapshot: FactSnapshot) -> RunFailure | None:
    reason = contradiction(snapshot.contract, snapshot.facts, snapshot.context)
    return RunFailure(cause="conflict", reason=reason) if reason else None


def unmet_precondition(snapshot: FactSnapshot, progress: Progress) -> RunFailure | None:
    for index, condition in unspent(snapshot.contract, progress).items():
        if reason := fault(snapshot, condition):
            return unmet(snapshot, reason, index, is_false=snapshot.scope.holds(condition) is False)
    return None


def unmet(snapshot: FactSnapshot, reason: str, index: int | None = None, *, is_false: bool) -> RunFailure:
    """Only a condition that is known to be false shows that there is nothing to do."""
    skips = response_to(snapshot.contract.failure, "unmet precondition", index).action == "skip"
    response = Response(action="fail") if skips and not is_false else None
    return RunFailure(cause="unmet precondition", reason=reason, precondition=index, response=response)


def broken_invariant(snapshots: Iterable[FactSnapshot]) -> RunFailure | None:
    reasons = (fault(snapshot, invariant) for snapshot in snapshots for invariant in snapshot.contract.invariants)
    return next((RunFailure(cause="broken invariant", reason=reason) for reason in reasons if reason), None)


def unseen_assumptions(contract: Contract, progress: Progress) -> dict[int, Condition]:
    return {
        index: condition for index, condition in enumerate(contract.assumptions) if index not in progress.checks.assumed
    }


def note_assumptions(snapshot: FactSnapshot, progress: Progress, *, last_chance: bool) -> RunFailure | None:
    """An assumption in a process may come true between its steps, but a run can't complete on one that never did."""
    for index, assumption in unseen_assumptions(snapshot.contract, progress).items():
        reason = fault(snapshot, assumption)
        if reason is None:
            progress.checks.assume(index)
        elif last_chance or assumption in snapshot.contract.entry_assumptions:
            return unmet(snapshot, f"the assumption {reason}", is_false=snapshot.scope.holds(assumption) is False)
    return None
