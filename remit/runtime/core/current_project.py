"""The project as its files are now, for a process that outlives an edit."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager

from remit.project import Project
from remit.project.files import find_specs
from remit.tools.loop import under_way
from remit.tools.watch import stamp

SETTLE = 0.1  # seconds, for an editor that empties a file before it writes it
LONGEST_CALL = 3600  # seconds that an old project's servers are kept for a call that has not ended
log = logging.getLogger(__name__)


class CurrentProject:
    def __init__(self, project: Project, adopt: Callable[[Project], None]) -> None:
        self.project = project  # the last whose remit.yaml was sound: an effect under way needs one for its receipt
        self._adopt = adopt
        self._lock = threading.Lock()
        self._next: Project | None = None  # read, but not yet taken up, as when it is broken
        self._specs: object = None
        self._uses: set[threading.Event] = set()

    def is_outdated(self) -> bool:
        return self._next is not None or self.project.watch.changed()

    def refresh(self, *, specs: bool = False) -> Project:
        """Raises while an edit has left remit.yaml broken. `specs` searches the folders, so it is not for each move."""
        with self._lock:
            if (self._next or self.project).watch.changed():
                time.sleep(SETTLE)
                self._next = self.project.read_again()
            if self._next is not None:
                self._adopt(self._next)
                old, self.project, self._next = self.project, self._next, None
                threading.Thread(target=self._retire, args=[old, self._uses.copy()], daemon=True).start()
                log.info("the project has changed, and is loaded again")
            if specs:
                found = {path: stamp(path) for same in find_specs(self.project.root).values() for path in same}
                if found != self._specs:
                    self.project.forget_specs()
                self._specs = found
            return self.project

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A project that is replaced meanwhile keeps its tools' servers until the block ends."""
        ended = threading.Event()
        self._uses.add(ended)
        try:
            yield
        finally:
            self._uses.remove(ended)
            ended.set()

    @staticmethod
    def _retire(project: Project, uses: set[threading.Event]) -> None:
        for ended in uses:
            ended.wait()
        wait([under_way()], LONGEST_CALL)  # a call that has timed out may still bring a receipt
        project.close()
