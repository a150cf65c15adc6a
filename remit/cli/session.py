"""What every command that reaches Temporal shares: its loop, its logs, its signals and its errors."""

import asyncio
import logging
import os
import signal
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, TypeVar

from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter
from temporalio.service import RPCError

from remit.cli.options import FOLDER, invocation
from remit.cli.output import explained, is_debugging, note
from remit.cli.streams import streams
from remit.client.backend import Backend
from remit.errors import InvalidProject, RemitError, Unreachable
from remit.observability.logs import JsonFormatter, check_format, wants_json
from remit.tools.secrets import scrub

T = TypeVar("T")
LONGEST_WARNING = 400
HANG_UP: int | None = getattr(signal, "SIGHUP", None)


def with_backend(work: Callable[[Backend], Awaitable[T]], *, announce: Callable[[str], None] = note) -> T:
    async def main() -> T:
        with closing(Backend(FOLDER.get(), announce)) as backend:
            return await work(backend)

    with logs():
        try:
            return asyncio.run(main())
        except Exception as error:  # noqa: BLE001
            raise _explained(error) from error.__cause__


@contextmanager
def run_is_open(run_id: str) -> Iterator[None]:
    """Exit 1 says that the run failed, and exit 2 that there is none, so no error from here on may give either."""
    try:
        yield
    except InvalidProject:
        note(
            f"The run has not been stopped, and any decision stands. Once this is mended: {invocation()} wait {run_id}"
        )
        raise
    except Exception as error:
        failure = _explained(error)
        help = [failure.help, f"the run has not been stopped, and `{invocation()} wait {run_id}` follows it again"]
        raise Unreachable(failure.message, help="; ".join(filter(None, help))) from error


def _explained(error: Exception) -> RemitError:
    if isinstance(error, RPCError):
        return Unreachable(f"Temporal failed: {error.message}", help="check the server, then try again")
    return explained(error)


def signals_that_stop() -> list[int]:
    """Under `nohup` a hang-up stays ignored."""
    hang_up = [HANG_UP] if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN else []
    return [signal.SIGINT, signal.SIGTERM, *hang_up]


@contextmanager
def stop_signals(*, quiet: bool = False, at_once: Callable[[], None] = lambda: None) -> Iterator["asyncio.Future[int]"]:
    """The first such signal sets the future to the shell's exit code for it. A second calls `at_once`, and exits."""
    streams.are_incidental = True
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[int] = loop.create_future()
    insisted: list[int] = []

    def heard(number: int) -> None:
        if not stop.done():
            streams.is_hurried = True
            stop.set_result(128 + number)
            if not quiet:
                note("Stopping once the effects under way have finished. Ctrl-C again leaves their outcomes unknown.")

    def handler(number: int, _frame: object) -> None:
        # A closed terminal sends two hang-ups, its own and the shell's, and a session's end may add a SIGTERM.
        if number != HANG_UP:
            if insisted:
                at_once()
                os._exit(128 + number)
            insisted.append(number)
        loop.call_soon_threadsafe(heard, number)

    before = {number: signal.signal(number, handler) for number in signals_that_stop()}
    try:
        yield stop
    finally:
        for number, earlier in before.items():
            signal.signal(number, signal.SIG_IGN if number == HANG_UP and stop.done() else earlier)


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


def _is_news(record: logging.LogRecord) -> bool:
    """Temporal warns of each retry and each failed run. Those are on the run's record, and are not shown twice."""
    return is_debugging() or not record.name.startswith("temporalio") or record.levelno >= logging.ERROR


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
    handler = logging.StreamHandler() if is_debugging() or wants_json() else _OneLine(logging.WARNING)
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
