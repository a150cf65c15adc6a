"""Each request is answered by the project's files as they are now."""

import asyncio
from contextlib import suppress

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from remit.errors import RemitError
from remit.runtime.core.current_project import CurrentProject
from remit.web.guard import PUBLIC, UNMETERED

# Stopping effects widens nothing, and must not wait for a file to be mended.
EVEN_IF_BROKEN = PUBLIC | {"/api/suspend", "/suspend", "/sign-out"}


class Refreshing:
    def __init__(self, app: ASGIApp, current: CurrentProject) -> None:
        self._app, self._current = app, current

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in UNMETERED and self._current.is_outdated():
            with suppress(RemitError):  # `check_project` tells it, and only to those who have signed in
                await asyncio.to_thread(self._current.refresh)
        await self._app(scope, receive, send)


def check_project(request: Request) -> None:
    """While remit.yaml is broken, nobody knows who holds which role."""
    if request.scope["path"] not in EVEN_IF_BROKEN:
        request.app.state.client.deps.current.refresh(specs=True)
