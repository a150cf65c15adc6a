"""What git itself says about the staff handbook, a repository that is made on first use."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from remit import read

PATH = "data/handbook"
HANDBOOK = Path(__file__).parent / PATH


@dataclass
class Branch:
    commits: int  # that main doesn't have
    files: list[str]  # that those commits change


@dataclass
class Repository:
    path: str
    branch: str
    changed: list[str]
    branches: dict[str, Branch]
    main: str
    published: str


def git(*args: str, folder: Path = HANDBOOK) -> str:
    # Without the caller's own GIT_DIR, hooks or signing settings.
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(
        ["git", *args], cwd=folder, env=env, check=True, capture_output=True, text=True
    ).stdout.strip()


def names(*args: str) -> list[str]:
    return [name for name in git(args[0], "-z", *args[1:]).split("\0") if name]


def seed() -> None:
    """One published commit, an edit that is ready, and private notes that must stay out."""
    HANDBOOK.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HANDBOOK.parent) as scratch:
        folder = Path(scratch, "handbook")
        folder.mkdir()
        (folder / "expenses.md").write_text("# Expenses\n\nClaim within 60 days.\n", encoding="utf-8")
        git("init", "--initial-branch=main", folder=folder)
        git("config", "user.name", "Handbook", folder=folder)
        git("config", "user.email", "handbook@consultancy.example", folder=folder)
        git("add", ".", folder=folder)
        git("commit", "--message=Start the handbook", folder=folder)
        git("tag", "published", folder=folder)
        (folder / "expenses.md").write_text("# Expenses\n\nClaim within 30 days.\n", encoding="utf-8")
        (folder / "notes.txt").write_text("Not for the handbook.\n", encoding="utf-8")
        try:
            folder.rename(HANDBOOK)
        except OSError:
            if not HANDBOOK.exists():  # otherwise another run made it first
                raise


def branch(name: str) -> Branch:
    commits = git("rev-list", "--count", f"main..refs/heads/{name}")
    return Branch(int(commits), names("diff", "--name-only", f"main...refs/heads/{name}"))


@read
def inspect_repository() -> Repository:
    """The current branch, the files with uncommitted changes, and what each branch adds to main."""
    if not HANDBOOK.exists():
        seed()
    return Repository(
        path=PATH,
        branch=git("branch", "--show-current"),
        changed=names("diff", "--name-only", "HEAD") + names("ls-files", "--others", "--exclude-standard"),
        branches={name: branch(name) for name in git("branch", "--format=%(refname:lstrip=2)").splitlines()},
        main=git("rev-parse", "refs/heads/main"),
        published=git("rev-parse", "refs/tags/published"),
    )
