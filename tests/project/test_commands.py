"""`init`, `check` and `explain`."""

import io
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from remit.cli import output
from remit.cli.app import build
from remit.errors import UsageError
from remit.project.starter import write_starter
from tests.support.library import write


@pytest.fixture
def remit(tmp_path, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(output, "_stdout", printed := io.StringIO())
        result = CliRunner().invoke(build(), ["-C", str(tmp_path), *arguments], catch_exceptions=False)
        return result.exit_code, json.loads(printed.getvalue()) if "--json" in arguments else result.output

    return run


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_new_project_passes_check(remit, tmp_path):
    assert remit("init")[0] == 0
    assert remit("check") == (0, "1 spec compiled, 0 errors, 0 warnings\n")
    assert (tmp_path / ".gitignore").read_text() == ".remit/\n.env\n"
    assert (tmp_path / ".dockerignore").read_text() == "**/.remit\n**/.env\n"


def test_init_never_overwrites(tmp_path):
    write(tmp_path, {"tools.py": "mine"})
    with pytest.raises(UsageError, match="already exists"):
        write_starter(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"tools.py": "mine"}


def test_init_adds_to_a_gitignore(tmp_path):
    write_starter(write(tmp_path, {".gitignore": "*.log"}))
    assert (tmp_path / ".gitignore").read_text() == "*.log\n.remit/\n.env\n"


def test_check_exits_3_on_an_error_and_0_on_a_warning(remit, tmp_path):
    remit("init")
    edit(tmp_path / "specs/welcome.spec", "1. Write the letter", "1. Write the leter")
    code, printed = remit("check", "welcome")
    assert (code, "warning[unresolved-step]" in printed) == (0, True)
    edit(tmp_path / "specs/welcome.spec", "greets", "gr\x1b[2Jeets")
    code, printed = remit("check")
    assert (code, "specs/welcome.spec:14: error[unresolved-condition]" in printed, "\x1b" in printed) == (
        3,
        True,
        False,
    )


@pytest.mark.parametrize(("file", "text", "line"), [("remit.yaml", "a: b\nc: d: e", 2), ("tools.py", "\n\n1 / 0", 3)])
def test_check_keeps_its_json_shape_when_the_project_is_broken(remit, tmp_path, file, text, line):
    remit("init")
    write(tmp_path, {file: text})
    code, printed = remit("check", "--json")
    assert (code, printed["specs"]) == (3, [])
    [found] = printed["diagnostics"]
    assert set(found) == {"severity", "code", "file", "line", "message", "help"}
    assert (found["file"], found["line"]) == (file, line)


def test_check_prints_only_json_though_the_tools_print(tmp_path):
    write_starter(tmp_path)
    edit(tmp_path / "tools.py", "LETTERS =", "print('hello')\nLETTERS =")
    done = subprocess.run([sys.executable, "-m", "remit", "check", "--json"], cwd=tmp_path, capture_output=True)
    assert [spec["name"] for spec in json.loads(done.stdout)["specs"]] == ["welcome"]


def test_explain_shows_what_each_sentence_became(remit):
    remit("init")
    assert "deny shred_letter (irreversible)" in remit("explain", "welcome")[1]
    rows = remit("explain", "specs/welcome.spec", "--json")[1]["rows"]
    assert {
        "section": "Where We Are",
        "line": 7,
        "sentence": "No letter has been written yet.",
        "became": "checked at entry and before each effect: `letter == null`",
    } in rows
