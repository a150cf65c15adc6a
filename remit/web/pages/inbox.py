"""The inbox, and the page on which a request is decided."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError
from remit.service import handoffs, inbox, incidents, runs
from remit.service.caller import Caller
from remit.web.forms import Typed, argument_fields, changed, filled, input_fields, json_or_text
from remit.web.inputs import Cursor, Decide
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import Nav, render

router = APIRouter()
NAV = Nav(10, "Inbox", "/")
PAGE = 30
SETTLE_SECONDS = 1.5  # so that the next page usually shows what came of it


@router.get("/")
def inbox_page(request: Request, caller: SignedIn, cursor: Cursor = None, others: bool = False) -> Response:
    return render(
        request,
        "inbox.html",
        page=inbox.page(caller, mine=not others, cursor=cursor, limit=PAGE),
        others=others,
        handoffs=[] if others else handoffs.waiting(caller, PAGE, accepted=True),
        incidents=incidents.newest(caller, only_open=True, limit=PAGE),
        queues=inbox.queues(caller),
        roles=caller.settings.roles,
        roleless=not caller.roles and not caller.operator,
    )


@router.get("/requests/{request_id}")
def request_page(request: Request, caller: SignedIn, request_id: str) -> Response:
    template, shown = _gather(caller, request_id)
    inbox.note_opened(caller, request_id)
    return render(request, template, **shown)


@router.post("/requests/{request_id}")
async def decide_on_page(request: Request, caller: SignedIn, request_id: str, typed: Typed) -> Response:
    template, shown = await asyncio.to_thread(_gather, caller, request_id)
    items = shown["item"].items
    try:
        body = Decide.from_form(
            verb=typed.get("verb"),
            text=typed.get("text") or None,
            edits=await asyncio.to_thread(inbox.typed_edits, caller, request_id, changed(shown["fields"], typed)),
            result=json_or_text(typed.get("result") or "null"),
            results={} if typed.get("verb") == "reject" else filled(shown["result_fields"], typed),
            strike=[one.number for one in items if f"strike-{one.number}" in typed and typed.get("verb") == "approve"],
        )
        decided = await inbox.decide(caller, request_id, **dict(body))
    except RemitError as error:
        return form_again(request, error, template, typed, **shown)
    if not isinstance(decided, str) or not shown["sees_run"]:
        return RedirectResponse(f"/requests/{shown['item'].id}", 303)
    await runs.wait(caller, decided, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{decided}?done={body.verb}", 303)


def _gather(caller: Caller, request_id: str) -> tuple[str, dict[str, Any]]:
    shown = inbox.context(caller, request_id)
    tool, args = shown.get("tool"), shown["item"].args
    fields = argument_fields(tool, args) if tool and isinstance(args, dict) else []
    return "new_version.html" if "publication" in shown else "request.html", shown | {
        "fields": fields,
        "result_fields": input_fields(shown["item"].asks, shown["item"].agreed),
    }
