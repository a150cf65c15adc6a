"""The supervision figures: of every spec for an operator, and of their own for a spec's owner."""

import time
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from remit.errors import InvalidProject, NotAllowed
from remit.ledger.figures import Selection
from remit.model.contract import DAY
from remit.model.progress import Actor
from remit.reports.report import Report, report
from remit.reports.report_tables import as_csv, tables
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import is_member
from remit.web.desk import AnyonesDesk, Desk
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(60, "Report", "/report", also_for=lambda deps, actor: bool(_owned(deps, actor)), operators_only=True)
Days = Annotated[int, Query(ge=0, le=3650, description="How far back; 0 for all time.")]


@router.get("/report")
def report_page(request: Request, desk: AnyonesDesk, days: Days = 30) -> Response:
    found = _report(desk, days)
    return render(request, "report.html", runs=found.total.runs, tables=tables(found), days=days)


@router.get("/report.csv")
def report_csv(desk: AnyonesDesk, days: Days = 30) -> Response:
    download = {"content-disposition": 'attachment; filename="remit-report.csv"'}
    return Response(as_csv(_report(desk, days)), media_type="text/csv", headers=download)


def _report(desk: Desk, days: int) -> Report:
    specs = None if desk.actor.operator else _owned(desk.deps, desk.actor)
    if specs == []:
        raise NotAllowed("the report is for operators and the owners of specs")
    return report(desk.deps.ledger, Selection(since=time.time() - days * DAY if days else 0, specs=specs))


def _owned(deps: Dependencies, actor: Actor) -> list[str]:
    owned = []
    for name in deps.project.spec_names():
        try:
            owner = deps.project.contract(name).owner
        except InvalidProject:
            continue  # until it compiles, nobody is known to own it
        if owner is not None and is_member(deps.settings, actor.name, owner):
            owned.append(name)
    return owned
