"""An MCP server's tools. Its annotations, such as `readOnlyHint`, are never consulted."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from mcp import Client, MCPError, types

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.tools.config import McpServer, ToolSource
from remit.tools.loop import submit
from remit.tools.mcp_connection import LOST, START_SECONDS, Connection
from remit.tools.remote import LATE_ANSWER_SECONDS, Attempt, Offer, Operation, ServerError
from remit.tools.schemas import closed, inlined
from remit.tools.secrets import scrub
from remit.tools.toolbox import Tool, ToolError

T = TypeVar("T")
MAX_PAGES = 100


def mcp_tools(source: ToolSource, server: McpServer, root: Path, connections: ExitStack) -> list[Tool]:
    connection = Connection(server, root)
    connections.callback(lambda: submit(connection.close()).result())
    try:
        listed = submit(asyncio.wait_for(_repeatable(connection, _list), 2 * START_SECONDS)).result()
    except (Refused, MCPError, TimeoutError, ValueError) as error:
        message = str(error) if isinstance(error, Refused) else f"{server.name} did not list its tools: {error!r}"
        raise ToolError(scrub(message), "check its `command` or `url`, and its settings") from None
    operations = [_operation(connection, tool) for tool in listed]
    templates = [*server.command, server.url or "", *server.env.values(), *server.headers.values()]
    return Offer(source, operations, templates).tools()


def _operation(connection: Connection, tool: types.Tool) -> Operation:
    try:
        parameters = closed({"properties": {}} | inlined(tool.input_schema))
        returns = inlined(tool.output_schema) if tool.output_schema else None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ToolError(f"the schema of `{tool.name}` can't be read: {error}") from error
    if returns and _wraps_result(tool):
        returns = returns["properties"]["result"] or None
    return Operation(tool.name, tool.description or "", parameters, returns, partial(_call, connection, tool))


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


async def _call(connection: Connection, tool: types.Tool, attempt: Attempt) -> Json:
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
        raise ServerError(str(error)) from None
    if result.is_error:
        texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
        raise ServerError("\n".join(texts) or f"`{tool.name}` failed")
    return _value(tool, result)


async def _confirm(connection: Connection, tool: types.Tool, timeout: float) -> None:
    """Before an effect: a connection that died while idle is found out while it is certain that nothing was sent."""
    try:
        async with asyncio.timeout(timeout):
            listed = await _repeatable(connection, _list)
    except (MCPError, TimeoutError, ValueError) as error:
        raise Refused(f"`{tool.name}` was not sent, as the server is not answering: {error!r}") from None
    if not any(each.name == tool.name and each.input_schema == tool.input_schema for each in listed):
        raise Refused(f"`{tool.name}` was not sent: the server has changed or removed it since it was loaded")


def _wraps_result(tool: types.Tool) -> bool:
    """Structured content had to be an object, so the Python SDKs put any other value under `result`."""
    schema: JsonObject = tool.output_schema or {}
    return list(schema.get("properties", ())) == ["result"]


def _value(tool: types.Tool, result: types.CallToolResult) -> Json:
    if (structured := result.structured_content) is not None:
        wrapped = _wraps_result(tool) and isinstance(structured, dict) and "result" in structured
        return structured["result"] if wrapped else structured
    values = [
        _parse(block.text) if isinstance(block, types.TextContent) else block.model_dump(mode="json", exclude_none=True)
        for block in result.content
    ]
    return values if len(values) > 1 else next(iter(values), None)


def _parse(text: str) -> Json:
    """Only an object, a list or null is taken for JSON: `007` and `1e5` may be names."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if value is None or isinstance(value, dict | list) else text
