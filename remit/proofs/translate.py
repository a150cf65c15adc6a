"""Turns an expression's tree into a term. What is not modelled is opaque: equal only to itself on equal arguments."""

from collections.abc import Callable, Mapping
from typing import Any

import z3

from remit.expressions.errors import Fault, TooMuchWork
from remit.expressions.program import Names, program_for
from remit.expressions.tree import (
    Bind,
    Call,
    Has,
    ListOf,
    Literal,
    Loop,
    MapOf,
    Name,
    Node,
    Select,
    nodes_in,
    render,
    with_children,
)
from remit.proofs import kinds, loops, operators, values
from remit.proofs.theory import Application, Theory, opaque
from remit.proofs.values import FAIL, READ, Term, V

ARGUMENT = f"{READ}argument of type "
FAILED = object()
LOGIC = {"&&": values.conjunction, "||": values.disjunction, "!": values.negation, "?:": values.choice}

Lookup = Callable[[str], Term]


def translate(theory: Theory, node: Node, lookup: Lookup) -> Term:
    def term(part: Node) -> Term:
        return translate(theory, part, lookup)

    def given(variable: str, body: Node) -> Callable[[Term], Term]:
        return lambda value: translate(theory, body, lambda name: value if name == variable else lookup(name))

    match node:
        case Literal(value):
            return theory.constant(value)
        case Name(name):
            return lookup(name)
        case Select(operand, name):
            return _select(theory, term(operand), name)
        case Has(operand, name):
            of = term(operand)
            return z3.If(V.is_Map(of), V.Bool(_field(theory, of, name) != FAIL), FAIL)
        case ListOf(items):
            return _list(theory, [term(each) for each in items])
        case MapOf(entries) if (keys := _text_keys(node)) is not None:
            return _map(theory, {key: term(value) for key, (_, value) in zip(keys, entries, strict=True)})
        case Bind(variable, bound, body):
            first = term(bound)
            return strictly(theory, [first], given(variable, body)(first))
        case Call("orValue", (Call("[?]", (of, Literal(str(name)))) as optional, default)):
            parts = [term(optional), term(default)]
            rest = _call(theory, "orValue", parts, method=True)
            return strictly(theory, parts[1:], operators.or_value(theory, term(of), name, parts[1], rest))
        case Call(function, args, method):
            return _call(theory, function, [term(each) for each in args], method=method)
    holes: list[Node] = []
    source = render(_abstract_parts(node, {}, holes))
    parts = [term(hole) for hole in holes]
    result, key = theory.unknown(source, *parts), (source, *(part.get_id() for part in parts))
    if key not in theory.applications:
        theory.applications[key] = Application(source, tuple(parts), result)
        if isinstance(node, Loop):
            loops.describe(theory, node.kind, term(node.over), given(node.variable, node.body), result)
    return result


def strictly(theory: Theory, parts: list[Term], result: Term) -> Term:
    """A failure if any part is one."""
    doubtful = [part == FAIL for part in parts if part.get_id() not in theory.literals]
    return z3.If(z3.Or(*doubtful), FAIL, result) if doubtful else result


def _list(theory: Theory, items: list[Term]) -> Term:
    if all(each.get_id() in theory.literals for each in items):
        return theory.constant([theory.literal_of(each) for each in items])
    result = strictly(theory, items, theory.list_of(items))
    theory.contents[result.get_id()] = (result, items)
    return result


def _map(theory: Theory, entries: dict[str, Term]) -> Term:
    result, keys = theory.map_of(entries), [theory.constant(key) for key in entries]
    theory.keys.state(lambda key: z3.Or(*(key == own for own in keys), values.field(result, key) == FAIL))
    return strictly(theory, list(entries.values()), result)


def evaluate(theory: Theory, source: str, names: Mapping[str, Any]) -> Any:
    """By the real evaluator, keeping timestamps and the like as they are. `FAILED` stands for a failure, in and out."""
    known = Names({name: value for name, value in names.items() if value is not FAILED})
    known.zone = theory.zone
    try:
        return program_for(source)(known, {})
    except (Fault, TooMuchWork):
        return FAILED


def _call(theory: Theory, function: str, args: list[Term], *, method: bool = False) -> Term:
    if function in LOGIC:
        return LOGIC[function](*args)
    if function == "!=":
        return values.negation(_call(theory, "==", args))
    if function in (">", ">="):
        return _call(theory, function.replace(">", "<"), args[::-1])
    if function.startswith(ARGUMENT):
        return kinds.as_argument(theory, function.removeprefix(ARGUMENT), *args)
    if function.startswith(READ):
        return strictly(theory, args, theory.json(function, *args))
    names = [f"p{index}" for index in range(len(args))]
    source = render(Call(function, tuple(map(Name, names)), method and function != "size"))
    if all(each.get_id() in theory.literals for each in args):
        known = {name: theory.literal_of(each) for name, each in zip(names, args, strict=True)}
        value = evaluate(theory, source, known)
        return FAIL if value is FAILED else theory.constant(value)
    key = (source, *(each.get_id() for each in args))
    if key not in theory.applications:
        rest = opaque(source, *args)
        modelled = operators.apply(theory, function, args, rest)
        result = strictly(theory, args, theory.unknown(source, *args)) if modelled is None else modelled
        theory.applications[key] = Application(source, tuple(args), result)
    return theory.applications[key].result


def _field(theory: Theory, of: Term, name: str) -> Term:
    known = theory.contents_of(of)
    return known.get(name, FAIL) if isinstance(known, dict) else theory.field(of, theory.constant(name))


def _select(theory: Theory, of: Term, name: str) -> Term:
    if isinstance(theory.contents_of(of), dict):
        return _field(theory, of, name)
    return _selected(of, _field(theory, of, name), opaque(f"field {name!a}", of))


@values.template
def _selected(of: Term, value: Term, of_an_optional: Term) -> Term:
    return values.cases((V.is_Map(of), value), (V.is_Other(of), of_an_optional), otherwise=FAIL)


def _text_keys(node: MapOf) -> list[str] | None:
    keys = [key.value for key, _ in node.entries if isinstance(key, Literal) and isinstance(key.value, str)]
    return keys if len(set(keys)) == len(node.entries) else None


def _abstract(node: Node, variables: Mapping[str, str], holes: list[Node]) -> Node:
    """Each largest part that uses no loop variable becomes a hole, so that equal loops get equal shapes."""
    if not any(isinstance(part, Name) and part.name in variables for part in nodes_in(node)):
        holes.append(node)
        return Name(f"p{len(holes) - 1}")
    return _abstract_parts(node, variables, holes)


def _abstract_parts(node: Node, variables: Mapping[str, str], holes: list[Node]) -> Node:
    def part(inner: Node) -> Node:
        return _abstract(inner, variables, holes)

    match node:
        case Name(name):
            return Name(variables[name])
        case Loop(_, first, variable, body) | Bind(variable, first, body):
            fresh = max(variables.values(), key=len, default="") + "v"
            outer, inner = part(first), _abstract(body, {**variables, variable: fresh}, holes)
            return Loop(node.kind, outer, fresh, inner) if isinstance(node, Loop) else Bind(fresh, outer, inner)
    return with_children(node, part)
