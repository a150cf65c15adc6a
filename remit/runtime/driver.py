"""Moving runs along as their workflows would, but in this thread and with no Temporal."""

from collections.abc import Callable

from remit.model.moves import ActivityResult, AdmitInput, Move
from remit.runtime import engine, views
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run


class Driver:
    def __init__(self, deps: Dependencies, wait: Callable[[Move], None]) -> None:
        """`wait` is given each move that waits only for time to pass."""
        self.deps, self._wait = deps, wait
        self.results: dict[str, ActivityResult] = {}
        self.executions: dict[str, str] = {}

    def admit(self, run_id: str, execution: str = "first") -> None:
        """A second execution is what a reset in Temporal brings."""
        with self.deps.ledger.reading() as db:
            run = find_run(db, run_id)
        self.executions[run_id] = execution
        started = AdmitInput(spec=run.spec, workflow_id=run.workflow_id)
        self.results[run_id] = engine.admit(self.deps, started, execution)

    def step(self, run_id: str) -> Move | None:
        """Makes one move, at once, and returns the next."""
        self.results[run_id] = engine.perform(self.deps, self.results[run_id].ticket, self.executions[run_id])
        return self.results[run_id].move

    def go_on(self, run_id: str, until: Callable[[Move], bool] = lambda _: False) -> Move | None:
        """Until the run ends, needs a person, or is about to make a move that `until` picks. Returns its next move."""
        while (move := self.step(run_id)) and not until(move) and not (move.wait and self._needs_person(run_id)):
            for child in move.children:
                if child.run not in self.results:
                    self.admit(child.run)
                self.go_on(child.run)
            if not move.children and move.request is None:
                self._wait(move)
        return move

    def _needs_person(self, run_id: str) -> bool:
        with self.deps.ledger.reading() as db:
            return views.needs_person(db, find_run(db, run_id))
