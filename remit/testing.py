"""Running guarded agents and specs in your own tests, with no server and a clock that the test moves."""

import logging
import tempfile
import threading
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import time_machine

from remit.client.backend import Backend
from remit.errors import UsageError
from remit.language.mistakes import Mistake
from remit.language.words import duration
from remit.ledger import Ledger, runs, wakeups
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.durations import seconds_from
from remit.model.failure import RunFailure
from remit.project.unpublished import Unpublished
from remit.runtime import engine
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.driver import Driver
from remit.runtime.lifecycle.long_waits import OverdueSweep
from remit.sdk.client import Client
from remit.tools.loop import on_thread

__all__ = ["TestClient", "client"]

LOOK_EVERY = 0.02  # seconds
EVERY_RUN = 1_000_000
log = logging.getLogger(__name__)


def client(project: str | Path = ".", *, state: str | Path | None = None) -> "TestClient":
    """It never touches the project's own ledger. Give two clients the same `state` folder to test a restart."""
    return TestClient(project, state)


class TestClient(Client):
    __test__ = False  # for pytest, which would look for tests in it

    def __init__(self, project: str | Path, state: str | Path | None) -> None:
        self._test_backend = _TestBackend(project, state)
        self._use(self._test_backend)

    async def advance(self, by: str | timedelta) -> None:
        """Moves this process's clock on, as by `"2 days"`. Whatever falls due meanwhile happens, in order."""
        try:
            calendar = self._test_backend.deps.project.settings.calendar
            length = by.total_seconds() if isinstance(by, timedelta) else duration(str(by), calendar)
        except Mistake as mistake:
            raise UsageError(mistake.message, help=mistake.help) from None
        if (seconds := seconds_from(length, time.time())) < 0:
            raise UsageError("the clock only moves forward")
        await on_thread(self._test_backend.server.advance, seconds)


class _TestBackend(Backend):
    def __init__(self, folder: str | Path, state: str | Path | None) -> None:
        project = Unpublished.find(folder)
        self._closing = ExitStack()
        home = Path(state or self._closing.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.deps = Dependencies(project, Ledger(home, f"sqlite:///{home / 'ledger.db'}"))
        self.connection = self.server = _Server(self.deps)  # type: ignore[assignment]
        self.needs_worker = False

    def close(self) -> None:
        self.server.close()
        super().close()
        self._closing.close()


class _Server:
    """Does for each run what its workflow would, on one thread."""

    is_embedded = is_open = False

    def __init__(self, deps: Dependencies) -> None:
        self._deps, self._driver = deps, Driver(deps, lambda _: None)
        self._due: dict[str, float] = {}  # by run
        self._moving, self._stirred = threading.Lock(), threading.Event()
        self._is_closed = False
        self._travel = ExitStack()
        self._clock: time_machine.Traveller | None = None
        self._thread = threading.Thread(target=self._serve, name="remit-testing", daemon=True)
        self._thread.start()

    async def temporal(self) -> None:
        pass

    async def start(self, run: Run, task_queue: str) -> None:
        self._stirred.set()

    async def wake(self, workflow_id: str, decided: JsonObject | None = None) -> bool:
        self._stirred.set()
        return True

    def place(self) -> tuple[None, str]:
        return None, "default"

    def link(self, workflow_id: str = "") -> None:
        return None

    def advance(self, seconds: float) -> None:
        with self._moving:
            self._clock = self._clock or self._travel.enter_context(time_machine.travel(time.time(), tick=True))
            end = time.time() + seconds
            while True:
                while self._move_each():
                    pass
                OverdueSweep(self._deps).report_next()
                if (now := time.time()) >= end:
                    return
                self._clock.shift(max(min([end, *self._due.values()]) - now, 0.001))

    def close(self) -> None:
        self._is_closed = True
        self._stirred.set()
        self._thread.join()
        self._travel.close()

    def _serve(self) -> None:
        while not self._is_closed:
            with self._moving:
                has_moved = self._move_each()
            if not has_moved:
                self._stirred.wait(LOOK_EVERY)
                self._stirred.clear()

    def _move_each(self) -> bool:
        """One move of each run that has one due. Whether there was any."""
        with self._deps.ledger.reading() as db:
            live = runs.live_after(db, "", EVERY_RUN)
            started = {child.run for run in live if run.move for child in run.move.children}
            live = [run for run in live if run.parent_id is None or run.execution or run.id in started]
            self._due = {run.id: self._due.get(run.id, 0) for run in live}
            due = [run for run in live if time.time() >= self._due[run.id] or wakeups.pending(db, run.id)]
        return any([self._move(run) for run in due])  # noqa: C419 - each must be made

    def _move(self, run: Run) -> bool:
        """False for one that was only woken, and waits again."""
        was_due = time.time() >= self._due[run.id]
        try:
            if run.id not in self._driver.results:
                self._driver.admit(run.id)
            move = self._driver.step(run.id)
        except Exception as error:
            log.exception("a move of %s failed", run.id)
            engine.abandon(self._deps, run.id, RunFailure(cause="fault", reason=f"Remit failed: {error}"))
            return True
        self._due[run.id] = time.time() + (move.wait if move else 0)
        return was_due or move is None or not move.wait
