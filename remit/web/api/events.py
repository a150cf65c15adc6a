"""A run's record, by the page or as it grows."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event
from starlette.responses import StreamingResponse

from remit.errors import NotFound
from remit.runtime.views import EventView
from remit.service import runs
from remit.service.runs import Page
from remit.service.watch import wait_until
from remit.web.inputs import LARGEST_NUMBER, After, Limit
from remit.web.logins import SignedIn

router = APIRouter(tags=["events"])

BATCH = 200
KEEPALIVE = 15  # seconds
MOST_STREAMS = 20  # for one person


@router.get("/runs/{run}/record")
def list_events(caller: SignedIn, run: str, cursor: After = 0, limit: Limit = 100) -> Page[EventView]:
    events = runs.events(caller, run, after=cursor, limit=limit + 1).items
    return Page(items=events[:limit], next=str(events[limit - 1].number) if len(events) > limit else None)


async def _one_of_their_streams(request: Request, caller: SignedIn) -> AsyncIterator[None]:
    streams: Counter[str] = request.app.state.streams
    if streams[caller.actor.name] >= MOST_STREAMS:
        raise HTTPException(429, f"you have {MOST_STREAMS} streams open already")
    streams[caller.actor.name] += 1
    try:
        yield
    finally:
        streams[caller.actor.name] -= 1


@router.get(
    "/runs/{run}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
    dependencies=[Depends(_one_of_their_streams)],
)
async def stream_events(
    request: Request,
    caller: SignedIn,
    run: str,
    after: After = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_NUMBER)] = None,
) -> EventSourceResponse:
    """Server-sent events: one for each entry, with its number as the id, then an `end` event once the run has ended."""
    await asyncio.to_thread(runs.events, caller, run, after=0, limit=0)  # a 404 must come before the stream begins
    stream = _follow(request, run, after if last_event_id is None else last_event_id)
    return EventSourceResponse(stream, headers={"x-accel-buffering": "no"})


async def _follow(request: Request, run_id: str, after: int) -> AsyncIterator[bytes]:
    def read() -> runs.Events | None:
        state = request.app.state
        if state.closing.is_set() or not (login := state.logins.of(request)):
            return None
        caller = state.backend.signed_in(login.actor)  # afresh, since a stream can outlast a role
        try:
            return runs.events(caller, run_id, after=after, limit=BATCH)
        except NotFound:
            return None  # it has been passed out of their sight

    yield KEEPALIVE_COMMENT
    while found := await wait_until(read, lambda found: not found or found.items or found.exit, KEEPALIVE):
        for event in found.items:
            after = event.number
            yield format_sse_event(id=str(after), data_str=json.dumps(event.model_dump(mode="json")))
        if found.exit and after >= found.length:
            yield format_sse_event(event="end", data_str=json.dumps({"exit": found.exit}))
            return
        if not found.items:
            yield KEEPALIVE_COMMENT
