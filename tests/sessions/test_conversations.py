import pytest
from mcp import Client as McpClient

import remit.testing
from remit import InvalidProject
from remit.agents.server import server_for
from remit.client.backend import backend_of
from remit.language.explanation import explain
from remit.project import Project
from tests.support.desk import GOAL, refund, world

EMAIL = {"to": "c1@example.com"}


async def test_it_may_repeat_itself_and_is_never_verified_without_goals(desk):
    async with desk.session() as session:
        for number in range(120):
            assert (await session.call("get_order", {"order_id": "A1"}, key=str(number))).status == "ok"
        run = await session.finish()
    assert (run.state, run.exit, run.verification) == ("completed", "complete", None)


@pytest.mark.parametrize(("limit", "hours"), [("", 24), ("\nLimits:\n- Close when idle for 2 hours.\n", 2)])
async def test_an_idle_one_closes_itself_and_each_call_puts_that_off(desk, limit, hours):
    desk.add("chat.spec", limit)
    async with desk.session() as session:
        for amount in (1, 2):
            await desk.client.advance(f"{hours * 60 - 5} minutes")
            assert (await refund(session, amount)).status == "ok"
        await desk.client.advance(f"{hours * 60 + 5} minutes")
        run = await desk.client.show("chat-1")
        assert (run.exit, run.verification, (await refund(session, 3)).status) == ("complete", None, "error")
        assert "idle" in desk.kinds() and await desk.client.incidents() == await desk.client.inbox() == []


@pytest.mark.parametrize(("amounts", "verification"), [([5], "verified"), ([], "rejected")])
async def test_one_with_goals_is_verified_as_it_closes(desk, amounts, verification):
    desk.add("chat.spec", GOAL)
    async with desk.session() as session:
        for amount in amounts:
            await refund(session, amount)
        await desk.client.advance("25 hours")
        run = await desk.client.show("chat-1")
    assert run.exit and run.verification == verification


async def test_one_whose_agent_never_comes_back_closes_once_the_approval_is_no_use(desk):
    async with desk.session() as session:
        await desk.client.decide((await refund(session, 400)).request, "approve", by="ana")
        await desk.client.advance("6 days")
        assert (await desk.client.show("chat-1")).exit is None
        await desk.client.advance("2 days")
        assert (await desk.client.show("chat-1")).exit == "complete"
        assert (await refund(session, 400)).status == "dropped" and world.refunds == []


@pytest.mark.parametrize(("kind", "reads"), [("kind: conversation\n", 7), ("", 7)])
async def test_a_stated_limit_on_proposals_without_progress_is_the_only_one(desk, kind, reads):
    desk.change("chat.spec", "kind: conversation\n", kind)
    desk.add("chat.spec", f"\nLimits:\n- At most 6 proposals without progress.\n{GOAL}")
    async with desk.session() as session:
        statuses = [(await session.call("get_order", {"order_id": "A1"}, key=str(n))).status for n in range(9)]
    assert statuses.count("ok") == reads


async def test_over_mcp_an_answered_call_can_be_made_again_and_one_that_waits_holds_up_no_other(desk):
    desk.add("chat.spec", "- May call `send_email` when `args.to == 'boss@example.com'`, with approval from finance.\n")
    async with remit.testing.client(desk.root) as client:
        run = await client.start("chat", {"customer": "c1"}, executor="mcp", by="sam")
        async with McpClient(await server_for(backend_of(client).agent(run, "sam"))) as agent:

            async def use(tool, **args):
                return (await agent.call_tool(tool, args)).structured_content["status"]

            assert "issue_refund" not in {tool.name for tool in (await agent.list_tools()).tools}
            assert [await use("send_email", to="boss@example.com") for _ in range(2)] == ["pending"] * 2
            assert [await use("send_email", **EMAIL) for _ in range(4)] == ["ok"] * 4
            assert await use("finish") == "unmet"
            (asked,) = await client.inbox()
            await client.decide(asked.id, "approve", by="ana")
            assert await use("send_email", to="boss@example.com") == "ok"
        await client.advance("25 hours")
        assert (await client.show(run)).exit == "complete"
    assert world.emails == [EMAIL["to"]] * 4 + ["boss@example.com"]


async def test_a_submitted_dictionary_has_an_answer_that_can_be_awaited(desk):
    async with remit.testing.client(desk.root) as client:
        run = await client.start("chat", {"customer": "c1"}, executor="human", by="sam")
        number = await client.submit(run, {"kind": "call", "tool": "send_email", "args": EMAIL}, by="sue")
        assert number == 1 and (await number).feedback.result == {"sent": EMAIL["to"]}
        await client.advance("25 hours")
        assert (await client.show(run)).exit == "complete" and await client.inbox() == []


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("kind: conversation", "kind: chat", "bad-value"),
        ("kind: conversation", "kind: job", "no-goal"),
        (
            "kind: conversation\nowner: support\n---",
            f"---{GOAL}\nLimits:\n- Close when idle for 1 hour.\n",
            "bad-limit",
        ),
        ("kind: conversation", "kind: conversation\nexecutor: session:observed", "bad-value"),
    ],
)
def test_a_mistake_in_one_is_named(desk, old, new, code):
    desk.change("watch.spec", old, new)
    with pytest.raises(InvalidProject) as raised:
        Project.find(desk.root).contract("watch")
    assert code in [found.code for found in raised.value.diagnostics]


def test_explain_gives_its_defaults(desk):
    rows = {row.sentence: row.became for row in explain(Project.find(desk.root).contract("chat"))}
    assert rows["Idle"] == "it closes after 1 day without a call (default)"
    assert rows["Approval expired"] == "go on; the executor is told (default)" and "Progress" not in rows
