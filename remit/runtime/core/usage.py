"""Which meters a call is charged to, and how much of each limit is used."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from remit.gate import charges, measured, with_defaults
from remit.ledger import Db, archived, contracts, meters, operations
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.base import JsonObject, digest
from remit.model.contract import CallLimit, Contract, Measure
from remit.model.durations import counted_after
from remit.model.tools import ToolSpec


class Usage:
    """One call's part in one contract's limits. A run's limits count the runs below it, and its earlier tries."""

    def __init__(self, run: Run, contract: Contract, tool: str, args: JsonObject) -> None:
        self._limits, self._timezone = contract.limits, contract.timezone
        # Rules that came into force after the run began have not counted its calls so far.
        self.joined_late = (run, contract) if contract.is_rules and run.progress.rules != contract.edition else None
        found = charges(contract, tool, args)
        self._meters = {charge.limit: _meter_of(run, contract.limits[charge.limit], charge.key) for charge in found}
        self.amounts = {self._meters[charge.limit]: charge.amount for charge in found}
        self.shared = {self._limits[index].measure for index in self._meters if self._limits[index].shared}

    def so_far(self, db: Db, now: float, besides: Mapping[str, Decimal] | None = None) -> dict[int, Decimal]:
        """`besides` is by meter."""
        return {
            index: meters.used(db, meter, _since(self._limits[index], now, self._timezone))
            + (besides or {}).get(meter, 0)
            for index, meter in self._meters.items()
        }


def hold_meters(db: Db, tool: ToolSpec, args: JsonObject, usages: Sequence[Usage]) -> dict[str, Decimal]:
    """Holds each meter that the call would be charged to, and gives the amounts.

    The first call under a limit across all runs has the earlier calls counted. From then on every call is charged.
    """
    needed = {measure for usage in usages for measure in usage.shared}
    meters.hold_tool(db, tool.name, alone=bool(needed) and not needed <= meters.measures(db, tool.name))
    kept = meters.measures(db, tool.name)
    if new := needed - kept:
        for meter, calls in _earlier_calls(db, tool.name, new).items():
            meters.catch_up(db, meter, calls)
        meters.add_measures(db, tool.name, new)
    amounts = _shared_amounts(tool, args, kept)
    amounts |= {meter: amount for usage in usages for meter, amount in usage.amounts.items()}
    meters.hold(db, amounts)
    for late in filter(None, (usage.joined_late for usage in usages)):
        count_earlier_tries(db, *late, tool=tool.name)
    return amounts


def count_earlier_tries(db: Db, run: Run, contract: Contract, tool: str | None = None) -> None:
    """And its own calls, towards the run's own limits, which the version that they ran under may not have had."""
    found: dict[str, dict[str, tuple[float, Decimal]]] = defaultdict(dict)
    for limit in (limit for limit in contract.limits if not limit.shared and tool in (None, limit.tool)):
        for call in operations.counted(db, limit.tool, run):
            key, amount = measured(limit.measure, with_defaults(contract.tools[limit.tool], call.args))
            found[_meter_of(run, limit, key)][call.id] = (call.sent_at or call.created_at, amount)
    for meter, calls in found.items():
        meters.catch_up(db, meter, calls)


def limits_left(db: Db, run: Run, contract: Contract) -> dict[str, float]:
    """Those with `for each` have no one figure, and are left out."""
    limits = (limit for limit in contract.limits if limit.for_each is None)
    return {
        limit.text: float(Decimal(repr(limit.at_most)) - _used(db, run, limit, contract.timezone)) for limit in limits
    }


def _used(db: Db, run: Run, limit: CallLimit, timezone: str) -> Decimal:
    meter, since = _meter_of(run, limit, ""), _since(limit, time.time(), timezone)
    if not limit.shared or limit.measure in meters.measures(db, limit.tool):
        return meters.used(db, meter, since)
    calls = _earlier_calls(db, limit.tool, [limit.measure])[meter].values()
    return sum((amount for at, amount in calls if since is None or at > since), Decimal(0))


def _earlier_calls(db: Db, tool: str, measures: Iterable[Measure]) -> dict[str, dict[str, tuple[float, Decimal]]]:
    """By meter and operation, the time and amount of each call that the ledger holds."""
    found: dict[str, dict[str, tuple[float, Decimal]]] = defaultdict(dict)
    # In this order, so that a call that is archived between the two readings is in both, and not in neither.
    calls: list[Operation | archived.Call] = [*operations.counted(db, tool), *archived.calls_of(db, tool)]
    now = time.time()
    pinned = {edition: contracts.get(db, edition).tool(tool) for edition in {call.edition for call in calls}}
    for call in calls:
        args = call.args if isinstance(call.args, dict) else {}  # they may have been erased
        for meter, amount in _shared_amounts(pinned[call.edition], args, measures).items():
            found[meter][call.id] = (call.sent_at or now, amount)
    return found


def _shared_amounts(tool: ToolSpec, args: JsonObject, measures: Iterable[Measure]) -> dict[str, Decimal]:
    parts = ((measure, *measured(measure, with_defaults(tool, args))) for measure in measures)
    return {_meter(None, tool.name, measure, key): amount for measure, key, amount in parts}


def _meter_of(run: Run, limit: CallLimit, key: str) -> str:
    return _meter(None if limit.shared else run.tries[-1], limit.tool, limit.measure, key)


def _meter(run_id: str | None, tool: str, measure: Measure, key: str) -> str:
    # Neither the cap, the window nor the version is part of the name, so editing a spec never resets a count.
    return digest([run_id, tool, *measure, key])[:32]


def _since(limit: CallLimit, now: float, timezone: str) -> float | None:
    return None if limit.window is None else counted_after(limit.window, now, timezone)
