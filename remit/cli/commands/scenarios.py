"""`test`: a spec's scenarios."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from remit.cli.options import WRITE, AsJson, open_project
from remit.cli.output import one_line, print_json, say
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.authoring.scenarios import Suite

app = typer.Typer()


@app.command("test", rich_help_panel=WRITE)
def run_scenarios(
    context: typer.Context,
    specs: Annotated[list[str] | None, typer.Argument(metavar="[SPEC]...", help="Names or paths; all if none.")] = None,
    report: Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if a sentence is not exercised.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play the scenarios in NAME.test.yaml beside each spec. No server is needed and no tool is called."""
    from remit.authoring.scenarios import run_suites
    from remit.authoring.scenarios_junit import junit

    with closing(open_project(context)) as project:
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
    if as_json:
        print_json({"passed": len(outcomes) - failed, "failed": failed, "specs": [_summary(s) for s in suites]})
    else:
        for suite in suites:
            _show(suite)
        say(f"{len(outcomes) - failed} passed, {failed} failed, {unexercised} not exercised")
    if failed or (strict and unexercised):
        raise typer.Exit(1)


def _show(suite: "Suite") -> None:
    say(one_line(suite.contract.name))
    for outcome in suite.outcomes:
        say(f"  {'FAIL' if outcome.failure else 'ok':<5} {one_line(outcome.name)}")
        if outcome.failure:
            say(f"        {one_line(outcome.failure)}")
    for sentence in suite.unexercised:
        say(one_line(f"  not exercised: {suite.contract.file}:{sentence.line}: {sentence.text}"))


def _summary(suite: "Suite") -> dict[str, Any]:
    return {
        "name": suite.contract.name,
        "scenarios": [
            {"name": one.name, "file": one.place.file, "line": one.place.line, "failure": one.failure}
            for one in suite.outcomes
        ],
        "unexercised": [{"line": sentence.line, "text": sentence.text} for sentence in suite.unexercised],
    }
