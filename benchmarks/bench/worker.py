"""A worker in a process of its own, which a benchmark can weigh and kill."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from remit import Client
from remit.worker import working
from remit.worker.running import SLOTS


@contextmanager
def worker_process(root: Path, *, slots: int = SLOTS, tool_seconds: float = 0) -> Iterator["subprocess.Popen[bytes]"]:
    command = [sys.executable, "-m", "benchmarks.bench.worker", str(root), str(slots)]
    environment = os.environ | {"BENCHMARK_TOOL_SECONDS": str(tool_seconds)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            if process.stdout.readline() != b"ready\n":
                raise RuntimeError("the worker did not start")
            yield process
        finally:
            process.kill()


async def _work(root: str, slots: str) -> None:
    async with Client(root) as client, working(client, slots=int(slots)):
        print("ready", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads the pipe from here on
        await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(_work(*sys.argv[1:]))
