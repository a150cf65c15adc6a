"""Stored contracts, and which one is active for each spec."""

import time
from collections.abc import Collection, Iterable

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, LedgerTable, Rows, json_field
from remit.model.base import JsonObject
from remit.model.contract import Contract, as_stored


class Stored(SQLModel):
    edition: str = Field(primary_key=True)
    spec: str = Field(index=True)
    version: str
    stored_at: float
    contract: JsonObject = json_field(JsonObject)


class StoredRow(Stored, LedgerTable, table=True):
    __tablename__ = "remit_contracts"


class Active(SQLModel):
    spec: str = Field(primary_key=True)
    edition: str


class ActiveRow(Active, LedgerTable, table=True):
    __tablename__ = "remit_active"


_stored = Rows(Stored, StoredRow)
_active = Rows(Active, ActiveRow)


def store(db: Db, contract: Contract) -> None:
    stored = Stored(
        edition=contract.edition,
        spec=contract.name,
        version=contract.version,
        stored_at=time.time(),
        contract=as_stored(contract),
    )
    _stored.add_new(db, stored)


def store_family(db: Db, family: Iterable[Contract]) -> None:
    """In one order, so that two transactions can't wait for each other."""
    for contract in sorted(family, key=lambda member: member.edition):
        store(db, contract)


def get(db: Db, edition: str) -> Contract:
    stored = _stored.get(db, edition)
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
    return bool(_stored.where(db, _stored.c.spec == spec, limit=1))


def newest(db: Db, limit: int) -> list[Contract]:
    found = _stored.where(db, order=[_stored.c.stored_at.desc()], limit=limit)
    return [Contract.load(stored.edition, stored.contract) for stored in found]
