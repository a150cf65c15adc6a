"""The real runtime on a generated project, with a clock that is set by hand and workers that can crash."""

import sqlite3
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from unittest.mock import patch

from sqlalchemy import event

from remit.ledger import Ledger, LedgerUnavailable
from remit.project import Project
from remit.runtime.core.dependencies import Dependencies, RunCache
from remit.runtime.handlers import dispatch, reconcile
from remit.tools import python
from tests.searching.process_destination import DESTINATION
from tests.searching.process_files import write_project

REAL_TIME = time.time


class Crash(BaseException):
    """Nothing in Remit catches it, as nothing catches a kill."""


class Stage:
    """One ledger serves every history: it is put back to empty before each."""

    def __init__(self, folder):
        self.folder, self.versions, self.workers, self._stack = folder, (), [], ExitStack()
        self.ledger = self._stack.enter_context(closing(Ledger(folder / "state")))
        self.story = []  # of the latest history, for whoever reads a failure
        self.ledger.engine.dispose()
        event.listen(self.ledger.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        self._file = self._stack.enter_context(closing(sqlite3.connect(self.ledger.engine.url.database)))
        self._file.execute("PRAGMA synchronous=OFF")
        self._empty = self._stack.enter_context(closing(sqlite3.connect(":memory:")))
        self._file.backup(self._empty)
        self._writing = self.ledger.writing
        self.clear()
        for owner, name, replacement in [
            (time, "time", self.now),
            (python, "in_thread", self._call),
            (self.ledger, "writing", self._watched_writing),
            (dispatch, "this_process", lambda: str(self._process)),
            (reconcile, "provably_dead", lambda name: name in self._dead),
        ]:
            self._stack.enter_context(patch.object(owner, name, replacement))

    def close(self):
        self._close_projects()
        self._stack.close()

    def load(self, name, versions):
        """Each version of the process gets a folder, and a worker that reads it."""
        self._close_projects()
        self.versions, self.workers = versions, []
        for number, top in enumerate(versions):
            write_project(self.folder / name / str(number), top)
            self.workers.append(Dependencies(Project.find(self.folder / name / str(number)), self.ledger))

    def clear(self):
        self._empty.backup(self._file)
        DESTINATION.clear()
        self.story = []
        self.clock, self.crash, self.moving = REAL_TIME(), None, False
        self._process, self._dead = 0, set()
        self._forget()

    def column(self, query):
        """For what is asked after every move, where the ledger's own queries would cost as much as the move."""
        return [value for (value,) in self._file.execute(query)]

    def now(self):
        self.clock += 0.0001  # so that no two things happen at once
        return self.clock

    def _close_projects(self):
        for deps in self.workers:
            deps.project.close()

    def _forget(self):
        for deps in self.workers:
            deps.run_cache, deps.unrecorded = RunCache(), {}

    def _boundary(self, kind):
        """`crash` is the kind of boundary, how many of them to let pass, and the way to fail."""
        if not self.moving or self.crash is None or self.crash[0] != kind:
            return
        _, left, way = self.crash
        self.crash = (kind, left - 1, way) if left else None
        if left:
            return
        if way == "sees an error" and kind == "commit":
            raise LedgerUnavailable("the connection was lost")
        if way == "dies":
            self._dead.add(str(self._process))
        self._process += 1
        self._forget()
        raise Crash

    @contextmanager
    def _watched_writing(self):
        with self._writing() as db:
            yield db
            self._boundary("commit")
        self._boundary("commit")

    def _call(self, function):
        """In this thread, so that a history is the same every time."""
        future, kind = Future(), "send" if self.moving == "dispatch" else "read"
        self._boundary(kind)
        try:
            future.set_result(function())
        except Exception as error:  # noqa: BLE001  # the runtime takes a tool's failure from its future
            future.set_exception(error)
        self._boundary(kind)
        return future
