"""Opening the ledger on SQLite or PostgreSQL, and its transactions."""

import os
import secrets
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from tenacity import retry, retry_if_exception_message, stop_after_delay, wait_random

from remit.errors import RemitError, Unreachable, UsageError
from remit.ledger import meta, schema
from remit.ledger.home import Home, Provenance, provenance
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db as Db
from remit.ledger.signing import Signer
from remit.state import keep_out_of_git, make_state_dir

BUSY_SECONDS = 30
# A frozen worker must not hold its locks for ever.
POSTGRES_OPTIONS = "-c idle_in_transaction_session_timeout=15000 -c lock_timeout=30000"
_BEGIN = Prepared(text("BEGIN IMMEDIATE"))
_LOCK = Prepared(text("select pg_advisory_xact_lock(hashtextextended(:name, 0))"))
_SHARED_LOCK = Prepared(text("select pg_advisory_xact_lock_shared(hashtextextended(:name, 0))"))
RESERVED_BYTES = 2**20


class LedgerUnavailable(Unreachable):
    """The database failed. Whether the last transaction committed is not known."""


class LedgerNotReady(RemitError):
    """It was to be opened as found, and would have had to be made or upgraded."""


class NoLedger(LedgerNotReady):
    """Its file does not exist."""


class _OpenConnections(threading.local):
    def __init__(self) -> None:
        self.all: list[Db] = []


