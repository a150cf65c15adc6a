"""What each framework's guard does beyond the examples. The frameworks are real, and their models are scripted."""

import copy
import json
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Annotated

import agents
import pytest
from agents.testing import ScriptedModel, assistant_message
from pydantic import AfterValidator, BaseModel
from pydantic_ai import (
    Agent,
    ApprovalRequired,
    FunctionToolset,
    ModelRetry,
    RunContext,
    ToolApproved,
)
from pydantic_ai.models.test import TestModel as EveryTool

from remit import InvalidProject, UsageError
from remit.integrations import langchain, openai_agents, pydantic_ai
from remit.ledger import LedgerUnavailable
from remit.project import Project
from tests.support import desk as plain
from tests.support.desk import world
from tests.support.frameworks import LARGE, REFUND, WithLangGraph, WithOpenAiAgents, WithPydanticAi, approve, guarding


@pytest.fixture(params=[WithPydanticAi, WithLangGraph, WithOpenAiAgents])
def framework(request):
    return request.param()


@pytest.fixture
async def agent(desk, monkeypatch, framework):
    tools = framework.tools(plain.AGENTS)
    async with guarding(desk, monkeypatch, tools) as session:
        yield lambda *calls, **options: framework.run(session, tools, calls, **options)


@pytest.mark.parametrize("stream", [False, True])
async def test_parallel_calls_are_allowed_denied_and_made_by_remit(agent, stream):
    denied, held = ("issue_refund", {"order_id": "A1", "amount": 5000}), ("send_email", {"to": "c1@example.com"})
    told = await agent(("issue_refund", REFUND), denied, held, ("get_order", {"order_id": "B1"}), stream=stream)
    assert "refund" in told[0] and json.loads(told[1])["status"] == "denied" and "sent" in told[2] and "c2" in told[3]
    assert (world.refunds, world.emails) == ([("A1", 5)], ["c1@example.com"])


@pytest.mark.parametrize("stream", [False, True])
async def test_a_call_beside_one_that_pauses_is_made_once_however_often_the_agent_is_resumed(
    agent, desk, framework, stream
):
    assert await agent(("issue_refund", REFUND), ("issue_refund", LARGE), stream=stream) is None
    assert await framework.resume() is None
    await approve(desk)
    assert all("refund" in told for told in await framework.resume())
    assert world.refunds == [("A1", 5), ("A2", 400)]


async def test_the_frameworks_own_approval_is_not_remits(agent, desk, framework):
    await agent(("issue_refund", LARGE))
    told = await framework.resume(forced=True)
    assert told is None or "pending" in told[0]
    assert world.refunds == [] and len(await desk.client.inbox()) == 1


async def test_a_rejection_reaches_the_model(agent, desk, framework):
    await agent(("issue_refund", LARGE))
    await desk.client.decide((await desk.client.inbox())[0].id, "reject", by="ana", text="ask for photos")
    assert "ask for photos" in (await framework.resume())[0] and world.refunds == []


async def test_when_remit_is_down_no_tool_runs_and_the_model_is_told(agent, monkeypatch):
    def down(*_):
        raise LedgerUnavailable("down")

    with monkeypatch.context() as outage:
        outage.setattr("remit.service.sessions._run", down)
        assert "can't be reached" in (await agent(("issue_refund", REFUND)))[0] and world.refunds == []


async def test_a_tools_error_is_the_frameworks_to_handle_and_its_outcome_is_unknown(agent, desk, framework):
    world.faults.append(plain.fails(ConnectionError("reset")))
    if isinstance(framework, WithOpenAiAgents):
        assert "error occurred" in (await agent(("issue_refund", REFUND)))[0]
    else:
        with pytest.raises(ConnectionError):
            await agent(("issue_refund", REFUND))
    assert "do not make it again" in (await agent(("issue_refund", REFUND)))[0]
    assert [request.kind for request in await desk.client.inbox()] == ["unknown-outcome"] and len(world.refunds) == 1


@pytest.mark.parametrize(("verdict", "made"), [("happened", 1), ("did-not-happen", 2)])
async def test_an_approved_call_with_an_unknown_outcome_pauses_until_it_is_settled(
    agent, desk, framework, verdict, made
):
    await agent(("issue_refund", LARGE))
    await approve(desk)
    paused = copy.copy(framework)
    saved = framework.last.to_state().to_string() if isinstance(framework, WithOpenAiAgents) else None

    async def restart():
        if saved is None:
            return await copy.copy(paused).resume()
        await openai_agents.release(state := await agents.RunState.from_string(paused.agent, saved))
        paused.agent.model = ScriptedModel([[assistant_message("done")]])
        return paused.told(await agents.Runner.run(paused.agent, state))

    world.faults.append(plain.fails(ConnectionError("reset")))
    with suppress(ConnectionError):
        await restart()
    assert await restart() is None
    await desk.client.decide((await desk.client.inbox())[0].id, verdict, by="sue")
    if verdict == "did-not-happen" and await restart() is None:
        await approve(desk)
    assert await restart() is not None and len(world.refunds) == made


