"""A rule that is settled by its plain comparisons has the outcome that evaluating each of its readings gives."""

from collections import Counter
from random import Random

import pytest

from remit.expressions import budget
from remit.expressions.shortcut import LONGEST_TEXT
from remit.gate import call_scope
from remit.gate.call_scope import CallScope
from remit.model.tools import ToolSpec
from tests.support.contracts import context, contract, expr, fact, observed

ID = "6f9619ff-8b86-d011-b42d-00c04fc964ff"
NUMBERS = [0, 1, 42, 42.0, 0.1, -0.0, 2**53 + 1, float(2**53)]
TEXTS = [
    "a",
    "A",
    "",
    "42",
    "42.0",
    " 42",
    "1",
    "true",
    "TRUE",
    str(2**53 + 1),
    ID,
    ID.upper(),
    "2026-03-02",
    "20260302",
]
VALUES = [*NUMBERS, *TEXTS, "x" * (LONGEST_TEXT + 1), True, False, None, [42], ["42"], {"a": 42}, {"a": "42"}]
FIELDS = {
    "any": {},
    "text": {"type": "string"},
    "number": {"type": "number"},
    "id": {"type": "string", "format": "uuid"},
    "day": {"type": "string", "format": "date"},
    "lowered": {"type": "string"},
    "checked": {"type": "string"},
}
CONVERTS = {"lowered": ("lower",), "checked": ("custom",)}
TOOL = ToolSpec(name="pay", kind="effect", parameters={"properties": FIELDS}, converts=CONVERTS)
PATHS = [
    *(f"args.{name}" for name in FIELDS),
    "order.a",
    "order.b",
    "order.b.a",
    "inputs.a",
    "limit",
    "limit.a",
    "flag",
]
OTHERS = ["42", "0.1", "'42'", "'a'", "'true'", "true", "null", "order.missing", "down.a", "now", "size(args.text)"]


def source_from(random, depth=2):
    def side():
        return random.choice(PATHS if random.random() < 0.7 else OTHERS)

    kind = random.random()
    if depth and kind < 0.4:
        return f"({source_from(random, depth - 1)} {random.choice(['&&', '||'])} {source_from(random, depth - 1)})"
    if depth and kind < 0.5:
        return f"!({source_from(random, depth - 1)})"
    return (
        side() if kind > 0.93 else f"{side()} {random.choice(['==', '==', '!=', '!=', '<', '<=', '>', '>='])} {side()}"
    )


def outcomes(seed):
    """A contract of its own each time, since what is compiled is kept with the contract."""
    random, spec = Random(seed), contract(tools=[TOOL], facts=[fact("order"), fact("flag"), fact("down")])
    for _ in range(150):
        rule = expr(source_from(random), limit=random.choice(VALUES))
        for _ in range(40):
            few = random.sample(random.choice([VALUES, VALUES, TEXTS, NUMBERS]), 3)
            a, b, c, flag, *given = random.choices(few, k=4 + len(FIELDS))
            facts = observed(order={"a": a, "b": b}, flag=flag, down=OSError())
            args = dict(zip(FIELDS, given, strict=True))
            yield rule.source, few, CallScope(spec, facts, context(inputs={"a": c}), TOOL, args).test(rule)


def test_a_shortcut_changes_no_outcome_and_no_reason(monkeypatch):
    real, answers = call_scope.shortcut, Counter()

    def counted(sources, bound):
        quick = real(sources, bound)

        def test(names):
            answers[answer := quick(names)] += 1
            return answer

        return test

    monkeypatch.setattr(call_scope, "shortcut", counted)
    settled = list(outcomes(1))
    monkeypatch.setattr(call_scope, "shortcut", lambda sources, bound: lambda names: None)
    assert settled == list(outcomes(1))
    assert min(answers[True], answers[False], answers[None]) > 300


def outcome_of(source, **order):
    spec = contract(tools=[TOOL], facts=[fact("order")])
    return CallScope(spec, observed(order=order), context(), TOOL, {}).test(expr(source))


@pytest.mark.parametrize(("a", "b"), [("42", 42), (42, "42.0"), ("true", True)])
def test_values_that_may_be_one_are_left_to_the_full_evaluation(a, b):
    assert "depends on the type or the spelling" in outcome_of("order.a == order.b", a=a, b=b).reason


def test_a_term_that_uses_up_the_budget_is_not_passed_over(monkeypatch):
    monkeypatch.setattr(budget, "MAX_STEPS", 1000)
    outcome = outcome_of("order.items.all(item, item > 0) && order.total > 5", items=[1] * 1000, total=0)
    assert "steps" in outcome.reason


@pytest.mark.parametrize(("name", "given"), [("id", ID), ("lowered", "ana"), ("checked", "ana")])
def test_text_that_is_read_as_its_argument_is_left_to_the_full_evaluation(name, given):
    spec = contract(tools=[TOOL], facts=[fact("order")])
    scope = CallScope(spec, observed(order={"a": given.upper()}), context(), TOOL, {name: given})
    outcome = scope.test(expr(f"args.{name} == order.a"))
    assert "the spelling" in outcome.reason if name == "checked" else outcome is True
