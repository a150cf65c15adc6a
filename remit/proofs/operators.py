"""The operators and functions that the prover models, with the laws that each use of one brings."""

from collections.abc import Callable
from typing import Any

import z3

from remit.expressions.values import NUMBERS
from remit.proofs import loops, values
from remit.proofs.theory import TextTest, Theory, Wish, opaque
from remit.proofs.values import DAY, FAIL, FALSE, TRUE, Formula, Term, V, both, cases, either

TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": str.__contains__,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
}
COMPARISONS = {"==": values.equal, "<": values.less, "<=": values.at_most}


def apply(theory: Theory, function: str, args: list[Term], rest: Term) -> Term | None:
    """`rest` is the call as an opaque term. None: nothing more is known of it."""
    match function, args:
        case "==" | "<" | "<=", [a, b]:
            _as_times(theory, a, b)
            theory.compared.include(a)
            theory.compared.include(b)
            return COMPARISONS[function](a, b, rest)
        case "+" | "-", [a, b]:
            _as_times(theory, a, b)
            return (values.add if function == "+" else values.subtract)(a, b, _slip(theory, function, a, b), rest)
        case "*" | "/", [a, b]:
            return _scale(theory, function, a, b, rest)
        case "neg", [a]:
            return cases((V.is_Num(a), V.Num(-V.number(a))), (V.is_Fail(a), FAIL), otherwise=rest)
        case "size", [a]:
            theory.wish(Wish.ORDINARY, a, lambda: V.is_List(a))
            theory.law(z3.Implies(z3.And(V.is_Text(a), values.length(a) == 0), a == theory.constant("")))
            theory.measured.append(a)
            return values.size(a, rest)
        case "in", [a, b]:
            return _member(theory, a, b, rest)
        case "[]", [a, b]:
            return _index(theory, a, b, rest)
        case "contains" | "startsWith" | "endsWith", [a, b]:
            if isinstance(part := theory.literal_of(b), str):
                _text_test(theory, TextTest(function, a, part, rest == TRUE))
            return z3.If(both(V.is_Text, a, b), V.Bool(rest == TRUE), FAIL)
        case "date" | "timestamp", [a]:
            _as_time(theory, a, values.ALWAYS)
            counted = z3.And(function == "timestamp", z3.Or(V.is_Num(a), V.is_Other(a)), V.is_Time(rest))
            return z3.If(counted, rest, values.moment(a))
        case "days", [a]:
            whole = z3.And(V.is_Num(a), z3.IsInt(V.number(a)), values.within(V.number(a), 10**6))
            return cases(
                (whole, V.Span(V.number(a) * DAY)), (z3.And(V.is_Num(a), V.is_Span(rest)), rest), otherwise=FAIL
            )
        case "round", [a, *_]:
            theory.wish(Wish.ORDINARY, rest, lambda: z3.And(V.is_Num(a), rest == a))
            theory.law(z3.Or(rest == FAIL, both(V.is_Num, a, rest)))
        case "sum", [a]:
            theory.wish(Wish.ORDINARY, rest, lambda: _short_sum(theory, a, rest))
            theory.law(z3.Or(rest == FAIL, z3.And(V.is_List(a), V.is_Num(rest))))
    return None


def or_value(theory: Theory, of: Term, name: str, default: Term, rest: Term) -> Term:
    """`of.?name.orValue(default)`."""
    value = theory.field(of, theory.constant(name))
    present = z3.If(value == FAIL, default, value)
    return cases((V.is_Map(of), present), (V.is_Null(of), default), (V.is_Other(of), rest), otherwise=FAIL)


def _text_test(theory: Theory, test: TextTest) -> None:
    """Ties it to the other tests and to the constants: what ends with `@a.com` ends with `.com`."""

    def on(other: Term) -> Formula:
        if not isinstance(text := theory.literal_of(other), str):
            return values.ALWAYS
        return z3.Implies(test.subject == other, test.passes == TEXT_TESTS[test.function](text, test.part))

    theory.compared.state(on)
    for other in theory.text_tests:
        for one, two in ((test, other), (other, test)):
            if two.function in (one.function, "contains") and TEXT_TESTS[two.function](one.part, two.part):
                theory.law(z3.Implies(z3.And(one.subject == two.subject, one.passes), two.passes))
    theory.text_tests.append(test)


