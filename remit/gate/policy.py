"""A contract arranged by tool, so that a decision costs the same however many other rules there are."""

from collections import defaultdict
from dataclasses import dataclass, field

from remit.expressions import readings
from remit.gate.memo import per_object
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import CallLimit, Contract, Rule


@dataclass
class Policy:
    """All that one contract says about one tool."""

    prohibitions: list[Rule] = field(default_factory=list)
    permissions: list[Rule] = field(default_factory=list)
    asks: list[Rule] = field(default_factory=list)
    limits: list[tuple[int, CallLimit]] = field(default_factory=list)
    invariants: list[Condition] = field(default_factory=list)  # those that read a fact that it predicts
    predictions: dict[str, Expr] = field(default_factory=dict)  # those that an invariant reads
    people: dict[str, Expr] = field(default_factory=dict)  # who may be asked, of those that come from facts
    open_facts: list[Fact] = field(default_factory=list)  # read by it, and no secret from the executor
    expected: bool = False  # the contract has a use for it, so trying it is no incident


SILENCE = Policy()
lightness = per_object(readings.lightness)


def policy_for(contract: Contract, tool: str) -> Policy:
    return _policies(contract).get(tool, SILENCE)


def in_play(contract: Contract, tool: str) -> tuple[Expr, ...]:
    """The expressions that deciding a call of this tool may evaluate. The caller observes their facts."""
    policy = policy_for(contract, tool)
    return (
        *(expr for rule in (*policy.prohibitions, *policy.permissions, *policy.asks) for expr in rule.when),
        *(expr for invariant in policy.invariants for expr in invariant.expressions),
        *policy.predictions.values(),
        *policy.people.values(),
        *(expr for fact in policy.open_facts for expr in readings.arguments(fact)),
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
    for sentence, approver in contract.approvals:
        if approver.role is not None and approver.role in contract.people:
            for tool in sentence.tools:
                policies[tool].people[approver.role] = contract.people[approver.role]
    for tool, predictions in contract.predictions.items():
        for invariant in contract.invariants:
            read = {name: predictions[name] for e in invariant.expressions for name in e.facts if name in predictions}
            if read:
                policies[tool].invariants.append(invariant)
                policies[tool].predictions.update(read)
    for fact in contract.facts.values():
        if not fact.private and fact.name not in contract.extra_facts:
            policies[fact.tool].expected = True
    for fact in readings.open_facts(contract):
        if fact.name not in contract.extra_facts:
            policies[fact.tool].open_facts.append(fact)
    for tool in (*(call.tool for call in contract.planned_calls), *contract.closing_tools):
        policies[tool].expected = True
    return dict(policies)
