"""Putting notifications in the outbox, in the transaction that makes them true. A worker delivers them."""

import secrets
import time
from collections.abc import Iterator

from remit.ledger import Db, handoffs, incidents, outbox, publications, requests
from remit.ledger.handoffs import Custody
from remit.ledger.incidents import Incident
from remit.ledger.outbox import Channel, Notification
from remit.ledger.publications import Publication
from remit.ledger.requests import Request
from remit.model.notifications import NotificationBody, Notifications
from remit.model.settings import Role
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction


def of_request(tx: RunTransaction, request: Request) -> None:
    """Tells the role that is awaited now, and its fallback once the role's time has passed."""
    if tx.deps.project.settings.notifications is None:
        return
    notice = NotificationBody(
        event="request",
        about=request.id,
        kind=request.kind,
        spec=request.spec,
        run=request.run_id,
        tool=request.tool,
        role=request.role,
        deadline=request.deadline,
    )
    _post(tx.deps, tx.db, notice, tx.now)
    role = tx.deps.settings.roles.get(request.role or "")
    if role and role.respond_within is not None and role.fallback:
        reminder = notice.model_copy(update={"event": "reminder", "role": role.fallback, "overdue_role": request.role})
        _post(tx.deps, tx.db, reminder, max(tx.now, request.opened_at + role.respond_within))


def of_publication(deps: Dependencies, db: Db, asked: Publication) -> None:
    notice = NotificationBody(
        event="request", about=asked.id, kind="publication", spec=asked.spec, role=asked.role, deadline=asked.deadline
    )
    _post(deps, db, notice, asked.at)


def of_incident(deps: Dependencies, db: Db, incident: Incident) -> None:
    run = incident.run_id or None
    notice = NotificationBody(
        event="incident", about=incident.id, kind=incident.kind, spec=incident.spec, run=run, role=incident.owner
    )
    _post(deps, db, notice, incident.at)


def of_handoff(tx: RunTransaction, custody: Custody) -> None:
    run = tx.run
    notice = NotificationBody(
        event="handoff", about=run.id, kind=str(run.exit), spec=run.spec, run=run.id, role=custody.role
    )
    _post(tx.deps, tx.db, notice, tx.now)


def still_stands(db: Db, notice: NotificationBody) -> bool:
    """False once it has been dealt with, has expired, or has gone to another role."""
    if notice.event == "incident":
        incident = incidents.get(db, notice.about)
        return incident is not None and incident.acknowledged_at is None
    if notice.event == "handoff":
        custody = handoffs.get(db, notice.about)
        return custody is not None and (custody.status, custody.role) == ("open", notice.role)
    if notice.deadline is not None and time.time() >= notice.deadline:
        return False
    if notice.kind == "publication":
        publication = publications.get(db, notice.about)
        return publication is not None and publication.state == "waiting"
    request = requests.get(db, notice.about)
    return request is not None and (request.status, request.role) == ("open", notice.overdue_role or notice.role)


def _post(deps: Dependencies, db: Db, notice: NotificationBody, due: float) -> None:
    configured = deps.project.settings.notifications
    if configured is None:
        return
    role = deps.settings.roles.get(notice.role or "", Role())
    for channel, recipient in _recipients(configured, notice, role):
        name = f"ntf-{secrets.token_hex(12)}"
        outbox.add(db, Notification(id=name, channel=channel, recipient=recipient, notice=notice, at=due, due_at=due))


def _recipients(configured: Notifications, notice: NotificationBody, role: Role) -> Iterator[tuple[Channel, str]]:
    if configured.email and notice.event in configured.email.events:
        for address in role.email or configured.email.operators:
            yield "email", address
    for name, webhook in configured.webhooks.items():
        if notice.event in webhook.events and (webhook.roles is None or notice.role in webhook.roles):
            yield "webhook", name
