"""Writing a file that must survive a power cut."""

import os
import tempfile
from pathlib import Path


def write_whole(file: Path, content: bytes, *, replace: bool) -> None:
    """It appears whole or not at all, and only its owner can read it. Unless it may `replace` one, none must exist."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".draft-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        sync(draft)
        (os.replace if replace else os.link)(draft, file)
    sync(file.parent)


def sync(path: Path) -> None:
    """A file's bytes, or a folder's names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
