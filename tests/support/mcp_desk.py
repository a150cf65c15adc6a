"""A real MCP server over HTTP, in this process, whose tools declare no output schema."""

import socket
import threading
from contextlib import contextmanager
from typing import Any

import uvicorn
from mcp import MCPError
from mcp.server.mcpserver import MCPServer


def build():
    server = MCPServer("desk", log_level="CRITICAL")

    @server.tool()
    def echo(value: Any):
        """The SDK sends a list as one block for each item."""
        return value

    @server.tool()
    def search(cursor: int = 0):
        return {"rows": [cursor], "nextCursor": cursor + 1 if cursor < 2 else None}

    @server.tool()
    def reply(value: Any):
        return value

    @server.tool()
    def fail(code: int, message: str):
        raise MCPError(code, message)

    return server


@contextmanager
def serving(guard=lambda headers, body: None):
    """`guard` may give a status and headers to answer with instead."""
    app = build().streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] != "http":
            return await app(scope, receive, send)
        first = [await receive()]
        if instead := guard({name.decode(): value.decode() for name, value in scope["headers"]}, first[0].get("body")):
            await send({"type": "http.response.start", "status": instead[0], "headers": instead[1]})
            return await send({"type": "http.response.body"})

        async def again():
            return first.pop() if first else await receive()

        return await app(scope, again, send)

    server = uvicorn.Server(uvicorn.Config(guarded, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()
