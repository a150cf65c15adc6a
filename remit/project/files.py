"""Finding and reading a project's files.

A name belongs to one spec: runs, schedules, suspensions and published versions know a spec by nothing else.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from remit.errors import NotAllowed
from remit.language.mistakes import Mistake, quote
from remit.model.diagnostics import Diagnostic

CONFIGURATION = "remit.yaml"
DRAFT = ".spec.draft"  # such a file can be checked and replayed, but never run or published
NOT_OURS = (CONFIGURATION, "pyvenv.cfg", "conda-meta")
# Hidden files, such as macOS's `._a.yaml`, and what editors and merges keep beside a file.
STRAY = re.compile(r"(\.|~\$).*|#.*#|.*(~|\.(bak|orig|rej|swp|tmp|save))|__MACOSX|Thumbs\.db|desktop\.ini", re.DOTALL)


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


def refuse_draft(name_or_path: str | Path) -> None:
    if str(name_or_path).casefold().endswith(DRAFT):
        raise NotAllowed(f"{name_or_path} is a draft, and has no authority", help="its first lines say how to adopt it")


def is_stray(name: str) -> bool:
    return STRAY.fullmatch(name) is not None


def matching(folder: Path, pattern: str) -> list[Path]:
    """The file with that path, or those that its `*` matches. A stray file or folder counts only if it is spelt out."""
    try:
        if "*" not in pattern or Path(pattern).is_absolute():
            return [folder / pattern] if (folder / pattern).is_file() else []
        spelt = set(Path(pattern).parts)
        found = (path for path in folder.glob(pattern) if path.is_file())
        return [path for path in found if not any(map(is_stray, set(path.relative_to(folder).parts) - spelt))]
    except (OSError, ValueError):
        return []


def find_specs(root: Path) -> dict[str, list[Path]]:
    """By stem. Stray files, virtual environments and other projects are passed over."""
    found = defaultdict(list)
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if _is_ours(Path(folder, name)))
        for name in sorted(files):
            if name.casefold().endswith(".spec") and not is_stray(name):
                found[Path(name).stem].append(Path(folder, name))
    return dict(sorted(found.items()))


def _is_ours(folder: Path) -> bool:
    if is_stray(folder.name) or folder.name in ("node_modules", "__pycache__"):
        return False
    return os.access(folder, os.R_OK | os.X_OK) and not any((folder / marker).exists() for marker in NOT_OURS)


def shown(path: Path, root: Path) -> str:
    """A path as diagnostics and contracts give it."""
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)


def clash_of(path: Path, specs: Mapping[str, Sequence[Path]], root: Path) -> list[Diagnostic]:
    """The error, if another of the project's specs has this file's name, in any case."""
    name = _folded(path.stem)
    same = [other for stem, paths in specs.items() if _folded(stem) == name for other in paths]
    others = [other for other in same if (other.stem, other.resolve()) != (path.stem, path.resolve())]
    return [clash(path, other, root) for other in others[:1]]


def clash(one: Path, other: Path, root: Path) -> Diagnostic:
    first, second = sorted((one, other))
    message = f"{quote(first.stem)} names both {shown(first, root)} and {shown(second, root)}"
    return Diagnostic(
        code="ambiguous-spec", file=shown(second, root), line=1, message=message, help="rename one of them"
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
