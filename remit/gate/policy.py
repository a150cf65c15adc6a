"""A contract arranged by tool, so that a decision costs the same however many other rules there are."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from remit.expressions import ExpressionError, parse
from remit.expressions.readings import arguments
from remit.expressions.tree import Literal, nodes_in
from remit.expressions.values import NUMBERS
from remit.gate.memo import per_object
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import CallLimit, Contract, Rule
from remit.model.steps import Work


@dataclass
class Policy:
    """All that one contract says about one tool."""

    prohibitions: list[Rule] = field(default_factory=list)
    permissions: list[Rule] = field(default_factory=list)
    asks: list[Rule] = field(default_factory=list)
    limits: list[tuple[int, CallLimit]] = field(default_factory=list)
    invariants: list[Condition] = field(default_factory=list)  # those that read a fact that it predicts
    predictions: dict[str, Expr] = field(default_factory=dict)  # those that an invariant reads
    open_facts: list[Fact] = field(default_factory=list)  # read by it, and no secret from the executor
    expected: bool = False  # the contract has a use for it, so trying it is no incident


SILENCE = Policy()


def policy_for(contract: Contract, tool: str) -> Policy:
    return _policies(contract).get(tool, SILENCE)


def in_play(contract: Contract, tool: str) -> tuple[Expr, ...]:
    """The expressions that deciding a call of this tool may evaluate. The caller observes their facts."""
    policy = policy_for(contract, tool)
    return (
        *(expr for rule in (*policy.prohibitions, *policy.permissions, *policy.asks) for expr in rule.when),
        *(expr for invariant in policy.invariants for expr in invariant.expressions),
        *policy.predictions.values(),
        *(expr for fact in policy.open_facts for expr in arguments(fact)),
    )


@per_object
def _policies(contract: Contract) -> dict[str, Policy]:
    policies: dict[str, Policy] = defaultdict(Policy)
    for rule in contract.rules:
        for tool in dict.fromkeys(rule.tools):
            policy = policies[tool]
            {"may": policy.permissions, "may not": policy.prohibitions, "must ask": policy.asks}[rule.kind].append(rule)
            policy.expected |= rule.kind == "may"
    for position, limit in enumerate(contract.limits):
        policies[limit.tool].limits.append((position, limit))
    for tool, predictions in contract.predictions.items():
        for invariant in contract.invariants:
            read = {name: predictions[name] for e in invariant.expressions for name in e.facts if name in predictions}
            if read:
                policies[tool].invariants.append(invariant)
                policies[tool].predictions.update(read)
    for fact in contract.facts.values():
        if not fact.private:
            policies[fact.tool].expected = True
            # A fact that the executor can steer would match whatever read it liked.
            if not any("args" in expr.uses or "history" in expr.uses for expr in arguments(fact)):
                policies[fact.tool].open_facts.append(fact)
    planned = [call for step in contract.steps if isinstance(step, Work) for call in step.calls or ()]
    for call in (*planned, *(goal.closing for goal in contract.goals if goal.closing)):
        policies[call.tool].expected = True
    return dict(policies)


@per_object
def lightness(rule: Rule) -> tuple[int, bool, float, str]:
    """Ranks permissions that need approval by their meaning alone. Any one of them is enough, so the least is used.

    Fewer people come first, then the requester, then the lower cap: of two tiers, the lower one decides.
    """
    assert rule.approver is not None
    numbers = [value for expr in rule.when for value in _constants(expr) if type(value) in NUMBERS]
    return rule.approver.count, rule.approver.role is not None, max(numbers, default=math.inf), rule.approver.role or ""


def _constants(expr: Expr) -> Iterator[float]:
    yield from expr.bound.values()
    try:
        nodes = nodes_in(parse(expr.source))
    except ExpressionError:
        return  # it fails when it is evaluated, and the decision says so
    for node in nodes:
        if isinstance(node, Literal) and isinstance(node.value, int | float):
            yield node.value
