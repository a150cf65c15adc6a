"""`remit report`, and `remit effort` for the time that it can't measure."""

from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import LOOK, AsJson, Person, open_project
from remit.cli.output import plain, print_json, say
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.reports.report_tables import Table

app = typer.Typer()
DAY = ["%Y-%m-%d", "%Y-%m-%dT%H:%M"]
Moment = Annotated[
    datetime | None, typer.Option(formats=DAY, metavar="DATE", help="Of a run's start, in the project's time zone.")
]


@app.command(rich_help_panel=LOOK)
def report(
    context: typer.Context,
    specs: Annotated[list[str] | None, typer.Option("--spec", metavar="NAME", help="Only this spec.")] = None,
    since: Moment = None,
    before: Moment = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show completion, violations, people's time, recovery and overhead, by spec, version and executor."""
    from zoneinfo import ZoneInfo

    from remit.ledger import Ledger
    from remit.ledger.figures import Selection
    from remit.reports import report_tables
    from remit.reports.report import report

    if as_csv and as_json:
        raise UsageError("give --csv or --json, not both")
    project = open_project(context)
    zone = ZoneInfo(project.settings.timezone)
    start, end = (max(when.replace(tzinfo=zone).timestamp(), 0) if when else None for when in (since, before))
    with closing(Ledger(project.state_dir)) as ledger:
        found = report(ledger, Selection(start or 0, end, [plain(name) for name in specs] if specs else None))
    if as_json:
        print_json(found.model_dump(mode="json"))
    elif as_csv:
        say(report_tables.as_csv(found).removesuffix("\n"))
    elif found.total.runs:
        say("\n\n".join(_text(table) for table in report_tables.tables(found)))
    else:
        say("There are no such runs." if specs or since or before else "There are no runs yet.")


@app.command(rich_help_panel=LOOK)
def effort(
    context: typer.Context,
    subject: Annotated[str, typer.Argument(metavar="REQUEST_OR_SPEC", help="What you decided, or what you wrote.")],
    time: Annotated[str, typer.Argument(metavar="TIME", help="How long it took, such as 90s or '2 hours'.")],
    person: Person,
    as_json: AsJson = False,
) -> None:
    """Enter the time that you spent on a request or on writing a spec, for `remit report`."""
    from remit.language.mistakes import Mistake
    from remit.language.words import duration, spell_duration
    from remit.model.progress import Actor
    from remit.reports.efforts import enter_authoring, enter_handling
    from remit.runtime.core.dependencies import Dependencies

    try:
        seconds = duration(time)
    except Mistake as mistake:
        raise UsageError(mistake.message, help=mistake.help) from None
    actor = Actor(name=person, door="cli", operator=True)
    with closing(open_project(context)) as project, closing((deps := Dependencies(project)).ledger):
        if subject.startswith("req-") and subject not in project.spec_names():
            entered = enter_handling(deps, subject, actor, seconds)
        else:
            entered = enter_authoring(deps, project.contract(subject), actor, seconds)
    if as_json:
        print_json(entered.model_dump(exclude={"id"}))
    else:
        say(f"Entered {spell_duration(seconds)} of {entered.kind} for {entered.subject}.")


def _text(table: "Table") -> str:
    from remit.cli.output import one_line

    rows = [table.headings, *(["  " * depth + one_line(cells[0]), *cells[1:]] for depth, cells in table.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
    return "\n".join([table.title, *lines, table.note])
