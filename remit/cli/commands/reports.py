"""What past runs show: `report`, `effort`, `docket`, `advise` and `replay`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from remit import service
from remit.cli.options import GOVERN, LOOK, WRITE, AsJson, Person, Spec, as_operator, seconds_of
from remit.cli.output import note, print_json, print_result, say, table
from remit.errors import UsageError
from remit.model.text import counted, one_line, visible

if TYPE_CHECKING:
    from remit.reports.replay import Replay
    from remit.reports.replay_conditions import Rechecks
    from remit.reports.report_tables import Table

app = typer.Typer()
WORDS = {"allow": "allowed", "deny": "denied", "escalate": "asked", "unknown": "unknown"}
STARTS = {"unmet": "would not have started", "met": "would have started", "unknown": "may or may not have started"}
COMPLETES = {
    "unmet": "would not have been called complete",
    "met": "would have met its goals",
    "unknown": "may or may not have met its goals",
}
MOST_SHOWN = 50
DAY = ["%Y-%m-%d", "%Y-%m-%dT%H:%M"]
Moment = Annotated[
    datetime | None, typer.Option(formats=DAY, metavar="DATE", help="Of a run's start, in the project's time zone.")
]


@app.command(rich_help_panel=LOOK)
def report(
    specs: Annotated[list[str] | None, typer.Option("--spec", metavar="NAME", help="Only this spec.")] = None,
    since: Moment = None,
    before: Moment = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show completion, violations, people's time, recovery and overhead, by spec, version and executor."""
    from remit.reports import report_tables

    if as_csv and as_json:
        raise UsageError("give --csv or --json, not both")
    with as_operator() as caller:
        zone = ZoneInfo(caller.deps.project.settings.timezone)
        start, end = (max(when.replace(tzinfo=zone).timestamp(), 0) if when else None for when in (since, before))
        names = list(map(visible, specs)) if specs else None
        found = service.reports.figures(caller, since=start or 0, before=end, specs=names)
    if as_json:
        print_json(found)
    elif as_csv:
        say(report_tables.as_csv(found).removesuffix("\n"))
    elif found.by_spec:
        say("\n\n".join(map(_text, report_tables.tables(found))))
    else:
        say("There are no such runs." if specs or since or before else "There are no runs yet.")


@app.command(rich_help_panel=LOOK)
def effort(
    subject: Annotated[str, typer.Argument(metavar="REQUEST_OR_SPEC", help="What you decided, or what you wrote.")],
    time: Annotated[str, typer.Argument(metavar="TIME", help="How long it took, such as 90s or '2 hours'.")],
    person: Person,
    as_json: AsJson = False,
) -> None:
    """Enter the time that you spent on a request or on writing a spec, for `remit report`."""
    from remit.language.words import spell_duration

    seconds = seconds_of(time)
    with as_operator(person) as caller:
        entered = service.reports.enter_effort(caller, subject, seconds)
    said = f"Entered {spell_duration(seconds)} of {entered.kind} for {entered.subject}."
    print_result(as_json, entered.model_dump(exclude={"id"}), said)


@app.command(rich_help_panel=GOVERN)
def docket(spec: Spec, as_json: AsJson = False) -> None:
    """Write, as Markdown, what a spec is trusted with, by whom and on what evidence."""
    from remit.reports.docket_text import as_markdown

    with as_operator() as caller:
        if remark := service.specs.unpublished_edits(caller, spec):
            note(remark)
        found = service.reports.docket(caller, spec)
    print_result(as_json, found, as_markdown(found))


