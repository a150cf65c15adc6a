"""`/mcp`: streamable HTTP for outside agents. The token names the run, and nothing is kept between requests."""

import asyncio

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from remit.agents import keys
from remit.agents.server import server_for
from remit.client import Client
from remit.web.ambiguity import check_json
from remit.web.problems import problem
from remit.web.settings import WebSettings

HELP = "send `Authorization: Bearer TOKEN`, with the token from `remit run SPEC --executor mcp`"


class AgentDoor:
    def __init__(self, client: Client, settings: WebSettings) -> None:
        self._client, self._settings = client, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer"
        held = await asyncio.to_thread(keys.holder, self._client.deps, secret.strip()) if is_bearer else None
        if held is None:
            challenge = {"www-authenticate": "Bearer"}
            await problem(request, 401, "this needs a run's token", help=HELP, headers=challenge)(scope, receive, send)
            return
        body = await request.body()
        check_json(body)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        manager = StreamableHTTPSessionManager(
            await server_for(self._client, *held),
            stateless=True,
            json_response=True,
            max_request_body_size=self._settings.web_max_body,
        )
        async with manager.run():
            await manager.handle_request(scope, receive_again, send)
