"""Starting, showing and steering runs."""

from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Request, Response

from remit.agents.keys import RunToken
from remit.ledger.handoffs import Custody
from remit.model.moves import State
from remit.model.turns import Briefing, Turn
from remit.runtime.views import RunSummary
from remit.web.desk import AnyonesDesk
from remit.web.orders import Amend, Cancel, HandOff, Propose, Start
from remit.web.parameters import LARGEST_NUMBER, Cursor, Limit, Wait
from remit.web.reader import Page, RunDetail

router = APIRouter(tags=["runs"])


@router.post("/runs", status_code=201, responses={200: {"model": RunDetail, "description": "It existed already"}})
async def start_run(
    desk: AnyonesDesk,
    order: Start,
    response: Response,
    wait: Wait = 0,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> RunDetail:
    """Safe to repeat with the same `id`, or the same `Idempotency-Key`."""
    run, is_new = await desk.start(order, idempotency_key)
    response.status_code = 201 if is_new else 200
    response.headers["location"] = f"/api/runs/{run}"
    return await desk.settled(run, wait)


@router.get("/runs")
def list_runs(
    desk: AnyonesDesk,
    spec: Annotated[str | None, Query(description="With it, runs that are children are listed too.")] = None,
    state: State | None = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Page[RunSummary]:
    """Newest first. A page may be short, or empty, and still have a `next`."""
    return desk.runs(spec=spec, state=state, cursor=cursor, limit=limit)


@router.get("/runs/{run}")
async def show_run(desk: AnyonesDesk, run: str, wait: Wait = 0) -> RunDetail:
    return await desk.settled(run, wait)


@router.post("/runs/{run}/cancel")
async def cancel_run(desk: AnyonesDesk, run: str, order: Cancel | None = None, wait: Wait = 0) -> RunDetail:
    await desk.cancel(run, order or Cancel())
    return await desk.settled(run, wait)


@router.post("/runs/{run}/amend")
async def amend_run(desk: AnyonesDesk, run: str, order: Amend, wait: Wait = 0) -> RunDetail:
    """Corrects inputs. Open approvals are voided, and the preconditions are checked again."""
    await desk.amend(run, order)
    return await desk.settled(run, wait)


@router.post("/runs/{run}/token", status_code=201)
def issue_run_token(request: Request, desk: AnyonesDesk, run: str) -> RunToken:
    """For an outside agent to work on this `mcp` run. Its proposals count as the caller's."""
    return desk.invite_agent(run, request.app.state.settings.origin or str(request.base_url).rstrip("/"))


@router.get("/runs/{run}/briefing")
def show_briefing(desk: AnyonesDesk, run: str) -> Briefing:
    """For the person who is the executor: the facts, goals, tools and turns so far."""
    return desk.briefing(run)


@router.post("/runs/{run}/proposals")
async def propose(desk: AnyonesDesk, run: str, order: Propose, wait: Wait = 0) -> Turn:
    """For the person who is the executor. Repeating an effect's call returns its first turn."""
    return await desk.answered(run, await desk.propose(run, order), wait)


@router.get("/runs/{run}/proposals/{number}")
async def show_proposal(
    desk: AnyonesDesk, run: str, number: Annotated[int, Path(ge=1, le=LARGEST_NUMBER)], wait: Wait = 0
) -> Turn:
    """Its `feedback` is null until it has been answered."""
    return await desk.answered(run, number, wait)


@router.post("/runs/{run}/handoff")
async def hand_off(desk: AnyonesDesk, run: str, order: HandOff) -> RunDetail:
    """Accepts, rejects or passes on a run that ended without completing."""
    return await desk.hand_off(run, order)


@router.get("/handoffs")
def list_handoffs(desk: AnyonesDesk, limit: Limit = 50) -> list[Custody]:
    """The oldest that wait for the caller."""
    return desk.handoffs(limit)