async def test_a_decimal_is_a_number_to_the_gate_and_to_an_approver(desk, monkeypatch, framework):
    def pay(amount: Decimal) -> str:
        """Pays."""
        world.notes.append(amount)

    tools = framework.tools([pay])
    async with guarding(desk, monkeypatch, tools, "May call `pay`, with approval from support.") as session:
        assert "valid" in (await framework.run(session, tools, [("pay", {"amount": "lots"})]))[0]
        await framework.run(session, tools, [("pay", {"amount": "400.00"})])
        await approve(desk, "sue", edits={"amount": Decimal("99.90")})
        await framework.resume()
        assert Project.find(desk.root).tools.specs["pay"].parameters["properties"]["amount"] == {"type": "number"}
    assert world.notes == [Decimal("99.9")]


async def test_the_gate_judges_what_the_frameworks_validators_make(desk, monkeypatch, framework):
    def pay(to: Annotated[str, AfterValidator(str.lower)], amount: Decimal, day: date, memo: str = None) -> str:  # noqa: RUF013
        """Pays."""
        world.notes.append((to, amount, day))
        return "paid"

    tools = framework.tools([pay])
    rules = "May call `pay`, without approval.", "May not call `pay` when `args.to == 'eve'`."
    async with guarding(desk, monkeypatch, tools, *rules) as session:
        calls = [("pay", {"to": to, "amount": "19.99", "day": "2030-01-02"}) for to in ("EVE", "BOB")]
        told = await framework.run(session, tools, calls)
    assert "denied" in told[0] and world.notes == [("bob", Decimal("19.99"), date(2030, 1, 2))]


async def test_an_edit_that_a_validator_would_change_is_not_made(desk, monkeypatch, framework):
    def pay(to: Annotated[str, AfterValidator(str.lower)]) -> str:
        """Pays."""
        world.notes.append(to)

    tools = framework.tools([pay])
    rules = "May call `pay`, with approval from support.", "May not call `pay` when `args.to == 'eve'`."
    async with guarding(desk, monkeypatch, tools, *rules) as session:
        await framework.run(session, tools, [("pay", {"to": "bob"})])
        await approve(desk, "sue", edits={"to": "EVE"})
        assert "would change the arguments" in (await framework.resume())[0] and world.notes == []


async def test_an_observed_agent_is_told_just_what_an_unguarded_one_is(desk, monkeypatch, framework):
    tools, calls = framework.tools(plain.AGENTS), [("issue_refund", LARGE), ("get_order", {"order_id": "A1"})]
    async with guarding(desk, monkeypatch, tools, spec="watch", mode="observe") as session:
        observed = await framework.run(session, tools, calls)
        assert len((await desk.client.show("chat-1")).actions) == 2
    world.refunds.clear()
    for module in (pydantic_ai, langchain, openai_agents):
        monkeypatch.setattr(module, "guard", lambda tools, _: tools)
    assert observed == await framework.run(None, tools, calls)


async def test_with_no_framework_a_tool_that_takes_no_context_is_called_as_remit_yaml_names_it(
    desk, monkeypatch, framework
):
    async with guarding(desk, monkeypatch, framework.tools(plain.AGENTS)) as session:
        assert (await session.call("issue_refund", REFUND, key="1")).result == {"refund": 1}


