"""remit draft"""

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit import service
from remit.cli.options import FOLDER, WRITE, AsJson, as_operator, invocation, open_project
from remit.cli.output import note, print_result
from remit.errors import InvalidProject, UsageError
from remit.model.text import counted

if TYPE_CHECKING:
    from remit.authoring.draft import Drafted
    from remit.project import Project
    from remit.service.drafts import RunsDraft

app = typer.Typer()


@app.command(rich_help_panel=WRITE)
def draft(
    procedure: Annotated[Path | None, typer.Argument(metavar="[PROCEDURE.md]", help="A written procedure.")] = None,
    from_runs: Annotated[
        str | None, typer.Option("--from-runs", metavar="SPEC", help="Permit just what this spec's runs have done.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="Propose bindings to your tools.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the draft.")] = None,
    as_json: AsJson = False,
) -> None:
    """Draft a spec from a written procedure, or from what an agent was seen to do."""
    if from_runs is not None and procedure is None and model is None:
        with as_operator() as caller:
            found = service.drafts.from_runs(caller, from_runs, out or FOLDER.get())
        print_result(as_json, found, *_summary_of_runs(found))
        return
    if procedure is None or from_runs is not None:
        raise UsageError("say what to draft from", help="give a procedure, or else `--from-runs SPEC` with no model")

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


def _summary_of_runs(found: "RunsDraft") -> Iterator[str]:
    yield f"Wrote {found.spec}, from {counted(found.calls, 'call')} in {counted(found.runs, 'run')}:"
    yield from (f"  {sentence}" for one in found.tools for sentence in (one.permission, *one.also))
    yield from (f"Taken out, since it would have denied a recorded call: {sentence}" for sentence in found.removed)
    yield from (f"It does not permit {counted(count, 'call')}, as {why}." for why, count in found.left_out.items())
    yield "The draft has no authority. Its first lines say how to adopt it."
    yield f"To see what it would have stopped: {invocation()} replay {shlex.quote(found.spec)}"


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
