"""One run as an MCP server, whatever the transport."""

import asyncio
import json
import logging
from importlib.metadata import version
from typing import Any

from mcp.server import Server
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent

from remit.agents.assignment import Assignment
from remit.agents.keys import agents_run
from remit.agents.menu import Menu, Status
from remit.client import Client
from remit.errors import RemitError, Unreachable
from remit.model.base import JsonObject
from remit.model.progress import Actor

NOT_ERRORS = (None, "ok", "answered", "pending")
UNREACHABLE = "a service that Remit needs does not answer; the same call is safe to make again"
log = logging.getLogger(__name__)


async def server_for(client: Client, run_id: str, actor: Actor) -> Server[Any]:
    deps = client.deps
    menu = await asyncio.to_thread(lambda: Menu(deps, deps.contract(None, agents_run(deps, run_id).edition)))
    assignment = Assignment(client, run_id, actor)

    async def list_tools(_context: object, _params: object) -> ListToolsResult:
        return ListToolsResult(tools=menu.tools())

    async def call_tool(_context: object, params: CallToolRequestParams) -> CallToolResult:
        try:
            wanted = menu.read(params.name, params.arguments or {})
            if isinstance(wanted, Status):
                return _result(await assignment.status(wait=wanted.wait, run_id=wanted.run))
            return _result(await assignment.propose(wanted))
        except Unreachable as error:
            log.error("%s", error.message)  # it may name hosts, which are not the agent's to know
            return _result({"status": "error", "message": UNREACHABLE})
        except RemitError as error:
            return _result({"status": "error", "message": "; ".join(filter(None, [error.message, error.help]))})

    return Server(
        "remit",
        version=version("remit"),
        instructions=menu.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _result(answer: JsonObject) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))],
        structured_content=answer,
        is_error=answer.get("status") not in NOT_ERRORS,
    )
