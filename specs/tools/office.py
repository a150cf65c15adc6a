"""The consultancy's data folder and database, which are made and filled on first use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from remit import Refused

DATA = Path(__file__).parent.parent / "data"
SEED = Path(__file__).with_name("seed.sql")
Row = dict[str, Any]


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    DATA.mkdir(exist_ok=True)
    with closing(sqlite3.connect(DATA / "office.db", timeout=30)) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("begin immediate")
        if not db.execute("select 1 from sqlite_master").fetchone():
            for statement in SEED.read_text(encoding="utf-8").split(";"):
                db.execute(statement)
        yield db


def rows(query: str, *values: object) -> list[Row]:
    with transaction() as db:
        return [dict(each) for each in db.execute(query, values).fetchall()]


def row(query: str, *values: object) -> Row | None:
    return next(iter(rows(query, *values)), None)


def must(found: Row | None, otherwise: str) -> Row:
    """For an effect that has found nothing to act on, and so has done nothing."""
    if found is None:
        raise Refused(otherwise)
    return found


def known_client(client_id: str) -> Row:
    return must(row("select * from clients where id = ?", client_id), f"there is no client {client_id}")
