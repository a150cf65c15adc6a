"""Queries for checking a ledger that may have been tampered with, and for erasing from it."""

import json
import pkgutil
from collections.abc import Callable, Collection
from importlib import import_module

from sqlalchemy import Column, Table, Text, select, type_coerce
from sqlmodel import AutoString

import remit.ledger
from remit.ledger import archived, contracts, new_heads, operations, pieces, record, requests, runs, turns
from remit.ledger.database import Ledger
from remit.ledger.operations import Operation
from remit.ledger.rows import Db, JsonText, LedgerTable
from remit.ledger.runs import Run
from remit.model.base import Json

_RUNS, _CONTRACTS = runs.rows.table, contracts.rows.table


def hold_still(db: Db) -> None:
    """From here on the connection sees one moment of the ledger, however workers go on writing. Call it first."""
    sqlite = db.dialect.name == "sqlite"
    db.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    allow_pauses(db)


def allow_pauses(db: Db) -> None:
    """A worker's transaction that pauses is ended; an audit's may think for a while between statements."""
    if db.dialect.name == "postgresql":
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")


def mentioned_runs(db: Db) -> set[str]:
    """Every run that has left a trace, whether or not it still has a row."""
    traces = [table.rows.c.run_id for table in (record, pieces, operations, requests, turns, new_heads, archived)]
    return {str(run_id) for column in (_RUNS.c.id, *traces) for run_id in db.scalars(select(column).distinct())}


def members(db: Db, root_id: str) -> list[str]:
    """Parents before their children."""
    return sorted(db.scalars(select(_RUNS.c.id).where(_RUNS.c.root_id == root_id)))


def tries(db: Db, root_id: str, *, lock: bool = False) -> list[Run]:
    """Every try of the top run, oldest first."""
    found: list[Run] = []
    named = runs.get(db, root_id)
    following = named.tries[-1] if named else None
    while following and all(one.id != following for one in found) and (run := runs.get(db, following, lock=lock)):
        found.append(run)
        following = run.retried_as
    return found if not named or any(one.id == root_id for one in found) else [*found, named]


def with_later_tries(db: Db, root_ids: set[str]) -> set[str]:
    """Reading no more of a row than that, which may have been tampered with."""
    later = select(_RUNS.c.retried_as).where(_RUNS.c.id.in_(root_ids), _RUNS.c.retried_as.is_not(None))
    found = root_ids.union(db.scalars(later))
    return found if found == root_ids else with_later_tries(db, found)


def operations_with_results(db: Db, run_id: str) -> list[Operation]:
    return operations.rows.where(db, operations.rows.c.run_id == run_id)


def contract_text(db: Db, edition: str) -> str | None:
    """As stored, so that its digest doesn't depend on this release's models."""
    return db.scalar(select(type_coerce(_CONTRACTS.c.contract, Text)).where(_CONTRACTS.c.edition == edition))


def scrub(db: Db, run_id: str, clean: Callable[[str, Json], Json]) -> None:
    """Passes each text and JSON field of the run's rows, by name, through `clean`: in every table but the record."""
    for table, owner in _tables_of_runs():
        keys = list(table.primary_key)
        fields = [column for column in table.c if _may_hold_data(column)]
        as_stored = [type_coerce(column, Text).label(column.name) for column in fields]
        for row in db.execute(select(*keys, *as_stored).where(owner == run_id)).mappings().all():
            changes = {}
            for column in fields:
                stored, is_json = row[column.name], isinstance(column.type, JsonText)
                value = json.loads(stored) if is_json and stored is not None else stored
                if (cleaned := clean(column.name, value)) != value:
                    changes[column.name] = type_coerce(json.dumps(cleaned) if is_json else cleaned, Text)
            if changes:
                db.execute(table.update().where(*(key == row[key.name] for key in keys)).values(changes))


def purge_files(ledger: Ledger) -> bool:
    """Rewrites SQLite's files, whose free pages and log keep old rows. False if a reader was in the way."""
    if ledger.engine.dialect.name != "sqlite":
        return True
    with ledger.reading() as db:
        db.exec_driver_sql("VACUUM")
        return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()


def all_tables() -> list[Table]:
    """Found, not listed, so that a new table can't be forgotten."""
    for module in pkgutil.iter_modules(remit.ledger.__path__):
        import_module(f"remit.ledger.{module.name}")
    return LedgerTable.metadata.sorted_tables


def _tables_of_runs() -> Collection[tuple[Table, Column[str]]]:
    chain, ours = (record.rows.table, pieces.rows.table), all_tables()
    return [
        (_RUNS, _RUNS.c.id),
        *((table, table.c.run_id) for table in ours if "run_id" in table.c and table not in chain),
    ]


def _may_hold_data(column: Column[str]) -> bool:
    names_something = column.primary_key or column.name.endswith(("_id", "_by")) or column.name == "head"
    return isinstance(column.type, Text | AutoString | JsonText) and not names_something