class TestPydanticAi:
    agent = WithPydanticAi()

    @pytest.mark.parametrize(
        ("cause", "outcome"), [(None, "refused"), (KeyError(), "refused"), (ConnectionError(), "unknown")]
    )
    async def test_a_retry_is_a_refusal_unless_it_passes_on_a_fault(self, desk, monkeypatch, cause, outcome):
        def pay(to: str) -> str:
            raise ModelRetry("try another") from cause

        async with guarding(
            desk, monkeypatch, tools := FunctionToolset([pay]), "May call `pay`, without approval."
        ) as session:
            assert await self.agent.run(session, tools, [("pay", {"to": "x"})]) == ["try another"]
            assert (await desk.client.show("chat-1")).actions[0].outcome == outcome

    async def test_remits_approval_does_not_answer_a_tools_own_pause(self, desk, monkeypatch):
        def pay(ctx: RunContext, to: str) -> str:
            if not ctx.tool_call_approved:
                raise ApprovalRequired
            world.notes.append(to)
            return "paid"

        async with guarding(
            desk, monkeypatch, tools := FunctionToolset([pay]), "May call `pay`, with approval from support."
        ) as session:
            await self.agent.run(session, tools, [("pay", {"to": "x"})])
            await approve(desk, "sue")
            assert await self.agent.resume() is None and world.notes == await desk.client.inbox() == []
            assert await self.agent.resume() == ["paid"] and world.notes == ["x"]

    @pytest.mark.parametrize(("amount", "made"), [(9000, []), (40, [("A2", 40)]), (100, []), (400, [("A2", 400)])])
    async def test_arguments_that_the_application_overrides_on_a_resume_are_another_call(
        self, desk, monkeypatch, amount, made
    ):
        async with guarding(desk, monkeypatch, tools := FunctionToolset(plain.AGENTS)) as session:
            await self.agent.run(session, tools, [("issue_refund", LARGE)])
            await approve(desk)
            told = await self.agent.resume(**{"call-0": ToolApproved(override_args=LARGE | {"amount": amount})})
        assert world.refunds == made and (told is None) == (amount == 100)

    async def test_a_tool_whose_one_parameter_is_a_model_is_judged_by_its_fields(self, desk, monkeypatch):
        class Payment(BaseModel):
            payment: str
            amount: int

        def pay(payment: Payment) -> int:
            return payment.amount

        async with guarding(
            desk,
            monkeypatch,
            tools := FunctionToolset([pay]),
            "May call `pay` when `args.amount < 9`, without approval.",
        ) as session:
            told = await self.agent.run(session, tools, [("pay", {"payment": "a", "amount": n}) for n in (8, 9)])
        assert told[0] == "8" and "denied" in told[1]

    async def test_an_agents_own_tools_are_guarded_and_a_test_models_repeated_ids_are_other_calls(
        self, desk, monkeypatch
    ):
        own = Agent(EveryTool(), deps_type=list)

        @own.tool
        def pay(ctx: RunContext[list], to: str) -> str:
            ctx.deps.append(to)
            return "paid"

        async with guarding(desk, monkeypatch, own, "May call `pay`, without approval.") as session:
            with own.override(tools=[], toolsets=[pydantic_ai.guard(own, session)]):
                await own.run("go", deps=(paid := []))
            with pytest.raises(UsageError, match="can't make the call"):
                await session.call("pay", {"to": "x"}, key="1")
            assert len(paid) == desk.kinds().count("intent") == 1

    def test_prefixed_and_filtered_toolsets_are_listed_by_the_names_that_the_model_sees(self, desk, monkeypatch):
        monkeypatch.setattr(
            plain, "AGENTS", FunctionToolset([plain.get_order]).filtered(lambda *_: False).prefixed("shop")
        )
        desk.write("remit.yaml", "tools:\n  - agent: tests.support.desk:AGENTS\n")
        assert list(Project.find(desk.root).tools.specs) == ["shop_get_order"]


class TestOpenAiAgents:
    agent = WithOpenAiAgents()

    async def test_a_tools_own_need_for_approval_stays(self, desk, monkeypatch):
        tools = [agents.function_tool(plain.issue_refund, needs_approval=True)]
        async with guarding(desk, monkeypatch, tools, "May call `issue_refund`, without approval.") as session:
            assert await self.agent.run(session, tools, [("issue_refund", REFUND)]) is None
            assert await self.agent.resume() is None and "intent" not in desk.kinds() and desk.leases == []
            assert await self.agent.resume(forced=True) and world.refunds == [("A1", 5)]

    async def test_release_leaves_the_applications_own_rejection(self, desk, monkeypatch):
        async with guarding(desk, monkeypatch, tools := self.agent.tools(plain.AGENTS)) as session:
            await self.agent.run(session, tools, [("issue_refund", LARGE)])
            await approve(desk)
            state = self.agent.last.to_state()
            state.reject(state.get_interruptions()[0])
            await openai_agents.release(state)
            assert self.agent.told(await agents.Runner.run(self.agent.agent, state)) and world.refunds == []

    async def test_a_hosted_tool_is_refused_and_not_passed_off_as_guarded(self, desk):
        async with desk.session() as session:
            with pytest.raises(UsageError, match="WebSearchTool is no function"):
                openai_agents.guard([agents.WebSearchTool()], session)


def with_context(ctx: RunContext, order_id: str) -> dict:
    return {}


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("agent: tests.support.desk", "MODULE:OBJECT"),
        ("agent: tests.support.desk:AGENT", "did you mean `AGENTS`"),
        ("agent: tests.support.desk:world", "can't find tools in a World"),
        ("agent: nowhere:tools", "ModuleNotFoundError"),
        ("agent: tests.support.desk:AGENTS\n    reads: [with_contxt]", "did you mean `with_context`"),
        ("agent: tests.support.desk:AGENTS\n    prefix: x", "called as they are"),
        (
            "agent: tests.support.desk:AGENTS\n    effects: {add_note: {undo: {call: with_context}}}",
            "needs its agent's context",
        ),
        (
            "agent: tests.support.desk:AGENTS\n    reads: [with_context]\n"
            "facts:\n  x: {read: with_context, with: {order_id: args.x}}",
            "fact-needs-context",
        ),
    ],
)
def test_a_mistake_in_the_entry_is_named_with_its_place(desk, monkeypatch, entry, said):
    monkeypatch.setattr(plain, "AGENTS", FunctionToolset([with_context, plain.add_note]))
    desk.write("remit.yaml", f"tools:\n  - {entry}\nroles:\n  support: [sue]\n")
    with pytest.raises(InvalidProject, match=r"remit\.yaml:\d") as raised:
        Project.find(desk.root).contract("watch")
    assert said in str(raised.value)
