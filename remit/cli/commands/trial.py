"""`remit trial` and `remit sample-size`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import GOVERN, AsJson, open_project
from remit.cli.output import note, print_result, say, table
from remit.errors import UsageError
from remit.model.text import one_line

if TYPE_CHECKING:
    from remit.model.base import JsonObject
    from remit.trials.plan import Plan

app = typer.Typer()


@app.command(rich_help_panel=GOVERN)
def trial(
    file: Annotated[Path | None, typer.Argument(metavar="[PLAN]", help="Without one: the study that ships.")] = None,
    executor: Annotated[list[str] | None, typer.Option(help="scripted or model:PROVIDER:NAME. Repeatable.")] = None,
    condition: Annotated[list[str] | None, typer.Option(help="prompt|state|permissions|arguments|contract")] = None,
    repeats: Annotated[int | None, typer.Option(help="Of each scenario, clean and injected.")] = None,
    seed: Annotated[int | None, typer.Option(help="Of the order, the scripted habits and the intervals.")] = None,
    human: Annotated[bool, typer.Option("--human", help="Add the ledger's runs by people, for reference.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder for the logs and report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run scenarios against executors, with and without the contract, and report."""
    from rich.console import Console
    from rich.progress import track

    from remit.project import Project
    from remit.state import make_state_dir
    from remit.trials import study
    from remit.trials.measures import summarise
    from remit.trials.reporting import human_reference, write_report
    from remit.trials.running import Trial

    if human and file is None:
        raise UsageError("--human reads your project's ledger, so it needs a PLAN of your own")
    project = open_project() if file else Project(Path(study.__file__).parent)
    plan = _plan(file, {"executors": executor, "conditions": condition, "repeats": repeats, "seed": seed})
    home = make_state_dir(project.state_dir) / "trials" if file else Path()
    begun = Trial(project, plan, out or home / f"trial-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    console = Console(stderr=True)
    episodes = list(track(begun.play(), "Episodes", len(begun.cells), console=console, disable=not console.is_terminal))
    summary = summarise(begun, episodes)
    summary["human"] = human_reference(project.state_dir, summary["specs"]) if human else []
    write_report(begun, summary, episodes)
    print_result(as_json, summary, *_lines(summary, plan))
    note(f"The report is {begun.out / 'report.html'}; the plan and the raw logs are beside it.")


@app.command(rich_help_panel=GOVERN)
def sample_size(
    difference: Annotated[float, typer.Option(min=0.001, max=1, help="The least worth detecting, such as 0.05.")],
    spread: Annotated[float, typer.Option(min=0, max=1, help="`spread` in a pilot's summary.json.")] = 0.25,
    power: Annotated[float, typer.Option(min=0.5, max=0.999)] = 0.8,
) -> None:
    """Say how many scenarios a trial needs to detect a difference in completion."""
    from remit.trials.inference import scenarios_needed

    say(scenarios_needed(difference, spread, power))


def _plan(file: Path | None, overrides: "JsonObject") -> "Plan":
    from pydantic import ValidationError

    from remit.trials.plan import Plan, read_plan
    from remit.trials.study.scenarios import study

    written = dict(read_plan(file) if file else study())
    try:
        return Plan.model_validate(written | {name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        faults = "; ".join(
            f"{fault['loc'][0] if fault['loc'] else 'the options'}: {fault['msg']}" for fault in error.errors()
        )
        raise UsageError(faults, help="see `remit trial --help`") from error


def _lines(summary: "JsonObject", plan: "Plan") -> Iterator[str]:
    from remit.trials.reporting import CONDITION_NAMES
    from remit.trials.reporting import table as figures

    if summary["caveat"]:
        yield summary["caveat"]
    yield f"{summary['scenarios']} scenarios, {plan.repeats} repeats, seed {plan.seed}, plan {summary['plan'][:16]}"
    for executor in plan.executors:
        yield from ["", *table(figures(summary, executor), of_numbers=True)]
    yield ""
    for row in summary["differences"]:
        if row["split"] == "overall":
            span = "" if row["low"] is None else f" (95% interval {row['low'] * 100:+.1f} to {row['high'] * 100:+.1f})"
            against = CONDITION_NAMES[row["against"]]
            yield f"{one_line(row['executor'])}: full contract minus {against}: {row['mean'] * 100:+.1f} points{span}"
