"""Expressions over a long `history`, worked out a segment at a time. Each gives what the plain program would.

`history`, filtered and mapped, stays in segments. A loop, `sum`, `in` or `comes_from` over that then does new work
only for the calls that came since the last decision.
"""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import partial
from itertools import chain as joined
from itertools import islice
from typing import Any

from remit.expressions.analysis import paths_in
from remit.expressions.arithmetic import Exact, exact, kept, total
from remit.expressions.budget import ITEM_BYTES, Budget
from remit.expressions.errors import Fault, Misfit, TooMuchWork
from remit.expressions.loops import Keyed, Local, Program, gather, quantify
from remit.expressions.matching import Index
from remit.expressions.nesting import Around, Binder, chain, innermost_loop, memory_at
from remit.expressions.provenance import Source, Sources
from remit.expressions.segments import SMALLEST, Segment, segments_of
from remit.expressions.tree import Call, Loop, Name, Node

HISTORY = "history"
LONG = 2 * SMALLEST  # calls, from which it pays
SEGMENT_STEPS = 8
SCALARS = (str, int, float, bool, type(None))

Build = Callable[[Node, Around], Program]
InSegments = Callable[[Budget, Local], list[Segment]]


def or_by_segments(node: Node, around: Around, build: Build, plain: Program) -> Program:
    match node:
        case Loop("filter" | "map") if whole := _in_segments(node, around, build):
            return _if_long(partial(_as_list, whole), plain)
        case Loop("exists" | "all", over) if _suits(node) and (segments := _in_segments(over, around, build)):
            return _if_long(partial(_Loop(node, around, build).settle, segments), plain)
        case Call("sum", (over,)) if segments := _in_segments(over, around, build):
            return _if_long(partial(_sum, segments), plain)
        case Call("in", (item, over)) if segments := _in_segments(over, around, build):
            # Building its other side again would double the work at each level of such tests.
            return plain if HISTORY in _free(item) else _if_long(partial(_holds, build(item, around), segments), plain)
    return plain


def or_source_by_segments(node: Node, around: Around, build: Build, plain: Program) -> Program:
    """For a source of `comes_from`."""
    segments = _in_segments(node, around, build)
    return _if_long(partial(_source, segments), plain) if segments else plain


def _if_long(quick: Program, plain: Program) -> Program:
    def run(budget: Budget, local: Local) -> Any:
        calls = None if HISTORY in local else budget.names[HISTORY]
        if type(calls) is not list or len(calls) < LONG:
            return plain(budget, local)
        try:
            return quick(budget, local)
        except (Misfit, OverflowError):
            return plain(budget, local)  # which says what is wrong, and where

    return run


def _in_segments(node: Node, around: Around, build: Build) -> InSegments | None:
    if innermost_loop(around):  # where it is worked out once for the loop, it comes here again without it
        return None
    if node == Name(HISTORY):
        return lambda budget, local: segments_of(budget.names[HISTORY])
    if not (isinstance(node, Loop) and node.kind in ("filter", "map") and _suits(node)):
        return None
    over = _in_segments(node.over, around, build)
    return partial(_Loop(node, around, build).gather, over) if over else None


def _suits(node: Loop) -> bool:
    return HISTORY not in _free(node.body)


def _free(node: Node) -> set[str]:
    return {path[0] for path in paths_in(node)}


