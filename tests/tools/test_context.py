from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Annotated, Optional

import pytest

import remit
from remit import Context, effect, read
from remit.project import Project
from remit.tools import ToolError
from remit.tools.context import Origin
from remit.tools.python import tools_of
from tests.support.shop_project import call

TOOLS = """
from __future__ import annotations
import json
from pathlib import Path
from remit import Context, effect, read

LOG = Path(__file__).with_name("seen.jsonl")

def note(what, ctx):
    with LOG.open("a") as file:
        print(json.dumps([what, ctx.run, ctx.principal, ctx.operation_id]), file=file)

@read
async def has_key(ctx: Context) -> bool:
    note("fact", ctx)
    return '"give"' in LOG.read_text()

def find_key(ctx: Context):
    note("lookup", ctx)
    return {"key": 1}

def take_key(ctx: Context, receipt: dict):
    note(f"undo {receipt['key']}", ctx)

@effect(lookup=find_key, undo=take_key)
def give_key(ctx: Context) -> dict:
    note("give", ctx)
    raise ConnectionError("the answer was lost")
"""
SPEC = """# Key
## Where We Are
- There is no key: `!key`
## Where We Need to Be
- There is a key: `key`
## How We Get There
{}
"""


@pytest.fixture
def seen(shop_files):
    shop_files.add("keys.py", TOOLS)
    shop_files.change("remit.yaml", "tools:\n", "tools:\n  - python: keys.py\n")
    shop_files.change("remit.yaml", "facts:\n", "facts:\n  key: {read: has_key}\n")
    shop_files.change("remit.yaml", "steps:\n", "steps:\n  Give the key: {call: give_key}\n")
    shop_files.add("specs/key.spec", SPEC.format("1. Give the key.\n\nPermissions:\n- May call `give_key`."))
    shop_files.add("specs/outer.spec", SPEC.format("1. Run [Key](key.spec).\n2. Ask support to look."))
    return lambda: [json.loads(line) for line in (shop_files.root / "seen.jsonl").read_text().splitlines()]


def test_each_kind_of_call_in_a_child_gets_its_run_and_the_top_runs_principal(driver, seen):
    driver.run(spec="outer", inputs={}, by="eve", id="top")
    driver.cancel("top", undo=True)
    driver.advance("top")

    (given,), (undo,) = driver.operations("top~1"), driver.operations("top")
    assert [one for one in seen() if one[0] != "fact"] == [
        ["give", "top~1", "eve", given.id],
        ["lookup", "top~1", "eve", given.id],
        ["undo 1", "top~1", "eve", undo.id],
    ]
    assert {tuple(one[1:]) for one in seen() if one[0] == "fact"} == {("top", "eve", ""), ("top~1", "eve", "")}


def test_an_executor_cannot_set_it(driver, seen):
    forged = call("give_key", ctx={"run": "other", "principal": "root"})
    run = driver.run(spec="key", inputs={}, script=[forged, call("has_key")])
    assert [action.decision for action in run.actions] == ["deny", "allow"]
    assert ["fact", run.id, "sam", run.actions[1].operation] in seen()
    assert {one[0] for one in seen()} == {"fact"}


def test_no_proof_takes_a_parents_reading_for_its_childs(shop_files, seen):
    def errors():
        return {found.code for found in Project.find(shop_files.root).check()[1] if found.severity == "error"}

    assert "unproved-precondition" in errors()
    shop_files.change("keys.py", "has_key(ctx: Context)", "has_key()")
    assert errors() == set()


@pytest.mark.parametrize("written", ["remit.Context", "Context | None", "Optional[Context]", "Annotated[Context, 1]"])
def test_it_is_no_part_of_the_schema_however_it_is_written(written):
    @effect
    def act(amount: int, operation_id: str, who=None) -> list:
        return [amount, operation_id, who.run, who.principal, who.operation_id]

    act.__annotations__["who"] = written
    (tool,) = tools_of([act])
    assert list(tool.spec.parameters["properties"]) == ["amount"]
    assert tool.send({"amount": 1}, "op", None, Origin("r", "eve")).result() == [1, "op", "r", "eve", "op"]
    assert isinstance(tool.send({"amount": 1, "who": None}, "op").exception(), remit.Refused)


@dataclass
class Wrapped:
    inner: Context


@pytest.mark.parametrize("written", [list[Context], Wrapped, Optional[Annotated[Context | str, 1]]])  # noqa: UP045
def test_one_that_an_executor_could_fill_in_is_refused(written):
    @read
    def look(who): ...

    look.__annotations__["who"] = written
    with pytest.raises(ToolError, match="has a Context inside it"):
        tools_of([look])
