"""Noticing, from outside the executor, that it is getting nowhere."""

from remit.model.base import Json, digest
from remit.model.contract import Budgets
from remit.model.progress import Progress

REPEATS = 3
LONGEST_CYCLE = 4
REMEMBERED = 64


def note_proposal(progress: Progress, proposal: Json) -> None:
    progress.proposals += 1
    progress.idle += 1
    progress.recent = [*progress.recent, digest(proposal)[:12]][-REPEATS * LONGEST_CYCLE :]


def note_evidence(progress: Progress, evidence: Json, *, of_read: bool = False) -> None:
    mark = digest(evidence)[:12]
    if mark in progress.evidence:
        return
    progress.evidence = [*progress.evidence, mark][-REMEMBERED:]
    progress.idle, progress.warned = 0, False
    if of_read:
        # Watching something change is not going in circles.
        progress.recent = progress.recent[-1:]


def stalled(progress: Progress, budgets: Budgets) -> str | None:
    for length in range(1, LONGEST_CYCLE + 1):
        if progress.idle and progress.recent[-length * REPEATS :] == progress.recent[-length:] * REPEATS:
            what = "the same proposal" if length == 1 else f"the same {length} proposals"
            return f"the executor made {what} {REPEATS} times over"
    if progress.idle >= budgets.idle_proposals:
        return f"{progress.idle} proposals in a row brought nothing new"
    return None
