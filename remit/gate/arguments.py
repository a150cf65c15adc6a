"""Turns proposed arguments into the one value that is gated, shown, hashed and sent.

A tool's JSON Schema becomes nested closures that fill defaults, give numbers their type and refuse unknown keys. Every
keyword that they don't check themselves is left to `jsonschema`.
"""

import json
import re
import threading
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from remit.expressions.shapes import resolve
from remit.expressions.values import EXACT
from remit.gate.memo import per_object
from remit.gate.screening import flaw
from remit.model.base import Json, JsonObject
from remit.model.tools import ToolSpec

# (value, whether text may stand for a number) -> the normalised value
Shaper = Callable[[Json, bool], Json]

NOTES = {"title", "description", "default", "examples", "format", "deprecated", "$defs", "definitions", "$schema"}
CHECKED_HERE = NOTES | {"type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref"}
NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]{1,30})?\Z")
TYPES = {"string": str, "boolean": bool, "null": type(None), "array": list, "object": dict}
WORDS = {"string": "text", "boolean": "true or false", "array": "a list", "object": "an object"}
WORDS |= {"number": "a number", "integer": "a whole number"}


class InvalidArguments(Exception):
    """The message names the argument and what it must be. It quotes no value, which might be private."""


class Mismatch(Exception):
    def __init__(self, complaint: str, *path: str | int) -> None:
        self.complaint = complaint
        self.path = list(path)


def normalise(tool: ToolSpec, args: Json) -> JsonObject:
    if type(args) is not dict:
        raise InvalidArguments("the arguments must be an object")
    if problem := flaw(args):
        raise InvalidArguments(f"the arguments hold {problem}")
    try:
        normalised: JsonObject = _shaper_of(tool)(args, True)
    except Mismatch as mismatch:
        place = "".join(f"[{part}]" if type(part) is int else f".{part}" for part in mismatch.path)[1:201]
        raise InvalidArguments(f"{f'`{place}`' if place else 'the arguments'} {mismatch.complaint}") from None
    except Exception as error:  # a schema comes from outside, and can be broken in any way
        raise InvalidArguments(f"the tool's schema is unusable ({type(error).__name__}: {error})"[:300]) from error
    return normalised


@per_object
def _shaper_of(tool: ToolSpec) -> Shaper:
    root = tool.parameters
    if "properties" in root and "patternProperties" not in root and not root["properties"]:
        root = {"additionalProperties": False, **root}  # a tool that takes nothing
    return Builder(root).build(root)


class Builder:
    def __init__(self, root: JsonObject) -> None:
        self._root = root
        self._referenced: dict[str, Shaper] = {}
        self._lock = threading.Lock()

    def build(self, schema: Any) -> Shaper:
        if isinstance(schema, bool):
            return _anything if schema else _nothing
        if "$ref" in schema and schema.keys() <= NOTES | {"$ref"}:
            return self._reference(schema["$ref"])
        shape = self._structure(self._flattened(schema))
        alone = "$ref" not in schema and ("anyOf" not in schema or schema.keys() <= NOTES | {"anyOf"})
        return shape if alone and schema.keys() <= CHECKED_HERE else self._validated(shape, schema)

    def _target(self, reference: str) -> Any:
        target = resolve(reference, self._root)
        if target is None:
            raise LookupError(f"{reference} is not in it, and nothing is ever fetched")
        return target

    def _reference(self, reference: str) -> Shaper:
        """Built on first use, since a schema may refer to itself."""

        def shape(value: Json, loose: bool) -> Json:
            with self._lock:
                if reference not in self._referenced:
                    self._referenced[reference] = self.build(self._target(reference))
            return self._referenced[reference](value, loose)

        return shape

    def _flattened(self, schema: Any) -> JsonObject:
        """With `allOf` and `$ref` merged in, as far as shaping goes. Validation sees the schema as it was."""
        if isinstance(schema, bool):
            return {}
        parts = [*schema.get("allOf", ()), *([self._target(schema["$ref"])] if "$ref" in schema else [])]
        merged = {key: value for key, value in schema.items() if key not in ("allOf", "$ref")}
        for part in map(self._flattened, parts):
            ours, theirs = merged.get("properties", {}), part.get("properties", {})
            both = {name: {"allOf": [ours[name], theirs[name]]} for name in ours.keys() & theirs.keys()}
            merged = {**part, **merged, **({"properties": theirs | ours | both} if ours or theirs else {})}
        return merged

    def _structure(self, schema: JsonObject) -> Shaper:
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                rest = {key: value for key, value in schema.items() if key != keyword and key not in NOTES}
                return _first_of([self.build({"allOf": [rest, one]} if rest else one) for one in schema[keyword]])
        declared = schema.get("type")
        kinds = [declared] if isinstance(declared, str) else declared
        containers: dict[type, Shaper] = {dict: self._object(schema), list: self._array(schema)}
        return _typed(kinds, containers)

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
        defaults = {name: flat["default"] for name in listed if "default" in (flat := self._flattened(listed[name]))}
        patterns = [(re.compile(key), self.build(one)) for key, one in schema.get("patternProperties", {}).items()]
        extra = schema.get("additionalProperties", not listed and not patterns)
        others = None if extra is False else self.build(extra)
        required = schema.get("required", ())

        def unlisted(name: str) -> Shaper:
            shaper = next((shaper for pattern, shaper in patterns if pattern.search(name)), others)
            if shaper is None:
                close = get_close_matches(name[:100], shapers, n=1)
                raise Mismatch("is not known" + (f"; did you mean `{close[0]}`?" if close else ""))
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
                        shaped[name] = shapers[name](default, False)
                    except Mismatch:
                        continue  # such as `default: null` on text, which means "leave it out"
            for name in required:
                if name not in shaped:
                    raise Mismatch("is missing", name)
            return shaped

        return shape

    def _validated(self, shape: Shaper, schema: JsonObject) -> Shaper:
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry

        # An empty registry resolves references inside the schema and fetches nothing.
        dialect = validators.validator_for(self._root, default=Draft202012Validator)
        validator = dialect(self._root, registry=Registry()).evolve(schema=schema)

        def checked(value: Json, loose: bool) -> Json:
            shaped = shape(value, loose)
            for error in validator.iter_errors(shaped):
                demand = json.dumps(error.validator_value, ensure_ascii=False)[:200]
                raise Mismatch(f"must meet `{error.validator}: {demand}`", *error.absolute_path)
            return shaped

        return checked


def _anything(value: Json, loose: bool) -> Json:
    """A copy, so that nobody who holds the proposal can change what was gated."""
    if type(value) is dict:
        return {key: _anything(item, loose) for key, item in value.items()}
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
        if kind is str and loose and NUMERAL.match(value) and abs(float(value)) <= EXACT:
            value, kind = float(value), float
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
