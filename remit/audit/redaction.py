"""Leaving marked values out of what is passed on: a record's entries, and whatever a report quotes of a run."""

import json
from collections.abc import Sequence

from remit.audit.marks import Marks, marks_of
from remit.ledger import Db, runs
from remit.ledger.parts import REDACTED, canonical
from remit.ledger.record import Entry
from remit.ledger.runs import CHILD_MARK
from remit.model.base import Json


class Redactor:
    """Reads each tree of runs once."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._marks: dict[str, Marks | None] = {}

    def marks(self, run_id: str) -> Marks | None:
        """None where the run's tree marks nothing."""
        root_id = run_id.partition(CHILD_MARK)[0]
        if root_id not in self._marks:
            root = runs.get(self._db, root_id)
            self._marks[root_id] = marks_of(self._db, root_id, REDACTED)[0] if root and root.head.seed else None
        return self._marks[root_id]

    def field(self, run_id: str, name: str, value: Json) -> Json:
        marks = self.marks(run_id)
        return marks.field(name, value) if marks else value


def redacted(db: Db, entries: Sequence[Entry]) -> list[Entry]:
    """Give it entries that were read before, so that every mark in them is known."""
    marks = Redactor(db).marks(entries[0].run_id) if entries else None
    if marks is None:
        return list(entries)
    return [entry.model_copy(update={"body": canonical(marks.rewrite(json.loads(entry.body)))}) for entry in entries]
