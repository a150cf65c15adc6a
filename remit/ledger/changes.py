"""Which calls of a tree came to stand or ceased to, in order. Whoever remembers the rest need read only these."""

import secrets

from sqlalchemy import bindparam
from sqlmodel import Field

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Columns, Db, Rows


class Change(Columns):
    root_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    operation_id: str
    nonce: str  # which a ledger that was put back to a backup won't repeat


rows = Rows(Change, "remit_changes")
_c = rows.c
_OF_TREE = rows.table.select().where(_c.root_id == bindparam("root"))
_FROM = Prepared(_OF_TREE.where(_c.number >= bindparam("first")).order_by(_c.number))
_LATEST = Prepared(_OF_TREE.order_by(_c.number.desc()).limit(1))


def note(db: Db, root_id: str, operation_id: str) -> None:
    """A writer that has the same number waits for this one, and takes the next. So they commit in their order."""
    number = last.number + 1 if (last := latest(db, root_id)) else 1
    change = Change(root_id=root_id, number=number, operation_id=operation_id, nonce=secrets.token_hex(6))
    while not rows.add_new(db, change):
        change.number += 1


def latest(db: Db, root_id: str) -> Change | None:
    return next(iter(rows.fetch(db, _LATEST, root=root_id)), None)


def since(db: Db, root_id: str, seen: Change | None) -> list[Change] | None:
    """None if the ledger no longer has the one that was seen."""
    found = rows.fetch(db, _FROM, root=root_id, first=seen.number if seen else 0)
    if seen is None:
        return found
    return found[1:] if found[:1] == [seen] else None
