"""`show`, `runs`, `inbox` and `handoffs`. They read the ledger, and need no server."""

import json
import time
from typing import Annotated, get_args

import typer

from remit import service
from remit.cli.options import LOOK, AsJson, Limit, RunId, as_operator
from remit.cli.output import note, print_json, print_list, relative, say
from remit.errors import UsageError
from remit.model.text import one_line

app = typer.Typer()


@app.command(rich_help_panel=LOOK)
def show(
    run_id: RunId,
    with_record: Annotated[bool, typer.Option("--record", help="Add every entry of its record.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a run: what was proposed, decided, done and verified, and who is next."""
    from remit.cli.lines import Screen
    from remit.cli.report import whole_run

    with as_operator() as caller:
        run = service.runs.get(caller, run_id)
        entries = service.runs.entries(caller, run_id) if with_record else []
        lines = [] if as_json else list(whole_run(caller, run, caller.server().link(run.workflow_id)))
    if as_json:
        listed = [entry.model_dump() | {"body": json.loads(entry.body)} for entry in entries]
        print_json(run.model_dump(mode="json") | ({"record": listed} if with_record else {}))
        return
    Screen().write(lines)
    if entries:
        say()
    for entry in entries:
        at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(entry.at))
        say(one_line(f"{entry.number:>4}  {at}  {entry.kind:<14} {entry.body}"))


@app.command(rich_help_panel=LOOK)
def runs(
    spec: Annotated[str | None, typer.Option(metavar="NAME", help="Of this spec, child runs included.")] = None,
    state: Annotated[str | None, typer.Option(metavar="NAME", help="In this state.")] = None,
    before: Annotated[str | None, typer.Option(metavar="RUN", help="Older than this run.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List runs, newest first."""
    from remit.model.moves import State

    state = state and state.casefold()
    if state and state not in get_args(State):
        raise UsageError(f"`{state}` is not a state", help=f"use one of {', '.join(get_args(State))}")
    with as_operator() as caller:
        page = service.runs.page(caller, spec=spec, state=state, before=before, limit=limit)
    marks = {"enforce": "", "observe": " (observed)"}
    rows = [
        [
            r.id,
            r.spec,
            r.state + marks[r.mode] + " (late)" * r.late,
            r.exit,
            r.verification,
            r.principal,
            relative(r.started_at),
        ]
        for r in page.items
    ]
    print_list(as_json, page.items, "RUN, SPEC, STATE, EXIT, VERIFICATION, BY, STARTED", rows, "No runs.")
    if page.next:
        note(f"There are older ones: add --before {page.items[-1].id}")


@app.command(rich_help_panel=LOOK)
def inbox(
    role: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that wait for this role.")] = None,
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Add this person's codes, to decide by Temporal signal.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for a person, riskiest and oldest first."""
    from remit.cli.lines import Line, Screen
    from remit.cli.report import request_with_commands

    with as_operator(person) as caller:
        found = service.inbox.page(caller, limit=None).items
        if role is not None:
            found = [one for one in found if role.casefold() in map(str.casefold, (one.role or "", *one.awaited))]
        if as_json:
            print_json(found)
            return
        screen = Screen()
        for request in found:
            screen.write([*request_with_commands(caller, request), Line()])
    say({0: "Nothing is waiting.", 1: "1 request is waiting."}.get(len(found), f"{len(found):,} requests are waiting."))


@app.command(rich_help_panel=LOOK)
def handoffs(
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Only those for this person's roles or for an operator.")
    ] = None,
    accepted: Annotated[bool, typer.Option("--accepted", help="Also those that are in hand, and not late.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List failed runs that wait for someone, oldest first."""
    with as_operator(person) as caller:
        found = service.handoffs.waiting(caller, limit + 1, accepted=accepted)
    rows = [
        [
            h.run_id,
            h.spec,
            h.role or "an operator",
            h.status,
            relative(h.since) + f" ({h.age})" * (h.age != "new"),
            h.by,
            h.reason,
        ]
        for h in found[:limit]
    ]
    print_list(
        as_json, found[:limit], "RUN, SPEC, FOR, STATUS, SINCE, FROM, WHY IT ENDED", rows, "No handoff is waiting."
    )
    if found[limit:]:
        note("There are newer ones: raise --limit")
