"""The example organisation, through `remit demo` and the commands in its README."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from remit.embedded import EmbeddedServer
from tests.support.command_line import call

EXAMPLES = Path(__file__).parents[2] / "specs"


@pytest.fixture
def office(tmp_path, embedded):
    return shutil.copytree(EXAMPLES, tmp_path / "office", ignore=shutil.ignore_patterns("data", ".remit"))


def ask(folder, query):
    with closing(sqlite3.connect(folder / "data/office.db")) as db:
        return db.execute(query).fetchall()


def test_the_demo_shows_its_five_moments_beside_a_users_files_and_leaves_no_server(tmp_path):
    (tmp_path / "remit-demo").mkdir()
    (tmp_path / "remit-demo/remit.yaml").write_text("mine")
    folder = tmp_path / "remit-demo/demo-2"

    demo = call(tmp_path, "demo")

    moments = ["executor is scripted", "allowed create_workspace", "denied change_terms", "the demo plays priya"]
    moments += ["approved by priya", "not done the verifier", "completed verified"]
    places = [demo.words.index(moment) for moment in moments]
    assert (demo.code, demo.err, places) == (0, "", sorted(places))
    assert ask(folder, "select status, fee from clients join agreements on id = client_id and id = 'acme'") == [
        ("active", 48000)
    ]
    assert (tmp_path / "remit-demo/remit.yaml").read_text() == "mine"
    assert EmbeddedServer(folder / ".remit").running() is None


def test_the_other_demos_finish_in_the_same_folder(tmp_path, embedded):
    invoices, lifecycle = call(tmp_path, "demo", "invoices"), call(tmp_path, "demo", "lifecycle")

    assert (invoices.code, lifecycle.code) == (0, 0)
    assert "issued=3, total=18990" in invoices.out
    assert ask(tmp_path / "remit-demo", "select count(*), sum(amount) from invoices") == [(3, 18990)]
    assert ask(tmp_path / "remit-demo/demo-2", "select status from clients where id = 'cedar'") == [("completed",)]


def test_an_unknown_example_copies_nothing(tmp_path):
    assert (call(tmp_path, "demo", "nope").code, list(tmp_path.iterdir())) == (2, [])


def test_deciding_for_a_child_follows_the_whole_process(office):
    started = call(office, "run", "lifecycle", "-i", "client_id=cedar", "--id", "cedar", "--json")
    approved = call(office, "approve", started.request, "--as", "lena", "--json")

    assert [result.json["waiting"][0]["spec"] for result in (started, approved)] == ["contract", "onboard"]
    assert (approved.code, approved.json["id"]) == (4, "cedar")


def test_offboarding_closes_accounts_before_it_waits_for_anyone(office):
    remit = partial(call, office)

    run = remit("run", "offboard", "-i", "person_id=noor", "--json")
    assert (run.code, ask(office, "select sum(open) from accounts where person_id = 'noor'")) == (4, [(0,)])
    run = remit("answer", run.request, "Introduced.", "--as", "tom", "--json")
    run = remit("answer", run.request, "Collected.", "--as", "ivan", "--json")

    assert (run.code, run.json["verification"]) == (0, "verified")
    assert ask(office, "select status from staff where id = 'noor'") == [("left",)]


@pytest.mark.skipif(not shutil.which("uvx"), reason="mcp-server-git is run by uvx")
def test_a_commit_through_mcp_is_verified_from_the_repository(office):
    inputs = ["-i", "file=expenses.md", "-i", "branch=shorter-claims"]

    run = call(office / "git", "run", "commit-change", *inputs, "--executor", "script:scripts/commit.jsonl", "--json")

    assert (run.code, run.json["verification"]) == (0, "verified")
    assert [action["tool"] for action in run.json["actions"] if action["decision"] == "deny"] == ["git_reset"]
    changed = ["git", "diff", "--name-only", "main", "shorter-claims"]
    assert subprocess.check_output(changed, cwd=office / "git/data/handbook", text=True) == "expenses.md\n"
