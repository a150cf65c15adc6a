"""Noticing that a run can't move: its server has gone, or nothing polls its queue."""

import asyncio
import shutil
import time
from collections.abc import Sequence

from temporalio.service import RPCError

from remit.cli.output import note
from remit.client.backend import Backend
from remit.embedded import EmbeddedServer
from remit.embedded.server import ROOM
from remit.errors import Unreachable
from remit.worker.health import Followed, WorkerHealth

LOOK_EVERY = 1  # seconds
LONGEST_OUTAGE = 30
LONGEST_STALL = 15


async def watch_server(backend: Backend) -> None:
    """Ends only by raising."""
    await (watch_embedded(backend) if backend.connection.is_embedded else _watch_external(backend))


async def watch_embedded(backend: Backend) -> None:
    server = EmbeddedServer(backend.deps.project.state_dir)
    while server.running():
        await asyncio.sleep(LOOK_EVERY)
    server.check_room()
    raise Unreachable("the embedded Temporal server has stopped", help=f"no run is lost; see {server.log}")


async def watch_moves(backend: Backend, followed: Sequence[Followed], health: WorkerHealth) -> None:
    """Raises once this process's worker, or the embedded server, has for some time been unable to move a run."""
    server = EmbeddedServer(backend.deps.project.state_dir)
    while True:
        await asyncio.sleep(LOOK_EVERY)
        for run in followed:
            health.check_stalls(run, LONGEST_STALL)
        # Trying to write costs more than asking, so it is kept for a run that stands still on a disk that looks full.
        if health.is_idle(LONGEST_STALL) and shutil.disk_usage(server.state_dir).free < ROOM:
            server.check_room()


async def _watch_external(backend: Backend) -> None:
    answered, warned = time.monotonic(), False
    while True:
        await asyncio.sleep(LOOK_EVERY)
        try:
            polled = await backend.connection.is_polled(backend.deps.task_queue)
        except RPCError as error:
            if time.monotonic() - answered > LONGEST_OUTAGE:
                message = f"Temporal has not answered for {LONGEST_OUTAGE} seconds: {error.message}"
                raise Unreachable(message, help="check the server") from error
            continue
        answered = time.monotonic()
        if not polled and not warned:
            note(f"No worker is polling the queue {backend.deps.task_queue}. Start one with `remit worker`.")
        warned = not polled
