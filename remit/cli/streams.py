"""Standard output and error that neither raise nor hold up whoever prints, be it Remit or a tool."""

import errno
import io
import os
import queue
import select
import sys
import threading
from contextlib import suppress
from typing import Any, TextIO

PATIENCE = 0.2  # seconds that a print waits for a slow reader; what it leaves is written later
LONGEST_BACKLOG = 100_000  # writes


class Outlet(io.RawIOBase):
    """A file descriptor, written by a thread of its own. `failure` is why something was lost."""

    def __init__(self, descriptor: int) -> None:
        self.failure: OSError | None = None
        self._descriptor = descriptor
        self._pid = os.getpid()
        self._backlog: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
        self._last = threading.Event()
        self._last.set()
        threading.Thread(target=self._drain, name="remit-print", daemon=True).start()

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if os.getpid() != self._pid:  # a fork has no other thread
            self._write(bytes(data))
        elif self._backlog.qsize() >= LONGEST_BACKLOG:
            self.failure = OSError(errno.ENOBUFS, "nothing reads it")
        else:
            keeps_up, self._last = self._last.is_set(), threading.Event()
            self._backlog.put((bytes(data), self._last))
            self._last.wait(PATIENCE if keeps_up else 0)
        return len(data)

    def wait(self, seconds: float | None) -> None:
        self._last.wait(seconds)

    def _drain(self) -> None:
        while True:
            data, written = self._backlog.get()
            self._write(data)
            written.set()

    def _write(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:
                select.select([], [self._descriptor], [])
            except OSError as error:
                self.failure = error
                if error.errno in (errno.EPIPE, errno.EIO):  # for good, and it would kill a program that a tool runs
                    _discard(self._descriptor)
                return


class Streams:
    def __init__(self) -> None:
        self.results: list[Outlet] = []  # standard output, under each of its descriptors
        self.is_hurried = False  # the command was told to stop, so it waits for no reader
        self.are_incidental = False  # the command moves runs, and its exit code speaks of that alone
        self._all: list[tuple[TextIO, Outlet]] = []

    def install(self) -> None:
        for descriptor in (0, 1, 2):
            try:
                os.fstat(descriptor)
            except OSError:  # closed: the next file to be opened, such as the ledger, would get its number
                _discard(descriptor)
        encoding = getattr(sys.stdout or sys.stderr, "encoding", "utf-8")
        sys.stdout, sys.stderr = self.open(1, encoding), self.open(2, encoding)

    def open(self, descriptor: int, encoding: str) -> TextIO:
        outlet = Outlet(descriptor)
        stream = io.TextIOWrapper(io.BufferedWriter(outlet), encoding, "backslashreplace", line_buffering=True)
        self._all.append((stream, outlet))
        self.results += [outlet] * (descriptor != 2)
        return stream

    def finish(self) -> OSError | None:
        """Waits for what was printed. Returns why standard output lacks some of it."""
        for stream, outlet in self._all:
            with suppress(ValueError):  # a tool has closed it
                stream.flush()
            outlet.wait(1 if self.is_hurried else None)
        return next((outlet.failure for outlet in self.results if outlet.failure), None)


def _discard(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing == descriptor:
        os.set_inheritable(descriptor, True)
    else:
        os.dup2(nothing, descriptor)
        os.close(nothing)


streams = Streams()