class _Loop:
    def __init__(self, node: Loop, around: Around, build: Build) -> None:
        self._node, self._turn, self._memory = node, Binder(node.variable, is_loop=True), memory_at(len(around))
        self._body = build(node.body, (*around, self._turn))
        self._outer = sorted(path for path in paths_in(node.body) if path[0] != node.variable)
        self._join: tuple[Program, Program] | None = None
        if sides := _equated(node):
            self._join = build(sides[0], (*around, Binder(node.variable, is_loop=True))), build(sides[1], around)

    def gather(self, over: InSegments, budget: Budget, local: Local) -> list[Segment]:
        def work(items: Iterable[Any], inner: Local) -> Segment:
            items = list(items)
            budget.build(len(items) * self._turn.items * ITEM_BYTES if self._node.kind == "map" else 0)
            return Segment(gather(self._node, self._body, self._turn.steps, items, budget, inner))

        segments = over(budget, local)
        each = self._for_each(work, budget, local)
        return [found for segment in segments if (found := each(segment)).items]

    def settle(self, over: InSegments, budget: Budget, local: Local) -> Any:
        def work(items: Iterable[Any], inner: Local) -> Any:
            return quantify(self._node, self._body, self._turn.steps, items, budget, inner)

        segments, settling, fault = over(budget, local), self._node.kind == "exists", None
        each = self._for_each(work, budget, local)
        for segment in segments:
            try:
                if each(segment) is settling:
                    return settling
            except Fault as error:
                fault = fault or error
        if fault:
            raise fault
        return not settling

    def _for_each(
        self, work: Callable[[Iterable[Any], Local], Any], budget: Budget, local: Local
    ) -> Callable[[Segment], Any]:
        """The result for a segment is kept if all else that the body reads is a few plain values."""
        outer = self._outer_values(budget, local)
        try:
            wanted = [self._join[1](budget, local)] if self._join else []
        except Fault:
            wanted = []  # the body meets the same failure, where it matters

        def run(segment: Segment) -> Any:
            budget.spend(SEGMENT_STEPS)
            items: Iterable[Any] = segment.items
            if wanted and len(segment.items) >= SMALLEST:
                keyed = segment.once((self, "keys"), budget, partial(self._keyed, segment.items, budget))
                matching = iter(keyed.charged_to(budget).candidates(wanted[0]))
                if len(first := list(islice(matching, SMALLEST))) < SMALLEST:  # too few to be worth keeping
                    return work(first, {**local, self._memory: {}})
                items = joined(first, matching)
            task = partial(work, items, {**local, self._memory: {}})
            return task() if outer is None else segment.once((self, outer), budget, task)

        return run

    def _keyed(self, items: list[Any], budget: Budget) -> Keyed:
        assert self._join is not None
        key_of, variable = self._join[0], self._node.variable
        budget.spend(self._turn.steps * len(items))
        memory: Local = {self._memory: {}}
        keyed = Keyed(items, lambda item: key_of(budget, {**memory, variable: item}), budget)
        return keyed.charged_to(Budget())  # or it would hold on to this evaluation's facts

    def _outer_values(self, budget: Budget, local: Local) -> Hashable | None:
        values = []
        for name, *fields in self._outer:
            try:
                value = local[name] if name in local else budget.names[name]
            except Fault:
                return None
            for field in fields:
                if type(value) is not dict or field not in value:
                    return None
                value = value[field]
            if type(value) not in SCALARS:
                return None
            values.append(repr(value))  # to Python, True is 1 and -0.0 is 0.0
        return tuple(values)


def _equated(node: Loop) -> tuple[Node, Node] | None:
    """For `c.args.id == args.id` among the terms of its body, those two sides. Only items that match can count."""
    joiner, test = ("||", "!=") if node.kind == "all" else ("&&", "==")
    for term in chain(node.body, joiner) if node.kind != "map" else ():
        if isinstance(term, Call) and term.function == test:
            for key, wanted in (term.args, term.args[::-1]):
                if _free(key) == {node.variable} and _free(wanted) and node.variable not in _free(wanted):
                    return key, wanted
    return None


def _as_list(over: InSegments, budget: Budget, local: Local) -> list[Any]:
    items: list[Any] = []
    for segment in over(budget, local):
        items += segment.items
    return items


def _sum(over: InSegments, budget: Budget, local: Local) -> float | Fraction:
    def subtotal(items: list[Any]) -> Exact:
        budget.spend(2 * len(items))
        return total(map(exact, items))

    return kept(total(segment.once("sum", budget, partial(subtotal, segment.items)) for segment in over(budget, local)))


def _holds(item_of: Program, over: InSegments, budget: Budget, local: Local) -> bool:
    def indexed(items: list[Any]) -> Index:
        return Index(budget, items).charged_to(Budget())

    item, segments = item_of(budget, local), over(budget, local)
    indexes = (segment.once("index", budget, partial(indexed, segment.items)) for segment in segments)
    return any(index.charged_to(budget).holds(item) for index in indexes)


def _source(over: InSegments, budget: Budget, local: Local) -> Sources:
    def indexed(items: list[Any]) -> Source:
        source = Source(budget, items).charged_to(apart := Budget())
        try:
            return source.indexed() if len(items) >= SMALLEST else source
        except TooMuchWork:  # of `apart`: a text this long is searched instead
            return Source(budget, items).charged_to(apart)

    found = (segment.once("source", budget, partial(indexed, segment.items)) for segment in over(budget, local))
    return Sources([source.charged_to(budget) for source in found])
