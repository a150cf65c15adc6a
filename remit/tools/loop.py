"""Where calls run: daemon threads and one background event loop, so a hung call holds up neither others nor exit."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Job = tuple[Callable[[], Any], Future[Any]]

_IDLE_SECONDS = 60
_lock = threading.Lock()
_idle: list[SimpleQueue[_Job]] = []  # the inbox of each idle thread
_loop: asyncio.AbstractEventLoop | None = None
_tasks: set[asyncio.Task[None]] = set()  # the loop itself holds tasks only weakly


def submit(coroutine: Awaitable[T]) -> Future[T]:
    """Run it on the shared event loop. The future can't be cancelled."""
    future: Future[T] = _running()

    async def run() -> None:
        with _catching(future):
            future.set_result(await coroutine)

    def start() -> None:
        task = asyncio.create_task(run())
        _tasks.add(task)
        task.add_done_callback(_tasks.discard)

    _shared_loop().call_soon_threadsafe(start)
    return future


def under_way() -> Future[None]:
    """Ends when every call that is on the shared loop now has ended."""

    async def wait() -> None:
        await asyncio.gather(*_tasks - {asyncio.current_task()}, return_exceptions=True)

    return submit(wait())


def in_thread(function: Callable[[], T]) -> Future[T]:
    """Run it on an idle thread, or on a new one: it never queues. The future can't be cancelled."""
    future: Future[T] = _running()
    with _lock:
        inbox = _idle.pop() if _idle else None
    if inbox is None:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="remit-tool", daemon=True).start()
    inbox.put((function, future))
    return future


async def on_thread(function: Callable[..., T], /, *args: Any) -> T:
    """As `asyncio.to_thread`, but a call that waits for another can't be left without a thread."""
    return await asyncio.wrap_future(in_thread(lambda: function(*args)))


def _serve(inbox: SimpleQueue[_Job]) -> None:
    while True:
        try:
            _run(inbox, *inbox.get(timeout=_IDLE_SECONDS))
        except Empty:
            with _lock:
                if inbox in _idle:  # otherwise a job is on its way
                    _idle.remove(inbox)
                    return


def _run(inbox: SimpleQueue[_Job], function: Callable[[], Any], future: Future[Any]) -> None:
    with _catching(future):
        future.set_result(function())
    with _lock:  # only now: the future's callbacks have run on this thread, and might have blocked
        _idle.append(inbox)


def _running() -> Future[Any]:
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


@contextmanager
def _catching(future: Future[Any]) -> Iterator[None]:
    """A tool's sys.exit() or cancellation is its own failure, and must not end whoever waits for it."""
    try:
        yield
    except BaseException as error:  # noqa: BLE001 - it goes to the future
        future.set_exception(error if isinstance(error, Exception) else RuntimeError(f"the call ended with {error!r}"))


def _shared_loop() -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="remit-loop", daemon=True).start()
        return _loop
