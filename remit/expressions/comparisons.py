"""A rule again, with both sides of each comparison read as the arguments in it are.

Where a side is plainly an argument, that reading is certain. Any other side may have come from any argument that its
part of the rule names, so reading it as those are is only possible. So is reading `'42'` as `42`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal as OneOf

from remit.expressions.analysis import paths_in
from remit.expressions.operands import Operand, Operands
from remit.expressions.respelling import DATES, NUMERALS, ORDERED, numeral
from remit.expressions.tree import Bind, Call, Has, ListOf, Literal, Loop, MapOf, Name, Node, Select
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.formats import FORMATS
from remit.model.schema import resolve
from remit.model.tools import ANY, ToolSpec

Path = tuple[str, ...]
# `dates` is the part of `certain` that plain CEL can say. The last two are each `certain` and more.
Level = OneOf["dates", "certain", "spellings", "numerals"]
LOGIC = ("&&", "||", "!")
SORTING = ("min", "max", "math.least", "math.greatest", "sort")
WORD_ORDER = ("strip", "lower", "upper", *FORMATS, "custom")
NOT_TEXT = {"a number", "true or false"}


class Rewriting:
    """With `with_written`, it names a table for each entry of `tables`, which the caller must bind."""

    def __init__(
        self, contract: Contract, tool: ToolSpec, expr: Expr, level: Level, *, with_written: bool = False
    ) -> None:
        self._tool, self._tools, self._level = tool, (contract.tools | {tool.name: tool}).values(), level
        self._operands, self._with_written = Operands.of_rule(contract, tool, expr), with_written
        self.tables: dict[str, tuple[list[Path], str | None]] = {}  # the arguments, and `how`; None for the way back

    def of(self, node: Node) -> Node:
        if isinstance(node, Call) and node.function in LOGIC:
            return replace(node, args=tuple(map(self.of, node.args)))
        return self._within(node, self._operands, sorted(paths_in(node)))

    def _within(self, node: Node, operands: Operands, named: list[Path]) -> Node:
        def inner(part: Node) -> Node:
            return self._within(part, operands, named)

        match node:
            case Call(_, args):
                return self._call(node, tuple(map(inner, args)), operands, named)
            case Select(operand) | Has(operand):
                return replace(node, operand=inner(operand))
            case ListOf(items):
                return ListOf(tuple(map(inner, items)))
            case MapOf(entries):
                return MapOf(tuple((inner(key), inner(value)) for key, value in entries))
            case Loop(kind, over, _, body):
                read = self._within(body, within := operands.within(node), named)
                read = self._ordered((read,), [within.of(body)], named)[0] if kind == "sortBy" else read
                return replace(node, over=inner(over), body=read)
            case Bind(_, value, body):
                return replace(node, value=inner(value), body=self._within(body, operands.within(node), named))
        return node

    def _call(self, node: Call, args: tuple[Node, ...], operands: Operands, named: list[Path]) -> Node:
        match node.function, node.args:
            case "==" | "!=", (left, right):
                if how := self._how([operands.of(left), operands.of(right)], named):
                    args = tuple(Call("_read", (side, *how)) for side in args)
            case "in", (left, right):
                if how := self._how([operands.of(left), operands.items(right)], named):
                    among: Node = Call("_among", (args[1], *how))
                    if isinstance(right, Loop):  # item by item, so that work on a long history is kept
                        among = Loop("map", args[1], "_it", Call("_read", (Name("_it"), *how)))
                    args = Call("_read", (args[0], *how)), among
            case "[]" | "[?]", (whole, key) if not isinstance(key, Literal) and operands.of(whole).kinds != {"a list"}:
                if how := self._how([operands.of(key), operands.items(whole)], named):
                    as_text = Literal(str(how[0].value).removesuffix(NUMERALS))
                    args = Call("_keyed", (args[0], *how)), Call("_read", (args[1], as_text, *how[1:]))
            case "distinct", (_,) if self._level == "spellings":
                if how := self._how([Operand()], named):
                    args = (Call("_read", (args[0], *how)),)
            case "<" | "<=" | ">" | ">=", sides:
                args = self._ordered(args, list(map(operands.of, sides)), named, is_pair=True)
            case function, sides if function in SORTING:
                args = self._ordered(args, list(map(operands.of, sides)), named)
            case "comes_from", (value, *_) if self._with_written and (path := operands.of(value).path)[:1] == ("args",):
                as_proposed = Call("_read", (args[0], Literal(""), self._table([path], None)))
                return Call("||", (replace(node, args=args), replace(node, args=(as_proposed, *args[1:]))))
        return replace(node, args=args)

    def _how(self, sides: list[Operand], named: list[Path]) -> tuple[Literal] | tuple[Literal, Name] | None:
        """What a reader takes after the value. None where reading would change nothing."""
        if self._level == "dates":
            return None
        plain = next((side for side in sides if side.path and (side.changes or side.formats)), Operand())
        words, paths = {*plain.changes, *plain.formats} - {"custom"}, [plain.path] if plain.path else []
        if self._level == "spellings":
            paths = _origins(sides, named)
            words.update(*map(self._words, paths))
        how = " ".join(word for word in WORD_ORDER if word in words)
        paths = [path for path in paths if path[0] == "args" and self._with_written and self._words(path)]
        full = f"{how} {NUMERALS}".lstrip() if self._level == "numerals" and _may_differ_in_kind(sides) else how
        if paths:
            return Literal(full), self._table(paths, how)
        return (Literal(full),) if full else None

    def _ordered(
        self, nodes: tuple[Node, ...], sides: list[Operand], named: list[Path], *, is_pair: bool = False
    ) -> tuple[Node, ...]:
        plain = {name for side in sides for name in side.formats if name in ORDERED and is_pair}
        if plain and plain <= set(DATES):
            return tuple(Call("date", (node,)) for node in nodes)
        if plain and self._level != "dates":
            return tuple(Call("_strictly_ordered", (node, Literal(min(plain)))) for node in nodes)
        words = set[str]().union(*map(self._words, _origins(sides, named))) if self._level == "spellings" else set()
        how = " ".join(name for name in ORDERED if name in words)
        return tuple(Call("_ordered", (node, Literal(how))) for node in nodes) if how else nodes

    def _table(self, paths: list[Path], how: str | None) -> Name:
        self.tables[name := f"_written{len(self.tables)}"] = paths, how
        return Name(name)

    def _words(self, path: Path) -> set[str]:
        """All that is done to the arguments at the path and beneath it, of this call or of an earlier one."""
        path = path[: path.index(ANY)] if ANY in path else path  # it may have been an index or a key
        if path[0] == "args":
            return _done_to(self._tool, path[1:])
        if path[0] == "history" and path[1:2] in ((), ("args",)):
            return set[str]().union(*(_done_to(tool, path[2:]) for tool in self._tools))
        return set()


def _origins(sides: list[Operand], named: list[Path]) -> list[Path]:
    if any(side.kinds and side.kinds <= NOT_TEXT for side in sides):
        return []
    return [path for side in sides if not side.is_constant for path in ([side.path] if side.path else named)]


def _may_differ_in_kind(sides: list[Operand]) -> bool:
    def is_words(value: Json) -> bool:
        if isinstance(value, list):
            return all(map(is_words, value))
        return value is None or (isinstance(value, str) and numeral(value) is None)

    if any(side.is_constant and is_words(list(side.constants)) for side in sides):
        return False
    return not any(all(side.kinds == {kind} for side in sides) for kind in ("text", *NOT_TEXT))


def _done_to(tool: ToolSpec, path: Path) -> set[str]:
    found = set(_formats(tool.parameters, path, tool.parameters, set()))
    for place, changes in tool.converts.items():
        if all(one in (ANY, other) for one, other in zip(place.split("."), path, strict=False)):
            found.update(changes)
    return found


def _formats(schema: Json, path: Path, root: JsonObject, seen: set[tuple[int, Path]]) -> Iterator[str]:
    if (id(schema), path) in seen or not isinstance(schema, dict | list):
        return
    seen.add((id(schema), path))
    if isinstance(schema, list):
        yield from (name for one in schema for name in _formats(one, path, root, seen))
        return
    if not path and isinstance(schema.get("format"), str) and schema["format"] in FORMATS:
        yield schema["format"]
    alike = [schema.get(key) for key in ("anyOf", "oneOf", "allOf", "items", "prefixItems", "propertyNames")]
    alike += [resolve(schema["$ref"], root)] if isinstance(schema.get("$ref"), str) else []
    fields = [one for name, one in schema.get("properties", {}).items() if path[:1] in ((), (name,))]
    fields += [schema.get("additionalProperties"), *schema.get("patternProperties", {}).values()]
    for parts, rest in ((alike, path), (fields, path[1:])):
        yield from (name for one in parts for name in _formats(one, rest, root, seen))
