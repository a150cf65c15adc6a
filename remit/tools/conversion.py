"""What a function's annotations make of its arguments, as JSON, so that the gate can judge that."""

import dataclasses
import json
import re
from collections import deque
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from enum import Enum

from pydantic import AliasChoices, BaseModel, RootModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from remit.errors import Refused
from remit.gate import InvalidArguments, normalise, with_defaults, with_integers
from remit.gate.arguments import without_formats
from remit.model.base import Json, JsonObject
from remit.model.formats import spellings
from remit.model.tools import ToolSpec
from remit.tools.results import as_json
from remit.tools.secrets import scrub
from remit.tools.signatures import Arguments

_VARIES = object()  # a default that is made afresh for each call, such as a new id


def converted(arguments: Arguments, tool: ToolSpec, proposed: Json) -> JsonObject:
    """Normalised arguments that the function is given just as they are. Raises InvalidArguments."""
    try:
        given = normalise(tool, proposed)
    except InvalidArguments:
        given = without_formats(tool, proposed)  # the function may read a spelling that Remit does not
    try:
        return _Conversion(arguments, tool, given).result()
    except Refused as refusal:
        raise InvalidArguments(scrub(str(refusal))[:2000]) from None


def taken_as(arguments: Arguments, tool: ToolSpec, name: str, value: Json) -> Json:
    """What one argument becomes. The value itself where that can't be said."""
    with suppress(Refused):
        return as_argument(arguments.read_one(name, value), tool.zone or UTC)
    return value


class _Conversion:
    def __init__(self, arguments: Arguments, tool: ToolSpec, given: JsonObject) -> None:
        self._arguments, self._tool, self._given = arguments, tool, given

    def result(self) -> JsonObject:
        given, read = self._given, with_defaults(self._tool, self._given)
        first = self._taken(given)
        if _agree(first, read):
            return normalise(self._tool, given)
        taken = _steady(first, self._taken(given), given)
        args = dict(given)
        changed = [name for name in taken if not _agree(taken[name], read.get(name))]
        choices = {name: list(self._spellings(name, taken[name], read)) for name in changed}
        for name, spelt in choices.items():
            # Each is tried beside the others as they were given, so that one which fails can be named.
            stable = next((one for one in spelt if self._gives({name: taken[name]}, given | one)), None)
            if stable is None:
                raise InvalidArguments(
                    f"`{name}` can't be judged: its annotation makes a value that it would not take back unchanged. "
                    "Give it in the form that the tool uses; if there is none, the tool must convert it in its body"
                )
            args |= stable
        if not self._gives(taken, args):
            raise InvalidArguments("the tool's annotations change its arguments again each time that they read them")
        return normalise(self._tool, args)

    def _taken(self, args: JsonObject) -> JsonObject:
        values = self._arguments.read(with_integers(self._tool, args))
        try:
            return dict(as_argument(values, self._tool.zone or UTC))
        except Exception as error:  # noqa: BLE001 - any code of the user's may have run
            raise Refused(f"the converted arguments can't be written as JSON: {type(error).__name__}") from None

    def _gives(self, taken: JsonObject, args: JsonObject) -> bool:
        try:
            again = self._taken(normalise(self._tool, args))
        except (InvalidArguments, Refused):
            return False
        return all(_agree(value, again[name]) for name, value in taken.items())

    def _spellings(self, name: str, value: Json, read: JsonObject) -> Iterator[JsonObject]:
        """The value itself; then as its type writes itself, as Base64 does; then a number that came as text."""
        yield _without_defaults({name: value}, self._given, read)
        with suppress(Exception):  # its type has no such form, and the others remain
            written = self._arguments.write(with_integers(self._tool, self._given), name)
            yield _without_defaults({name: written}, self._given, read)
        if type(value) in (int, float):
            yield {name: str(value)}


def _agree(value: Json, other: Json) -> bool:
    """A key that is null may be absent."""
    if isinstance(value, dict) and isinstance(other, dict):
        return all(_agree(value.get(key), other.get(key)) for key in value.keys() | other.keys())
    if isinstance(value, list) and isinstance(other, list):
        return len(value) == len(other) and all(map(_agree, value, other))
    return value is _VARIES or (value == other and (type(value) is bool) == (type(other) is bool))


def _steady(first: Json, second: Json, given: Json) -> Json:
    """Marks what was left out and differs between two readings. No executor has a say in that."""
    if isinstance(first, dict) and isinstance(second, dict) and isinstance(given, dict):
        return {key: _steady(item, second.get(key), given.get(key, _VARIES)) for key, item in first.items()}
    if all(isinstance(one, list) and len(one) == len(first) for one in (first, second, given)):
        return list(map(_steady, first, second, given))
    return _VARIES if given is _VARIES and not _agree(first, second) else first


def _without_defaults(value: Json, given: Json, read: Json) -> Json:
    """A model's field that was left out stays unset, unless it has a value that rules could not otherwise read."""
    if isinstance(value, dict) and isinstance(given, dict) and isinstance(read, dict):
        return {
            key: _without_defaults(item, given.get(key), read.get(key))
            for key, item in value.items()
            if key in given or not (_agree(item, read.get(key)) or (key not in read and item in ([], {})))
        }
    if all(isinstance(one, list) and len(one) == len(value) for one in (value, given, read)):
        return list(map(_without_defaults, value, given, read))
    return value


def as_argument(value: object, zone: tzinfo) -> Json:
    """By the names that a call uses, and with no serializer's help: one could hide or round a value."""
    if isinstance(value, Enum):
        return as_argument(value.value, zone)
    if isinstance(value, str):
        return str.__str__(value)
    if value is None or isinstance(value, int | float | Decimal):
        return as_json(value)
    if isinstance(value, Mapping):
        keys = (as_argument(key, zone) for key in value)
        names = (key if isinstance(key, str) else json.dumps(key) for key in keys)
        return {name: as_argument(item, zone) for name, item in zip(names, value.values(), strict=True)}
    if isinstance(value, list | tuple | deque | Set | Iterator):
        items = [as_argument(item, zone) for item in value]
        return sorted(items, key=_rank) if isinstance(value, Set) else items
    if isinstance(value, datetime):
        return spellings("date-time", value.isoformat(), zone)[0]
    return as_argument(_opened(value), zone)


def _rank(item: Json) -> tuple[float, str]:
    return item if type(item) in (int, float) else 0, json.dumps(item, sort_keys=True)


def _opened(value: object) -> object:
    if isinstance(value, RootModel):
        return value.root
    if isinstance(value, BaseModel):
        fields = type(value).model_fields.items()
        return {_alias(name, field): getattr(value, name) for name, field in fields} | (value.model_extra or {})
    if dataclasses.is_dataclass(value):
        declared = getattr(value, "__pydantic_fields__", {})
        names = (field.name for field in dataclasses.fields(value) if field.init)
        return {_alias(name, declared.get(name)): getattr(value, name) for name in names}
    if reveal := getattr(value, "get_secret_value", None):
        return reveal()
    if isinstance(value, re.Pattern):
        return value.pattern
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="backslashreplace")
    try:
        return to_jsonable_python(value)
    except ValueError:
        has_text = type(value).__str__ is not object.__str__ or type(value).__repr__ is not object.__repr__
        return str(value) if has_text else vars(value)


def _alias(name: str, field: FieldInfo | None) -> str:
    alias = field.validation_alias if field else None
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    return next((choice for choice in choices if isinstance(choice, str)), name)
