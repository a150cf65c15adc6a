"""The list of runs, and the page of one."""

import asyncio
import math
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request
from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from remit.analysis.graph_svg import svg
from remit.errors import RemitError, UsageError
from remit.model.moves import State
from remit.service import handoffs, migrations, retries, runs, specs
from remit.service.caller import Caller
from remit.service.request_overview import own_decision
from remit.service.run_overview import run_overview
from remit.web.confirming import confirmation
from remit.web.filters import Choice, Narrowed
from remit.web.forms import Typed, changed_inputs, input_fields
from remit.web.inputs import LARGEST_NUMBER, Amend, Cursor, HandOff, Retry
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(20, "Runs", "/runs")
PAGE = 30
LAST_DAY = date(9999, 1, 1)  # which still has a day after it
Upto = Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)]


@router.get("/runs")
def runs_page(
    request: Request,
    caller: SignedIn,
    only: Narrowed,
    state: State | Literal["cancelled"] | None = None,
    since: Choice = "",
    until: Choice = "",
    cursor: Cursor = None,
) -> Response:
    zone = ZoneInfo(caller.settings.timezone)
    page = runs.page(
        caller,
        spec=only.spec,
        state=state,
        words=only.words,
        started=(_midnight(since, zone) if since else 0, _midnight(until, zone, days_on=1) if until else math.inf),
        as_shown=True,
        cursor=cursor,
        limit=PAGE,
        children=state is not None,
    )
    titles = {run.id: runs.contract(caller, run.id).title for run in page.items}
    narrowed: dict[str, Any] = {
        "only": only,
        "state": state,
        "since": since,
        "until": until,
        "specs": specs.titles(caller),
    }
    return render(request, "runs.html", page=page, titles=titles, **narrowed)


def _midnight(day: str, zone: ZoneInfo, days_on: int = 0) -> float:
    try:
        return datetime.combine(min(date.fromisoformat(day), LAST_DAY) + timedelta(days_on), time(), zone).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"`{day}` is not a date", help="write it as 2040-01-31") from None


@router.get("/runs/{run}")
def run_page(
    request: Request, caller: SignedIn, run: str, upto: Upto = None, check: bool = False, decided: str = ""
) -> Response:
    return render(
        request, "run.html", **_gather(caller, run, upto=upto, check=check), decided=own_decision(caller, decided)
    )


@router.post("/runs/{run}/cancel")
async def cancel_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    try:
        await asyncio.to_thread(runs.steerable, caller, run)
        if "undo" in typed and (
            asked := await confirmation(request, caller, run, typed, undoes=True, back=f"/runs/{run}")
        ):
            return asked
        await runs.cancel(caller, run, undo="undo" in typed)
    except RemitError as error:
        return await asyncio.to_thread(_refused, request, error, caller, run, typed)
    return RedirectResponse(f"/runs/{run}", 303)


@router.post("/runs/{run}/amend")
async def amend_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    fields = (await asyncio.to_thread(_gather, caller, run))["fields"]
    try:
        await runs.amend(caller, run, Amend.from_form(inputs=changed_inputs(fields, typed)).inputs)
    except RemitError as error:
        return await asyncio.to_thread(_refused, request, error, caller, run, typed)
    return RedirectResponse(f"/runs/{run}", 303)


@router.post("/runs/{run}/retry")
async def retry_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    fields = (await asyncio.to_thread(_gather, caller, run))["fields"]
    try:
        inputs = Retry.from_form(inputs=changed_inputs(fields, typed)).inputs
        return RedirectResponse(f"/runs/{await retries.retry(caller, run, inputs)}", 303)
    except RemitError as error:
        return await asyncio.to_thread(_refused, request, error, caller, run, typed)


@router.post("/runs/{run}/migrate")
async def migrate_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    try:
        await migrations.migrate(caller, run)
    except RemitError as error:
        return await asyncio.to_thread(_refused, request, error, caller, run, typed)
    return RedirectResponse(f"/runs/{run}", 303)


@router.post("/runs/{run}/handoff")
def hand_off_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    try:
        body = HandOff.from_form(**{name: typed.get(name) or None for name in HandOff.model_fields})
        handoffs.respond(caller, run, **dict(body))
    except RemitError as error:
        return _refused(request, error, caller, run, typed)
    return RedirectResponse(f"/runs/{run}" if body.verb in ("accept", "done") else "/", 303)


def _refused(request: Request, error: RemitError, caller: Caller, run: str, typed: dict[str, str]) -> Response:
    return form_again(request, error, "run.html", typed, **_gather(caller, run))


def _gather(caller: Caller, run_id: str, *, upto: int | None = None, check: bool = False) -> dict[str, Any]:
    shown = run_overview(caller, run_id, upto=upto, check=check)
    run, contract = shown["run"], shown["contract"]
    labels = {step.position: step.label for step in run.steps}  # an earlier try's version may have had more steps
    return shown | {
        "fields": input_fields(contract.inputs, run.inputs),
        "label": lambda position: labels.get(position, position),
        "titles": {member.name: member.title for member in shown["family"]},
        "roles": list(caller.settings.roles),
        "graph": Markup(svg(contract, {member.name: member for member in shown["family"]}, shown["progress"].steps)),
    }
