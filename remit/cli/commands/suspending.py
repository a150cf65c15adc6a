"""`suspend`, `resume`, `suspensions`, `incidents` and `acknowledge`."""

from typing import Annotated

import typer

from remit.cli.options import GOVERN, AsJson, Person
from remit.cli.output import note, one_line, print_json, say

app = typer.Typer()

SpecOrNone = Annotated[str | None, typer.Argument(metavar="SPEC", help="A spec's name or path.")]
Tool = Annotated[str | None, typer.Option("--tool", metavar="NAME", help="One tool, in every spec.")]
Everything = Annotated[bool, typer.Option("--all", help="Every effect of every spec.")]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It goes on the record.")]


@app.command(rich_help_panel=GOVERN)
def suspend(
    context: typer.Context,
    person: Person,
    spec: SpecOrNone = None,
    tool: Tool = None,
    everything: Everything = False,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Stop the effects of a spec, of a tool or of everything, now, in runs in flight too."""
    from remit.cli.publications import open_services, operator
    from remit.governance import suspending

    scope = suspending.scope_of(spec, tool, everything)
    with open_services(context, even_if_broken=True) as deps:
        suspension = suspending.suspend(deps, scope, operator(person), reason)
    if as_json:
        print_json(suspension.model_dump() | {"suspended": True})
    else:
        say(f"No more effects will be sent: {one_line(suspension)}")


@app.command(rich_help_panel=GOVERN)
def resume(
    context: typer.Context,
    person: Person,
    spec: SpecOrNone = None,
    tool: Tool = None,
    everything: Everything = False,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Lift a suspension. Approvals that were given before now must be given again."""
    from remit.cli.publications import open_services, operator
    from remit.governance import suspending

    scope = suspending.scope_of(spec, tool, everything)
    with open_services(context) as deps:
        remaining = suspending.resume(deps, scope, operator(person), reason)
    if as_json:
        print_json({"scope": scope, "suspended": False, "remaining": [found.model_dump() for found in remaining]})
        return
    say(f"Resumed: {one_line(scope)}")
    for suspension in remaining:
        note(f"Still in force: {one_line(suspension)}")


@app.command(rich_help_panel=GOVERN)
def suspensions(context: typer.Context, as_json: AsJson = False) -> None:
    """List what is suspended."""
    from remit.cli.lines import relative, write_table
    from remit.cli.publications import open_services
    from remit.ledger.suspensions import in_force
    from remit.runtime.views import moment

    with open_services(context, even_if_broken=True) as deps, deps.ledger.reading() as db:
        found = in_force(db)
    if as_json:
        print_json([suspension.model_dump() for suspension in found])
    elif found:
        rows = [[one.scope, one.by, relative(moment(one.at)), one.reason] for one in found]
        write_table(["SUSPENDED", "BY", "WHEN", "REASON"], rows)
    else:
        say("Nothing is suspended.")


@app.command(rich_help_panel=GOVERN)
def incidents(
    context: typer.Context,
    spec: Annotated[str | None, typer.Option(metavar="NAME", help="Of this spec.")] = None,
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that this role owns.")] = None,
    with_old: Annotated[bool, typer.Option("--all", help="Also those that were acknowledged.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="List at most this many.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List incidents that nobody has acknowledged, newest first."""
    from remit.cli.lines import relative, write_table
    from remit.cli.publications import open_services
    from remit.ledger.incidents import newest
    from remit.runtime.core.published import known_spec
    from remit.runtime.views import moment

    with open_services(context) as deps, deps.ledger.reading() as db:
        owners = [name for name in deps.settings.roles if name.casefold() == role.casefold()] if role else None
        name = spec and known_spec(deps, spec)
        found = newest(db, spec=name, owners=owners, only_open=not with_old, limit=limit + 1)
    found, more = found[:limit], found[limit:]
    if as_json:
        print_json([incident.model_dump() for incident in found])
    elif found:
        rows = [
            [i.id, i.kind, i.run_id, i.owner or "operators", relative(moment(i.at)), i.acknowledged_by or "", i.text]
            for i in found
        ]
        write_table(["INCIDENT", "KIND", "RUN", "FOR", "WHEN", "ACKNOWLEDGED", "WHAT"], rows)
    else:
        say("No incidents." if with_old else "No open incidents.")
    if more:
        note("There are older ones: raise --limit")


@app.command(rich_help_panel=GOVERN)
def acknowledge(
    context: typer.Context,
    incident: Annotated[str, typer.Argument(metavar="INCIDENT", help="Its id, as `remit incidents` lists it.")],
    person: Person,
    text: Annotated[str, typer.Option("--note", metavar="TEXT", help="It goes on the record.")] = "",
    as_json: AsJson = False,
) -> None:
    """Say that you have an incident in hand. This lifts no suspension."""
    from remit.cli.publications import open_services, operator
    from remit.runtime.lifecycle import incidents

    with open_services(context) as deps:
        found = incidents.acknowledge(deps, incident, operator(person), text)
    if as_json:
        print_json(found.model_dump())
    else:
        say(f"{found.id} is acknowledged by {found.acknowledged_by}.")
