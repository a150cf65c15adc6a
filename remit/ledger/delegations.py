"""Who stands in for whom. A person has one stand-in at a time."""

from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows


class Delegation(SQLModel):
    key: str = Field(primary_key=True)  # the person's name, as names are compared
    person: str
    to: str
    since: float
    until: float


rows = Rows(Delegation, "remit_delegations")
get, put = rows.get, rows.put
_ALL = Prepared(rows.table.select())


def latest(db: Db) -> list[Delegation]:
    """Those that have run out too, since a vote that was given in time still counts."""
    return rows.fetch(db, _ALL)


def delete(db: Db, key: str) -> None:
    rows.delete(db, rows.c.key == key)
