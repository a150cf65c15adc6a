"""Requests to people."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query

from remit.runtime.views import RunView
from remit.service import inbox, runs
from remit.service.inbox import InboxItem
from remit.service.runs import Page
from remit.service.search import Filter
from remit.service.specs import PublicationView
from remit.web.inputs import Cursor, Decide, Limit, Wait, Words
from remit.web.logins import SignedIn

router = APIRouter(tags=["requests"])


@router.get("/requests")
def list_requests(
    caller: SignedIn,
    mine: Annotated[bool | None, Query(description="Only those that the caller can, or can't, decide.")] = None,
    q: Words = "",
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Page[InboxItem]:
    """Open requests, riskiest first and then oldest."""
    return inbox.page(caller, mine=mine, only=Filter(q), cursor=cursor, limit=limit)


@router.get("/requests/{request_id}")
def show_request(caller: SignedIn, request_id: str) -> InboxItem:
    return inbox.get(caller, request_id)


@router.post("/requests/{request_id}/decision")
async def decide(
    caller: SignedIn, request_id: str, body: Decide, wait: Wait = 0
) -> RunView | PublicationView | InboxItem:
    """`verb` is one of the request's `verbs`.

    Returns its run, or the version that it was to publish; or the request itself, if the caller may not see its run.
    """
    decided = await inbox.decide(caller, request_id, **dict(body))
    if isinstance(decided, str) and not await asyncio.to_thread(inbox.sees_run, caller, request_id):
        return await asyncio.to_thread(inbox.get, caller, request_id)
    return await runs.wait(caller, decided, wait) if isinstance(decided, str) else decided
