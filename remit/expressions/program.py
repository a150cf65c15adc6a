"""Turns a tree into nested closures.

The CEL library evaluates only single standard functions here. Its own evaluator keeps ints and doubles apart, cuts text
at a NUL, stops loops at 10,000 turns, and quotes data in its errors.
"""

from collections.abc import Callable, Iterable
from datetime import tzinfo
from functools import lru_cache
from typing import Any

from remit.expressions.budget import CHARACTERS_PER_STEP, ITEM_BYTES, Budget
from remit.expressions.charges import CONTAINERS, FREE, charge_for
from remit.expressions.errors import ExpressionError, Fault, Misfit, TooMuchWork
from remit.expressions.faults import fault_in, not_boolean, truth
from remit.expressions.functions import FUNCTIONS, METHODS
from remit.expressions.long_history import or_by_segments, or_source_by_segments
from remit.expressions.loops import Keyed, Local, Program, gather, items_of, quantify
from remit.expressions.matching import Index
from remit.expressions.nesting import Around, Binder, chain, innermost_loop, joined_on, memory_at, steady_in
from remit.expressions.operators import BINARY
from remit.expressions.parser import parse
from remit.expressions.provenance import Source
from remit.expressions.respelling import READERS
from remit.expressions.tree import Bind, Call, Has, ListOf, Literal, Loop, MapOf, Name, Node, Select, render
from remit.expressions.values import NUMBERS, TYPE_NAMES, Maybe, kind_of

SHORT_LIST = 8  # up to which going through it is quicker than an index
CALL_STEPS = 8


class Names(dict[str, Any]):
    """The free names of expressions."""

    zone: tzinfo

    def __missing__(self, name: str) -> Any:
        if name in TYPE_NAMES:
            return TYPE_NAMES[name]
        raise Fault(f"`{name}` is not known here")


@lru_cache(maxsize=8192)
def program_for(source: str) -> Callable[[Names, Local], Any]:
    """Each call of it has a budget of its own."""
    tree = parse(source)
    program = _build(tree, ())

    def run(names: Names, local: Local) -> Any:
        budget = Budget()
        budget.names = names
        budget.zone = names.zone
        try:
            value = program(budget, local)
            if type(value) in CONTAINERS:
                budget.built = 0  # the result is copied out, with each part as often as it stands there
                budget.require_room(budget.read(value))
        except TooMuchWork as cause:
            raise TooMuchWork(str(fault_in(tree, cause))) from None
        return value

    return run


def _build(node: Node, around: Around) -> Program:
    if loop := innermost_loop(around):
        loop.steps += 1
        if not isinstance(node, Literal | Name | Select | Has) and (depth := steady_in(around, node)) is not None:
            return _once(depth, _build(node, around[:depth]))
    return or_by_segments(node, around, _build, _plain(node, around))


def _plain(node: Node, around: Around) -> Program:
    match node:
        case Literal(value):
            return lambda budget, local: value
        case Name(name):
            return lambda budget, local: local[name] if name in local else budget.names[name]
        case Select():
            return _select(node, around)
        case Has():
            return _has(node, around)
        case ListOf(items):
            _count(around, items=2 + len(items))
            parts = [_build(item, around) for item in items]
            return lambda budget, local: [part(budget, local) for part in parts]
        case MapOf():
            return _map(node, around)
        case Loop():
            return _loop(node, around)
        case Bind(variable, bound, body):
            first, then = _build(bound, around), _build(body, (*around, Binder(variable, is_loop=False)))
            return lambda budget, local: then(budget, {**local, variable: first(budget, local)})
        case Call("&&" | "||"):
            return _logic(node, around)
        case Call("?:", (condition, yes, no)):
            test, if_true, if_false = (_build(part, around) for part in (condition, yes, no))
            return lambda budget, local: (if_true if truth(test(budget, local), condition) else if_false)(budget, local)
        case Call("in", (_, among)) if (depth := steady_in(around, among)) is not None:
            return _look_up(node, around, depth)
        case Call(function):
            return _binary(node, around) if function in BINARY else _function(node, around)


