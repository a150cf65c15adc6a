"""Turns a tree into nested closures.

The CEL library evaluates only single standard functions here. Its own evaluator keeps ints and doubles apart, cuts text
at a NUL, stops loops at 10,000 turns, and quotes data in its errors.
"""

from collections.abc import Callable, Iterable
from datetime import tzinfo
from functools import lru_cache
from typing import Any

from remit.expressions.errors import ExpressionError, Fault, Misfit, TooMuchWork
from remit.expressions.functions import FUNCTIONS, METHODS, in_order
from remit.expressions.operators import BINARY
from remit.expressions.parser import parse
from remit.expressions.tree import Bind, Call, Has, ListOf, Literal, Loop, MapOf, Name, Node, Select, render
from remit.expressions.values import NUMBERS, TYPE_NAMES, Maybe, kind_of

MAX_TURNS = 20_000_000  # of a loop and all the loops inside it
TURNS = "#turns"  # no expression can spell this name


class Names(dict[str, Any]):
    """The free names of expressions."""

    zone: tzinfo

    def __missing__(self, name: str) -> Any:
        if name in TYPE_NAMES:
            return TYPE_NAMES[name]
        raise Fault(f"`{name}` is not known here")


Local = dict[str, Any]  # placeholders and loop variables, which hide free names
Program = Callable[[Names, Local], Any]


@lru_cache(maxsize=8192)
def program_for(source: str) -> Program:
    return _build(parse(source))


def _build(node: Node) -> Program:
    match node:
        case Literal(value):
            return lambda names, local: value
        case Name(name):
            return lambda names, local: local[name] if name in local else names[name]
        case Select():
            return _select(node)
        case Has():
            return _has(node)
        case ListOf(items):
            parts = [_build(item) for item in items]
            return lambda names, local: [part(names, local) for part in parts]
        case MapOf():
            return _map(node)
        case Loop():
            return _loop(node)
        case Bind(variable, bound, body):
            first, then = _build(bound), _build(body)
            return lambda names, local: then(names, {**local, variable: first(names, local)})
        case Call("&&" | "||"):
            return _logic(node)
        case Call("?:", (condition, yes, no)):
            test, if_true, if_false = _build(condition), _build(yes), _build(no)
            return lambda names, local: (if_true if _truth(test(names, local), condition) else if_false)(names, local)
        case Call(function):
            return _binary(node) if function in BINARY else _function(node)


def _fault(node: Node, cause: object) -> Fault:
    if isinstance(cause, OverflowError):
        cause = "the result is out of range"
    return Fault(f"`{render(node)}` can't be worked out: {cause}")


def not_boolean(value: Any, node: Node) -> Fault:
    return Fault(f"`{render(node)}` is {kind_of(value)}, not true or false")


def _truth(value: Any, node: Node) -> bool:
    if value is True or value is False:
        return value
    raise not_boolean(value, node)


def _select(node: Select) -> Program:
    operand, field = _build(node.operand), node.field
    name = node.operand.name if isinstance(node.operand, Name) else None  # the commonest case, so it skips a call

    def run(names: Names, local: Local) -> Any:
        value = names[name] if name and name not in local else operand(names, local)
        try:
            return value[field]
        except KeyError:
            raise Fault(f"`{render(node.operand)}` has no `{field}`") from None
        except TypeError:
            if type(value) is Maybe and (value.value is None or type(value.value) is dict):
                return BINARY["[?]"](value, field, names.zone)
            raise Fault(f"`{render(node.operand)}` is {kind_of(value)}, so it has no `{field}`") from None

    return run


def _has(node: Has) -> Program:
    operand = _build(node.operand)

    def run(names: Names, local: Local) -> bool:
        value = operand(names, local)
        if type(value) is not dict:
            raise _fault(node, f"`{render(node.operand)}` is {kind_of(value)}")
        return node.field in value

    return run


