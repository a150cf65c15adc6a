"""Moving ended trees of runs to files. A tree's rows go only once it has verified, and its file is on the disk."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from remit.audit import archive_files
from remit.audit.checkpoints import Checkpoints
from remit.audit.exports import LARGEST_EXPORT, Export, export_run, verify_export
from remit.audit.findings import Audit, when
from remit.audit.marks import marks_of
from remit.audit.whole_ledger import editions_of, verify_tree
from remit.errors import RemitError, Unreachable
from remit.ledger import Db, Ledger, archived, archiving, auditing, checkpoints, home, operations, outbox, record, runs
from remit.ledger.database import lock
from remit.ledger.parts import canonical
from remit.ledger.run_ids import first_try_of
from remit.model import events
from remit.model.base import read_json
from remit.model.people import Actor
from remit.runtime.core.processes import still_running
from remit.runtime.lifecycle.custody import is_written_off
from remit.runtime.lifecycle.notifying import still_stands

BATCH = 50  # runs whose rows go in one transaction. A tree is never split.


class Left(NamedTuple):
    run: str
    reason: str
    is_fault: bool = False  # waiting won't mend it


@dataclass
class Archival:
    folder: Path
    files: int = 0
    runs: int = 0
    left: list[Left] = field(default_factory=list)


class Written(NamedTuple):
    """A tree whose file is on the disk."""

    id: str
    file: Path
    sha256: str
    heads: dict[str, str]  # the last hash of each record in the file
    calls: list[archived.Call]


def archive(ledger: Ledger, before: float, folder: Path, person: Actor, old_keys: Sequence[str] = ()) -> Archival:
    done = Archival(archive_files.prepare_folder(folder))
    archiver: Archiver | None = None
    batch: list[Written] = []
    for tree_id in archiving.trees_begun_before(ledger, before):
        archiver = archiver or Archiver(ledger, before, person, old_keys, done)  # an empty ledger has no key
        if isinstance(found := archiver.write(tree_id), Written):
            batch.append(found)
        elif found:
            done.left.append(found)
        if sum(len(tree.heads) for tree in batch) >= BATCH:
            archiver.remove(batch)
            batch = []
    if archiver and batch:
        archiver.remove(batch)
    checkpoints.add_due(ledger)
    return done


class Archiver:
    def __init__(self, ledger: Ledger, before: float, person: Actor, old_keys: Sequence[str], done: Archival) -> None:
        self._ledger, self._before, self._person, self._done = ledger, before, person, done
        self._editions = editions_of(ledger)
        with ledger.writing() as db:
            ledger.signer.prepare(db)
        self._keys = [ledger.signer.public_key, *old_keys]
        checkpoints.add_due(ledger)
        with ledger.reading() as db:
            auditing.hold_still(db)
            self._past = Checkpoints(Audit(), db, self._keys)
            # A later one is about something open, which keeps the tree by itself.
            notices = (one.notice for one in outbox.waiting(db))
            self._to_notify = {first_try_of(one.run) for one in notices if one.run and still_stands(db, one)}
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for run_id in self._past.heads:
            self._named[first_try_of(run_id)].add(run_id)

    def write(self, tree_id: str) -> Written | Left | None:
        """None if someone else has archived it meanwhile."""
        try:
            found = self._export(tree_id)
        except Unreachable:
            raise
        except (RemitError, ValueError, LookupError, TypeError) as error:  # one damaged tree must not stop the rest
            why = error.message if isinstance(error, RemitError) else "its rows were changed, and can't be read"
            found = Left(tree_id, f"it fails verification: {why}", is_fault=True)
        if isinstance(found, Left):
            with self._ledger.reading() as db:
                return None if _is_gone(db, tree_id) else found
        tree, content = found
        if not archive_files.store(tree.file, content):
            return Left(tree_id, f"{tree.file} exists and differs: move it away, or give another folder", is_fault=True)
        return tree

    def remove(self, batch: Sequence[Written]) -> None:
        """Workers and people have gone on meanwhile, so each tree is looked at again under its locks."""
        taken = []
        with self._ledger.writing() as db:
            auditing.allow_pauses(db)
            lock(db, "archive")
            for tree in (tree for tree in batch if not _is_gone(db, tree.id)):
                tops = [top.id for top in auditing.tries(db, tree.id, lock=True)]
                if reason := self._why_not(db, tree.id, tops) or self._take(db, tree, tops):
                    self._done.left.append(Left(tree.id, reason))
                else:
                    taken.append(tree)
            if count := sum(len(tree.heads) for tree in taken):
                told = events.Archived(by=self._person.name, before=self._before, to=str(self._done.folder), runs=count)
                record.append_to_project(db, self._ledger.signer, told)
        self._done.files += len(taken)
        self._done.runs += count

    def _export(self, tree_id: str) -> tuple[Written, bytes] | Left:
        with self._ledger.reading() as db:
            auditing.hold_still(db)
            tops = [top.id for top in auditing.tries(db, tree_id)]
            if reason := self._why_not(db, tree_id, tops):
                return Left(tree_id, reason)
            ended_at = archiving.last_move(db, tops)
        audit = Audit()
        verify_tree(audit, self._ledger, {tree_id, *self._named[tree_id]}, self._keys, self._editions, self._past)
        if not audit.ok:
            return _failed(tree_id, audit)
        # Dated by the tree, so that writing it again gives the same bytes.
        content = canonical(export_run(self._ledger, tops[-1], redact=False, at=ended_at)).encode()
        if len(content) > LARGEST_EXPORT:
            return Left(tree_id, f"its file would be larger than {LARGEST_EXPORT:,} bytes", is_fault=True)
        export = Export.model_validate(read_json(content))
        if not (audit := verify_export(export, self._keys)).ok:
            return _failed(tree_id, audit)
        with self._ledger.reading() as db:
            calls = _calls(db, tree_id, tops)
        file, heads = archive_files.file_of(self._done.folder, tree_id), {run.id: run.head.hash for run in export.runs}
        return Written(tree_id, file, hashlib.sha256(content).hexdigest(), heads, calls), content

    def _why_not(self, db: Db, tree_id: str, tops: Collection[str]) -> str | None:
        if unfinished := archiving.open_run(db, tops):
            return "it has not ended" if unfinished == tree_id else f"`{unfinished}` has not ended"
        if (ended_at := archiving.last_move(db, tops)) >= self._before:
            return f"it ended later, on {when(ended_at)}"
        if matter := archiving.open_matter(db, tops):
            return matter
        for operation in archiving.with_unreported_attempts(db, tops):
            if attempt := still_running(operation, time.time()):
                return f"{attempt} is still running"
        return "a notification about it is not delivered yet" if tree_id in self._to_notify else None

    def _take(self, db: Db, tree: Written, tops: Collection[str]) -> str | None:
        """Or else says why not."""
        # By id, so that parents are locked before their children.
        members = [runs.get(db, run_id, lock=True) for top in tops for run_id in auditing.members(db, top)]
        if {run.id: run.head.hash for run in members if run} != tree.heads:
            return f"its record grew after {tree.file} was written: delete that file, and run this again"
        for run in filter(None, members):
            summary = archived.Summary(
                at=time.time(),
                file=str(tree.file),
                sha256=tree.sha256,
                length=run.head.length,
                hash=run.head.hash,
                is_sealed=bool(run.head.seed),
                is_written_off=run.parent_id is None and is_written_off(db, run),
                **run.model_dump(include={"state", "exit", "verification", "retried_as", "execution"}),
            )
            archived.add(db, self._ledger.signer, run.id, run.workflow_id, tree.id, summary)
        archived.calls.add(db, *tree.calls)
        home.note_archived(db, archiving.last_sent(db, tops))
        archiving.delete(db, tops)
        return None


def _is_gone(db: Db, tree_id: str) -> bool:
    return not auditing.members(db, tree_id) and archived.get(db, tree_id) is not None


def _failed(tree_id: str, audit: Audit) -> Left:
    return Left(tree_id, f"it fails verification: {audit.findings[0]}", is_fault=True)


def _calls(db: Db, tree_id: str, tops: Collection[str]) -> list[archived.Call]:
    marks, _ = marks_of(db, tree_id)
    calls = []
    for call in operations.counted_in_trees(db, tops):
        given = call.args if isinstance(call.args, dict) else {}
        cleaned = marks.field("args", given) if marks.declared else given
        marked = tuple(name for name in given if not isinstance(cleaned, dict) or cleaned[name] != given[name])
        fields = call.model_dump(include={"id", "tool", "edition", "args"})
        calls.append(archived.Call(tree_id=tree_id, sent_at=call.sent_at or call.created_at, marked=marked, **fields))
    return calls
