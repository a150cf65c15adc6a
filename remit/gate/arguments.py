"""Turns proposed arguments into the one value that is gated, shown, hashed and sent.

A tool's JSON Schema becomes nested closures that give numbers their type, give text with a `format` its one spelling,
and refuse unknown keys. Every keyword that they don't check themselves is left to `jsonschema`.
"""

import json
import re
from collections.abc import Callable
from copy import deepcopy
from datetime import tzinfo
from difflib import get_close_matches
from functools import cache, reduce
from operator import getitem
from typing import Any, NamedTuple

from remit.expressions.values import EXACT, ISO_DAY, WIDEST, is_wide
from remit.gate.memo import per_object
from remit.gate.screening import flaw
from remit.model.base import Json, JsonObject
from remit.model.formats import FORMATS, spellings
from remit.model.numbers import TOO_MANY_DIGITS, Inexact, exact_float, long_decimal
from remit.model.schema import ALTERNATIVES, Document, flattened
from remit.model.tools import ToolSpec

# (value, whether text may stand for a number, or a date for a time and the reverse) -> the normalised value
Shaper = Callable[[Json, bool], Json]

NOTES = {"title", "description", "default", "examples", "format", "deprecated", "$defs", "definitions", "$schema"}
CHECKED_HERE = NOTES | {"type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref"}
NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]{1,30})?\Z")
_MAY_FILL = re.compile(r'"(default|\$ref)"')
_RESPELT = re.compile('"format": "({})"'.format("|".join(name for name, one in FORMATS.items() if one.wanted)))
UNKNOWN = "is not known"
TYPES = {"string": str, "boolean": bool, "null": type(None), "array": list, "object": dict}
WORDS = {"string": "text", "boolean": "true or false", "array": "a list", "object": "an object"}
WORDS |= {"number": "a number", "integer": "a whole number"}


class InvalidArguments(Exception):
    """The message names the argument and what it must be. It quotes no value, which might be private."""


class Mismatch(Exception):
    def __init__(self, complaint: str, *path: str | int) -> None:
        self.complaint = complaint
        self.path = list(path)


class Plan(NamedTuple):
    """How one tool's arguments are read."""

    shape: Shaper
    fill: Shaper  # adds defaults as well
    as_spelt: Shaper  # leaves text as it is, whatever its format
    has_integers: bool
    # The arguments that have a default or may hold one; None where the schema is too involved to say.
    fillable: tuple[str, ...] | None


def normalise(tool: ToolSpec, args: Json) -> JsonObject:
    """No default is added to a request. An integer that a double can't hold becomes its digits, as in a result."""
    plan = _plan_of(tool)
    given = _shaped(plan.shape, args)
    given = _narrowed(given) if plan.has_integers else given
    if not tool.shows_defaults:
        return given
    return given | {name: value for name, value in with_defaults(tool, given).items() if name not in given}


def with_defaults(tool: ToolSpec, args: JsonObject) -> JsonObject:
    """Normalised arguments as rules and declarations read them: one that was left out has its schema's default."""
    plan = _plan_of(tool)
    if type(args) is not dict:  # those of a call that was denied for it
        return args
    if plan.fillable is not None and not _may_lack_defaults(args, plan.fillable):
        return args
    try:
        return dict(_narrowed(_shaped(plan.fill, args)))
    except InvalidArguments:  # recorded under another schema; whatever reads an absent one is then in doubt
        return args


def _may_lack_defaults(args: JsonObject, names: tuple[str, ...]) -> bool:
    for name in names:  # noqa: SIM110  # `any` takes three times as long, in every decision
        if name not in args or type(args[name]) in (dict, list):
            return True
    return False


def without_formats(tool: ToolSpec, args: Json) -> JsonObject:
    """Checked against all the rest of the schema."""
    return dict(_narrowed(_shaped(_plan_of(tool).as_spelt, args)))


