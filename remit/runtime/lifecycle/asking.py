"""Opening and closing requests to people."""

import secrets
from collections.abc import Sequence
from typing import Any, Literal

from remit.gate import with_defaults
from remit.language.vetting import too_few
from remit.ledger import requests, wakeups
from remit.ledger.requests import RISKS, Kind, Request
from remit.model import events
from remit.model.base import Json, digest
from remit.model.contract import Approver
from remit.model.moves import Move
from remit.model.people import Verb
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import alarms, moves, notifying
from remit.runtime.lifecycle.state_machine import transition

SHORTEST_GRANT = 60  # seconds for which a yes can be used, however soon its request would have expired
REREAD_PEOPLE = 3600  # seconds
VERBS: dict[Kind, tuple[Verb, ...]] = {
    "approval": ("approve", "reject"),
    "judgement": ("approve", "reject"),
    "review": ("approve", "reject"),
    "question": ("answer",),
    "task": ("answer",),
    "unknown-outcome": ("happened", "did-not-happen"),
    "escalation": ("retry", "undo", "fail"),
}


def approval_digest(tx: RunTransaction, tool: str, args: Json) -> str:
    """What an approval is for. Leaving an argument out, and giving it its default, are one call."""
    spec = tx.contract.tools.get(tool)
    return digest([tx.run.id, tx.run.version, tool, with_defaults(spec, args) if spec else args])


def usable_until(tx: RunTransaction, approved_at: float) -> float:
    return approved_at + max(budgets.expiry(tx, "approval_seconds", approved_at), SHORTEST_GRANT)


def ask(
    tx: RunTransaction, kind: Kind, text: str, *, role: str | None, within: float | None, **details: Any
) -> Request:
    if kind == "escalation" and role in tx.contract.people:  # the move that waits for it reads who they are
        details["approvers"] = (Approver(role=role, people=()),)
        wakeups.add(tx.db, tx.run.id)
    request = Request(
        id=f"req-{secrets.token_hex(6)}",
        run_id=tx.run.id,
        root_id=tx.run.root_id,
        spec=tx.run.spec,
        kind=kind,
        role=role,
        opened_at=tx.now,
        deadline=None if within is None else tx.now + within,
        text=text + _shortage(tx, details.get("approvers", ()) if kind == "approval" else ()),
        **{"verbs": VERBS[kind], "risk": max(RISKS[contract.risk] for _, contract in tx.lineage), **details},
    )
    requests.add(tx.db, request)
    tx.record(events.Requested(**request.model_dump(include=set(events.Requested.model_fields))))
    notifying.of_request(tx, request)
    alarms.remind_later(tx, request)
    return request


def _shortage(tx: RunTransaction, approvers: Sequence[Approver]) -> str:
    """`check` counts a role's members, but can't know which of them will start a run."""
    barred = tx.run.participants
    lack = not tx.progress.people.starter_unknown and too_few(approvers, tx.deps.settings, barred)
    way_out = "Add members under `roles:`, or cancel the run and have someone else start it."
    return f" Nobody can approve this: {lack} who did not start or steer the run. {way_out}" if lack else ""


def await_role(tx: RunTransaction, request: Request, role: str | None) -> None:
    """Saves an open request whose votes have changed. If it now waits for another role, that is told."""
    awaited, request.role = request.role, role
    requests.save(tx.db, request)
    if role != awaited:
        notifying.of_request(tx, request)
        wakeups.add(tx.db, tx.run.id)  # so that Temporal names the role that is awaited now


def awaiting(tx: RunTransaction, request: Request) -> Move:
    assert request.deadline is not None
    if request.kind != "task":
        transition(tx, "person_needed")
    move = moves.collect(request, max(request.deadline - tx.now, 0.05))
    if not request.is_for_named_people:
        return move
    is_unread = any(seat.people == () for seat in request.approvers)
    return move.model_copy(update={"reads_people": True, "wait": min(move.wait, 0.05 if is_unread else REREAD_PEOPLE)})


def close(
    tx: RunTransaction,
    request: Request,
    status: Literal["decided", "expired", "void"],
    why: str = "",
    at: float | None = None,
) -> None:
    request.status, request.closed_at = status, at or tx.now
    requests.save(tx.db, request)
    tx.progress.alarms.remind(request.id, None)
    tx.record(events.RequestClosed(id=request.id, status=status, why=why))


def withdraw_requests(tx: RunTransaction, why: str) -> list[Request]:
    """Voids the run's open requests, except about an unknown outcome, which must be settled whatever the run does."""
    voided = [
        request
        for request in requests.of_run(tx.db, tx.run.id)
        if request.status == "open" and request.kind != "unknown-outcome"
    ]
    for request in voided:
        close(tx, request, "void", why)
    tx.progress.turns.work_under(None)
    tx.progress.batch.forget()
    return voided
