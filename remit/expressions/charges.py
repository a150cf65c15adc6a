"""What an operator costs beyond its one step, paid before it is applied."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from remit.expressions.budget import CHARACTERS_PER_STEP, TIME_STEPS, Budget, size_of
from remit.expressions.values import Day, Maybe

Charge = Callable[[Budget, Any, Any], None]
FREE = frozenset([int, float, bool, type(None)])  # operands on which any operator takes one step
CONTAINERS = frozenset([list, dict, Maybe])
TIMES = frozenset([datetime, Day])


def _scalars(budget: Budget, left: Any, right: Any) -> None:
    if type(right) is str or type(right) is bytes:
        if len(right) >= CHARACTERS_PER_STEP:
            budget.spend(len(right) // CHARACTERS_PER_STEP)
        if type(left) is type(right):
            return
    if type(left) in TIMES or type(right) in TIMES:
        budget.spend(TIME_STEPS)


def _equality(budget: Budget, left: Any, right: Any) -> None:
    kind = type(left)
    if kind is not type(right) or kind not in CONTAINERS:
        _scalars(budget, left, right)
    elif kind is Maybe or len(left) == len(right):
        before = budget.steps
        budget.read(left)
        budget.spend(2 * (budget.steps - before))  # comparing takes longer than reading


def _membership(budget: Budget, item: Any, among: Any) -> None:
    if type(among) is not list:
        _scalars(budget, among, item)
        return
    budget.spend(3 * len(among))
    if type(item) not in FREE and not (type(item) is str and len(item) < CHARACTERS_PER_STEP):
        before = budget.steps
        budget.read(item)
        budget.spend((budget.steps - before) * len(among))


def _addition(budget: Budget, left: Any, right: Any) -> None:
    if type(left) in TIMES or type(right) in TIMES:
        budget.spend(TIME_STEPS)
    elif type(left) is type(right):
        wide = type(left) is str and not (left.isascii() and right.isascii())
        budget.build(4 * (len(left) + len(right)) if wide else size_of(left) + size_of(right))


def charge_for(operator: str) -> Charge:
    return {"==": _equality, "!=": _equality, "in": _membership, "+": _addition}.get(operator, _scalars)