@app.command(rich_help_panel=GOVERN)
def advise(
    spec: Spec,
    stable_path: Annotated[bool | None, typer.Option(help="Is the path stable?")] = None,
    interprets: Annotated[bool | None, typer.Option(help="Does evidence need interpreting?")] = None,
    adapts: Annotated[bool | None, typer.Option(help="Are tools chosen or plans revised at run time?")] = None,
    verifiable: Annotated[bool | None, typer.Option(help="Can the result be verified?")] = None,
    recoverable: Annotated[bool | None, typer.Option(help="Can effects be recovered?")] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a spec needs an agent at all. What you don't answer is inferred. It changes nothing."""
    from remit.reports.advice import QUESTIONS

    flags = zip(QUESTIONS, (stable_path, interprets, adapts, verifiable, recoverable), strict=True)
    with as_operator() as caller:
        if remark := service.specs.unpublished_edits(caller, spec):
            note(remark)
        found = service.reports.advise(caller, spec, {name: yes for name, yes in flags if yes is not None})
    if as_json:
        print_json(found)
        return
    say(f"{found.spec}: {found.recommendation}. {found.meaning}")
    for reason in found.reasons:
        say(f"  {one_line(reason)}")
    say(f"\nFrom the contract and {found.runs:,} ended runs of this version:")
    for name, answer in found.answers.items():
        other = f"--{'no-' if answer.yes else ''}{name.replace('_', '-')}"
        basis = answer.why if answer.source == "you" else f"{answer.source}: {answer.why}; else give {other}"
        say(f"  {answer.question} {'Yes' if answer.yes else 'No'} ({one_line(basis)})")
    if suggestion := found.suggestion:
        say(f"\nOne change to consider: {suggestion.change}\n  {one_line(suggestion.evidence)}")
        say(f"  See {', '.join(suggestion.runs)}" + (f"\n\n{suggestion.text}" if suggestion.text else ""))


@app.command(rich_help_panel=WRITE)
def replay(
    spec: Spec,
    runs_of: Annotated[
        str | None, typer.Option("--runs-of", metavar="NAME", help="Use this spec's runs, for a draft of another name.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many of the newest runs.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Judge past runs' preconditions, proposals and goals under the spec as it is now. No tool is called."""
    with as_operator() as caller:
        found = service.reports.replay_runs(caller, spec, runs_of=runs_of, limit=limit)
    if as_json:
        print_json(found)
    elif found.runs:
        _show_replay(found)
    else:
        say(f"There are no runs of `{runs_of or found.spec}`. For a draft, name the spec that ran with --runs-of.")


def _show_replay(found: "Replay") -> None:
    from remit.cli.lines import Line, Screen, call_text

    lines = []
    for past in found.differences[:MOST_SHOWN]:
        place = f"was {'made, unenforced,' if past.observed else WORDS[past.was]} in run {past.run}, entry {past.entry}"
        lines.append(Line(WORDS[past.now], f"{call_text(past.tool, past.args)}: {place}"))
        lines += [Line("", reason) for reason in past.because]
        lines += [Line("", f"It needs {what}, which the record of this decision lacks.") for what in past.missing]
    Screen().write(lines)
    if len(found.differences) > MOST_SHOWN:
        say(f"... and {len(found.differences) - MOST_SHOWN:,} more; --json lists all")
    runs = "the newest " * found.more_runs + counted(found.runs, "run")
    say(
        f"{counted(found.proposals, 'proposal')} in {runs}: {found.same:,} the same, "
        f"{found.now_denied:,} now denied, {found.now_allowed:,} now allowed, {found.now_asked:,} now asked, "
        f"{found.unknown:,} unknown."
    )
    _show_rechecks(found.preconditions, "Preconditions", STARTS)
    _show_rechecks(found.goals, "Goals", COMPLETES)


def _show_rechecks(found: "Rechecks", title: str, outcomes: dict[str, str]) -> None:
    from remit.cli.lines import Line, Screen

    lines = []
    for past in found.differences[:MOST_SHOWN]:
        lines.append(Line(past.now, f"run {past.run} {outcomes[past.now]} (entry {past.entry})"))
        lines += [Line("", reason) for reason in past.because]
        lines += [Line("", f"It needs {what}, which the record of this check lacks.") for what in past.missing]
    Screen().write(lines)
    if len(found.differences) > MOST_SHOWN:
        say(f"... and {len(found.differences) - MOST_SHOWN:,} more; --json lists all")
    say(
        f"{title} of {counted(found.checked, 'run')}: {found.same:,} as before, {found.now_unmet:,} now unmet, "
        f"{found.now_met:,} now met, {found.unknown:,} unknown."
    )


def _text(figures: "Table") -> str:
    rows = [figures.headings, *(["  " * depth + cells[0], *cells[1:]] for depth, cells in figures.rows)]
    return "\n".join([figures.title, *table(rows, of_numbers=True), figures.note])