def _map(node: MapOf) -> Program:
    entries = [(_build(key), _build(value)) for key, value in node.entries]

    def run(names: Names, local: Local) -> dict[Any, Any]:
        built = {}
        for key_of, value_of in entries:
            key = key_of(names, local)
            if type(key) not in (str, *NUMBERS) or key in built:
                raise _fault(node, "keys must be distinct, and text or numbers")
            built[key] = value_of(names, local)
        return built

    return run


def _chain(node: Node, operator: str) -> Iterable[Node]:
    if isinstance(node, Call) and node.function == operator:
        return [term for side in node.args for term in _chain(side, operator)]
    return [node]


def _logic(node: Call) -> Program:
    """As in CEL, a term that settles the answer outweighs another's failure, whichever comes first."""
    terms = [(_build(term), term) for term in _chain(node, node.function)]
    settling = node.function == "||"
    neutral = not settling

    def run(names: Names, local: Local) -> Any:
        fault = None
        for program, term in terms:
            try:
                value = program(names, local)
            except Fault as error:
                fault = fault or error
                continue
            if value is settling:
                return settling
            if value is not neutral:
                fault = fault or not_boolean(value, term)
        if fault:
            raise fault
        return neutral

    return run


def _binary(node: Call) -> Program:
    left, right = (_build(side) for side in node.args)
    apply = BINARY[node.function]

    def run(names: Names, local: Local) -> Any:
        try:
            return apply(left(names, local), right(names, local), names.zone)
        except (Misfit, OverflowError) as cause:
            raise _fault(node, cause) from None

    return run


def _function(node: Call) -> Program:
    function = (METHODS if node.method else FUNCTIONS).get(node.function)
    if function is None or not function.least <= len(node.args) <= function.most:
        raise ExpressionError(f"`{render(node)}` calls no known function", "check its name and its arguments")
    args = [_build(argument) for argument in node.args]

    def run(names: Names, local: Local) -> Any:
        values = [argument(names, local) for argument in args]
        try:
            return function.apply(names.zone, *values) if function.zoned else function.apply(*values)
        except (Misfit, OverflowError) as cause:
            raise _fault(node, cause) from None

    return run


def _loop(node: Loop) -> Program:
    over, body, variable = _build(node.over), _build(node.body), node.variable

    def run(names: Names, local: Local) -> Any:
        items = over(names, local)
        if type(items) not in (list, dict):
            raise Fault(f"`{render(node.over)}` is {kind_of(items)}, not a list")
        if type(items) is dict:
            items = sorted(items, key=str)  # the record keeps no order of keys, so no decision may depend on one
        inner = {TURNS: [0], **local}
        inner[TURNS][0] += len(items)
        if inner[TURNS][0] > MAX_TURNS:
            raise TooMuchWork(f"`{render(node)}` needs more than {MAX_TURNS:,} turns")
        if node.kind in ("all", "exists"):
            return _quantify(node, body, items, names, inner)
        results = []
        for inner[variable] in items:
            results.append(body(names, inner))
        return _gather(node, list(items), results, names.zone)

    return run


def _quantify(node: Loop, body: Program, items: Iterable[Any], names: Names, inner: Local) -> Any:
    """`exists` is `||` over the items, and `all` is `&&`."""
    settling, fault, variable = node.kind == "exists", None, node.variable
    for inner[variable] in items:
        try:
            value = body(names, inner)
        except Fault as error:
            fault = fault or error
            continue
        if value is settling:
            return settling
        if type(value) is not bool:
            fault = fault or not_boolean(value, node.body)
    if fault:
        raise fault
    return not settling


def _gather(node: Loop, items: list[Any], results: list[Any], zone: tzinfo) -> Any:
    if node.kind == "map":
        return results
    if node.kind == "sortBy":
        try:
            return in_order(zone, items, results)
        except Misfit as cause:
            raise _fault(node, cause) from None
    kept = [item for item, result in zip(items, results, strict=True) if _truth(result, node.body)]
    return kept if node.kind == "filter" else len(kept) == 1
