"""What a call uses of a contract's limits. Sums are decimal, so that ten calls of 0.1 make exactly 1."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

import rfc8785

from remit.expressions.values import EXACT, NUMBERS
from remit.gate.arguments import with_defaults
from remit.gate.policy import policy_for
from remit.model.base import JsonObject
from remit.model.contract import CallLimit, Contract, Measure
from remit.model.numbers import long_decimal

ONE, ZERO = Decimal(1), Decimal(0)
LARGEST = Decimal(2 * EXACT)  # past any cap, and small enough that a running total keeps the amounts after it


@dataclass(frozen=True)
class Charge:
    limit: int  # index in contract.limits
    key: str  # the value of its `for_each` argument, or ""
    amount: Decimal


def charges(contract: Contract, tool: str, args: JsonObject) -> tuple[Charge, ...]:
    """`args` are normalised."""
    limits = policy_for(contract, tool).limits
    read = with_defaults(contract.tools[tool], args) if limits else args
    return tuple(Charge(position, *measured(limit.measure, read)) for position, limit in limits)


def measured(measure: Measure, args: JsonObject) -> tuple[str, Decimal]:
    """A call's key and amount. A spec without the limit may send a number as text, and that counts too."""
    value = "" if measure.for_each is None else args.get(measure.for_each)
    key = value if isinstance(value, str) else rfc8785.dumps(value).decode()
    if measure.argument is None:
        return key, ONE
    try:
        amount = Decimal(str(args.get(measure.argument)))
    except InvalidOperation:
        amount = ZERO
    return key, min(amount, LARGEST) if not amount.is_nan() and amount > 0 else ZERO


def amount_of(limit: CallLimit, args: JsonObject) -> Decimal | None:
    """None unless it can be counted. A negative amount would buy back room under the cap."""
    value = 1 if limit.argument is None else args.get(limit.argument)
    amount = Decimal(repr(value)) if type(value) in NUMBERS else long_decimal(value)
    return None if amount is None or amount < 0 else amount


def excess(limit: CallLimit, args: JsonObject, used: Decimal, *, shows_sums: bool = True) -> str | None:
    """Why the call would break the limit, if it would."""
    if (amount := amount_of(limit, args)) is None:
        return f"`{limit.argument}` must be a number, and not negative"
    if amount > Decimal(repr(limit.at_most)) - used:
        if limit.argument is not None and not shows_sums:
            return "this call would go past it"
        return f"{used.normalize():f} used, and this call adds {amount.normalize():f}"
    return None
