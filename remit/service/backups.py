"""Backing the ledger up and bringing it back, for whoever has the project's folder. Neither reads remit.yaml."""

from contextlib import closing
from pathlib import Path

from remit.errors import UsageError
from remit.ledger import Ledger, auditing, backups, home, record, recovery
from remit.ledger.database import LedgerNotReady, NoLedger
from remit.ledger.recovery import Recovery
from remit.model.events import RecoveryFinished
from remit.model.people import Actor
from remit.service.audit import state_dir_above
from remit.state import keep_out_of_git


def back_up(folder: Path, file: Path, *, with_key: bool = True) -> bool:
    """Whether the key is in it. One that is kept outside the state folder is somebody else's to look after."""
    state_dir = state_dir_above(folder)
    with closing(_to_back_up(state_dir)) as ledger, ledger.reading() as db:
        # After a loss, a schedule must not put a new and empty ledger in the place of the only good copy.
        if file.exists() and not (file.is_file() and backups.ledger_of(file) == ledger.id):
            raise UsageError(f"{file} exists, and is no backup of this ledger", help="give another name")
        key = ledger.signer.path
        has_key = with_key and key.exists() and key.resolve().is_relative_to(state_dir.resolve())
        keep_out_of_git(file, state_dir)
        about = backups.about_now(key if has_key else None)
        auditing.hold_still(db)
        backups.write(db, file, about)
    return has_key


def _to_back_up(state_dir: Path) -> Ledger:
    try:
        return Ledger(state_dir, as_found=True)
    except NoLedger:
        raise
    except LedgerNotReady as error:
        raise LedgerNotReady(error.message, help="back it up with the release of Remit that last used it") from error


def recover(folder: Path, file: Path, person: Actor, *, replace_key: bool = False) -> Recovery:
    found = recovery.recover(state_dir_above(folder), file, person, replace_key=replace_key)
    Ledger(state_dir_above(folder)).close()  # which notes where it now is
    return found


def finish_recovery(folder: Path, person: Actor) -> bool:
    """Whether new runs were in doubt."""
    with closing(Ledger(state_dir_above(folder))) as ledger, ledger.writing() as db:
        if was_in_doubt := home.trust_new_ids(db):
            record.append_to_project(db, ledger.signer, RecoveryFinished(by=person.name))
    return was_in_doubt
