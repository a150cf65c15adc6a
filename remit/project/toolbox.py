"""Loading the entries of `tools:`, with each failure at its place."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from remit.errors import InvalidProject
from remit.language.mistakes import Place, Report, quote
from remit.language.strict_yaml import Node
from remit.language.vocabulary import Vocabulary
from remit.project.files import CONFIGURATION, shown
from remit.project.settings import validate
from remit.tools import Toolbox, ToolError
from remit.tools.agent import CONTEXT_HELP, AgentTool
from remit.tools.config import ToolSource
from remit.tools.credentials import REFERENCE
from remit.tools.python import place_of
from remit.tools.sources import load_tools
from remit.tools.toolbox import ServerTool
from remit.tools.watch import Watch


def open_toolbox(entries: Sequence[Node], root: Path, watch: Watch, timezone: str) -> tuple[Toolbox, dict[str, Place]]:
    """The tools, and the place of each that has declarations."""

    def place(file: str | None, line: int | None, index: int) -> Place:
        if file:
            return Place(shown(root / file, root), line or 1)
        return entries[index].place if entries else Place(CONFIGURATION, 1)

    report, sources = Report(), _sources(entries)
    try:
        toolbox = load_tools(sources, root, watch, ZoneInfo(timezone))
    except ToolError as error:
        help = error.help or "fix it, or remove its entry under `tools:`"
        report.error(place(error.file, error.line, error.index), "bad-tools", error.message, help)
        raise InvalidProject(report.diagnostics) from None
    # A tool with no source file is placed at the first entry that isn't Python.
    remote = next((index for index, source in enumerate(sources) if source.python is None), 0)
    return toolbox, {name: place(*place_of(tool), remote) for name, tool in toolbox.loaded.items()}


def unset_variables(entries: Sequence[Node]) -> list[tuple[Place, str]]:
    """Each `${NAME}` that a tool needs and this process lacks. A service's tools load without them."""
    found = []
    for entry, source in zip(entries, _sources(entries), strict=True):
        server = source.mcp or source.openapi
        templates = [use.template for use in server.uses] if server else []
        templates += [server.oauth.model_dump_json()] if server and server.oauth else []
        names = dict.fromkeys(name for template in templates for name in REFERENCE.findall(template))
        found += [(entry.place, name) for name in names if name not in os.environ]
    return found


def _sources(entries: Sequence[Node]) -> list[ToolSource]:
    report, sources = Report(), []
    for entry in entries:
        with report.at(entry.place):
            if not isinstance(entry.value, dict):
                raise entry.wrong("a source of tools", "write it like `- python: tools.py`")
            sources.append(validate(ToolSource, entry.data(), entry, report))
    if report.failed:
        raise InvalidProject(report.diagnostics)
    return sources


def check_agents_facts(toolbox: Toolbox, vocabulary: Vocabulary, report: Report) -> None:
    """Remit reads a fact for itself, whether or not the agent is there."""
    for name, fact in vocabulary.facts.items():
        tool = fact and toolbox.loaded.get(fact.call.tool)
        if fact and isinstance(tool, AgentTool) and tool.function.call is None:
            message = f"the fact `{name}` is read with `{fact.call.tool}`, which needs its agent's context"
            report.error(fact.call.place, "fact-needs-context", message, CONTEXT_HELP)


def check_paging(toolbox: Toolbox, vocabulary: Vocabulary, places: Mapping[str, Place], report: Report) -> None:
    """A fact or a lookup must be whole. This is no error in loading the tools, so that open runs can finish."""
    calls = {name: fact.call for name, fact in vocabulary.facts.items() if fact}
    readers = [(f"the fact `{name}`", call.tool, call.place) for name, call in calls.items()]
    readers += [(f"a lookup of `{name}`", name, places[name]) for name in toolbox.effects if name in places]
    for reader, name, place in readers:
        tool = toolbox.get(name)
        if isinstance(tool, ServerTool) and tool.unpaged is not None:
            operation, argument = tool.unpaged
            message = f"{reader} could be one page of several: `{operation}` takes {quote(argument)}"
            report.error(place, "unknown-paging", message, _paging_help(operation, argument))


def _paging_help(operation: str, argument: str) -> str:
    by_number = f"size(answer) == 0 ? null : {{'{argument}': args.?{argument}.orValue(1) + 1}}"
    numbered = argument.lower() == "page"
    rule = f'{{items: answer, next: "{by_number}"}}' if numbered else "{items: answer.data, next: CEL}"
    return (
        f"in its entry under `tools:`, write `pages: {{{operation}: {rule}}}`, where `next` gives the arguments of the "
        "next page or null; or `link` if the service sends `Link` headers; or `none` if the list is always whole"
    )
