"""Making one expression of several, each of which has its own placeholders."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from remit.expressions.analysis import paths_in
from remit.expressions.parser import parse
from remit.expressions.tree import Bind, Loop, Name, Node, nodes_in, with_children
from remit.model.base import JsonObject
from remit.model.conditions import Expr


def side_by_side(expressions: Sequence[Expr], reserved: Container[str]) -> tuple[list[Node], JsonObject]:
    """Their trees, and the values of all their placeholders. One whose name another uses gets a number after it."""
    trees = [parse(expr.source) for expr in expressions]
    spelt = {name for tree in trees for name in _names(tree)}
    free = {
        path[0]
        for tree, expr in zip(trees, expressions, strict=True)
        for path in paths_in(tree)
        if path[0] not in expr.bound
    }
    bound: JsonObject = {}
    for index, expr in enumerate(expressions):
        names = {}
        for name, value in expr.bound.items():
            names[name] = name
            if name in bound or name in free:
                numbered = (f"{name}_{number}" for number in count(2))
                names[name] = next(new for new in numbered if not (new in spelt or new in bound or new in reserved))
            bound[names[name]] = value
        trees[index] = _renamed(trees[index], names)
    return trees, bound


def _names(tree: Node) -> set[str]:
    nodes = nodes_in(tree)
    variables = {node.variable for node in nodes if isinstance(node, Loop | Bind)}
    return variables | {node.name for node in nodes if isinstance(node, Name)}


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    """A loop's variable of the same name is renamed too, so it hides just what it did."""
    if isinstance(node, Name):
        return Name(names.get(node.name, node.name))
    if isinstance(node, Loop | Bind):
        node = replace(node, variable=names.get(node.variable, node.variable))
    return with_children(node, partial(_renamed, names=names))
