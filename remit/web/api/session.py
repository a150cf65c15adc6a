"""A guarded agent on another machine. Its run's token opens these routes, and no others."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from remit.model.decisions import Done
from remit.model.session import Answer, CallReply, CallReport, CallRequest, RunStatus, Terms
from remit.service import sessions
from remit.service.caller import Caller
from remit.tools.results import as_json, as_proposed, as_receipt

router = APIRouter(prefix="/session", tags=["session"])


# FastAPI warns of a body whose model is built on first use.
class CallBody(CallRequest, defer_build=False):
    pass


class ReceiptBody(CallReport, defer_build=False):
    pass


class FinishBody(Done, defer_build=False):
    pass


async def agent_of(request: Request) -> Caller:
    login = request.state.login
    caller: Caller = request.app.state.backend.agent(login.run, login.actor.name, "api")
    return caller


Agent = Annotated[Caller, Depends(agent_of)]


@router.get("")
def open_session(agent: Agent) -> Terms:
    """The run's id and mode, and the tools that Remit holds for it."""
    return sessions.terms(agent)


@router.post("/calls")
async def ask_to_call(agent: Agent, body: CallBody) -> CallReply:
    """On a `permit`, make the call and send its receipt. On `busy`, ask again. Safe to repeat with the same `key`."""
    if not (body.sender or "").isprintable():
        body = body.model_copy(update={"sender": ascii(body.sender)})
    return await sessions.call(agent, body.model_copy(update={"key": body.key and as_json(body.key)}))


@router.post("/receipts")
async def report_call(agent: Agent, body: ReceiptBody) -> Answer | None:
    """Null unless this settles the call: then ask about its key again. Safe to repeat."""
    return await sessions.report(
        agent, body.model_copy(update=as_receipt({"result": body.result, "error": body.error}))
    )


@router.post("/finish")
async def finish_session(agent: Agent, body: FinishBody) -> RunStatus | None:
    """Has the goals verified. Null while a call is under way: then send it again."""
    done = Done(text=as_json(body.text), results=as_proposed(body.results), sources=as_proposed(body.sources))
    return await sessions.finish(agent, done)


@router.get("/status")
async def show_session(agent: Agent) -> RunStatus:
    """Waits up to 20 seconds for the run to end, or to wait for someone."""
    return await sessions.status(agent)
