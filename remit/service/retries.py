"""Going on with work that failed, from what stands."""

import asyncio
from collections.abc import Mapping

from remit.errors import NotAllowed
from remit.ledger import requests
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Json
from remit.runtime.commands import retrying
from remit.service import inbox
from remit.service.caller import Caller


async def retry(caller: Caller, run_id: str, inputs: Mapping[str, Json] | None = None) -> str:
    """Returns the run that goes on: a new one if this one has failed, or itself if it is waiting on a failure."""
    run = await asyncio.to_thread(caller.run, run_id)
    if not run.ended:
        if inputs:
            raise NotAllowed(f"the run `{run.id}` is still open", help=f"correct it with `remit amend {run.id}`")
        for request in await asyncio.to_thread(_failures_awaited, caller, run):
            await inbox.decide(caller, request.id, "retry")
        return run.id
    await asyncio.to_thread(caller.deps.current.refresh, specs=True)
    await caller.server().temporal()  # no run is stored unless Temporal answers
    new = await asyncio.to_thread(retrying.retry, caller.deps, run.id, caller.actor, inputs)
    if new.execution is None and not new.ended:
        await caller.server().start(new, caller.deps.task_queue)
    return new.id


def _failures_awaited(caller: Caller, run: Run) -> list[Request]:
    """Not one about what to keep, which a person must read before they answer it."""
    waiting = caller.read(lambda db: requests.open_below(db, run))
    found = [request for request in waiting if "retry" in request.verbs and "keep" not in request.verbs]
    if not found:
        help = f"it is waiting on {waiting[0].id}" if waiting else f"`remit wait {run.id}` follows it"
        if waiting and waiting[0].verbs == ("undo", "fail"):
            help = f"it can only end from here: `remit resolve {waiting[0].id} --fail`, and then retry it"
        raise NotAllowed(f"the run `{run.id}` is open, and has no failure to try again", help=help)
    for request in found:  # so that none is decided unless all can be
        if reason := caller.why_not_decide(caller.run(request.run_id), request):
            raise NotAllowed(f"{caller.actor.name} can't decide {request.id}: {reason}")
    return found
