"""What operations hold against each other. A lease has no expiry: only a known outcome frees it."""

from collections.abc import Mapping
from typing import Literal
from zlib import crc32

from sqlalchemy import bindparam, or_
from sqlmodel import Field

from remit.ledger.database import lock
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Columns, Db, Rows, text_field

# Readers share a resource with readers, and writers with writers. `exclusive` shares it with nobody.
Mode = Literal["read", "write", "exclusive"]
MOST_LOCKS = 256  # PostgreSQL's lock table is small, so resources share its locks


class Lease(Columns):
    resource: str = Field(primary_key=True)
    operation_id: str = Field(primary_key=True, index=True)
    mode: Mode = text_field()
    run_id: str
    taken_at: float


rows = Rows(Lease, "remit_leases")
_c = rows.c
_RELEASE = Prepared(rows.table.delete().where(_c.operation_id == bindparam("operation")))
_IN_THE_WAY = Prepared(
    rows.table.select()
    .where(_c.resource == bindparam("resource"), _c.operation_id != bindparam("operation"))
    .where(or_(_c.mode != bindparam("mode"), _c.mode == "exclusive"))
    .limit(1)
)


def take(db: Db, wanted: Mapping[str, Mode], operation_id: str, run_id: str, now: float) -> Lease | None:
    """Takes all of them, or none and returns one that is in the way. What the operation holds already, it keeps."""
    for slot in sorted({crc32(resource.encode()) % MOST_LOCKS for resource in wanted}):
        lock(db, f"leases {slot}")
    for resource, mode in wanted.items():
        if found := rows.fetch(db, _IN_THE_WAY, resource=resource, operation=operation_id, mode=mode):
            return found[0]
    for resource, mode in wanted.items():
        lease = Lease(resource=resource, operation_id=operation_id, mode=mode, run_id=run_id, taken_at=now)
        rows.put(db, lease, ["mode"])
    return None


def holds(db: Db, resource: str, operation_id: str) -> bool:
    return rows.get(db, resource, operation_id) is not None


def release(db: Db, operation_id: str) -> None:
    _RELEASE.run(db, {"operation": operation_id})


def held(db: Db) -> list[Lease]:
    return rows.where(db, order=[_c.taken_at, _c.resource])
