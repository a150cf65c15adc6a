"""`up`, `down`, `worker` and `moved`."""

from typing import TYPE_CHECKING, Annotated

import typer

from remit.cli.options import OPERATE, Person
from remit.cli.output import say

if TYPE_CHECKING:
    from remit.client import Client

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def up(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="For the inbox and API; 0 is any.")] = 8420,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Whom the link signs in.")] = None,
) -> None:
    """Run everything on this machine: the embedded server, a worker, and the inbox and API."""
    import getpass

    from remit.cli.duty import on_duty
    from remit.cli.session import first_of, stop_signals, with_client
    from remit.cli.watching import watch_embedded
    from remit.web.serving import serve

    async def everything(client: "Client") -> None:
        with stop_signals() as stop:
            async with on_duty(client):
                watches = [watch_embedded(client)] if client.connection.is_embedded else []
                web = serve(client, port=port, announce=say, sign_in_as=person or getpass.getuser())
                await first_of(web, stop, *watches)

    with_client(context.obj, everything)


@app.command(rich_help_panel=OPERATE)
def down(context: typer.Context) -> None:
    """Stop the embedded Temporal server. Its runs are kept."""
    from remit.embedded import EmbeddedServer
    from remit.project import Project
    from remit.state import state_dir_of

    # Not `Project.find`: a broken remit.yaml must not keep a server alive.
    stopped = EmbeddedServer(state_dir_of(Project.root_of(context.obj))).stop()
    say("Stopped the embedded Temporal server. Its runs are kept." if stopped else "No embedded server is running.")


@app.command(rich_help_panel=OPERATE)
def worker(
    context: typer.Context,
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve Prometheus metrics on loopback; 0 is any.")
    ] = None,
) -> None:
    """Run one worker until SIGTERM or Ctrl-C, then let its effects finish."""
    from contextlib import ExitStack

    from remit.cli.duty import on_duty
    from remit.cli.session import stop_signals, with_client

    async def work(client: "Client") -> None:
        with stop_signals() as stop, ExitStack() as stack:
            observers = []
            if metrics_port is not None:
                from remit.observability.metrics import serving_worker_metrics

                count_move, address = stack.enter_context(serving_worker_metrics(metrics_port))
                observers.append(count_move)
                say(f"Metrics are at {address}")
            async with on_duty(client, observers):
                await stop

    with_client(context.obj, work)


@app.command(rich_help_panel=OPERATE)
def moved(context: typer.Context, person: Person) -> None:
    """Say that the ledger was only moved here, and that no other copy has sent anything since."""
    from remit.cli.publications import open_services
    from remit.ledger.home import vouch_for_move
    from remit.runtime.core.people import check_name

    check_name(person)
    with open_services(context) as deps, deps.ledger.writing() as db:
        lifted = vouch_for_move(db, deps.ledger.signer, person)
    say("Open runs go on without asking. Answer any that have asked already." if lifted else "Nothing was in doubt.")
