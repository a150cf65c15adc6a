"""Serving one run to an outside agent, for as long as it stays connected."""

import getpass
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

from remit.agents import stdio
from remit.agents.keys import agent_of
from remit.agents.server import server_for
from remit.cli.following import accompany, exit_code
from remit.cli.output import note
from remit.cli.session import invocation, run_is_open, with_client
from remit.client import Client
from remit.model.base import Json
from remit.runtime.core.published import unpublished_edits


def serve_run(
    folder: Path, spec: str, inputs: Mapping[str, Json], run_id: str | None, person: str | None, outgoing: TextIO
) -> int:
    """Returns the exit code."""
    incoming = stdio.reserve_stdin()

    async def command(client: Client) -> int:
        if remark := unpublished_edits(client.deps, spec):
            note(remark)
        started = await client.start(spec, inputs, executor="mcp", id=run_id, by=person)
        with run_is_open(started, invocation(folder)):
            server = await server_for(client, started, agent_of(person or getpass.getuser()))

            async def serve() -> None:
                note(f"Serving the run {started} over MCP. `{invocation(folder)} inbox` lists what needs a person.")
                await stdio.serve(server, incoming, outgoing)

            interrupted = await accompany(client, started, serve)
            run = await client.show(started)
        if not run.exit:
            note(f"The run stays open. The same command with `--id {started}` carries on with it.")
        return interrupted if interrupted and not run.exit else exit_code(run)

    return with_client(folder, command)
