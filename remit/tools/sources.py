"""From the entries of `tools:` to a toolbox."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, tzinfo
from itertools import pairwise
from pathlib import Path

from remit.tools.config import ToolSource
from remit.tools.modules import load_module
from remit.tools.python import place_of, tools_of
from remit.tools.remote import Offer
from remit.tools.secrets import hide_env_files, hide_used
from remit.tools.toolbox import Offered, Tool, Toolbox, ToolError
from remit.tools.watch import Watch

SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".php", ".pl", ".jar")


def load_tools(sources: Sequence[ToolSource], root: Path, watch: Watch | None = None, zone: tzinfo = UTC) -> Toolbox:
    """Import each module and ask each server for its tools. `root` is the folder of remit.yaml."""
    tools: dict[str, Tool] = {}
    offered: dict[str, Offered] = {}
    modules = [(root / name).parent for source in sources if (name := source.python or source.agent)]
    hide_env_files([root, Path(), *modules] if modules else [])
    hide_used(use for source in sources if (server := source.mcp or source.openapi) for use in server.uses)
    with ExitStack() as connections:
        # An agent's come last, since their lookups and undos may be any of the others.
        for index, source in sorted(enumerate(sources), key=lambda entry: entry[1].agent is not None):
            try:
                loaded, others = _load(source, root, connections, watch or Watch(), zone, tools)
                for tool in loaded:
                    if tool.spec.name in offered or not _is_same(tools.setdefault(tool.spec.name, tool), tool):
                        raise _clash(tool.spec.name, *place_of(tool))
                for name in others.keys() & (tools.keys() | offered.keys()):
                    raise _clash(name)
                offered |= others
            except ToolError as error:
                error.index = index
                raise
        return Toolbox(tools.values(), offered, on_close=connections.pop_all().close)


def _is_same(first: Tool, tool: Tool) -> bool:
    """One function that two modules import is one tool."""
    place = place_of(tool)
    return first is tool or (place[0] is not None and place_of(first) == place and first.spec == tool.spec)


def _clash(name: str, file: str | None = None, line: int | None = None) -> ToolError:
    help = "rename one of them, or give an MCP or OpenAPI entry a `prefix`"
    return ToolError(f"two tools are named `{name}`", help, file, line)


def _load(
    source: ToolSource, root: Path, connections: ExitStack, watch: Watch, zone: tzinfo, earlier: Mapping[str, Tool]
) -> tuple[list[Tool], dict[str, Offered]]:
    if source.python is not None:
        tools = tools_of(load_module(source.python, root, watch), zone)
        if not tools:
            raise ToolError(f"`{source.python}` has no tools", "decorate its functions with @read or @effect")
        return tools, {}
    # Imported here: each takes longer to import than a small project takes to check.
    if source.agent is not None:
        from remit.tools.agent import agent_tools

        return agent_tools(source, root, watch, zone, earlier), {}
    if source.mcp is not None:
        from remit.tools.mcp import mcp_operations

        for file in _programs(source.mcp.command, root):
            watch.add_file(file)
        return Offer(source, mcp_operations(source.mcp, root, connections), zone).tools()
    from remit.tools.openapi import openapi_operations

    assert source.openapi is not None
    return Offer(source, openapi_operations(source.openapi, root, connections, watch), zone).tools()


def _programs(command: Sequence[str], root: Path) -> Iterator[Path]:
    """The files of code that a command names. Any other argument may be data, which its own calls change."""
    for before, word in pairwise(["", *command]):
        if not before or word.endswith(SCRIPTS):
            yield root / word
        elif before == "-m":
            module = root / word.replace(".", "/")
            yield from (Path(f"{module}.py"), *module.glob("**/*.py"))
