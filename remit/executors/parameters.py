"""A tool's parameters in the part of JSON Schema that every provider accepts. The gate checks the real schema."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from remit.model.base import Json, JsonObject
from remit.model.schema import inlined

BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
# Some provider refuses each of these, or some of its values, so the model reads them in the description.
IN_WORDS = ("format", "pattern", "default", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "uniqueItems")
LONGEST_NAME = 64
UNFIT_IN_TOOL = re.compile(r"[^A-Za-z0-9_-]")
UNFIT_IN_ARGUMENT = re.compile(r"[^A-Za-z0-9_]")  # Gemini's rule, which is the strictest


class Aliases:
    """Names that every provider accepts. One that fits is its own alias. None is another's, or another real name."""

    def __init__(self, names: Iterable[str], unfit: re.Pattern[str]) -> None:
        self._unfit = unfit
        self._taken = set(names)
        self.of = {name: name if self.fit(name) == name else self.unused(name) for name in sorted(self._taken)}
        self.real = {alias: name for name, alias in self.of.items()}

    def fit(self, name: str) -> str:
        plain = self._unfit.sub("_", name)
        return (plain if re.match(r"[A-Za-z_]", plain) else f"_{plain}")[:LONGEST_NAME]

    def unused(self, wanted: str) -> str:
        name, count = self.fit(wanted), 1
        while name in self._taken:
            count += 1
            name = f"{self.fit(wanted)[: LONGEST_NAME - 6]}_{count}"
        self._taken.add(name)
        return name


class Parameters:
    def __init__(self, schema: JsonObject) -> None:
        plain = _one_object(_plain(inlined(schema)))
        self._names = _Names([plain])
        self.schema = self._names.offered(plain)

    def real(self, args: Json) -> Json:
        """Raises ValueError if one argument is given under both of its names."""
        return self._names.renamed(args, to_real=True)

    def as_offered(self, args: Json) -> Json:
        return self._names.renamed(args, to_real=False)


class _Names:
    """The keys at one place in the arguments. The alternatives of a schema share them, so one alias has one meaning."""

    def __init__(self, schemas: Sequence[Json]) -> None:
        self._schemas = [each for schema in schemas if isinstance(schema, dict) for each in _alternatives(schema)]
        self._aliases = Aliases(self._listed, UNFIT_IN_ARGUMENT)

    @cached_property
    def _listed(self) -> dict[str, "_Names"]:
        listings = [schema.get("properties", {}) for schema in self._schemas]
        return {name: _Names([each.get(name) for each in listings]) for name in set().union(*listings)}

    @cached_property
    def _items(self) -> "_Names":
        return _Names([schema.get("items") for schema in self._schemas])

    @cached_property
    def _unlisted(self) -> "_Names":
        return _Names([schema.get("additionalProperties") for schema in self._schemas])

    def offered(self, schema: JsonObject) -> JsonObject:
        result, alias = dict(schema), self._aliases.of
        if "properties" in schema:
            result["properties"] = {
                alias[name]: _noted(self._listed[name].offered(inner), f"Stands for `{name}`." * (alias[name] != name))
                for name, inner in schema["properties"].items()
            }
        if "required" in schema:
            result["required"] = [alias[name] for name in schema["required"]]
        if "anyOf" in schema:
            result["anyOf"] = [self.offered(each) for each in schema["anyOf"]]
        if "items" in schema:
            result["items"] = self._items.offered(schema["items"])
        if isinstance(schema.get("additionalProperties"), dict):
            result["additionalProperties"] = self._unlisted.offered(schema["additionalProperties"])
        return result

    def renamed(self, value: Json, *, to_real: bool) -> Json:
        if isinstance(value, list) and self._schemas:
            return [self._items.renamed(item, to_real=to_real) for item in value]
        if not isinstance(value, dict) or not self._schemas:
            return value
        result = {}
        for key, item in value.items():
            name = self._aliases.real[key] if to_real and key in self._aliases.real else key
            inner = self._listed.get(name, self._unlisted).renamed(item, to_real=to_real)
            result[name if to_real else self._aliases.of.get(name, name)] = inner
        if to_real and len(result) < len(value):
            raise ValueError("an argument is given twice")
        return result


