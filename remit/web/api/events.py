"""A run's record, by the page or as it grows."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event
from starlette.responses import StreamingResponse

from remit.errors import NotFound
from remit.runtime.views import EventView
from remit.web.desk import AnyonesDesk, Desk
from remit.web.parameters import LARGEST_NUMBER, After, Limit
from remit.web.reader import Page

router = APIRouter(tags=["events"])

BATCH = 200
POLL = 0.4  # seconds
KEEPALIVE = 15
MOST_STREAMS = 20  # for one person


@router.get("/runs/{run}/record")
def list_events(desk: AnyonesDesk, run: str, cursor: After = 0, limit: Limit = 100) -> Page[EventView]:
    events, _ = desk.events(run, after=cursor, limit=limit + 1)
    return Page(items=events[:limit], next=str(events[limit - 1].number) if len(events) > limit else None)


async def _one_of_their_streams(request: Request, desk: AnyonesDesk) -> AsyncIterator[None]:
    streams: Counter[str] = request.app.state.streams
    if streams[desk.actor.name] >= MOST_STREAMS:
        raise HTTPException(429, f"you have {MOST_STREAMS} streams open already")
    streams[desk.actor.name] += 1
    try:
        yield
    finally:
        streams[desk.actor.name] -= 1


@router.get(
    "/runs/{run}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
    dependencies=[Depends(_one_of_their_streams)],
)
async def stream_events(
    request: Request,
    desk: AnyonesDesk,
    run: str,
    after: After = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_NUMBER)] = None,
) -> EventSourceResponse:
    """Server-sent events: one for each entry, with its number as the id, then an `end` event once the run has ended."""
    await asyncio.to_thread(desk.events, run, after=0, limit=0)  # a 404 must come before the stream begins
    stream = _follow(request, desk, run, after if last_event_id is None else last_event_id)
    return EventSourceResponse(stream, headers={"x-accel-buffering": "no"})


async def _follow(request: Request, desk: Desk, run_id: str, after: int) -> AsyncIterator[bytes]:
    state, pinged = request.app.state, 0.0
    while not state.closing.is_set() and await asyncio.to_thread(state.identities.of, request):
        try:
            events, run = await asyncio.to_thread(desk.events, run_id, after=after, limit=BATCH)
        except NotFound:
            return  # it has been passed out of their sight
        for event in events:
            after = event.number
            yield format_sse_event(id=str(after), data_str=json.dumps(event.model_dump(mode="json")))
        if run.ended and after >= run.head.length:
            yield format_sse_event(event="end", data_str=json.dumps({"exit": run.exit}))
            return
        if time.monotonic() - pinged > KEEPALIVE:
            pinged = time.monotonic()
            yield KEEPALIVE_COMMENT
        if len(events) < BATCH:
            await asyncio.sleep(POLL)
