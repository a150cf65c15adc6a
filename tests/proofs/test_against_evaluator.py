"""The prover against the real evaluator, on generated expressions and facts."""

import os
from datetime import timedelta

import pytest
import z3
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remit.expressions import Scope
from remit.model.contract import Input, InputType
from remit.proofs.search import find_example
from remit.proofs.theory import Theory
from remit.proofs.translate import FAILED, evaluate
from remit.proofs.values import FAIL, V, length
from remit.proofs.witness import LONGEST_LIST
from remit.proofs.world import Place
from tests.support.contracts import NOW, condition, context, contract, fact, observed

EXAMPLES = int(os.environ.get("REMIT_PROPERTY_EXAMPLES", "60"))
quick = settings(
    max_examples=EXAMPLES, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

NUMBERS = [0, 1, 2, -1, 0.1, 0.2, 0.3, 2.5, 100, 2**53 - 1, 1e16, 1.7e308, 5e-324]
TEXTS = ["", "a", "ab", "2026-03-02", "2026-03-29", "2026-03-02T12:00:00Z", "9999-12-31"]
scalars = st.sampled_from([None, True, False, *NUMBERS, *TEXTS])
records = st.dictionaries(st.sampled_from("xy"), scalars | st.lists(scalars, max_size=2), max_size=2)
fact_values = records | records | scalars | st.lists(scalars | records, max_size=3) | st.just(OSError())

atoms = st.sampled_from(["a.x", "a.x", "a.y", "b.x", "a", "b", "inputs.n"]) | st.sampled_from(
    [*map(repr, NUMBERS), *map(repr, TEXTS), "null", "true", "[]", "now", "days(1)", "9007199254740993"]
)
VALUE_FORMS = [
    *(f"({{0}} {operator} {{1}})" for operator in "++--*/%"),
    "-({0})",
    "size({0})",
    "round({0}, 2)",
    "date({0})",
    "(date({0}) + days(30))",
    "(date({0}) - date({1}))",
    "days({0})",
    "[{0}, {1}]",
    "{{'x': {0}}}",
    "({0})[{1}]",
    "({0}).x",
    "({0}).?x.orValue({1})",
    "({0}).map(v, v + {1})",
    "({0}).filter(v, v > {1})",
    "sum({0})",
    "int({0})",
    "cel.bind(w, {0}, w * 2)",
    "({0} == null ? {1} : {0})",
]
TEST_FORMS = [
    *(f"{{0}} {operator} {{1}}" for operator in ("==", "==", "!=", "<", "<=", ">", ">=", "in")),
    "{0}",
    "has(({0}).x)",
    "({0}).all(v, v > {1})",
    "({0}).exists(v, v == {1})",
    "({0}).exists_one(v, v == {1})",
    "({0}).startsWith('a')",
    "({0}).endsWith('b')",
    "({0}).contains({1})",
]
LOGIC_FORMS = ["({0}) && ({1})", "({0}) || ({1})", "!({0})"]


def filled(forms, parts):
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


expressions = st.recursive(atoms, lambda parts: filled(VALUE_FORMS, parts), max_leaves=3)
tests = st.recursive(filled(TEST_FORMS, expressions), lambda parts: filled(LOGIC_FORMS, parts), max_leaves=3)
worlds = st.tuples(fact_values, fact_values, st.sampled_from([0, 1, 0.1, 100]))


def spec(timezone="UTC"):
    inputs = (Input(text="n", name="n", type=InputType(kind="number")),)
    facts = [fact("a", args={"id": "1"}), fact("b", args={"id": "2"})]
    return contract(facts=facts, inputs=inputs, timezone=timezone)


def holds(source, a, b, n, now=NOW):
    return Scope(spec(), observed(a=a, b=b), context(inputs={"n": n}, now=now)).holds(condition(source)) is True


def term_of(theory, value):
    return FAIL if value is FAILED else theory.constant(value)


@settings(quick, max_examples=EXAMPLES * 4)
@given(expressions | tests, worlds, st.sampled_from(["UTC", "Europe/London"]))
def test_the_prover_never_rules_out_what_the_evaluator_gives(source, world, timezone):
    place = Place.entry(spec(timezone))
    theory, (a, b, n) = place.theory, (FAILED if isinstance(value, OSError) else value for value in world)
    names = {"a": a, "b": b, "inputs": {"n": n}, "now": NOW}
    real = evaluate(theory, source, names)
    term = place.value(condition(source).check)
    pinned = [place.name(name) == term_of(theory, value) for name, value in names.items()]
    assert theory.ask(*pinned, term == term_of(theory, real)) != "impossible"


@quick
@given(tests, tests, st.sampled_from(["{1}", "({0}) || ({1})", "!(!({0}))"]), st.lists(worlds, min_size=8, max_size=8))
def test_nothing_proved_is_falsified_and_every_counterexample_is_one(premise, other, form, samples):
    claim, place = form.format(premise, other), Place.entry(spec())
    gap = [place.holds(condition(premise)), z3.Not(place.holds(condition(claim)))]
    if place.theory.ask(*gap) == "impossible":
        assert all(holds(claim, *world) for world in samples if holds(premise, *world))
    elif example := find_example(place.theory, gap):
        a, b = (OSError() if value is FAILED else value for value in map(example.json, map(place.name, "ab")))
        now = example.value(place.state.now) if "now" in premise + claim else NOW
        world = (a, b, example.json(place.inputs)["n"], now)
        assert holds(premise, *world)
        assert not holds(claim, *world)


def gap_between(premise, claim):
    start = Place.entry(spec())
    later = start.at(start.state.later())
    return start, later, [start.holds(condition(premise)), z3.Not(later.holds(condition(claim)))]


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("a.x == 'paid'", "a != null"),
        ("a.x == 'paid'", "a.x != 'open'"),
        ("a.x == 'paid'", "a.x in ['paid', 'sent']"),
        ("a.x in ['paid', 'sent']", "a.x != 'open'"),
        ("a.x == 'paid'", "has(a.x) && 'x' in a && size(a.x) > 0"),
        ("a.x >= 100", "a.x > 0.5"),
        ("a.x > 1e308", "a.x * 2 > 0"),
        ("a.x == 0.1 && b.x == 0.2", "a.x + b.x == 0.3"),
        ("a.x == 1e16", "a.x + 1 > a.x"),
        ("a.x > 0 && a.x < 100", "a.x + 1 > 1 || a.x + 1 == 1"),
        ("a.x <= 50", "a.x < -1e300 || a.x * 2 <= 100"),
        ("size(a) > 0", "size(a) >= 1 && a != []"),
        ("a == []", "size(a) == 0 && a.all(v, v.x)"),
        ("a.x == false", "!a.x"),
        ("a.x && b.x", "b.x && a.x"),
        ("b.x", "1 / 0 > 0 || b.x"),
        ("a.x == b.x && round(a.x, 2) == 5 && b.x > 0", "round(b.x, 2) == 5"),
        ("a.all(v, v.x > 5) && size(a) > 0 && a[0].x < 9", "a.exists(w, w.x > 1)"),
        ("a.all(v, v.x == 1)", "a.all(w, w.x == 1)"),
        ("'k' in a && a[0] != 'k' && size(a.filter(v, v == 'k')) < 9", "size(a) > 0"),
        ("a.x.endsWith('@example.com')", "a.x.contains('example') && a.x != ''"),
        ("a.x < now", "a.x < now"),
        ("date(a.x) + days(60) < now", "date(a.x) + days(30) < now"),
        ("a.?x.orValue(0) > 1", "a.x > 0"),
    ],
)
def test_ordinary_reasoning_is_proved(premise, claim):
    start, _, gap = gap_between(premise, claim)
    answer = start.theory.ask(*gap)
    assert answer == "impossible"


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("a != null", "a.x == 1 || a.x != 1"),
        ("a.x != null", "a.x > 0 || a.x <= 0"),
        ("a.x != true", "!a.x"),
        ("a.x > 0", "a.x >= 1"),
        ("a.x == 0.1 && b.x == 0.2", "a.x + b.x > 0.3"),
        ("a.x > now", "a.x > now"),
        ("a.x == 1", "b.x == 1"),
        ("a.exists(v, v.x > 1)", "a.all(v, v.x > 1)"),
        ("sum(a.map(v, v.x)) <= 200", "sum(a.map(v, v.x)) <= 100"),
        ("size(a.filter(v, v.x)) < 2", "size(a.filter(v, v.x)) == 0"),
        ("round(a.x, 2) <= 200", "round(a.x, 2) <= 100"),
        ("a.x.endsWith('.com')", "a.x.endsWith('@example.com')"),
        ("size(a.x) < 9 && a.x.startsWith('k')", "size(a.x) < 3"),
        ("date(a.x) + days(30) < now", "date(a.x) + days(60) < now"),
    ],
)
def test_false_reasoning_gets_a_real_counterexample(premise, claim):
    start, later, gap = gap_between(premise, claim)
    example = find_example(start.theory, gap)
    a, b = (example.json(start.name(name)) if name + "." in premise + claim else None for name in "ab")
    first, second = (example.value(place.state.now) for place in (start, later))
    assert second - first >= timedelta(0)
    assert holds(premise, a, b, 0, first)
    assert not holds(claim, a, b, 0, second)


def test_an_example_can_be_shown_whatever_the_model_makes_of_a_value_that_it_does_not_rest_on():
    theory = Theory("UTC")
    spare = theory.json("spare")
    found = find_example(theory, [V.is_List(spare), length(spare) > LONGEST_LIST])
    assert found.json(spare) is None
