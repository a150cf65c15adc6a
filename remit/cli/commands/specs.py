"""`init`, `demo`, `check`, `explain` and `test`."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from remit import service
from remit.cli.open_runs import lines as open_run_lines
from remit.cli.options import FOLDER, RUN, WRITE, AsJson, Spec, Specs, open_project
from remit.cli.output import note, print_json, print_result, say
from remit.errors import InvalidProject, UsageError
from remit.model.text import counted, one_line

if TYPE_CHECKING:
    from remit.authoring.scenarios import Suite
    from remit.project import Project
    from remit.reports.stranding import OpenRuns

app = typer.Typer()


@app.command(rich_help_panel=WRITE)
def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to start it.")] = Path()) -> None:
    """Start a small working project. Nothing is overwritten."""
    from remit.project.starter import write_starter

    root = FOLDER.get() / folder
    for name in write_starter(root):
        say(f"wrote {root / name}")
    say("\nTry it:")
    if root != Path():
        say(f"  cd {shlex.quote(str(root))}")
    say("  remit check\n  remit explain welcome\n  remit run welcome -i name=Ada --executor steps")


@app.command(rich_help_panel=RUN)
def demo(
    example: Annotated[str, typer.Argument(metavar="[EXAMPLE]", help="onboard, lifecycle or invoices.")] = "onboard",
    folder: Annotated[
        Path,
        typer.Option("--dir", metavar="DIR", help="Where to work. One that is not empty gets a new folder inside."),
    ] = Path("remit-demo"),
) -> None:
    """Run an example organisation, end to end, with no key and no set-up."""
    from remit.cli.demo import show_example

    raise typer.Exit(show_example(example, FOLDER.get() / folder))


@app.command(rich_help_panel=WRITE)
def check(
    specs: Specs = None,
    open_runs: Annotated[
        bool, typer.Option("--open-runs", help="Also say which open runs these files would strand.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Compile specs and prove that their parts fit."""
    from remit.project import Project

    surveyed = None
    try:
        with closing(Project(Project.root_of(FOLDER.get()))) as project:
            contracts, diagnostics = project.check(specs or ())
            surveyed = _survey(project, specs or ()) if open_runs else None
    except InvalidProject as error:
        contracts, diagnostics = [], list(error.diagnostics)
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    compiled = [{"name": c.name, "version": c.version, "file": c.file} for c in contracts]
    found = f"{counted(errors, 'error')}, {counted(len(diagnostics) - errors, 'warning')}"
    summary = f"{counted(len(contracts), 'spec')} compiled, {found}"
    result = {"specs": compiled, "diagnostics": diagnostics} | ({"open_runs": surveyed} if open_runs else {})
    print_result(as_json, result, *diagnostics, summary, *(open_run_lines(surveyed) if surveyed else ()))
    if errors:
        raise typer.Exit(InvalidProject.exit_code)
    if surveyed and surveyed.stranded:
        raise typer.Exit(1)


def _survey(project: "Project", specs: Sequence[str]) -> "OpenRuns | None":
    """A spec that no longer compiles does not stop it: that is just what a removed tool brings."""
    try:
        found = service.open_runs.check(project, specs)
    except InvalidProject:
        note("Open runs were not checked, since remit.yaml or the tools can't be loaded.")
        return None
    if found is None:
        note("There is no ledger here, and so no open run. REMIT_DATABASE_URL names a deployment's.")
    return found


@app.command(rich_help_panel=WRITE)
def explain(spec: Spec, as_json: AsJson = False) -> None:
    """Show what each sentence of a spec became, and the defaults that apply."""
    from remit import language

    with closing(open_project()) as project:
        contract, *below = project.family(spec)
        rules, triggers = project.rules(), project.settings.triggers_of(contract.name)
    rows = language.explain(contract, [*below, rules] if rules else below, triggers)
    if as_json:
        about = contract.model_dump(mode="json", include={"name", "version", "file", "title"})
        whole = contract.model_dump(mode="json", exclude={"text"})
        print_json({**about, "rows": [row.model_dump() for row in rows], "contract": whole})
        return
    say(f"{contract.title} ({contract.file}, version {contract.version[:12]})")
    for section, group in groupby(rows, key=lambda row: row.section):
        say(f"\n{section}")
        for row in group:
            place, between = (f"{row.line:>5}", f"\n{'':9}") if row.line else (f"{'':5}", ": ")
            say(f"{place}  {row.sentence}{between}{row.became}")


@app.command("test", rich_help_panel=WRITE)
def run_scenarios(
    specs: Specs = None,
    report: Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if a sentence is not exercised.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play the scenarios in NAME.test.yaml beside each spec. No server is needed and no tool is called."""
    from remit.authoring.scenarios import run_suites
    from remit.authoring.scenarios_junit import junit

    with closing(open_project()) as project:
        suites = run_suites(project, specs or ())
    if report:
        try:
            report.parent.mkdir(parents=True, exist_ok=True)
            report.write_text(junit(suites), encoding="utf-8")
        except OSError as error:
            raise UsageError(f"can't write {report}: {error.strerror}", help="give --junit another path") from None
    outcomes = [outcome for suite in suites for outcome in suite.outcomes]
    failed = sum(outcome.failure is not None for outcome in outcomes)
    unexercised = sum(len(suite.unexercised) for suite in suites)
    passed = len(outcomes) - failed
    lines = [line for suite in suites for line in _lines(suite)]
    lines.append(f"{passed} passed, {failed} failed, {unexercised} not exercised")
    print_result(as_json, {"passed": passed, "failed": failed, "specs": list(map(_summary, suites))}, *lines)
    if failed or (strict and unexercised):
        raise typer.Exit(1)


def _lines(suite: "Suite") -> Iterator[str]:
    yield one_line(suite.contract.name)
    for outcome in suite.outcomes:
        yield f"  {'FAIL' if outcome.failure else 'ok':<5} {one_line(outcome.name)}"
        if outcome.failure:
            yield f"        {one_line(outcome.failure)}"
    for sentence in suite.unexercised:
        yield one_line(f"  not exercised: {suite.contract.file}:{sentence.line}: {sentence.text}")


def _summary(suite: "Suite") -> dict[str, Any]:
    return {
        "name": suite.contract.name,
        "scenarios": [
            {"name": one.name, "file": one.place.file, "line": one.place.line, "failure": one.failure}
            for one in suite.outcomes
        ],
        "unexercised": [{"line": sentence.line, "text": sentence.text} for sentence in suite.unexercised],
    }
