"""A project as it was at a Git revision."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from remit.errors import UsageError


@contextmanager
def exported(folder: Path, ref: str) -> Iterator[Path]:
    """Where `folder` lies in a temporary copy of its whole repository at `ref`. It may not exist there."""
    top = _git(folder, "rev-parse", "--show-toplevel", otherwise=f"{folder} is not in a Git repository")
    unknown = f"Git knows no revision `{ref}`"
    tree = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{tree}}", otherwise=unknown)
    with TemporaryDirectory(prefix="remit-diff-", ignore_cleanup_errors=True) as scratch:
        # Not `git archive`: it leaves out whatever .gitattributes marks export-ignore.
        index, copy = Path(scratch, "index"), Path(scratch, "files")
        failed = f"Git could not export `{ref}`"
        _git(Path(top), "read-tree", tree, otherwise=failed, index=index)
        _git(Path(top), "checkout-index", "--all", f"--prefix={copy}/", otherwise=failed, index=index)
        yield copy / folder.resolve().relative_to(Path(top).resolve())


def _git(folder: Path, *arguments: str, otherwise: str, index: Path | None = None) -> str:
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    except FileNotFoundError as error:
        raise UsageError("--against needs Git", help="install `git`, or give two spec files") from error
    if done.returncode != 0:
        raise UsageError(otherwise, help=done.stderr.strip() or "give a branch, a tag or a commit that is fetched")
    return done.stdout.strip()
