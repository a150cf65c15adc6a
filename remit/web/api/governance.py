"""Versions, suspensions, incidents and dockets."""

from typing import Annotated

from fastapi import APIRouter, Query

from remit.governance import publication_views, publishing
from remit.governance.publication_views import PublicationView
from remit.ledger.incidents import Incident
from remit.ledger.suspensions import Suspension
from remit.reports.docket import Docket
from remit.runtime.lifecycle import incidents
from remit.web import governing
from remit.web.desk import AnyonesDesk
from remit.web.governing import Remark, Switch
from remit.web.orders import Decide
from remit.web.parameters import Limit
from remit.web.reader import InboxItem

# Routers are tried by their modules' names, so `/requests/pub-...` is matched here before a run's request is.
router = APIRouter(tags=["governance"])


@router.get("/requests/pub-{suffix}")
def show_request_to_publish(desk: AnyonesDesk, suffix: str) -> InboxItem:
    return desk.publication_item(governing.publication(desk, suffix))


@router.post("/requests/pub-{suffix}/decision")
def decide_request_to_publish(desk: AnyonesDesk, suffix: str, order: Decide) -> PublicationView:
    return publication_views.shown(desk.deps, governing.decide(desk, suffix, order))


@router.get("/specs/{spec}/versions")
def list_versions(desk: AnyonesDesk, spec: str) -> list[PublicationView]:
    """Newest first."""
    return publication_views.versions(desk.deps, desk.family(spec)[0].name)


@router.post("/specs/{spec}/versions/{version}/restore")
def restore_version(desk: AnyonesDesk, spec: str, version: str) -> PublicationView:
    """One that is wider than the active version waits for approval."""
    governing.check_owner(desk, spec)
    return publication_views.shown(desk.deps, publishing.restore(desk.deps, spec, version, desk.actor))


@router.post("/specs/{spec}/retire")
def retire_version(desk: AnyonesDesk, spec: str, order: Remark) -> PublicationView:
    governing.check_owner(desk, spec)
    return publication_views.shown(desk.deps, publishing.retire(desk.deps, spec, desk.actor, order.reason))


@router.get("/specs/{spec}/docket")
def show_docket(desk: AnyonesDesk, spec: str) -> Docket:
    return governing.docket(desk, spec)


@router.get("/suspensions")
def list_suspensions(desk: AnyonesDesk) -> list[Suspension]:
    return governing.visible_suspensions(desk)


@router.post("/suspend")
def suspend(desk: AnyonesDesk, order: Switch) -> Suspension:
    return governing.suspend(desk, order)


@router.post("/resume")
def resume(desk: AnyonesDesk, order: Switch) -> list[Suspension]:
    """Returns the suspensions that remain."""
    return governing.resume(desk, order)


@router.get("/incidents")
def list_incidents(
    desk: AnyonesDesk,
    with_old: Annotated[bool, Query(alias="all", description="Also those that were acknowledged.")] = False,
    limit: Limit = 50,
) -> list[Incident]:
    """Those of the specs that the caller owns, newest first."""
    return governing.own_incidents(desk, only_open=not with_old, limit=limit)


@router.post("/incidents/{incident}/acknowledge")
def acknowledge_incident(desk: AnyonesDesk, incident: str, order: Remark) -> Incident:
    return incidents.acknowledge(desk.deps, incident, desk.actor, order.reason)
