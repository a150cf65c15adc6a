import asyncio
import json
import os
import re
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from remit.agents.server import server_for
from remit.errors import NotAllowed
from remit.service import tokens
from tests.support.command_line import call, refund
from tests.support.web import Web, give_roles

DOCS = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()
CONTROLS = {"status", "ask", "finish"}
BATCH = """# Tag orders

## Where We Are

Inputs:
- order_id: text

## Where We Need to Be

- The order is on file.

## How We Get There

1. For each one in `['A1', 'A2']`, run [Mark](mark.spec) with order_id = `one`.

Permissions:
- May email anyone, without approval.
"""
MARK = """# Write about an order

## Where We Are

Inputs:
- order_id: text

## Where We Need to Be

- The customer has heard.

## How We Get There

1. Write to the customer.

Permissions:
- May email anyone, without approval.
"""


async def use(agent, tool, **args):
    result = await agent.call_tool(tool, args)
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def names(agent):
    return {tool.name for tool in (await agent.list_tools()).tools}


def email(order):
    return {"order_id": order, "to": f"{order.lower()}@example.com", "body": "Refunded."}


@asynccontextmanager
async def connected(shop, *arguments, **options):
    run = await shop.start(*arguments, executor="mcp", **options)
    async with Client(await server_for(shop.backend.agent(run, "sam"))) as agent:
        yield agent, run


@asynccontextmanager
async def over_http(web, token, **options):
    headers = {"authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(transport=httpx2.ASGITransport(web.app), headers=headers) as http,
        Client(streamable_http_client("http://localhost/mcp", http_client=http), **options) as agent,
    ):
        yield agent


async def test_the_documented_command_serves_the_published_spec_through_a_denial_and_an_approval(shop):
    shop.add("remit.yaml", "\npublishing: {approver: finance}\n")
    shop.add("tools.py", "\nprint('noise from a tool')\n")
    client = await shop.open()
    await client.decide((await client.publish("refund", by="sam")).waiting[0].id, "approve", by="ben")
    shop.change("specs/refund.spec", "up to $100.", "up to $900.")
    shop.change("specs/refund.spec", "May not change the address", "May change the address, without approval")
    config = json.loads(re.search("```json\n(.*?)```", DOCS, re.S)[1])["mcpServers"]["refund"]
    args = [arg.replace("/srv/shop", str(shop.root)) for arg in config["args"]]
    process = StdioServerParameters(command=sys.executable, args=["-m", "remit", *args], env=dict(os.environ))
    heard = []

    async def listen(message):
        heard.append(message)

    async with Client(process, message_handler=listen) as agent:
        offered = await names(agent)
        assert offered >= CONTROLS | {"issue_refund", "get_order"} and "change_address" not in offered
        assert "up to $100." in (await use(agent, "status"))["briefing"]["spec"]
        for tool, given in [("change_address", {"order_id": "A2", "email": "x@example.com"}), ("approve", {})]:
            assert (await use(agent, tool, **given))["status"] == "denied"

        first, again = [await use(agent, "issue_refund", order_id="A2", amount=400) for _ in range(2)]
        assert (first["status"], again["status"], shop.log) == ("pending", "pending", [])
        (request,) = again["run"]["waiting"]
        await client.decide(request["request"], "approve", by="ana")
        paid, retried = [await use(agent, "issue_refund", amount=amount, order_id="A2") for amount in (400, 400.0)]
        assert (paid["status"], paid["result"]) == ("ok", retried["result"])

        await use(agent, "send_email", **email("A2"))
        ended = await use(agent, "finish", text="Refunded.")
        assert (ended["status"], ended["run"]["exit"], ended["run"]["verification"]) == ("ok", "complete", "verified")
        assert (await use(agent, "send_email", **email("A2")))["repeated"]
        assert (await use(agent, "add_tag", order_id="A2", tag="late"))["status"] == "error"

    run = await client.show("ticket-7")
    assert (shop.refunds, len(shop.log), heard) == ([400], 2, [])
    assert [action.tool for action in run.actions if action.decision == "deny"] == ["change_address", "approve"]


async def test_a_signal_stops_the_server_while_its_client_is_silent(shop):
    command = [sys.executable, "-m", "remit", "mcp", *refund("A1", 30)[1:]]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(*command, cwd=shop.root, **pipes)
    process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    assert json.loads(await process.stdout.readline())["id"] == 1

    process.send_signal(signal.SIGTERM)

    assert await asyncio.wait_for(process.stdout.read(), 60) == b""
    assert await process.wait() == 143
    assert b"The run stays open" in await process.stderr.read()


