"""Text to tree, by the CEL project's parser."""

import math
import re
import threading
from functools import cache, lru_cache
from typing import Any

from remit.expressions.errors import ExpressionError
from remit.expressions.tree import LOOPS, Bind, Call, Has, ListOf, Literal, Loop, MapOf, Name, Node, Select, render
from remit.expressions.values import EXACT, UNFIT_TEXT
from remit.model.numbers import FEWER_DIGITS, Inexact, exact_float

MAX_LENGTH = 20_000
MAX_DEPTH = 32  # the parser's own
NAMESPACES = ("math", "strings", "lists", "base64", "optional", "cel")
OPERATORS = {"_?_:_": "?:", "!_": "!", "-_": "neg", "@in": "in", "_[_]": "[]", "_[?_]": "[?]", "_?._": "[?]"}
OPERATORS |= {f"_{sign}_": sign for sign in ("||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%")}
HABITS = {
    r"[‘’“”]": "use straight quotes: ' or \"",  # noqa: RUF001
    r"\b(and|or|not)\b": "CEL writes `&&`, `||` and `!` for and, or and not",
    r"(?<![=!<>])=(?!=)|===": "compare with `==`",
    r"\$\d|\d,\d{3}": "write a number with digits only, such as 1000.50",
}

_TEXT_OR_DECIMAL = re.compile(
    r"""(?s:("{3}|'{3}|"|')(?:\\.|[^\\])*?(?:\1|\Z))|//.*|[A-Za-z_]\w*|0[xX]\w*"""
    r"|(?P<number>\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)|\d+"
)
_lock = threading.Lock()


@lru_cache(maxsize=8192)
def parse(source: str) -> Node:
    from remit.expressions.syntax import expression_in

    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_LENGTH:,} characters", "split it into several")
    if UNFIT_TEXT.search(source):
        raise ExpressionError("the expression holds a character that is not text", "remove it")
    try:
        with _lock:
            serialised = _parser().compile(source, disable_check=True).serialize()
    except RuntimeError as error:
        raise _syntax_error(source, str(error)) from None
    return _convert(expression_in(serialised))


def check_numbers(source: str) -> None:
    """Apart from `parse`, since a stored contract must open whatever it holds."""
    for found in _TEXT_OR_DECIMAL.finditer(source):
        try:
            exact_float(found["number"] or "0")
        except Inexact as error:
            raise ExpressionError(str(error), FEWER_DIGITS) from None


def canonical(source: str) -> str:
    """The same text for the same tree, whatever the spacing or quotes."""
    return render(parse(source))


@cache
def _parser() -> Any:
    from cel_expr_python import cel  # type: ignore[import-untyped]
    from cel_expr_python.ext import ext_optional  # type: ignore[import-untyped]

    # Unexpanded, `all` and its kin stay recognisable.
    config = cel.NewEnvConfigFromYaml("stdlib: {disable_macros: true}")
    return cel.NewEnv(config=config, extensions=[ext_optional.ExtOptional()])


def _syntax_error(source: str, report: str) -> ExpressionError:
    if "recursion" in report.lower():
        return ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep", "split it into several")
    found = re.search(r"<input>:\d+:(\d+): (?:Syntax error: )?(.*)", report)
    cause = f"{found[2]}, at column {found[1]}" if found else report.splitlines()[0]
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "''", source)
    advice = next((advice for habit, advice in HABITS.items() if re.search(habit, unquoted)), None)
    shown = source if len(source) <= 200 else source[:200] + "..."
    return ExpressionError(
        f"`{shown}` is not valid CEL: {cause}", advice or "write an expression such as `order.total <= 100`"
    )


def _convert(expr: Any) -> Node:
    match expr.WhichOneof("expr_kind"):
        case "const_expr":
            return _literal(expr.const_expr)
        case "ident_expr":
            return Name(expr.ident_expr.name)
        case "select_expr":
            return Select(_convert(expr.select_expr.operand), expr.select_expr.field)
        case "call_expr":
            call = expr.call_expr
            target = _convert(call.target) if call.HasField("target") else None
            return _call(call.function, target, tuple(_convert(argument) for argument in call.args))
        case "list_expr" if not expr.list_expr.optional_indices:
            return ListOf(tuple(_convert(item) for item in expr.list_expr.elements))
        case "struct_expr" if not expr.struct_expr.message_name:
            entries = expr.struct_expr.entries
            if not any(entry.optional_entry for entry in entries):
                return MapOf(tuple((_convert(entry.map_key), _convert(entry.value)) for entry in entries))
    raise ExpressionError(
        "message literals, `[?item]`, `{?key: value}`, `optMap` and `optFlatMap` are not supported",
        "write a plain list or map, and choose with `condition ? a : b`",
    )


def _literal(constant: Any) -> Literal:
    kind = constant.WhichOneof("constant_kind")
    value = None if kind == "null_value" else getattr(constant, kind)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ExpressionError("a number in the expression is too large", "keep numbers below 1e308")
        if value.is_integer() and abs(value) <= EXACT:
            value = int(value)
    return Literal(value)


def _call(function: str, target: Node | None, args: tuple[Node, ...]) -> Node:
    if isinstance(target, Name) and target.name in NAMESPACES and function not in (*LOOPS, "size"):
        function, target = f"{target.name}.{function}", None
    if target is not None:
        return _loop(function, target, args) if function in LOOPS else Call(function, (target, *args), method=True)
    match OPERATORS.get(function, function), args:
        case "has", (Select(operand, field),):
            return Has(operand, field)
        case "has", _:
            raise ExpressionError("`has` takes one field", "write it like `has(order.note)`")
        case "cel.bind", (Name(variable), value, body):
            return Bind(variable, value, body)
        case "cel.bind", _:
            raise ExpressionError("`cel.bind` takes a name, a value and a body", "write `cel.bind(x, a + b, x * x)`")
        case "[]", (operand, Literal(str(field))):
            return Select(operand, field)
    return Call(OPERATORS.get(function, function), args)


def _loop(kind: str, over: Node, args: tuple[Node, ...]) -> Loop:
    match args:
        case (Name(variable), body):
            return Loop(kind, over, variable, body)
        case (Name(variable), wanted, body) if kind == "map":
            return Loop(kind, Loop("filter", over, variable, wanted), variable, body)
    raise ExpressionError(f"`{kind}` takes a name and an expression", f"write it like `items.{kind}(item, item.paid)`")
