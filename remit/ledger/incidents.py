"""Things that a spec's owner must hear of."""

from collections.abc import Collection

from sqlalchemy import ColumnElement
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, LedgerTable, Rows


class Incident(SQLModel):
    id: str = Field(primary_key=True)
    run_id: str = Field(index=True)  # empty for one of a schedule
    spec: str = Field(index=True)
    kind: str
    text: str
    owner: str | None = None
    at: float = Field(index=True)
    acknowledged_by: str | None = None
    acknowledged_at: float | None = Field(default=None, index=True)
    note: str | None = None


class IncidentRow(Incident, LedgerTable, table=True):
    __tablename__ = "remit_incidents"


_rows = Rows(Incident, IncidentRow)
get, add, save = _rows.get, _rows.add, _rows.save


def newest(
    db: Db,
    *,
    run_id: str | None = None,
    spec: str | None = None,
    owners: Collection[str] | None = None,
    only_open: bool = False,
    limit: int | None = None,
) -> list[Incident]:
    conditions: list[ColumnElement[bool]] = [_rows.c.acknowledged_at.is_(None)] if only_open else []
    if owners is not None:
        conditions.append(_rows.c.owner.in_(owners))
    if run_id:
        conditions.append(_rows.c.run_id == run_id)
    if spec:
        conditions.append(_rows.c.spec == spec)
    return _rows.where(db, *conditions, order=[_rows.c.at.desc()], limit=limit)
