"""Every function that an expression may call."""

import base64
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cmp_to_key, partial
from typing import Any

from remit.expressions import library, text
from remit.expressions.arithmetic import exact, kept, rounded, total
from remit.expressions.budget import CHARACTERS_PER_STEP, ITEM_BYTES, TIME_STEPS, Budget, size_of
from remit.expressions.errors import Misfit
from remit.expressions.matching import Index
from remit.expressions.operators import BINARY
from remit.expressions.provenance import comes_from
from remit.expressions.values import (
    NUMBERS,
    Kind,
    Maybe,
    double,
    finite,
    instant,
    kind_of,
    moment,
    start_of,
    to_json,
    unsuited,
    whole,
)

MANY = 100
DECIMAL = re.compile(r"-?[0-9]{1,100}(\.[0-9]{1,100})?")


@dataclass(frozen=True)
class Function:
    """`least` and `most` count a method's receiver."""

    apply: Callable[..., Any]
    least: int = 1
    most: int = 1
    budgeted: bool = False  # it gets the budget first, which also has the project's zone
    reads: bool = True  # it goes through its arguments
    builds: bool = True  # its result is new, and not one of its arguments

    def call(self, budget: Budget, values: list[Any]) -> Any:
        if self.reads:
            for value in values:
                if type(value) is not str or len(value) >= CHARACTERS_PER_STEP:
                    budget.read(value)
        result = self.apply(budget, *values) if self.budgeted else self.apply(*values)
        if self.builds and type(result) is not bool:
            budget.build(size_of(result))
        return result


def _quick(apply: Callable[..., Any], least: int = 1, most: int = 1) -> Function:
    """One that takes no longer for a larger value."""
    return Function(apply, least, most, reads=False, builds=False)


def _of(kinds: type | tuple[type, ...], value: Any) -> Any:
    if not isinstance(value, kinds):
        raise unsuited(value)
    return value


def _size(value: Any) -> int:
    return len(_of((str, list, dict, bytes), value))


def _sum(items: Any) -> float | Fraction:
    return kept(total(map(exact, _of(list, items))))


def in_order(budget: Budget, items: list[Any], keys: list[Any]) -> list[Any]:
    less, zone, before = BINARY["<"], budget.zone, budget.steps
    budget.read(keys)
    budget.spend((budget.steps - before) * 2 * len(keys).bit_length())  # each is compared about that often
    for key in keys[:1]:
        less(key, key, zone)  # a lone item must be orderable too

    def compare(a: int, b: int) -> int:
        return -1 if less(keys[a], keys[b], zone) else 0

    return [items[position] for position in sorted(range(len(items)), key=cmp_to_key(compare))]


def _extreme(position: int, budget: Budget, *values: Any) -> Any:
    items = _of(list, values[0]) if len(values) == 1 else list(values)
    if not items:
        raise Misfit("the list is empty")
    return in_order(budget, items, items)[position]


def _round(value: Any, digits: Any = 0) -> float | Fraction:
    if abs(whole(digits)) > 300:
        raise Misfit("it needs at most 300 digits")
    return rounded(value, whole(digits))


def _int(budget: Budget, value: Any) -> int:
    return int(value) if type(value) in NUMBERS else int(library.call(budget, "int", value))


def _uint(budget: Budget, value: Any) -> int:
    if (number := _int(budget, value)) < 0:
        raise Misfit("the number is negative")
    return number


def _double(budget: Budget, value: Any) -> Any:
    if type(value) in NUMBERS:
        return value
    number = finite(library.call(budget, "double", value))
    # The digits of an amount that a double can't hold.
    return kept(Fraction(value)) if type(value) is str and DECIMAL.fullmatch(value) else number


