"""Whatever a tool returns, as JSON that RFC 8785, PostgreSQL and CEL all accept."""

import dataclasses
import math
import re
import reprlib
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from enum import Enum

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from remit.model.base import Json, JsonObject

MAX_DEPTH = 100
_LARGEST_INTEGER = 2**53 - 1
# U+FDD0 is a noncharacter, reserved for such uses. It is escaped too, so that different texts stay different.
_UNSAFE = re.compile("[\x00\ud800-\udfff\ufdd0]")
_REPR = reprlib.Repr()
_REPR.maxstring = _REPR.maxother = sys.maxsize  # a secret that was cut in two could not be masked


def as_json(value: object) -> Json:
    """For a read: a value with no JSON form is an error, since a condition must not be judged on a stand-in."""
    return _convert(value, 0, lenient=False)


def as_receipt(value: object) -> Json:
    """For an effect, which has happened whatever it returned: a part with no JSON form becomes its repr."""
    try:
        return _convert(value, 0, lenient=True)
    except Exception:  # noqa: BLE001 - any code of the user's may have run
        return _text(_REPR.repr(value))


def found(value: object) -> Json:
    """For a lookup. An answer that may mean either "absent" or "here is the receipt" is taken as neither."""
    receipt = as_receipt(value)
    if receipt is False or receipt in ([], ""):
        raise ValueError(f"the lookup answered {receipt!r}: it must give the result, or null (None) if there is none")
    return receipt


def _convert(value: object, depth: int, *, lenient: bool) -> Json:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Enum):
        return _convert(value.value, depth, lenient=lenient)
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, int | float | Decimal):
        return _number(value)
    if depth >= MAX_DEPTH:
        raise ValueError(f"the result is nested more than {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return _object(value, depth + 1, lenient=lenient)
    if isinstance(value, list | tuple | Set | Iterator):
        items = [_convert(item, depth + 1, lenient=lenient) for item in value]
        return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    return _convert(_plainer(value, lenient=lenient), depth, lenient=lenient)


def _object(value: Mapping[object, object], depth: int, *, lenient: bool) -> JsonObject:
    result = {
        str(_convert(key, depth, lenient=lenient)): _convert(item, depth, lenient=lenient)
        for key, item in value.items()
    }
    if len(result) != len(value):
        raise ValueError("two keys of the result are the same text")
    return result


def _plainer(value: object, *, lenient: bool) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, sqlite3.Row):
        return dict(value)
    try:
        return value.decode() if isinstance(value, bytes | bytearray) else to_jsonable_python(value)
    except ValueError as error:
        if lenient:
            return repr(value)
        if isinstance(error, UnicodeDecodeError):
            raise ValueError("the result holds bytes that are not UTF-8 text; decode them in the tool") from None
        raise ValueError(f"the result holds a {type(value).__name__}, which has no JSON form") from None


def _number(value: int | float | Decimal) -> Json:
    """A number that a double can't hold becomes text, rather than being rounded into its neighbour."""
    if isinstance(value, int):
        return int(value) if abs(value) <= _LARGEST_INTEGER else str(Decimal(value))
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(Decimal(value))
    return float(value) if value.is_finite() and Decimal(repr(float(value))) == value else str(value)


def _text(value: str) -> str:
    return str.__str__(_UNSAFE.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", value))