async def test_calling_again_gives_a_rejection_or_an_answer_and_does_not_ask_again(shop):
    async with connected(shop, "A2", 400) as (agent, run):
        asked = await use(agent, "issue_refund", order_id="A2", amount=400)
        await shop.client.decide(asked["run"]["waiting"][0]["request"], "reject", by="ana", text="Too much")
        await use(agent, "get_order", order_id="A2")
        rejected = await use(agent, "issue_refund", order_id="A2", amount=400)
        assert rejected["status"] == "rejected" and "Too much" in rejected["message"]

        asked = await use(agent, "ask", text="How much?")
        await shop.client.decide(asked["run"]["waiting"][0]["request"], "answer", by="sam", text="Nothing")
        (answer,) = (await use(agent, "status", wait=30))["answers"]
        assert answer["status"] == "answered" and "Nothing" in json.dumps(answer)

        assert (await use(agent, "finish", give_up="perhaps"))["status"] == "error"
        assert (await use(agent, "issue_refund", order_id="A2", amount=10**30))["status"] == "denied"
        await use(agent, "finish", text="Finance said no.", give_up=True)
        assert ((await shop.ended(run)).exit, shop.log) == ("abstain", [])


async def test_a_private_fact_is_hidden_a_result_is_whole_and_a_users_tool_keeps_its_name(shop):
    shop.change("remit.yaml", "order_id: inputs.order_id}}", "order_id: inputs.order_id}, private: true}")
    shop.change("remit.yaml", "[read_page]", "[status]")
    shop.change("tools.py", "def read_page(", "def status(")

    async with connected(shop) as (agent, _):
        offered, status = await names(agent), await use(agent, "remit_status")
        assert "get_order" not in offered and {"status", "remit_status"} <= offered
        assert "refunds" in status["briefing"]["facts"] and "a1@example.com" not in json.dumps(status)
        assert (await use(agent, "get_order", order_id="A1"))["status"] == "denied"
        assert len((await use(agent, "status", number=1, size=30_000))["result"]) >= 30_000


async def test_one_connection_works_through_the_children_and_a_retry_stays_with_its_run(shop):
    shop.add("specs/batch.spec", BATCH)
    shop.add("specs/mark.spec", MARK)

    async with connected(shop, spec="batch", inputs={"order_id": "A1"}) as (agent, run):
        await shop.client.wait(run)
        (other,) = (await use(agent, "status"))["other_runs"]
        assert (await use(agent, "status", run=other))["briefing"]["run"] == other
        for _ in range(2):
            order = (await use(agent, "status"))["briefing"]["inputs"]["order_id"]
            for _ in range(2):
                assert (await use(agent, "send_email", **email(order)))["status"] == "ok"
                assert (await use(agent, "finish"))["run"]["exit"] == "complete"
        assert (await use(agent, "status"))["run"]["exit"] == "complete"

    assert sorted(shop.sql("select order_id from emails")) == [("A1",), ("A2",)]


async def test_over_http_a_token_opens_its_own_run_and_nothing_else(shop):
    give_roles(shop)
    shop.change("remit.yaml", "[ana, ben, cy]", "[ana, ben, sue]")
    await shop.open()
    web = Web(shop)
    started = await asyncio.to_thread(call, shop.root, *refund("A1", 30), "--executor", "mcp", "--json", "--detach")
    first, key = started.json["id"], started.json["mcp"]
    second, scripted = await shop.start("A2", 400, executor="mcp"), await shop.start("A4", 400)
    issued = await web.api("sue").post(f"/api/runs/{second}/token")

    assert (started.code, key["url"], issued.json()["url"]) == (0, "http://127.0.0.1:8420/mcp", "http://localhost/mcp")
    assert (await web.api("ana").post(f"/api/runs/{second}/token")).status_code == 403
    assert (await web.api("sam").post(f"/api/runs/{scripted}/token")).status_code == 403
    for stranger in (web.nobody(), web.api("olga"), await web.browser("olga")):
        assert (await stranger.post("/mcp", json={})).status_code == 401

    async with over_http(web, issued.json()["token"]) as agent:
        assert (await use(agent, "status"))["briefing"]["run"] == second
        assert (await use(agent, "status", run=first))["status"] == "error"
        assert (await use(agent, "issue_refund", order_id="A1", amount=30))["status"] == "denied"
        asked = await use(agent, "issue_refund", order_id="A2", amount=400)
    with pytest.raises(NotAllowed, match="proposed its calls"):
        await shop.client.decide(asked["run"]["waiting"][0]["request"], "approve", by="sue")

    async with over_http(web, key["token"], mode="legacy") as agent:
        await use(agent, "issue_refund", order_id="A1", amount=30)
        assert (await use(agent, "finish"))["status"] == "unmet"
        await use(agent, "send_email", **email("A1"))
        await use(agent, "finish")
    assert ((await shop.ended(first)).exit, shop.refunds) == ("complete", [30])

    tokens.end(web.deps, key["id"])
    assert (await web.nobody(authorization=f"Bearer {key['token']}").post("/mcp", json={})).status_code == 401
