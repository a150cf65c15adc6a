"""Stored contracts, and which one is active for each spec."""

import time
from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, select
from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows, json_field
from remit.model.base import JsonObject
from remit.model.contract import Contract, as_stored


class Stored(SQLModel):
    edition: str = Field(primary_key=True)
    spec: str = Field(index=True)
    version: str
    stored_at: float
    contract: JsonObject = json_field(JsonObject)


class Active(SQLModel):
    spec: str = Field(primary_key=True)
    edition: str


rows = Rows(Stored, "remit_contracts")
_active = Rows(Active, "remit_active")
_IS_STORED = Prepared(select(rows.c.spec).where(rows.c.edition == bindparam("edition")))


def store(db: Db, contract: Contract) -> None:
    if _IS_STORED.run(db, {"edition": contract.edition}).fetchall():
        return
    stored = Stored(
        edition=contract.edition,
        spec=contract.name,
        version=contract.version,
        stored_at=time.time(),
        contract=as_stored(contract),
    )
    rows.add_new(db, stored)


def store_family(db: Db, family: Iterable[Contract]) -> None:
    """In one order, so that two transactions can't wait for each other."""
    for contract in sorted(family, key=lambda member: member.edition):
        store(db, contract)


def get(db: Db, edition: str) -> Contract:
    stored = rows.get(db, edition)
    if stored is None:
        raise LookupError(f"the ledger has no contract {edition}")
    return Contract.load(edition, stored.contract)


def activate(db: Db, contract: Contract) -> None:
    _active.put(db, Active(spec=contract.name, edition=contract.edition))


def active_edition(db: Db, spec: str) -> str | None:
    active = _active.get(db, spec)
    return active.edition if active else None


def active_editions(db: Db) -> list[str]:
    return [active.edition for active in _active.where(db)]


def deactivate(db: Db, spec: str) -> None:
    _active.delete(db, _active.c.spec == spec)


def deactivate_others(db: Db, specs: Collection[str]) -> None:
    _active.delete(db, _active.c.spec.not_in(specs))


def has_spec(db: Db, spec: str) -> bool:
    return bool(rows.where(db, rows.c.spec == spec, limit=1))


def newest(db: Db, limit: int) -> list[Contract]:
    found = rows.where(db, order=[rows.c.stored_at.desc()], limit=limit)
    return [Contract.load(stored.edition, stored.contract) for stored in found]
