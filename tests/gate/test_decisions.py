import gc
import weakref
from datetime import timedelta
from decimal import Decimal

import pytest

from remit.gate import Charge, charges, decide, in_play, restrict
from remit.gate.policy import policy_for
from remit.model.base import digest
from remit.model.conditions import Each
from remit.model.contract import Approver, CallLimit
from remit.model.decisions import Call
from remit.model.tools import ToolSpec
from tests.support.contracts import NOW, PAY, condition, context, contract, expr, fact, observed, rule

MAY = rule("may")
CAP = CallLimit(text="At most 1 amount", tool="pay", argument="amount", at_most=1)
WITHIN_TOTAL = {
    "facts": [fact("paid")],
    "invariants": (condition("paid.total <= paid.cap"),),
    "predictions": {"pay": {"paid": expr("{'total': paid.total + args.amount}")}},
}


def pay(spec, facts=None, situation=None, **args):
    return decide(spec, Call(tool="pay", args=args), facts or {}, situation or context())


def look(spec, facts=None, **args):
    return decide(spec, Call(tool="look", args=args), facts or {}, context(inputs={"id": 7}))


def test_a_denial_says_what_is_permitted_instead():
    small = rule("may", "args.amount <= 100")
    decision = pay(contract(small), amount=101)
    assert (decision.decision, decision.forbidden, decision.instead) == ("deny", False, (small.text,))


def test_a_tool_that_only_a_private_fact_uses_looks_like_any_tool_outside_the_contract():
    secret = look(contract(facts=[fact("risk", args={"id": "inputs.id"}, private=True)]), id=7)
    assert secret == look(contract(tools=()), id=7)
    assert (secret.decision, secret.forbidden) == ("deny", True)


def test_a_tool_that_only_a_prohibition_names_is_forbidden_whatever_the_arguments():
    spec = contract(rule("may not", "args.amount > 5"))
    assert [pay(spec, amount=amount).forbidden for amount in (1, 9, "x")] == [True] * 3


def test_a_read_identical_to_an_open_fact_is_allowed_unless_restricted():
    facts = [fact("order", args={"id": "inputs.id"})]
    assert [look(contract(facts=facts), id=id).decision for id in (7, 7.0, 8)] == ["allow", "allow", "deny"]
    assert look(contract(rule("may not", tool="look"), facts=facts), id=7).decision == "deny"
    assert look(contract(rule("must ask", role="legal", tool="look"), facts=facts), id=7).decision == "escalate"


def test_any_one_read_of_a_for_each_fact_is_allowed():
    each = fact("orders", args={"id": "item"}, for_each=Each(name="item", of=expr("ids")))
    spec = contract(facts=[fact("ids", "other"), each])
    assert [look(spec, observed(ids=[1, 2]), id=id).decision for id in (2, 3)] == ["allow", "deny"]
    assert ("ids",) in [one.facts for one in in_play(spec, "look")]


def test_a_fact_that_follows_the_arguments_opens_no_read():
    assert look(contract(facts=[fact("payee", args={"id": "args.id"})]), id=1).decision == "deny"


def test_a_stale_fact_restricts_and_does_not_permit():
    facts, later = [fact("order", fresh=30)], context(now=NOW + timedelta(seconds=31))
    permitting = contract(rule("may", "order.ok"), facts=facts)
    assert pay(permitting, observed(order={"ok": True})).decision == "allow"
    for spec in (permitting, contract(MAY, rule("may not", "!order.ok"), facts=facts)):
        decision = pay(spec, observed(order={"ok": True}), later)
        assert decision.decision == "deny"
        assert "`order` is stale" in decision.because[-1]


@pytest.mark.parametrize("risk", [{"code": "SECRET"}, "SECRET", None, OSError("SECRET")])
def test_a_reason_says_nothing_of_a_private_fact(risk):
    spec = contract(rule("may", "{'a': true}[risk.code]"), facts=[fact("risk", private=True)])
    said = pay(spec, observed(risk=risk)).model_dump_json()
    assert '"deny"' in said
    assert not any(hint in said for hint in ("SECRET", "is null", "is text"))


def test_of_two_tiers_of_approval_the_lower_decides_and_every_ask_is_added():
    tiers = [rule("may", "args.amount <= 9000", "board"), rule("may", "args.amount <= 900", "finance")]
    spec = contract(*tiers, rule("must ask", role="legal"), rule("must ask", role="legal", count=2))
    assert pay(spec, amount=50).approvers == (Approver(role="finance"), Approver(role="legal", count=2))
    assert pay(spec, amount=5000).approvers == (Approver(role="board"), Approver(role="legal", count=2))


def test_a_sum_limit_is_exact_at_its_cap():
    spec = contract(MAY, limits=(CAP,))
    used = context(usage={0: sum(charges(spec, "pay", {"amount": 0.1})[0].amount for _ in range(9))})
    assert [pay(spec, None, used, amount=amount).decision for amount in (0.1, 0.11)] == ["allow", "deny"]