def without_unknown(tool: ToolSpec, args: JsonObject) -> JsonObject:
    """Without the keys, at any depth, that its schema would refuse as unknown."""
    known: JsonObject = deepcopy(args)
    while True:
        try:
            _plan_of(tool).as_spelt(known, True)
        except Mismatch as mismatch:
            if mismatch.complaint.startswith(UNKNOWN):
                del reduce(getitem, mismatch.path[:-1], known)[mismatch.path[-1]]  # type: ignore[arg-type]
                continue
        return known


def as_written(tool: ToolSpec, proposed: JsonObject, args: JsonObject) -> JsonObject:
    """The proposed arguments that conversion changed. A sensitive one is not to be recorded a second time."""
    return {name: value for name, value in proposed.items() if value != args.get(name) and name not in tool.sensitive}


def as_read(tool: ToolSpec | None, args: Json) -> JsonObject | None:
    """Proposed arguments as rules read them. None where the gate denies the call without looking at any fact."""
    try:
        return with_defaults(tool, normalise(tool, args)) if tool else None
    except InvalidArguments:
        return None


def with_integers(tool: ToolSpec, args: JsonObject) -> JsonObject:
    """As the tool is given them: digits that stand for an integer are one again."""
    try:
        return _shaped(_plan_of(tool).as_spelt, args) if _holds_wide(args) else args
    except InvalidArguments:  # those of a lookup or an undo, which are not gated; the tool will say what is wrong
        return args


def _shaped(shaper: Shaper, args: Json) -> JsonObject:
    if type(args) is not dict:
        raise InvalidArguments("the arguments must be an object")
    if problem := flaw(args, largest=WIDEST):
        raise InvalidArguments(f"the arguments hold {problem}")
    try:
        shaped: JsonObject = shaper(args, True)
    except Mismatch as mismatch:
        place = "".join(f"[{part}]" if type(part) is int else f".{part}" for part in mismatch.path)[1:201]
        raise InvalidArguments(f"{f'`{place}`' if place else 'the arguments'} {mismatch.complaint}") from None
    except Exception as error:  # a schema comes from outside, and can be broken in any way
        raise InvalidArguments(f"the tool's schema is unusable ({type(error).__name__}: {error})"[:300]) from error
    return shaped


def _narrowed(value: Json) -> Json:
    kind = type(value)
    if kind is dict:
        return {key: _narrowed(item) for key, item in value.items()}
    if kind is list:
        return [_narrowed(item) for item in value]
    return str(value) if kind is int and abs(value) > EXACT else value


def _holds_wide(value: Json) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_wide, value.values() if isinstance(value, dict) else value))
    return is_wide(value)


@per_object
def _plan_of(tool: ToolSpec) -> Plan:
    root, text = tool.parameters, json.dumps(tool.parameters)
    fields = root.get("properties")
    fillable: tuple[str, ...] | None = None
    if _RESPELT.search(text):
        pass  # an earlier release recorded such an argument as it was spelt, so each is read again
    elif '"default"' not in text:
        fillable = ()
    elif isinstance(fields, dict) and not _MAY_FILL.search(json.dumps(root | {"properties": None})):
        fillable = tuple(name for name, field in fields.items() if _MAY_FILL.search(json.dumps(field)))
    shapers = [*(_lazily(root, tool.zone, fills=fills) for fills in (False, True)), _lazily(root, None, respells=False)]
    shape, fill, as_spelt = (_keeping_digits(one, tool.decimals) if tool.decimals else one for one in shapers)
    return Plan(shape, fill, as_spelt, '"integer"' in text, fillable)


def _keeping_digits(shaper: Shaper, decimals: tuple[str, ...]) -> Shaper:
    """The schema is shown the nearest double. The tool's own annotation then checks the number itself."""

    def shape(args: Json, loose: bool) -> Json:
        long = {name: number for name in decimals if (number := long_decimal(args.get(name)))}
        shaped = shaper(args | {name: float(number) for name, number in long.items()}, loose)
        return shaped | {name: f"{number:f}" for name, number in long.items()}

    return shape


