"""Requests to publish, incidents, the kill switch and dockets."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError
from remit.reports.docket_text import sections
from remit.runtime.lifecycle import incidents
from remit.web import catalogue, governing
from remit.web.desk import AnyonesDesk, Desk
from remit.web.forms import Typed, order_of
from remit.web.governing import Switch
from remit.web.orders import Decide
from remit.web.problems import status_of
from remit.web.rendering import Nav, render

# Routers are tried by their modules' names, so `/requests/pub-...` is matched here before a run's request is.
router = APIRouter()
NAV = Nav(40, "Incidents", "/incidents")
LISTED = 100


@router.get("/requests/pub-{suffix}")
def publication_page(request: Request, desk: AnyonesDesk, suffix: str) -> Response:
    return render(request, "new_version.html", **_publication(desk, suffix))


@router.post("/requests/pub-{suffix}")
def decide_publication_on_page(request: Request, desk: AnyonesDesk, suffix: str, typed: Typed) -> Response:
    shown = _publication(desk, suffix)
    try:
        found = governing.decide(desk, suffix, order_of(Decide, verb=typed.get("verb"), text=typed.get("text") or None))
    except RemitError as error:
        return render(request, "new_version.html", status=status_of(error), error=error, typed=typed, **shown)
    return RedirectResponse(f"/requests/{found.id}", 303)


@router.get("/specs/{spec}/docket")
def docket_page(request: Request, desk: AnyonesDesk, spec: str) -> Response:
    docket = governing.docket(desk, spec)
    return render(request, "docket.html", docket=docket, sections=sections(docket))


@router.get("/incidents")
def incidents_page(request: Request, desk: AnyonesDesk, acknowledged: bool = False) -> Response:
    specs = catalogue.summaries(desk)
    return render(
        request,
        "incidents.html",
        incidents=governing.own_incidents(desk, only_open=not acknowledged, limit=LISTED),
        acknowledged=acknowledged,
        suspensions=governing.visible_suspensions(desk),
        specs=[spec.name for spec in specs],
        owned=[f"spec {spec.name}" for spec in specs if spec.owner in desk.roles],
        tools=desk.deps.tools.effects,
    )


@router.post("/incidents/{incident}")
def acknowledge_on_page(desk: AnyonesDesk, incident: str, typed: Typed) -> Response:
    incidents.acknowledge(desk.deps, incident, desk.actor, typed.get("reason", ""))
    return RedirectResponse("/incidents", 303)


@router.post("/suspend")
def suspend_on_page(desk: AnyonesDesk, typed: Typed) -> Response:
    governing.suspend(desk, _switch(typed))
    return RedirectResponse("/incidents", 303)


@router.post("/resume")
def resume_on_page(desk: AnyonesDesk, typed: Typed) -> Response:
    governing.resume(desk, _switch(typed))
    return RedirectResponse("/incidents", 303)


def _switch(typed: dict[str, str]) -> Switch:
    kind, _, name = typed.get("scope", "").partition(" ")
    named = {kind: name} if kind in ("spec", "tool") else {}
    return order_of(Switch, all=kind == "everything", reason=typed.get("reason", ""), **named)


def _publication(desk: Desk, suffix: str) -> dict[str, Any]:
    found = governing.publication(desk, suffix)
    return {"item": desk.publication_item(found), "publication": found, "edits": governing.edited_lines(desk, found)}
