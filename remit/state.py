"""A project's state folder, which holds its key, ledger and tokens, and keeping those out of version control."""

import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from remit.errors import UsageError

STATE_FOLDER = ".remit"


def state_dir_of(root: Path) -> Path:
    """Makes nothing. One that is there is protected, so that any command mends a folder that was left open."""
    state_dir = root / STATE_FOLDER
    if state_dir.is_dir():
        _protect(state_dir)
    return state_dir


def make_state_dir(state_dir: Path) -> Path:
    """Call it before putting anything there."""
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        help = "Remit keeps its state there: let this account write to it"
        raise UsageError(f"the folder {state_dir} can't be made: {error.strerror}", help=help) from error
    _protect(state_dir)
    return state_dir


def keep_out_of_git(file: Path, state_dir: Path) -> None:
    """For a private file that may have been put outside the state folder. Covers `FILE-wal` and `FILE.lock` too."""
    file, state_dir = file.resolve(), state_dir.resolve()
    if file.is_relative_to(state_dir):
        make_state_dir(state_dir)
    elif file.parent.is_dir() and (file.is_relative_to(state_dir.parent) or _in_repository(file)):
        name = "/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", file.name)
        _ignore(file.parent, [name, f"{name}[-.]*"])


def add_lines(path: Path, wanted: Sequence[str]) -> bool:
    """Whether the file lacked any of them."""
    content = path.read_bytes() if path.exists() else b""
    present = {line.strip() for line in content.splitlines()}
    missing = [line for line in map(str.encode, wanted) if line not in present]
    if missing:
        with path.open("ab") as file:
            file.write(b"\n".join([*([b""] if content and not content.endswith(b"\n") else []), *missing, b""]))
    return bool(missing)


def _protect(state_dir: Path) -> None:
    mode = stat.S_IMODE(state_dir.stat().st_mode)
    # A group that may write there was let in on purpose.
    closed = mode & ~(stat.S_IRWXO if mode & stat.S_IWGRP else stat.S_IRWXO | stat.S_IRWXG)
    if closed != mode:
        with suppress(OSError):  # a mounted volume, whose mode is its owner's choice
            state_dir.chmod(closed)
    _ignore(state_dir, ["*"], mode=closed & 0o660)


def _ignore(folder: Path, patterns: Sequence[str], mode: int = 0o666) -> None:
    path = folder / ".gitignore"
    try:
        if not path.exists():
            path.touch(mode)
        add_lines(path, patterns)
    except OSError as error:
        if _in_repository(path):  # elsewhere, as on a read-only volume, nothing can be committed
            raise UsageError(
                f"git could commit Remit's private files, since {path} can't be written: {error.strerror}",
                help=f"put {' and '.join(f'the line `{pattern}`' for pattern in patterns)} in it",
            ) from error


def _in_repository(file: Path) -> bool:
    return any((folder / ".git").exists() for folder in file.resolve().parents)
