"""One worker process: `python -m benchmarks.chaos.worker remit|baseline FOLDER`. It prints a line once it works."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

SLOTS = 64


async def serve_remit(folder: str) -> None:
    from remit import Client
    from remit.errors import Unreachable
    from remit.worker import working

    try:
        async with Client(folder) as client, working(client, slots=SLOTS):
            await until_orphaned()
    except Unreachable as error:
        sys.exit(error.message)


async def serve_baseline() -> None:
    from temporalio.client import Client
    from temporalio.worker import Worker

    from benchmarks.chaos.baseline import TASK_QUEUE, SettleClaim, call_destination

    temporal = await Client.connect(os.environ["TEMPORAL_ADDRESS"])
    async with Worker(
        temporal,
        task_queue=TASK_QUEUE,
        workflows=[SettleClaim],
        activities=[call_destination],
        activity_executor=ThreadPoolExecutor(SLOTS),
        max_concurrent_activities=SLOTS,
    ):
        await until_orphaned()


async def until_orphaned() -> None:
    parent = os.getppid()
    print("ready", flush=True)
    while os.getppid() == parent:
        await asyncio.sleep(1)


if __name__ == "__main__":
    asyncio.run(serve_remit(sys.argv[2]) if sys.argv[1] == "remit" else serve_baseline())
