"""An expression as a small immutable tree, and that tree as text."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, eq=False)
class Literal:
    """A whole number is always an int here, however it was written."""

    value: bool | int | float | str | bytes | None

    def __eq__(self, other: object) -> bool:
        # Python holds that True == 1.
        return isinstance(other, Literal) and type(self.value) is type(other.value) and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Select:
    """`operand.field`, and `operand['field']` too."""

    operand: "Node"
    field: str


@dataclass(frozen=True)
class Has:
    """`has(operand.field)`."""

    operand: "Node"
    field: str


@dataclass(frozen=True)
class Call:
    """An operator, or a function. With `method`, it was written `args[0].function(args[1:])`.

    The operators are those in `PRECEDENCE`. `neg` is the unary minus, `[]` an index, and `[?]` an optional one.
    A function in a namespace has its whole name, such as `math.abs`.
    """

    function: str
    args: tuple["Node", ...]
    method: bool = False


@dataclass(frozen=True)
class ListOf:
    items: tuple["Node", ...]


@dataclass(frozen=True)
class MapOf:
    entries: tuple[tuple["Node", "Node"], ...]


@dataclass(frozen=True)
class Loop:
    """`over.kind(variable, body)`, for a kind in `LOOPS`. `map(x, p, f)` is a `map` over a `filter`."""

    kind: str
    over: "Node"
    variable: str
    body: "Node"


@dataclass(frozen=True)
class Bind:
    """`cel.bind(variable, value, body)`."""

    variable: str
    value: "Node"
    body: "Node"


Node: TypeAlias = Literal | Name | Select | Has | Call | ListOf | MapOf | Loop | Bind

LOOPS = ("all", "exists", "exists_one", "filter", "map", "sortBy")
PRECEDENCE = {
    "?:": 1,
    "||": 2,
    "&&": 3,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in"], 4),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/", "%"], 6),
    **dict.fromkeys(["!", "neg"], 7),
    **dict.fromkeys(["[]", "[?]"], 8),
}
TIGHTEST = 8
IDENTIFIER = re.compile(r"(?!(?:in|true|false|null)\Z)[A-Za-z_][A-Za-z0-9_]*\Z")


def nodes_in(tree: Node) -> list[Node]:
    """The tree and every node within it, outermost first."""
    nodes = [tree]
    for node in nodes:  # grows as it is walked
        nodes += children(node)
    return nodes


def children(node: Node) -> Iterator[Node]:
    match node:
        case Select(operand) | Has(operand):
            yield operand
        case Call(_, nodes) | ListOf(nodes):
            yield from nodes
        case MapOf(entries):
            for entry in entries:
                yield from entry
        case Loop(_, first, _, body) | Bind(_, first, body):
            yield from (first, body)


def with_children(node: Node, change: Callable[[Node], Node]) -> Node:
    match node:
        case Select(operand, field) | Has(operand, field):
            return type(node)(change(operand), field)
        case Call(function, args, method):
            return Call(function, tuple(map(change, args)), method)
        case ListOf(items):
            return ListOf(tuple(map(change, items)))
        case MapOf(entries):
            return MapOf(tuple((change(key), change(value)) for key, value in entries))
        case Loop(kind, over, variable, body):
            return Loop(kind, change(over), variable, change(body))
        case Bind(variable, value, body):
            return Bind(variable, change(value), change(body))
    return node


def render(node: Node, tightness: int = 0) -> str:
    """CEL that parses back to this tree, in brackets if it binds less tightly than `tightness`."""
    match node:
        case Literal(bytes(value)):
            return "b'" + "".join(f"\\x{byte:02x}" for byte in value) + "'"
        case Literal(value):
            text = json.dumps(value, ensure_ascii=False)
            return f"({text})" if tightness >= PRECEDENCE["neg"] and isinstance(value, int | float) else text
        case Name(name):
            return name
        case Select(operand, field):
            step = f".{field}" if IDENTIFIER.match(field) else f"[{render(Literal(field))}]"
            return render(operand, TIGHTEST) + step
        case Has(operand, field):
            return f"has({render(Select(operand, field))})"
        case ListOf(items):
            return f"[{_listed(items)}]"
        case MapOf(entries):
            return "{" + ", ".join(f"{render(key, 2)}: {render(value)}" for key, value in entries) + "}"
        case Loop(kind, over, variable, body):
            return f"{render(over, TIGHTEST)}.{kind}({variable}, {render(body)})"
        case Bind(variable, bound, body):
            return f"cel.bind({variable}, {render(bound)}, {render(body)})"
        case Call(function, args) if function in PRECEDENCE:
            text = _operation(function, args)
            return f"({text})" if PRECEDENCE[function] < tightness else text
        case Call(function, args, method):
            if method:
                return f"{render(args[0], TIGHTEST)}.{function}({_listed(args[1:])})"
            return f"{function}({_listed(args)})"


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(render(node) for node in nodes)


def _operation(operator: str, args: tuple[Node, ...]) -> str:
    level = PRECEDENCE[operator]
    match operator:
        case "?:":
            return f"{render(args[0], 2)} ? {render(args[1], 2)} : {render(args[2])}"
        case "!" | "neg":
            return ("!" if operator == "!" else "-") + render(args[0], TIGHTEST)
        case "[]" | "[?]":
            return f"{render(args[0], TIGHTEST)}{operator[:-1]}{render(args[1])}]"
        case "&&" | "||":
            return f"{render(args[0], level)} {operator} {render(args[1], level)}"  # associative
    return f"{render(args[0], level)} {operator} {render(args[1], level + 1)}"


def constant_paths(node: Node) -> Iterator[tuple[object, ...]]:
    """Each name with the constant fields and indexes after it. A loop's own variable is taken for any other name."""
    path: list[object] = []
    while True:
        match node:
            case Select(operand, part) | Has(operand, part):
                node, path = operand, [part, *path]
            case Call("[]" | "[?]", (operand, Literal(index))):
                node, path = operand, [index, *path]
            case Name(name):
                yield name, *path
                return
            case _:
                yield from (found for child in children(node) for found in constant_paths(child))
                return
