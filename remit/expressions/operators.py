"""CEL's strict operators, over one kind of number. Each takes the project's zone, for text that stands for a time."""

import operator
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from typing import Any

from remit.expressions.arithmetic import comparable, divide, exact, kept, remainder
from remit.expressions.errors import Misfit
from remit.expressions.values import (
    NUMBERS,
    Day,
    Maybe,
    Numeral,
    instant,
    is_wide,
    moment,
    unsuited,
    whole,
)
from remit.model.numbers import long_decimal

ORDERED = (str, bool, bytes, timedelta)

Binary = Callable[[Any, Any, tzinfo], Any]


def equal(left: Any, right: Any, zone: tzinfo) -> bool:
    kind = type(left)
    if kind is type(right):
        if kind is str:
            return left == right  # type: ignore[no-any-return]
        if kind is list:
            return len(left) == len(right) and all(equal(a, b, zone) for a, b in zip(left, right, strict=True))
        if kind is dict:
            # In order of key, or which of a difference and a failure comes first would depend on how a map was built.
            return left.keys() == right.keys() and all(equal(left[k], right[k], zone) for k in sorted(left, key=str))
        if kind is Maybe:
            return left.present == right.present and equal(left.value, right.value, zone)
        return bool(left == right)
    if kind in NUMBERS and type(right) in NUMBERS:
        return bool(comparable(left) == comparable(right) if Fraction in (kind, type(right)) else left == right)
    if kind is Numeral:
        return equal(left.text, right, zone) or equal(left.value, right, zone)
    if type(right) is Numeral:
        return equal(right, left, zone)
    if _are_wide(left, right):
        return int(left) == int(right)
    if {kind, type(right)} == {Fraction, str}:  # a number that no double holds equals its digits
        number, text = (left, right) if kind is Fraction else (right, left)
        return bool(long_decimal(text) == number)
    return _are_times(left, right) and instant(moment(left, zone)) == instant(moment(right, zone))


def _are_wide(left: Any, right: Any) -> bool:
    """Two integers too large for a double, whether each is written as a number or as digits."""
    return is_wide(left) and is_wide(right)


def _are_times(left: Any, right: Any) -> bool:
    """Two timestamps, or one and text."""
    if isinstance(left, datetime):
        return isinstance(right, datetime | str)
    return isinstance(right, datetime) and isinstance(left, str)


def _ordering(compare: Callable[[Any, Any], bool]) -> Binary:
    def apply(left: Any, right: Any, zone: tzinfo) -> bool:
        kind = type(left)
        if kind in NUMBERS and type(right) in NUMBERS:
            if kind is Fraction or type(right) is Fraction:
                return compare(comparable(left), comparable(right))
            return compare(left, right)
        if _are_wide(left, right):
            return compare(int(left), int(right))
        if kind is type(right) and kind in ORDERED:
            return compare(left, right)
        if _are_times(left, right):
            return compare(moment(left, zone), moment(right, zone))
        raise unsuited(left, right)

    return apply


def member(item: Any, among: Any, zone: tzinfo) -> bool:
    if type(among) is dict and type(item) in (str, bool, *NUMBERS):
        if is_wide(item):
            return int(item) in among or str(item) in among
        return type(item) is not bool and item in among
    if type(among) is not list:
        raise unsuited(item, among)
    if type(item) is str and item in among:
        return True
    return any(equal(item, other, zone) for other in among)


def add(left: Any, right: Any, zone: tzinfo) -> Any:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return kept(exact(left) + exact(right))
    if type(left) is type(right) and type(left) in (str, list, bytes):
        return left + right
    if type(left) is timedelta and isinstance(right, datetime | timedelta):
        left, right = right, left
    if type(right) is timedelta and isinstance(left, datetime | timedelta):
        # Whole days move a date along the calendar, so that a clock change can't make it the day before.
        keeps_kind = type(left) is not Day or not right % timedelta(days=1)
        return (left if keeps_kind else instant(left)) + right  # type: ignore[arg-type]
    raise unsuited(left, right)


def subtract(left: Any, right: Any, zone: tzinfo) -> Any:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return kept(exact(left) - exact(right))
    if type(right) is timedelta and isinstance(left, datetime | timedelta):
        return add(left, -right, zone)
    if _are_times(left, right):
        return moment(left, zone) - moment(right, zone)
    raise unsuited(left, right)


def index(container: Any, key: Any, zone: tzinfo) -> Any:
    if container is None:
        raise unsuited(container, key)
    found = optional_index(container, key, zone)
    if type(container) is Maybe:
        return found
    if not found.present:
        raise Misfit("there is no such key" if type(container) is dict else "the index is out of range")
    return found.value


def optional_index(container: Any, key: Any, zone: tzinfo) -> Maybe:
    if type(container) is Maybe:
        return optional_index(container.value, key, zone) if container.present else container
    if type(container) is dict and type(key) in (str, *NUMBERS):
        return Maybe(key in container, container.get(key))
    if type(container) is list and type(key) in NUMBERS:
        return Maybe(True, container[whole(key)]) if 0 <= whole(key) < len(container) else Maybe(False)
    if container is None:
        return Maybe(False)
    raise unsuited(container, key)


BINARY: dict[str, Binary] = {
    "==": equal,
    "!=": lambda left, right, zone: not equal(left, right, zone),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "in": member,
    "+": add,
    "-": subtract,
    "*": lambda left, right, zone: kept(exact(left) * exact(right)),
    "/": lambda left, right, zone: divide(left, right),
    "%": lambda left, right, zone: remainder(left, right),
    "[]": index,
    "[?]": optional_index,
}
