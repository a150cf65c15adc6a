"""Waiting as long as a service asked, with `Retry-After`, before it is called again."""

import time

from remit.model.moves import Move
from remit.model.progress import Progress
from remit.runtime.core.transaction import RunTransaction

MOST_WAITS = 10  # in a row, for one reading or one call; then it has failed
LONGEST_WAIT = 86_400  # seconds; a service that asks for more has failed too
SHORTEST_WAIT = 1


def will_wait(seconds: float | None, waited: int) -> bool:
    return seconds is not None and 0 <= seconds <= LONGEST_WAIT and waited < MOST_WAITS


def wait_then(tx: RunTransaction, seconds: float, move: Move) -> None:
    """The time is kept in the ledger, since a signal or a restart cuts a move's own wait short."""
    waits, seconds = tx.progress.throttles + 1, max(seconds, SHORTEST_WAIT)
    tx.set_next_move(move.model_copy(update={"wait": seconds, "summary": "Waiting, as a service asked"}))
    tx.progress.not_before, tx.progress.throttles = tx.now + seconds, waits


def is_early(progress: Progress) -> bool:
    return progress.not_before is not None and time.time() < progress.not_before


def wait_out(tx: RunTransaction, move: Move) -> None:
    progress = tx.progress
    not_before, waits = progress.not_before or 0, progress.throttles
    tx.set_next_move(move.model_copy(update={"wait": max(not_before - tx.now, 0.05)}))
    progress.not_before, progress.throttles = not_before, waits