def _string(budget: Budget, value: Any) -> Any:
    if isinstance(value, str | datetime):
        return to_json(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeError:
            raise Misfit("the bytes are not UTF-8 text") from None
    return (
        json.dumps(to_json(value))
        if isinstance(value, int | float | Fraction)
        else library.call(budget, "string", value)
    )


def _bytes(value: Any) -> bytes:
    try:
        return value if isinstance(value, bytes) else text.as_text(value).encode()
    except UnicodeError:
        raise Misfit("the text holds half of a surrogate pair") from None


def _date(budget: Budget, value: Any) -> datetime:
    budget.spend(TIME_STEPS)
    return moment(value, budget.zone)


def _day(budget: Budget, value: Any) -> datetime:
    return start_of(_date(budget, value).astimezone(budget.zone), budget.zone)


def _timestamp(budget: Budget, value: Any) -> Any:
    return library.call(budget, "timestamp", value) if type(value) in NUMBERS else _date(budget, value)


def _time_part(name: str, budget: Budget, value: Any, *other_zone: Any) -> Any:
    """The project's zone is read from the same database as for every other date. The library has its own."""
    if isinstance(value, timedelta):
        return library.call(budget, name, value, *other_zone, method=True)
    if other_zone:
        return library.call(budget, name, _date(budget, value), *other_zone, method=True)
    return TIME_PARTS[name](instant(_date(budget, value)).astimezone(budget.zone))


def _distinct(budget: Budget, items: Any) -> list[Any]:
    if all(type(item) in (str, *NUMBERS) for item in _of(list, items)):
        return list(dict.fromkeys(items))
    kept = Index(budget)
    for item in items:
        if not kept.holds(item):
            kept.add(item)
    return kept.values


def _flatten(budget: Budget, items: Any, depth: Any = 1) -> list[Any]:
    if whole(depth) < 0:
        raise Misfit("the depth is negative")
    flat: list[Any] = _of(list, items)
    for _ in range(whole(depth)):
        budget.spend(2 * len(flat))
        if not any(type(item) is list for item in flat):
            break
        budget.require_room(sum(len(item) if type(item) is list else 1 for item in flat) * ITEM_BYTES)
        flat = [inner for item in flat for inner in (item if type(item) is list else (item,))]
    return flat


def _slice(items: Any, start: Any, end: Any) -> Any:
    if not 0 <= whole(start) <= whole(end) <= len(_of(list, items)):
        raise Misfit("the index is out of range")
    return items[whole(start) : whole(end)]


def _range(budget: Budget, count: Any) -> list[int]:
    if whole(count) < 0:
        raise Misfit("the number is negative")
    budget.require_room(whole(count) * ITEM_BYTES)
    return list(range(whole(count)))


def _value(optional: Any) -> Any:
    if not _of(Maybe, optional).present:
        raise Misfit("the optional is empty")
    return optional.value


def _on_doubles(name: str, budget: Budget, value: Any) -> Any:
    result = library.call(budget, name, double(value), doubles=True)
    return finite(result) if type(result) is float else result


def _standard(name: str, count: int = 1) -> Function:
    return Function(lambda budget, *values: library.call(budget, name, *values), count, count, budgeted=True)


def _exactly(apply: Callable[[Any], Any]) -> Function:
    return _quick(lambda value: kept(apply(exact(value))))


EXACT_MATH: dict[str, Callable[[Any], Any]] = {"abs": abs, "ceil": math.ceil, "floor": math.floor, "trunc": math.trunc}
DOUBLE_MATH = ("sign", "sqrt", "isNaN", "isInf", "isFinite")
BIT_MATH = ("bitAnd", "bitOr", "bitXor", "bitShiftLeft", "bitShiftRight")
TIME_PARTS: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda time: time.year,
    "getMonth": lambda time: time.month - 1,
    "getDate": lambda time: time.day,
    "getDayOfMonth": lambda time: time.day - 1,
    "getDayOfWeek": lambda time: time.isoweekday() % 7,
    "getDayOfYear": lambda time: time.timetuple().tm_yday - 1,
    "getHours": lambda time: time.hour,
    "getMinutes": lambda time: time.minute,
    "getSeconds": lambda time: time.second,
    "getMilliseconds": lambda time: time.microsecond // 1000,
}

