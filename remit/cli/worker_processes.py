"""Several workers under one command, since Python gives each process one core."""

import asyncio
import os
import select
import socket
import sys
import threading
from asyncio.subprocess import Process
from collections.abc import Sequence
from contextlib import suppress

from remit.cli.options import FOLDER
from remit.cli.output import note
from remit.cli.session import stop_signals
from remit.errors import UsageError

MOST_PROCESSES = 256
LAST_PORT = 65535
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
    workers: set[Process] = set()

    def kill_all() -> None:
        for worker in workers:
            with suppress(ProcessLookupError):
                worker.kill()

    with stop_signals(at_once=kill_all) as stop:
        return max(await asyncio.gather(*(_keep_running(arguments, stop, workers) for arguments in each)))


def report_to_supervisor(stop: "asyncio.Future[int]") -> None:
    """This worker's input is a socket. A byte on it says that it has started, and its closing says to stop.

    So the supervisor's death stops it too, however sudden.
    """

    def wait() -> None:
        with suppress(ConnectionError):
            os.write(0, b".")
            os.read(0, 1)
        with suppress(RuntimeError):  # this worker has stopped already
            stop.get_loop().call_soon_threadsafe(_set, stop)

    threading.Thread(target=wait, name="remit-supervisor", daemon=True).start()


async def _keep_running(arguments: Sequence[str], stop: "asyncio.Future[int]", workers: set[Process]) -> int:
    # -P, or a file in the project could take the place of a module that Remit imports.
    command = [sys.executable, "-P", "-m", "remit", "-C", str(FOLDER.get()), "worker", "--supervised", *arguments]
    while not stop.done():
        ours, theirs = socket.socketpair()
        with ours, theirs:
            workers.add(worker := await asyncio.create_subprocess_exec(*command, stdin=theirs.fileno()))
            ended = asyncio.create_task(worker.wait())
            await asyncio.wait([ended, stop], return_when=asyncio.FIRST_COMPLETED)
            has_started = bool(select.select([ours], [], [], 0)[0])
        code = await ended
        workers.remove(worker)
        if code > 0 and not has_started and not stop.done():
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
