"""JSON Schemas: their references, their parts, and copies that stand alone for the gate, the compiler and models."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin

from remit.model.base import Json, JsonObject

if TYPE_CHECKING:
    from referencing._core import Resolver

MAX_PARTS = 20_000
ALTERNATIVES = ("anyOf", "oneOf")
COMPOSED = ("allOf", *ALTERNATIVES)
_OTHERS = ("additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems")
_ONE = ("items", *_OTHERS, "not", "if", "then", "else", "contains", "propertyNames")
_LIST = (*COMPOSED, "prefixItems")
_MAP = ("properties", "patternProperties", "dependentSchemas")
_DROPPED = ("$ref", "$defs", "definitions", "title", "discriminator")
_STRUCTURE = {"properties", "required", "items", *COMPOSED}


class Document:
    """JSON that a `$ref` can point into. `beside` opens another by its URI; without it, no other is ever read."""

    def __init__(self, contents: Json, uri: str = "", beside: "Callable[[str], Document] | None" = None) -> None:
        self.contents = contents
        self._uri = uri
        self._beside = beside
        self._followed: dict[str, tuple[Json, Document]] = {}

    def follow(self, reference: str) -> "tuple[Json, Document]":
        """What the reference points at, and the document that holds it. Raises ValueError."""
        if reference not in self._followed:
            address, fragment = urldefrag(reference)
            if address and self._beside is None:
                raise ValueError(f"`$ref: {reference}` points outside the document")
            document = self._beside(urljoin(self._uri, address)) if address and self._beside else self
            self._followed[reference] = document._at(fragment, reference), document
        return self._followed[reference]

    def resolved(self, node: Json) -> "tuple[Json, Document]":
        """For what is no schema, such as a parameter: a `$ref` is all that it holds."""
        if "$ref" not in node:
            return node, self
        target, document = self.follow(node["$ref"])
        return document.resolved(target)

    @cached_property
    def _resolver(self) -> "Resolver[Json]":
        from referencing import Registry, Resource  # most projects have no reference to follow

        return Registry().resolver_with_root(Resource.opaque(self.contents))

    def _at(self, fragment: str, reference: str) -> Json:
        from referencing.exceptions import Unresolvable

        try:
            return self._resolver.lookup(f"#{fragment}").contents
        except (Unresolvable, TypeError, ValueError):
            raise ValueError(f"`$ref: {reference}` points at nothing") from None


def resolve(reference: str, root: JsonObject) -> Json:
    """Within one schema. None where it points at nothing there."""
    try:
        return Document(root).follow(reference)[0]
    except ValueError:
        return None


def subschemas(schema: Json) -> list[JsonObject]:
    """The schema and all those within it, outermost first."""
    if not isinstance(schema, dict):
        return []
    inner = [schema.get(key) for key in _ONE]
    inner += [item for key in _LIST for item in schema.get(key, ())]
    inner += [item for key in _MAP for item in schema.get(key, {}).values()]
    return [schema, *(part for item in inner for part in subschemas(item))]


def parts_of(schema: Json, keywords: tuple[str, ...] = COMPOSED) -> list[JsonObject]:
    """The schema, and those within it that describe the same value."""
    if not isinstance(schema, dict):
        return []
    return [schema, *(part for key in keywords for item in schema.get(key, ()) for part in parts_of(item, keywords))]


def inlined(schema: JsonObject, document: Document | None = None) -> JsonObject:
    """A copy with each `$ref` written out and no titles. Where a type contains itself, the inner one is any value."""
    parts = 0

    def walk(node: Json, document: Document, within: tuple[int, ...]) -> Json:
        nonlocal parts
        if isinstance(node, list):
            return [walk(item, document, within) for item in node]
        # A part with hundreds of keys counts for several, since each `$ref` to it copies them all.
        if (parts := parts + 1 + (len(node) // 100 if isinstance(node, dict) else 0)) > MAX_PARTS:
            raise ValueError(f"a schema has more than {MAX_PARTS:,} parts")
        if not isinstance(node, dict):
            return node
        own: JsonObject = {}
        for key, value in node.items():
            if key in _ONE or key in _LIST:
                own[key] = walk(value, document, within)
            elif key in _MAP:
                own[key] = {name: walk(item, document, within) for name, item in (value or {}).items()}
            elif key not in _DROPPED:
                own[key] = value
        if "$ref" not in node:
            return own
        target, holder = document.follow(node["$ref"])
        referred = {} if id(target) in within else walk(target, holder, (*within, id(target)))
        if not isinstance(referred, dict) or referred.keys() & own.keys() & _STRUCTURE:
            return {"allOf": [referred, own]}
        return referred | own

    return dict(walk(schema, document or Document(schema), ()))


def flattened(schema: Json, root: Document) -> JsonObject:
    """With `allOf` and `$ref` merged in, so that each field and item has one schema. Not for validating."""
    if not isinstance(schema, dict):
        return {}
    parts = [*schema.get("allOf", ()), *([root.follow(schema["$ref"])[0]] if "$ref" in schema else [])]
    merged = {key: value for key, value in schema.items() if key not in ("allOf", "$ref")}
    for part in (flattened(each, root) for each in parts):
        joined: JsonObject = {}
        if "properties" in merged and "properties" in part:
            ours, theirs = merged["properties"], part["properties"]
            both = {name: {"allOf": [ours[name], theirs[name]]} for name in ours.keys() & theirs.keys()}
            joined["properties"] = theirs | ours | both
        if "required" in merged and "required" in part:
            joined["required"] = [*merged["required"], *part["required"]]
        if isinstance(merged.get("items"), dict) and isinstance(part.get("items"), dict):
            joined["items"] = {"allOf": [merged["items"], part["items"]]}
        for key in ALTERNATIVES:
            if key in merged and key in part:
                joined[key] = [{"allOf": [one, {key: part[key]}]} for one in merged[key]]
        merged = part | merged | joined
    return merged


def closed(schema: JsonObject) -> JsonObject:
    """Make each object that lists its keys refuse others, in place: the gate must not pass what it hasn't seen.

    One that several schemas describe stays as it is, since each lists only some keys. The gate joins their lists.
    """
    if "properties" in schema and not any(key in schema for key in _LIST):
        schema.setdefault("additionalProperties", False)  # a tool that lists no argument takes none
    _close(schema, [])
    return schema


def _close(schema: Json, beside: list[JsonObject], *, is_part: bool = False) -> None:
    """`beside` are the other schemas of the same value."""
    if not isinstance(schema, dict):
        return
    alone = not is_part and not any(key in schema for key in _LIST) and not any("properties" in s for s in beside)
    if alone and schema.get("properties"):
        schema.setdefault("additionalProperties", False)
    groups = [[part] for part in schema.get("allOf", ())] + [schema[key] for key in ALTERNATIVES if key in schema]
    for group in groups:
        others = [part for other in groups if other is not group for each in other for part in parts_of(each)]
        for each in group:
            _close(each, [*beside, schema, *others], is_part=any(each is part for part in schema.get("allOf", ())))
    around = [dict(_members(other)) for other in (*beside, *parts_of(schema)[1:])]
    for place, inner in _members(schema):
        _close(inner, [part for other in around for part in parts_of(other.get(place))])


def _members(schema: JsonObject) -> Iterator[tuple[object, Json]]:
    """The schemas of a value's fields and items, each under a key that tells them apart."""
    for key in ("properties", "patternProperties"):
        yield from (((key, name), inner) for name, inner in schema.get(key, {}).items())
    yield from ((key, schema[key]) for key in ("items", "additionalProperties") if key in schema)
    yield from enumerate(schema.get("prefixItems", ()))


