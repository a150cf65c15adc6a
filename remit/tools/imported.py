"""The modules that a project's tools have imported, which Python would keep however their files change."""

import os
import sys
import sysconfig
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from remit.tools.watch import Stamp, stamp

NOT_THE_PROJECTS = ("remit", "__main__", "__mp_main__")
INSTALLED = {"site-packages", "dist-packages"}
STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Imported:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folders: set[Path] = set()
        self._files: dict[str, tuple[Path, Stamp | None]] = {}
        self._modules: dict[str, ModuleType] = {}  # `sys.modules`, at the last look
        self._looked_at = 0
        self._version = 0

    def version(self) -> int:
        """It rises when one of them has changed. All are then forgotten, since one may hold names from another."""
        with self._lock:
            self._look_if_grown()
            if any(stamp(path) != seen for path, seen in self._files.values()):
                for name, (path, _) in self._files.items():
                    _forget(name, path)
                self._files.clear()
                self._version += 1
            return self._version

    @contextmanager
    def loading(self, folder: Path) -> Iterator[None]:
        """What is imported meanwhile is the project's, wherever it is; so is what comes from `folder` at any time."""
        self.version()
        with self._lock:
            if folder not in self._folders:
                self._folders.add(folder)
                self._modules, self._looked_at = {}, time.time_ns()
                self._look()
        try:
            yield
        finally:
            with self._lock:
                self._look(anywhere=True)

    def _look_if_grown(self) -> None:
        """Every move asks, and there are thousands of modules. One that is imported always goes to the end."""
        now = time.time_ns()
        with suppress(RuntimeError, StopIteration):  # another thread is importing, or there has been no look yet
            newest, known = next(reversed(sys.modules.values())), next(reversed(self._modules.values()))
            if newest is known and len(sys.modules) == len(self._modules):
                self._looked_at = now
                return
        self._look()

    def _look(self, *, anywhere: bool = False) -> None:
        now, modules = time.time_ns(), sys.modules.copy()
        if self._folders and modules != self._modules:
            folders = tuple(f"{folder}{os.sep}" for folder in self._folders)
            for name, module in modules.items():
                file = None if self._modules.get(name) is module else _source(name, module)
                if file and (anywhere or file.startswith(folders) or name.partition(".")[0] in self._files):
                    found = stamp(Path(file))
                    # Written since the last look, so perhaps after it was imported.
                    doubtful = found and self._looked_at < found.changed_ns <= time.time_ns()
                    self._files.setdefault(name, (Path(file), None if doubtful else found))
        self._modules, self._looked_at = modules, now


@cache
def imported_by(root: Path) -> Imported:
    """One for each project in the process, as `sys.modules` outlives a toolbox."""
    return Imported()


def _source(name: str, module: object) -> str | None:
    """Its Python file, unless it is installed or Remit's own."""
    if not issubclass(type(module), ModuleType) or name.partition(".")[0] in NOT_THE_PROJECTS:
        return None
    attributes = object.__getattribute__(module, "__dict__")  # any other way would load a lazy module
    file = attributes.get("__file__")
    if not isinstance(file, str) or not file.endswith(".py") or attributes.get("__spec__") is None:
        return None
    return None if file.startswith(STANDARD_LIBRARY) or any(name in file for name in INSTALLED) else file


def _forget(name: str, path: Path) -> None:
    # Python would trust its bytecode after an edit that kept the size, within one second.
    with suppress(OSError):
        Path(cache_from_source(str(path))).unlink()
    module = sys.modules.get(name)
    if _source(name, module) == str(path):
        del sys.modules[name]
        package, _, last = name.rpartition(".")
        if getattr(sys.modules.get(package), last, None) is module:
            delattr(sys.modules[package], last)
