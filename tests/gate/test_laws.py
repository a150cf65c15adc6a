"""The gate against a reference small enough to read, which knows each condition's outcome and evaluates no CEL."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from remit.gate import decide, restrict
from remit.model.contract import Approver, CallLimit, Rule
from remit.model.decisions import Call
from tests.support.contracts import PAY, context, contract, expr, fact, observed

ERROR = "error"
CONDITIONS = {
    "true": lambda amount: True,
    "false": lambda amount: False,
    "args.amount <= 10": lambda amount: amount <= 10,
    "args.amount <= 100": lambda amount: amount <= 100,
    "args.amount > order.total": lambda amount: amount > 50,
    "100 / args.amount > 1": lambda amount: ERROR if amount == 0 else 100 / amount > 1,
    "order.missing": lambda amount: ERROR,
    "order.total": lambda amount: ERROR,
    "down.ok": lambda amount: ERROR,
}
FACTS = observed(order={"total": 50}, down=OSError())
STRICTNESS = {"allow": 0, "escalate": 1, "deny": 2}

approvers = st.builds(Approver, role=st.sampled_from(["finance", "legal", None]), count=st.integers(1, 2))
amounts = st.sampled_from([0, 5, 10, 60, 100, 500])
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def rules_of(kind, approver):
    return st.builds(
        lambda tools, sources, approver: Rule(
            text=kind, kind=kind, tools=tools, when=tuple(map(expr, sources)), approver=approver
        ),
        st.sampled_from([("pay",), ("look", "pay"), ("look",)]),
        st.lists(st.sampled_from(list(CONDITIONS)), max_size=2),
        approver,
    )


restrictions = rules_of("may not", st.none()) | rules_of("must ask", approvers)
rule_lists = st.lists(st.one_of(rules_of("may", st.none()), rules_of("may", approvers), restrictions), max_size=6)


def outcome(rule, amount):
    results = [CONDITIONS[one.source](amount) for one in rule.when]
    return False if "pay" not in rule.tools or False in results else ERROR if ERROR in results else True


def reference(rules, amount):
    restricting = {rule.kind for rule in rules if outcome(rule, amount) is not False}
    permitting = [rule for rule in rules if rule.kind == "may" and outcome(rule, amount) is True]
    if "may not" in restricting or not permitting:
        return "deny"
    return "escalate" if "must ask" in restricting or all(rule.approver for rule in permitting) else "allow"


def spec(rules, **parts):
    return contract(*rules, facts=[fact("order"), fact("down")], **parts)


def gate(rules, amount, facts=FACTS, **parts):
    call = Call(tool="pay", args={"amount": amount})
    return decide(spec(rules, **parts), call, facts, context(usage={0: Decimal(0)}))


def assert_no_wider(after, before):
    assert STRICTNESS[after.decision] >= STRICTNESS[before.decision]
    if after.decision == "escalate":
        asked = {one.role: one.count for one in after.approvers}
        assert all(asked.get(one.role, 0) >= one.count for one in before.approvers)


@quick
@given(rule_lists, amounts)
def test_the_gate_agrees_with_the_reference(rules, amount):
    decision = gate(rules, amount)
    assert decision.decision == reference(rules, amount)
    assert bool(decision.approvers) == (decision.decision == "escalate")
    assert decision.because


@quick
@given(st.lists(restrictions, max_size=4), amounts)
def test_without_a_permission_everything_is_denied(rules, amount):
    assert gate(rules, amount).decision == "deny"


@quick
@given(rule_lists, amounts)
def test_a_prohibition_wins(rules, amount):
    decision = gate([*rules, Rule(text="no", kind="may not", tools=("pay",))], amount)
    assert (decision.decision, decision.forbidden) == ("deny", True)


@quick
@given(rule_lists, amounts, st.data())
def test_order_is_irrelevant(rules, amount, data):
    one, other = gate(rules, amount), gate(data.draw(st.permutations(rules)), amount)
    assert (one.decision, one.approvers, one.forbidden) == (other.decision, other.approvers, other.forbidden)


@quick
@given(rule_lists, restrictions, amounts, amounts)
def test_a_new_restriction_never_allows_more(rules, restriction, cap, amount):
    before = gate(rules, amount)
    assert_no_wider(gate([restriction, *rules], amount), before)
    limit = CallLimit(text="cap", tool="pay", argument="amount", at_most=cap)
    assert_no_wider(gate(rules, amount, limits=(limit,)), before)


@quick
@given(rule_lists, amounts)
def test_an_error_never_allows(rules, amount):
    blind = gate(rules, amount, observed(order=OSError(), down=OSError()))
    assert STRICTNESS[blind.decision] >= STRICTNESS[gate(rules, amount).decision]


@quick
@given(rule_lists, rule_lists, amounts)
def test_an_ancestor_never_widens_a_decision(rules, ancestors_rules, amount):
    own = gate(rules, amount)
    narrowed = restrict(spec(ancestors_rules), own, PAY, FACTS, context())
    assert_no_wider(narrowed, own)
    assert narrowed.args == own.args
    if any(rule.kind == "may not" and outcome(rule, amount) for rule in ancestors_rules):
        assert narrowed.decision == "deny"
