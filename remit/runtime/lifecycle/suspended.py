"""A run under a suspension: it waits for the resume, unless its spec or one above it says otherwise."""

from remit.ledger import suspensions
from remit.ledger.suspensions import Suspension
from remit.model.failure import Response, RunFailure, response_to
from remit.model.moves import Move
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import cleanup, moves
from remit.runtime.lifecycle.state_machine import transition

POLL = 300  # seconds; a resume wakes the run, so this is only a backstop


def covering(tx: RunTransaction, tool: str | None) -> Suspension | None:
    return suspensions.covering(tx.db, specs_of(tx), tool)


def specs_of(tx: RunTransaction) -> list[str]:
    """Those whose suspension holds the run. A clean-up is held only by that of its tool, or of everything."""
    return [run.spec for run, _ in tx.lineage] if tx.cleaning is None else []


def failure_for(tx: RunTransaction, reason: str) -> RunFailure:
    """An ancestor's word that it must not wait leaves the rest to that ancestor."""
    own, *above = (response_to(contract.failure, "suspended") for _, contract in tx.lineage)
    if own.action == "wait" and any(response.action != "wait" for response in above):
        own = Response(action="fail")
    if own.action == "wait" and tx.cleaning is None and not suspensions.covering(tx.db, []):
        # Waiting for the resume would keep open what a clean-up is there to end on time.
        is_own, *is_above = (cleanup.ends_timed_work(tx, run, contract) for run, contract in tx.lineage)
        own = Response(action="fail") if any(is_above) else Response(action="stop") if is_own else own
    if own.action != "wait" and tx.progress.failures.undoing:
        own = Response(action="escalate")
    return RunFailure(cause="suspended", reason=reason, response=own)


def await_resume(tx: RunTransaction, tool: str | None) -> Move:
    transition(tx, "person_needed")
    return moves.await_resume(tool).after(POLL)
