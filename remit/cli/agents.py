"""Serving one run to an outside agent, for as long as it stays connected."""

import getpass
from collections.abc import Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TextIO

from remit.agents import stdio
from remit.agents.keys import agent_of
from remit.agents.server import server_for
from remit.cli.following import exit_code
from remit.cli.output import note
from remit.cli.session import first_of, invocation, stop_signals, with_client
from remit.cli.watching import watch_server
from remit.client import Client
from remit.model.base import Json
from remit.runtime.published import unpublished_edits
from remit.worker import working
from remit.worker.sweeping import Sweeper


def serve_run(
    folder: Path, spec: str, inputs: Mapping[str, Json], run_id: str | None, person: str | None, outgoing: TextIO
) -> int:
    """Returns the exit code."""
    incoming = stdio.reserve_stdin()

    async def command(client: Client) -> int:
        if remark := unpublished_edits(client.services, spec):
            note(remark)
        started = await client.start(spec, inputs, executor="mcp", id=run_id, by=person)
        server = await server_for(client, started, agent_of(person or getpass.getuser()))
        if not (await client.show(started)).exit:
            await Sweeper(client).check_run(started)  # its workflow may have been terminated
        with stop_signals() as stop:
            async with AsyncExitStack() as stack:
                if client.connection.is_embedded:
                    await stack.enter_async_context(working(client))
                note(f"Serving the run {started} over MCP. `{invocation(folder)} inbox` lists what needs a person.")
                await first_of(stdio.serve(server, incoming, outgoing), watch_server(client), stop)
        run = await client.show(started)
        if not run.exit:
            note(f"The run stays open. The same command with `--id {started}` carries on with it.")
        return stop.result() if stop.done() and not run.exit else exit_code(run)

    return with_client(folder, command)
