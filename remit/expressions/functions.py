"""Every function that an expression may call."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cmp_to_key, partial
from typing import Any

from remit.expressions import library
from remit.expressions.errors import Misfit
from remit.expressions.operators import BINARY, MAX_SIZE, member
from remit.expressions.provenance import comes_from
from remit.expressions.values import (
    NUMBERS,
    Kind,
    Maybe,
    double,
    finite,
    kind_of,
    moment,
    start_of,
    to_json,
    unsuited,
    whole,
)

MANY = 100
ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)  # room for any double


@dataclass(frozen=True)
class Function:
    """`least` and `most` count a method's receiver. A `zoned` function gets the project's zone first."""

    apply: Callable[..., Any]
    least: int = 1
    most: int = 1
    zoned: bool = False


def _of(kinds: type | tuple[type, ...], value: Any) -> Any:
    if not isinstance(value, kinds):
        raise unsuited(value)
    return value


def _size(value: Any) -> int:
    return len(_of((str, list, dict, bytes), value))


def _sum(items: Any) -> float:
    return math.fsum(double(item) for item in _of(list, items))


def in_order(zone: tzinfo, items: list[Any], keys: list[Any]) -> list[Any]:
    less = BINARY["<"]
    for key in keys[:1]:
        less(key, key, zone)  # a lone item must be orderable too

    def compare(a: int, b: int) -> int:
        return -1 if less(keys[a], keys[b], zone) else 0

    return [items[position] for position in sorted(range(len(items)), key=cmp_to_key(compare))]


def _extreme(position: int, zone: tzinfo, *values: Any) -> Any:
    items = _of(list, values[0]) if len(values) == 1 else list(values)
    if not items:
        raise Misfit("the list is empty")
    return in_order(zone, items, items)[position]


def _round(value: Any, digits: Any = 0) -> float:
    """As on paper: by the number's shortest decimal form, halves away from zero."""
    if abs(whole(digits)) > 300:
        raise Misfit("it needs at most 300 digits")
    return finite(float(ROUNDING.quantize(Decimal(repr(double(value))), Decimal(1).scaleb(-whole(digits)))))


def _int(value: Any) -> int:
    return int(value) if type(value) in NUMBERS else int(library.call("int", value))


def _uint(value: Any) -> int:
    if _int(value) < 0:
        raise Misfit("the number is negative")
    return _int(value)


def _double(value: Any) -> Any:
    return value if type(value) in NUMBERS else finite(library.call("double", value))


def _string(value: Any) -> Any:
    if isinstance(value, str | datetime):
        return to_json(value)
    return json.dumps(to_json(value)) if isinstance(value, int | float) else library.call("string", value)


def _timestamp(zone: tzinfo, value: Any) -> Any:
    return library.call("timestamp", value) if type(value) in NUMBERS else moment(value, zone)


def _time_part(name: str, zone: tzinfo, value: Any, *other_zone: Any) -> Any:
    if isinstance(value, timedelta):
        return library.call(name, value, *other_zone, method=True)
    return library.call(name, moment(value, zone), *(other_zone or [str(zone)]), method=True)


def _distinct(zone: tzinfo, items: Any) -> list[Any]:
    if all(type(item) in (str, *NUMBERS) for item in _of(list, items)):
        return list(dict.fromkeys(items))
    kept: list[Any] = []
    for item in items:
        if not member(item, kept, zone):
            kept.append(item)
    return kept


def _flatten(items: Any, depth: Any = 1) -> list[Any]:
    if whole(depth) < 0:
        raise Misfit("the depth is negative")
    flat: list[Any] = []
    for item in _of(list, items):
        flat += _flatten(item, depth - 1) if type(item) is list and depth else [item]
        if len(flat) > MAX_SIZE:
            raise Misfit(f"the result is longer than {MAX_SIZE:,}")
    return flat


def _slice(items: Any, start: Any, end: Any) -> Any:
    if not 0 <= whole(start) <= whole(end) <= len(_of(list, items)):
        raise Misfit("the index is out of range")
    return items[whole(start) : whole(end)]


def _range(count: Any) -> list[int]:
    if not 0 <= whole(count) <= MAX_SIZE:
        raise Misfit(f"it needs a number from 0 to {MAX_SIZE:,}")
    return list(range(whole(count)))


def _value(optional: Any) -> Any:
    if not _of(Maybe, optional).present:
        raise Misfit("the optional is empty")
    return optional.value


