"""An outside event. It only has waiting runs read their facts, so it needs no data and is on no record."""

import time
from typing import NamedTuple

from remit.ledger import Db, waits, wakeups
from remit.ledger.database import lock
from remit.ledger.runs import Run
from remit.ledger.waits import Waiting
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run

APART = 1  # seconds after a run's last reading, within which events are saved up


class Woken(NamedTuple):
    waiting: int  # runs that will read their facts
    now: list[str]  # those to signal; a worker signals the rest shortly


def wake(deps: Dependencies, run: Run) -> Woken:
    """However many events come, each run reads about once a second, and once after the last of them."""
    with deps.ledger.glancing() as db:
        planning = [
            one
            for one in waits.started_in_tree(db, run)
            if one.move and (one.move.do == "plan" or one.move.reads_people)
        ]
        saved = wakeups.saved_up(db)
        due = [one for one in planning if one.id not in saved and not _pauses_to_retry(db, one)]
    now = []
    if due:
        with deps.ledger.writing() as db:
            lock(db, f"wake {run.root_id}")
            for one in due:
                if wakeups.pending(db, one.id) or (one.move and one.move.wait and time.time() - one.moved_at < APART):
                    wakeups.save_up(db, one.id)
                else:
                    now.append(one.id)
            wakeups.add(db, *now)
    return Woken(len(due) + sum(one.id in saved for one in planning), now)


def _pauses_to_retry(db: Db, run: Waiting) -> bool:
    """Events must not use up its tries."""
    return (
        bool(run.move and run.move.wait and not run.move.reads_people)
        and find_run(db, run.id).progress.place.step_began is None
    )
