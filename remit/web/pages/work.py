"""Where a person is the executor: they see what a model would, and their calls pass the same gate."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError, UsageError
from remit.gate import InvalidArguments, normalise
from remit.model.base import JsonObject
from remit.service import denials, inbox, proposals, runs
from remit.service.caller import Caller
from remit.service.inbox import typed_value
from remit.web.confirming import confirmation
from remit.web.forms import Typed, argument_fields, changed, filled, input_fields
from remit.web.inputs import Propose
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import render

router = APIRouter()
SETTLE_SECONDS = 5


@router.get("/runs/{run}/work")
def work_page(request: Request, caller: SignedIn, run: str) -> Response:
    if not proposals.may_submit(caller, run):
        return RedirectResponse(f"/runs/{run}", 303)
    return render(request, "work.html", **_gather(caller, run))


@router.post("/runs/{run}/work")
async def propose_on_page(request: Request, caller: SignedIn, run: str, typed: Typed) -> Response:
    gives_up = typed.get("kind") == "abstain" and await asyncio.to_thread(proposals.may_submit, caller, run)
    if gives_up and (asked := await confirmation(request, caller, run, typed, undoes=False, back=f"/runs/{run}/work")):
        return asked
    try:
        proposal = await asyncio.to_thread(_proposal, caller, run, typed)
        await proposals.submit(caller, run, Propose.from_form(proposal=proposal).proposal)
    except RemitError as error:
        shown = await asyncio.to_thread(_gather, caller, run)
        return form_again(request, error, "work.html", typed, **shown)
    await runs.wait(caller, run, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{run}/work", 303)


def _proposal(caller: Caller, run_id: str, typed: dict[str, str]) -> JsonObject:
    if "tool" not in typed:
        said: JsonObject = {"kind": typed.get("kind"), "text": typed.get("text", "")}
        results = filled(input_fields(runs.contract(caller, run_id).results, {}), typed)
        return said | {"results": results} if said["kind"] == "done" else said
    tool = runs.contract(caller, run_id).tools.get(typed["tool"])
    if tool is None:
        raise UsageError("the contract has no such tool")
    args = {name: typed_value(tool, {}, name, text) for name, text in changed(argument_fields(tool, {}), typed).items()}
    try:
        normalise(tool, args)
    except InvalidArguments as error:  # a slip of the hand is no proposal, and uses up none
        raise UsageError(f"nothing was sent: {error}") from None
    return {"kind": "call", "tool": tool.name, "args": args}


def _gather(caller: Caller, run_id: str) -> dict[str, Any]:
    length = runs.events(caller, run_id, after=0, limit=0).length  # first, so that the page hears of any later entry
    briefing = proposals.briefing(caller, run_id)
    run, contract = runs.get(caller, run_id), runs.contract(caller, run_id)
    tools = []
    for tool in sorted(briefing.tools, key=lambda tool: tool.kind):
        known = {name: value for name, value in run.inputs.items() if name in tool.parameters.get("properties", {})}
        rules = [rule for rule in contract.rules if tool.name in rule.tools]
        tools.append((tool, argument_fields(tool, known), rules))
    shown = {"briefing": briefing, "run": run, "contract": contract, "tools": tools, "length": length}
    return shown | {
        "result_fields": input_fields(briefing.giving, {}),
        "requests": [inbox.get(caller, one.id) for one in run.waiting if one.kind != "task"],
        "compared": denials.latest(caller, caller.run(run_id)),
        "closing": contract.closing_tools,
    }
