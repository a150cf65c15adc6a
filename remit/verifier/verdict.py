"""The state of each goal, and what they add up to."""

from collections.abc import Mapping
from types import MappingProxyType

from remit.expressions import Failure, Scope
from remit.model.base import JsonObject, Value
from remit.model.conditions import Expr, Facts
from remit.model.contract import Contract, Goal
from remit.model.decisions import Context
from remit.model.moves import Verification
from remit.model.turns import GoalState, Judgement
from remit.verifier.claims import rests_on

CLAIMED = "it rests on an agent's result"


class Verdict(Value):
    result: Verification
    goals: tuple[GoalState, ...]
    outputs: JsonObject = {}
    faults: tuple[str, ...] = ()  # outputs that could not be computed


def goal_expressions(contract: Contract) -> list[Expr]:
    return [expression for goal in contract.goals if goal.condition for expression in goal.condition.expressions]


def verify(
    contract: Contract, facts: Facts, context: Context, judgements: Mapping[int, Judgement] = MappingProxyType({})
) -> Verdict:
    scope = Scope(contract, facts, context)
    goals = tuple(
        _state(contract, goal, scope, facts, context, judgements.get(index))
        for index, goal in enumerate(contract.goals)
    )
    statuses = {goal.status for goal in goals}
    if "unmet" in statuses:
        return Verdict(result="rejected", goals=goals)
    if statuses & {"unknown", "unjudged"}:
        return Verdict(result="escalated", goals=goals)
    outputs = {output.name: scope.evaluate(output.value, nearest=True) for output in contract.outputs}
    faults = tuple(
        f"the output `{name}` could not be computed: {value.reason}"
        for name, value in outputs.items()
        if isinstance(value, Failure)
    )
    if faults:
        return Verdict(result="escalated", goals=goals, faults=faults)
    return Verdict(result="provisional" if "provisional" in statuses else "verified", goals=goals, outputs=outputs)


def _state(
    contract: Contract, goal: Goal, scope: Scope, facts: Facts, context: Context, judgement: Judgement | None
) -> GoalState:
    if goal.condition is None:
        return _judged(goal, judgement)
    state = _checked(goal, scope, facts)
    if state.status != "met" or not any(rests_on(contract, one, context.claims) for one in goal.condition.expressions):
        return state
    # A person may accept it or turn it down, but their word does not verify an agent's.
    state = _judged(goal, judgement) if judgement else state
    return state if state.status == "unmet" else state.model_copy(update={"status": "provisional", "reason": CLAIMED})


def _checked(goal: Goal, scope: Scope, facts: Facts) -> GoalState:
    assert goal.condition is not None
    holds = scope.holds(goal.condition)
    if not isinstance(holds, Failure):
        return GoalState(text=goal.text, line=goal.line, status="met" if holds else "unmet")
    # A system that can't be read says nothing either way, and must not set off an undo.
    named = [name for expression in goal.condition.expressions for name in expression.facts]
    unreadable = any(name not in facts or not scope.knows(name) for name in named)
    return GoalState(text=goal.text, line=goal.line, status="unknown" if unreadable else "unmet", reason=holds.reason)


def _judged(goal: Goal, judgement: Judgement | None) -> GoalState:
    if judgement is None:
        return GoalState(text=goal.text, line=goal.line, status="unjudged")
    return GoalState(
        text=goal.text,
        line=goal.line,
        status="unmet" if not judgement.met else "provisional" if judgement.use else "met",
        reason=judgement.reason,
        judged_by=judgement.by,
    )
