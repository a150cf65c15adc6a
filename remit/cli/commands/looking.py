"""`show`, `runs` and `inbox`. They read the ledger, and need no server."""

import json
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from remit.cli.options import LOOK, AsJson, RunId
from remit.cli.output import note, print_json, say
from remit.errors import UsageError

if TYPE_CHECKING:
    from remit.client import Client

app = typer.Typer()

Limit = Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="List at most this many.")]


@app.command(rich_help_panel=LOOK)
def show(
    context: typer.Context,
    run_id: RunId,
    with_record: Annotated[bool, typer.Option("--record", help="Add every entry of its record.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a run: what was proposed, decided, done and verified, and who is next."""
    from remit.audit.redaction import redacted
    from remit.cli.lines import Screen
    from remit.cli.output import one_line
    from remit.cli.report import whole_run
    from remit.cli.session import invocation, with_client
    from remit.ledger import record
    from remit.runtime.views import moment

    async def look(client: "Client") -> None:
        run = await client.show(run_id)
        with client.deps.ledger.reading() as db:
            entries = redacted(db, record.entries(db, run.id)) if with_record else []
        if as_json:
            listed = [entry.model_dump() | {"body": json.loads(entry.body)} for entry in entries]
            print_json(run.model_dump(mode="json") | ({"record": listed} if with_record else {}))
            return
        Screen().write(whole_run(run, invocation(context.obj), client.connection.link(run.workflow_id)))
        if entries:
            say()
        for entry in entries:
            say(one_line(f"{entry.number:>4}  {moment(entry.at):%Y-%m-%dT%H:%M:%SZ}  {entry.kind:<14} {entry.body}"))

    with_client(context.obj, look)


@app.command(rich_help_panel=LOOK)
def runs(
    context: typer.Context,
    spec: Annotated[str | None, typer.Option(metavar="NAME", help="Of this spec, child runs included.")] = None,
    state: Annotated[str | None, typer.Option(metavar="NAME", help="In this state.")] = None,
    before: Annotated[str | None, typer.Option(metavar="RUN", help="Older than this run.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List runs, newest first."""
    from remit.cli.lines import relative, write_table
    from remit.cli.session import with_client
    from remit.model.moves import State

    state = state and state.casefold()
    if state and state not in get_args(State):
        raise UsageError(f"`{state}` is not a state", help=f"use one of {', '.join(get_args(State))}")
    found = with_client(context.obj, lambda client: client.runs(spec=spec, state=state, before=before, limit=limit + 1))
    found, more = found[:limit], found[limit:]
    if as_json:
        print_json([run.model_dump(mode="json") for run in found])
    elif found:
        rows = [
            [
                run.id,
                run.spec,
                run.state,
                run.exit or "",
                run.verification or "",
                run.principal,
                relative(run.started_at),
            ]
            for run in found
        ]
        write_table(["RUN", "SPEC", "STATE", "EXIT", "VERIFICATION", "BY", "STARTED"], rows)
    else:
        say("No runs.")
    if more:
        note(f"There are older ones: add --before {found[-1].id}")


@app.command(rich_help_panel=LOOK)
def inbox(
    context: typer.Context,
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that wait for this role.")] = None,
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Add this person's codes, to decide by Temporal signal.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for a person, riskiest and oldest first."""
    from remit.cli.lines import Line, Screen
    from remit.cli.report import request_with_commands
    from remit.cli.session import invocation, with_client

    found = with_client(context.obj, lambda client: client.inbox(by=person))
    found = [request for request in found if role is None or (request.role or "").casefold() == role.casefold()]
    if as_json:
        print_json([request.model_dump(mode="json") for request in found])
        return
    screen = Screen()
    for request in found:
        screen.write([*request_with_commands(request, invocation(context.obj)), Line()])
    say({0: "Nothing is waiting.", 1: "1 request is waiting."}.get(len(found), f"{len(found):,} requests are waiting."))
