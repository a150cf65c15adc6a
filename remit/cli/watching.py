"""Noticing that a run can't move: its server has gone, or nothing polls its queue."""

import asyncio
import shutil
import time
from datetime import timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError

from remit.cli.output import note
from remit.client import Client
from remit.embedded import EmbeddedServer
from remit.embedded.server import ROOM
from remit.errors import Unreachable
from remit.ledger.runs import CHILD_MARK
from remit.worker.fitness import Fitness

LOOK_EVERY = 1  # seconds
LONGEST_OUTAGE = 30
LONGEST_STALL = 15
LONGEST_POLL = 90  # a live worker polls again within a minute


async def watch_server(client: Client) -> None:
    """Ends only by raising."""
    await (watch_embedded(client) if client.connection.is_embedded else _watch_external(client))


async def watch_embedded(client: Client) -> None:
    server = EmbeddedServer(client.deps.project.state_dir)
    while server.running():
        await asyncio.sleep(LOOK_EVERY)
    server.check_room()
    raise Unreachable("the embedded Temporal server has stopped", help=f"no run is lost; see {server.log}")


async def watch_moves(client: Client, run_id: str, fitness: Fitness) -> None:
    """Raises once this process's worker, or the embedded server, has for some time been unable to move the run."""
    workflow = (await client.show(run_id)).workflow_id
    server = EmbeddedServer(client.deps.project.state_dir)
    while True:
        await asyncio.sleep(LOOK_EVERY)
        for stalled, why in fitness.stalls(LONGEST_STALL).items():
            if stalled == workflow or stalled.startswith(run_id + CHILD_MARK):
                raise why
        # Trying to write costs more than asking, so it is kept for a run that stands still on a disk that looks full.
        if fitness.is_idle(LONGEST_STALL) and shutil.disk_usage(server.state_dir).free < ROOM:
            server.check_room()


async def _watch_external(client: Client) -> None:
    answered, warned = time.monotonic(), False
    while True:
        await asyncio.sleep(LOOK_EVERY)
        try:
            polled = await is_polled(await client.connection.temporal(), client.deps.task_queue)
        except RPCError as error:
            if time.monotonic() - answered > LONGEST_OUTAGE:
                message = f"Temporal has not answered for {LONGEST_OUTAGE} seconds: {error.message}"
                raise Unreachable(message, help="check the server") from error
            continue
        answered = time.monotonic()
        if not polled and not warned:
            note(f"No worker is polling the queue {client.deps.task_queue}. Start one with `remit worker`.")
        warned = not polled


async def is_polled(temporal: TemporalClient, task_queue: str) -> bool:
    request = DescribeTaskQueueRequest(
        namespace=temporal.namespace,
        task_queue=TaskQueue(name=task_queue),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    )
    queue = await temporal.workflow_service.describe_task_queue(request, timeout=timedelta(seconds=5))
    return any(time.time() - poller.last_access_time.seconds < LONGEST_POLL for poller in queue.pollers)