def _count(around: Around, *, steps: int = 0, items: int = 0) -> None:
    if loop := innermost_loop(around):
        loop.steps += steps
        loop.items += items


def _once(depth: int, program: Program) -> Program:
    """Worked out when it is first needed, and not again until the loop at that depth starts afresh."""
    name = memory_at(depth)

    def run(budget: Budget, local: Local) -> Any:
        memory = local[name]
        if run not in memory:
            try:
                memory[run] = program(budget, local)
            except Fault as error:
                memory[run] = error
        value = memory[run]
        if isinstance(value, Fault):
            raise value.with_traceback(None)
        return value

    return run


def _select(node: Select, around: Around) -> Program:
    operand, field = _build(node.operand, around), node.field
    name = node.operand.name if isinstance(node.operand, Name) else None  # the commonest case, so it skips a call

    def run(budget: Budget, local: Local) -> Any:
        value = (local[name] if name in local else budget.names[name]) if name else operand(budget, local)
        try:
            return value[field]
        except KeyError:
            raise Fault(f"`{render(node.operand)}` has no `{field}`") from None
        except TypeError:
            if type(value) is Maybe and (value.value is None or type(value.value) is dict):
                return BINARY["[?]"](value, field, budget.zone)
            raise Fault(f"`{render(node.operand)}` is {kind_of(value)}, so it has no `{field}`") from None

    return run


def _has(node: Has, around: Around) -> Program:
    operand = _build(node.operand, around)

    def run(budget: Budget, local: Local) -> bool:
        value = operand(budget, local)
        if type(value) is not dict:
            raise fault_in(node, f"`{render(node.operand)}` is {kind_of(value)}")
        return node.field in value

    return run


def _map(node: MapOf, around: Around) -> Program:
    entries = [(_build(key, around), _build(value, around)) for key, value in node.entries]
    _count(around, items=5 + len(entries))

    def run(budget: Budget, local: Local) -> dict[Any, Any]:
        built = {}
        for key_of, value_of in entries:
            key = key_of(budget, local)
            if type(key) not in (str, *NUMBERS) or key in built:
                raise fault_in(node, "keys must be distinct, and text or numbers")
            built[key] = value_of(budget, local)
        return built

    return run


def _logic(node: Call, around: Around) -> Program:
    """As in CEL, a term that settles the answer outweighs another's failure, whichever comes first."""
    terms = [(_build(term, around), term) for term in chain(node, node.function)]
    settling = node.function == "||"
    neutral = not settling

    def run(budget: Budget, local: Local) -> Any:
        fault = None
        for program, term in terms:
            try:
                value = program(budget, local)
                if value is settling:
                    return settling
                if value is not neutral:
                    raise not_boolean(value, term)
            except Fault as error:
                budget.spend(error.steps)
                fault = fault or error
        if fault:
            raise fault
        return neutral

    return run


