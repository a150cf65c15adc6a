"""Runs that may have gone further than this ledger knows, because it is a copy or an older one."""

import re
from collections.abc import Sequence
from datetime import datetime

from remit.ledger import Db, home, operations
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model import events
from remit.model.moves import ActivityInput, Move
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run, transaction
from remit.runtime.lifecycle import moves

ELSEWHERE = "another copy"  # the sender of an attempt that this ledger did not make
DUE_AT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")  # which Temporal adds to a scheduled workflow's id


def note_workflow_ahead(deps: Dependencies, ticket: ActivityInput) -> Run:
    """Only the ledger gives out ticks, so a workflow with a later one has seen a later ledger."""
    with transaction(deps, ticket.run) as tx:
        if ticket.tick > tx.run.tick:
            tx.progress.workflow.note_behind()
            tx.record(events.LedgerBehind(tick=tx.run.tick, workflow_tick=ticket.tick))
    return tx.run


def may_have_gone(db: Db, line: Sequence[Run], operation: Operation) -> bool:
    """Whether the call must be looked up or asked about first. One that is in doubt already is settled as any other.

    `line` is its run and the runs above that.
    """
    if operation.kind == "read" or operation.outcome == "unknown" or line[0].progress.sending.presumed == operation.id:
        return False
    return may_be_further(db, line)


def may_be_further(db: Db, line: Sequence[Run]) -> bool:
    line = [*line, *(find_run(db, one) for one in line[-1].earlier_tries)]  # the other ledger may have retried it too
    return any(run.progress.workflow.is_behind for run in line) or _began(line[-1]) < home.provenance(db).replaced_at


def warning_for(db: Db, line: Sequence[Run], request: Request) -> str:
    """Not stored with the request, which may be older than the backup."""
    if request.kind != "approval" or request.status != "open" or not may_be_further(db, line):
        return ""
    operation = operations.get(db, request.operation_id) if request.operation_id else None
    if operation is not None and not may_have_gone(db, line, operation):
        return ""
    return (
        f" This ledger was recovered or copied, so {'these calls' if request.is_batch else 'this call'} may already "
        "have gone. Before it sends anything, Remit will look the call up, or ask whether it happened."
    )


def presume_sent(tx: RunTransaction, operation: Operation) -> Move:
    """Shadowed, since the other copy may have given the call another id: a lookup that finds nothing proves nothing."""
    operation.outcome, operation.attempts, operation.shadowed = "unknown", operation.attempts + 1, True
    operation.sender, operation.sent_at, operation.ended_at = ELSEWHERE, tx.now, tx.now
    operation.error = (
        "this ledger was put back or copied, and another may have sent it, perhaps under another operation id, "
        "so look for it by its arguments"
    )
    operations.save(tx.db, operation)
    tx.progress.sending.presume(operation.id)
    tx.record(
        events.Presumed(operation=operation.id, attempt=operation.attempts, tool=operation.tool, kind=operation.kind)
    )
    return moves.reconcile(operation.tool)


def _began(root: Run) -> float:
    """A schedule that was put back catches up on times for which it has already run."""
    due = DUE_AT.search(root.workflow_id) if root.progress.people.scheduled else None
    return min(root.created_at, datetime.fromisoformat(due[0]).timestamp()) if due else root.created_at
