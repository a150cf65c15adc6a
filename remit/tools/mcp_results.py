"""An MCP result as one value. Blocks of content have no type, so it goes by what the reader takes them for."""

import json
import re

from mcp import types

from remit.expressions.usage import Usage
from remit.model.base import Json, JsonObject
from remit.model.numbers import float_or_digits
from remit.tools.answers import Answer, ServerError
from remit.tools.remote_call import Attempt

# `007` and `1e5` may be names, and no server writes a number so.
_SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]{0,77})(\.[0-9]+)?")


def wraps_result(tool: types.Tool) -> bool:
    """Structured content had to be an object, so the Python SDKs put any other value under `result`."""
    schema: JsonObject = tool.output_schema or {}
    return list(schema.get("properties", ())) == ["result"]


def answer_of(tool: types.Tool, result: types.CallToolResult, attempt: Attempt) -> Answer:
    if (structured := result.structured_content) is not None:
        wrapped = wraps_result(tool) and isinstance(structured, dict) and "result" in structured
        return Answer(structured["result"] if wrapped else structured)
    usage = attempt.usage
    blocks = [_parse(block, usage) for block in result.content]
    if "text" in usage and "object" not in usage:
        texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
        return Answer("\n".join(texts), parts=blocks)
    if "compared" in usage and any(isinstance(block, str) and _SCALAR.fullmatch(block) for block in blocks):
        help = "convert it where you compare it, as in `string(x)`, `int(x)` or `ids.map(x, int(x))`"
        raise ServerError(f"it gave text that may stand for a number, true or false; {help}")
    is_list = attempt.listed or _promises_list(tool)
    if not is_list and ("object" in usage or usage.isdisjoint({"list", "counted", "searched"})):
        return Answer(blocks if len(blocks) > 1 else next(iter(blocks), None), parts=blocks)
    if len(blocks) == 1 and (blocks[0] is None or isinstance(blocks[0], list)):
        return Answer(blocks[0])
    return Answer(blocks if is_list or attempt.operation_id else _collection(tool, blocks, usage), parts=blocks)


def _promises_list(tool: types.Tool) -> bool:
    declared = (tool.output_schema or {})["properties"]["result"] if wraps_result(tool) else None
    return isinstance(declared, dict) and declared.get("type") == "array"


def _collection(tool: types.Tool, blocks: list[Json], usage: Usage) -> Json:
    """Some servers send a list as a block for each item, so a list of one looks just like the item."""
    match blocks:
        case [dict(value)] if [type(each) for each in value.values()] == [list]:
            are_items = False  # a wrapper, or a map with one entry
        case [dict(value)] if not value or ("searched" in usage and "list" not in usage):
            return value
        case [dict(value)]:
            are_items = "id" in value or ("list" in usage and not any(type(each) is list for each in value.values()))
        case [str(text)]:
            are_items = not re.search(r"[\s,]", text)
        case _:
            kinds = {type(block) for block in blocks}
            are_items = list not in kinds and (dict not in kinds or len(kinds) == 1)
    if not are_items:
        help = f"if each is an item, write `pages: {{{tool.name}: none}}` beside `mcp`; if one holds them, give `items`"
        raise ServerError(f"its blocks of content may or may not be the items of a list; {help}")
    return blocks


def _parse(block: types.ContentBlock, usage: Usage) -> Json:
    if not isinstance(block, types.TextContent):
        return block.model_dump(mode="json", exclude_none=True)
    text = block.text
    try:
        value = json.loads(text, parse_float=float_or_digits)
    except (ValueError, RecursionError):
        return text
    is_json = value is None or isinstance(value, dict | list) or ("json" in usage and _SCALAR.fullmatch(text))
    return value if is_json else text
