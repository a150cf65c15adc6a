"""Notes that a run has news. One stays until the run has looked, so a lost signal can be sent again."""

import time
import uuid

from sqlalchemy import bindparam, select
from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows


class Wakeup(SQLModel):
    id: str = Field(primary_key=True)
    run_id: str = Field(index=True)
    at: float


rows = Rows(Wakeup, "remit_wakeups")
_c = rows.c
# A note that is saved up has its run's id for its own. The run passes over it, as its reading may be the older.
_SAVED_UP = _c.id == _c.run_id
_CLEAR = Prepared(rows.table.delete().where(_c.run_id == bindparam("run"), ~_SAVED_UP))
_CLEAR_ONE = Prepared(rows.table.delete().where(_c.id == bindparam("id")))
_ANY = Prepared(select(_c.id).where(_c.run_id == bindparam("run"), ~_SAVED_UP).limit(1))


def add(db: Db, *run_ids: str) -> None:
    rows.add(db, *(Wakeup(id=uuid.uuid4().hex, run_id=run_id, at=time.time()) for run_id in run_ids))


def save_up(db: Db, run_id: str) -> None:
    """For a worker to signal once it is overdue. A run has at most one such note."""
    rows.add_new(db, Wakeup(id=run_id, run_id=run_id, at=time.time()))


def add_for_turn(db: Db, run_id: str, turn: int) -> None:
    """In case whoever is making that call dies. If the call is over soon, the workflow need never know of it."""
    rows.add_new(db, Wakeup(id=f"{run_id} {turn}", run_id=run_id, at=time.time()))


def clear_for_turn(db: Db, run_id: str, turn: int) -> None:
    _CLEAR_ONE.run(db, {"id": f"{run_id} {turn}"})


def saved_up(db: Db) -> set[str]:
    return set(db.scalars(select(_c.run_id).where(_SAVED_UP)))


def clear(db: Db, run_id: str) -> None:
    _CLEAR.run(db, {"run": run_id})


def pending(db: Db, run_id: str) -> bool:
    return bool(_ANY.run(db, {"run": run_id}).fetchall())


def postpone_overdue(db: Db, before: float, until: float) -> set[str]:
    """The runs to signal again. No other worker gets them before `until`."""
    for run_id in db.scalars(rows.table.delete().where(_SAVED_UP, _c.at < before).returning(_c.run_id)).all():
        rows.add(db, Wakeup(id=uuid.uuid4().hex, run_id=run_id, at=0))
    return set(db.scalars(rows.table.update().where(_c.at < before).values(at=until).returning(_c.run_id)))


def any_overdue(db: Db, before: float) -> bool:
    return db.scalar(select(_c.id).where(_c.at < before).limit(1)) is not None
