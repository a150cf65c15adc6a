"""What a JSON Schema says about a value's fields and items, as far as it says anything."""

from dataclasses import dataclass
from typing import Any

from remit.model.base import JsonObject
from remit.model.schema import resolve

SCALARS = {"string": "text", "number": "a number", "integer": "a number", "boolean": "true or false"}


@dataclass(frozen=True)
class Form:
    """One schema without references or alternatives, and the document that its own references point into."""

    schema: JsonObject
    root: JsonObject


Shape = tuple[Form, ...] | None  # the forms that a value other than null may take; None when it could be anything


def shape_of(schema: Any, root: JsonObject | None = None, depth: int = 0) -> Shape:
    if not isinstance(schema, dict) or depth > 20 or "allOf" in schema:
        return None
    if root is None or "$defs" in schema:
        root = schema
    if "$ref" in schema:
        return None if "properties" in schema else shape_of(resolve(schema["$ref"], root), root, depth + 1)
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        return None if "properties" in schema else _union([shape_of(one, root, depth + 1) for one in alternatives])
    kinds = schema.get("type", "object" if "properties" in schema else None)
    if kinds is None:
        return None
    listed = kinds if isinstance(kinds, list) else [kinds]
    return tuple(Form({**schema, "type": kind}, root) for kind in listed if kind != "null")


def _union(shapes: list[Shape]) -> Shape:
    return None if None in shapes else tuple(form for shape in shapes for form in shape or ())


def fields_of(shape: Shape) -> list[str] | None:
    """Every field that the value can have, or None if the schema leaves that open."""
    if not shape:
        return None
    fields: list[str] = []
    for form in shape:
        if form.schema["type"] == "object":
            listed = form.schema.get("properties") or {}
            if form.schema.get("additionalProperties", not listed) is not False or "patternProperties" in form.schema:
                return None
            fields += listed
    return list(dict.fromkeys(fields))


def field_shape(shape: Shape, field: str) -> Shape:
    found: list[Shape] = []
    for form in shape or ():
        if form.schema["type"] == "object":
            listed = form.schema.get("properties") or {}
            schema = listed.get(field, form.schema.get("additionalProperties", not listed))
            if schema is not False:
                found.append(shape_of(schema, form.root))
    return _union(found) if found else None


def item_shape(shape: Shape) -> Shape:
    if not shape or any(form.schema["type"] != "array" or "prefixItems" in form.schema for form in shape):
        return None
    return _union([shape_of(form.schema.get("items"), form.root) for form in shape])


def describe(shape: Shape) -> str:
    kinds = {**SCALARS, "array": "a list", "object": "a map"}
    return " or ".join(dict.fromkeys(kinds.get(form.schema["type"], "a value") for form in shape or ()))
