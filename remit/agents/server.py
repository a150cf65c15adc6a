"""One run as an MCP server, and serving it on standard input and output."""

import asyncio
import json
import logging
import os
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from typing import Any, TextIO

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent

from remit.agents.catalog import AgentCatalog, Status
from remit.errors import RemitError, Unreachable
from remit.model.base import JsonObject
from remit.service.agent_run import AgentRun
from remit.service.caller import Caller

NOT_ERRORS = (None, "ok", "answered", "pending")
UNREACHABLE = "a service that Remit needs does not answer; the same call is safe to make again"
log = logging.getLogger(__name__)


async def server_for(agent: Caller) -> Server[Any]:
    run = await asyncio.to_thread(AgentRun, agent)
    catalog = await asyncio.to_thread(AgentCatalog, run)

    async def list_tools(_context: object, _params: object) -> ListToolsResult:
        return ListToolsResult(tools=catalog.tools())

    async def call_tool(_context: object, params: CallToolRequestParams) -> CallToolResult:
        try:
            wanted = catalog.read(params.name, params.arguments or {})
            if isinstance(wanted, Status):
                return _result(await run.status(wait=wanted.wait, run_id=wanted.run))
            return _result(await run.propose(wanted))
        except Unreachable as error:
            log.error("%s", error.message)  # it may name hosts, which are not the agent's to know
            return _result({"status": "error", "message": UNREACHABLE})
        except RemitError as error:
            return _result({"status": "error", "message": "; ".join(filter(None, [error.message, error.help]))})

    return Server(
        "remit",
        version=version("remit"),
        instructions=catalog.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _result(answer: JsonObject) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))],
        structured_content=answer,
        is_error=answer.get("status") not in NOT_ERRORS,
    )


class _Input(anyio.AsyncFile[str]):
    async def readline(self) -> str:
        """On a daemon thread, so that a signal can end the process while the client is silent."""
        line: Future[str] = Future()
        line.set_running_or_notify_cancel()

        def read() -> None:
            try:
                line.set_result(self.wrapped.readline())
            except OSError as error:
                line.set_exception(error)

        Thread(target=read, name="remit-stdin", daemon=True).start()
        return await asyncio.wrap_future(line)


def reserve_stdin() -> TextIO:
    """Keeps standard input for the protocol: a tool, or a program that it runs, reads nothing."""
    reserved = os.fdopen(os.dup(0), encoding="utf-8", errors="surrogateescape")  # which the SDK then refuses
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
    return reserved


async def serve_stdio(server: Server[Any], incoming: TextIO, outgoing: TextIO) -> None:
    """Until the client closes its end."""
    async with stdio_server(_Input(incoming), anyio.wrap_file(outgoing)) as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
