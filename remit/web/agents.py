"""`/mcp`: streamable HTTP for outside agents. The token names the run, and nothing is kept between requests."""

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from remit.agents.server import server_for
from remit.client.backend import Backend
from remit.web.inputs import check_json
from remit.web.settings import WebSettings


class AgentDoor:
    def __init__(self, backend: Backend, settings: WebSettings) -> None:
        self._backend, self._settings = backend, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        login = request.state.login
        body = await request.body()
        check_json(body)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        manager = StreamableHTTPSessionManager(
            await server_for(self._backend.agent(login.run, login.actor.name)),
            stateless=True,
            json_response=True,
            max_request_body_size=self._settings.web_max_body,
        )
        async with manager.run():
            await manager.handle_request(scope, receive_again, send)
