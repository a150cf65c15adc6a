"""What calls have used of each limit. A charge carries its meter's running total, so a check reads two rows."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from sqlalchemy import Index, bindparam
from sqlmodel import Field, SQLModel

from remit.ledger.database import lock
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, LedgerTable, Rows


class Charge(SQLModel):
    meter: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    operation_id: str = Field(index=True)
    at: float
    amount: str  # decimal text, which SQLite would otherwise round
    total: str


class ChargeRow(Charge, LedgerTable, table=True):
    __tablename__ = "remit_charges"
    __table_args__ = (Index("ix_remit_charges_by_time", "meter", "at", "number"),)


_rows = Rows(Charge, ChargeRow)
_c = _rows.c
_NEWEST = _rows.table.select().where(_c.meter == bindparam("name")).order_by(_c.at.desc(), _c.number.desc()).limit(1)
_LAST = Prepared(_NEWEST)
_LAST_BEFORE = Prepared(_NEWEST.where(_c.at <= bindparam("since")))


def hold(db: Db, meters: Iterable[str]) -> None:
    """Nobody else charges these until the transaction ends. Taken in one order, so that two holders can't deadlock."""
    for meter in sorted(set(meters)):
        lock(db, meter)


def used(db: Db, meter: str, since: float | None) -> Decimal:
    before = [] if since is None else _rows.fetch(db, _LAST_BEFORE, name=meter, since=since)
    return _total(_rows.fetch(db, _LAST, name=meter)) - _total(before)


def charge(db: Db, operation_id: str, amounts: Mapping[str, Decimal], at: float) -> None:
    for meter, amount in amounts.items():
        last = _rows.fetch(db, _LAST, name=meter)
        _rows.add(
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


def refund(db: Db, operation_id: str) -> None:
    charges = _rows.where(db, _c.operation_id == operation_id)
    hold(db, (charge.meter for charge in charges))
    for refunded in charges:
        for later in _rows.where(db, _c.meter == refunded.meter, _c.number > refunded.number):
            later.total = str(Decimal(later.total) - Decimal(refunded.amount))
            _rows.save(db, later, ["total"])
    db.execute(_rows.table.delete().where(_c.operation_id == operation_id))


def _total(charges: list[Charge]) -> Decimal:
    return Decimal(charges[0].total) if charges else Decimal(0)
