"""One operation at a time on a resource. A lease has no expiry: only a known outcome frees it."""

from sqlalchemy import bindparam
from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, LedgerTable, Rows


class Lease(SQLModel):
    resource: str = Field(primary_key=True)
    operation_id: str = Field(index=True)
    run_id: str
    taken_at: float


class LeaseRow(Lease, LedgerTable, table=True):
    __tablename__ = "remit_leases"


_rows = Rows(Lease, LeaseRow)
get = _rows.get
_RELEASE = Prepared(_rows.table.delete().where(_rows.c.operation_id == bindparam("operation")))


def take(db: Db, lease: Lease) -> bool:
    return _rows.add_new(db, lease) or holds(db, lease.resource, lease.operation_id)


def holds(db: Db, resource: str, operation_id: str) -> bool:
    lease = get(db, resource)
    return lease is not None and lease.operation_id == operation_id


def release(db: Db, operation_id: str) -> None:
    _RELEASE.run(db, {"operation": operation_id})


def held(db: Db) -> list[Lease]:
    return _rows.where(db, order=[_rows.c.taken_at])
