"""The example agents, each in its real framework and its own process, with scripted models."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from remit import Client
from remit.service import audit
from remit.worker import working
from tests.support.shop_project import until

EXAMPLE = Path(__file__).parents[2] / "specs/support"
SOURCES = ["pydantic_agent:tools", "langgraph_agent:tools", "openai_agent:tools"]
KILLING = """

import os
import signal

_refund = Shop.refund


def _dying(self, order_id, amount):
    result = _refund(self, order_id, amount)
    if os.environ.get("DIE"):
        os.kill(os.getpid(), signal.SIGKILL)
    return result


Shop.refund = _dying
"""


class Example:
    def __init__(self, root, source):
        self.root = Path(shutil.copytree(EXAMPLE, root, ignore=shutil.ignore_patterns("data", ".remit", "__pycache__")))
        self.module = source.partition(":")[0]
        settings = (self.root / "remit.yaml").read_text()
        (self.root / "remit.yaml").write_text(settings.replace(f"- agent: {SOURCES[0]}", f"- agent: {source}"))
        (self.root / "shop.py").write_text((self.root / "shop.py").read_text() + KILLING)
        # It stays up after its turn, as a server would, until it is killed.
        chat = (self.root / "chat.py").read_text()
        (self.root / "chat.py").write_text(
            chat.replace("flush=True)\n", "flush=True)\n            await asyncio.sleep(600)\n")
        )

    async def turn(self, *prompt):
        """What the agent said, before it was killed."""
        process = await asyncio.create_subprocess_exec(
            sys.executable, f"{self.module}.py", "chat-7", *prompt, cwd=self.root, stdout=asyncio.subprocess.PIPE
        )
        said = await process.stdout.readline()
        if said:
            process.kill()
        assert await process.wait() == -9
        return said.decode()

    @property
    def refunds(self):
        with closing(sqlite3.connect(self.root / "data/shop.db")) as db:
            return db.execute("select order_id, amount from refunds order by amount").fetchall()


@pytest.fixture(params=SOURCES)
async def example(request, tmp_path, temporal):
    example = Example(tmp_path / "support", request.param)
    async with Client(example.root) as example.client, working(example.client):
        yield example
    assert audit.verify(example.root, None, ()).findings == []


async def test_allowed_denied_and_approved_or_edited_after_the_agent_was_killed(example):
    assert "waits for" in await example.turn("show A1, refund A1 30, refund B1 5, refund A2 400, refund A2 200")
    asked = await until(lambda: two_requests(example.client))
    assert "waits for" in await example.turn() and example.refunds == [("A1", 30)]

    await example.client.decide(asked[400], "approve", by="ana")
    await example.client.decide(asked[200], "approve", by="ana", edits={"amount": 150})
    assert (await example.client.wait("chat-7")).state == "executing" and example.refunds == [("A1", 30)]
    said = await example.turn()

    assert example.refunds == [("A1", 30), ("A2", 150), ("A2", 400)] and await example.client.inbox() == []
    assert "ana edited the call" in said
    actions = (await example.client.show("chat-7")).actions
    assert [action.decision for action in actions if action.args["order_id"] == "B1"] == ["deny"]


async def two_requests(client):
    asked = {request.args["amount"]: request.id for request in await client.inbox()}
    return asked if len(asked) == 2 else None


async def test_killed_between_intent_and_receipt(example, monkeypatch):
    await example.turn("refund A2 400")
    await example.client.decide((await example.client.inbox())[0].id, "approve", by="ana")
    with monkeypatch.context() as dying:
        dying.setenv("DIE", "1")
        assert await example.turn() == ""

    (asked,) = await until(example.client.inbox)
    assert asked.kind == "unknown-outcome" and "its agent died" in asked.text
    await example.client.decide(asked.id, "happened", by="sue", result={"refund": "by hand"})
    assert "by hand" in await example.turn() and example.refunds == [("A2", 400)]


@pytest.mark.parametrize("source", SOURCES)
async def test_the_agents_own_tests_pass_unchanged_guarded_and_not(tmp_path, source):
    example = Example(tmp_path / "support", source)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "pytest", "-q", "-p", "no:schemathesis", "-k", example.module, "test_agents.py"),
        cwd=example.root,
        stdout=asyncio.subprocess.PIPE,
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == 0 and "9 passed" in output, output
