"""The inbox, and the page on which a request is decided."""

import asyncio
import time
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError
from remit.ledger import efforts, requests
from remit.runtime.core.people import still_needed
from remit.web import governing
from remit.web.desk import AnyonesDesk, Desk
from remit.web.forms import Field, Typed, argument_fields, changed, json_or_text, order_of
from remit.web.orders import Decide
from remit.web.parameters import Cursor
from remit.web.problems import status_of
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(10, "Inbox", "/")
PAGE = 30
SETTLE_SECONDS = 1.5  # so that the next page usually shows what came of it


@router.get("/")
def inbox(request: Request, desk: AnyonesDesk, cursor: Cursor = None, others: bool = False) -> Response:
    roles = desk.deps.settings.roles
    theirs = [name for name, role in roles.items() if desk.actor.operator or {name, role.fallback} & desk.roles]
    with desk.deps.ledger.reading() as db:
        queues = [(name, roles[name], requests.count_open(db, name)) for name in theirs]
    return render(
        request,
        "inbox.html",
        page=desk.inbox(mine=not others, cursor=cursor, limit=PAGE),
        others=others,
        handoffs=[] if others else desk.handoffs(PAGE),
        incidents=governing.own_incidents(desk, only_open=True, limit=PAGE),
        queues=queues,
        roleless=not desk.roles and not desk.actor.operator,
    )


@router.get("/requests/{request_id}")
def request_page(request: Request, desk: AnyonesDesk, request_id: str) -> Response:
    shown = _gather(desk, request_id)
    if shown["item"].status == "open":
        with desk.deps.ledger.writing() as db:
            efforts.note_opened(db, request_id, desk.actor.name, time.time())  # handling time counts from here
    return render(request, "request.html", **shown)


@router.post("/requests/{request_id}")
async def decide_on_page(request: Request, desk: AnyonesDesk, request_id: str, typed: Typed) -> Response:
    shown = await asyncio.to_thread(_gather, desk, request_id)
    try:
        order = order_of(
            Decide,
            verb=typed.get("verb"),
            text=typed.get("text") or None,
            edits=changed(shown["fields"], typed),
            result=json_or_text(typed.get("result") or "null"),
        )
        run = await desk.decide(request_id, order)
    except RemitError as error:
        return render(request, "request.html", status=status_of(error), error=error, typed=typed, **shown)
    await desk.settled(run, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{run}?done={order.verb}", 303)


def _gather(desk: Desk, request_id: str) -> dict[str, Any]:
    with desk.deps.ledger.reading() as db:
        asked, run = desk.request(db, request_id)
        item, contract = desk.item(db, asked, run), desk.deps.contract(db, run.edition)
    fields: list[Field] = []
    if item.kind == "approval" and item.tool in contract.tools and isinstance(item.args, dict):
        fields = argument_fields(contract.tools[item.tool], item.args)
    return {
        "item": item,
        "fields": fields,
        "inputs": run.inputs,
        "needed": [seat.role or run.principal for seat in still_needed(asked.approvers, asked.votes)],
        "outcome": (asked.verb, asked.decided_by, asked.answer),
        "is_work": run.executor.submitter == "person" and run.progress.turns.task == asked.id,
        "target": getattr(desk.deps.settings.roles.get(asked.role or ""), "respond_within", None),
    }
