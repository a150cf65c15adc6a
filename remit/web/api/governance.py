"""Versions, suspensions, incidents and dockets."""

from typing import Annotated

from fastapi import APIRouter, Query

from remit.reports.docket import Docket
from remit.service import incidents, reports, specs, suspensions
from remit.service.incidents import IncidentView
from remit.service.search import Filter
from remit.service.specs import PublicationView
from remit.service.suspensions import SuspensionView
from remit.web.inputs import Limit, Remark, Switch, Words
from remit.web.logins import SignedIn

router = APIRouter(tags=["governance"])


@router.get("/specs/{spec}/versions")
def list_versions(caller: SignedIn, spec: str) -> list[PublicationView]:
    """Newest first."""
    return specs.versions(caller, spec)


@router.post("/specs/{spec}/versions/{version}/restore")
def restore_version(caller: SignedIn, spec: str, version: str) -> PublicationView:
    """One that is wider than the active version waits for approval."""
    return specs.restore(caller, spec, version)


@router.post("/specs/{spec}/retire")
def retire_version(caller: SignedIn, spec: str, body: Remark) -> PublicationView:
    return specs.retire(caller, spec, body.reason)


@router.get("/specs/{spec}/docket")
def show_docket(caller: SignedIn, spec: str) -> Docket:
    return reports.docket(caller, spec)


@router.get("/suspensions")
def list_suspensions(caller: SignedIn) -> list[SuspensionView]:
    return suspensions.in_force(caller)


@router.post("/suspend")
def suspend(caller: SignedIn, body: Switch) -> SuspensionView:
    return suspensions.suspend(caller, body.spec, body.tool, body.all, body.reason)


@router.post("/resume")
def resume(caller: SignedIn, body: Switch) -> list[SuspensionView]:
    """Returns the suspensions that remain."""
    return suspensions.resume(caller, body.spec, body.tool, body.all, body.reason)


@router.get("/incidents")
def list_incidents(
    caller: SignedIn,
    with_old: Annotated[bool, Query(alias="all", description="Also those that were acknowledged.")] = False,
    q: Words = "",
    limit: Limit = 50,
) -> list[IncidentView]:
    """Those of the specs that the caller owns, newest first."""
    return incidents.newest(caller, only=Filter(q), only_open=not with_old, limit=limit)


@router.post("/incidents/{incident}/acknowledge")
def acknowledge_incident(caller: SignedIn, incident: str, body: Remark) -> IncidentView:
    return incidents.acknowledge(caller, incident, body.reason)
