import os
import stat
import subprocess

import pytest

from remit.errors import UsageError
from remit.project.starter import write_starter
from remit.state import make_state_dir
from tests.support.command_line import call

SOURCES = {"remit.yaml", "tools.py", "specs/welcome.spec"}


@pytest.fixture
def project(tmp_path, program, monkeypatch):
    """In a repository, with no ignore file of its own."""
    root = tmp_path / "repository" / "project"
    write_starter(root)
    for name in (".gitignore", ".dockerignore"):
        (root / name).unlink()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "none"))
    subprocess.run([program("git"), "init", "-q", root.parent], check=True)
    return root


def added(root):
    listed = subprocess.check_output(["git", "ls-files", "-z", "--others", "--exclude-standard"], cwd=root.parent)
    names = {name.removeprefix("project/") for name in listed.decode().split("\0") if name}
    return {name for name in names if not name.endswith(".gitignore")}


def test_git_takes_nothing_of_a_new_state_folder(project):
    assert call(project, "audit", "key").code == 0
    assert (project / ".remit/signing.key").exists()
    assert added(project) == SOURCES
    assert stat.S_IMODE((project / ".remit").stat().st_mode) == 0o700
    assert stat.S_IMODE((project / ".remit/signing.key").stat().st_mode) == 0o600


@pytest.mark.parametrize("command", ["check", "down", "doctor"])
def test_any_command_closes_a_state_folder_that_was_left_open(project, command):
    (project / ".remit").mkdir()
    (project / ".remit").chmod(0o755)
    (project / ".remit/temporal.db").write_text("runs")
    call(project, command)
    assert added(project) == SOURCES
    assert stat.S_IMODE((project / ".remit").stat().st_mode) == 0o700


def test_a_group_that_shares_the_state_folder_keeps_it(tmp_path):
    tmp_path.chmod(0o775)
    assert stat.S_IMODE(make_state_dir(tmp_path).stat().st_mode) == 0o770


@pytest.mark.parametrize("place", ["my key [1].pem", "specs/key", "../beside.key"])
def test_git_takes_no_key_or_ledger_that_was_put_elsewhere(project, monkeypatch, place):
    monkeypatch.setenv("REMIT_SIGNING_KEY_FILE", str(project / place))
    monkeypatch.setenv("REMIT_DATABASE_URL", f"sqlite:///{project}/runs.sqlite")
    assert call(project, "audit", "key").code == 0
    assert (project / place).exists() and (project / "runs.sqlite").exists()
    assert added(project) == SOURCES

    ((project / place).parent / ".gitignore").unlink()
    assert call(project, "audit", "key").code == 0
    assert added(project) == SOURCES


def test_a_key_outside_any_repository_gets_no_ignore_file(project, tmp_path, monkeypatch):
    monkeypatch.setenv("REMIT_SIGNING_KEY_FILE", str(tmp_path / "signing.key"))
    assert call(project, "audit", "key").code == 0
    assert not (tmp_path / ".gitignore").exists()


def test_a_state_folder_that_cannot_ignore_itself_is_refused_in_a_repository(project):
    (project / ".remit/.gitignore").mkdir(parents=True)
    with pytest.raises(UsageError, match="git could commit"):
        make_state_dir(project / ".remit")
