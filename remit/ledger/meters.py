"""What calls have used of each limit. A charge carries its meter's running total, so a check reads two rows."""

import json
from collections.abc import Iterable, Mapping
from decimal import Decimal

from sqlalchemy import Index, bindparam
from sqlmodel import Field, SQLModel

from remit.ledger import meta
from remit.ledger.database import lock
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows
from remit.model.contract import Measure


class Charge(SQLModel):
    meter: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    operation_id: str = Field(index=True)
    at: float
    amount: str  # decimal text, which SQLite would otherwise round
    total: str


rows = Rows(Charge, "remit_charges", Index("ix_remit_charges_by_time", "meter", "at", "number"))
_c = rows.c
_NEWEST = rows.table.select().where(_c.meter == bindparam("name")).order_by(_c.at.desc(), _c.number.desc()).limit(1)
_LAST = Prepared(_NEWEST)
_LAST_BEFORE = Prepared(_NEWEST.where(_c.at <= bindparam("since")))


def hold_tool(db: Db, tool: str, *, alone: bool = False) -> None:
    """Taken before any meter. While one transaction holds it alone, no other allows a call or gives one back."""
    lock(db, _measures_key(tool), shared=not alone)


def measures(db: Db, tool: str) -> set[Measure]:
    """What is counted of every call of the tool, whichever spec makes it."""
    return {Measure(*each) for each in json.loads(meta.get(db, _measures_key(tool)) or "[]")}


def add_measures(db: Db, tool: str, new: set[Measure]) -> None:
    meta.put(db, _measures_key(tool), json.dumps(sorted(measures(db, tool) | new, key=str)))


def catch_up(db: Db, meter: str, calls: Mapping[str, tuple[float, Decimal]]) -> None:
    """Charges those that it lacks of the calls, which are times and amounts by operation."""
    had = {each.operation_id: (each.at, Decimal(each.amount)) for each in rows.where(db, _c.meter == meter)}
    if had:
        rows.delete(db, _c.meter == meter)
    charges: list[Charge] = []
    for number, (operation, (at, amount)) in enumerate(sorted({**calls, **had}.items(), key=lambda call: call[1]), 1):
        total = str(_total(charges[-1:]) + amount)
        charges.append(
            Charge(meter=meter, number=number, operation_id=operation, at=at, amount=str(amount), total=total)
        )
    rows.add(db, *charges)


def hold(db: Db, meters: Iterable[str]) -> None:
    """Nobody else charges these until the transaction ends. Taken in one order, so that two holders can't deadlock."""
    for meter in sorted(set(meters)):
        lock(db, meter)


def used(db: Db, meter: str, since: float | None) -> Decimal:
    before = [] if since is None else rows.fetch(db, _LAST_BEFORE, name=meter, since=since)
    return _total(rows.fetch(db, _LAST, name=meter)) - _total(before)


def charge(db: Db, operation_id: str, amounts: Mapping[str, Decimal], at: float) -> None:
    for meter, amount in amounts.items():
        last = rows.fetch(db, _LAST, name=meter)
        rows.add(
            db,
            Charge(
                meter=meter,
                number=last[0].number + 1 if last else 1,
                operation_id=operation_id,
                at=max(at, last[0].at) if last else at,  # workers' clocks differ, and the totals need one order
                amount=str(amount),
                total=str(_total(last) + amount),
            ),
        )


def refund(db: Db, operation_id: str, tool: str) -> None:
    hold_tool(db, tool)
    charges = rows.where(db, _c.operation_id == operation_id)
    hold(db, (charge.meter for charge in charges))
    for refunded in charges:
        for later in rows.where(db, _c.meter == refunded.meter, _c.number > refunded.number):
            later.total = str(Decimal(later.total) - Decimal(refunded.amount))
            rows.save(db, later, ["total"])
    if charges:
        rows.delete(db, _c.operation_id == operation_id)


def _measures_key(tool: str) -> str:
    return f"measures of {tool}"


def _total(charges: list[Charge]) -> Decimal:
    return Decimal(charges[0].total) if charges else Decimal(0)