class Reserve:
    """Room on the disk that is set aside for receipts, since a full disk stops the embedded Temporal server too."""

    def __init__(self, database: Path) -> None:
        self._path = database.with_name(f"{database.name}.reserve")

    def keep(self) -> None:
        if self._path.exists():
            return
        descriptor, draft = tempfile.mkstemp(dir=self._path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(os.urandom(RESERVED_BYTES))  # zeros might take no room
            Path(draft).replace(self._path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def release(self) -> bool:
        """Only if the disk is full, or its quota is used up."""
        try:
            with tempfile.TemporaryFile(dir=self._path.parent) as file:
                file.write(os.urandom(RESERVED_BYTES))
        except OSError:
            with suppress(OSError):
                self._path.unlink()
                return True
        return False


class Database:
    """Connections and transactions, whatever the database holds."""

    def __init__(self, state_dir: Path, url: str | URL | None = None) -> None:
        self.engine = _engine(url or os.environ.get("REMIT_DATABASE_URL"), state_dir)
        self._sqlite = self.engine.dialect.name == "sqlite"
        self.place = self.engine.url.set(query={}).render_as_string(hide_password=True)
        # SQLite has one writer; queueing here is much quicker than its sleep-and-retry.
        self._writer: AbstractContextManager[object] = threading.Lock() if self._sqlite else nullcontext()
        self._open = _OpenConnections()

    @contextmanager
    def reading(self) -> Iterator[Db]:
        try:
            with self.engine.connect() as db:
                (opened := self._open.all).append(db)
                try:
                    yield db
                finally:
                    opened.remove(db)
        except exc.TimeoutError as error:
            raise LedgerUnavailable("every connection to the ledger is busy") from error
        except exc.DBAPIError as error:
            outage = isinstance(error, exc.OperationalError | exc.InterfaceError) or error.connection_invalidated
            if not outage and type(error) is not exc.DatabaseError:
                raise
            cause, help = str(error.orig).strip(), "check that the database is running, and REMIT_DATABASE_URL if set"
            if cause == "disk I/O error":  # SQLite's words for a quota too, and for some writes to a full disk
                cause += " (the disk may be full)"
            if self._sqlite:
                help = "check that its disk has room, that it can be written, and that no other program holds it"
            if self._sqlite and not outage:
                help = "it may be damaged: `remit recover FILE` brings a backup back"
            raise LedgerUnavailable(f"the ledger at {self.place} can't be used: {cause}", help=help) from error

    @contextmanager
    def writing(self) -> Iterator[Db]:
        with self._writer, self.reading() as db:
            db.begin()
            if self._sqlite:
                _BEGIN.run(db)
            yield db
            db.commit()

    def glancing(self) -> AbstractContextManager[Db]:
        """For a read by code that can't know whether its thread is in a transaction: that one, if there is one."""
        return nullcontext(self._open.all[-1]) if self._open.all else self.reading()

    def close(self) -> None:
        self.engine.dispose()


class Ledger(Database):
    def __init__(self, state_dir: Path, url: str | None = None, *, as_found: bool = False) -> None:
        super().__init__(state_dir, url)
        self.home = Home(self.engine.url, state_dir)
        if self._sqlite and not Path(self.engine.url.database or "").exists():
            self.home.refuse_a_new_ledger(self.place)
            if as_found:
                raise NoLedger(f"there is no ledger at {self.place} yet", help="the first run or worker makes it")
        if not as_found:
            make_state_dir(state_dir)
            for file in (Path(self.engine.url.database or ""), *self.home.files) if self._sqlite else ():
                keep_out_of_git(file, state_dir)
        self._reserve = Reserve(Path(self.engine.url.database or "")) if self._sqlite else None
        try:
            self.id, self.provenance = self._prepare(as_found)
        except RemitError:
            self.close()
            raise
        self.signer = Signer(state_dir)

    def _prepare(self, as_found: bool) -> tuple[str, Provenance]:
        with self.reading() as db:
            found = meta.get(db, "id") if schema.is_current(db) else None
            if found is not None and (as_found or self.home.is_settled(db)):
                return found, provenance(db)
        if as_found:
            raise LedgerNotReady(
                f"the ledger at {self.place} is empty, or has an older schema",
                help="back it up if it has runs; the next run or worker brings it up to date",
            )
        if found is None:
            with self.writing() as db:
                lock(db, "schema")
                schema.upgrade(db)
                if meta.get(db, "id") is None:
                    self.home.refuse_a_new_ledger(self.place)
                    meta.put(db, "id", secrets.token_hex(6))
        with self.writing() as db:
            lock(db, "schema")
            if self.home.settle(db):  # so that it has its own task queue, schedules and operation ids
                meta.put(db, "id", secrets.token_hex(6))
            return str(meta.get(db, "id")), provenance(db)

    def keep_room(self) -> None:
        """Before a call is sent, so that the disk can't be too full for its receipt."""
        try:
            if self._reserve:
                self._reserve.keep()
        except OSError as error:
            message = f"the ledger at {self.place} has no room for a receipt: {error.strerror}"
            raise LedgerUnavailable(message, help="check that its disk is not full") from error

    def use_room(self) -> bool:
        """Gives up the room that was kept. False if there is none, or room is not what is lacking."""
        return self._reserve is not None and self._reserve.release()


def lock(db: Db, name: str, *, shared: bool = False) -> None:
    """Hold `name` until the transaction ends. On SQLite a writer already holds everything."""
    if db.dialect.name == "postgresql":
        (_SHARED_LOCK if shared else _LOCK).run(db, {"name": name})


def _engine(given: str | URL | None, state_dir: Path) -> Engine:
    wrong = UsageError(
        "REMIT_DATABASE_URL names no database that Remit can use",
        help="write postgresql://USER:PASSWORD@HOST/NAME, or unset it for SQLite in .remit/",
    )
    try:
        url = make_url(given) if given else URL.create("sqlite", database=str(state_dir / "ledger.db"))
    except (exc.ArgumentError, ValueError) as error:
        raise wrong from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        options = " ".join([POSTGRES_OPTIONS, *url.normalized_query.get("options", ())])
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_size=8,
            max_overflow=8,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 5, "options": options},
        )
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise wrong
    engine = create_engine(
        url,
        pool_size=8,
        max_overflow=-1,
        pool_use_lifo=True,
        paramstyle="named",
        hide_parameters=True,
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
    )
    event.listen(engine, "connect", _tune_sqlite)
    return engine


@retry(
    # Switching a new file to WAL fails at once, without waiting, if another process is doing the same.
    retry=retry_if_exception_message(match="database is locked"),
    wait=wait_random(0.01, 0.1),
    stop=stop_after_delay(BUSY_SECONDS),
    reraise=True,
)
def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    # An intent must survive a power cut, or its effect could be sent twice.
    connection.execute("PRAGMA synchronous=FULL")
