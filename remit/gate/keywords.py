"""A JSON Schema validator whose keywords mean what the standard says, where `jsonschema` follows Python instead."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry
from regress import Regex, RegressError

from remit.expressions.values import NUMBERS, is_wide
from remit.model.base import Json, JsonObject

Errors = Iterator[ValidationError]
_ESCAPE = re.compile(r"\\([ -~])")
_NOT_LEGACY = "AZzpP"  # escapes that ECMAScript without the `u` flag would take for plain letters


def validator_of(schema: JsonObject, root: JsonObject) -> Validator:
    dialect = _mended(validators.validator_for(root, default=Draft202012Validator))
    # With `$schema` in sight the library goes back to its own class. An empty registry fetches nothing.
    whole, part = ({key: value for key, value in each.items() if key != "$schema"} for each in (root, schema))
    return dialect(whole, registry=Registry()).evolve(schema=part)


@lru_cache(maxsize=1024)
def searcher(pattern: str) -> Callable[[str], object]:
    """For an ECMAScript pattern. One that only Python can read, as with `(?i)` or `\\A`, is read as Python's."""
    # The `u` flag refuses a needless escape such as `\_`, which many documents have.
    spelt = _ESCAPE.sub(lambda match: match[0] if match[1].isalnum() else f"\\x{ord(match[1]):02x}", pattern)
    legacy = not any(match[1] in _NOT_LEGACY for match in _ESCAPE.finditer(pattern))
    for flags in ("u", "") if legacy else ("u",):
        try:
            return Regex(spelt, flags).find
        except RegressError:
            continue
    return re.compile(_ESCAPE.sub(lambda match: r"\Z" if match[1] == "z" else match[0], pattern)).search


@lru_cache
def _mended(dialect: type[Validator]) -> type[Validator]:
    def enum(validator: Validator, choices: list[Json], value: Json, schema: JsonObject) -> Errors:
        """A schema holds a 64-bit integer as its digits."""
        yield from dialect.VALIDATORS["enum"](validator, choices, str(value) if is_wide(value) else value, schema)

    keywords = {
        "enum": enum,
        "const": lambda validator, choice, value, schema: enum(validator, [choice], value, schema),
        "multipleOf": _multiple_of,
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    }
    mended: type[Validator] = validators.extend(dialect, keywords)  # type: ignore[no-untyped-call]
    return mended


def _multiple_of(_: Validator, step: float, value: Json, __: JsonObject) -> Errors:
    """Of the numbers as written: as doubles, 19.99 is no multiple of 0.01."""
    if type(value) in NUMBERS and Fraction(repr(value)) % Fraction(repr(step)):
        yield ValidationError("not a multiple")


def _pattern(_: Validator, pattern: str, value: Json, __: JsonObject) -> Errors:
    if type(value) is str and not searcher(pattern)(value):
        yield ValidationError("no match")


def _pattern_properties(validator: Any, patterns: JsonObject, value: Json, _: JsonObject) -> Errors:
    for name, item in value.items() if type(value) is dict else ():
        for pattern, schema in patterns.items():
            if searcher(pattern)(name):
                yield from validator.descend(item, schema, path=name)


def _additional_properties(validator: Any, extra: Json, value: Json, schema: JsonObject) -> Errors:
    for name, item in value.items() if type(value) is dict else ():
        if name in schema.get("properties", ()) or any(searcher(p)(name) for p in schema.get("patternProperties", ())):
            continue
        if extra is False:
            yield ValidationError("not known", path=[name])
        else:
            yield from validator.descend(item, extra, path=name)
