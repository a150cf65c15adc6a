"""Evaluating a rule so that another spelling of a value does not get past it.

An argument has been converted, and what it is compared with has not. Text that is certainly the same value is read in
the argument's spelling. Where it only may be, as with `42` and `'42'`, and that decides the rule, the rule is in doubt.
"""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from zoneinfo import ZoneInfo

from remit.expressions import Failure, Scope
from remit.expressions.budget import Budget
from remit.expressions.long_history import LONG
from remit.expressions.segments import segments_of
from remit.expressions.tree import render
from remit.expressions.values import NUMBERS, is_wide
from remit.gate.comparisons import Comparisons, Side, Table, comparisons_in
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr, Facts
from remit.model.contract import Contract
from remit.model.decisions import Context
from remit.model.tools import ANY, ToolSpec

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


class CallScope(Scope):
    """What the rules about one call can see."""

    def __init__(self, contract: Contract, facts: Facts, context: Context, tool: ToolSpec, args: JsonObject) -> None:
        super().__init__(contract, facts, context, args=args)
        self._contract, self._context, self._tool, self._args = contract, context, tool, args

    def converted(self, args: JsonObject) -> JsonObject:
        """Other arguments for the same tool, converted where they are written as this call's were."""
        written = self._context.written
        return args | {name: self._args.get(name) for name in args if name in written and args[name] == written[name]}

    def evaluate(self, expr: Expr) -> Json | Failure:
        found = comparisons_in(self._contract, self._tool, expr)
        return super().evaluate(found.rewritten(expr, list(self._certain(expr, found))))

    def test(self, expr: Expr) -> bool | Failure:
        found = comparisons_in(self._contract, self._tool, expr)
        if not (found.pairs or found.traced):
            return super().test(expr)
        certain = list(self._certain(expr, found))
        outcome = super().test(found.rewritten(expr, certain))
        if isinstance(outcome, Failure):
            # The reason quotes the expression, so it should be about the one that was written.
            as_written = super().test(expr) if certain else outcome
            return as_written if isinstance(as_written, Failure) else Failure(f"`{expr.source}` can't be worked out")
        if possible := list(self._possible(expr, found)):
            tables = {id(side.node): (side, table) for side, table in certain}
            for side, table in possible:
                tables[id(side.node)] = side, table | tables.get(id(side.node), (side, {}))[1]
            if super().test(found.rewritten(expr, list(tables.values()))) is not outcome:
                return Failure(f"`{expr.source}` compares values that differ only in their type or spelling")
        return outcome

    def _certain(self, expr: Expr, found: Comparisons) -> Iterator[tuple[Side, Table]]:
        for left, right in found.pairs:
            if table := self._same(expr, right, argument=left):
                yield right, table
            elif table := self._same(expr, left, argument=right):
                yield left, table
        for side in found.traced:
            if table := {now: before for before, now in self._conversions(side).items()}:
                yield side, table

    def _same(self, expr: Expr, side: Side, argument: Side) -> Table:
        operand = argument.operand
        if operand.path[:1] != ("args",):
            return {}
        conversions = self._conversions(argument)
        if not (conversions or operand.changes or operand.formats):
            return {}
        zone = ZoneInfo(self._contract.timezone)
        own = _texts(self._values(expr, argument))
        by_spelling = {operand.spelt(text, zone): text for text in own}
        others = _texts(self._values(expr, side, argument)) - own
        found = ((text, conversions.get(text, by_spelling.get(operand.spelt(text, zone)))) for text in others)
        return {text: same for text, same in found if same is not None}

    def _conversions(self, argument: Side) -> dict[str, str]:
        """Text as it was proposed, and what it became. Converting a list can change its order."""
        path = argument.operand.path
        if path[:1] != ("args",) or not self._context.written:
            return {}
        before, now = (list(_leaves(args, path[1:])) for args in (self._context.written, self._args))
        if len(before) == len(now) == 1:
            return {before[0]: now[0]} if type(before[0]) is type(now[0]) is str and before != now else {}
        return _alike(_texts(before), _texts(now))

    def _possible(self, expr: Expr, found: Comparisons) -> Iterator[tuple[Side, Table]]:
        for left, right in found.pairs:
            kinds = left.operand.kinds
            is_one_kind = kinds is not None and kinds == right.operand.kinds and len(kinds) == 1
            for side, other in ((left, right), (right, left)):
                table: Table = {}
                if "custom" in other.operand.changes:
                    table |= _alike(_texts(self._values(expr, side, other)), _texts(self._values(expr, other, side)))
                may_differ = not is_one_kind or kinds == {"a list"}
                if may_differ and (read := _read_as_values(self._values(expr, side, other))):
                    theirs = self._values(expr, other, side)
                    others = {(type(one) is bool, one) for one in theirs if type(one) is not str}
                    table |= {text: value for text, value in read.items() if (type(value) is bool, value) in others}
                if table:
                    yield side, table

    def _values(self, expr: Expr, side: Side, against: Side | None = None) -> list[Json]:
        """All that this side of a comparison may be, in any turn of the loops around it."""
        operand = side.operand
        if operand.is_constant:
            return list(_leaves(list(operand.constants), ()))
        if against and _is_history(side) and not _is_history(against) and len(self._context.history) >= LONG:
            return self._resembling(expr, side, against)
        if operand.path:
            return list(_leaves(self.fact(operand.path[0]), operand.path[1:]))
        return list(_leaves(super().evaluate(expr.model_copy(update={"source": render(side.node)})), ()))

    def _resembling(self, expr: Expr, side: Side, against: Side) -> list[Json]:
        """Of the values in a long history, those that could be another spelling of one on the other side."""
        path, other, budget = side.operand.path[1:], against.operand, Budget()
        budget.zone = zone = ZoneInfo(self._contract.timezone)

        def likenesses(value: Json) -> list[Hashable]:
            if type(value) is not str:
                return [(type(value) is bool, value)]
            read = [(type(one) is bool, one) for one in _read_as_values([value]).values()]
            return [_core(value), _core(other.spelt(value, zone)), *read]

        def indexed(calls: list[Json]) -> dict[Hashable, dict[str, Json]]:
            found: dict[Hashable, dict[str, Json]] = {}
            for key, value in {repr(value): value for value in _leaves(calls, path)}.items():
                for likeness in likenesses(value):
                    found.setdefault(likeness, {})[key] = value
            return found

        wanted = {
            like for one in (*self._values(expr, against), *self._conversions(against)) for like in likenesses(one)
        }
        calls, name = self.fact("history"), ("likenesses", path, other.changes, tuple(other.formats))
        assert isinstance(calls, list)
        indexes = (one.once(name, budget, partial(indexed, one.items)) for one in segments_of(calls))
        return [value for index in indexes for like in index.keys() & wanted for value in index[like].values()]