def _as_times(theory: Theory, a: Term, b: Term) -> None:
    _as_time(theory, a, V.is_Time(b))
    _as_time(theory, b, V.is_Time(a))


def _as_time(theory: Theory, a: Term, when: Formula) -> None:
    if a.get_id() not in theory.literals:
        theory.law(_parsing_laws(a))
        theory.read_as_times.append((a, when))


@values.template
def _parsing_laws(a: Term) -> Formula:
    time = values.parsed(V.text(a))
    return z3.Implies(V.is_Text(a), z3.And(z3.Or(V.is_Fail(time), V.is_Time(time)), values.well_formed(time)))


def _slip(theory: Theory, operator: str, a: Term, b: Term) -> Any:
    """How far the zone's clocks changed between two dates."""
    if theory.zone.key == "UTC":
        return z3.RealVal(0)
    slip = z3.Function(f"slip {operator}", V, V, z3.RealSort())(a, b)
    theory.law(values.within(slip, 2 * DAY))
    theory.wish(Wish.ORDINARY, slip, lambda: slip == 0)
    return slip


def _scale(theory: Theory, operator: str, a: Term, b: Term, rest: Term) -> Term:
    """Only a product with a constant is modelled."""
    if operator == "*" and a.get_id() in theory.literals:
        a, b = b, a
    factor = theory.literal_of(b)
    if type(factor) not in NUMBERS or not 0 < abs(factor) < values.EXACT:
        theory.law(z3.Or(rest == FAIL, V.is_Num(rest)))
        return z3.If(both(V.is_Num, a, b), rest, FAIL)
    exact = V.number(a) * values.real(factor) if operator == "*" else V.number(a) / values.real(factor)
    return z3.If(V.is_Num(a), V.Num(exact), FAIL)


def _member(theory: Theory, a: Term, among: Term, rest: Term) -> Term:
    def matches(other: Term) -> Term:
        return values.equal(a, other, opaque("p0 == p1", a, other))

    plain = both(values.is_json, a, among)
    listed = theory.contents_of(among)
    if isinstance(listed, list):
        found = V.Bool(z3.Or(*(matches(other) == TRUE for other in listed)))
    else:
        found = theory.unknown("in a list", a, among)
        loops.describe(theory, "exists", among, matches, found)
        theory.wish(Wish.ORDINARY, among, lambda: V.is_List(among))
    is_key = z3.Or(V.is_Text(a), V.is_Num(a))
    return cases(
        (either(V.is_Fail, a, among), FAIL),
        (z3.Not(values.is_container(among)), FAIL),
        (z3.Not(plain), rest),
        (V.is_List(among), found),
        (is_key, V.Bool(_entry(theory, among, a) != FAIL)),
        otherwise=FALSE,
    )


def _entry(theory: Theory, of: Term, key: Term) -> Term:
    known = theory.contents_of(of)
    if isinstance(known, dict):
        return cases(*((key == theory.constant(name), value) for name, value in known.items()), otherwise=FAIL)
    return theory.field(of, key)


def _index(theory: Theory, of: Term, key: Term, rest: Term) -> Term:
    known, literal = theory.contents_of(of), theory.literal_of(key)
    if isinstance(known, dict) and type(literal) in (int, str):
        return known.get(literal, FAIL)
    position = z3.simplify(z3.ToInt(V.number(key)))
    theory.indices.include(position)
    at = z3.And(V.is_Num(key), z3.IsInt(V.number(key)), values.in_range(of, position))
    return cases(
        (either(V.is_Fail, of, key), FAIL),
        (either(V.is_Other, of, key), rest),
        (at, theory.item(of, position)),
        (z3.And(V.is_Map(of), z3.Or(V.is_Text(key), V.is_Num(key))), _entry(theory, of, key)),
        otherwise=FAIL,
    )


def _short_sum(theory: Theory, of: Term, total: Term) -> Formula:
    items = [theory.item(of, z3.IntVal(index)) for index in range(loops.SHORT)]
    counted = [z3.If(values.length(of) > index, V.number(each), 0) for index, each in enumerate(items)]
    return z3.And(*map(V.is_Num, items), total == V.Num(z3.Sum(counted)))
