"""Finding and reading a project's files."""

import os
from collections import defaultdict
from pathlib import Path

from remit.language.mistakes import Mistake

CONFIGURATION = "remit.yaml"
NOT_OURS = (CONFIGURATION, "pyvenv.cfg", "conda-meta")


def read_text(path: Path, most_bytes: int) -> str:
    try:
        if path.exists() and not path.is_file():
            raise Mistake("unreadable-file", f"{path.name} is not an ordinary file", "name a file")
        if path.stat().st_size > most_bytes:
            raise Mistake("too-large", f"{path.name} is larger than {most_bytes // 1024:,} KB", "split it")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Mistake("unreadable-file", f"{path.name} is not UTF-8 text", "save it as UTF-8") from None
    except OSError as error:
        message = f"{path.name} can't be read: {error.strerror}"
        raise Mistake("unreadable-file", message, "check its name and permissions") from None


def find_specs(root: Path) -> dict[str, list[Path]]:
    """By stem. Hidden files, virtual environments and other projects are passed over."""
    found = defaultdict(list)
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if _is_ours(Path(folder, name)))
        for name in sorted(files):
            if name.casefold().endswith(".spec") and not name.startswith((".", "~$")):
                found[Path(name).stem].append(Path(folder, name))
    return dict(sorted(found.items()))


def _is_ours(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in ("node_modules", "__pycache__"):
        return False
    return os.access(folder, os.R_OK | os.X_OK) and not any((folder / marker).exists() for marker in NOT_OURS)


def shown(path: Path, root: Path) -> str:
    """A path as diagnostics and contracts give it."""
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
