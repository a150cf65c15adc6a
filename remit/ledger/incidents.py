"""Things that a spec's owner must hear of."""

from sqlalchemy import ColumnElement
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows


class Incident(SQLModel):
    id: str = Field(primary_key=True)
    run_id: str = Field(index=True)
    spec: str = Field(index=True)
    kind: str
    text: str
    owner: str | None = None
    at: float = Field(index=True)


class IncidentRow(Incident, table=True):
    __tablename__ = "remit_incidents"


_rows = Rows(Incident, IncidentRow)
add = _rows.add


def newest(db: Db, *, run_id: str | None = None, spec: str | None = None, limit: int | None = None) -> list[Incident]:
    conditions: list[ColumnElement[bool]] = []
    if run_id:
        conditions.append(_rows.c.run_id == run_id)
    if spec:
        conditions.append(_rows.c.spec == spec)
    return _rows.where(db, *conditions, order=[_rows.c.at.desc()], limit=limit)
