"""Putting notifications in the outbox, in the transaction that makes them true. A worker delivers them."""

import secrets
import time
from collections.abc import Iterator, Sequence

from remit.ledger import Db, handoffs, incidents, outbox, publications, requests
from remit.ledger.handoffs import Custody
from remit.ledger.incidents import Incident
from remit.ledger.outbox import Channel, Notification
from remit.ledger.publications import Publication
from remit.ledger.requests import RISK_NAMES, Request
from remit.ledger.runs import Run
from remit.model.durations import ends
from remit.model.notifications import Email, NotificationBody, Notifications, is_address
from remit.model.settings import Role, Settings
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import TEMPORAL, is_among, roles_of, same_person
from remit.runtime.core.privacy import executors_screen
from remit.runtime.core.seats import roles_awaited, still_needed
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import patience


def of_request(tx: RunTransaction, request: Request) -> None:
    """Tells the role that is awaited now, and its fallback once the role's time has passed."""
    if tx.deps.project.settings.notifications is not None:
        for role in _awaited(request):
            _to_role(tx, request, role)


def remind(tx: RunTransaction, request: Request) -> None:
    if tx.deps.project.settings.notifications is not None:
        for role in _awaited(request):
            again = _notice(tx, request, role).model_copy(update={"event": "reminder", "overdue_role": role})
            _tell(tx, request, again)


def _awaited(request: Request) -> Sequence[str | None]:
    return roles_awaited(request.approvers, request.votes) if request.is_shared_task else [request.role]


def _notice(tx: RunTransaction, request: Request, asked: str | None) -> NotificationBody:
    top, its_contract = tx.lineage[-1]
    return NotificationBody(
        event="request",
        about=request.id,
        kind=request.kind,
        spec=request.spec,
        run=request.run_id,
        tool=request.tool,
        role=asked,
        deadline=request.deadline,
        top_run=top.id,
        subject=its_contract.title or top.spec,
        risk=RISK_NAMES[request.risk],
    )


def _to_role(tx: RunTransaction, request: Request, asked: str | None) -> None:
    notice = _notice(tx, request, asked)
    _tell(tx, request, notice)
    role = tx.deps.settings.roles.get(asked or "")
    if role and role.respond_within is not None and role.fallback:
        reminder = notice.model_copy(update={"event": "reminder", "role": role.fallback, "overdue_role": asked})
        _post(tx.deps, tx.db, reminder, max(tx.now, ends(role.respond_within, request.opened_at)))
    elif request.deadline is None and request.kind != "review":  # no expiry will bring it to anyone's notice
        reminder = notice.model_copy(update={"event": "reminder", "overdue_role": asked})
        _post(tx.deps, tx.db, reminder, request.opened_at + patience.of_spec(tx.contract, request.opened_at).late)


def _tell(tx: RunTransaction, request: Request, notice: NotificationBody) -> None:
    """The role or the people that are awaited, and whoever stands in for any of them."""
    seats = [seat for seat in still_needed(request.seats, request.votes) if seat.role == notice.role]
    named = [name for seat in seats for name in seat.people or ()]
    is_named = any(seat.people is not None for seat in seats)
    if is_named and not named:  # they are yet to be read
        return
    staff, barred = tx.deps.staff, tx.run.participants
    asked = [name for name in named or staff.settings.members(notice.role or "") if not is_among(name, barred)]
    people = tuple(dict.fromkeys([*asked * is_named, *staff.stand_ins(asked, tx.now)]))
    is_private = is_named and notice.role in executors_screen(tx.deps, [run for run, _ in tx.lineage]).people
    shown = notice.model_copy(update={"people": () if is_private else people})
    _post(tx.deps, tx.db, shown, tx.now, people, only=is_named)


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


