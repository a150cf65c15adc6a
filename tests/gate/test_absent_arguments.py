"""An argument that is left out is not sent, and every rule still reads its default."""

import pytest

from remit.expressions import Scope
from remit.gate import arguments_from, charges, decide, restrict
from remit.model.contract import CallLimit
from remit.model.decisions import Call
from remit.model.tools import ToolSpec
from tests.support.contracts import condition, context, contract, expr, fact, observed, rule

FIELDS = {
    "amount": {"type": "number", "default": 500},
    "force": {"type": "boolean", "default": True},
    "how": {"type": "object", "properties": {"speed": {"default": "now"}}, "maxProperties": 0},
}
PAY = ToolSpec(name="pay", kind="effect", parameters={"type": "object", "properties": FIELDS})
MAY, CALL = rule("may"), Call(tool="pay", args={"how": {}})
CAP = CallLimit(text="At most 100", tool="pay", argument="amount", at_most=100)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([MAY, rule("may not", "args.force")], "deny"),
        ([MAY, rule("may not", "has(args.force) && args.force")], "deny"),
        ([MAY, rule("may not", "args.?how.speed.orValue('later') == 'now'")], "deny"),
        ([rule("may", "!has(args.amount) || args.amount <= 100")], "deny"),
        ([MAY, rule("must ask", "args.?amount.orValue(0) > 100", role="finance")], "escalate"),
        ([MAY, rule("may not", "!args.force")], "allow"),
        ([rule("may", "args.amount == 500")], "allow"),
    ],
)
def test_a_rule_reads_the_default_and_the_call_goes_without_it(rules, expected):
    decision = decide(contract(*rules, tools=[PAY]), CALL, {}, context())
    assert (decision.decision, decision.args) == (expected, CALL.args)


def test_limits_predictions_history_and_ancestors_read_it_too():
    def ruling(*rules, facts=None, history=(), **parts):
        return decide(contract(*rules, tools=[PAY], **parts), CALL, facts or {}, context(history=history))

    assert "this call adds 500" in ruling(MAY, limits=(CAP,)).because[0]
    assert charges(contract(tools=[PAY], limits=(CAP,)), "pay", {})[0].amount == 500
    predicted = {"pay": {"paid": expr("paid + args.?amount.orValue(0)")}}
    within = {"invariants": (condition("paid <= 100"),), "predictions": predicted}
    spec = contract(MAY, tools=[PAY], facts=[fact("paid")], **within)
    assert decide(spec, CALL, observed(paid=0), context()).decision == "deny"
    unforced = rule("may", "!history.exists(h, h.args.?force.orValue(false))")
    assert ruling(unforced, history=({"tool": "pay", "args": {}, "result": None},)).decision == "deny"
    parent = contract(rule("may not", "args.?force.orValue(false)"), tools=[PAY])
    assert restrict(parent, ruling(MAY), PAY, {}, context()).decision == "deny"


NOTE = {"type": ["string", "null"]}
ITEM = {"properties": {"note": NOTE, "owner": NOTE}}
SCHEMA = {"properties": {"note": NOTE, "needed": NOTE, "item": ITEM, "items": {"items": ITEM}}, "required": ["needed"]}


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("note", "inputs.note", {}),
        ("note", "inputs.note == null ? null : inputs.note + '!'", {}),
        ("note", "inputs.note == null ? 'none' : inputs.note", {"note": "none"}),
        ("note", "null", {"note": None}),
        ("note", "order.note", {"note": None}),
        ("needed", "inputs.note", {"needed": None}),
        ("item", "{'note': inputs.note, 'owner': null}", {"item": {"owner": None}}),
        ("items", "[{'note': inputs.note}]", {"items": [{}]}),
    ],
)
def test_only_an_optional_input_that_was_not_given_leaves_an_optional_argument_out(name, source, expected):
    scope = Scope(contract(), observed(order={"note": None}), context(inputs={"note": None}))
    tool = ToolSpec(name="edit", kind="effect", parameters=SCHEMA)
    assert arguments_from({name: expr(source)}, tool, scope) == expected
