"""Putting a backup in the ledger's place, and noting what may have happened since it was taken."""

import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import exc, func, select

from remit.errors import UsageError
from remit.ledger import (
    archived,
    auditing,
    backups,
    checkpoints,
    delegations,
    home,
    meta,
    record,
    runs,
    schema,
    suspensions,
    tokens,
)
from remit.ledger.backups import Backup
from remit.ledger.database import Database, LedgerUnavailable, lock
from remit.ledger.delegations import Delegation
from remit.ledger.rows import Db
from remit.ledger.run_ids import first_try_of
from remit.ledger.signing import NOTED_KEY, Signer
from remit.ledger.suspensions import Suspension
from remit.ledger.tokens import Token
from remit.model import events
from remit.model.people import Actor
from remit.state import make_state_dir


class Recovery(NamedTuple):
    backup_at: float
    open_runs: int
    lost_runs: int | None  # started since the backup; None if that can't be known
    set_aside: Path | None  # the ledger that was replaced


class Later(NamedTuple):
    """What the ledger that is being replaced knows, where it knows of everything since the backup."""

    run_ids: set[str]
    tokens: list[Token]
    delegations: list[Delegation]


def recover(state_dir: Path, file: Path, person: Actor, *, replace_key: bool = False) -> Recovery:
    """In one transaction, after the present ledger has been set aside."""
    make_state_dir(state_dir)
    aside = state_dir / f"replaced-{time.time_ns()}.db"
    with backups.opened(file, state_dir) as backup, closing(Database(state_dir)) as database:
        place, signer = home.Home(database.engine.url, state_dir), Signer(state_dir)
        _move_if_damaged(database, aside)
        with database.writing() as db:
            auditing.allow_pauses(db)
            lock(db, "schema")
            if not schema.is_current(db):
                schema.upgrade(db)
            is_same = _check_is_its_backup(db, backup, file)
            _check_key(signer, backup, replace_key)
            later = _later(db, place, backup) if is_same else None
            suspended: list[Suspension] = suspensions.in_force(db) if is_same else []
            if is_same:
                backups.write(db, aside, backups.about_now(None))
            backups.copy_rows(backup.db, db)
            for suspension in suspended:
                suspensions.add_new(db, suspension)
            lost = _catch_up(db, later)
            place.note_recovery(db, backup.about.at, lost)
            if replace_key and (before := signer.adopt(db)) not in (None, signer.public_key):
                record.append_to_project(db, signer, events.KeyReplaced(person=person, before=before))
            record.append_to_project(db, signer, _recovered(backup, person))
            tops = select(func.count()).where(runs.rows.c.parent_id.is_(None), ~runs.rows.c.ended)
            open_runs = db.scalar(tops) or 0
    return Recovery(backup.about.at, open_runs, None if lost is None else len(lost), aside if aside.exists() else None)


def _recovered(backup: Backup, person: Actor) -> events.Recovered:
    last = checkpoints.latest(backup.db)
    number, last_hash = (last.number, last.hash) if last else (0, "")
    return events.Recovered(by=person.name, backup_at=backup.about.at, checkpoint=number, checkpoint_hash=last_hash)


def _move_if_damaged(database: Database, aside: Path) -> None:
    if database.engine.dialect.name != "sqlite":
        return
    try:
        with database.reading() as db:
            if db.exec_driver_sql("PRAGMA quick_check").scalar() == "ok":
                return
    except LedgerUnavailable as error:
        if type(error.__cause__) is not exc.DatabaseError:  # it is locked, say, and may be sound
            raise
    database.close()
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{database.engine.url.database}{ending}")).exists():
            part.rename(f"{aside}{ending}")


def _check_is_its_backup(db: Db, backup: Backup, file: Path) -> bool:
    """False if the ledger is a new one, with nothing in it to lose."""
    if meta.get(db, "id") == meta.get(backup.db, "id"):
        return True
    if runs.newest(db, limit=1) or record.project_head(db).length:
        raise UsageError(
            f"{file} is a backup of another ledger, and this one has runs or a record of its own",
            help="recover it in a project that has no `.remit` folder, and into an empty database",
        )
    return False


def _check_key(signer: Signer, backup: Backup, replace_key: bool) -> None:
    if backup.about.signing_key and not signer.path.exists():
        signer.install(backup.about.signing_key.encode())
    noted = meta.get(backup.db, NOTED_KEY)
    if not (replace_key or noted is None or (signer.path.exists() and signer.public_key == noted)):
        raise UsageError(
            f"{signer.path} is {'not the key that the backup is signed with' if signer.path.exists() else 'missing'}",
            help="put that key there, or add --replace-key to go on with the file as it is, or with a new key",
        )


def _later(db: Db, place: home.Home, backup: Backup) -> Later | None:
    if not place.knows_all_since(db, backup.about.at):
        return None
    return Later({*_started(db), *home.lost_runs(db)}, tokens.rows.where(db), delegations.rows.where(db))


def _started(db: Db) -> set[str]:
    tops = db.scalars(select(runs.rows.c.id).where(runs.rows.c.parent_id.is_(None)))
    return {*map(first_try_of, tops), *archived.tree_ids(db)}


def _catch_up(db: Db, later: Later | None) -> set[str] | None:
    """Returns the runs that the backup lacks. No token or stand-in that may have ended since comes back."""
    delegations.rows.delete(db)
    if later is None:
        db.execute(tokens.rows.table.update().where(tokens.rows.c.revoked_at.is_(None)).values(revoked_at=time.time()))
        return None
    tokens.rows.delete(db)
    tokens.rows.add(db, *later.tokens)
    delegations.rows.add(db, *later.delegations)
    return later.run_ids - _started(db)
