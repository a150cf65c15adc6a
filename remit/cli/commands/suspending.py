"""`suspend`, `resume`, `suspensions`, `incidents` and `acknowledge`."""

from typing import Annotated

import typer

from remit import service
from remit.cli.options import GOVERN, AsJson, Limit, Person, Reason, SpecOrNone, as_operator
from remit.cli.output import note, print_list, print_result, relative
from remit.model.text import one_line

app = typer.Typer()

Tool = Annotated[str | None, typer.Option("--tool", metavar="NAME", help="One tool, in every spec.")]
Everything = Annotated[bool, typer.Option("--all", help="Every effect of every spec.")]


@app.command(rich_help_panel=GOVERN)
def suspend(
    person: Person,
    spec: SpecOrNone = None,
    tool: Tool = None,
    everything: Everything = False,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Stop the effects of a spec, of a tool or of everything, now, in runs in flight too."""
    with as_operator(person, even_if_broken=True) as caller:
        made = service.suspensions.suspend(caller, spec, tool, everything, reason)
    print_result(as_json, made.model_dump() | {"suspended": True}, f"No more effects will be sent: {one_line(made)}")


@app.command(rich_help_panel=GOVERN)
def resume(
    person: Person,
    spec: SpecOrNone = None,
    tool: Tool = None,
    everything: Everything = False,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Lift a suspension. Approvals that were given before now must be given again."""
    scope = service.suspensions.scope_of(spec, tool, everything)
    with as_operator(person) as caller:
        remaining = service.suspensions.resume(caller, spec, tool, everything, reason)
    print_result(as_json, {"scope": scope, "suspended": False, "remaining": remaining}, f"Resumed: {one_line(scope)}")
    for suspension in () if as_json else remaining:
        note(f"Still in force: {one_line(suspension)}")


@app.command(rich_help_panel=GOVERN)
def suspensions(as_json: AsJson = False) -> None:
    """List what is suspended."""
    with as_operator(even_if_broken=True) as caller:
        found = service.suspensions.in_force(caller)
    rows = [[one.scope, one.by, relative(one.at), one.reason] for one in found]
    print_list(as_json, found, "SUSPENDED, BY, WHEN, REASON", rows, "Nothing is suspended.")


@app.command(rich_help_panel=GOVERN)
def incidents(
    spec: Annotated[str | None, typer.Option(metavar="NAME", help="Of this spec.")] = None,
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that this role owns.")] = None,
    with_old: Annotated[bool, typer.Option("--all", help="Also those that were acknowledged.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List incidents that nobody has acknowledged, newest first."""
    with as_operator() as caller:
        found = service.incidents.newest(caller, spec=spec, role=role, only_open=not with_old, limit=limit + 1)
    found, more = found[:limit], found[limit:]
    rows = [[i.id, i.kind, i.run_id, i.owner or "operators", relative(i.at), i.acknowledged_by, i.text] for i in found]
    if_none = "No incidents." if with_old else "No open incidents."
    print_list(as_json, found, "INCIDENT, KIND, RUN, FOR, WHEN, ACKNOWLEDGED, WHAT", rows, if_none)
    if more:
        note("There are older ones: raise --limit")


@app.command(rich_help_panel=GOVERN)
def acknowledge(
    incident: Annotated[str, typer.Argument(metavar="INCIDENT", help="Its id, as `remit incidents` lists it.")],
    person: Person,
    text: Annotated[str, typer.Option("--note", metavar="TEXT", help="It goes on the record.")] = "",
    as_json: AsJson = False,
) -> None:
    """Say that you have an incident in hand. This lifts no suspension."""
    with as_operator(person) as caller:
        found = service.incidents.acknowledge(caller, incident, text)
    print_result(as_json, found, f"{found.id} is acknowledged by {found.acknowledged_by}.")
