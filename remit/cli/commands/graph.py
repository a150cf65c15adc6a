"""`remit graph`: a process as a picture, and who uses what."""

from dataclasses import asdict
from difflib import get_close_matches
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import LOOK, AsJson, open_project
from remit.cli.output import print_result
from remit.errors import NotFound, UsageError
from remit.model.text import one_line

if TYPE_CHECKING:
    from remit.project import Project

app = typer.Typer()


class Format(StrEnum):
    MERMAID = "mermaid"
    SVG = "svg"


@app.command(rich_help_panel=LOOK)
def graph(
    spec: Annotated[str | None, typer.Argument(metavar="[SPEC]", help="A spec's name or path.")] = None,
    form: Annotated[Format, typer.Option("--format", help="How to draw it.")] = Format.MERMAID,
    uses: Annotated[
        str | None, typer.Option("--uses", metavar="NAME", help="List the specs that use this spec, fact or tool.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a spec's process, with approvals and irreversible effects marked."""
    from remit.analysis.graph_mermaid import mermaid
    from remit.analysis.graph_svg import svg

    if uses is not None and spec is None:
        _list_uses(open_project(), uses, as_json=as_json)
        return
    if uses is not None or spec is None:
        raise UsageError("give either a spec or --uses", help="`remit graph SPEC`, or `remit graph --uses NAME`")
    project = open_project()
    family = [*project.family(spec), *filter(None, [project.rules()])]
    picture = (svg if form is Format.SVG else mermaid)(family[0], {each.name: each for each in family})
    print_result(as_json, {"spec": family[0].name, "format": form.value, "graph": picture}, picture)


def _list_uses(project: "Project", name: str, *, as_json: bool) -> None:
    from remit.analysis.graph_uses import uses

    contracts = {spec: project.contract(spec) for spec in project.spec_names()}
    known = [*contracts, *project.vocabulary.facts, *project.tools.specs]
    if name not in known:
        close = get_close_matches(name, known, 1)
        raise NotFound(
            f"no spec, fact or tool is named `{name}`", help=f"did you mean `{close[0]}`?" if close else None
        )
    found = uses(name, contracts)
    lines = [
        f"{one_line(use.file)}: uses the {use.kind} `{name}`" + (f", through `{use.through}`" if use.through else "")
        for use in found
    ]
    print_result(as_json, list(map(asdict, found)), *(lines or [f"No spec uses `{name}`."]))
