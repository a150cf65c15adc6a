"""Several workers under one command, since Python gives each process one core."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from remit.cli.options import FOLDER
from remit.cli.output import note
from remit.cli.session import stop_signals
from remit.errors import UsageError

MOST_PROCESSES = 256
LAST_PORT = 65535
STARTING = 30  # seconds, within which an error means that a worker can't start
RESTART_AFTER = 1  # second


def arguments_of_each(processes: str, metrics_port: int | None) -> list[list[str]]:
    if processes == "all":
        count = os.cpu_count() or 1
    elif not (processes.isdecimal() and len(processes) < 9 and 1 <= (count := int(processes)) <= MOST_PROCESSES):
        raise UsageError(f"--processes is `all`, for one to a core, or a number from 1 to {MOST_PROCESSES}")
    if metrics_port is None:
        return [[]] * count
    if metrics_port + count - 1 > LAST_PORT:
        raise UsageError(f"{count} processes need {count} ports in a row", help="choose a lower --metrics-port")
    return [["--metrics-port", str(metrics_port and metrics_port + index)] for index in range(count)]


async def supervise(each: Sequence[Sequence[str]]) -> int:
    """Until it is told to stop, or a worker can't start. Gives the exit code, once all have ended."""
    with stop_signals() as stop:
        return max(await asyncio.gather(*(_keep_running(arguments, stop) for arguments in each)))


def stop_with_supervisor(stop: "asyncio.Future[int]") -> None:
    """It closes this worker's input to stop it. So does its death, however sudden."""

    def wait() -> None:
        os.read(0, 1)
        with suppress(RuntimeError):  # this worker has stopped already
            stop.get_loop().call_soon_threadsafe(_set, stop)

    threading.Thread(target=wait, name="remit-supervisor", daemon=True).start()


async def _keep_running(arguments: Sequence[str], stop: "asyncio.Future[int]") -> int:
    # -P, or a file in the project could take the place of a module that Remit imports.
    command = [sys.executable, "-P", "-m", "remit", "-C", str(FOLDER.get()), "worker", "--supervised", *arguments]
    while not stop.done():
        started = time.monotonic()
        worker = await asyncio.create_subprocess_exec(*command, stdin=asyncio.subprocess.PIPE)
        ended = asyncio.create_task(worker.wait())
        await asyncio.wait([ended, stop], return_when=asyncio.FIRST_COMPLETED)
        assert worker.stdin is not None
        worker.stdin.close()
        code = await ended
        if code > 0 and time.monotonic() - started < STARTING and not stop.done():
            _set(stop)
            return code
        await asyncio.wait([stop], timeout=RESTART_AFTER)
        if not stop.done():
            how = f"on signal {-code}" if code < 0 else f"with exit code {code}"
            note(f"warning: the worker in process {worker.pid} ended {how}; starting another")
    return 0


def _set(stop: "asyncio.Future[int]") -> None:
    if not stop.done():
        stop.set_result(0)
