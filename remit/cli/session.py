"""What every command that uses the client shares: its loop, its logs, its signals and its errors."""

import asyncio
import logging
import os
import shlex
import signal
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter
from temporalio.service import RPCError

from remit.cli.output import note
from remit.client import Client
from remit.client.connection import Connection
from remit.errors import RemitError, Unreachable
from remit.observability.logs import JsonFormatter, check_format, wants_json
from remit.project import Project
from remit.runtime.services import Services
from remit.tools.secrets import scrub

T = TypeVar("T")
LONGEST_WARNING = 400


def with_client(folder: Path, work: Callable[[Client], Awaitable[T]], *, announce: Callable[[str], None] = note) -> T:
    async def main() -> T:
        project = Project.find(folder)
        connection = Connection(project.state_dir, announce=announce)
        async with Client(Services(project), connection=connection, door="cli") as client:
            return await work(client)

    with logs():
        try:
            return asyncio.run(main())
        except RemitError:
            raise
        except RPCError as error:
            raise Unreachable(f"Temporal failed: {error.message}", help="check the server, then try again") from error
        except Exception as error:
            if _is_debugging() or isinstance(error, BrokenPipeError):
                raise
            raise RemitError(f"{type(error).__name__}: {error}", help="REMIT_DEBUG=1 shows where") from error


def invocation(folder: Path) -> str:
    """How to call `remit` on this project from the current folder."""
    return "remit" if folder == Path() else f"remit -C {shlex.quote(str(folder))}"


@contextmanager
def stop_signals() -> Iterator["asyncio.Future[int]"]:
    """The first SIGINT or SIGTERM sets the future to the shell's exit code for it. A second ends the process."""
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[int] = loop.create_future()

    def heard(number: int) -> None:
        if stop.done():
            os._exit(128 + number)
        stop.set_result(128 + number)
        note("Stopping once the effects under way have finished. Ctrl-C again leaves their outcomes unknown.")

    def handler(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(heard, number)

    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


async def first_of(*work: "Coroutine[Any, Any, Any] | asyncio.Future[Any]") -> None:
    """Until one of them ends, with its error if it fails. The other coroutines are cancelled; futures are left."""
    tasks = [asyncio.ensure_future(asyncio.shield(each) if asyncio.isfuture(each) else each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


def _is_debugging() -> bool:
    return bool(os.environ.get("REMIT_DEBUG"))


def _is_news(record: logging.LogRecord) -> bool:
    """Temporal warns of each retry and each failed run. Those are on the run's record, and are not shown twice."""
    return _is_debugging() or not record.name.startswith("temporalio") or record.levelno >= logging.ERROR


class _OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        text = scrub(record.getMessage() + (f": {error}" if error else ""))
        note(f"warning: {' '.join(text.split())[:LONGEST_WARNING]}")


@contextmanager
def logs() -> Iterator[None]:
    """On standard error: short warnings for a person, or JSON lines for a collector."""
    check_format()
    forward_core_logs()
    own, level = logging.getLogger("remit"), logging.getLogger("remit").level
    handler = logging.StreamHandler() if _is_debugging() or wants_json() else _OneLine(logging.WARNING)
    handler.addFilter(_is_news)
    if wants_json():
        handler.setFormatter(JsonFormatter())
        own.setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        own.setLevel(level)


@cache
def forward_core_logs() -> None:
    """The SDK's Rust core would otherwise write straight to the terminal."""
    logs = LoggingConfig(
        filter=TelemetryFilter(core_level="WARN", other_level="ERROR"),
        forwarding=LogForwardingConfig(logger=logging.getLogger("temporalio.core")),
    )
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=logs)), error_if_already_set=False)
