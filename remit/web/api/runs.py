"""Starting, showing and steering runs."""

from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Request, Response

from remit.model.moves import State
from remit.model.turns import Briefing, Turn
from remit.runtime.views import RunSummary, RunView
from remit.service import handoffs, proposals, retries, runs, tokens
from remit.service.runs import Page
from remit.web.inputs import (
    LARGEST_NUMBER,
    Amend,
    Cancel,
    Cursor,
    HandOff,
    Limit,
    Propose,
    Retry,
    Start,
    StartByName,
    Wait,
    Words,
)
from remit.web.logins import SignedIn

router = APIRouter(tags=["runs"])


@router.post("/runs", status_code=201, responses={200: {"model": RunView, "description": "It existed already"}})
async def start_run(
    caller: SignedIn,
    body: Start,
    response: Response,
    wait: Wait = 0,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> RunView:
    """Safe to repeat with the same `id`, or the same `Idempotency-Key`."""
    run, is_new = await runs.start(
        caller, body.spec, body.inputs, executor=body.executor, run_id=body.id or None, key=idempotency_key
    )
    response.status_code = 201 if is_new else 200
    response.headers["location"] = f"/api/runs/{run}"
    return await runs.wait(caller, run, wait)


@router.post("/start-codes")
def make_start_code(caller: SignedIn, body: StartByName) -> runs.StartCodeView:
    """Give `code` to Temporal as the workflow's second argument. It is good for this one start, for a day."""
    return runs.start_code(caller, body.spec, body.inputs, body.workflow_id)


@router.get("/runs")
def list_runs(
    caller: SignedIn,
    spec: Annotated[str | None, Query(description="With it, runs that are children are listed too.")] = None,
    state: State | None = None,
    q: Words = "",
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Page[RunSummary]:
    """Newest first. A page may be short, or empty, and still have a `next`."""
    return runs.page(caller, spec=spec, state=state, words=q, cursor=cursor, limit=limit)


@router.get("/runs/{run}")
async def show_run(caller: SignedIn, run: str, wait: Wait = 0) -> RunView:
    return await runs.wait(caller, run, wait)


@router.post("/runs/{run}/cancel")
async def cancel_run(caller: SignedIn, run: str, body: Cancel | None = None, wait: Wait = 0) -> RunView:
    await runs.cancel(caller, run, undo=bool(body and body.undo))
    return await runs.wait(caller, run, wait)


@router.post("/runs/{run}/amend")
async def amend_run(caller: SignedIn, run: str, body: Amend, wait: Wait = 0) -> RunView:
    """Corrects inputs. What read the old values is void, and the rest stands."""
    await runs.amend(caller, run, body.inputs)
    return await runs.wait(caller, run, wait)


@router.post("/runs/{run}/wake")
async def wake_run(caller: SignedIn, run: str) -> runs.WakeView:
    """A waiting run reads its facts now. A JSON body is ignored. Safe to repeat."""
    return await runs.hint(caller, run)


@router.post("/runs/{run}/retry")
async def retry_run(caller: SignedIn, run: str, body: Retry | None = None, wait: Wait = 0) -> RunView:
    """Goes on with a failed run from what stands, and gives the run that does so. Safe to repeat."""
    return await runs.wait(caller, await retries.retry(caller, run, body.inputs if body else None), wait)


@router.post("/runs/{run}/token", status_code=201)
def issue_run_token(request: Request, caller: SignedIn, run: str) -> tokens.RunToken:
    """For an outside agent to work on this `mcp` run. Its proposals count as the caller's."""
    return tokens.for_agent(caller, run, request.app.state.settings.origin or str(request.base_url).rstrip("/"))


@router.get("/runs/{run}/briefing")
def show_briefing(caller: SignedIn, run: str) -> Briefing:
    """For the person who is the executor: the facts, goals, tools and turns so far."""
    return proposals.briefing(caller, run)


@router.post("/runs/{run}/proposals")
async def propose(caller: SignedIn, run: str, body: Propose, wait: Wait = 0) -> Turn:
    """For the person who is the executor. Repeating an effect's call returns its first turn."""
    return await proposals.get(caller, run, await proposals.submit(caller, run, body.proposal), wait)


@router.get("/runs/{run}/proposals/{number}")
async def show_proposal(
    caller: SignedIn, run: str, number: Annotated[int, Path(ge=1, le=LARGEST_NUMBER)], wait: Wait = 0
) -> Turn:
    """Its `feedback` is null until it has been answered."""
    return await proposals.get(caller, run, number, wait)


@router.post("/runs/{run}/handoff")
def hand_off(caller: SignedIn, run: str, body: HandOff) -> RunView:
    """Accepts, rejects, passes on or closes a run that ended without completing."""
    return handoffs.respond(caller, run, **dict(body))


@router.get("/handoffs")
def list_handoffs(caller: SignedIn, limit: Limit = 50, accepted: bool = False) -> list[handoffs.HandoffView]:
    """The oldest that wait for the caller. With `accepted`, also those that are in hand and not late."""
    return handoffs.waiting(caller, limit, accepted=accepted)
