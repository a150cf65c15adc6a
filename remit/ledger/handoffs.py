"""Who has a failed run now. Lock a row to change it, since a later try closes it without its run's lock."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from sqlalchemy import ColumnElement, Index, false, or_, select, true, tuple_
from sqlmodel import Field, SQLModel

from remit.ledger import runs
from remit.ledger.rows import Db, Rows, text_field
from remit.ledger.runs import Run

Status = Literal["open", "accepted", "retrying", "rejected", "retried", "done"]
AGEING = ("open", "accepted")
UNCLOSED = (*AGEING, "retrying")
PAGE = 200


class Custody(SQLModel):
    run_id: str = Field(primary_key=True)
    spec: str
    reason: str  # why the run ended
    role: str | None = None  # None: an operator
    status: Status = text_field(default="open")
    since: float
    by: str | None = None  # who last acted on it
    note: str | None = None

    @property
    def is_ageing(self) -> bool:
        return self.status in AGEING


rows = Rows(Custody, "remit_handoffs", Index("ix_remit_handoffs_waiting", "status", "role", "since"))
_c, _run = rows.c, runs.rows.c
get, add_new, save = rows.get, rows.add_new, rows.save
_UNCLOSED = _c.status.in_(UNCLOSED)


def unclosed(db: Db, roles: Collection[str] | None, *, operator: bool) -> Iterator[tuple[Custody, str]]:
    """Oldest first, each with its run's edition, and read as they are wanted. `roles` None: whoever they wait for."""
    theirs = true() if roles is None else or_(_c.role.in_(roles), _c.role.is_(None) if operator else false())
    later: ColumnElement[bool] = true()
    while page := rows.where(db, _UNCLOSED, theirs, later, order=[_c.since, _c.run_id], limit=PAGE):
        found = db.execute(select(_run.id, _run.edition).where(_run.id.in_([one.run_id for one in page])))
        editions = {row.id: row.edition for row in found}
        yield from ((one, editions[one.run_id]) for one in page)
        later = tuple_(_c.since, _c.run_id) > (page[-1].since, page[-1].run_id)


def unclosed_below(db: Db, run: Run) -> list[Custody]:
    below = select(_run.id).where(runs.in_tree(run, _run.id, _run.root_id), _run.id.not_in(run.tries))
    return rows.where(db, _UNCLOSED, _c.run_id.in_(below), order=[_c.run_id])


def close(db: Db, run_ids: Sequence[str], status: Status, **changes: object) -> None:
    """Any that is closed already stays as it is."""
    for start in range(0, len(run_ids), PAGE):
        some = run_ids[start : start + PAGE]
        db.execute(rows.table.update().where(_UNCLOSED, _c.run_id.in_(some)).values(status=status, **changes))
