"""Where a person is the executor: they see what a model would, and their calls pass the same gate."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError, UsageError
from remit.model.base import JsonObject
from remit.web.desk import AnyonesDesk, Desk
from remit.web.forms import Typed, argument_fields, order_of, parsed
from remit.web.orders import Propose
from remit.web.problems import status_of
from remit.web.rendering import render

router = APIRouter()
SETTLE_SECONDS = 5


@router.get("/runs/{run}/work")
def work_page(request: Request, desk: AnyonesDesk, run: str) -> Response:
    with desk.deps.ledger.reading() as db:
        if desk.why_not_work(db, desk.run(db, run)):
            return RedirectResponse(f"/runs/{run}", 303)
    return render(request, "work.html", **_gather(desk, run))


@router.post("/runs/{run}/work")
async def propose_on_page(request: Request, desk: AnyonesDesk, run: str, typed: Typed) -> Response:
    try:
        proposal = await asyncio.to_thread(_proposal, desk, run, typed)
        await desk.propose(run, order_of(Propose, proposal=proposal))
    except RemitError as error:
        shown = await asyncio.to_thread(_gather, desk, run)
        return render(request, "work.html", status=status_of(error), error=error, typed=typed, **shown)
    await desk.settled(run, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{run}/work", 303)


def _proposal(desk: Desk, run_id: str, typed: dict[str, str]) -> JsonObject:
    with desk.deps.ledger.reading() as db:
        contract = desk.deps.contract(db, desk.run(db, run_id).edition)
    if "tool" not in typed:
        return {"kind": typed.get("kind"), "text": typed.get("text", "")}
    tool = contract.tools.get(typed["tool"])
    if tool is None:
        raise UsageError("the contract has no such tool")
    fields = [field for field in argument_fields(tool, {}) if typed.get(field.key)]
    return {"kind": "call", "tool": tool.name, "args": {field.name: parsed(field, typed) for field in fields}}


def _gather(desk: Desk, run_id: str) -> dict[str, Any]:
    briefing = desk.briefing(run_id)
    with desk.deps.ledger.reading() as db:
        run = desk.run(db, run_id)
        view, contract = desk.detail(db, run), desk.deps.contract(db, run.edition)
    tools = []
    for tool in sorted(briefing.tools, key=lambda tool: tool.kind):
        known = {name: value for name, value in run.inputs.items() if name in tool.parameters.get("properties", {})}
        rules = [rule for rule in contract.rules if tool.name in rule.tools]
        tools.append((tool, argument_fields(tool, known), rules))
    return {"briefing": briefing, "run": view, "contract": contract, "tools": tools, "length": run.head.length}
