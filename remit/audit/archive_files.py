"""A folder of archived runs: one export, with all its values, for each tree."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from remit.audit.exports import read_export, verify_export
from remit.audit.findings import Audit
from remit.errors import RemitError, UsageError
from remit.ledger import files
from remit.state import add_lines

ENDING = ".remit.json"


def prepare_folder(folder: Path) -> Path:
    """Finds out before any work is done whether files can be kept there."""
    try:
        folder = Path(os.path.realpath(folder))  # `resolve` would raise another kind of error for a loop of links
        made = [one for one in (folder, *folder.parents) if not one.exists()]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for one in made:
            files.sync(one.parent)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as trial:
            files.write_whole(Path(trial) / "trial", b"", replace=False)
        add_lines(folder / ".gitignore", [f"/*{ENDING}"])
    except OSError as error:
        help = "give a folder that this account may write to, on a file system that has hard links"
        raise UsageError(f"runs can't be archived to {folder}: {error.strerror}", help=help) from error
    return folder


def file_of(folder: Path, tree_id: str) -> Path:
    """Two ids may differ only in case, which some disks ignore."""
    mark = "" if tree_id == tree_id.lower() else f"+{hashlib.sha256(tree_id.encode()).hexdigest()[:8]}"
    return folder / (quote(tree_id, safe="") + mark + ENDING)


def store(file: Path, content: bytes) -> bool:
    """Whether the file now holds exactly that, on its disk. One that is there already is never changed."""
    try:
        try:
            files.write_whole(file, content, replace=False)
        except FileExistsError:  # whoever wrote it may have died before it was on the disk
            if not file.is_file():
                return False
            files.sync(file)
            files.sync(file.parent)
        return file.read_bytes() == content
    except OSError as error:
        help = "what was not archived is still in the ledger; mend the folder, and run this again"
        raise RemitError(f"{file} can't be written: {error.strerror}", help=help) from error


def verify_folder(folder: Path, keys: Sequence[str]) -> Audit:
    audit, found = Audit(), sorted(folder.glob(f"*{ENDING}"))
    if not found:
        raise UsageError(f"{folder} holds no archived runs", help="give a folder that `remit archive` wrote to")
    for file in found:
        try:
            audit.include(verify_export(read_export(file), keys))
        except RemitError as error:
            audit.find(file.name.removesuffix(ENDING), None, error.message)
    return audit
