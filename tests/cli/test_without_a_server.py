"""What is refused or answered before any server starts."""

import subprocess
import sys
from pathlib import Path

import pytest

from remit.model.tools import ToolSpec
from remit.service.inbox import typed_value
from tests.support.command_line import refund

ROOT = Path(__file__).parents[2]
HEAVY = {"temporalio", "pydantic", "sqlalchemy", "z3", "fastapi", "mcp", "pydantic_ai", "httpx", "asyncio", "yaml"}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["run", "refund", "-i", "order_id=A1"], "amount"),
        (refund("A1", "lots"), "amount"),
        ([*refund("A1", 1), "-i", "colour=red"], "colour"),
        ([*refund("A1", 1), "--executor", "robot"], "robot"),
        ([*refund("A1", 1), "--executor", "script:none.jsonl"], "none.jsonl"),
        (["run", "refund", "--inputs", "none.json"], "none.json"),
        (["run", "refnud"], "refund"),
        (["wait", "r9"], "r9"),
        (["cancel", "r9"], "r9"),
        (["show", "r9"], "r9"),
        (["approve", "req-9", "--as", "ana"], "req-9"),
        (["runs", "--state", "happy"], "escalated"),
    ],
)
def test_a_mistake_is_named_and_nothing_starts(remit, shop_files, arguments, named):
    result = remit(*arguments, "--json")

    assert (result.code, named in result.err, bool(result.json["error"])) == (2, True, True)
    assert remit("runs", "--json").json == remit("inbox", "--json").json == []
    assert not (shop_files.root / ".remit/temporal.log").exists()


def test_a_broken_spec_exits_3(remit, shop_files):
    shop_files.change("specs/refund.spec", "is delivered", "is deliverd")

    result = remit(*refund("A1", 30))

    assert (result.code, "specs/refund.spec:6" in result.err) == (3, True)


def test_down_works_in_a_broken_project(remit, shop_files):
    shop_files.add("remit.yaml", "}{")

    assert remit("down").out == "No embedded server is running.\n"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("text", "12", "12"), ("text", '["a"]', '["a"]'), ("list", '["a"]', ["a"]), ("flag", "false", False)],
)
def test_an_edit_takes_the_type_of_its_argument(name, text, value):
    types = {"text": {"type": "string"}, "list": {"type": "array"}, "flag": {"type": "boolean"}}
    tool = ToolSpec(name="tool", kind="effect", parameters={"type": "object", "properties": types})

    assert typed_value(tool, {}, name, text) == value


def help_of(launcher):
    command = [sys.executable, "-X", "importtime", launcher, "--help"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)


def test_help_loads_nothing_heavy():
    helped = help_of("client.py")
    loaded = {line.rpartition("|")[2].strip() for line in helped.stderr.splitlines()}

    assert "Run and decide" in helped.stdout and "typer" in loaded
    assert loaded & HEAVY == set()


def test_the_worker_launcher_is_remit_worker():
    assert "Run a worker" in help_of("worker.py").stdout