def _lazily(root: JsonObject, zone: tzinfo | None, *, fills: bool = False, respells: bool = True) -> Shaper:
    """So that a broken schema fails where a call does."""
    if "properties" in root and "patternProperties" not in root and not root["properties"]:
        root = {"additionalProperties": False, **root}  # a tool that takes nothing
    built = cache(lambda: Builder(root, zone, fills=fills, respells=respells).build(root))
    return lambda value, loose: built()(value, loose)


class Builder:
    def __init__(self, root: JsonObject, zone: tzinfo | None, *, fills: bool, respells: bool) -> None:
        self._root, self._zone, self._respells = Document(root), zone, respells
        self._fills = fills  # whether it adds defaults
        self._referenced = cache(lambda reference: self.build(self._root.follow(reference)[0]))

    def build(self, schema: Any) -> Shaper:
        if isinstance(schema, bool):
            return _anything if schema else _nothing
        if "$ref" in schema and schema.keys() <= NOTES | {"$ref"}:
            # Built on first use, since a schema may refer to itself.
            return lambda value, loose: self._referenced(schema["$ref"])(value, loose)
        shape = self._structure(flattened(schema, self._root))
        alone = "$ref" not in schema and ("anyOf" not in schema or schema.keys() <= NOTES | {"anyOf"})
        return shape if alone and schema.keys() <= CHECKED_HERE else self._validated(shape, schema)

    def _structure(self, schema: JsonObject) -> Shaper:
        for keyword in ALTERNATIVES:
            if keyword in schema:
                rest = {key: value for key, value in schema.items() if key != keyword and key not in NOTES - {"format"}}
                return _first_of([self.build({"allOf": [rest, one]} if rest else one) for one in schema[keyword]])
        declared = schema.get("type")
        kinds = [declared] if isinstance(declared, str) else declared
        containers = {dict: self._object(schema), list: self._array(schema), str: self._text(schema)}
        return _typed(kinds, {kind: shaper for kind, shaper in containers.items() if shaper is not _anything})

    def _text(self, schema: JsonObject) -> Shaper:
        name = schema.get("format")
        wanted = FORMATS[name].wanted if isinstance(name, str) and name in FORMATS else None
        if wanted is None or not self._respells or "enum" in schema or "const" in schema:
            return _anything
        fits = _searcher(schema["pattern"]) if "pattern" in schema else bool

        def shape(value: Json, loose: bool) -> Json:
            found = spellings(name, value, self._zone)
            if not found or not (loose or bool(ISO_DAY.match(value)) == (name == "date")):
                raise Mismatch(f"must be {wanted}")
            return next(filter(fits, found), found[0])

        return shape

    def _array(self, schema: JsonObject) -> Shaper:
        items = schema.get("items", True)
        leading = [self.build(one) for one in (items if isinstance(items, list) else schema.get("prefixItems", ()))]
        others = _anything if isinstance(items, list) else self.build(items)

        def shape(value: Json, loose: bool) -> Json:
            shaped: list[Json] = []
            try:
                for position, item in enumerate(value):
                    shaped.append((leading[position] if position < len(leading) else others)(item, loose))
            except Mismatch as mismatch:
                mismatch.path.insert(0, len(shaped))
                raise
            return shaped

        return shape

    def _object(self, schema: JsonObject) -> Shaper:
        listed = schema.get("properties", {})
        shapers = {name: self.build(one) for name, one in listed.items()}
        fields = {name: flattened(one, self._root) for name, one in listed.items()} if self._fills else {}
        defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
        patterns = [(_searcher(key), self.build(one)) for key, one in schema.get("patternProperties", {}).items()]
        extra = schema.get("additionalProperties", not listed and not patterns)
        others = None if extra is False else self.build(extra)
        required = schema.get("required", ())

        def unlisted(name: str) -> Shaper:
            shaper = next((shaper for search, shaper in patterns if search(name)), others)
            if shaper is None:
                close = get_close_matches(name[:100], shapers, n=1)
                raise Mismatch(UNKNOWN + (f"; did you mean `{close[0]}`?" if close else ""))
            return shaper

        def shape(value: Json, loose: bool) -> Json:
            shaped = {}
            for name, item in value.items():
                try:
                    shaped[name] = (shapers.get(name) or unlisted(name))(item, loose)
                except Mismatch as mismatch:
                    mismatch.path.insert(0, name)
                    raise
            for name, default in defaults.items():
                if name not in shaped and flaw(default) is None:
                    try:
                        shaped[name] = shapers[name](default, is_wide(default))
                    except Mismatch:
                        continue  # such as `default: null` on text, which means "leave it out"
            for name in required:
                if name not in value:
                    raise Mismatch("is missing", name)
            return shaped

        return shape

    def _validated(self, shape: Shaper, schema: JsonObject) -> Shaper:
        from remit.gate.keywords import validator_of

        validator = validator_of(schema, self._root.contents)

        def checked(value: Json, loose: bool) -> Json:
            shaped = shape(value, loose)
            for error in validator.iter_errors(_as_given(shaped, value) if self._fills else shaped):
                demand = json.dumps(error.validator_value, ensure_ascii=False)[:200]
                raise Mismatch(f"must meet `{error.validator}: {demand}`", *error.absolute_path)
            return shaped

        return checked


