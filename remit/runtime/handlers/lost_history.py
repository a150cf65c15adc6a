"""Runs that may have gone further than this ledger knows, because it is a copy or an older one."""

import re
from datetime import datetime

from remit.ledger import home, operations
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.moves import Move, Ticket
from remit.runtime.core.attempt import Tick
from remit.runtime.core.dependencies import Services
from remit.runtime.core.transaction import Edit, editing

ELSEWHERE = "another copy"  # the sender of an attempt that this ledger did not make
DUE_AT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")  # which Temporal adds to a scheduled workflow's id


def note_workflow_ahead(services: Services, ticket: Ticket) -> Run:
    """Only the ledger gives out ticks, so a workflow with a later one has seen a later ledger."""
    with editing(services, ticket.run) as edit:
        if ticket.tick > edit.run.tick:
            edit.progress.is_behind = True
            edit.record("ledger-behind", tick=edit.run.tick, workflow_tick=ticket.tick)
    return edit.run


def may_have_gone(tick: Tick, edit: Edit, operation: Operation) -> bool:
    """Whether the call must be looked up or asked about first. One that is in doubt already is settled as any other."""
    if operation.kind == "read" or operation.outcome == "unknown" or edit.progress.presumed == operation.id:
        return False
    line = [edit.run, *(above for above, _ in tick.ancestors)]
    return any(run.progress.is_behind for run in line) or _began(line[-1]) < home.provenance(edit.db).replaced_at


def presume_sent(edit: Edit, operation: Operation) -> Move:
    """Shadowed, since the other copy may have given the call another id: a lookup that finds nothing proves nothing."""
    operation.outcome, operation.attempts, operation.shadowed = "unknown", operation.attempts + 1, True
    operation.sender, operation.sent_at, operation.ended_at = ELSEWHERE, edit.now, edit.now
    operation.error = "this ledger was put back or copied, and another may have sent it"
    operations.save(edit.db, operation)
    edit.progress.in_doubt, edit.progress.presumed = True, operation.id
    edit.record(
        "presumed", operation=operation.id, attempt=operation.attempts, tool=operation.tool, kind=operation.kind
    )
    return Move(do="reconcile", summary=f"Find out whether {operation.tool} happened")


def _began(root: Run) -> float:
    """A schedule that was put back catches up on times for which it has already run."""
    due = DUE_AT.search(root.workflow_id) if root.progress.scheduled else None
    return min(root.created_at, datetime.fromisoformat(due[0]).timestamp()) if due else root.created_at
