"""Deciding several like requests on one page. Each is still a decision of its own, on its own call."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from remit.errors import RemitError, UsageError
from remit.service import inbox
from remit.service.caller import Caller
from remit.service.request_overview import overview_of
from remit.service.search import Filter
from remit.web.deciding import decide_once
from remit.web.filters import Narrowed
from remit.web.forms import Typed
from remit.web.inputs import Decide
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import render

router = APIRouter()
MOST = 50
TICK = "request:"


@router.get("/together")
def together_page(request: Request, caller: SignedIn, only: Narrowed) -> Response:
    return render(request, "together.html", **_gather(caller, only), outcomes=[])


@router.post("/together")
async def decide_together(request: Request, caller: SignedIn, only: Narrowed, typed: Typed) -> Response:
    ticked = [name.removeprefix(TICK) for name in typed if name.startswith(TICK)]
    verb = typed.get("verb")
    if verb == "all":
        shown = await asyncio.to_thread(_gather, caller, only)
        everything = {TICK + one["item"].id: "on" for one in shown["requests"]}
        return render(request, "together.html", **shown, outcomes=[], typed=typed | everything)
    try:
        if verb not in ("approve", "reject") or not 0 < len(ticked) <= MOST:
            raise UsageError("nothing was decided", help=f"tick from 1 to {MOST} requests, then approve or reject them")
        body = Decide.from_form(verb=verb, text=typed.get("text") or None)
        items = await asyncio.to_thread(_approvals, caller, ticked)
    except RemitError as error:
        shown = await asyncio.to_thread(_gather, caller, only)
        return form_again(request, error, "together.html", typed, **shown, outcomes=[])
    refusals = await asyncio.gather(*(_refusal(caller, item.id, body) for item in items))
    shown = await asyncio.to_thread(_gather, caller, only)
    return render(request, "together.html", **shown, outcomes=list(zip(items, refusals, strict=True)), verb=verb)


def _approvals(caller: Caller, ids: list[str]) -> list[inbox.InboxItem]:
    items = [inbox.get(caller, one) for one in ids]
    if any(item.kind != "approval" or not item.tool for item in items):
        raise UsageError("nothing was decided: only approvals of a call can be decided together")
    return items


async def _refusal(caller: Caller, request_id: str, body: Decide) -> RemitError | None:
    try:
        await decide_once(caller, request_id, body)
    except RemitError as error:
        return error
    return None


def _gather(caller: Caller, only: Filter) -> dict[str, Any]:
    page = inbox.page(caller, mine=True, only=only._replace(kind="approval"), limit=MOST)
    found = [overview_of(caller, item) for item in page.items if item.tool]
    return {"requests": found, "has_more": page.next is not None, "only": only}