@pytest.mark.parametrize("args", [{"amount": -1}, {}])
def test_a_sum_limit_refuses_a_negative_or_missing_amount(args):
    decision = pay(contract(MAY, limits=(CAP,)), **args)
    assert (decision.decision, decision.forbidden) == ("deny", False)


def test_charges_name_the_limit_and_its_key():
    limits = (CAP.model_copy(update={"tool": "look"}), CAP, CallLimit(text="", tool="pay", at_most=2, for_each="to"))
    found = charges(contract(limits=limits), "pay", {"amount": 0.5, "to": "ana"})
    assert found == (Charge(1, "", Decimal("0.5")), Charge(2, "ana", Decimal(1)))


def test_an_invariant_is_checked_on_a_prediction_merged_over_the_fact():
    spec, facts = contract(MAY, **WITHIN_TOTAL), observed(paid={"total": 70, "cap": 80})
    assert [pay(spec, facts, amount=amount).decision for amount in (10, 10.01)] == ["allow", "deny"]
    assert "might break" in pay(spec, facts).because[0]
    assert pay(spec, observed(paid=OSError()), amount=1).decision == "deny"


def test_a_closing_call_needs_no_permission_but_obeys_every_restriction():
    def close(*rules, **parts):
        facts = observed(paid={"total": 0, "cap": 1})
        return pay(contract(*rules, **parts), facts, context(closing=True), amount=2).decision

    assert close() == "allow"
    assert close(rule("must ask", role="legal")) == "escalate"
    assert [close(rule("may not")), close(limits=(CAP,)), close(**WITHIN_TOTAL)] == ["deny"] * 3


@pytest.mark.parametrize(
    ("ancestor", "expected"),
    [
        (contract(), "allow"),
        (contract(rule("may not")), "deny"),
        (contract(rule("must ask", role="legal")), "escalate"),
        (contract(rule("may", role="legal")), "escalate"),
        (contract(rule("may", "1 / 0 > 0", "legal")), "escalate"),
        (contract(rule("may", role="legal"), MAY), "allow"),
        (contract(rule("may", role="legal"), rule("may", "1 / 0 > 0")), "escalate"),
        (contract(limits=(CAP,)), "deny"),
        (contract(**WITHIN_TOTAL), "deny"),
    ],
)
def test_an_ancestor_narrows_a_childs_decision(ancestor, expected):
    own = pay(contract(MAY, name="child"), amount=2)
    decision = restrict(ancestor, own, PAY, observed(paid={"total": 0, "cap": 1}), context())
    assert decision.decision == expected
    assert decision.because[-1].endswith("(in spec)") == (expected != "allow")


@pytest.mark.parametrize("tool", ["pay", "p\x00\ud800"])
@pytest.mark.parametrize(
    "args", [{"amount": float("nan")}, {"\ud800": "\x00"}, {"to": "x" * 2_000_000}, [2**70], {1: {2}}]
)
def test_a_refused_call_can_still_be_recorded(tool, args):
    decision = decide(contract(MAY), Call.model_construct(tool=tool, args=args), {}, context())
    assert decision.decision == "deny"
    assert len(decision.model_dump_json()) < 2000
    assert digest(decision.model_dump(mode="json"))
    assert "\\u0000" not in decision.model_dump_json()


def test_what_is_cached_for_a_contract_goes_with_it():
    spec = contract(MAY)
    assert pay(spec).decision == "allow"
    assert pay(spec.model_copy(update={"rules": ()})).decision == "deny"
    policy = weakref.ref(policy_for(spec, "pay"))
    del spec
    gc.collect()
    assert policy() is None


@pytest.mark.parametrize(
    "when", ["args.id == 1311768467463790321", "args.id in [1311768467463790321]", "args.id > '99999999999999999'"]
)
@pytest.mark.parametrize("given", [1311768467463790321, "1311768467463790321"])
def test_a_rule_knows_a_64_bit_id_however_each_side_writes_it(when, given):
    spec = contract(rule("may", tool="look"), rule("may not", when, tool="look"))
    assert look(spec, id=given).because == (spec.rules[1].text,)
    assert look(spec, id=19999999999999999).decision == "allow"


def test_a_ban_reads_each_tool_of_one_name_by_its_own_schema():
    ban = contract(rule("may not", "args.to == 'Eve@Example.com'"))
    as_typed = ToolSpec(name="pay", kind="effect", parameters={"properties": {"to": {"type": "string"}}})
    lowered = as_typed.model_copy(update={"converts": {"to": ("lower",)}})
    own = pay(contract(MAY, tools=[as_typed]), to="eve@example.com")
    decided = [restrict(ban, own, tool, {}, context()).decision for tool in (as_typed, lowered, as_typed)]
    assert decided == ["allow", "deny", "allow"]
