"""Options and help headings that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from remit.project import Project

WRITE = "Write specs"
RUN = "Run and decide"
LOOK = "Look"
GOVERN = "Govern"
OPERATE = "Operate"

Spec = Annotated[str, typer.Argument(metavar="SPEC", help="A spec's name or path.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Inputs = Annotated[list[str] | None, typer.Option("-i", "--input", metavar="NAME=VALUE", help="One input.")]
InputsFile = Annotated[Path | None, typer.Option("--inputs", metavar="FILE", help="Inputs as JSON or YAML.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, as `remit runs` lists it.")]
Detach = Annotated[bool, typer.Option("--detach", help="Return at once, without following the run.")]
Person = Annotated[str, typer.Option("--as", metavar="NAME", help="Who you are. Recorded as your claim.")]


def open_project(context: typer.Context) -> "Project":
    from remit.project import Project

    return Project.find(context.obj)
