"""Running a loop's body over its items."""

from collections.abc import Callable, Iterable
from copy import copy
from heapq import merge
from typing import Any, Self

from remit.expressions.budget import ITEM_BYTES, Budget
from remit.expressions.errors import Fault, Misfit
from remit.expressions.faults import fault_in, not_boolean, truth
from remit.expressions.functions import in_order
from remit.expressions.matching import Index
from remit.expressions.tree import Loop, render
from remit.expressions.values import kind_of

Local = dict[str, Any]  # placeholders and loop variables, which hide free names
Program = Callable[[Budget, Local], Any]


def items_of(node: Loop, value: Any, budget: Budget) -> list[Any]:
    if type(value) is list:
        return value
    if type(value) is not dict:
        raise Fault(f"`{render(node.over)}` is {kind_of(value)}, not a list")
    budget.spend(2 * len(value))
    return sorted(value, key=str)  # the record keeps no order of keys, so no decision may depend on one


def quantify(node: Loop, body: Program, steps: int, items: Iterable[Any], budget: Budget, inner: Local) -> Any:
    """`exists` is `||` over the items, and `all` is `&&`. `steps` is the cost of one turn."""
    settling, fault, variable = node.kind == "exists", None, node.variable
    for inner[variable] in items:
        budget.spend(steps)
        try:
            value = body(budget, inner)
        except Fault as error:
            budget.spend(error.steps)
            fault = fault or error
            continue
        if value is settling:
            return settling
        if type(value) is not bool:
            fault = fault or not_boolean(value, node.body)
    if fault:
        raise fault
    return not settling


def gather(node: Loop, body: Program, steps: int, items: list[Any], budget: Budget, inner: Local) -> Any:
    budget.spend(steps * len(items))
    results, variable = [], node.variable
    for inner[variable] in items:
        results.append(body(budget, inner))
    if node.kind == "map":
        return results
    if node.kind == "sortBy":
        try:
            return in_order(budget, items, results)
        except Misfit as cause:
            raise fault_in(node, cause) from None
    kept = [item for item, result in zip(items, results, strict=True) if truth(result, node.body)]
    budget.build(len(kept) * ITEM_BYTES)
    return kept if node.kind == "filter" else len(kept) == 1


class Keyed:
    """A list's items by a key of each, for a loop that asks which items have a given one."""

    def __init__(self, items: list[Any], key_of: Callable[[Any], Any], budget: Budget) -> None:
        self._items, self._budget, self._index = items, budget, Index(budget)
        self._keyed: list[int] = []
        self._keyless: list[int] = []
        for position, item in enumerate(items):
            try:
                self._index.add(key_of(item))
                self._keyed.append(position)
            except Fault as error:
                budget.spend(error.steps)
                self._keyless.append(position)  # the loop's body meets the same failure

    def charged_to(self, budget: Budget) -> Self:
        """For another evaluation to look keys up in."""
        other = copy(self)
        other._budget, other._index = budget, self._index.charged_to(budget)
        return other

    def candidates(self, key: Any) -> Iterable[Any]:
        """In order, all but the items whose keys are known to differ."""
        positions: Iterable[int] = (self._keyed[at] for at in self._index.candidates(key))
        return (self._items[position] for position in (merge(positions, self._keyless) if self._keyless else positions))
