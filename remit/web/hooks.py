"""`/hooks/NAME`: signed webhooks. The signature stands in for a login."""

import logging

from starlette.requests import Request
from starlette.responses import Response

from remit.errors import UsageError
from remit.service import triggers
from remit.web.problems import AsciiJson

log = logging.getLogger(__name__)


async def receive_hook(request: Request) -> Response:
    name, caller = request.path_params["name"], request.app.state.backend.trigger()
    try:
        taken = await triggers.receive(caller, name, request.headers, await request.body())
    except UsageError as error:  # its sender may never show the answer to anyone
        log.warning("refused an event for the trigger %a: %s", name[:40], error.message)
        raise
    return AsciiJson(taken.model_dump(), 201 if taken.outcome == "started" else 200)