def _searcher(pattern: str) -> Callable[[str], object]:
    from remit.gate.keywords import searcher  # slow to import, and few schemas need it

    return searcher(pattern)


def _as_given(shaped: Json, given: Json) -> Json:
    """Without the defaults that were added: they are not sent, so they are not validated."""
    if type(shaped) is dict:
        return {key: _as_given(shaped[key], item) for key, item in given.items()}
    return list(map(_as_given, shaped, given)) if type(shaped) is list else shaped


def _anything(value: Json, loose: bool) -> Json:
    """A copy, so that nobody who holds the proposal can change what was gated."""
    if type(value) is dict:
        return {key: _anything(item, loose) for key, item in value.items()}
    if type(value) is int and abs(value) > EXACT:
        raise Mismatch("is too large for JSON to keep exact, unless its schema says that it is an integer")
    return [_anything(item, loose) for item in value] if type(value) is list else value


def _nothing(value: Json, loose: bool) -> Json:
    raise Mismatch("is not allowed")


def _typed(kinds: list[str] | None, containers: dict[type, Shaper]) -> Shaper:
    if kinds is None:
        return lambda value, loose: containers.get(type(value), _anything)(value, loose)
    accepted = {TYPES[kind] for kind in kinds if kind not in ("number", "integer")}
    takes_whole, takes_any = "integer" in kinds, "number" in kinds
    complaint = "must be " + " or ".join(WORDS.get(kind, kind) for kind in kinds)

    def shape(value: Json, loose: bool) -> Json:
        kind = type(value)
        if kind in accepted:
            return containers[kind](value, loose) if kind in containers else value
        if (kind is int and abs(value) > EXACT) or (kind is str and loose and is_wide(value)):
            if takes_whole:
                return int(value)
            raise Mismatch("is too large for a number to keep exact" if takes_any else complaint)
        if kind is str and loose and NUMERAL.match(value) and abs(float(value)) <= EXACT:
            try:
                value, kind = exact_float(value), float
            except Inexact:
                raise Mismatch(TOO_MANY_DIGITS) from None
        if kind is int or kind is float:
            if takes_whole and value == int(value) and abs(value) <= EXACT:
                return int(value)
            if takes_any:
                return value + 0.0  # which also makes -0.0 plain zero
        raise Mismatch(complaint)

    return shape


def _first_of(shapers: list[Shaper]) -> Shaper:
    def shape(value: Json, loose: bool) -> Json:
        # Text is read as a number only if no alternative takes it as it is.
        for leniency in (False, True) if loose else (False,):
            mismatches = []
            for shaper in shapers:
                try:
                    return shaper(value, leniency)
                except Mismatch as mismatch:
                    mismatches.append(mismatch)
        nearest = max(mismatches, key=lambda mismatch: len(mismatch.path))
        raise nearest if nearest.path else Mismatch(", or ".join(dict.fromkeys(one.complaint for one in mismatches)))

    return shape
