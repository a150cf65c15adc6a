"""What expressions take a name to be, for a source whose answer doesn't say what type it has."""

from collections.abc import Iterable, Iterator
from typing import Literal as OneOf

from remit.expressions.tree import Bind, Call, Has, ListOf, Literal, Loop, Name, Node, Select, children, nodes_in

Use = OneOf[
    "object",
    "text",
    "list",
    "counted",  # as a list, a map or text can be
    "searched",  # as a list or a map can be
    "json",  # it, or an item, is used as a number, or as true or false
    "compared",  # it, or an item, is tested for equality with something whose type is not in sight
]
Usage = frozenset[Use]
UNUSED: Usage = frozenset()
TEXT_METHODS = ("contains", "startsWith", "endsWith", "matches", "split", "trim", "lowerAscii", "upperAscii")
_EQUALITY = ("==", "!=", "in")
_NUMERIC = ("<", "<=", ">", ">=", "-", "*", "/", "%", "neg", "sum", "round")
_PASSING = ("[]", "[?]", "+", "?:", "value", "orValue", "sort", "reverse", "distinct", "slice", "flatten")


def usage_of(name: str, trees: Iterable[Node]) -> Usage:
    return frozenset(use for tree in trees for use in (*_uses(name, tree), *_scalar_uses({name}, tree)))


def usage_of_items(name: str, trees: Iterable[Node]) -> Usage:
    trees = list(trees)
    loops = [node for tree in trees for node in nodes_in(tree) if isinstance(node, Loop) and node.over == Name(name)]
    shapes = [use for loop in loops for use in _uses(loop.variable, loop.body)]
    return frozenset([*shapes, *(use for tree in trees for use in _scalar_uses({name}, tree))])


def _uses(name: str, tree: Node) -> Iterator[Use]:
    it = Name(name)
    for node in nodes_in(tree):
        match node:
            case Select(operand) | Has(operand) if operand == it:
                yield "object"
            case Loop(_, over, variable, body) if over == it:
                yield "list" if "object" in _uses(variable, body) else "searched"
            case Call("[]" | "[?]", (operand, index)) if operand == it:
                counted = isinstance(index, Call) and index.function == "-"
                yield "list" if counted or (isinstance(index, Literal) and type(index.value) is int) else "object"
            case Call("size", (operand,)) if operand == it:
                yield "counted"
            case Call(function, (operand, *_), True) if operand == it and function in TEXT_METHODS:
                yield "text"
            case Call("in", (_, among)) if among == it:
                yield "searched"
            case Call("==" | "!=" | "+", operands) if it in operands and any(type(o) is ListOf for o in operands):
                yield "counted"


def _scalar_uses(names: set[str], node: Node) -> Iterator[Use]:
    """`names` hold the value, or items of it."""
    match node:
        case Loop(_, first, variable, body) | Bind(variable, first, body) if _carries(first, names):
            yield from _scalar_uses(names | {variable}, body)
        case Call(function, operands) if any(_carries(operand, names) for operand in operands):
            others = [each for operand in operands if not _carries(operand, names) for each in _items(operand)]
            literals = [each.value for each in others if isinstance(each, Literal)]
            is_tested = function in ("!", "&&", "||") or (function == "?:" and _carries(operands[0], names))
            meets_number = function in (*_EQUALITY, "+") and any(isinstance(value, int | float) for value in literals)
            if is_tested or meets_number or (function in _NUMERIC and not any(type(v) is str for v in literals)):
                yield "json"
            elif function in _EQUALITY and not all(isinstance(each, Literal) or _is_text(each) for each in others):
                yield "compared"
    for child in children(node):
        yield from _scalar_uses(names, child)


def _carries(node: Node, names: set[str]) -> bool:
    """Whether its value is made of theirs, unconverted."""
    match node:
        case Name(name):
            return name in names
        case Loop("map", first, variable, body) | Bind(variable, first, body):
            return _carries(body, names | {variable} if _carries(first, names) else names)
        case Loop("filter" | "sortBy", over):
            return _carries(over, names)
        case Call(function, operands) if function in _PASSING:
            given = operands[:1] if function.startswith("[") else operands[1:] if function == "?:" else operands
            return any(_carries(operand, names) for operand in given)
        case ListOf(items):
            return any(_carries(item, names) for item in items)
    return False


def _items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, ListOf) else (node,)


def _is_text(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "string"
