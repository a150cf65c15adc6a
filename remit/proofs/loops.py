"""What is known of a loop over a list, or over a map's keys."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import z3

from remit.proofs.theory import Theory, Wish
from remit.proofs.values import (
    FAIL,
    FALSE,
    TRUE,
    Formula,
    Term,
    V,
    conjunction,
    disjunction,
    is_container,
    is_json,
    length,
    template,
)

SHORT = 2  # the most items that a list in an example has, where that is enough

Body = Callable[[Term], Term]


def describe(theory: Theory, kind: str, over: Term, body: Body, result: Term) -> None:
    """States the laws that tie `result` to the body's value on each item."""
    theory.law(z3.Or(is_container(over), result == FAIL))
    theory.wish(Wish.ORDINARY, result, lambda: V.is_List(over))

    def on(index: Any) -> Term:
        return body(theory.item(over, index))

    if kind in ("all", "exists") and isinstance(listed := theory.contents_of(over), list):
        join, empty = (conjunction, TRUE) if kind == "all" else (disjunction, FALSE)
        theory.law(z3.Or(over == FAIL, result == reduce(join, map(body, listed), empty)))
        return
    theory.indices.include(z3.IntVal(0))
    if kind in ("all", "exists"):
        _quantifier(theory, over, on, result, *((FALSE, TRUE) if kind == "all" else (TRUE, FALSE)))
    elif kind == "map":
        _mapping(theory, over, on, result)
    elif kind == "filter":
        _filter(theory, over, body, on, result)


@template
def _visits(over: Term, index: Any) -> Formula:
    return z3.And(is_container(over), index >= 0, index < length(over))


def _some(theory: Theory, over: Term, when: Formula, statement: Callable[[Any], Formula]) -> None:
    index = theory.index(over)
    theory.law(z3.Implies(z3.And(is_container(over), when), z3.And(_visits(over, index), statement(index))))


def _every(theory: Theory, over: Term, statement: Callable[[Any], Formula]) -> None:
    theory.indices.state(lambda index: z3.Implies(_visits(over, index), statement(index)), theory.reads(over))


def _quantifier(theory: Theory, over: Term, on: Body, result: Term, settling: Term, neutral: Term) -> None:
    def explains(value: Term) -> Formula:
        return z3.If(result == FAIL, z3.Not(V.is_Bool(value)), value == settling)

    def agrees(value: Term) -> Formula:
        return z3.And(
            z3.Implies(value == settling, result == settling), z3.Implies(result == neutral, value == neutral)
        )

    theory.law(z3.Or(result == FAIL, V.is_Bool(result)))
    _some(theory, over, result != neutral, lambda index: explains(on(index)))
    _every(theory, over, lambda index: agrees(on(index)))


def _mapping(theory: Theory, over: Term, on: Body, result: Term) -> None:
    theory.law(z3.Or(result == FAIL, z3.And(V.is_List(result), length(result) == length(over))))
    _some(theory, over, result == FAIL, lambda index: on(index) == FAIL)
    _every(theory, over, lambda index: z3.Or(result == FAIL, theory.item(result, index) == on(index)))


def _filter(theory: Theory, over: Term, body: Body, on: Body, result: Term) -> None:
    def counts(value: Term) -> Formula:
        return z3.Or(result == FAIL, value == FALSE, z3.And(value == TRUE, length(result) > 0))

    def is_exact_when_short() -> Formula:
        first, second = (z3.And(length(over) > index, on(z3.IntVal(index)) == TRUE) for index in range(SHORT))
        source, kept = ([theory.item(of, z3.IntVal(index)) for index in range(SHORT)] for of in (over, result))
        size = length(result) == z3.If(first, 1, 0) + z3.If(second, 1, 0)
        return z3.And(size, kept[0] == z3.If(first, source[0], source[1]), kept[1] == source[1])

    fits = z3.And(V.is_List(result), length(result) <= length(over), z3.Implies(is_json(over), is_json(result)))
    theory.law(z3.Or(result == FAIL, fits))
    _some(theory, over, result == FAIL, lambda index: z3.Not(V.is_Bool(on(index))))
    _some(theory, over, z3.And(result != FAIL, length(result) > 0), lambda index: on(index) == TRUE)
    _every(theory, over, lambda index: counts(on(index)))
    _every(theory, result, lambda index: body(theory.item(result, index)) == TRUE)
    theory.wish(Wish.ORDINARY, result, is_exact_when_short)
