"""Loading the entries of `tools:`, with each failure at its place."""

from collections.abc import Sequence
from pathlib import Path

from remit.errors import InvalidProject
from remit.language.mistakes import Place, Report
from remit.language.strict_yaml import Node
from remit.project.files import CONFIGURATION, shown
from remit.project.settings import validate
from remit.tools import Toolbox, ToolError
from remit.tools.python import place_of
from remit.tools.sources import ToolSource, load_tools


def open_toolbox(entries: Sequence[Node], root: Path) -> tuple[Toolbox, dict[str, Place]]:
    """The tools, and where each is declared."""

    def place(file: str | None, line: int | None, index: int) -> Place:
        if file:
            return Place(shown(root / file, root), line or 1)
        return entries[index].place if entries else Place(CONFIGURATION, 1)

    report, sources = Report(), []
    for entry in entries:
        with report.at(entry.place):
            if not isinstance(entry.value, dict):
                raise entry.wrong("a source of tools", "write it like `- python: tools.py`")
            sources.append(validate(ToolSource, entry.data(), entry, report))
    if report.failed:
        raise InvalidProject(report.diagnostics)
    try:
        toolbox = load_tools(sources, root)
    except ToolError as error:
        help = error.help or "fix it, or remove its entry under `tools:`"
        report.error(place(error.file, error.line, error.index), "bad-tools", error.message, help)
        raise InvalidProject(report.diagnostics) from None
    # A tool with no source file is placed at the first entry that isn't Python.
    remote = next((index for index, source in enumerate(sources) if source.python is None), 0)
    tools = filter(None, map(toolbox.get, toolbox.specs))
    return toolbox, {tool.spec.name: place(*place_of(tool), remote) for tool in tools}
