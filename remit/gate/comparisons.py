"""The comparisons in a rule, and the rule again with some of the text that they compare read as another value."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from remit.expressions import ExpressionError, parse
from remit.expressions.operands import Operand, Operands
from remit.expressions.tree import Bind, Call, Has, ListOf, Loop, MapOf, Node, Select, children, render
from remit.gate.memo import per_object
from remit.model.base import Json
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.tools import ToolSpec

Table = dict[str, Json]  # text, and what to read in its place


class Side(NamedTuple):
    node: Node
    operand: Operand
    is_among: bool = False  # it is a list or a map, and the comparison is with each item or key


class Comparisons(NamedTuple):
    tree: Node | None
    pairs: list[tuple[Side, Side]]  # of `==`, `!=` and `in`
    traced: list[Side]  # what `comes_from` looks for

    def rewritten(self, expr: Expr, tables: list[tuple[Side, Table]]) -> Expr:
        if not tables or self.tree is None:
            return expr
        named = {f"_spellings{number}": entry for number, entry in enumerate(tables)}
        tree = _rewritten(self.tree, {id(side.node): _reading(side, name) for name, (side, _) in named.items()})
        bound = expr.bound | {name: table for name, (_, table) in named.items()}
        return expr.model_copy(update={"source": render(tree), "bound": bound})


@per_object
def _found(_: Contract) -> dict[tuple[str, str, str], Comparisons]:
    return {}


def comparisons_in(contract: Contract, tool: ToolSpec, expr: Expr) -> Comparisons:
    known, key = _found(contract), (tool.name, expr.source, repr(expr.bound))
    if key not in known:
        try:
            tree = parse(expr.source)
        except ExpressionError:  # it fails when it is evaluated, and the decision says so
            return Comparisons(None, [], [])
        found = list(_sides(tree, Operands.of_rule(contract, tool, expr)))
        pairs = [(sides[0], sides[1]) for sides in found if len(sides) == 2]
        known[key] = Comparisons(tree, pairs, [sides[0] for sides in found if len(sides) == 1])
    return known[key]


def _sides(node: Node, operands: Operands) -> Iterator[tuple[Side, ...]]:
    match node:
        case Call("==" | "!=", (left, right)):
            yield Side(left, operands.of(left)), Side(right, operands.of(right))
        case Call("in", (left, right)):
            yield Side(left, operands.of(left)), Side(right, operands.items(right), is_among=True)
        case Call("comes_from", (value, *_)):
            yield (Side(value, operands.of(value)),)
        case Loop(_, first, _, body) | Bind(_, first, body):
            yield from _sides(first, operands)
            yield from _sides(body, operands.within(node))
            return
    for child in children(node):
        yield from _sides(child, operands)


def _reading(side: Side, table: str) -> Node:
    """CEL for `_it`, or each of its items, as the table has it."""
    one = f"(type(_it) == string && _it in {table} ? {table}[_it] : _it)"
    return parse(f"type(_it) in {'[list, map]' if side.is_among else '[list]'} ? _it.map(_it, {one}) : {one}")


def _rewritten(node: Node, readings: Mapping[int, Node]) -> Node:
    def inner(part: Node) -> Node:
        return _rewritten(part, readings)

    result = node
    match node:
        case Call("comes_from", (value, *_)) if id(value) in readings:
            result = Call("||", (node, replace(node, args=tuple(map(inner, node.args)))))
        case Call(_, args):
            result = replace(node, args=tuple(map(inner, args)))
        case Select(operand) | Has(operand):
            result = replace(node, operand=inner(operand))
        case ListOf(items):
            result = ListOf(tuple(map(inner, items)))
        case MapOf(entries):
            result = MapOf(tuple((inner(key), inner(value)) for key, value in entries))
        case Loop(_, over, _, body):
            result = replace(node, over=inner(over), body=inner(body))
        case Bind(_, value, body):
            result = replace(node, value=inner(value), body=inner(body))
    return Bind("_it", result, readings[id(node)]) if id(node) in readings else result
