"""Noticing that a ledger was copied, put back or deleted, since it may then not know of every effect."""

import logging
import os
import time
from collections.abc import Collection
from pathlib import Path

from sqlalchemy import URL, text

from remit.errors import RemitError, UsageError
from remit.ledger import meta, operations, record
from remit.ledger.rows import Db
from remit.ledger.signing import Signer
from remit.model import events
from remit.model.base import Value, digest

KEY = "home"
LOST = "lost run "
ARCHIVED_SENT = "last sent by an archived run"
log = logging.getLogger(__name__)


class LedgerMissing(RemitError):
    """There was a ledger here, and an empty one in its place would start everything afresh."""


class Provenance(Value):
    """What a ledger remembers of where it is."""

    identity: str = ""  # which no copy or restore keeps
    marker: str = ""  # the file, where it was last seen
    # Runs from before this time may have gone on in another copy of the ledger.
    replaced_at: float = 0
    is_behind: bool = False  # a later effect is known to have been sent
    # Runs from before this time belong to the original, which was still there.
    copied_at: float = 0
    original: str = ""
    recovered_at: float = 0
    doubts_ids: bool = False  # the ids of the runs that were started after its backup are not known


def provenance(db: Db) -> Provenance:
    return Provenance.model_validate_json(meta.get(db, KEY) or "{}")


class Home:
    """Two small files beside a ledger: one shows that it was here, and one when it last sent an effect."""

    def __init__(self, url: URL, state_dir: Path) -> None:
        self._is_file = url.get_backend_name() == "sqlite"
        file = Path(url.database or "").resolve()
        folder, name = file.parent, file.stem
        if not self._is_file:
            folder, name = state_dir.resolve(), digest([url.host, url.port, url.database])[:8]
        self._marker, self._sent = folder / f"home-{name}", folder / f"sent-{name}"
        # Both are read before the ledger is, and written after it, so that a busy ledger never looks behind them.
        self._was_here = self._marker.exists()
        self._last_sent = float((self._sent.read_bytes() if self._sent.exists() else b"").strip(b"\0") or 0)

    @property
    def files(self) -> tuple[Path, Path]:
        return self._marker, self._sent

    def refuse_a_new_ledger(self, place: str) -> None:
        if self._was_here:
            raise LedgerMissing(
                f"the ledger at {place} is missing or empty, and a new one would not know what was sent",
                help=f"put it back with `remit recover FILE`; or, to forget every run and limit, delete {self._marker}",
            )

    def is_settled(self, db: Db) -> bool:
        known = provenance(db)
        same = self._marker.exists() and known.identity == self._identity(db)
        return same and (known.marker == str(self._marker) or not self._is_file) and not self._is_ahead_of(db, known)

    def settle(self, db: Db) -> bool:
        """Notes where the ledger is, and what happened to it. True if it is a copy, and needs an id of its own."""
        if not self._marker.exists():
            self._marker.touch()
        known, now, identity = provenance(db), time.time(), self._identity(db)
        found = known.model_copy(update={"identity": identity, "marker": str(self._marker)})
        is_new = not (known.identity or self._was_here)
        differs = not is_new and known.identity != identity
        copied = differs and self._is_file and bool(known.identity) and _stamp(Path(known.marker)) == known.identity
        behind = not is_new and self._is_ahead_of(db, known)
        if copied:
            original = str(Path(known.marker).parent)
            found = found.model_copy(update={"copied_at": now, "original": original, "replaced_at": now})
            log.warning("this is a copy of the ledger in %s; runs that were open are left to that one", original)
        elif differs or behind:
            found = found.model_copy(update={"replaced_at": now, "is_behind": behind or known.is_behind})
            log.warning("the ledger was put back or copied; runs that were open will ask before each effect")
        elif is_new:
            self._sent.unlink(missing_ok=True)  # it spoke of a ledger that was given up
        meta.put(db, KEY, found.model_dump_json())
        return copied

    def knows_all_since(self, db: Db, at: float) -> bool:
        """Whether this ledger has every run that was started since then, or at least its id."""
        known = provenance(db)
        has_no_gap = known.replaced_at <= at or known.replaced_at == known.recovered_at
        return self.is_settled(db) and has_no_gap and not known.doubts_ids

    def note_recovery(self, db: Db, backup_at: float, lost: Collection[str] | None) -> None:
        """`lost` are the ids of the runs that were started after the backup, if those are known."""
        known, now = provenance(db), time.time()
        changes = {"replaced_at": now, "recovered_at": now, "doubts_ids": lost is None or known.doubts_ids}
        changes["is_behind"] = known.is_behind or self._last_sent > backup_at
        meta.put(db, KEY, known.model_copy(update=changes).model_dump_json())
        for run_id in lost or ():
            meta.put(db, LOST + run_id, "")

    def note_sent(self, at: float) -> None:
        """After an effect's intent is committed. Never truncated, so that a reader finds a whole time."""
        try:
            with os.fdopen(os.open(self._sent, os.O_WRONLY | os.O_CREAT, 0o660), "wb") as file:
                file.write(f"{at - 0.001:017.6f}".encode())
        except OSError as error:  # the intent stands, and to stop here would leave its outcome unknown
            log.warning("can't write %s, by which an older ledger is noticed: %s", self._sent, error.strerror)

    def _identity(self, db: Db) -> str:
        """Renaming a folder keeps the time at which a file's inode changed. A dump keeps no table's oid."""
        if self._is_file:
            return _stamp(self._marker)
        return str(db.scalar(text("select 'remit_meta'::regclass::oid")))

    def _is_ahead_of(self, db: Db, known: Provenance) -> bool:
        if self._last_sent <= known.replaced_at or operations.any_sent_since(db, self._last_sent):
            return False
        return self._last_sent > float(meta.get(db, ARCHIVED_SENT) or 0)


def note_archived(db: Db, last_sent: float) -> None:
    """Or a ledger whose last call was archived would seem to be one from before that call."""
    meta.put(db, ARCHIVED_SENT, repr(max(last_sent, float(meta.get(db, ARCHIVED_SENT) or 0))))


def lost_runs(db: Db) -> list[str]:
    return [one.key.removeprefix(LOST) for one in meta.rows.where(db, meta.rows.c.key.startswith(LOST))]


def may_have_had(db: Db, run_id: str) -> bool:
    """Whether a run with this id may have been started after the backup that the ledger was recovered from."""
    known = provenance(db)
    return known.doubts_ids or (known.recovered_at > 0 and meta.get(db, LOST + run_id) is not None)


def trust_new_ids(db: Db) -> bool:
    """False if they were trusted already."""
    known = provenance(db)
    meta.put(db, KEY, known.model_copy(update={"doubts_ids": False}).model_dump_json())
    return known.doubts_ids


def vouch_for_move(db: Db, signer: Signer, person: str) -> bool:
    """Takes a person's word that no other copy sent anything. False if nothing was in doubt."""
    known = provenance(db)
    if known.is_behind:
        raise UsageError(
            "this ledger was not only moved: an effect was sent that it does not know of",
            help="answer each request in `remit inbox`",
        )
    if known.replaced_at <= known.copied_at:
        return False
    meta.put(db, KEY, known.model_copy(update={"replaced_at": known.copied_at}).model_dump_json())
    record.append_to_project(db, signer, events.LedgerMoved(by=person))
    return True


def _stamp(marker: Path) -> str:
    return str(marker.stat().st_ctime_ns) if os.path.exists(marker) else ""  # noqa: PTH110  # it may be unreadable
