"""Reporting incidents, and the suspensions that they can set off."""

import secrets
import time
from collections.abc import Iterable

from remit.errors import NotAllowed, NotFound, RemitError
from remit.ledger import Db, contracts, incidents, record, suspensions
from remit.ledger.database import lock
from remit.ledger.incidents import Incident
from remit.ledger.suspensions import Suspension
from remit.model import events
from remit.model.base import Json, digest
from remit.model.moves import AdmitInput
from remit.model.people import Actor, check_text
from remit.model.settings import IncidentKind, Settings
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import is_member
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import notifying

LONGEST_REASON = 500  # characters


def report(
    tx: RunTransaction, kind: IncidentKind, text: str, *, owner: str | None = None, once: str | None = None
) -> None:
    """`once` is an id from `id_for`. With it, nothing is done if that incident exists."""
    incident = Incident(
        id=once or _new_id(),
        run_id=tx.run.id,
        spec=tx.run.spec,
        kind=kind,
        text=text,
        owner=owner or tx.contract.owner,
        at=tx.now,
    )
    if not incidents.add_new(tx.db, incident):
        return
    tx.record(events.IncidentReported(id=incident.id, kind=kind, text=text))
    notifying.of_incident(tx.deps, tx.db, incident)
    if kind in tx.deps.settings.suspend_on:
        suspend_spec(tx, kind)


def report_of_schedule(deps: Dependencies, db: Db, spec: str, kind: str, text: str) -> bool:
    """It belongs to no run. False if one of its kind is still open, so that a busy schedule floods nobody."""
    lock(db, f"schedule incident {spec}")
    if any(earlier.kind == kind for earlier in incidents.newest(db, spec=spec, only_open=True)):
        return False
    contract = deps.in_force(spec)
    owner = contract.owner if contract else None
    incident = Incident(id=_new_id(), run_id="", spec=spec, kind=kind, text=text, owner=owner, at=time.time())
    incidents.add(db, incident)
    record.append_to_project(
        db, deps.ledger.signer, events.ScheduleIncident(id=incident.id, spec=spec, kind=kind, text=text)
    )
    notifying.of_incident(deps, db, incident)
    return True


def report_refused_start(deps: Dependencies, admit_input: AdmitInput, refusal: RemitError) -> None:
    """A client hears of its own refusal, but nobody watches a schedule's."""
    if admit_input.workflow_id.startswith(f"{deps.schedule_id(admit_input.spec)}-"):
        text = f"a start under its schedule was refused: {refusal.message[:LONGEST_REASON]}"
        if admit_input.origin == "client":
            text += ". It was not due by the spec's `schedule:`; if you changed that, run `remit schedule sync`"
        with deps.ledger.writing() as db:
            if contracts.has_spec(db, admit_input.spec):
                report_of_schedule(deps, db, admit_input.spec, "refused start", text)


def suspend_spec(tx: RunTransaction, reason: str) -> None:
    suspension = Suspension(scope=f"spec {tx.run.spec}", by=f"run {tx.run.id}", reason=reason, at=tx.now)
    if suspensions.add_new(tx.db, suspension):
        record.append_to_project(tx.db, tx.deps.ledger.signer, events.Suspended(**dict(suspension)))


def is_for(settings: Settings, incident: Incident, actor: Actor) -> bool:
    """An incident goes to its spec's owner. An operator may always act, so that none is stranded."""
    return actor.operator or (incident.owner is not None and is_member(settings, actor.name, incident.owner))


def acknowledge(deps: Dependencies, incident_id: str, actor: Actor, note: str = "") -> Incident:
    """Says that a person has it in hand. It lifts no suspension."""
    check_text(note)
    with deps.ledger.writing() as db:
        incident = incidents.get(db, incident_id, lock=True) if incident_id.isprintable() else None
        if incident is None or not is_for(deps.settings, incident, actor):
            raise NotFound("there is no such incident, or it is not yours", help="`remit incidents` lists them")
        if incident.acknowledged_by is not None:
            raise NotAllowed(f"{incident.acknowledged_by} has acknowledged it already")
        _take(deps, db, incident, actor, note)
        return incident


def settle_unattended(tx: RunTransaction, run_ids: Iterable[str], actor: Actor, note: str) -> None:
    """The handoff of these tries of a run has been seen to."""
    for run_id in run_ids:
        for found in incidents.newest(tx.db, run_id=run_id, only_open=True):
            incident = incidents.get(tx.db, found.id, lock=True)
            if incident and incident.kind == "unattended handoff" and incident.acknowledged_by is None:
                _take(tx.deps, tx.db, incident, actor, note)


def id_for(*about: Json) -> str:
    return f"inc-{digest(about)[:12]}"


def _take(deps: Dependencies, db: Db, incident: Incident, actor: Actor, note: str) -> None:
    incident.acknowledged_by, incident.acknowledged_at, incident.note = actor.name, time.time(), note or None
    incidents.save(db, incident)
    taken = events.IncidentAcknowledged(id=incident.id, run=incident.run_id, person=actor, note=note)
    record.append_to_project(db, deps.ledger.signer, taken)


def _new_id() -> str:
    return f"inc-{secrets.token_hex(6)}"
