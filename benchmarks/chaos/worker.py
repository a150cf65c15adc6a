"""One worker process: `python -m benchmarks.chaos.worker FOLDER SYSTEM`. It prints a line once it works."""

import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SLOTS = 64
MOVES = "moves.jsonl"  # all of Remit's workers add to it
PARENT = os.getppid()


async def serve_remit(folder: Path) -> None:
    from remit import Client
    from remit.client.backend import backend_of
    from remit.errors import Unreachable
    from remit.observability.moves import MoveReport
    from remit.worker.running import running_worker

    def note(move: MoveReport) -> None:
        if move.error is None:
            line = [move.run, move.move, os.getpid(), move.started_ns / 1e9, move.seconds, move.state]
            moves.write(json.dumps(line).encode() + b"\n")

    try:
        with (folder / MOVES).open("ab", buffering=0) as moves:
            async with (
                Client(folder / "project") as client,
                running_worker(backend_of(client), slots=SLOTS, observers=[note]),
            ):
                await until_orphaned()
    except Unreachable as error:
        sys.exit(error.message)


async def serve_baseline() -> None:
    from temporalio.client import Client
    from temporalio.worker import Worker

    from benchmarks.chaos.baseline import TASK_QUEUE, SettleClaims, call_destination

    temporal = await Client.connect(os.environ["TEMPORAL_ADDRESS"])
    async with Worker(
        temporal,
        task_queue=TASK_QUEUE,
        workflows=[SettleClaims],
        activities=[call_destination],
        activity_executor=ThreadPoolExecutor(SLOTS),
        max_concurrent_activities=SLOTS,
    ):
        await until_orphaned()


async def until_orphaned() -> None:
    print("ready", flush=True)
    while os.getppid() == PARENT:
        await asyncio.sleep(1)
    os._exit(1)  # a graceful stop would wait for servers that may be gone


if __name__ == "__main__":
    asyncio.run(serve_remit(Path(sys.argv[1])) if sys.argv[2] == "remit" else serve_baseline())
