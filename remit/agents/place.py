"""An agent's place in its work. It is kept in the ledger, so any connection to any server carries on from it."""

import json
from collections.abc import Iterable

from remit.ledger import Db, meta, requests, runs
from remit.ledger.runs import Run
from remit.runtime.core.dependencies import Services
from remit.runtime.core.transaction import editing, find_run


def has_floor(run: Run) -> bool:
    progress = run.progress
    is_live = progress.entered and not (run.ended or progress.ending)
    return run.executor == "mcp" and is_live and progress.stretch_end is not None


def with_work(db: Db, top: Run) -> list[Run]:
    """The run and those below it that have steps for an agent now, longest waiting first."""
    tasks = (request for request in requests.open_below(db, top) if request.kind == "task")
    return [run for run in (runs.get(db, task.run_id) for task in tasks) if run is not None and has_floor(run)]


def current(db: Db, top_id: str) -> Run | None:
    """The run that the agent's calls go to."""
    run_id = meta.get(db, f"agent-at {top_id}")
    return find_run(db, run_id) if run_id else None


def move_to(services: Services, top_id: str, run_id: str) -> None:
    with editing(services, top_id) as edit:
        meta.put(edit.db, f"agent-at {top_id}", run_id)


def owed(db: Db, run_id: str) -> set[int]:
    """The turns whose answers the agent has not had."""
    return set(json.loads(meta.get(db, f"agent-owed {run_id}") or "[]"))


def change_owed(services: Services, run_id: str, *, add: Iterable[int] = (), remove: Iterable[int] = ()) -> None:
    with editing(services, run_id) as edit:
        numbers = owed(edit.db, run_id).union(add).difference(remove)
        meta.put(edit.db, f"agent-owed {run_id}", json.dumps(sorted(numbers)))
