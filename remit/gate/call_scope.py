"""Evaluating a rule so that another spelling of a value does not get past it.

An argument has been converted, and what it is compared with has not. The rule is worked out with what is certainly the
same value read alike. If reading alike what only may be, such as `42` and `'42'`, would change that, it is in doubt.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple
from zoneinfo import ZoneInfo

from remit.expressions import ExpressionError, Failure, Scope, parse
from remit.expressions.comparisons import Level, Path, Rewriting
from remit.expressions.respelling import core, spelt
from remit.expressions.shortcut import UNREADABLE, Shortcut, shortcut
from remit.expressions.tree import render
from remit.gate.memo import per_object
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr, Facts
from remit.model.contract import Contract
from remit.model.decisions import Context
from remit.model.numbers import long_decimal
from remit.model.tools import ANY, ToolSpec

LEVELS: tuple[Level, ...] = ("certain", "spellings", "numerals")


class Rewritten(NamedTuple):
    expr: Expr
    tables: dict[str, tuple[list[Path], str | None]]


class Compiled(NamedTuple):
    """What is known of an expression before any call, for the calls of one tool."""

    expr: Expr  # kept, so that no other takes its `id`
    readings: list[Expr]  # the certain one, and then each possible one
    shortcut: Shortcut
    with_written: list[Rewritten]  # made when it is first needed


class CallScope(Scope):
    """What the rules about one call can see."""

    def __init__(self, contract: Contract, facts: Facts, context: Context, tool: ToolSpec, args: JsonObject) -> None:
        super().__init__(contract, facts, context, args=_with_fractions(tool, args) if tool.decimals else args)
        self._contract, self._context, self._tool, self._args = contract, context, tool, args
        self._known = _known(contract)(tool)

    def converted(self, args: JsonObject) -> JsonObject:
        """Other arguments for the same tool, converted where they are written as this call's were."""
        written = self._context.written
        return args | {name: self._args.get(name) for name in args if name in written and args[name] == written[name]}

    def evaluate(self, expr: Expr, *, nearest: bool = False) -> Json | Failure:
        return super().evaluate(self._readings(expr)[0] if "args" in expr.uses else expr, nearest=nearest)

    def test(self, expr: Expr) -> bool | Failure:
        compiled = self._known.get(id(expr)) or self._compile(expr)
        if not self._context.written:
            try:
                if (settled := compiled.shortcut(self._names)) is not None:
                    return settled
            except UNREADABLE:
                pass  # the evaluation below says why
        certain, *possible = self._readings(expr)
        outcome = super().test(certain)
        if isinstance(outcome, Failure):
            # The reason quotes the expression, so it should be about the one that was written.
            as_written = outcome if certain.source == expr.source else super().test(expr)
            return as_written if isinstance(as_written, Failure) else Failure(f"`{expr.source}` can't be worked out")
        for other in possible:
            if super().test(other) is not outcome:
                return Failure(f"`{expr.source}` depends on the type or the spelling of the values that it compares")
        return outcome

    def _readings(self, expr: Expr) -> list[Expr]:
        """The certain one, and then each possible one."""
        _, plain, _, found = self._known.get(id(expr)) or self._compile(expr)
        if not self._context.written:
            return plain
        if not found:
            found[:] = _rewritten(self._contract, self._tool, expr, with_written=True)
        tables = [{name: self._table(*wanted) for name, wanted in one.tables.items()} for one in found]
        if not any(table for each in tables for table in each.values()):
            return plain
        pairs = zip(found, tables, strict=True)
        return [one.expr.model_copy(update={"bound": expr.bound | each}) for one, each in pairs]

    def _compile(self, expr: Expr) -> Compiled:
        readings = [one.expr for one in _rewritten(self._contract, self._tool, expr, with_written=False)]
        self._known[id(expr)] = Compiled(expr, readings, shortcut([one.source for one in readings], expr.bound), [])
        return self._known[id(expr)]

    def _table(self, paths: list[Path], how: str | None) -> dict[str, str]:
        """The conversions that `how` does not account for; or without it, all of them backwards."""
        found = {before: now for path in paths for before, now in self._conversions(path[1:]).items()}
        if how is None:
            return {now: before for before, now in found.items()}
        zone = ZoneInfo(self._contract.timezone)
        return {before: now for before, now in found.items() if spelt(before, how, zone) != spelt(now, how, zone)}

    def _conversions(self, path: Path) -> dict[str, str]:
        """Text as it was proposed, and what it became. Converting a list can change its order."""
        before, now = (set(_texts(args, path)) for args in (self._context.written, self._args))
        if len(before) == len(now) == 1:
            return dict(zip(before - now, now, strict=False))
        by_core = {core(text): text for text in sorted(now)}
        return {text: by_core[core(text)] for text in sorted(before - now) if core(text) in by_core}


@per_object
def _known(_: Contract) -> Callable[[ToolSpec], dict[int, Compiled]]:
    """By the `id` of one of the contract's own expressions. Runs below it may have different tools of one name."""
    return per_object(lambda _: {})


def _rewritten(contract: Contract, tool: ToolSpec, expr: Expr, *, with_written: bool) -> list[Rewritten]:
    try:
        tree = parse(expr.source)
    except ExpressionError:  # it fails when it is evaluated, and the decision says so
        return [Rewritten(expr, {})]
    by_source: dict[str, Rewritten] = {}
    for level in LEVELS:
        rewriting = Rewriting(contract, tool, expr, level, with_written=with_written)
        source = expr.source if (read := rewriting.of(tree)) == tree else render(read)
        by_source.setdefault(source, Rewritten(expr.model_copy(update={"source": source}), rewriting.tables))
    return list(by_source.values())


def _with_fractions(tool: ToolSpec, args: JsonObject) -> JsonObject:
    return args | {name: Fraction(number) for name in tool.decimals if (number := long_decimal(args.get(name)))}


def _texts(value: Json, path: Sequence[str]) -> Iterator[str]:
    """Those at the path. A map there stands for its keys."""
    if type(value) is list:
        for item in value:
            yield from _texts(item, path)
    elif type(value) is dict and not path:
        yield from value
    elif type(value) is dict:
        for item in value.values() if path[0] == ANY else [value.get(path[0])]:
            yield from _texts(item, path[1:])
    elif type(value) is str and all(step == ANY for step in path):
        yield value
