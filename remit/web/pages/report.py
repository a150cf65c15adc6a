"""The supervision figures, and the ledger's own for Prometheus."""

import time
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from remit.model.durations import DAY
from remit.reports.report import Report
from remit.reports.report_tables import as_csv, tables
from remit.service import reports
from remit.service.caller import Caller
from remit.web.logins import SignedIn
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(60, "Report", "/report", lambda caller: caller.operator or bool(reports.owned(caller)))
Days = Annotated[int, Query(ge=0, le=3650, description="How far back; 0 for all time.")]


@router.get("/report")
def report_page(request: Request, caller: SignedIn, days: Days = 30, detail: bool = False) -> Response:
    found = _report(caller, days)
    return render(request, "report.html", specs=found.by_spec, tables=tables(found), days=days, detail=detail)


@router.get("/report.csv")
def report_csv(caller: SignedIn, days: Days = 30) -> Response:
    download = {"content-disposition": 'attachment; filename="remit-report.csv"'}
    return Response(as_csv(_report(caller, days)), media_type="text/csv", headers=download)


@router.get("/metrics")
def metrics(request: Request, caller: SignedIn) -> Response:
    figures = reports.metrics(caller, request.app.state.settings.metrics_reader)
    return Response(figures, media_type="text/plain; version=0.0.4")


def _report(caller: Caller, days: int) -> Report:
    return reports.figures(caller, since=time.time() - days * DAY if days else 0)
