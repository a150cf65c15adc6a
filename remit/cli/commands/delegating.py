"""`delegate` and `delegations`."""

from typing import Annotated

import typer

from remit import service
from remit.cli.options import GOVERN, AsJson, Person, as_operator
from remit.cli.output import print_list, print_result
from remit.errors import UsageError
from remit.model.text import one_line

app = typer.Typer()


@app.command(rich_help_panel=GOVERN)
def delegate(
    away: Annotated[str, typer.Argument(metavar="NAME", help="Who is away.")],
    person: Person,
    to: Annotated[str | None, typer.Option("--to", metavar="NAME", help="Who stands in.")] = None,
    until: Annotated[str | None, typer.Option("--until", metavar="DATE", help="The last day, or a time.")] = None,
    end: Annotated[bool, typer.Option("--end", help="Take it back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Let someone decide requests in a person's place, while that person is away."""
    from remit.cli.lines import moment_text

    with as_operator(person) as caller:
        if end and to is None and until is None:
            found = service.delegations.end(caller, away)
            said = f"{found.to} no longer stands in for {found.person}."
        elif to is not None and until is not None and not end:
            found = service.delegations.delegate(caller, away, to, until)
            said = f"{found.to} stands in for {found.person} until {moment_text(found.until)}."
        else:
            raise UsageError("say who stands in, and for how long", help="give --to and --until, or only --end")
    print_result(as_json, found, one_line(said))


@app.command(rich_help_panel=GOVERN)
def delegations(as_json: AsJson = False) -> None:
    """List who stands in for whom."""
    from remit.cli.lines import moment_text

    with as_operator() as caller:
        found = service.delegations.in_force(caller)
    rows = [[one.person, one.to, moment_text(one.until)] for one in found]
    print_list(as_json, found, "AWAY, STAND-IN, UNTIL", rows, "Nobody stands in for anyone.")