def _is_history(side: Side) -> bool:
    return side.operand.path[:1] == ("history",)


def _core(text: str) -> str:
    return _NOT_A_LETTER_OR_DIGIT.sub("", text).casefold()


def _leaves(value: Json, path: Sequence[str]) -> Iterator[Json]:
    """The text, numbers and booleans at the path. A map there stands for its keys."""
    if type(value) is list:
        for item in value:
            yield from _leaves(item, path)
    elif type(value) is dict and not path:
        yield from value
    elif type(value) is dict:
        for item in value.values() if path[0] == ANY else [value.get(path[0])]:
            yield from _leaves(item, path[1:])
    elif type(value) in (str, bool, *NUMBERS) and all(step == ANY for step in path):
        yield value


def _texts(values: list[Json]) -> set[str]:
    return {value for value in values if type(value) is str}


def _alike(texts: set[str], others: set[str]) -> dict[str, str]:
    """Those that differ from one of the others only in letter case, spaces and punctuation."""
    by_core = {_core(text): text for text in sorted(others)}
    return {text: by_core[_core(text)] for text in texts - others if _core(text) in by_core}


def _read_as_values(values: list[Json]) -> Table:
    """The numbers and booleans that are written as text."""
    found: Table = {}
    for text in _texts(values):
        if text.strip().lower() in ("true", "false"):
            found[text] = text.strip().lower() == "true"
        elif not is_wide(text) and (number := _number(text)) is not None:
            found[text] = number
    return found


def _number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None
