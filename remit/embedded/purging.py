"""Rewriting the embedded server's database, whose free pages and log keep what was deleted. It may be running."""

import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from uuid import UUID

from remit.errors import Unreachable

WAIT_SECONDS = 30
# An execution stops answering just before its events are deleted. A reset execution shares those of the first.
_EVENTS_LEFT = "select 1 from history_node where tree_id = ? limit 1"


def purge(database: Path, deleted: Iterable[str]) -> None:
    """`deleted` are the run ids of executions that Temporal has been deleting."""
    deadline = time.monotonic() + WAIT_SECONDS

    def pause(why: str) -> None:
        if time.monotonic() > deadline:
            raise Unreachable(f"{database} {why}", help="wait until the embedded server is quiet")
        time.sleep(0.1)

    try:
        with closing(sqlite3.connect(database, timeout=WAIT_SECONDS, isolation_level=None)) as db:
            for run_id in deleted:
                while db.execute(_EVENTS_LEFT, [UUID(run_id).bytes]).fetchall():
                    pause("still has a deleted history")
            db.execute("VACUUM")
            while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
                pause("has a reader that keeps its log from being emptied")
    except sqlite3.Error as error:
        raise Unreachable(f"{database} can't be rewritten: {error}", help="check that its disk has room") from error
