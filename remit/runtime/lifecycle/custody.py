"""Opening and closing handoffs as runs end, and who may act on one."""

import math
import time
from collections.abc import Iterable

from remit.ledger import Db, handoffs, operations, runs
from remit.ledger.handoffs import Custody
from remit.ledger.runs import Run
from remit.model.people import Actor
from remit.model.settings import Settings
from remit.runtime.core.people import roles_of, same_person
from remit.runtime.core.transaction import RunTransaction, find_run
from remit.runtime.lifecycle import incidents, notifying

REMIT = Actor(name="Remit", door="retry")


def is_with(settings: Settings, custody: Custody, person: str) -> bool:
    """Whether they are in its role, or in that role's fallback once it is late. A stand-in keeps what they took."""
    has_taken_it = same_person(person, custody.by or "")
    now = time.time() if custody.status == "open" else math.inf if has_taken_it else 0
    return custody.role in roles_of(settings, person, asked_at=custody.since, now=now)


def hand_over(tx: RunTransaction) -> None:
    """The run has just ended. Its own handoff, if it has one, takes the place of those of its earlier tries."""
    run = tx.run
    assert run.handoff is not None
    if run.earlier_tries:
        handoffs.close(tx.db, run.earlier_tries, "retried")
    if run.succeeded:
        _close_made_up_for(tx)
    # A child that was cancelled is covered by its parent's handoff.
    if run.handoff.next and not (run.parent_id and run.exit == "cancelled"):
        custody = Custody(run_id=run.id, spec=run.spec, reason=run.handoff.reason, role=tx.contract.owner, since=tx.now)
        handoffs.add_new(tx.db, custody)
        if run.parent_id is None:
            notifying.of_handoff(tx, custody, run)
    elif run.parent_id is None:
        _announce_tolerated(tx)
        if run.earlier_tries:
            incidents.settle_unattended(tx, run.earlier_tries, REMIT, f"the retry {run.id} succeeded")


def below(db: Db, run: Run) -> list[Custody]:
    """Those that are not closed, of the runs below any try of this one."""
    return handoffs.unclosed_below(db, run) if run.progress.place.has_children else []


def is_covered(db: Db, run_id: str, root_id: str) -> bool:
    """Whether it is a child's, and the top run is still at work or has a handoff of its own."""
    if run_id == root_id:
        return False
    if handoffs.get(db, root_id) is None:
        return not find_run(db, root_id).ended
    latest = runs.latest_try(db, find_run(db, root_id))
    return not (latest.ended and latest.succeeded)


def is_written_off(db: Db, run: Run) -> bool:
    """It did nothing, and nobody is waiting to retry it."""
    did = any(effect.outcome in ("committed", "unknown") for effect in operations.effects_below(db, run))
    custody = handoffs.get(db, run.id)
    return run.state == "failed" and not did and (custody is None or custody.status == "done")


def _close_made_up_for(tx: RunTransaction) -> None:
    """What failed below a run that succeeded needs nobody, unless the run went on without it."""
    run, by_child = tx.run, dict[str, list[str]]()
    for custody in below(tx.db, run):
        by_child.setdefault(run.child_above(custody.run_id) or "", []).append(custody.run_id)
    for child_id, held in by_child.items():
        child = runs.latest_try(tx.db, find_run(tx.db, child_id))
        is_tolerated = run.progress.place.step_states.get(child.position) == "failed"
        if child.void or not (child.succeeded or is_tolerated):
            handoffs.close(tx.db, held, "retried")


def _announce_tolerated(tx: RunTransaction) -> None:
    """Once for each spec, since a thousand items may have failed alike."""
    for custody in _one_of_each_spec(below(tx.db, tx.run)):
        notifying.of_handoff(tx, custody, find_run(tx.db, custody.run_id))


def _one_of_each_spec(held: Iterable[Custody]) -> Iterable[Custody]:
    return {custody.spec: custody for custody in held if custody.status == "open"}.values()