def _binary(node: Call, around: Around) -> Program:
    left, right = (_build(side, around) for side in node.args)
    apply, charge = BINARY[node.function], charge_for(node.function)
    literals = [side.value for side in node.args if isinstance(side, Literal)]
    # Comparing with a literal takes no longer than the literal is long, so it is paid for with the loop's turn.
    compares = node.function in ("==", "!=", "<", "<=", ">", ">=")
    _count(
        around, steps=1 + sum(len(each) // CHARACTERS_PER_STEP for each in literals if isinstance(each, str | bytes))
    )

    def run_prepaid(budget: Budget, local: Local) -> Any:
        try:
            return apply(left(budget, local), right(budget, local), budget.zone)
        except (Misfit, OverflowError) as cause:
            raise fault_in(node, cause) from None

    def run(budget: Budget, local: Local) -> Any:
        first, second = left(budget, local), right(budget, local)
        kind = type(first)
        # Most operands are numbers or short texts, and the gate would notice a call for each.
        if not (kind in FREE and type(second) in FREE) and not (
            compares and kind is str and type(second) is str and len(second) < CHARACTERS_PER_STEP
        ):
            charge(budget, first, second)
        try:
            return apply(first, second, budget.zone)
        except (Misfit, OverflowError) as cause:
            raise fault_in(node, cause) from None

    return run_prepaid if compares and literals else run


def _look_up(node: Call, around: Around, depth: int) -> Program:
    """`item in among`, where `among` stays the same through a loop."""
    left, right = _build(node.args[0], around), _build(node.args[1], around[:depth])
    apply, charge = BINARY["in"], charge_for("in")

    def indexed(budget: Budget, local: Local) -> Any:
        among = right(budget, local)
        return Index(budget, among) if type(among) is list and len(among) > SHORT_LIST else among

    prepared = _once(depth, indexed)

    def run(budget: Budget, local: Local) -> Any:
        item, among = left(budget, local), prepared(budget, local)
        try:
            if type(among) is Index:
                return among.holds(item)
            charge(budget, item, among)
            return apply(item, among, budget.zone)
        except (Misfit, OverflowError) as cause:
            raise fault_in(node, cause) from None

    return run


def _function(node: Call, around: Around) -> Program:
    function = (METHODS if node.method else FUNCTIONS).get(node.function) or READERS.get(node.function)
    if function is None or not function.least <= len(node.args) <= function.most:
        raise ExpressionError(f"`{render(node)}` calls no known function", "check its name and its arguments")
    rest = _source if node.function == "comes_from" else _build
    args = [(rest if position else _build)(argument, around) for position, argument in enumerate(node.args)]
    _count(around, steps=CALL_STEPS, items=1)

    def run(budget: Budget, local: Local) -> Any:
        values = [argument(budget, local) for argument in args]
        try:
            return function.call(budget, values)
        except (Misfit, OverflowError) as cause:
            raise fault_in(node, cause) from None

    return run


def _source(node: Node, around: Around) -> Program:
    if (depth := steady_in(around, node)) is not None:
        return _once(depth, _source(node, around[:depth]))
    value = _build(node, around)
    return or_source_by_segments(node, around, _build, lambda budget, local: Source(budget, value(budget, local)))


def _loop(node: Loop, around: Around) -> Program:
    turn, memory = Binder(node.variable, is_loop=True), memory_at(len(around))
    items_in, body = _items(node, around), _build(node.body, (*around, turn))
    _count(around, steps=CALL_STEPS, items=2)

    def run(budget: Budget, local: Local) -> Any:
        items, inner = items_in(budget, local), {**local, memory: {}}
        if node.kind in ("all", "exists"):
            return quantify(node, body, turn.steps, items, budget, inner)
        items = list(items)
        if node.kind in ("map", "sortBy"):
            budget.build(len(items) * turn.items * ITEM_BYTES)
        return gather(node, body, turn.steps, items, budget, inner)

    return run


def _items(node: Loop, around: Around) -> Callable[[Budget, Local], Iterable[Any]]:
    """Those that the loop's body must see."""
    over = _build(node.over, around)

    def every(budget: Budget, local: Local) -> list[Any]:
        return items_of(node, over(budget, local), budget)

    if (join := joined_on(node, around)) is None:
        return every
    depth, key, wanted = join
    keys = Binder(node.variable, is_loop=True)
    key_of, wanted_of = _build(key, (*around[:depth], keys)), _build(wanted, around)

    def keyed(budget: Budget, local: Local) -> Keyed:
        items, inner = every(budget, local), {**local, memory_at(depth): {}}
        budget.spend(keys.steps * len(items))
        return Keyed(items, lambda item: key_of(budget, {**inner, node.variable: item}), budget)

    prepared = _once(depth, keyed)

    def candidates(budget: Budget, local: Local) -> Iterable[Any]:
        try:
            value = wanted_of(budget, local)
        except Fault:
            return every(budget, local)  # the body meets the same failure, where it matters
        found: Keyed = prepared(budget, local)
        return found.candidates(value)

    return candidates
