"""What expressions take a name to be, for a source whose answer doesn't say whether it is a list."""

from collections.abc import Iterable, Iterator
from typing import Literal as OneOf

from remit.expressions.tree import Call, Has, Literal, Loop, Name, Node, Select, children

# `sized` is only counted, and `members` only searched: either could be a map as well as a list.
Form = OneOf["list", "sized", "members", "text"] | None
TEXT_METHODS = ("contains", "startsWith", "endsWith", "matches", "split", "trim", "lowerAscii", "upperAscii")


def form_of(name: str, trees: Iterable[Node]) -> Form:
    uses = {use for tree in trees for use in _uses(name, tree)}
    return _strongest(uses)


def item_form_of(name: str, trees: Iterable[Node]) -> Form:
    """Of the items of the list `name`."""
    loops = [node for tree in trees for node in _nodes(tree) if isinstance(node, Loop) and node.over == Name(name)]
    return _strongest({use for loop in loops for use in _uses(loop.variable, loop.body)})


def _strongest(uses: set[str]) -> Form:
    forms: tuple[Form, ...] = ("text", "list", "members", "sized")
    return None if "object" in uses else next((form for form in forms if form in uses), None)


def _uses(name: str, tree: Node) -> Iterator[str]:
    it = Name(name)
    for node in _nodes(tree):
        match node:
            case Select(operand) | Has(operand) if operand == it:
                yield "object"
            case Loop(_, over, variable, body) if over == it:
                yield "list" if "object" in _uses(variable, body) else "members"
            case Call("[]" | "[?]", (operand, index)) if operand == it:
                counted = isinstance(index, Call) and index.function == "-"
                yield "list" if counted or (isinstance(index, Literal) and type(index.value) is int) else "object"
            case Call("in", (_, among)) if among == it:
                yield "members"
            case Call("size", (operand,)) if operand == it:
                yield "sized"
            case Call(function, (operand, *_), True) if operand == it and function in TEXT_METHODS:
                yield "text"


def _nodes(tree: Node) -> list[Node]:
    nodes = [tree]
    for node in nodes:  # grows as it is walked
        nodes += children(node)
    return nodes
