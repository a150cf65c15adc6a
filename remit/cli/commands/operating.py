"""`up`, `down`, `worker`, `serve`, `doctor` and `moved`."""

import getpass
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from remit import service
from remit.cli.options import FOLDER, OPERATE, AsJson, Person, as_operator
from remit.cli.output import print_result, say

if TYPE_CHECKING:
    from remit.client.backend import Backend

app = typer.Typer()


@app.command(rich_help_panel=OPERATE)
def up(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="For the inbox and API; 0 is any.")] = 8420,
    person: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Whom the link signs in.")] = None,
) -> None:
    """Run everything on this machine: the embedded server, a worker, and the inbox and API."""
    from remit.cli.session import first_of, stop_signals, with_backend
    from remit.cli.watching import watch_embedded
    from remit.cli.worker import long_lived_worker
    from remit.web.serving import serve

    async def everything(backend: "Backend") -> None:
        with stop_signals() as stop:
            async with long_lived_worker(backend):
                watches = [watch_embedded(backend)] if backend.connection.is_embedded else []
                web = serve(backend, port=port, announce=say, sign_in_as=person or getpass.getuser())
                await first_of(web, stop, *watches)

    with_backend(everything)


@app.command(rich_help_panel=OPERATE)
def down() -> None:
    """Stop the embedded Temporal server. Its runs are kept."""
    from remit.embedded import EmbeddedServer
    from remit.project import Project
    from remit.state import state_dir_of

    # Not `Project.find`: a broken remit.yaml must not keep a server alive.
    stopped = EmbeddedServer(state_dir_of(Project.root_of(FOLDER.get()))).stop()
    say("Stopped the embedded Temporal server. Its runs are kept." if stopped else "No embedded server is running.")


@app.command(rich_help_panel=OPERATE)
def worker(
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Serve Prometheus metrics on loopback; 0 is any.")
    ] = None,
    processes: Annotated[
        str, typer.Option("--processes", metavar="N", help="How many workers to run; `all` is one for each core.")
    ] = "1",
    supervised: Annotated[bool, typer.Option("--supervised", hidden=True)] = False,
) -> None:
    """Run a worker until SIGTERM or Ctrl-C, then let its effects finish."""
    import asyncio

    from remit.cli.session import stop_signals, with_backend
    from remit.cli.worker import long_lived_worker, prepare_for_workers
    from remit.cli.worker_processes import arguments_of_each, report_to_supervisor, supervise

    if len(each := arguments_of_each(processes, metrics_port)) > 1:
        with_backend(prepare_for_workers)
        raise typer.Exit(asyncio.run(supervise(each)))

    async def work(backend: "Backend") -> None:
        with stop_signals(quiet=supervised) as stop, ExitStack() as stack:
            observers = []
            if metrics_port is not None:
                from remit.observability.metrics import serving_worker_metrics

                count_move, address = stack.enter_context(serving_worker_metrics(metrics_port))
                observers.append(count_move)
                say(f"Metrics are at {address}")
            async with long_lived_worker(backend, observers):
                if supervised:
                    report_to_supervisor(stop)
                await stop

    with_backend(work)


@app.command(rich_help_panel=OPERATE)
def serve(
    host: Annotated[str, typer.Option("--host", metavar="ADDRESS", help="To listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="A free one if 8420 is taken.")] = 8420,
    person: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Print a link that signs NAME in as an operator.")
    ] = None,
) -> None:
    """Serve the inbox, the API and MCP. Runs move only while a worker is running too."""
    import asyncio

    from remit.cli.session import signals_that_stop, with_backend
    from remit.web import serving

    async def until_stopped(backend: "Backend") -> None:
        task = asyncio.create_task(serving.serve(backend, host=host, port=port, announce=say, sign_in_as=person))
        for stop in signals_that_stop():
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    with_backend(until_stopped)


@app.command(rich_help_panel=OPERATE)
def doctor(as_json: AsJson = False) -> None:
    """Check the project, the ledger, Temporal and the workers, and say how to fix what is wrong."""
    import asyncio

    from remit.cli.session import logs
    from remit.worker.doctor import examine

    with logs():
        findings = asyncio.run(examine(FOLDER.get()))
    ok = all(finding.status != "failed" for finding in findings)
    lines = [
        f"{one.status:<8} {one.check:<18} {' '.join(one.detail.split())}"
        + (f"\n{'':<27} fix: {one.fix}" if one.fix else "")
        for one in findings
    ]
    print_result(as_json, {"ok": ok, "checks": list(map(asdict, findings))}, *lines)
    raise typer.Exit(0 if ok else 1)


@app.command(rich_help_panel=OPERATE)
def moved(person: Person) -> None:
    """Say that the ledger was only moved here, and that no other copy has sent anything since."""
    with as_operator(person) as caller:
        lifted = service.audit.vouch_for_moved_ledger(caller)
    say("Open runs go on without asking. Answer any that have asked already." if lifted else "Nothing was in doubt.")
