"""The values of expressions as one Z3 sort, and what the operators do to them.

`Other` stands for every value that the prover does not model: bytes, optionals, types and whole numbers past 2^53. An
operator takes a `rest` term, of which nothing is known, for its result in such a case.
"""

import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import z3

Term: TypeAlias = Any  # of the sort V
Formula: TypeAlias = Any  # a Z3 boolean

# Python may collect a term on any thread, outside the prover's lock.
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())

Ref = z3.DeclareSort("Ref")  # which list, map or other thing
Words = z3.DeclareSort("Words")  # which text; Z3's own strings make every question many times slower
_sort = z3.Datatype("V")
_sort.declare("Fail")
_sort.declare("Null")
_sort.declare("Bool", ("truth", z3.BoolSort()))
_sort.declare("Num", ("number", z3.RealSort()))
_sort.declare("Text", ("text", Words))
_sort.declare("Time", ("instant", z3.RealSort()), ("whole_day", z3.BoolSort()))
_sort.declare("Span", ("seconds", z3.RealSort()))
_sort.declare("List", ("list", Ref))
_sort.declare("Map", ("map", Ref))
_sort.declare("Other", ("other", Ref))
V = _sort.create()

FAIL, NULL, TRUE, FALSE = V.Fail, V.Null, V.Bool(True), V.Bool(False)
ALWAYS = z3.BoolVal(True)
READ = "read "  # begins the name of a function that stands for a tool's answer; no expression can spell it

field = z3.Function("field", V, V, V)  # of a map, by key; FAIL where it has none
item = z3.Function("item", V, z3.IntSort(), V)  # of a list; or of a map, one of its keys
length = z3.Function("length", V, z3.IntSort())  # of a list, a map or text
only_json = z3.Function("only_json", V, z3.BoolSort())  # of a list or a map
parsed = z3.Function("parsed", Words, V)  # text as a timestamp

EXACT = 2**53
LARGEST = int(sys.float_info.max)
DAY = 86_400
FIRST_INSTANT, LAST_INSTANT = -62_135_596_800, 253_402_300_800  # the years 1 to 9999
LONGEST_SPAN = 10**12


def real(number: float | Fraction) -> Any:
    """A double stands for the decimal that it is written as."""
    return z3.RealVal(str(Fraction(str(number))))


def within(number: Any, bound: Any) -> Formula:
    return z3.And(-bound <= number, number <= bound)


def template(build: Callable[..., Any]) -> Callable[..., Any]:
    """Builds the term once and substitutes into it, which is many times faster than building it again in Python."""

    @cache
    def pattern(*sorts: Any) -> Any:
        return build(*(z3.Var(index, sort) for index, sort in enumerate(sorts)))

    return lambda *terms: z3.substitute_vars(pattern(*(term.sort() for term in terms)), *terms)


def cases(*branches: tuple[Formula, Term], otherwise: Term) -> Term:
    for when, then in reversed(branches):
        otherwise = z3.If(when, then, otherwise)
    return otherwise


def both(kind: Any, a: Term, b: Term) -> Formula:
    return z3.And(kind(a), kind(b))


def either(kind: Any, a: Term, b: Term) -> Formula:
    return z3.Or(kind(a), kind(b))


def is_container(a: Term) -> Formula:
    return z3.Or(V.is_List(a), V.is_Map(a))


@template
def is_json(a: Term) -> Formula:
    """JSON all the way down, or a failure."""
    return z3.If(is_container(a), only_json(a), z3.Not(z3.Or(V.is_Time(a), V.is_Span(a), V.is_Other(a))))


@template
def well_formed(a: Term) -> Formula:
    return z3.And(
        z3.Implies(V.is_Time(a), z3.And(V.instant(a) >= FIRST_INSTANT - DAY, V.instant(a) <= LAST_INSTANT + DAY)),
        z3.And(length(a) >= 0, length(a) < 2**40),
    )


@template
def in_range(a: Term, index: Any) -> Formula:
    return z3.And(V.is_List(a), index >= 0, index < length(a))


@template
def moment(a: Term) -> Term:
    return cases((V.is_Time(a), a), (V.is_Text(a), parsed(V.text(a))), otherwise=FAIL)


@template
def are_times(a: Term, b: Term) -> Formula:
    """Two timestamps, or one and text, which is then read as one."""
    return z3.And(either(V.is_Time, a, b), *(z3.Or(V.is_Time(x), V.is_Text(x)) for x in (a, b)))


def _on_times(a: Term, b: Term, result: Callable[[Any, Any], Term]) -> Term:
    first, second = moment(a), moment(b)
    return z3.If(both(V.is_Time, first, second), result(V.instant(first), V.instant(second)), FAIL)


@template
def negation(a: Term) -> Term:
    return z3.If(V.is_Bool(a), V.Bool(z3.Not(V.truth(a))), FAIL)


@template
def conjunction(a: Term, b: Term) -> Term:
    return cases((z3.Or(a == FALSE, b == FALSE), FALSE), (z3.And(a == TRUE, b == TRUE), TRUE), otherwise=FAIL)


@template
def disjunction(a: Term, b: Term) -> Term:
    return cases((z3.Or(a == TRUE, b == TRUE), TRUE), (z3.And(a == FALSE, b == FALSE), FALSE), otherwise=FAIL)


@template
def choice(test: Term, yes: Term, no: Term) -> Term:
    return cases((test == TRUE, yes), (test == FALSE, no), otherwise=FAIL)


