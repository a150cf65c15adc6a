"""Who has a failed run now. A row changes only under its run's lock."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Index, false, or_, true
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, text_field


class Custody(SQLModel):
    run_id: str = Field(primary_key=True)
    spec: str
    reason: str  # why the run ended
    role: str | None = None  # None: an operator
    status: Literal["open", "accepted", "rejected", "retried"] = text_field(default="open")
    since: float
    by: str | None = None  # who last acted on it
    note: str | None = None


rows = Rows(Custody, "remit_handoffs", Index("ix_remit_handoffs_waiting", "status", "role", "since"))
_c = rows.c
get, add_new, save = rows.get, rows.add_new, rows.save


def waiting_for(db: Db, roles: Collection[str] | None, *, operator: bool, limit: int) -> list[Custody]:
    """Oldest first. `roles` None: whoever they wait for."""
    theirs = true() if roles is None else or_(_c.role.in_(roles), _c.role.is_(None) if operator else false())
    return rows.where(db, _c.status == "open", theirs, order=[_c.since], limit=limit)
