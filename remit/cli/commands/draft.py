"""remit draft"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import FOLDER, WRITE, AsJson, open_project
from remit.cli.output import note, print_result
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
    with closing(project) if project else nullcontext():
        drafted = write_draft(procedure, out or FOLDER.get(), project=project, model=model)
    requirements = [
        {"line": each.line, "kind": each.kind, "text": each.text, "status": drafted.status(each)}
        for each in drafted.procedure.requirements
    ]
    files = {"spec": str(drafted.spec), "vocabulary": str(drafted.vocabulary)}
    steps = [
        {"line": each.requirement.line, "text": each.text, "depth": each.depth, "clean_up": each.is_clean_up}
        for each in drafted.steps
    ]
    result = files | {"requirements": requirements, "steps": steps, "model_use": drafted.uses}
    print_result(as_json, result, *_summary(drafted))


def _project_if_any() -> "Project | None":
    try:
        return open_project()
    except InvalidProject as error:
        if error.diagnostics[0].code != "no-project":
            raise
    note("There is no project here, so there are no tools to bind to. The model is not asked.")
    return None


def _summary(drafted: "Drafted") -> Iterator[str]:
    counts = Counter(map(drafted.status, drafted.procedure.requirements))
    yield f"Wrote {drafted.spec} and {drafted.vocabulary}."
    yield f"Requirements: {counts.total()} ({', '.join(f'{n} {status}' for status, n in sorted(counts.items()))})."
    if drafted.steps:
        conditions = {step.condition for step in drafted.steps if step.condition}
        yield f"Steps: {len(drafted.steps)}. Conditions to define: {len(conditions)}."
    if drafted.uses:
        tokens = sum(use.input_tokens + use.output_tokens for use in drafted.uses)
        about = "about " * any(use.estimated for use in drafted.uses)
        yield f"Bindings are proposals by {drafted.uses[0].model} ({about}{tokens:,} tokens): read each one."
    yield "The draft has no authority. Its first lines say how to adopt it."
