"""What a call uses of a contract's limits. Sums are decimal, so that ten calls of 0.1 make exactly 1."""

from dataclasses import dataclass
from decimal import Decimal

import rfc8785

from remit.expressions.values import NUMBERS
from remit.gate.arguments import with_defaults
from remit.gate.policy import policy_for
from remit.model.base import JsonObject
from remit.model.contract import CallLimit, Contract

ONE, ZERO = Decimal(1), Decimal(0)


@dataclass(frozen=True)
class Charge:
    limit: int  # index in contract.limits
    key: str  # the value of its `for_each` argument, or ""
    amount: Decimal


def charges(contract: Contract, tool: str, args: JsonObject) -> tuple[Charge, ...]:
    """`args` are normalised. An amount that the gate will refuse counts as nothing."""
    limits = policy_for(contract, tool).limits
    read = with_defaults(contract.tools[tool], args) if limits else args
    return tuple(Charge(position, _key(limit, read), _amount(limit, read) or ZERO) for position, limit in limits)


def excess(limit: CallLimit, args: JsonObject, used: Decimal) -> str | None:
    """Why the call would break the limit, if it would."""
    amount = _amount(limit, args)
    if amount is None:
        return f"`{limit.argument}` must be a number, and not negative"
    if used + amount > Decimal(repr(limit.at_most)):
        return f"{used.normalize():f} used, and this call adds {amount.normalize():f}"
    return None


def _amount(limit: CallLimit, args: JsonObject) -> Decimal | None:
    if limit.argument is None:
        return ONE
    value = args.get(limit.argument, -1)
    # A negative amount would buy back room under the cap.
    return Decimal(repr(value)) if type(value) in NUMBERS and value >= 0 else None


def _key(limit: CallLimit, args: JsonObject) -> str:
    if limit.for_each is None:
        return ""
    value = args.get(limit.for_each)
    return value if isinstance(value, str) else rfc8785.dumps(value).decode()
