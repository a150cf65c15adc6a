"""What several commands share: options, help headings, and opening the project."""

import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.project import Project
    from remit.service.caller import Caller

FOLDER = ContextVar("FOLDER", default=Path())  # as `-C` gives it

WRITE = "Write specs"
RUN = "Run and decide"
LOOK = "Look"
GOVERN = "Govern"
OPERATE = "Operate"
WAITING = 4  # the exit code where a person is needed

Spec = Annotated[str, typer.Argument(metavar="SPEC", help="A spec's name or path.")]
SpecOrNone = Annotated[str | None, typer.Argument(metavar="SPEC", help="A spec's name or path.")]
Specs = Annotated[list[str] | None, typer.Argument(metavar="[SPEC]...", help="Names or paths; all if none.")]
Limit = Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="List at most this many.")]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It goes on the record.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Inputs = Annotated[list[str] | None, typer.Option("-i", "--input", metavar="NAME=VALUE", help="One input.")]
InputsFile = Annotated[Path | None, typer.Option("--inputs", metavar="FILE", help="Inputs as JSON or YAML.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, as `remit runs` lists it.")]
PersonOrYou = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who you are; else your account's name.")]
Detach = Annotated[bool, typer.Option("--detach", help="Return at once, without following the run.")]
PublicKeys = Annotated[
    list[str] | None, typer.Option("--public-key", metavar="HEX_OR_FILE", help="A key to trust; may be repeated.")
]
Person = Annotated[str, typer.Option("--as", metavar="NAME", help="Who you are. Recorded as your claim.")]


def open_project() -> "Project":
    from remit.project import Project

    return Project.find(FOLDER.get())


@contextmanager
def as_operator(name: str | None = None, *, even_if_broken: bool = False) -> Iterator["Caller"]:
    """For a command that needs no server."""
    from remit.client.backend import Backend

    with closing(Backend(FOLDER.get(), even_if_broken=even_if_broken)) as backend:
        yield backend.operator("cli", name)


def invocation() -> str:
    """How to call `remit` on this project from the current folder."""
    folder = FOLDER.get()
    return "remit" if folder == Path() else f"remit -C {shlex.quote(str(folder))}"


def seconds_of(text: str, option: str = "") -> float:
    from remit.language.mistakes import Mistake
    from remit.language.words import seconds_in

    try:
        return seconds_in(text)
    except Mistake as mistake:
        raise UsageError(f"{option}{mistake.message}", help=mistake.help) from None
