"""Verifying, exporting, archiving and erasing records, and looking after the ledger and its key.

Those that take a folder are for whoever has it. They read no settings, so a broken remit.yaml hides no record.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from remit import audit
from remit.audit.archiving import Archival
from remit.audit.erasure import Erasure
from remit.errors import InvalidProject, UsageError
from remit.ledger import Ledger, meta, record
from remit.ledger.checkpoints import Contents
from remit.ledger.home import vouch_for_move
from remit.ledger.signing import Signer, read_public_key
from remit.model.base import JsonObject
from remit.model.events import KeyReplaced
from remit.model.people import Actor
from remit.project import Project
from remit.runtime.core.dependencies import Dependencies
from remit.service.caller import Caller
from remit.state import state_dir_of


def verify(folder: Path, file: Path | None, public_keys: Sequence[str], checkpoint: Path | None = None) -> audit.Audit:
    """An export or a folder of archived runs, or else the whole ledger. With no keys, against the project's."""
    keys = list(map(read_public_key, public_keys))
    if file is not None and checkpoint is not None:
        raise UsageError("a checkpoint vouches for a ledger, and not for a file", help="give only one of the two")
    if file is not None and file.is_dir():
        return audit.verify_folder(file, keys or [_project_key(folder)])
    if file is not None:
        return audit.verify_export(audit.read_export(file), keys or [_project_key(folder)])
    with closing(Ledger(state_dir_above(folder))) as ledger:
        return audit.verify_ledger(ledger, keys, audit.read_checkpoint(checkpoint) if checkpoint else None)


def keep_checkpoint(folder: Path, file: Path, old_keys: Sequence[str] = ()) -> Contents:
    keys = list(map(read_public_key, old_keys))
    with closing(Ledger(state_dir_above(folder))) as ledger:
        return audit.keep_checkpoint(ledger, file, keys)


def export(folder: Path, run_id: str, *, redact: bool) -> JsonObject:
    with closing(Ledger(state_dir_above(folder))) as ledger:
        return audit.export_run(ledger, run_id, redact=redact)


def archive(folder: Path, before: str, to: Path, person: Actor, old_keys: Sequence[str] = ()) -> Archival:
    at, keys = _past_time(before), list(map(read_public_key, old_keys))
    state_dir = state_dir_above(folder)
    # One at a time, or the slower would leave copies of runs in a folder that no marker names.
    with closing(Ledger(state_dir)) as ledger, FileLock(state_dir / "archive.lock"):
        return audit.archive(ledger, at, to, person, keys)


def public_key(folder: Path, replaced_by: Actor | None = None) -> tuple[str, bool]:
    """The key that records are signed with, and whether it has just taken the place of another."""
    with closing(Ledger(state_dir_above(folder))) as ledger, ledger.writing() as db:
        signer, is_new = ledger.signer, False
        if replaced_by is not None and (before := signer.adopt(db)) and (is_new := before != signer.public_key):
            record.append_to_project(db, signer, KeyReplaced(person=replaced_by, before=before))
        signer.prepare(db)
    return signer.public_key, is_new


def erase(caller: Caller, run_id: str) -> Erasure:
    caller.check_direct()
    return audit.erase(caller.deps, run_id, caller.actor)


def vouch_for_moved_ledger(caller: Caller) -> bool:
    """Whether anything was in doubt."""
    caller.check_direct()
    with caller.deps.ledger.writing() as db:
        return vouch_for_move(db, caller.deps.ledger.signer, caller.actor.name)


def check_health(deps: Dependencies) -> None:
    """For anyone. Raises unless the ledger answers."""
    with deps.ledger.reading() as db:
        meta.get(db, "id")


def state_dir_above(folder: Path) -> Path:
    """Of the project that the folder is in."""
    return state_dir_of(Project.root_of(folder))


def _past_time(text: str) -> float:
    try:
        given = datetime.fromisoformat(text)
        at = given.replace(tzinfo=given.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        help = "write it as year-month-day, like 2025-01-31, or with a time, like 2025-01-31T18:00+01:00"
        raise UsageError(f"`{text[:80]}` is not a date", help=help) from None
    return min(at, time.time())


def _project_key(folder: Path) -> str:
    """Never the export's own: whoever forged one would put theirs in it."""
    way_out = "give --public-key, with what `remit audit key` prints for the signer; get it apart from the export"
    try:
        signer = Signer(state_dir_above(folder))
    except InvalidProject:
        raise UsageError("there is no key to check the export against", help=way_out) from None
    if not signer.path.exists():
        message = f"this project has no signing key to check the export against: there is no {signer.path}"
        raise UsageError(message, help=way_out)
    return signer.public_key
