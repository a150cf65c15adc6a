"""A real MCP server: `mcp_shop.py FOLDER` on stdio, or `mcp_shop.py FOLDER SOCKET_FD` on streamable HTTP."""

import json
import os
import socket
import sys
from pathlib import Path

import anyio
import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

FOLDER = Path(sys.argv[1])
server = MCPServer("shop", log_level="CRITICAL")


class Payment(BaseModel):
    key: str
    amount: float


@server.tool()
def find_payment(key: str) -> Payment | None:
    """The payment with that key."""
    path = FOLDER / f"{key}.json"
    return Payment(**json.loads(path.read_text())) if path.exists() else None


@server.tool()
async def pay(amount: float, key: str, then: str = "answer") -> Payment:
    if amount <= 0:
        raise ToolError("declined: nothing to pay")
    payment = Payment(key=key, amount=amount)
    (FOLDER / f"{key}.json").write_text(payment.model_dump_json())
    if then == "fail":
        raise ToolError("the printer is on fire")
    if then == "die":
        os._exit(1)
    if then == "dawdle":
        await anyio.sleep(0.7)
    return payment


@server.tool()
def void(key: str) -> None:
    (FOLDER / f"{key}.json").unlink()


@server.tool(annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True))
def wipe() -> str:
    return "wiped"


@server.tool()
def about(fail: bool = False) -> dict:
    if fail:
        raise ToolError(f"bad token {os.environ.get('SHOP_AUTH')}")
    return {"pid": os.getpid(), "token": os.environ.get("SHOP_AUTH"), "other": os.environ.get("OTHER_SECRET")}


if (FOLDER / "upgraded").exists():
    server.remove_tool("wipe")

if len(sys.argv) == 2:
    server.run()
else:
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] == "http" and (b"authorization", b"Bearer s3cr3t-value") not in scope["headers"]:
            await send({"type": "http.response.start", "status": 401})
            await send({"type": "http.response.body"})
        else:
            await app(scope, receive, send)

    uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([socket.socket(fileno=int(sys.argv[2]))])
