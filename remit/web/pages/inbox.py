"""The inbox, and the page on which a request is decided."""

import asyncio
from collections import Counter
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError
from remit.service import handoffs, inbox, incidents, runs, specs
from remit.service.caller import Caller
from remit.service.request_overview import own_decision, request_overview
from remit.web.confirming import confirmation
from remit.web.deciding import decide_once
from remit.web.filters import Narrowed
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
def inbox_page(
    request: Request, caller: SignedIn, only: Narrowed, cursor: Cursor = None, others: bool = False
) -> Response:
    page = inbox.page(caller, mine=not others, only=only, cursor=cursor, limit=PAGE)
    alike = Counter((one.spec, one.title, one.tool) for one in page.items if one.kind == "approval" and one.tool)
    return render(
        request,
        "inbox.html",
        page=page,
        only=only,
        specs=specs.titles(caller),
        alike=[(*kind, number) for kind, number in alike.most_common(3) if number > 1 and not others],
        others=others,
        handoffs=[] if others or any(only) else handoffs.by_process(caller, PAGE),
        incidents=incidents.newest(caller, only_open=True, limit=PAGE),
        queues=inbox.queues(caller),
        roles=caller.settings.roles,
        roleless=not caller.roles and not caller.operator,
    )


@router.get("/requests/{request_id}")
def request_page(request: Request, caller: SignedIn, request_id: str, decided: str = "") -> Response:
    template, shown = _gather(caller, request_id)
    inbox.note_opened(caller, request_id)
    return render(request, template, **shown, decided=own_decision(caller, decided))


@router.post("/requests/{request_id}")
async def decide_on_page(request: Request, caller: SignedIn, request_id: str, typed: Typed) -> Response:
    template, shown = await asyncio.to_thread(_gather, caller, request_id)
    item, verb, here = shown["item"], typed.get("verb"), f"/requests/{shown['item'].id}"
    if verb in ("edit", "unedit"):
        kept = {"text": typed.get("text", "")} | ({"editing": "yes"} if verb == "edit" else {})
        return render(request, template, typed=kept, **shown)
    is_undo = verb == "undo" and item.why_not is None
    if is_undo and (asked := await confirmation(request, caller, item.run, typed, undoes=True, back=here)):
        return asked
    try:
        if verb == "withdraw":
            own = await asyncio.to_thread(own_decision, caller, request_id)
            if own is None or own.said.verb != "withdraw":  # or it is a second tap
                await inbox.withdraw(caller, request_id)
            return RedirectResponse(here, 303)
        body = await asyncio.to_thread(_decision, caller, shown, typed)
        await decide_once(caller, request_id, body)
    except RemitError as error:
        return form_again(request, error, template, typed, **shown)
    if inbox.is_to_publish(request_id):
        return RedirectResponse(here, 303)
    if following := (await asyncio.to_thread(inbox.page, caller, mine=True, limit=1)).items:
        return RedirectResponse(f"/requests/{following[0].id}?decided={item.id}", 303)
    if not shown["sees_run"]:
        return RedirectResponse(here, 303)
    await runs.wait(caller, item.run, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{item.run}?decided={item.id}", 303)


def _decision(caller: Caller, shown: dict[str, Any], typed: dict[str, str]) -> Decide:
    item, verb = shown["item"], typed.get("verb")
    return Decide.from_form(
        verb=verb,
        text=typed.get("text") or None,
        edits={} if verb == "reject" else inbox.typed_edits(caller, item.id, changed(shown["fields"], typed)),
        result=json_or_text(typed.get("result") or "null"),
        results={} if verb == "reject" else filled(shown["result_fields"], typed),
        strike=[one.number for one in item.items if f"strike-{one.number}" in typed],
    )


def _gather(caller: Caller, request_id: str) -> tuple[str, dict[str, Any]]:
    shown = request_overview(caller, request_id)
    tool, args = shown.get("tool"), shown["item"].args
    fields = argument_fields(tool, args) if tool and isinstance(args, dict) else []
    return "new_version.html" if "publication" in shown else "request.html", shown | {
        "fields": fields,
        "result_fields": input_fields(shown["item"].asks, shown["item"].agreed),
    }
