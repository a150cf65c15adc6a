"""remit draft"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import FOLDER, WRITE, AsJson, open_project
from remit.cli.output import note, print_json, say
from remit.errors import InvalidProject

if TYPE_CHECKING:
    from remit.authoring.draft import Drafted
    from remit.project import Project

app = typer.Typer()


@app.command(rich_help_panel=WRITE)
def draft(
    procedure: Annotated[Path, typer.Argument(metavar="PROCEDURE.md", help="A written procedure.")],
    model: Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="Propose bindings to your tools.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the two draft files.")] = None,
    as_json: AsJson = False,
) -> None:
    """Turn a written procedure into a draft spec and vocabulary."""
    from remit.authoring.draft import write_draft

    project = _project_if_any() if model else None
    try:
        drafted = write_draft(procedure, out or FOLDER.get(), project=project, model=model)
    finally:
        if project:
            project.close()
    if as_json:
        _print_json(drafted)
    else:
        _print_summary(drafted)


def _project_if_any() -> "Project | None":
    try:
        return open_project()
    except InvalidProject as error:
        if error.diagnostics[0].code != "no-project":
            raise
    note("There is no project here, so there are no tools to bind to. The model is not asked.")
    return None


def _print_json(drafted: "Drafted") -> None:
    requirements = [
        {"line": each.line, "kind": each.kind, "text": each.text, "status": drafted.status(each)}
        for each in drafted.procedure.requirements
    ]
    files = {"spec": str(drafted.spec), "vocabulary": str(drafted.vocabulary)}
    print_json(files | {"requirements": requirements, "model_use": [use.model_dump() for use in drafted.uses]})


def _print_summary(drafted: "Drafted") -> None:
    counts = Counter(map(drafted.status, drafted.procedure.requirements))
    say(f"Wrote {drafted.spec} and {drafted.vocabulary}.")
    say(f"Requirements: {counts.total()} ({', '.join(f'{n} {status}' for status, n in sorted(counts.items()))}).")
    if drafted.uses:
        tokens = sum(use.input_tokens + use.output_tokens for use in drafted.uses)
        about = "about " * any(use.estimated for use in drafted.uses)
        say(f"Bindings are proposals by {drafted.uses[0].model} ({about}{tokens:,} tokens): read each one.")
    say("The draft has no authority. Its first lines say how to adopt it.")
