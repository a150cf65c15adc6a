"""Where the operands of a rule's comparisons come from, and what the schemas say of them."""

from collections.abc import Mapping
from typing import NamedTuple

from remit.expressions.shapes import Shape, field_shape, item_shape, shape_of
from remit.expressions.tree import Bind, Call, ListOf, Literal, Loop, Name, Node, Select
from remit.expressions.values import NUMBERS
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract, InputType
from remit.model.tools import ANY, Change, ToolSpec

KINDS = {"string": "text", "number": "a number", "integer": "a number", "boolean": "true or false"}
KINDS |= {"array": "a list", "object": "a map"}
CASES: dict[str, Change] = {"lowerAscii": "lower", "upperAscii": "upper"}
RESULTS: dict[str, JsonObject] = {
    "size": {"type": "integer", "minimum": 0},
    "int": {"type": "integer"},
    "double": {"type": "number"},
    "split": {"type": "array", "items": {"type": "string"}},
    **{name: {"type": "string"} for name in ("string", "trim", "replace", "substring", "join", *CASES)},
}


class Operand(NamedTuple):
    """`path` is a name and its fields. Lists on the way count for nothing: each stands for its items."""

    shape: Shape = None
    path: tuple[str, ...] = ()
    constants: tuple[Json, ...] = ()  # with no shape and no path, all that it can be; otherwise what else it can be
    changes: tuple[Change, ...] = ()

    @property
    def is_constant(self) -> bool:
        return bool(self.constants) and self.shape is None and not self.path

    @property
    def kinds(self) -> set[str] | None:
        """Null aside. None where it could be anything."""
        if not self.shape and not self.is_constant:
            return None
        listed = {KINDS.get(form.schema["type"], "") for form in self.shape or ()}
        return listed | {kind_of(value) for value in self.constants if value is not None}

    @property
    def formats(self) -> list[str]:
        """Those of an argument; and of a fact, a UUID, which is the same one in any spelling."""
        found = [name for form in self.shape or () if isinstance(name := form.schema.get("format"), str)]
        return [name for name in found if self.path[:1] == ("args",) or name.startswith("uuid")]


def kind_of(value: Json) -> str:
    return KINDS["number" if type(value) in NUMBERS else {bool: "boolean", list: "array"}.get(type(value), "string")]


class Operands:
    """For one expression of a rule, on the calls of one tool."""

    def __init__(self, names: Mapping[str, Operand], tool: ToolSpec) -> None:
        self._names, self._tool = names, tool

    @classmethod
    def of_rule(cls, contract: Contract, tool: ToolSpec, expr: Expr) -> "Operands":
        inputs = {one.name: _schema(one.type) for one in contract.inputs}
        schemas: dict[str, Json] = {"inputs": {"properties": inputs}, "args": tool.parameters}
        schemas |= {"principal": {"type": "string"}, "history": None, "steps": None}
        schemas["results"] = {"properties": {one.name: _schema(one.type) for one in contract.results}}
        for name in expr.facts:
            fact = contract.facts.get(name)
            returns = contract.tools[fact.tool].returns if fact and fact.tool in contract.tools else None
            schemas[name] = {"type": "array", "items": returns} if fact and fact.for_each else returns
        names = {name: Operand(shape_of(schema), (name,)) for name, schema in schemas.items()}
        return cls(names | {name: Operand(constants=(value,)) for name, value in expr.bound.items()}, tool)

    def within(self, node: Loop | Bind) -> "Operands":
        """Those of its body."""
        value = self.items(node.over) if isinstance(node, Loop) else self.of(node.value)
        return Operands({**self._names, node.variable: value}, self._tool)

    def items(self, node: Node) -> Operand:
        """Of a list; or the keys of a map."""
        whole = self.of(node)
        if whole.is_constant:
            items = (item for value in whole.constants if isinstance(value, list) for item in value)
            return Operand(constants=tuple(items))
        if whole.kinds == {"a map"}:
            return whole._replace(shape=shape_of({"type": "string"}), constants=())
        return whole._replace(shape=None if any(whole.constants) else item_shape(whole.shape), constants=())

    def of(self, node: Node) -> Operand:
        match node:
            case Literal(value) if not isinstance(value, bytes):
                return Operand(constants=(value,))
            case Call("neg", (Literal(int(value) | float(value)),)):
                return Operand(constants=(-value,))
            case ListOf(nodes):
                parts = [self.of(item) for item in nodes]
                if all(part.is_constant for part in parts):
                    return Operand(constants=([value for part in parts for value in part.constants],))
            case Name(name):
                return self._names.get(name, Operand())
            case Select(operand, field) | Call("[?]", (operand, Literal(str(field)))):
                return self._field(self.of(operand), field)
            case Call("[]" | "[?]", (operand, _)):
                whole = self.of(operand)
                if whole.kinds == {"a list"}:
                    return self.items(operand)
                return self._field(whole._replace(shape=None), ANY)
            case Call("value", (operand,), True) | Loop("filter" | "sortBy", operand):
                whole = self.of(operand)
                return whole._replace(shape=None) if isinstance(node, Loop) and whole.kinds != {"a list"} else whole
            case Call("orValue", (operand, other), True):
                first, second = self.of(operand), self.of(other)
                if second.is_constant and first.path:
                    return first._replace(constants=first.constants + second.constants)
                if first.path[:1] not in ((), ("args",)) and second.path[:1] not in ((), ("args",), ("history",)):
                    return Operand(path=first.path)
            case Loop("map", _, _, body):
                item = self.within(node).of(body)
                return Operand(path=item.path, changes=item.changes)
            case Call(function) if function in RESULTS:
                return Operand(shape_of(RESULTS[function]), changes=(CASES[function],) if function in CASES else ())
        return Operand()

    def _field(self, whole: Operand, field: str) -> Operand:
        path = whole.path and (*whole.path, field)
        converts = self._tool.converts if path[:1] == ("args",) else {}
        own = converts.get(".".join(path[1:])) or converts.get(".".join((*path[1:-1], ANY)), ())
        return Operand(None if whole.constants else field_shape(whole.shape, field), path, (), whole.changes + own)


def _schema(declared: InputType) -> JsonObject:
    if declared.item:
        return {"type": "array", "items": _schema(declared.item)}
    if declared.kind == "choice":
        return {"type": "string", "enum": list(declared.choices)}
    return {} if declared.kind in ("date", "time") else {"type": declared.kind.replace("text", "string")}
