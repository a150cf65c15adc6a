"""Opening and closing requests to people."""

import secrets
from collections.abc import Sequence
from typing import Any, Literal

from remit.gate import with_defaults
from remit.language.vetting import too_few
from remit.ledger import requests
from remit.ledger.requests import RISKS, Kind, Request, Verb
from remit.model.base import Json, digest
from remit.model.contract import Approver
from remit.model.moves import Move
from remit.runtime.core.transaction import Edit
from remit.runtime.lifecycle import notifying

VERBS: dict[Kind, tuple[Verb, ...]] = {
    "approval": ("approve", "reject"),
    "judgement": ("approve", "reject"),
    "review": ("approve", "reject"),
    "question": ("answer",),
    "task": ("answer",),
    "unknown-outcome": ("happened", "did-not-happen"),
    "escalation": ("retry", "undo", "fail"),
}


def approval_digest(edit: Edit, tool: str, args: Json) -> str:
    """What an approval is for. Leaving an argument out, and giving it its default, are one call."""
    spec = edit.contract.tools.get(tool)
    return digest([edit.run.id, edit.run.version, tool, with_defaults(spec, args) if spec else args])


def ask(edit: Edit, kind: Kind, text: str, *, role: str | None, within: float | None, **details: Any) -> Request:
    request = Request(
        id=f"req-{secrets.token_hex(6)}",
        run_id=edit.run.id,
        root_id=edit.run.root_id,
        spec=edit.run.spec,
        kind=kind,
        role=role,
        opened_at=edit.now,
        deadline=None if within is None else edit.now + within,
        text=text + _shortage(edit, details.get("approvers", ())),
        **{"verbs": VERBS[kind], "risk": RISKS[edit.contract.risk], **details},
    )
    requests.add(edit.db, request)
    recorded = {"id", "kind", "role", "text", "deadline", "digest", "claim", "verbs", "input", "operation_id"}
    edit.record("request", **request.model_dump(include=recorded))
    notifying.of_request(edit, request)
    return request


def _shortage(edit: Edit, approvers: Sequence[Approver]) -> str:
    """`check` counts a role's members, but can't know which of them will start a run."""
    barred = [edit.run.principal, *edit.progress.involved]
    lack = not edit.progress.starter_unknown and too_few(approvers, edit.services.settings, barred)
    way_out = "Add members under `roles:`, or cancel the run and have someone else start it."
    return f" Nobody can approve this: {lack} who did not start or steer the run. {way_out}" if lack else ""


def awaiting(edit: Edit, request: Request) -> Move:
    assert request.deadline is not None
    if request.kind != "task":
        edit.run.state = "escalated"
    return Move(
        do="collect",
        summary=f"Waiting for {request.role or 'a person'}: {request.kind} {request.id}",
        wait=max(request.deadline - edit.now, 0.05),
        request=request.id,
    )


def close(
    edit: Edit, request: Request, status: Literal["decided", "expired", "void"], why: str = "", at: float | None = None
) -> None:
    request.status, request.closed_at = status, at or edit.now
    requests.save(edit.db, request)
    edit.record("request-closed", id=request.id, status=status, why=why)


def withdraw_requests(edit: Edit, why: str) -> list[Request]:
    """Voids the run's open requests, except about an unknown outcome, which must be settled whatever the run does."""
    voided = [
        request
        for request in requests.of_run(edit.db, edit.run.id)
        if request.status == "open" and request.kind != "unknown-outcome"
    ]
    for request in voided:
        close(edit, request, "void", why)
    edit.progress.task = None
    return voided
