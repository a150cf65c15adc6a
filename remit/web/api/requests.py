"""Requests to people."""

from typing import Annotated

from fastapi import APIRouter, Query

from remit.web.desk import AnyonesDesk
from remit.web.orders import Decide
from remit.web.parameters import Cursor, Limit, Wait
from remit.web.reader import InboxItem, Page, RunDetail

router = APIRouter(tags=["requests"])


@router.get("/requests")
def list_requests(
    desk: AnyonesDesk,
    mine: Annotated[bool | None, Query(description="Only those that the caller can, or can't, decide.")] = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Page[InboxItem]:
    """Open requests, riskiest first and then oldest."""
    return desk.inbox(mine=mine, cursor=cursor, limit=limit)


@router.get("/requests/{request_id}")
def show_request(desk: AnyonesDesk, request_id: str) -> InboxItem:
    return desk.show_request(request_id)


@router.post("/requests/{request_id}/decision")
async def decide(desk: AnyonesDesk, request_id: str, order: Decide, wait: Wait = 0) -> RunDetail:
    """`verb` is one of the request's `verbs`. Returns its run."""
    return await desk.settled(await desk.decide(request_id, order), wait)