def of_handoff(tx: RunTransaction, custody: Custody, run: Run) -> None:
    """Tells the role that has an open one. Open or accepted, there is a reminder once it is late."""
    if tx.deps.project.settings.notifications is None:
        return
    notice = NotificationBody(
        event="handoff",
        about=run.id,
        kind=str(run.exit),
        spec=run.spec,
        run=run.id,
        role=custody.role,
        since=custody.since,
        observed=run.executor.is_observed,
    )
    if custody.status == "open":
        _post(tx.deps, tx.db, notice, tx.now)
    allowed = patience.of_handoff(tx.deps.settings, tx.deps.contract(run.edition), custody)
    whom = {"role": allowed.fallback or custody.role, "overdue_role": custody.role}
    reminder = notice.model_copy(update={"event": "reminder", "kind": "handoff", **whom})
    _post(tx.deps, tx.db, reminder, max(tx.now, custody.since + allowed.late))


def of_end(tx: RunTransaction) -> None:
    """Tells whoever started a top run. A schedule is nobody, and a Temporal client has the workflow's result."""
    run = tx.run
    if run.parent_id is None and not same_person(run.principal, TEMPORAL):
        notice = NotificationBody(
            event="ended",
            about=run.id,
            spec=run.spec,
            run=run.id,
            person=run.principal,
            kind=str(run.exit),
            verification=run.verification,
            observed=run.executor.is_observed,
        )
        _post(tx.deps, tx.db, notice, tx.now)


def still_stands(db: Db, notice: NotificationBody) -> bool:
    """False once it has been dealt with, has expired, or has gone to another role."""
    if notice.event == "incident":
        incident = incidents.get(db, notice.about)
        return incident is not None and incident.acknowledged_at is None
    if notice.event == "ended":
        return True
    if notice.is_of_handoff:
        custody = handoffs.get(db, notice.about)
        if custody is None or not custody.is_ageing or notice.since not in (None, custody.since):
            return False
        return notice.event == "reminder" or (custody.status, custody.role) == ("open", notice.role)
    if notice.deadline is not None and time.time() >= notice.deadline:
        return False
    if notice.kind == "publication":
        publication = publications.get(db, notice.about)
        return publication is not None and publication.state == "waiting"
    request = requests.get(db, notice.about)
    return (
        request is not None and request.status == "open" and (notice.overdue_role or notice.role) in _awaited(request)
    )


def _post(
    deps: Dependencies, db: Db, notice: NotificationBody, due: float, people: Sequence[str] = (), *, only: bool = False
) -> None:
    """`people` are mailed besides the role or, with `only`, in its place."""
    configured = deps.project.settings.notifications
    if configured is None:
        return
    for channel, recipient in _recipients(configured, notice, deps.settings, people, only=only):
        name = f"ntf-{secrets.token_hex(12)}"
        outbox.add(db, Notification(id=name, channel=channel, recipient=recipient, notice=notice, at=due, due_at=due))


def _recipients(
    configured: Notifications, notice: NotificationBody, settings: Settings, people: Sequence[str], *, only: bool
) -> Iterator[tuple[Channel, str]]:
    roles = roles_of(settings, notice.person) if notice.person else (notice.role,)
    if configured.email and notice.event in configured.email.events:
        personal = [address for name in people for address in _addresses_of(name, configured.email, settings)]
        shared = settings.roles.get(notice.role or "", Role()).email or configured.email.operators
        theirs = dict.fromkeys(personal if only and personal else [*shared, *personal])
        for address in _addresses_of(notice.person, configured.email, settings) if notice.person else theirs:
            yield "email", address
    for name, webhook in configured.webhooks.items():
        if notice.event in webhook.events and (webhook.roles is None or any(role in webhook.roles for role in roles)):
            yield "webhook", name


def _addresses_of(person: str, email: Email, settings: Settings) -> tuple[str, ...]:
    """Their own if it is known, and otherwise those of the first of their roles that has any."""
    listed = [address for name, address in email.people.items() if same_person(name, person)]
    if listed or is_address(person):
        return (listed[0] if listed else person,)
    shared = [settings.roles[name].email for name in roles_of(settings, person) if settings.roles[name].email]
    own = [address for some in shared for address in some if same_person(address.partition("@")[0], person)]
    return tuple(own[:1]) or next(iter(shared), ())