def _on_doubles(name: str, value: Any) -> Any:
    result = library.call(name, double(value), doubles=True)
    return finite(result) if type(result) is float else result


def _standard(name: str, least: int = 1, most: int = 1, *, method: bool = False) -> Function:
    return Function(partial(library.call, name, method=method), least, most)


DOUBLE_MATH = ("abs", "ceil", "floor", "round", "trunc", "sign", "sqrt", "isNaN", "isInf", "isFinite")
BIT_MATH = ("bitAnd", "bitOr", "bitXor", "bitShiftLeft", "bitShiftRight")
DATE_PARTS = ("FullYear", "Month", "Date", "DayOfMonth", "DayOfWeek", "DayOfYear")
TIME_PARTS = (*DATE_PARTS, "Hours", "Minutes", "Seconds", "Milliseconds")
TEXT_METHODS = {
    "matches": (2, 2),
    "charAt": (2, 2),
    "indexOf": (2, 3),
    "lastIndexOf": (2, 3),
    "lowerAscii": (1, 1),
    "upperAscii": (1, 1),
    "replace": (3, 4),
    "split": (2, 3),
    "substring": (2, 3),
    "trim": (1, 1),
    "join": (1, 2),
    "format": (2, 2),
}

FUNCTIONS: dict[str, Function] = {
    "!": Function(lambda value: not _of(bool, value)),
    "neg": Function(lambda value: -value if type(value) in NUMBERS else -_of(timedelta, value)),
    "size": Function(_size),
    "sum": Function(_sum),
    **dict.fromkeys(["min", "math.least"], Function(partial(_extreme, 0), 1, MANY, zoned=True)),
    **dict.fromkeys(["max", "math.greatest"], Function(partial(_extreme, -1), 1, MANY, zoned=True)),
    "round": Function(_round, 1, 2),
    "days": Function(lambda count: timedelta(days=double(count))),
    "date": Function(lambda zone, value: moment(value, zone), zoned=True),
    "timestamp": Function(_timestamp, zoned=True),
    "day": Function(lambda zone, value: start_of(moment(value, zone).astimezone(zone), zone), zoned=True),
    "comes_from": Function(comes_from, 2, MANY),
    "int": Function(_int),
    "uint": Function(_uint),
    "double": Function(_double),
    "string": Function(_string),
    "dyn": Function(lambda value: value),
    "type": Function(lambda value: Kind(kind_of(value))),
    "matches": _standard("matches", 2, 2),
    **{name: _standard(name) for name in ("bool", "bytes", "duration", "strings.quote", "math.bitNot")},
    **{f"base64.{name}": _standard(f"base64.{name}") for name in ("encode", "decode")},
    **{f"math.{name}": Function(partial(_on_doubles, f"math.{name}")) for name in DOUBLE_MATH},
    **{f"math.{name}": _standard(f"math.{name}", 2, 2) for name in BIT_MATH},
    "lists.range": Function(_range),
    "optional.of": Function(lambda value: Maybe(True, value)),
    "optional.ofNonZeroValue": Function(lambda value: Maybe(True, value) if value else Maybe(False)),
    "optional.none": Function(lambda: Maybe(False), 0, 0),
}

METHODS: dict[str, Function] = {
    "size": Function(_size),
    "contains": Function(lambda text, part: _of(str, part) in _of(str, text), 2, 2),
    "startsWith": Function(lambda text, part: _of(str, text).startswith(_of(str, part)), 2, 2),
    "endsWith": Function(lambda text, part: _of(str, text).endswith(_of(str, part)), 2, 2),
    **{name: _standard(name, *counts, method=True) for name, counts in TEXT_METHODS.items()},
    **{f"get{part}": Function(partial(_time_part, f"get{part}"), 1, 2, zoned=True) for part in TIME_PARTS},
    "reverse": Function(lambda value: _of((str, list), value)[::-1]),
    "sort": Function(lambda zone, items: in_order(zone, _of(list, items), items), zoned=True),
    "distinct": Function(_distinct, zoned=True),
    "flatten": Function(_flatten, 1, 2),
    "slice": Function(_slice, 3, 3),
    "hasValue": Function(lambda optional: _of(Maybe, optional).present),
    "value": Function(_value),
    "or": Function(lambda first, second: first if _of(Maybe, first).present else _of(Maybe, second), 2, 2),
    "orValue": Function(lambda optional, other: optional.value if _of(Maybe, optional).present else other, 2, 2),
}
