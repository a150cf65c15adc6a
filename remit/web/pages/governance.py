"""Incidents, the kill switch and dockets."""

from typing import get_args

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.model.settings import IncidentKind
from remit.reports.docket_text import sections
from remit.service import incidents, reports, specs, suspensions
from remit.web.filters import Narrowed
from remit.web.forms import Typed
from remit.web.inputs import Switch
from remit.web.logins import SignedIn
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(40, "Incidents", "/incidents")
LISTED = 30


@router.get("/specs/{spec}/docket")
def docket_page(request: Request, caller: SignedIn, spec: str) -> Response:
    docket = reports.docket(caller, spec)
    return render(request, "docket.html", docket=docket, sections=sections(docket))


@router.get("/incidents")
def incidents_page(
    request: Request, caller: SignedIn, only: Narrowed, acknowledged: bool = False, before: str = ""
) -> Response:
    visible = specs.summaries(caller)
    found = incidents.newest(caller, only=only, only_open=not acknowledged, before=before, limit=LISTED + 1)
    return render(
        request,
        "incidents.html",
        incidents=found[:LISTED],
        has_more=len(found) > LISTED,
        only=only,
        titles={spec.name: spec.title or spec.name for spec in visible},
        kinds={kind: kind for kind in get_args(IncidentKind)},
        switched=suspensions.history(caller),
        acknowledged=acknowledged,
        suspensions=suspensions.in_force(caller),
        specs=[spec.name for spec in visible],
        owned=[f"spec {spec.name}" for spec in visible if spec.owner in caller.roles],
        tools=caller.deps.tools.effects,
    )


@router.post("/incidents/{incident}")
def acknowledge_on_page(caller: SignedIn, incident: str, typed: Typed) -> Response:
    incidents.acknowledge(caller, incident, typed.get("reason", ""))
    return RedirectResponse("/incidents", 303)


@router.post("/suspend")
def suspend_on_page(caller: SignedIn, typed: Typed) -> Response:
    suspensions.suspend(caller, *_switch(typed))
    return RedirectResponse("/incidents", 303)


@router.post("/resume")
def resume_on_page(caller: SignedIn, typed: Typed) -> Response:
    suspensions.resume(caller, *_switch(typed))
    return RedirectResponse("/incidents", 303)


def _switch(typed: dict[str, str]) -> tuple[str | None, str | None, bool, str]:
    kind, _, name = typed.get("scope", "").partition(" ")
    named = {kind: name} if kind in ("spec", "tool") else {}
    switch = Switch.from_form(all=kind == "everything", reason=typed.get("reason", ""), **named)
    return switch.spec, switch.tool, switch.all, switch.reason
