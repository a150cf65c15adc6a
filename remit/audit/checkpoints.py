"""Whether the chain of checkpoints holds, and whether each record is still what they say that it was."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from remit.audit.chain import Chain
from remit.audit.findings import CHECKPOINTS, Audit, when
from remit.ledger import Db, checkpoints
from remit.ledger.archived import Marker
from remit.ledger.checkpoints import Checkpoint, Contents
from remit.ledger.record import Recorded
from remit.model.events import Recovered


class PastHead(NamedTuple):
    length: int
    hash: str
    checkpoint: int


class Checkpoints:
    """What the signed ones say. Every head is kept, since a record may have been cut and then have grown again."""

    def __init__(self, audit: Audit, db: Db, keys: Sequence[str], first: int = 1) -> None:
        self.heads: defaultdict[str, list[PastHead]] = defaultdict(list)
        self._keys = keys
        self._hashes: dict[int, str] = {}
        self._last = first - 1
        try:
            for checkpoint in checkpoints.starting_at(db, first):
                self._follow(audit, checkpoint)
        except (ValueError, TypeError):
            audit.find(CHECKPOINTS, self._last + 1, "it or a later one was changed, and can't be read")

    def has(self, checkpoint: Checkpoint) -> bool:
        return self._hashes.get(checkpoint.number) == checkpoint.hash

    def check_record(self, audit: Audit, chain: Chain) -> None:
        """Of a chain that is intact, and so is at worst an earlier or another true record of the run."""
        for length, last_hash, number in sorted(self.heads.get(chain.run_id, ()), reverse=True):
            if length > len(chain.entries):
                problem = f"the record was cut short: checkpoint {number} says that it had {length} entries"
                return audit.find(chain.run_id, len(chain.entries) + 1, problem)
            if length > 0 and chain.entries[length - 1].hash != last_hash:
                problem = f"the record was rewritten at or before this entry: checkpoint {number} has another"
                return audit.find(chain.run_id, length, problem)
        return None

    def check_marker(self, audit: Audit, marker: Marker) -> None:
        """A true one from before a recovery must not stand in for what the run has done since."""
        if not marker.is_signed(self._keys):
            problem = "it is marked as archived, but the marker is not signed by the key: it was forged or changed"
            return audit.find(marker.run_id, None, f"{problem}, or has another key")
        audit.archived += 1
        found = marker.summary
        for length, last_hash, number in self.heads.get(marker.run_id, ()):
            if length > found.length or (length == found.length and last_hash != found.hash):
                return audit.find(marker.run_id, length, f"checkpoint {number} has this entry, and its archive has not")
        return None

    def check_recoveries(self, audit: Audit, recoveries: Sequence[Recorded[Recovered]]) -> None:
        """Each names the last checkpoint of its backup, so it explains the loss of none before that."""
        for _, at, recovery in recoveries:
            audit.notes.append(f"{_told(at, recovery)}. What was recorded between those times is not in this ledger.")
            if recovery.checkpoint and self._hashes.get(recovery.checkpoint) != recovery.checkpoint_hash:
                audit.find(CHECKPOINTS, recovery.checkpoint, "it was deleted or replaced: a recovery went on from it")

    def check_kept(
        self, audit: Audit, kept: Checkpoint, ledger_id: str, recoveries: Sequence[Recorded[Recovered]]
    ) -> None:
        """Call it before the records are checked, since it may add to what is known of them."""
        contents = kept.contents(self._keys)
        if contents is None:
            problem = "the file is not signed by the key: it was changed, is of another ledger, or has another key"
            audit.find(CHECKPOINTS, kept.number, problem)
        elif self.has(kept):
            audit.notes.append(f"The ledger has checkpoint {kept.number}, of {when(contents.at)}, as the file does.")
        elif cause := next((one for one in recoveries if _undid(one, contents)), None):
            audit.notes.append(
                f"The ledger was rolled back past the file's checkpoint {kept.number}, of {when(contents.at)}, by the "
                f"recovery of {when(cause.at)}. The file vouches for nothing since, so keep a new one."
            )
        else:
            audit.find(CHECKPOINTS, kept.number, self._why_missing(contents, ledger_id))
            if contents.ledger == ledger_id:
                self._learn(contents)

    def _why_missing(self, kept: Contents, ledger_id: str) -> str:
        if kept.ledger != ledger_id:
            return f"the file is of the ledger {kept.ledger}, and this is {ledger_id}: it is another, or was replaced"
        if kept.number > self._last:
            return (
                f"the ledger was rolled back to before {when(kept.at)}, or {_span(self._last + 1, kept.number)} "
                "deleted; no recovery accounts for it"
            )
        if kept.number not in self._hashes:
            return "the file has it, and the ledger does not"
        return (
            f"the ledger has another in its place: it was rolled back to before {when(kept.at)}, and has gone on; "
            "no recovery accounts for it"
        )

    def _follow(self, audit: Audit, checkpoint: Checkpoint) -> None:
        number, contents = checkpoint.number, checkpoint.contents(self._keys)
        audit.checkpoints += 1
        if number > self._last + 1:
            audit.find(CHECKPOINTS, self._last + 1, f"{_span(self._last + 1, number - 1)} deleted")
        self._last = number
        if contents is None:
            audit.find(CHECKPOINTS, number, "it is not signed by the key: it was changed or moved, or has another key")
            return
        if self._hashes.get(number - 1, contents.previous) != contents.previous:
            audit.find(CHECKPOINTS, number, "it does not follow the one before it: one of them was replaced")
        self._hashes[number] = checkpoint.hash
        self._learn(contents)

    def _learn(self, contents: Contents) -> None:
        for run_id, (length, last_hash) in contents.heads.items():
            self.heads[run_id].append(PastHead(length, last_hash, contents.number))


def _undid(recovery: Recorded[Recovered], kept: Contents) -> bool:
    """One that was being written as the backup began is older than the backup, and yet not in it."""
    is_after_backup = kept.at >= recovery.event.backup_at or kept.previous == recovery.event.checkpoint_hash
    return is_after_backup and kept.at <= recovery.at


def _told(at: float, recovery: Recovered) -> str:
    return f"On {when(at)}, {recovery.by} recovered the ledger from a backup of {when(recovery.backup_at)}"


def _span(first: int, last: int) -> str:
    return f"checkpoint {first} was" if first == last else f"checkpoints {first} to {last} were"
