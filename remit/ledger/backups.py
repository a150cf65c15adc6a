"""A backup: one moment of the ledger in a SQLite file, whichever database it came from, with its signing key."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import URL, Boolean, column, inspect, table

from remit.errors import UsageError
from remit.ledger import auditing, files, meta, schema
from remit.ledger.database import Database, LedgerUnavailable
from remit.ledger.rows import Db
from remit.model.base import Value

ABOUT = "backup"
AT_A_TIME = 2000  # rows


class About(Value):
    format: Literal["remit-backup-1"] = "remit-backup-1"
    at: float
    signing_key: str | None = None  # PEM


class Backup(NamedTuple):
    about: About
    db: Db


def write(source: Db, file: Path, about: About) -> None:
    """`source` must see one moment. The file appears whole or not at all, and only its owner can read it."""
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=f"{file.name}.") as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            with closing(_at(draft)) as database, database.writing() as db:
                schema.upgrade(db)
                copy_rows(source, db)
                meta.put(db, ABOUT, about.model_dump_json())
            draft.replace(file)
        files.sync(file.parent)
    except OSError as error:
        raise UsageError(f"{file} can't be written: {error.strerror}") from error
    except LedgerUnavailable as error:  # which would name the draft
        cause = str(getattr(error.__cause__, "orig", error)).strip()
        raise UsageError(f"{file} was not written: {cause}", help="check its disk's room, and the ledger") from error


@contextmanager
def opened(file: Path, scratch: Path) -> Iterator[Backup]:
    """A copy of it, brought up to this release's schema."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        try:
            copy = Path(shutil.copyfile(file, Path(folder) / "backup"))
        except OSError as error:
            raise UsageError(f"{file} can't be read: {error.strerror or error}") from error
        with closing(_at(copy)) as database:
            about = _about(database, file)
            with database.writing() as db:
                if not schema.is_current(db):
                    schema.upgrade(db)
                meta.rows.delete(db, meta.rows.c.key == ABOUT)
            with database.reading() as db:
                yield Backup(about, db)


def ledger_of(file: Path) -> str | None:
    """The id of the ledger that it is a backup of, if it is one. It is not changed, since it may be anything."""
    with closing(_at(file, read_only=True)) as database:
        try:
            with database.reading() as db:
                is_backup = inspect(db).has_table(meta.rows.table.name) and meta.get(db, ABOUT) is not None
                return meta.get(db, "id") if is_backup else None
        except LedgerUnavailable:
            return None


def copy_rows(source: Db, target: Db) -> None:
    """In place of the target's. They are copied as stored, so that a damaged one is still there to be found."""
    for declared in auditing.all_tables():
        columns = (column(one.name, Boolean if isinstance(one.type, Boolean) else None) for one in declared.c)
        plain = table(declared.name, *columns)
        target.execute(plain.delete())
        for rows in source.execute(plain.select().execution_options(yield_per=AT_A_TIME)).mappings().partitions():
            target.execute(plain.insert(), [dict(row) for row in rows])


def about_now(signing_key: Path | None) -> About:
    return About(at=time.time(), signing_key=signing_key.read_text() if signing_key else None)


def _about(database: Database, file: Path) -> About:
    wrong = UsageError(f"{file} is no backup, or is damaged", help="give a file that `remit backup` wrote, unchanged")
    try:
        with database.reading() as db:
            is_sound = db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            if not (is_sound and inspect(db).has_table(meta.rows.table.name)):
                raise wrong
            return About.model_validate_json(meta.get(db, ABOUT) or "")
    except (LedgerUnavailable, ValueError) as error:
        raise wrong from error


def _at(file: Path, *, read_only: bool = False) -> Database:
    if read_only:
        url = URL.create("sqlite", database=file.resolve().as_uri(), query={"immutable": "1", "uri": "true"})
    else:
        url = URL.create("sqlite", database=str(file))
    return Database(file.parent, url)
