"""Noticing that a file which was read has changed since."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    changed_ns: int  # unlike the time of modification, no program can set it back
    modified_ns: int
    size: int
    inode: int


def stamp(path: Path) -> Stamp | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino)


class Watch:
    """What a project was loaded from. Add each thing before reading it, so that a change meanwhile is seen too."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: dict[object, tuple[Callable[[], object], object]] = {}

    def add_file(self, path: Path) -> None:
        self.add(path, partial(stamp, path))

    def add(self, key: object, look: Callable[[], object]) -> None:
        """It has changed once `look` gives something else."""
        with self._lock:
            self._seen.setdefault(key, (look, look()))

    def changed(self) -> bool:
        with self._lock:
            return any(look() != seen for look, seen in self._seen.values())
