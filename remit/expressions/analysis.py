"""Checks an expression before it is ever run, and finds out what it reaches."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from types import MappingProxyType

from remit.expressions.errors import ExpressionError
from remit.expressions.functions import FUNCTIONS, MANY, METHODS
from remit.expressions.parser import check_numbers, parse
from remit.expressions.readings import arguments
from remit.expressions.shapes import Shape, describe, field_shape, fields_of, item_shape, shape_of
from remit.expressions.tree import (
    LOOPS,
    PRECEDENCE,
    Bind,
    Call,
    Has,
    ListOf,
    Literal,
    Loop,
    Name,
    Node,
    Select,
    children,
    constant_paths,
    nodes_in,
    render,
)
from remit.expressions.values import TYPE_NAMES
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import Contract

RUN_NAMES = ("now", "principal", "steps", "args", "history")
OTHER_SPELLINGS = {
    "True": "true",
    "False": "false",
    "None": "null",
    "len": "size",
    "length": "size",
    "count": "size",
    "any": "exists",
    "lower": "lowerAscii",
    "upper": "upperAscii",
    "abs": "math.abs",
    "str": "string",
    "float": "double",
    "today": "day(now)",
}


def analyse(
    source: str,
    *,
    facts: Mapping[str, Fact],
    variables: Mapping[str, JsonObject | None],
    bound: Mapping[str, Json] = MappingProxyType({}),
    results: JsonObject | None = None,
) -> Expr:
    """`variables` maps each name in scope to its JSON Schema, or to None. `bound` holds placeholders' values.

    With a schema for `results`, that name is the run's results, unless it is taken.
    """
    paths = {path for path in references(source) if path[0] not in bound}
    named = {path[0] for path in paths}
    scope: dict[str, Shape] = dict.fromkeys([*variables, *bound])
    scope |= {name: shape_of(variables[name]) for name in named if name in variables}
    given: set[str] = set()
    if results is not None and "results" in named and "results" not in scope:
        scope["results"], given = shape_of(results), _results_in(source)
    _check(parse(source), scope)
    check_numbers(source)

    inputs = {path[1] for path in paths if path[0] == "inputs" and len(path) > 1}
    if ("inputs",) in paths:
        inputs.update(fields_of(scope["inputs"]) or ())
    uses = named.intersection(RUN_NAMES)
    for name in named.intersection(facts):
        for part in filter(None, (*arguments(facts[name]), facts[name].as_of)):
            inputs.update(part.inputs)
            uses.update(part.uses)
            given.update(part.results)
    return Expr(
        source=source,
        bound=dict(bound),
        facts=tuple(sorted(named.intersection(facts))),
        inputs=tuple(sorted(inputs)),
        uses=tuple(sorted(uses | {"results"} if given else uses)),
        results=tuple(sorted(given)),
    )


def _results_in(source: str) -> set[str]:
    names = [path[1:2] for path in constant_paths(parse(source)) if path[0] == "results"]
    if not all(names):
        raise ExpressionError("`results` is read one result at a time", "write `results.NAME` or `has(results.NAME)`")
    return {str(name) for (name,) in names}


def references(source: str) -> set[tuple[str, ...]]:
    """Each free name with its constant field path, such as ("inputs", "order_id")."""
    return paths_in(parse(source))


def compared_texts(expr: Expr, name: str) -> Iterator[tuple[str, str]]:
    """Each field of `name` that is tested for equality with a constant text, and that text."""
    for node in nodes_in(parse(expr.source)):
        match node:
            case Call("in", (subject, ListOf(items))):
                pairs = [(subject, item) for item in items]
            case Call("==" | "!=", (left, right)):
                pairs = [(left, right), (right, left)]
            case _:
                continue
        for subject, other in pairs:
            value = (
                expr.bound.get(other.name) if isinstance(other, Name) else isinstance(other, Literal) and other.value
            )
            if isinstance(subject, Select) and subject.operand == Name(name) and isinstance(value, str):
                yield subject.field, value


def paths_in(node: Node) -> set[tuple[str, ...]]:
    fields: list[str] = []
    while isinstance(node, Select | Has):
        fields.insert(0, node.field)
        node = node.operand
    match node:
        case Name(name):
            return {(name, *fields)}
        case Loop(_, first, variable, body) | Bind(variable, first, body):
            return paths_in(first) | {path for path in paths_in(body) if path[0] != variable}
    return {path for child in children(node) for path in paths_in(child)}


def _check(node: Node, scope: Mapping[str, Shape]) -> Shape:
    match node:
        case Name(name):
            if name not in scope and name not in TYPE_NAMES:
                advice = f"the names here are {_some(scope)}; text needs quotes"
                raise ExpressionError(f"`{name}` is not known here", _suggest(name, scope) or advice)
            return scope.get(name)
        case Select(operand, field) | Has(operand, field):
            shape = _check(operand, scope)
            _check_field(operand, shape, field)
            return field_shape(shape, field) if isinstance(node, Select) else None
        case Loop(kind, over, variable, body):
            shape = _check(over, scope)
            _check(body, {**scope, variable: item_shape(shape)})
            return shape if kind in ("filter", "sortBy") and item_shape(shape) else None
        case Bind(variable, value, body):
            return _check(body, {**scope, variable: _check(value, scope)})
        case Call(function) if function not in PRECEDENCE:
            _check_function(node)
    shapes = [_check(child, scope) for child in children(node)]
    return item_shape(shapes[0]) if isinstance(node, Call) and node.function == "[]" else None


def _check_field(operand: Node, shape: Shape, field: str) -> None:
    fields = fields_of(shape)
    if fields is None or field in fields:
        return
    subject = render(operand)
    if fields:
        advice = _suggest(field, fields) or f"its fields are {_some(fields)}"
    elif describe(shape) == "a list":
        advice = f"it is a list: use `size({subject})`, `{subject}[0]` or `{subject}.all(item, ...)`"
    else:
        advice = f"it is {describe(shape)}, with no fields"
    raise ExpressionError(f"`{subject}` has no field `{field}`", advice)


def _check_function(node: Call) -> None:
    name = node.function
    known, others = (METHODS, FUNCTIONS) if node.method else (FUNCTIONS, METHODS)
    if name not in known:
        if name in others or name in LOOPS:
            advice = f"write it as `{name}(value)`" if node.method else f"write it as `value.{name}(...)`"
        else:
            spelt = [word for word in (*FUNCTIONS, *METHODS, *LOOPS) if word not in PRECEDENCE]
            advice = _suggest(name, spelt) or "docs/expressions.md lists the functions"
        raise ExpressionError(f"there is no {'method' if node.method else 'function'} `{name}`", advice)
    function = known[name]
    if not function.least <= len(node.args) <= function.most:
        least, most = function.least - node.method, function.most - node.method
        count = str(least) if least == most else f"at least {least}" if most == MANY else f"{least} to {most}"
        raise ExpressionError(f"`{render(node)}` has the wrong number of arguments", f"`{name}` takes {count}")


def _suggest(word: str, known: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in known}
    close = [spellings[name] for name in get_close_matches(word.lower(), spellings, n=1)]
    if word in OTHER_SPELLINGS and not get_close_matches(word.lower(), spellings, n=1, cutoff=0.85):
        close = [OTHER_SPELLINGS[word]]
    return f"did you mean `{close[0]}`?" if close else None


def _some(names: Iterable[str]) -> str:
    listed = sorted(names)
    return ", ".join(listed[:20]) + (", ..." if len(listed) > 20 else "")


def changeable_fields(contract: Contract, conditions: Iterable[Condition]) -> set[tuple[str, ...]]:
    """What each reads that can change. The clock counts only where no fact does."""
    found: set[tuple[str, ...]] = set()
    for condition in conditions:
        paths = {path for expr in condition.expressions for path in references(expr.source)}
        read = {path for path in paths if path[0] in contract.facts} or paths & {("now",)}
        found |= read - {path[:end] for path in read for end in range(1, len(path))}
        found |= {path[:1] for path in paths if path[0] in ("history", "steps")}
    return found
