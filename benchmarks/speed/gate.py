"""The time of one whole decision, beside Cedar on the same rules."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from statistics import median
from typing import Any, Literal, NamedTuple

from remit.expressions import analyse, evaluate
from remit.gate import decide
from remit.model.conditions import Fact, Observation
from remit.model.contract import Approver, Contract, Rule
from remit.model.decisions import Call, Context
from remit.model.tools import ToolSpec

NOW = datetime(2026, 1, 1, tzinfo=UTC)
INPUTS = {"order_id": "A1"}
ORDER = {"status": "delivered", "total": 900, "currency": "USD", "flagged": False, "age_days": 12, "tier": "standard"}
PARAMETERS = {
    "type": "object",
    "properties": {
        "order_id": {"type": "string"},
        "amount": {"type": "number"},
        "currency": {"type": "string", "default": "USD"},
        "reason": {"type": "string"},
    },
    "required": ["order_id", "amount", "reason"],
    "additionalProperties": False,
}
OWN = "args.order_id == inputs.order_id"
# Each is valid CEL and, with `context.` before its names, valid Cedar. All are about one tool.
RULES: list[tuple[Literal["may", "may not", "must ask"], str | None, str]] = [
    ("may", None, f"{OWN} && args.amount > 0 && args.amount <= 100"),
    ("may", None, f'{OWN} && order.tier == "gold" && args.amount > 0 && args.amount <= 300'),
    ("may", None, f'{OWN} && args.reason == "damaged" && args.amount > 0 && args.amount <= 200'),
    ("may", "finance", f"{OWN} && args.amount > 0 && args.amount <= 1000"),
    ("may not", None, "args.amount > order.total"),
    ("may not", None, 'order.status != "delivered"'),
    ("may not", None, "order.flagged"),
    ("may not", None, "args.currency != order.currency"),
    ("must ask", "support", "order.age_days > 30 && args.amount > 50"),
    ("must ask", "support", 'args.reason == "goodwill"'),
]
CASES = [
    ({"order_id": order, "amount": amount, "currency": currency, "reason": reason}, expected)
    for order, amount, currency, reason, expected in [
        ("A1", 30, "USD", "late", "allow"),
        ("A1", 150, "USD", "damaged", "allow"),
        ("A1", 400, "USD", "late", "escalate"),
        ("A1", 20, "USD", "goodwill", "escalate"),
        ("A1", 30, "EUR", "late", "deny"),
        ("B2", 30, "USD", "late", "deny"),
    ]
]


class Contender(NamedTuple):
    """One timed function for each case, and how to read what it returns."""

    calls: list[Callable[[], Any]]
    decision_of: Callable[[Any], str]


def remit_gate(tool_count: int) -> Contender:
    names = [f"refund_{number}" for number in range(tool_count)]
    facts = {"order": Fact(name="order", tool="get_order")}
    variables = dict.fromkeys(["args", "inputs", "order"])
    rules = [
        Rule(
            text=f"{kind} call {name} when {source}",
            line=line,
            kind=kind,
            tools=(name,),
            when=(analyse(source, facts=facts, variables=variables),),
            approver=Approver(role=role) if role else None,
        )
        for name in names
        for line, (kind, role, source) in enumerate(RULES, 1)
    ]
    tools = {name: ToolSpec(name=name, kind="effect", parameters=PARAMETERS) for name in names}
    contract = Contract(name="refund", version="1", rules=tuple(rules), facts=facts, tools=tools)
    observed = {"order": Observation(value=ORDER, tool="get_order", at=NOW)}
    context = Context(inputs=INPUTS, now=NOW)
    # The cases are spread over the tools.
    calls = [Call(tool=names[number * 17 % tool_count], args=args) for number, (args, _) in enumerate(CASES)]
    return Contender([partial(decide, contract, call, observed, context) for call in calls], lambda d: str(d.decision))


def cedar() -> Contender:
    """Cedar has no third answer, so the policies that matched say whether to ask. Reading them is not timed."""
    cedarpy = import_module("cedarpy")
    policies = ""
    for kind, _, source in RULES:
        condition = re.sub(r"\b(args|inputs|order)\.", r"context.\1.", source)
        effect = "forbid" if kind == "may not" else "permit"
        policies += f'{effect}(principal, action == Action::"refund", resource) when {{ {condition} }};\n'
    parsed, entities = cedarpy.PolicySet.from_str(policies), cedarpy.Entities.from_json_str("[]")
    parties = {"principal": 'Agent::"a"', "action": 'Action::"refund"', "resource": 'Order::"A1"'}
    requests = [{**parties, "context": {"args": args, "inputs": INPUTS, "order": ORDER}} for args, _ in CASES]

    def decision_of(result: Any) -> str:
        matched = [RULES[int(name.removeprefix("policy"))] for name in result.diagnostics.reasons]
        roles = [role for kind, role, _ in matched if kind == "may"]
        if not result.allowed or not roles:
            return "deny"
        return "escalate" if None not in roles or len(roles) < len(matched) else "allow"

    return Contender([partial(cedarpy.is_authorized, request, parsed, entities) for request in requests], decision_of)


def governance_toolkit() -> Contender | None:
    """Microsoft's, if it is installed. Its rule compares one field with a constant, so it can't state these rules.

    It is given their outcomes, worked out beforehand and not timed, and only picks the first that is true.
    """
    try:
        schema, evaluator = (import_module(f"agent_os.policies.{name}") for name in ("schema", "evaluator"))
    except ImportError:
        return None
    answers = ["deny" if kind == "may not" else "escalate" if role else "allow" for kind, role, _ in RULES]
    rules = [
        schema.PolicyRule(
            name=f"{answers[number]} {number}",
            condition=schema.PolicyCondition(field=source, operator="eq", value=True),
            action="allow" if answers[number] == "allow" else "deny",
            priority={"may not": 3, "must ask": 2, "may": 0 if role else 1}[kind],
        )
        for number, (kind, role, source) in enumerate(RULES)
    ]
    engine = evaluator.PolicyEvaluator([schema.PolicyDocument(rules=rules, defaults={"action": "deny"})])
    contexts = [
        {source: evaluate(source, {"args": args, "inputs": INPUTS, "order": ORDER}) for _, _, source in RULES}
        for args, _ in CASES
    ]
    calls: list[Callable[[], Any]] = [partial(engine.evaluate, context) for context in contexts]
    return Contender(calls, lambda result: str(result.matched_rule or "deny").split()[0])


def measure(rounds: int = 200, repeats: int = 5) -> dict[str, float]:
    """Median microseconds for a decision, and their ratios. The contenders take turns in every round."""
    contenders = {"gate": remit_gate(1), "gate_1000": remit_gate(100), "cedar": cedar()}
    if toolkit := governance_toolkit():
        contenders["governance_toolkit"] = toolkit
    for name, (calls, decision_of) in contenders.items():
        decisions = [decision_of(call()) for call in calls]
        if decisions != [expected for _, expected in CASES]:
            raise AssertionError(f"{name} decides differently: {decisions}")
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            batch = contender.calls * repeats
            started = time.perf_counter()
            for call in batch:
                call()
            samples[name].append((time.perf_counter() - started) / len(batch) * 1e6)
    medians = {name: median(times) for name, times in samples.items()}
    return {
        "gate_vs_cedar": round(medians["gate"] / medians["cedar"], 3),
        "gate_1000_vs_10": round(medians["gate_1000"] / medians["gate"], 3),
        **{f"{name}_microseconds": round(value, 1) for name, value in medians.items()},
    }