FUNCTIONS: dict[str, Function] = {
    "!": _quick(lambda value: not _of(bool, value)),
    "neg": _quick(lambda value: -value if type(value) in NUMBERS else -_of(timedelta, value)),
    "size": _quick(_size),
    "sum": Function(_sum),
    **dict.fromkeys(["min", "math.least"], Function(partial(_extreme, 0), 1, MANY, budgeted=True, builds=False)),
    **dict.fromkeys(["max", "math.greatest"], Function(partial(_extreme, -1), 1, MANY, budgeted=True, builds=False)),
    "round": _quick(_round, 1, 2),
    "days": _quick(lambda count: timedelta(days=double(count))),
    "date": Function(_date, budgeted=True),
    "timestamp": Function(_timestamp, budgeted=True),
    "day": Function(_day, budgeted=True),
    "comes_from": Function(comes_from, 2, MANY, budgeted=True, reads=False),
    "int": Function(_int, budgeted=True),
    "uint": Function(_uint, budgeted=True),
    "double": Function(_double, budgeted=True),
    "string": Function(_string, budgeted=True),
    "bytes": Function(_bytes),
    "dyn": _quick(lambda value: value),
    "type": _quick(lambda value: Kind(kind_of(value))),
    "matches": Function(text.matches, 2, 2, budgeted=True),
    **{name: _standard(name) for name in ("bool", "duration", "strings.quote", "math.bitNot", "base64.decode")},
    "base64.encode": Function(lambda value: base64.b64encode(_of(bytes, value)).decode()),
    **{f"math.{name}": _exactly(apply) for name, apply in EXACT_MATH.items()},
    "math.round": _quick(rounded),
    **{f"math.{name}": Function(partial(_on_doubles, f"math.{name}"), budgeted=True) for name in DOUBLE_MATH},
    **{f"math.{name}": _standard(f"math.{name}", 2) for name in BIT_MATH},
    "lists.range": Function(_range, budgeted=True),
    "optional.of": _quick(lambda value: Maybe(True, value)),
    "optional.ofNonZeroValue": _quick(lambda value: Maybe(True, value) if value else Maybe(False)),
    "optional.none": _quick(lambda: Maybe(False), 0, 0),
}

METHODS: dict[str, Function] = {
    "size": _quick(_size),
    "contains": Function(lambda value, part: _of(str, part) in _of(str, value), 2, 2),
    "startsWith": Function(lambda value, part: _of(str, value).startswith(_of(str, part)), 2, 2),
    "endsWith": Function(lambda value, part: _of(str, value).endswith(_of(str, part)), 2, 2),
    "matches": FUNCTIONS["matches"],
    "charAt": Function(text.char_at, 2, 2, reads=False),
    "indexOf": Function(text.index_of, 2, 3),
    "lastIndexOf": Function(text.last_index_of, 2, 3),
    "lowerAscii": Function(text.lower),
    "upperAscii": Function(text.upper),
    "replace": Function(text.replace, 3, 4, budgeted=True),
    "split": Function(text.split, 2, 3, budgeted=True),
    "substring": Function(text.substring, 2, 3, reads=False),
    "trim": Function(text.trim),
    "join": Function(text.join, 1, 2, budgeted=True),
    "format": Function(text.format_, 2, 2, budgeted=True),
    **{name: Function(partial(_time_part, name), 1, 2, budgeted=True) for name in TIME_PARTS},
    "reverse": Function(lambda value: _of((str, list), value)[::-1], reads=False),
    "sort": Function(lambda budget, items: in_order(budget, _of(list, items), items), budgeted=True),
    "distinct": Function(_distinct, budgeted=True),
    "flatten": Function(_flatten, 1, 2, budgeted=True, reads=False),
    "slice": Function(_slice, 3, 3, reads=False),
    "hasValue": _quick(lambda optional: _of(Maybe, optional).present),
    "value": _quick(_value),
    "or": _quick(lambda first, second: first if _of(Maybe, first).present else _of(Maybe, second), 2, 2),
    "orValue": _quick(lambda optional, other: optional.value if _of(Maybe, optional).present else other, 2, 2),
}
