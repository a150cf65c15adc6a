"""JSON Schemas that stand alone, so that the gate, the compiler and every model can read them."""

from urllib.parse import unquote

from remit.model.base import Json, JsonObject

MAX_PARTS = 20_000
_ONE = ("items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames")
_LIST = ("anyOf", "oneOf", "allOf", "prefixItems")
_MAP = ("properties", "patternProperties")


def subschemas(schema: Json) -> list[JsonObject]:
    """The schema and all those within it, outermost first."""
    if not isinstance(schema, dict):
        return []
    inner = [schema.get(key) for key in _ONE]
    inner += [item for key in _LIST for item in schema.get(key, ())]
    inner += [item for key in _MAP for item in schema.get(key, {}).values()]
    return [schema, *(part for item in inner for part in subschemas(item))]


def follow(reference: str, document: JsonObject) -> Json:
    """What a `$ref` points at. Other files and URLs are never fetched."""
    if not reference.startswith("#"):
        raise ValueError(f"`$ref: {reference}` points outside the document")
    target: Json = document
    for part in reference.split("/")[1:]:
        key = unquote(part).replace("~1", "/").replace("~0", "~")
        try:
            target = target[int(key)] if isinstance(target, list) else target[key]
        except (LookupError, TypeError, ValueError):
            raise ValueError(f"`$ref: {reference}` points at nothing") from None
    return target


def inlined(schema: JsonObject, document: JsonObject | None = None) -> JsonObject:
    """A copy with each `$ref` written out and no titles. Where a type contains itself, the inner one is any value."""
    parts = 0

    def walk(node: Json, within: tuple[str, ...]) -> Json:
        nonlocal parts
        if not isinstance(node, dict):
            return node
        if (parts := parts + 1) > MAX_PARTS:
            raise ValueError(f"a schema has more than {MAX_PARTS:,} parts")
        result: JsonObject = {}
        if (reference := node.get("$ref")) is not None and reference not in within:
            result |= walk(follow(reference, document or schema), (*within, reference))
        for key, value in node.items():
            if key in _ONE:
                result[key] = walk(value, within)
            elif key in _LIST:
                result[key] = [walk(item, within) for item in value]
            elif key in _MAP:
                result[key] = {name: walk(item, within) for name, item in value.items()}
            elif key not in ("$ref", "$defs", "definitions", "title", "discriminator"):
                result[key] = value
        return result

    return dict(walk(schema, ()))


def closed(schema: JsonObject) -> JsonObject:
    """Make each object that lists its keys refuse others, in place: the gate must not pass what it hasn't seen."""
    parts = subschemas(schema)
    merged = {id(item) for part in parts for item in part.get("allOf", ())}
    for part in parts:
        if "properties" in part and id(part) not in merged and not any(key in part for key in _LIST):
            part.setdefault("additionalProperties", False)
    return schema
