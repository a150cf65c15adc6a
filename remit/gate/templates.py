"""A call's arguments from the expressions under `with:`."""

from collections.abc import Mapping

from remit.expressions import Failure, Scope, parse
from remit.expressions.analysis import paths_in
from remit.expressions.tree import ListOf, Literal, MapOf, Node
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr
from remit.model.schema import parts_of
from remit.model.tools import ToolSpec


def arguments_from(template: Mapping[str, Expr], tool: ToolSpec, scope: Scope) -> dict[str, Json | Failure]:
    """An optional argument that is null because an optional input was not given is left out: null could clear it."""
    values = {name: scope.evaluate(expr) for name, expr in template.items()}
    absent = {("inputs", name) for expr in template.values() for name in expr.inputs if scope.lacks_input(name)}
    if not absent:
        return values
    return _fields(values, {name: parse(expr.source) for name, expr in template.items()}, [tool.parameters], absent)


def _fields(
    values: JsonObject, nodes: Mapping[str, Node], schemas: list[Json], absent: set[tuple[str, str]]
) -> JsonObject:
    parts = [part for schema in schemas for part in parts_of(schema)]
    kept = {}
    for name, value in values.items():
        fields = [part["properties"][name] for part in parts if name in part.get("properties", ())]
        optional = fields and not any(name in part.get("required", ()) for part in parts)
        if name not in nodes:
            kept[name] = value
        elif value is not None or not optional or absent.isdisjoint(paths_in(nodes[name])):
            kept[name] = _within(value, nodes[name], fields, absent)
    return kept


def _within(value: Json, node: Node, schemas: list[Json], absent: set[tuple[str, str]]) -> Json:
    """Follows the maps and lists that the expression writes out."""
    if isinstance(node, MapOf) and isinstance(value, dict):
        nodes = {str(key.value): inner for key, inner in node.entries if isinstance(key, Literal)}
        return _fields(value, nodes, schemas, absent)
    if isinstance(node, ListOf) and isinstance(value, list) and len(value) == len(node.items):
        items = [part.get("items") for schema in schemas for part in parts_of(schema)]
        return [_within(item, inner, items, absent) for item, inner in zip(value, node.items, strict=True)]
    return value