def _alternatives(schema: JsonObject) -> Iterator[JsonObject]:
    yield schema
    for each in schema.get("anyOf", ()):
        yield from _alternatives(each)


def _plain(schema: Json) -> JsonObject:
    """With `anyOf` as the only way to combine, `items` for each array, and each required key listed."""
    if not isinstance(schema, dict):
        return {}
    result = {key: schema[key] for key in ("type", "description", "enum") if schema.get(key)}
    result |= {key: schema[key] for key in BOUNDS if type(schema.get(key)) in (int, float)}
    if "const" in schema:
        result["enum"] = [schema["const"]]
    required = schema["required"] if isinstance(schema.get("required"), list) else []
    if "properties" in schema or required:
        listed = schema.get("properties", {})
        result["properties"] = {
            name: _plain(listed.get(name)) for name in (*listed, *required) if listed.get(name) is not False
        }
        if required := [name for name in result["properties"] if name in required]:
            result["required"] = required
    others = [*schema.get("patternProperties", {}).values(), schema.get("additionalProperties", False)]
    if others := [each for each in others if each is not False]:
        result["additionalProperties"] = _any_of(list(map(_plain, others))) or True
    kinds = schema.get("type", [])
    if "array" in kinds or "items" in schema:
        items = schema.get("items", [])
        items = [*schema.get("prefixItems", ()), *(items if isinstance(items, list) else [items])]
        result["items"] = _any_of([_plain(each) for each in items if each is not False])
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        result["anyOf"] = list(map(_plain, alternatives))
    for part in schema.get("allOf", ()):
        result = _both(result, _plain(part))
    told = [key for key in (*IN_WORDS, *BOUNDS) if schema.get(key) is not None and key not in result]
    return _noted(result, " ".join(f"({key}: {_written(schema[key], bare=key != 'default')})" for key in told))


def _one_object(schema: JsonObject) -> JsonObject:
    """Anthropic and OpenAI take no alternatives at the top, so the keys of them all are offered together."""
    branches = [_one_object(each) for each in schema.get("anyOf", ())]
    result: JsonObject = {"type": "object", "properties": schema.get("properties", {})}
    result |= {key: schema[key] for key in ("description", "required", "additionalProperties") if key in schema}
    if not branches:
        return result
    listings = [branch["properties"] for branch in branches]
    names = list(dict.fromkeys(name for listing in listings for name in listing))
    needs = [branch.get("required", []) for branch in branches]
    merged: JsonObject = {
        "properties": {name: _any_of([each[name] for each in listings if name in each]) for name in names},
        "required": [name for name in names if all(name in each for each in needs)],
    }
    choices = " or ".join(dict.fromkeys(f"({', '.join(each)})" for each in needs))
    return _noted(_both(result, merged), f"Give {choices}." if any(each != needs[0] for each in needs) else "")


def _both(first: JsonObject, second: JsonObject) -> JsonObject:
    result = second | first
    if "properties" in result:
        ours, theirs = first.get("properties", {}), second.get("properties", {})
        result["properties"] = {name: _both(ours.get(name, {}), theirs.get(name, {})) for name in ours | theirs}
    if "items" in result:
        result["items"] = _both(first.get("items", {}), second.get("items", {}))
    if "anyOf" in first and "anyOf" in second:
        result["anyOf"] = first["anyOf"] + second["anyOf"]  # wider than both, but it hides no key
    result["required"] = list(dict.fromkeys([*first.get("required", ()), *second.get("required", ())]))
    return {key: value for key, value in result.items() if value or key != "required"}


def _any_of(schemas: list[JsonObject]) -> JsonObject:
    distinct = [schema for index, schema in enumerate(schemas) if schema not in schemas[:index]]
    return {"anyOf": distinct} if len(distinct) > 1 else next(iter(distinct), {})


def _noted(schema: JsonObject, note: str) -> JsonObject:
    return schema | {"description": f"{schema.get('description', '')} {note}".strip()} if note else schema


def _written(value: Json, *, bare: bool) -> str:
    return value if bare and isinstance(value, str) else json.dumps(value, ensure_ascii=False)
