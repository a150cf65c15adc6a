"""Serving one run to an outside agent, for as long as it stays connected."""

from collections.abc import Awaitable, Callable
from typing import TextIO

from remit.agents.server import reserve_stdin, serve_stdio, server_for
from remit.cli.following import exit_code, with_worker
from remit.cli.options import invocation
from remit.cli.output import note
from remit.cli.session import run_is_open, with_backend
from remit.client.backend import Backend
from remit.service import runs
from remit.service.caller import Caller


def serve_run(person: str | None, start: Callable[[Caller], Awaitable[str]], outgoing: TextIO) -> int:
    """Returns the exit code."""
    incoming = reserve_stdin()

    async def command(backend: Backend) -> int:
        started = await start(caller := backend.operator("cli", person))
        with run_is_open(started):
            server = await server_for(backend.agent(started, caller.actor.name))

            async def serve() -> None:
                note(f"Serving the run {started} over MCP. `{invocation()} inbox` lists what needs a person.")
                await serve_stdio(server, incoming, outgoing)

            interrupted = await with_worker(backend, runs.get(caller, started), serve)
            run = runs.get(caller, started)
        if not run.exit:
            note(f"The run stays open. The same command with `--id {started}` carries on with it.")
        return interrupted if interrupted and not run.exit else exit_code(run)

    return with_backend(command)
