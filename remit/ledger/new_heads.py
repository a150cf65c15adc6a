"""The heads that no checkpoint has yet.

Each is added by the transaction that makes it, and removed by the one that makes its checkpoint. So none is missed,
in whatever order transactions commit.
"""

from sqlalchemy import select, tuple_
from sqlmodel import Field

from remit.ledger.rows import Columns, Db, Rows


class NewHead(Columns):
    run_id: str = Field(primary_key=True)
    length: int = Field(primary_key=True)
    hash: str = Field(primary_key=True)


rows = Rows(NewHead, "remit_new_heads", sqlite_with_rowid=False)
_c = rows.c


def add(db: Db, run_id: str, length: int, last_hash: str) -> None:
    rows.add(db, NewHead(run_id=run_id, length=length, hash=last_hash))


def any_waiting(db: Db) -> bool:
    return db.scalar(select(_c.run_id).limit(1)) is not None


def take(db: Db, most: int) -> list[NewHead]:
    """Removes them. Each run's come oldest first."""
    first = select(*_c).order_by(*_c).limit(most)
    taken = rows.fetch(db, rows.table.delete().where(tuple_(*_c).in_(first)).returning(*_c))
    return sorted(taken, key=lambda head: (head.run_id, head.length))
