"""From the entries of `tools:` to a toolbox."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from remit.tools.config import ToolSource
from remit.tools.modules import load_module
from remit.tools.python import place_of, tools_of
from remit.tools.toolbox import Tool, Toolbox, ToolError

__all__ = ["ToolError", "ToolSource", "load_tools"]


def load_tools(sources: Sequence[ToolSource], root: Path) -> Toolbox:
    """Import each module and ask each server for its tools. `root` is the folder of remit.yaml."""
    tools: dict[str, Tool] = {}
    with ExitStack() as connections:
        for index, source in enumerate(sources):
            try:
                for tool in _load(source, root, connections):
                    _add(tools, tool)
            except ToolError as error:
                error.index = index
                raise
        return Toolbox(tools.values(), on_close=connections.pop_all().close)


def _add(tools: dict[str, Tool], tool: Tool) -> None:
    first = tools.setdefault(tool.spec.name, tool)
    file, line = place_of(tool)
    # One function that two modules import is one tool.
    if first is not tool and (file is None or place_of(first) != (file, line) or first.spec != tool.spec):
        help = "rename one of them, or give an MCP or OpenAPI entry a `prefix`"
        raise ToolError(f"two tools are named `{tool.spec.name}`", help, file, line)


def _load(source: ToolSource, root: Path, connections: ExitStack) -> list[Tool]:
    if source.python is not None:
        tools = tools_of(load_module(source.python, root))
        if not tools:
            raise ToolError(f"`{source.python}` has no tools", "decorate its functions with @read or @effect")
        return tools
    # Imported here: each takes longer to import than a small project takes to check.
    if source.mcp is not None:
        from remit.tools.mcp import mcp_tools

        return mcp_tools(source, source.mcp, root, connections)
    from remit.tools.openapi import openapi_tools

    assert source.openapi is not None
    return openapi_tools(source, source.openapi, root, connections)
