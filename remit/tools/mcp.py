"""An MCP server's tools. Its annotations, such as `readOnlyHint`, are never consulted."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from mcp import Client, MCPError, types

from remit.errors import CallError, Refused, pause_asked
from remit.model.schema import closed, inlined, standard
from remit.tools.answers import Answer, ServerError
from remit.tools.config import McpServer
from remit.tools.loop import submit
from remit.tools.mcp_connection import LOST, START_SECONDS, Connection
from remit.tools.mcp_results import answer_of, wraps_result
from remit.tools.paging_signs import paging_argument
from remit.tools.remote import Listed
from remit.tools.remote_call import LATE_ANSWER_SECONDS, Attempt, Operation
from remit.tools.schema_size import fitted, schema_room
from remit.tools.secrets import scrub
from remit.tools.toolbox import ToolError

T = TypeVar("T")
MAX_PAGES = 100
# The TypeScript SDK gives the code for bad arguments to a result that misses its schema too, after the tool has run.
_ABOUT_OUTPUT = re.compile(r"output (schema|validation)|structured content|call result", re.IGNORECASE)


def mcp_operations(server: McpServer, root: Path, connections: ExitStack) -> list[Listed]:
    connection = Connection(server, root)
    connections.callback(lambda: submit(connection.close()).result())
    try:
        listed = submit(asyncio.wait_for(_repeatable(connection, _list), 2 * START_SECONDS)).result()
    except (CallError, MCPError, TimeoutError, ValueError) as error:
        message = str(error) if isinstance(error, Refused) else f"{server.name} did not list its tools: {error!r}"
        raise ToolError(scrub(message), "check its `command` or `url`, and its settings") from None
    return [Listed(tool.name, partial(_operation, connection, tool)) for tool in listed]


def _operation(connection: Connection, tool: types.Tool) -> Operation:
    try:
        parameters = closed({"properties": {}} | standard(fitted(inlined(tool.input_schema), schema_room())))
        returns = fitted(inlined(tool.output_schema), schema_room()) if tool.output_schema else None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ToolError(f"the schema of `{tool.name}` can't be read: {error}") from error
    if returns and wraps_result(tool):
        returns = returns["properties"]["result"] or None
    call = partial(_call, connection, tool)
    return Operation(tool.name, tool.description or "", parameters, returns, call, paging_argument(parameters))


async def _list(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            return tools
    raise ValueError(f"its list of tools has more than {MAX_PAGES} pages")


async def _repeatable(connection: Connection, request: Callable[[Client], Awaitable[T]]) -> T:
    """For a request that changes nothing: a connection that has died is replaced, and it is made once more."""
    try:
        async with connection.client() as client:
            return await request(client)
    except LOST:
        async with connection.client() as client:
            return await request(client)


async def _call(connection: Connection, tool: types.Tool, attempt: Attempt) -> Answer:
    try:
        if attempt.operation_id is None:
            async with asyncio.timeout(attempt.timeout):
                result = await _repeatable(connection, lambda client: client.call_tool(tool.name, attempt.args))
        else:
            await _confirm(connection, tool, attempt.timeout)
            async with asyncio.timeout(attempt.timeout + LATE_ANSWER_SECONDS), connection.client() as client:
                result = await client.call_tool(tool.name, attempt.args)
    except LOST:
        raise
    except MCPError as error:
        unrun = error.code in (types.INVALID_PARAMS, types.METHOD_NOT_FOUND) and not _ABOUT_OUTPUT.search(str(error))
        raise (Refused if unrun else ServerError)(str(error)) from None
    if result.is_error:
        texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
        raise ServerError("\n".join(texts) or f"`{tool.name}` failed")
    return answer_of(tool, result, attempt)


async def _confirm(connection: Connection, tool: types.Tool, timeout: float) -> None:
    """Before an effect: a connection that died while idle is found out while it is certain that nothing was sent."""
    try:
        async with asyncio.timeout(timeout):
            listed = await _repeatable(connection, _list)
    except (ServerError, MCPError, TimeoutError, ValueError) as error:
        message = f"`{tool.name}` was not sent, as the server is not answering: {error!r}"
        raise Refused(message, retry_after=pause_asked(error)) from None
    if not any(each.name == tool.name and each.input_schema == tool.input_schema for each in listed):
        raise Refused(f"`{tool.name}` was not sent: the server has changed or removed it since it was loaded")
