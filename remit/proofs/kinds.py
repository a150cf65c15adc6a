"""What a declared type says of a value: an input's type, or a JSON Schema."""

from operator import ge, gt, le, lt
from typing import Any

import z3

from remit.model.base import JsonObject
from remit.model.contract import Input, InputType
from remit.model.schema import resolve
from remit.proofs import values
from remit.proofs.loops import SHORT
from remit.proofs.theory import Theory, Wish
from remit.proofs.values import ALWAYS, FAIL, NULL, Formula, Term, V, cases

DEEPEST = 4  # how far into a schema to look
TYPES = {
    "string": V.is_Text,
    "number": V.is_Num,
    "integer": lambda a: z3.And(V.is_Num(a), z3.IsInt(V.number(a))),
    "boolean": V.is_Bool,
    "null": V.is_Null,
    "array": V.is_List,
    "object": V.is_Map,
}
KINDS = {
    "text": V.is_Text,
    "number": V.is_Num,
    "integer": TYPES["integer"],
    "boolean": V.is_Bool,
    "date": lambda a: z3.And(V.is_Time(a), V.whole_day(a)),
    "time": lambda a: z3.And(V.is_Time(a), z3.Not(V.whole_day(a))),
}
BOUNDS = {"minimum": ge, "maximum": le, "exclusiveMinimum": gt, "exclusiveMaximum": lt}
DEFAULTS = {str: "string", bool: "boolean", int: "integer", float: "number"}


def free_input(theory: Theory, declared: Input, name: str, *args: Term) -> Term:
    """Any value of the input's type."""
    value = theory.unknown(name, *args)
    absent = {"optional": [value == NULL], "asked": [value == FAIL]}.get(declared.presence, [])
    theory.law(z3.Or(_is(theory, declared.type, value), *absent))
    if (kind := declared.type.item) is not None:
        theory.indices.state(
            lambda index: z3.Implies(values.in_range(value, index), _is(theory, kind, theory.item(value, index)))
        )
    return value


def passed_input(theory: Theory, declared: Input, given: Term) -> Term:
    """What a child's input is when its parent gives it this, which the child converts to its own type."""
    other = free_input(theory, declared, f"as {declared.type!r} {declared.presence} {declared.default!r}", given)
    kind = declared.type.kind
    if kind == "list":
        theory.law(z3.Implies(values.both(V.is_List, given, other), values.length(other) == values.length(given)))
        theory.wish(Wish.REAL, other, lambda: other == given)
        return other
    converted = given
    if kind in ("number", "integer"):
        converted = numeral(theory, given)
    elif kind in ("date", "time"):
        time = values.moment(given)
        theory.read_as_times.append((given, ALWAYS))
        converted = time if kind == "date" else z3.If(V.is_Time(time), V.Time(V.instant(time), False), FAIL)
    stays = _is(theory, declared.type, converted)
    if declared.presence == "asked":
        stays = z3.And(stays, given != theory.constant(""))
    if declared.presence == "optional":
        other = z3.If(given == NULL, NULL, other)
    result = z3.If(stays, converted, other)
    theory.wish(Wish.REAL, result, lambda: z3.Or(stays, z3.And(given == NULL, result == NULL)))
    return result


def numeral(theory: Theory, value: Term) -> Term:
    """Text as the number that a tool's argument would take it for; anything else as it is."""
    number = theory.unknown("numeral", value)
    theory.law(z3.Or(V.is_Num(number), number == FAIL))
    theory.wish(Wish.REAL, number, lambda: z3.Not(V.is_Text(value)))
    return z3.If(V.is_Text(value), number, value)


def as_argument(theory: Theory, kind: str, value: Term) -> Term:
    """The value as a read tool would get it, or a failure where the tool's schema certainly refuses it."""
    if kind in ("number", "integer"):
        number = numeral(theory, value)
        return cases((TYPES[kind](number), number), (_is_exotic(value), value), otherwise=FAIL)
    if kind == "string":
        return z3.If(z3.Or(V.is_Text(value), _is_exotic(value)), value, FAIL)
    return value


def _is_exotic(value: Term) -> Formula:
    return z3.Or(V.is_Time(value), V.is_Span(value), V.is_Other(value))


def _is(theory: Theory, kind: InputType, value: Term) -> Formula:
    if kind.kind == "choice":
        return z3.Or(*(value == theory.constant(choice) for choice in kind.choices))
    if kind.kind != "list":
        return KINDS[kind.kind](value)
    innermost = kind
    while innermost.item:
        innermost = innermost.item
    return z3.And(V.is_List(value), True if innermost.kind in ("date", "time") else values.only_json(value))


def conforms(theory: Theory, value: Term, schema: Any, root: JsonObject, depth: int = 0) -> Formula:
    """True of every value that the schema accepts, its defaults filled in. Other keywords are ignored."""
    if not isinstance(schema, dict) or depth > DEEPEST:
        return ALWAYS

    def inner(part: Term, of: Any) -> Formula:
        return conforms(theory, part, of, root, depth + 1)

    demands = [inner(value, part) for part in schema.get("allOf", ())]
    demands += [z3.Or(*(inner(value, part) for part in schema[key])) for key in ("anyOf", "oneOf") if key in schema]
    if isinstance(schema.get("$ref"), str):
        demands.append(inner(value, resolve(schema["$ref"], root)))
    kinds = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type")
    if kinds and all(kind in TYPES for kind in kinds):
        demands.append(z3.Or(*(TYPES[kind](value) for kind in kinds)))
    if isinstance(schema.get("format"), str):
        theory.formatted.append((value, schema["format"]))
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if choices and all(choice is None or isinstance(choice, str | int | float) for choice in choices):
        demands.append(z3.Or(*(value == theory.constant(choice) for choice in choices)))
    for keyword, compare in BOUNDS.items():
        if type(schema.get(keyword)) in (int, float):
            demands.append(z3.Implies(V.is_Num(value), compare(V.number(value), values.real(schema[keyword]))))
    for name, of in schema.get("properties", {}).items():
        part = theory.field(value, theory.constant(name))
        present = name in schema.get("required", ()) or _has_plain_default(of)
        demands.append(z3.Implies(V.is_Map(value), z3.If(part == FAIL, not present, inner(part, of))))
    if isinstance(schema.get("items"), dict) and "prefixItems" not in schema:
        for index in map(z3.IntVal, range(SHORT)):
            demands.append(z3.Implies(values.in_range(value, index), inner(theory.item(value, index), schema["items"])))
    return z3.And(*demands)


def _has_plain_default(schema: Any) -> bool:
    if not isinstance(schema, dict) or not schema.keys() <= {"type", "default", "title", "description"}:
        return False
    return "type" in schema and DEFAULTS.get(type(schema.get("default"))) == schema["type"]
