"""Reporting incidents, and the suspensions that they can set off."""

import secrets
from typing import Literal

from remit.ledger import incidents, record, suspensions
from remit.ledger.incidents import Incident
from remit.ledger.suspensions import Suspension
from remit.runtime.edit import Edit

Kind = Literal["forbidden action", "broken invariant", "duplicate", "failed undo", "unattended handoff"]


def report(edit: Edit, kind: Kind, text: str) -> None:
    incident = Incident(
        id=f"inc-{secrets.token_hex(6)}",
        run_id=edit.run.id,
        spec=edit.run.spec,
        kind=kind,
        text=text,
        owner=edit.contract.owner,
        at=edit.now,
    )
    incidents.add(edit.db, incident)
    edit.record("incident", id=incident.id, kind=kind, text=text)
    if kind in edit.services.settings.suspend_on:
        suspend_spec(edit, kind)


def suspend_spec(edit: Edit, reason: str) -> None:
    suspension = Suspension(scope=f"spec {edit.run.spec}", by=f"run {edit.run.id}", reason=reason, at=edit.now)
    if suspensions.add_new(edit.db, suspension):
        record.append_to_project(edit.db, edit.services.ledger.signer, "suspended", suspension.model_dump())
