"""Things that a spec's owner must hear of."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, select, tuple_
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db
from remit.ledger.terms import Need, Searched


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


rows = Searched(Incident, "remit_incidents")
get, add, add_new, save = rows.get, rows.add, rows.add_new, rows.save


def existing(db: Db, ids: Collection[str]) -> set[str]:
    return set(db.scalars(select(rows.c.id).where(rows.c.id.in_(ids)))) if ids else set()


def newest(
    db: Db,
    *,
    run_id: str | None = None,
    spec: str | None = None,
    owners: Collection[str] | None = None,
    only_open: bool = False,
    needs: Sequence[Need] = (),
    before: Incident | None = None,
    limit: int | None = None,
) -> list[Incident]:
    conditions: list[ColumnElement[bool]] = [rows.c.acknowledged_at.is_(None)] if only_open else []
    if owners is not None:
        conditions.append(rows.c.owner.in_(owners))
    if run_id:
        conditions.append(rows.c.run_id == run_id)
    if spec:
        conditions.append(rows.c.spec == spec)
    if before:
        conditions.append(tuple_(rows.c.at, rows.c.id) < (before.at, before.id))
    return rows.where(
        db, *rows.matching(db, needs)(*conditions), order=[rows.c.at.desc(), rows.c.id.desc()], limit=limit
    )
