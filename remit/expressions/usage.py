"""What expressions take a name to be, for a source whose answer doesn't say what type it has."""

from collections.abc import Iterable, Iterator
from typing import Literal as OneOf

from remit.expressions.tree import Call, Has, ListOf, Literal, Loop, Name, Node, Select, children

Use = OneOf[
    "object",
    "text",
    "list",
    "counted",  # as a list, a map or text can be
    "searched",  # as a list or a map can be
    "json",  # it, or an item, is compared with a number, true or false
    "compared",  # it, or an item, is tested for equality with something whose type is not in sight
]
Usage = frozenset[Use]
UNUSED: Usage = frozenset()
TEXT_METHODS = ("contains", "startsWith", "endsWith", "matches", "split", "trim", "lowerAscii", "upperAscii")
_EQUALITY = ("==", "!=", "in")
_ORDER = ("<", "<=", ">", ">=")


def usage_of(name: str, trees: Iterable[Node]) -> Usage:
    return frozenset(use for tree in trees for use in _uses(name, tree))


def usage_of_items(name: str, trees: Iterable[Node]) -> Usage:
    loops = [node for tree in trees for node in _nodes(tree) if isinstance(node, Loop) and node.over == Name(name)]
    return frozenset(use for loop in loops for use in _uses(loop.variable, loop.body))


def _uses(name: str, tree: Node) -> Iterator[Use]:
    it = Name(name)
    for node in _nodes(tree):
        match node:
            case Select(operand) | Has(operand) if operand == it:
                yield "object"
            case Loop(_, over, variable, body) if over == it:
                inner = usage_of(variable, [body])
                yield "list" if "object" in inner else "searched"
                yield from inner & {"json", "compared"}
            case Call("[]" | "[?]", (operand, index)) if operand == it:
                counted = isinstance(index, Call) and index.function == "-"
                yield "list" if counted or (isinstance(index, Literal) and type(index.value) is int) else "object"
            case Call("size", (operand,)) if operand == it:
                yield "counted"
            case Call(function, (operand, *_), True) if operand == it and function in TEXT_METHODS:
                yield "text"
            case Call("!" | "&&" | "||", operands) if it in operands:
                yield "json"
            case Call(function, (left, right)) if function in (*_EQUALITY, *_ORDER) and it in (left, right):
                if function == "in" and right == it:
                    yield "searched"
                yield from _against(right if left == it else left, is_equality=function in _EQUALITY)


def _against(other: Node, *, is_equality: bool) -> Iterator[Use]:
    for each in other.items if isinstance(other, ListOf) else (other,):
        if isinstance(each, Literal) and isinstance(each.value, int | float):
            yield "json"
        elif (
            is_equality and not isinstance(each, Literal) and not (isinstance(each, Call) and each.function == "string")
        ):
            yield "compared"


def _nodes(tree: Node) -> list[Node]:
    nodes = [tree]
    for node in nodes:  # grows as it is walked
        nodes += children(node)
    return nodes