@template
def equal(a: Term, b: Term, rest: Term) -> Term:
    def same_instant(x: Any, y: Any) -> Term:
        return z3.If(z3.Or(x < FIRST_INSTANT, y < FIRST_INSTANT), rest, V.Bool(x == y))

    alike = z3.Or(both(V.is_List, a, b), both(V.is_Map, a, b))
    deeply = cases(
        (length(a) != length(b), FALSE),
        (length(a) == 0, TRUE),
        (both(only_json, a, b), V.Bool(z3.Or(a == b, rest == TRUE))),
        otherwise=rest,
    )
    return cases(
        (either(V.is_Fail, a, b), FAIL),
        (either(V.is_Null, a, b), V.Bool(a == b)),
        (either(V.is_Other, a, b), rest),
        (are_times(a, b), _on_times(a, b, same_instant)),
        (alike, deeply),
        otherwise=V.Bool(a == b),
    )


def _ordering(compare: Callable[[Any, Any], Formula]) -> Callable[..., Term]:
    """The order of two texts is left to `rest`."""

    def build(a: Term, b: Term, rest: Term) -> Term:
        return cases(
            (both(V.is_Num, a, b), V.Bool(compare(V.number(a), V.number(b)))),
            (both(V.is_Span, a, b), V.Bool(compare(V.seconds(a), V.seconds(b)))),
            (are_times(a, b), _on_times(a, b, lambda x, y: V.Bool(compare(x, y)))),
            (z3.Or(both(V.is_Text, a, b), both(V.is_Bool, a, b)), V.Bool(rest == TRUE)),
            (z3.And(either(V.is_Other, a, b), z3.Not(either(V.is_Fail, a, b))), rest),
            otherwise=FAIL,
        )

    return template(build)


less = _ordering(lambda x, y: x < y)
at_most = _ordering(lambda x, y: x <= y)


def _moved(a: Term, seconds: Any, slip: Any, rest: Term) -> Term:
    """A date moves by calendar days, so a clock change can put it off by `slip`."""
    stays_day = z3.And(V.whole_day(a), z3.IsInt(seconds / DAY))
    to = V.instant(a) + seconds + z3.If(stays_day, slip, 0)
    starts_inside = z3.Or(stays_day, z3.Not(V.whole_day(a)), V.instant(a) >= FIRST_INSTANT)
    inside = z3.And(starts_inside, to > FIRST_INSTANT + DAY, to < LAST_INSTANT - DAY)
    return z3.If(z3.Or(inside, z3.Not(V.is_Fail(rest))), V.Time(to, stays_day), FAIL)


def _span(seconds: Any, rest: Term) -> Term:
    return z3.If(z3.Or(within(seconds, LONGEST_SPAN), rest != FAIL), V.Span(seconds), FAIL)


@template
def add(a: Term, b: Term, slip: Any, rest: Term) -> Term:
    return cases(
        (both(V.is_Num, a, b), V.Num(V.number(a) + V.number(b))),
        (both(V.is_Text, a, b), z3.If(V.is_Text(rest), rest, FAIL)),
        (both(V.is_Span, a, b), _span(V.seconds(a) + V.seconds(b), rest)),
        (z3.And(V.is_Time(a), V.is_Span(b)), _moved(a, V.seconds(b), slip, rest)),
        (z3.And(V.is_Span(a), V.is_Time(b)), _moved(b, V.seconds(a), slip, rest)),
        (z3.Or(both(V.is_List, a, b), both(V.is_Other, a, b)), rest),
        otherwise=FAIL,
    )


@template
def subtract(a: Term, b: Term, slip: Any, rest: Term) -> Term:
    by_calendar = z3.If(both(V.whole_day, moment(a), moment(b)), slip, 0)
    return cases(
        (both(V.is_Num, a, b), V.Num(V.number(a) - V.number(b))),
        (both(V.is_Span, a, b), _span(V.seconds(a) - V.seconds(b), rest)),
        (z3.And(V.is_Time(a), V.is_Span(b)), _moved(a, -V.seconds(b), slip, rest)),
        (are_times(a, b), _on_times(a, b, lambda x, y: V.Span(x - y + by_calendar))),
        otherwise=FAIL,
    )


@template
def size(a: Term, rest: Term) -> Term:
    return cases(
        (z3.Or(is_container(a), V.is_Text(a)), V.Num(z3.ToReal(length(a)))),
        (V.is_Other(a), rest),
        otherwise=FAIL,
    )


class Reads:
    """The reads within a term, by id."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Term, frozenset[int]]] = {}

    def __call__(self, term: Term) -> frozenset[int]:
        # With no recursion, since a fact's term is as deep as the steps that may change it are many.
        pending: list[tuple[Term, list[Term] | None]] = [(term, None)]
        while pending:
            part, children = pending.pop()
            if (key := part.get_id()) in self._known:
                continue
            if children is None:
                children = part.children()
                pending += [(part, children), *((child, None) for child in children)]
            else:
                own = frozenset([key] if part.decl().name().lstrip("'\"").startswith(READ) else [])
                self._known[key] = (part, own.union(*(self._known[child.get_id()][1] for child in children)))
        return self._known[term.get_id()][1]


def bearing_on(claim: Formula, known: Sequence[Formula]) -> list[Formula]:
    """The formulas that share a read with the claim, however indirectly, and those that have none."""
    reads = Reads()
    reached = reads(claim)
    while (further := reached.union(*(reads(each) for each in known if reads(each) & reached))) != reached:
        reached = further
    return [each for each in known if reads(each) <= reached]
