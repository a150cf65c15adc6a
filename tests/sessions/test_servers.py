"""Sessions on a real Temporal server, and over the HTTP API."""

import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest

import remit
from remit import Client, NotAllowed, UsageError
from remit.client.backend import backend_of
from remit.service import tokens
from remit.worker import working
from tests.support.desk import get_order, issue_refund, refund, world
from tests.support.shop_project import until
from tests.support.web import HTML, serving

pytestmark = pytest.mark.postgres


@pytest.fixture
async def client(desk, temporal, database):
    async with Client(desk.root) as desk.client, working(desk.client):
        yield desk.client


@asynccontextmanager
async def served(client, executor="session"):
    async with (
        serving(backend_of(client)) as (url,),
        httpx.AsyncClient(base_url=url, headers=bearer(client, "sam")) as api,
    ):
        start = {"spec": "chat", "inputs": {"customer": "c1"}, "executor": executor, "id": "chat-1"}
        assert (await api.post("/api/runs", json=start)).status_code == 201
        yield api, (await api.post("/api/runs/chat-1/token")).json()


def bearer(client, person):
    return {"authorization": f"Bearer {tokens.issue(backend_of(client).deps, person=person, lifetime=600)}"}


def remote_refund(session, amount):
    return session.call("issue_refund", {"order_id": "A1", "amount": amount}, key=str(amount), run=issue_refund)


async def history_length(client, run):
    temporal = await backend_of(client).connection.temporal()
    return (await temporal.get_workflow_handle((await client.show(run)).workflow_id).describe()).history_length


async def test_the_workflow_keeps_the_timers_of_calls_that_it_never_saw(desk, client):
    desk.add("chat.spec", "\nLimits:\n- Approvals expire after 1 second.\n- Close when idle for 2 seconds.\n")
    async with desk.attach() as session:
        assert [(await refund(session, amount)).status for amount in (5, 400)] == ["ok", "pending"]
    await until(lambda: "exit" in desk.kinds())
    async with desk.attach() as session:
        assert (await refund(session, 400)).status == "expired"
    temporal = await backend_of(client).connection.temporal()
    assert (await temporal.get_workflow_handle((await client.show("chat-1")).workflow_id).result())[
        "exit"
    ] == "complete"


async def test_quick_calls_add_nothing_to_the_workflows_history(desk, client):
    async with desk.attach() as session:
        await session.call("get_order", {"order_id": "A1"}, key="first")
        await client.wait("chat-1")
        before = await history_length(client, "chat-1")
        for number in range(40):
            await session.call("add_note", {"text": "a"}, key=str(number))
        assert await history_length(client, "chat-1") - before < 40 and len(world.notes) == 40


async def test_two_processes_worth_of_sessions_on_one_run_keep_its_limit(desk, client):
    desk.add("chat.spec", "\nLimits:\n- At most 25 amount in issue_refund.\n")
    async with desk.attach() as first, Client(desk.root) as other, other.session("chat", id="chat-1") as second:
        calls = [refund(session, 5, f"{n}", f"A{n % 2 + 1}") for n in range(12) for session in (first, second)]
        statuses = [answer.status for answer in await asyncio.gather(*calls)]
    assert len(world.refunds) == 5 and statuses[::2] == statuses[1::2] and desk.leases == []


async def test_an_agent_on_another_machine_has_the_same_session(desk, client):
    async with served(client) as (_, made), remit.connect(made["url"], made["token"]) as session:
        assert (session.run, [tool.name for tool in session.tools]) == ("chat-1", ["send_email"])
        assert (await session.call("get_order", {"order_id": "A1"}, key="r", run=get_order)).result["total"] == 80
        assert [(await remote_refund(session, amount)).status for amount in (5, 5, 5000)] == ["ok", "ok", "denied"]
        assert (await session.call("send_email", {"to": "c1@example.com"}, key="held")).status == "ok"
        asked = await remote_refund(session, 400)
        assert "has yet to decide" in (await session.finish()).message
        await client.decide(asked.request, "approve", by="ana", edits={"amount": 60})
        assert (await remote_refund(session, 400)).status == "ok"
        with pytest.raises(UsageError, match="can't make the call"):
            await refund(session, 1)
        huge = await session.call(
            "add_note", {"text": "a"}, key="h", run=lambda **_: {"id": 1, "text": "x" * 3_000_000}
        )
        assert (huge.status, huge.result["id"]) == ("ok", 1)
        assert (await session.finish()).exit == "complete"
    assert world.refunds == [("A1", 5), ("A1", 60)]


async def test_a_runs_token_opens_its_session_and_nothing_else(desk, client):
    async with served(client) as (api, made):
        agent = {"authorization": f"Bearer {made['token']}"}
        assert (await api.get("/api/session")).status_code == 401
        for path in ("/api/runs", "/api/runs/chat-1", "/api/requests", "/api/session/../runs", "/runs/chat-1"):
            assert (await api.get(path, headers=agent)).status_code == 401
        assert (await api.post("/mcp", json={}, headers=agent)).status_code == 403

        async with desk.attach(id="other") as other, remit.connect(made["url"], made["token"]) as session:
            await refund(other, 5), await session.call("send_email", {"to": "c1@example.com"}, key="held")
            for run in ("other", "chat-1"):
                forged = {
                    "operation": (await client.show(run)).actions[0].operation,
                    "attempt": 1,
                    "outcome": "refused",
                }
                assert (await api.post("/api/session/receipts", json=forged, headers=agent)).status_code == 404
            tokens.end(backend_of(client).deps, made["id"])
            assert (await remote_refund(session, 1)).status == "error" and len(world.refunds) == 1
        with pytest.raises(NotAllowed):
            await remit.connect(made["url"], made["token"]).__aenter__()


@pytest.mark.parametrize(("executor", "mode", "made"), [("session", "enforce", 1), ("session:observed", "observe", 2)])
async def test_when_the_server_goes_away_only_an_observed_agent_goes_on(client, executor, mode, made):
    async with served(client, executor) as (_, token):
        session = await remit.connect(token["url"], token["token"], mode=mode).__aenter__()
        await remote_refund(session, 1)
    await remote_refund(session, 2)
    await session.__aexit__()
    assert len(world.refunds) == made


async def test_an_observed_run_is_marked_on_the_pages_and_in_the_api(desk, client):
    async with desk.attach("watch", mode="observe") as session:
        await refund(session, 5)
        await session.finish()
    async with (
        serving(backend_of(client)) as (url,),
        httpx.AsyncClient(base_url=url, headers=bearer(client, "sam")) as web,
    ):
        for path in ("/runs", "/runs/chat-1"):
            page = (await web.get(path, headers=HTML)).text
            assert "Observed, not enforced" in page and "Denied:" not in page and "Provisional" not in page
        assert "watch (observed)" in (await web.get("/report", headers=HTML)).text
        assert (await web.get("/api/runs")).json()["items"][0]["mode"] == "observe"


def test_a_token_is_never_sent_in_clear_text():
    with pytest.raises(UsageError, match="only to an https address"):
        remit.connect("http://remit.example.com", "remit_x")
