"""An MCP result as one value."""

import json
import re

from mcp import types

from remit.model.base import Json, JsonObject
from remit.tools.answers import ServerError
from remit.tools.remote_call import Attempt


def wraps_result(tool: types.Tool) -> bool:
    """Structured content had to be an object, so the Python SDKs put any other value under `result`."""
    schema: JsonObject = tool.output_schema or {}
    return list(schema.get("properties", ())) == ["result"]


def value_of(tool: types.Tool, result: types.CallToolResult, attempt: Attempt) -> Json:
    if (structured := result.structured_content) is not None:
        wrapped = wraps_result(tool) and isinstance(structured, dict) and "result" in structured
        return structured["result"] if wrapped else structured
    texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
    if attempt.form == "text":
        return "\n".join(texts)
    values = [
        _parse(block.text) if isinstance(block, types.TextContent) else block.model_dump(mode="json", exclude_none=True)
        for block in result.content
    ]
    declared = (tool.output_schema or {}).get("properties", {}).get("result") if wraps_result(tool) else None
    listed = attempt.listed or (isinstance(declared, dict) and declared.get("type") == "array")
    if len(values) != 1:
        return values if values or attempt.form or listed else None
    if values[0] is None or isinstance(values[0], list) or not (attempt.form or listed):
        return values[0]
    return values if listed else _lone(tool, values[0], attempt)


def _lone(tool: types.Tool, value: Json, attempt: Attempt) -> Json:
    """Some servers send a list as a block for each item, so a list of one looks just like the item."""
    if isinstance(value, dict) and (attempt.form == "members" or not value):
        return value
    is_item = attempt.form == "list" or "id" in value if isinstance(value, dict) else re.fullmatch(r"[^\s,]+", value)
    if is_item or attempt.operation_id is not None:
        return [value]
    help = f"if each block is an item, write `pages: {{{tool.name}: none}}` beside `mcp`"
    raise ServerError(f"it gave one block, which may or may not be a list of one; {help}")


def _parse(text: str) -> Json:
    """Only an object, a list or null is taken for JSON: `007` and `1e5` may be names."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if value is None or isinstance(value, dict | list) else text
