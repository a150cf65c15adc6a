"""What expressions compute with: JSON, bytes, timestamps, durations and optionals."""

import base64
import math
import re
import sys
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from fractions import Fraction
from typing import Any

from remit.expressions.errors import Misfit
from remit.model.base import Json
from remit.model.numbers import TOO_MANY_DIGITS

EXACT = 2**53 - 1  # up to here, a double holds every whole number
WIDEST = 2**256  # of the integers past that, which are kept as their digits
NUMBERS = (int, float, Fraction)  # to be tested with `type(x) in`, since a bool is an int
UNFIT_TEXT = re.compile("[\x00\ud800-\udfff]")
MANY_DIGITS = re.compile(r"-?[1-9][0-9]{15,77}\Z")
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d\Z")
ANY_DAY = re.compile(r"\d{4}(-\d\d-\d\d|\d{4}|-W\d\d(-\d)?|W\d{2,3})\Z")  # ISO 8601 has other ways to write one
LONGEST_TIME = 64  # characters


class Day(datetime):
    """The start of a calendar day in the project's zone. It leaves an expression as a plain date."""


@dataclass(frozen=True)
class Maybe:
    """CEL's optional."""

    present: bool
    value: Any = None


@dataclass(frozen=True)
class Numeral:
    """Text that also equals the number or boolean that it spells. Only the gate's search for doubt makes one."""

    text: str
    value: float | bool


@dataclass(frozen=True)
class Kind:
    """What `type(x)` gives."""

    name: str


KIND_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    Fraction: "number",
    str: "text",
    bytes: "bytes",
    list: "list",
    dict: "map",
    datetime: "timestamp",
    Day: "timestamp",
    timedelta: "duration",
    Maybe: "optional",
    Kind: "type",
}
TYPE_NAMES = {
    **dict.fromkeys(["int", "uint", "double"], Kind("number")),
    **{name: Kind(name) for name in ("bytes", "list", "map")},
    "bool": Kind("boolean"),
    "string": Kind("text"),
    "null_type": Kind("null"),
}


def is_wide(value: Any) -> bool:
    """Whether it is an integer that a double can't hold, such as a 64-bit id, or the digits of one."""
    if type(value) is str and MANY_DIGITS.match(value):
        value = int(value)
    return type(value) is int and EXACT < abs(value) <= WIDEST


def kind_of(value: Any) -> str:
    return KIND_NAMES.get(type(value), "something that is not JSON")


def unsuited(*values: Any) -> Misfit:
    return Misfit(f"it does not apply to {' and '.join(kind_of(value) for value in values)}")


def double(value: Any) -> float:
    """A number, for what is not exact anyway."""
    if type(value) is float:
        return value
    if type(value) is Fraction:
        return finite(math.inf if abs(value) > sys.float_info.max else float(value))
    if type(value) is not int:
        raise Misfit(f"it needs a number, not {kind_of(value)}")
    if abs(value) > EXACT:
        raise Misfit("a whole number is too large for exact arithmetic")
    return float(value)


def finite(value: float) -> float:
    if not math.isfinite(value):
        raise Misfit("the result is not a finite number")
    return value


def whole(value: Any) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise Misfit("it needs a whole number")


def start_of(day: date, zone: tzinfo) -> Day:
    return Day(day.year, day.month, day.day, tzinfo=zone)


def moment(value: Any, zone: tzinfo) -> datetime:
    """A timestamp, from itself or from ISO 8601 text. All but a `Day` are in UTC, so Python compares instants."""
    if isinstance(value, datetime):
        return value
    if type(value) is not str:
        raise unsuited(value)
    try:
        if len(value) > LONGEST_TIME or "\0" in value:  # Python would ignore what follows a NUL
            raise ValueError
        if ANY_DAY.match(value):
            return start_of(date.fromisoformat(value), zone)
        parsed = datetime.fromisoformat(value)
        return (parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Misfit("the text is not an ISO 8601 date or time") from None


def instant(value: datetime) -> datetime:
    """The same moment as a plain timestamp in UTC."""
    return datetime.combine(value.date(), value.timetz()).astimezone(UTC)


class Unwritable(Misfit):
    """A number that only arithmetic can hold."""


def to_json(value: Any, *, nearest: bool = False) -> Json:
    """With `nearest`, a number that can't be written exactly gives the closest that can."""
    match value:
        case None | bool() | str() | int():
            return value
        case float():
            return int(value) if finite(value).is_integer() and abs(value) <= EXACT else value
        case list():
            return [to_json(item, nearest=nearest) for item in value]
        case dict():
            return {str(to_json(key)): to_json(item, nearest=nearest) for key, item in value.items()}
        case Day():
            return value.date().isoformat()
        case datetime():
            return value.isoformat().replace("+00:00", "Z")
        case timedelta():
            return to_json(value.total_seconds())
        case bytes():
            return base64.b64encode(value).decode()
        case Maybe():
            return to_json(value.value, nearest=nearest)
        case Fraction() if nearest:
            return to_json(double(value))
        case Fraction():
            raise Unwritable(f"a number {TOO_MANY_DIGITS}; round it, as in `round(x, 2)`")
        case Kind():
            return value.name
    raise unsuited(value)
