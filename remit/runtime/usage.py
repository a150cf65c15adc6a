"""Which meters a call is charged to, and how much of each limit is used."""

import time
from decimal import Decimal

from remit.gate import charges
from remit.ledger import Db, meters
from remit.ledger.runs import Run
from remit.model.base import JsonObject, digest
from remit.model.contract import CallLimit, Contract


class Usage:
    """One call's part in one contract's limits. A run's own limits count the calls of the runs below it too."""

    def __init__(self, run: Run, contract: Contract, tool: str, args: JsonObject) -> None:
        self._limits = contract.limits
        found = charges(contract, tool, args)
        self._meters = {charge.limit: _meter(run, contract.limits[charge.limit], charge.key) for charge in found}
        self.amounts = {self._meters[charge.limit]: charge.amount for charge in found}

    def so_far(self, db: Db, now: float) -> dict[int, Decimal]:
        return {index: _used(db, meter, self._limits[index], now) for index, meter in self._meters.items()}


def limits_left(db: Db, run: Run, contract: Contract) -> dict[str, float]:
    """Those with `for each` have no one figure, and are left out."""
    return {
        limit.text: limit.at_most - float(_used(db, _meter(run, limit, ""), limit, time.time()))
        for limit in contract.limits
        if limit.for_each is None
    }


def _meter(run: Run, limit: CallLimit, key: str) -> str:
    # Neither the cap, the window nor the version is part of the name, so editing a spec never resets a count.
    return digest([None if limit.shared else run.id, limit.tool, limit.argument, limit.for_each, key])[:32]


def _used(db: Db, meter: str, limit: CallLimit, now: float) -> Decimal:
    return meters.used(db, meter, None if limit.window is None else now - limit.window)
