"""Whatever a tool returns, as JSON that RFC 8785, PostgreSQL and CEL all accept."""

import dataclasses
import json
import math
import re
import reprlib
import sqlite3
import sys
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from itertools import islice

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from remit.model.base import Json, JsonObject
from remit.model.numbers import MOST_DIGITS
from remit.tools.answers import VERDICTS

MAX_DEPTH = 100
MAX_VALUES = 3_000_000  # items and fields
MAX_CHARACTERS = 64_000_000
OUTLINE, OUTLINE_DEPTH = (100_000, 1_000_000), 8  # the values and characters that are kept of a larger receipt
LEFT_OUT = "[left out: too large]"
_LARGEST_INTEGER = 2**53 - 1
# U+FDD0 is a noncharacter, reserved for such uses. It is escaped too, so that different texts stay different.
_UNSAFE = re.compile("[\x00\ud800-\udfff\ufdd0]")
_REPR = reprlib.Repr()
_REPR.maxstring = _REPR.maxother = sys.maxsize  # a secret that was cut in two could not be masked


class TooLarge(ValueError):
    """Past a limit of size or depth."""


class Room:
    """What is left for a value. A part that it holds twice counts twice, as it will when it is written down."""

    def __init__(self, values: int, characters: int, what: str = "the result") -> None:
        self.values, self.characters = values, characters
        self._limits, self._what = (values, characters), what

    @staticmethod
    def for_a_result() -> "Room":
        return Room(MAX_VALUES, MAX_CHARACTERS)

    def take(self, values: int = 0, characters: int = 0) -> None:
        if values > self.values:
            raise TooLarge(f"{self._what} holds over {self._limits[0]:,} values")
        if characters > self.characters:
            raise TooLarge(f"{self._what} holds over {self._limits[1]:,} characters")
        self.values -= values
        self.characters -= characters


def as_json(value: object, room: Room | None = None) -> Json:
    """For a read: a value with no JSON form is an error, since a condition must not be judged on a stand-in."""
    return _convert(value, 0, room or Room.for_a_result(), lenient=False)


def as_receipt(value: object) -> Json:
    """For an effect, which has happened whatever it returned: a part with no JSON form becomes its repr."""
    try:
        try:
            return _convert(value, 0, Room.for_a_result(), lenient=True)
        except TooLarge:
            return outline(value)
    except Exception:  # noqa: BLE001 - any code of the user's may have run
        shown = _REPR.repr(value)
        return _text(shown) if len(shown) <= MAX_CHARACTERS else LEFT_OUT


def outline(value: object) -> Json:
    return _outline(value, 0, Room(*OUTLINE))


def as_proposed(args: object) -> Json:
    """Arguments that can't be recorded as they are become text, which no tool accepts. None is repaired."""
    with suppress(ValueError, RecursionError):
        if (recordable := as_json(args)) == args or _is_only_respelt(args, recordable):
            return recordable
    try:
        return json.dumps(args, default=repr)
    except (ValueError, TypeError, RecursionError):
        return _text(_REPR.repr(args))


def _is_only_respelt(value: object, recordable: Json) -> bool:
    """A Python program may give a date, a tuple or a Decimal. A text or a number must come through as it is."""
    if isinstance(value, dict):
        return value.keys() == recordable.keys() and all(_is_only_respelt(value[key], recordable[key]) for key in value)
    if isinstance(value, list | tuple):
        return all(map(_is_only_respelt, value, recordable))
    return not isinstance(value, str | int | float) or value == recordable


def found(value: object) -> Json:
    """For a lookup. An answer that may mean either "absent" or "here is the receipt" is taken as neither."""
    receipt = as_receipt(value)
    if receipt is False or receipt in ([], ""):
        raise ValueError(f"the lookup answered {receipt!r}: it must give the result, or null (None) if there is none")
    return receipt


def _convert(value: object, depth: int, room: Room, *, lenient: bool) -> Json:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Enum):
        return _convert(value.value, depth, room, lenient=lenient)
    if isinstance(value, str):
        room.take(0, len(value))
        return _text(value)
    if isinstance(value, int | float | Decimal):
        if isinstance(number := _number(value), str):
            room.take(0, len(number))
        return number
    if depth >= MAX_DEPTH:
        raise TooLarge(f"the result is nested more than {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return _object(value, depth + 1, room, lenient=lenient)
    if isinstance(value, Iterator):  # which may never end
        value = list(islice(value, room.values + 1))
    if isinstance(value, list | tuple | Set):
        room.take(len(value))
        items = [_convert(item, depth + 1, room, lenient=lenient) for item in value]
        return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    return _convert(_plainer(value, lenient=lenient), depth, room, lenient=lenient)


def _object(value: Mapping[object, object], depth: int, room: Room, *, lenient: bool) -> JsonObject:
    room.take(len(value))
    result = {
        str(_convert(key, depth, room, lenient=lenient)): _convert(item, depth, room, lenient=lenient)
        for key, item in value.items()
    }
    if len(result) != len(value):
        raise ValueError("two keys of the result are the same text")
    return result


def _outline(value: object, depth: int, room: Room) -> Json:
    """The small fields of a result that is too large: they say whether it happened, and what to undo."""
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        value = _plainer(value, lenient=True)
    if not isinstance(value, Mapping) or depth >= OUTLINE_DEPTH:
        return _if_small(value, depth, room)
    if len(value) > room.values // 10 or (length := sum(len(str(key)) for key in value)) > room.characters // 10:
        verdicts = {key: _if_small(value[key], depth + 1, room) for key in VERDICTS if key in value}
        return verdicts | {LEFT_OUT: True} if verdicts else LEFT_OUT
    room.take(len(value), length)
    plain_first = sorted(value, key=lambda key: isinstance(value[key], Collection) and type(value[key]) is not str)
    return {_text(str(key)): _outline(value[key], depth + 1, room) for key in plain_first}


def _if_small(value: object, depth: int, room: Room) -> Json:
    """A stand-in is of another kind than the part that it is for, so that looking into it is a failure."""
    if isinstance(value, Iterator):
        return LEFT_OUT  # some of it has been used up
    share = Room(room.values // 10, room.characters // 10)
    try:
        return _convert(value, depth, share, lenient=True)
    except TooLarge:
        return {LEFT_OUT: True} if isinstance(value, str | bytes) else LEFT_OUT
    finally:
        room.take(room.values // 10 - share.values, room.characters // 10 - share.characters)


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
    if value.is_finite() and Decimal(repr(float(value))) == value:
        return float(value)
    return f"{value:f}" if value.is_finite() and abs(value.adjusted()) < MOST_DIGITS else str(value)


def _text(value: str) -> str:
    return str.__str__(_UNSAFE.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", value))
