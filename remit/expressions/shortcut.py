"""Settling a rule by its plain comparisons, where no reading of the values could settle it otherwise.

Most rules compare a field with a number, a word or another field. That needs no budget and no second reading. A
shortcut only ever says true or false. Whatever might fail, or turn on a spelling, it leaves to the full evaluation.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from remit.expressions.charges import FREE
from remit.expressions.errors import ExpressionError, Fault
from remit.expressions.nesting import chain
from remit.expressions.parser import parse
from remit.expressions.program import Names, program_for
from remit.expressions.respelling import NUMERALS
from remit.expressions.tree import Call, Literal, Name, Node, Select
from remit.model.base import JsonObject

Shortcut = Callable[[Names], bool | None]  # None: it can't say
Reader = Callable[[Names], Any]

UNREADABLE = (Fault, KeyError, TypeError)  # what a shortcut raises for a name or a field that is not there
LONGEST_TEXT = 1000  # so that all that an expression has room to compare is far within its budget
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
PLAIN_NUMBERS = frozenset([int, float])


def shortcut(sources: Sequence[str], bound: JsonObject) -> Shortcut:
    """For the readings of one expression, the certain one first. Where it answers, each of them has that answer."""
    try:
        for source in sources:
            program_for(source)
    except (ExpressionError, RecursionError):
        return _unsure
    return _test([parse(source) for source in sources], bound)


def _unsure(names: Names) -> None:
    return None


def _test(readings: Sequence[Node], bound: JsonObject) -> Shortcut:
    node = readings[0]
    match node:
        case Call("&&" | "||" as joiner):
            chains = [chain(one, joiner) for one in readings]
            if all(len(terms) == len(chains[0]) for terms in chains):
                return _logic([_test(terms, bound) for terms in zip(*chains, strict=True)], settling=joiner == "||")
        case Call("!"):
            negated = [one.args[0] for one in readings if isinstance(one, Call) and one.function == "!"]
            if len(negated) == len(readings):
                return _negation(_test(negated, bound))
        case Call(function, (left, right)) if function in ("==", "!=", *ORDERS):
            as_numerals = Call(function, tuple(Call("_read", (side, Literal(NUMERALS))) for side in (left, right)))
            first, second = _reader(left, bound), _reader(right, bound)
            if first and second and function in ORDERS and set(readings) == {node}:
                return _ordering(first, second, ORDERS[function])
            if first and second and function not in ORDERS and set(readings) <= {node, as_numerals}:
                return _equality(first, second, same=function == "==")
        case _ if (reader := _reader(node, bound)) and set(readings) == {node}:
            return lambda names: value if type(value := reader(names)) is bool else None
    return _unsure


def _reader(node: Node, bound: JsonObject) -> Reader | None:
    match node:
        case Literal(value):
            return lambda names: value
        case Name(name) if name in bound:
            return lambda names: bound[name]
        case Name(name):
            return operator.itemgetter(name)
        case Select(Name(name), field) if name not in bound:
            return lambda names: names[name][field]
        case Select(operand, field) if whole := _reader(operand, bound):
            return lambda names: whole(names)[field]
    return None


def _logic(terms: list[Shortcut], *, settling: bool) -> Shortcut:
    """It stops at the first term that it can't say, which might use up the budget before a later one is reached."""
    neutral = not settling

    def test(names: Names) -> bool | None:
        for term in terms:
            if (value := term(names)) is not neutral:
                return value
        return neutral

    return test


def _negation(inner: Shortcut) -> Shortcut:
    return lambda names: None if (value := inner(names)) is None else not value


def _ordering(first: Reader, second: Reader, compare: Callable[[Any, Any], bool]) -> Shortcut:
    def test(names: Names) -> bool | None:
        left, right = first(names), second(names)
        return compare(left, right) if type(left) in PLAIN_NUMBERS and type(right) in PLAIN_NUMBERS else None

    return test


def _equality(first: Reader, second: Reader, *, same: bool) -> Shortcut:
    """`same` is its answer for equal values. Reading numerals matters only between text and a number or a boolean."""
    different = not same

    def test(names: Names) -> bool | None:
        left, right = first(names), second(names)
        kind, other = type(left), type(right)
        if kind is str and other is str:
            if len(left) > LONGEST_TEXT or len(right) > LONGEST_TEXT:
                return None
            return same if left == right else different
        if (kind in PLAIN_NUMBERS and other in PLAIN_NUMBERS) or (kind is bool and other is bool):
            return same if left == right else different
        if (left is None and _is_plain(right)) or (right is None and _is_plain(left)):
            return same if left is right else different
        return None

    return test


def _is_plain(value: Any) -> bool:
    return len(value) <= LONGEST_TEXT if type(value) is str else type(value) in FREE
