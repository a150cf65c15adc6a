"""Runs as this process last wrote them, so that a move need not begin by reading its run again."""

from remit.ledger.runs import Run
from remit.model.moves import ActivityInput

MOST = 1000


class RunCache:
    """A stale one does no harm: a move's transaction compares it with the ledger, and starts over if it differs."""

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}

    def keep(self, run: Run) -> None:
        if len(self._runs) >= MOST:
            self._runs.clear()
        if run.move is not None and not run.move.wait:  # whatever ends a wait changes the ledger
            self._runs[run.id] = run

    def take(self, ticket: ActivityInput, execution: str) -> Run | None:
        run = self._runs.pop(ticket.run, None)
        return run if run is not None and (run.tick, run.execution) == (ticket.tick, execution) else None
