"""`init`, `check` and `explain`."""

from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from remit.cli.options import WRITE, AsJson, Spec, open_project
from remit.cli.output import print_json, say
from remit.errors import InvalidProject

app = typer.Typer()


@app.command(rich_help_panel=WRITE)
def init(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to start it.")] = Path(),
) -> None:
    """Start a small working project. Nothing is overwritten."""
    import shlex

    from remit.project.starter import write_starter

    root = context.obj / folder
    for name in write_starter(root):
        say(f"wrote {root / name}")
    say("\nTry it:")
    if root != Path():
        say(f"  cd {shlex.quote(str(root))}")
    say("  remit check\n  remit explain welcome\n  remit run welcome -i name=Ada --executor steps")


@app.command(rich_help_panel=WRITE)
def check(
    context: typer.Context,
    specs: Annotated[list[str] | None, typer.Argument(metavar="[SPEC]...", help="Names or paths; all if none.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compile specs and prove that their parts fit."""
    from remit.project import Project

    try:
        with closing(Project(Project.root_of(context.obj))) as project:
            contracts, diagnostics = project.check(specs or ())
    except InvalidProject as error:
        contracts, diagnostics = [], list(error.diagnostics)
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    if as_json:
        print_json(
            {
                "specs": [{"name": c.name, "version": c.version, "file": c.file} for c in contracts],
                "diagnostics": [diagnostic.model_dump() for diagnostic in diagnostics],
            }
        )
    else:
        for diagnostic in diagnostics:
            say(diagnostic)
        counts = {"spec": len(contracts), "error": errors, "warning": len(diagnostics) - errors}
        compiled, *found = (f"{count} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())
        say(f"{compiled} compiled, {', '.join(found)}")
    if errors:
        raise typer.Exit(InvalidProject.exit_code)


@app.command(rich_help_panel=WRITE)
def explain(context: typer.Context, spec: Spec, as_json: AsJson = False) -> None:
    """Show what each sentence of a spec became, and the defaults that apply."""
    from remit import language

    with closing(open_project(context)) as project:
        contract, *below = project.family(spec)
    rows = language.explain(contract, below)
    if as_json:
        about = contract.model_dump(mode="json", include={"name", "version", "file", "title"})
        whole = contract.model_dump(mode="json", exclude={"text"})
        print_json({**about, "rows": [row.model_dump() for row in rows], "contract": whole})
        return
    say(f"{contract.title} ({contract.file}, version {contract.version[:12]})")
    for section, group in groupby(rows, key=lambda row: row.section):
        say(f"\n{section}")
        for row in group:
            say(
                f"{row.line:>5}  {row.sentence}\n{'':9}{row.became}"
                if row.line
                else f"{'':7}{row.sentence}: {row.became}"
            )
