"""Finding a session's call by its key."""

from collections.abc import Collection

from remit.ledger import Db, operations, turns
from remit.ledger.runs import Run
from remit.model.base import digest
from remit.model.session import CallRequest
from remit.model.turns import Turn


def stored_key(request: CallRequest) -> str:
    assert request.key is not None
    return digest(["key", request.key])


def turn_with(db: Db, run: Run, key: str) -> tuple[str, Turn | None]:
    """And whose it is. A new try keeps the calls that happened, and is asked afresh about the rest."""
    for run_id in run.tries:
        turn = turns.latest_with_key(db, run_id, key)
        if turn is not None and (run_id == run.id or _happened(db, run_id, turn)):
            return run_id, turn
    return run.id, None


def is_over(db: Db, run_id: str, turn: Turn) -> bool:
    return turn.feedback is not None or _happened(db, run_id, turn)


def is_renewed(db: Db, run_id: str, turn: Turn, statuses: Collection[str]) -> bool:
    if turn.feedback is None or turn.feedback.status not in statuses:
        return False
    operation = operations.of_turn(db, run_id, turn.number)
    return operation is None or operation.kind == "read" or operation.outcome in (None, "refused")


def _happened(db: Db, run_id: str, turn: Turn) -> bool:
    operation = operations.of_turn(db, run_id, turn.number)
    return operation is not None and operation.outcome == "committed"
