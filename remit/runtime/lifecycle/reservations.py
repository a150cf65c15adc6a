"""What an operation holds between its allow and its outcome: its leases, and its share of each limit."""

import uuid

from remit.ledger import leases, meters, operations, requests
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.model.failure import response_to
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import ask


def operation_id(deps: Dependencies, run_id: str, serial: int) -> str:
    """The same for every attempt, so that a destination can recognise a resend."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"remit:{deps.ledger.id}/{run_id}/{serial}"))


def release(tx: RunTransaction, operation: Operation) -> None:
    """For an operation that is not in doubt. One that happened keeps its charges, even if it is undone later."""
    sending = tx.progress.sending_of(operation.id)
    if sending and (operation.kind, operation.outcome) == ("effect", "committed") and tx.progress.checks.held:
        sending.keep_leases_of(operation.id)  # or what another run did meanwhile would pass for its own doing
    elif operation.kind != "read":
        leases.release(tx.db, operation.id)
    if operation.outcome in (None, "refused"):  # a limit that was first stated after its allow has charged it too
        meters.refund(tx.db, operation.id, operation.tool)
        operation.charged = False
    operation.allowed_until = None
    operations.save(tx.db, operation)


def end_check(tx: RunTransaction) -> None:
    if tx.progress.sending.checking is not None:
        leases.release(tx.db, tx.progress.sending.checking)
        tx.progress.sending.keep_leases_of(None)


def release_reservations(tx: RunTransaction) -> None:
    """The run is leaving its current operation. If that may have happened, it keeps its holds until a person says."""
    end_check(tx)
    held = tx.progress.sending.leave()
    if held is None:
        return
    operation = operations.get(tx.db, held)
    if operation is not None and operation.outcome == "unknown" and operation.kind != "read":
        ask_outcome(tx, operation)
        return
    leases.release(tx.db, held)
    if operation is not None:
        release(tx, operation)


def sender_of(tx: RunTransaction, operation: Operation) -> str:
    return "agent" if pinned_tool(tx.deps, operation).in_agent and operation.kind != "undo" else "worker"


def ask_outcome(tx: RunTransaction, operation: Operation) -> Request:
    already = requests.open_about(tx.db, operation.id)
    if already is not None:
        return already
    if operation.error is None:
        operation.error = f"its {sender_of(tx, operation)} never reported back"
        operations.save(tx.db, operation, ["error"])
    what = f"the undo of {operation.tool}" if operation.kind == "undo" else operation.tool
    # A person who finds nothing at the destination must know that it may yet arrive.
    caution = "" if operation.ended_at else " The call may still be running, and a no counts only once it has ended."
    if tx.run.executor.is_session and operation.kind != "undo":
        caution += " After a no, it is made only if its agent asks for it again."
    return ask(
        tx,
        "unknown-outcome",
        f"Did {what} happen? Remit can't tell: {operation.error}. Its operation id is {operation.id}.{caution}",
        role=response_to(tx.contract.failure, "unknown outcome").role or tx.contract.owner,
        within=None,
        operation_id=operation.id,
        tool=operation.tool,
        args=operation.args,
        reversible=operation.reversible,
    )
