"""The list of runs, and the page of one."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Query, Request
from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from remit.analysis.graph_svg import svg
from remit.errors import RemitError
from remit.ledger import Db, incidents, operations, record, runs, suspensions
from remit.ledger.runs import Run
from remit.model.contract import Contract
from remit.model.moves import State
from remit.runtime.commands import handoffs
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.published import stored_family
from remit.runtime.core.usage import limits_left
from remit.runtime.handlers.briefing import brief
from remit.runtime.views import event_view
from remit.web.desk import AnyonesDesk, Desk
from remit.web.forms import Typed, changed, input_fields, order_of
from remit.web.orders import Amend, Cancel, HandOff
from remit.web.parameters import LARGEST_NUMBER, Cursor
from remit.web.problems import status_of
from remit.web.reader import RunDetail
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(20, "Runs", "/runs")
PAGE = 30
TRACE = 150  # entries on one page
LISTED = 50  # children, effects and incidents


class Meter(NamedTuple):
    name: str
    used: float | None  # None: unknown
    allowed: float
    unit: str = ""


@router.get("/runs")
def runs_page(
    request: Request, desk: AnyonesDesk, spec: str | None = None, state: State | None = None, cursor: Cursor = None
) -> Response:
    page = desk.runs(spec=spec, state=state, cursor=cursor, limit=PAGE)
    return render(request, "runs.html", page=page, spec=spec, state=state)


@router.get("/runs/{run}")
def run_page(
    request: Request,
    desk: AnyonesDesk,
    run: str,
    upto: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)] = None,
    check: bool = False,
    done: str = "",
) -> Response:
    return render(request, "run.html", **_gather(desk, run, upto=upto, check=check), done=done)


@router.post("/runs/{run}/cancel")
async def cancel_on_page(request: Request, desk: AnyonesDesk, run: str, typed: Typed) -> Response:
    return await _act(request, desk, run, typed, lambda: desk.cancel(run, Cancel(undo="undo" in typed)))


@router.post("/runs/{run}/amend")
async def amend_on_page(request: Request, desk: AnyonesDesk, run: str, typed: Typed) -> Response:
    fields = (await asyncio.to_thread(_gather, desk, run))["fields"]
    edits = changed(fields, typed)
    return await _act(request, desk, run, typed, lambda: desk.amend(run, order_of(Amend, inputs=edits)))


@router.post("/runs/{run}/handoff")
async def hand_off_on_page(request: Request, desk: AnyonesDesk, run: str, typed: Typed) -> Response:
    given = {name: typed.get(name) or None for name in ("verb", "to", "note")}
    then = None if given["verb"] == "accept" else "/"
    return await _act(request, desk, run, typed, lambda: desk.hand_off(run, order_of(HandOff, **given)), then)


async def _act(
    request: Request,
    desk: Desk,
    run: str,
    typed: dict[str, str],
    action: Callable[[], Awaitable[object]],
    then: str | None = None,
) -> Response:
    try:
        await action()
    except RemitError as error:
        shown = await asyncio.to_thread(_gather, desk, run)
        return render(request, "run.html", status=status_of(error), error=error, typed=typed, done="", **shown)
    return RedirectResponse(then or f"/runs/{run}", 303)


def _gather(desk: Desk, run_id: str, *, upto: int | None = None, check: bool = False) -> dict[str, Any]:
    deps = desk.deps
    with deps.ledger.reading() as db:
        run = desk.run(db, run_id)
        view, family = desk.detail(db, run), stored_family(deps, db, run.edition)
        contract, veil = family[0], desk.veil(db, run)
        entered = record.entries(db, run.id, kinds=["entry"])
        effects = [found for found in operations.effects_below(db, run) if found.kind == "effect"]
        attempt = MoveAttempt(deps, db, run) if check and run.move else None
        shown = {
            "run": view,
            "contract": contract,
            "entry": event_view(entered[-1]) if entered else None,
            "spent": [contract.preconditions[index].text for index in run.progress.checks.spent],
            "effects": [veil.over(found) for found in effects[-LISTED:]],
            "more_effects": max(0, len(effects) - LISTED),
            "meters": _meters(db, run, contract),
            "deadline": run.progress.checks.deadline,
            "incidents": incidents.newest(db, run_id=run.id, limit=LISTED),
            "children": runs.some_children(db, run.id, LISTED),
            "suspension": None if run.ended else suspensions.covering(db, [run.spec]),
            "may_work": desk.why_not_work(db, run) is None,
            "may_steer": not run.ended and desk.may_steer(run, contract),
            "may_take": view.custody and not handoffs.why_not(deps.settings, view.custody, desk.actor),
        }
    last = min(upto or run.head.length, run.head.length)
    first = max(0, last - TRACE)
    return shown | {
        "goals": brief(attempt).goals if attempt else view.goals,
        "checked": attempt is not None,
        "events": desk.events(run.id, after=first, limit=last - first)[0],
        "earlier": first,
        "length": run.head.length,
        "fields": input_fields(contract.inputs, run.inputs),
        "roles": list(deps.settings.roles),
        "graph": Markup(svg(contract, {member.name: member for member in family}, _step_states(view))),
        "temporal": desk.client.connection.link(run.workflow_id),
    }


def _step_states(view: RunDetail) -> dict[int, str]:
    waiting = {"running": "waiting"} if view.needs_person else {}
    return {step.position: waiting.get(step.state, step.state) for step in view.steps if step.state != "pending"}


def _meters(db: Db, run: Run, contract: Contract) -> list[Meter]:
    progress, budgets, left = run.progress, contract.budgets, limits_left(db, run, contract)
    meters = [Meter("Proposals", progress.spending.proposals, budgets.proposals)]
    if progress.spending.tokens or run.executor.model:
        meters.append(
            Meter(
                "Tokens (estimated)" if progress.spending.tokens_estimated else "Tokens",
                progress.spending.tokens,
                budgets.tokens,
            )
        )
        meters.append(Meter("Model spend", progress.spending.cost, budgets.dollars, "dollars"))
    if progress.checks.began and progress.checks.deadline:
        used = (run.moved_at if run.ended else time.time()) - progress.checks.began
        meters.append(Meter("Time", used, max(progress.checks.deadline - progress.checks.began, 0), "seconds"))
    limits = [limit for limit in contract.limits if limit.text in left]
    return meters + [Meter(limit.text, limit.at_most - left[limit.text], limit.at_most) for limit in limits]
