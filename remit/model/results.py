"""Values that a step hands over, and how they are asked for."""

from collections.abc import Sequence

from remit.model.base import JsonObject, Value
from remit.model.contract import InputType, Result

JSON_TYPES = {"number": "number", "integer": "integer", "boolean": "boolean", "list": "array"}
EXAMPLES = {"date": "2026-03-31", "time": "2026-03-31T14:00:00Z"}
SOURCES = {
    "type": "array",
    "items": {"type": "string"},
    "description": "The tools whose answers support the results. Left out, it is all your reads in this step.",
}


class Given(Value):
    """What one step handed over."""

    results: JsonObject
    by: tuple[str, ...]  # people, or an executor
    by_agent: bool
    sources: dict[str, tuple[str, ...]] = {}  # by result: the operations of the reads that support it


def schema_of(kind: InputType) -> JsonObject:
    if kind.item:
        return {"type": "array", "items": schema_of(kind.item)}
    schema: JsonObject = {"type": JSON_TYPES.get(kind.kind, "string")}
    if kind.kind in EXAMPLES:
        return schema | {"description": f"Like {EXAMPLES[kind.kind]}."}
    return schema | {"enum": list(kind.choices)} if kind.choices else schema


def parameters_for(results: Sequence[Result], *, all_due: bool) -> JsonObject:
    """What an agent's way of saying "done" takes besides its text. Several specs may each declare one name."""
    if not results:
        return {}
    types = {one.name: list(dict.fromkeys(same.type for same in results if same.name == one.name)) for one in results}
    handed: JsonObject = {
        "type": "object",
        "description": "What your present step is `giving`.",
        "properties": {
            name: {"anyOf": list(map(schema_of, kinds))} if kinds[1:] else schema_of(kinds[0])
            for name, kinds in types.items()
        },
    }
    if required := [one.name for one in results if all_due and one.presence == "required"]:
        handed["required"] = required
    return {"results": handed} | ({"sources": SOURCES} if any(one.sourced for one in results) else {})