def standard(schema: JsonObject, *, enforced: bool = True) -> JsonObject:
    """In place, as JSON Schema, from the dialect of OpenAPI 3.0 and Swagger that MCP servers pass on too.

    A result's schema is not `enforced`: it only helps to find misspelt fields, so only its `type` gains null.
    """
    for part in reversed(subschemas(schema)):
        for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if isinstance(part.get(exclusive), bool) and part.pop(exclusive) and bound in part:
                part[exclusive] = part.pop(bound)
        if isinstance(part.get("required"), bool):
            del part["required"]
        if True in (part.pop("nullable", None), part.pop("x-nullable", None)):
            _allow_null(part, enforced=enforced)
    return schema


def _allow_null(schema: JsonObject, *, enforced: bool) -> None:
    """As generators mean it: beside an `enum` or an `allOf` too, where the letter of OpenAPI 3.0 gives it no force."""
    if enforced and schema.keys() & {*COMPOSED, "const"}:
        demands = {key: schema.pop(key) for key in list(schema) if key not in ("description", "default", "readOnly")}
        schema["anyOf"] = [demands, {"type": "null"}]
        return
    kinds = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type")
    if kinds and "null" not in kinds:
        schema["type"] = [*kinds, "null"]
    if enforced and "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]


def without_read_only(schema: JsonObject) -> JsonObject:
    """In place, for a request: a field that only the service may set is neither asked for nor accepted."""
    _drop_read_only([schema])
    return schema


def _drop_read_only(schemas: list[Json]) -> None:
    """`schemas` describe one value together."""
    together = [part for schema in schemas for part in parts_of(schema, ("allOf",))]
    everywhere = [part for schema in schemas for part in parts_of(schema)]
    marked = {
        name
        for part in together
        for name, field in part.get("properties", {}).items()
        if any(each.get("readOnly") is True for each in parts_of(field, ("allOf",)))
    }
    for part in everywhere if marked else ():
        if marked & part.get("properties", {}).keys():
            part["properties"] = {name: field for name, field in part["properties"].items() if name not in marked}
            if not any(each.get("properties") for each in everywhere):
                part.setdefault("additionalProperties", False)  # it has not become free-form
        if "required" in part:
            part["required"] = [name for name in part["required"] if name not in marked]
    members: dict[object, list[Json]] = {}
    for part in together:
        for place, inner in _members(part):
            members.setdefault(place, []).append(inner)
    for inner in members.values():
        _drop_read_only(inner)
    for alternative in (one for part in together for key in ALTERNATIVES for one in part.get(key, ())):
        _drop_read_only([alternative])
