"""The page that asks once more before a run is undone or given up."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from remit.service.caller import Caller
from remit.service.run_overview import standing_effects
from remit.web.rendering import render


async def confirmation(
    request: Request, caller: Caller, run: str, typed: dict[str, str], *, undoes: bool, back: str
) -> Response | None:
    """None once they have confirmed."""
    if "confirmed" in typed:
        return None
    question = "Undo what this run has done?" if undoes else "Give up on this work?"
    shown = await asyncio.to_thread(standing_effects, caller, run)
    return render(request, "confirm.html", question=question, undoes=undoes, back=back, typed=typed, **shown)
