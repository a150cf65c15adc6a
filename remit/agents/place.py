"""An agent's place in its work. It is kept in the ledger, so any connection to any server carries on from it."""

import json
from collections.abc import Iterable

from remit.ledger import Db, meta, requests, runs
from remit.ledger.runs import Run
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run, transaction


def has_floor(run: Run) -> bool:
    progress = run.progress
    is_live = progress.checks.entered and not (run.ended or progress.failures.ending)
    return run.executor.submitter == "agent" and is_live and progress.place.assigned_until is not None


def with_work(db: Db, top: Run) -> list[Run]:
    """The run and those below it that have steps for an agent now, longest waiting first."""
    tasks = (request for request in requests.open_below(db, top) if request.kind == "task")
    return [run for run in (runs.get(db, task.run_id) for task in tasks) if run is not None and has_floor(run)]


def current(db: Db, top_id: str) -> Run | None:
    """The run that the agent's calls go to."""
    run_id = meta.get(db, f"agent-at {top_id}")
    return find_run(db, run_id) if run_id else None


def move_to(deps: Dependencies, top_id: str, run_id: str) -> None:
    with transaction(deps, top_id) as tx:
        meta.put(tx.db, f"agent-at {top_id}", run_id)


def owed(db: Db, run_id: str) -> set[int]:
    """The turns whose answers the agent has not had."""
    return set(json.loads(meta.get(db, f"agent-owed {run_id}") or "[]"))


def change_owed(deps: Dependencies, run_id: str, *, add: Iterable[int] = (), remove: Iterable[int] = ()) -> None:
    with transaction(deps, run_id) as tx:
        numbers = owed(tx.db, run_id).union(add).difference(remove)
        meta.put(tx.db, f"agent-owed {run_id}", json.dumps(sorted(numbers)))
