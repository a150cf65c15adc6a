"""`remit replay`: past proposals under a changed spec."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import WRITE, AsJson, Spec, open_project
from remit.cli.output import print_json, say

if TYPE_CHECKING:
    from remit.reports.replay import Replay

app = typer.Typer()
WORDS = {"allow": "allowed", "deny": "denied", "escalate": "asked", "unknown": "unknown"}
MOST_SHOWN = 50


@app.command(rich_help_panel=WRITE)
def replay(
    context: typer.Context,
    spec: Spec,
    runs_of: Annotated[
        str | None, typer.Option("--runs-of", metavar="NAME", help="Use this spec's runs, for a draft of another name.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many of the newest runs.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Judge past runs' proposals under the spec as it is now. No tool is called."""
    from remit.reports.replay import replay
    from remit.runtime.core.dependencies import Dependencies

    with closing(open_project(context)) as project:
        family, deps = project.family(spec), Dependencies(project)
        with closing(deps.ledger):
            found = replay(deps, family, runs_of=runs_of, limit=limit)
    if as_json:
        print_json(found.model_dump(mode="json"))
    elif found.runs:
        _show(found)
    else:
        say(f"There are no runs of `{runs_of or found.spec}`. For a draft, name the spec that ran with --runs-of.")


def _show(found: "Replay") -> None:
    from remit.cli.lines import Line, Screen, call_text

    lines = []
    for past in found.differences[:MOST_SHOWN]:
        place = f"was {WORDS[past.was]} in run {past.run}, entry {past.entry}"
        lines.append(Line(WORDS[past.now], f"{call_text(past.tool, past.args)}: {place}"))
        lines += [Line("", reason) for reason in past.because]
        lines += [Line("", f"It needs {what}, which the record of this decision lacks.") for what in past.missing]
    Screen().write(lines)
    if len(found.differences) > MOST_SHOWN:
        say(f"... and {len(found.differences) - MOST_SHOWN:,} more; --json lists all")
    runs = f"{'the newest ' * found.more_runs}{found.runs:,} run{'s' * (found.runs != 1)}"
    say(
        f"{found.proposals:,} proposal{'s' * (found.proposals != 1)} in {runs}: {found.same:,} the same, "
        f"{found.now_denied:,} now denied, {found.now_allowed:,} now allowed, {found.now_asked:,} now asked, "
        f"{found.unknown:,} unknown."
    )
