"""What each framework's guard does beyond the examples. The frameworks are real, and their models are scripted."""

import asyncio
import copy
import json
from contextlib import asynccontextmanager, suppress
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated
from uuid import uuid4

import agents
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, StructuredTool, Tool, ToolException
from langchain_core.tools import tool as langchain_tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode
from langgraph.types import Command, interrupt
from pydantic import AfterValidator, BaseModel
from pydantic_ai import (
    Agent,
    ApprovalRequired,
    DeferredToolRequests,
    FunctionToolset,
    ModelRetry,
    RunContext,
    ToolApproved,
)
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel as EveryTool

from remit import InvalidProject, UsageError
from remit.integrations import langchain, openai_agents, pydantic_ai
from remit.ledger import LedgerUnavailable
from remit.project import Project
from tests.support import desk as plain
from tests.support.desk import world

agents.set_tracing_disabled(True)
REFUND = {"order_id": "A1", "amount": 5}
LARGE = {"order_id": "A2", "amount": 400}


class WithPydanticAi:
    def tools(self, functions):
        return FunctionToolset(functions)

    async def run(self, session, tools, calls, *, stream=False):
        """What the model was told, or None if the agent paused."""

        def model(messages, _):
            if len(messages) == 1:
                return ModelResponse([ToolCallPart(name, args, f"call-{at}") for at, (name, args) in enumerate(calls)])
            return ModelResponse([TextPart("done")])

        async def streamed(messages, info):
            from pydantic_ai.models.function import DeltaToolCall

            for at, part in enumerate(model(messages, info).parts):
                is_text = isinstance(part, TextPart)
                yield (
                    "done"
                    if is_text
                    else {at: DeltaToolCall(part.tool_name, json.dumps(part.args), tool_call_id=part.tool_call_id)}
                )

        self.agent = Agent(FunctionModel(model, stream_function=streamed), output_type=[str, DeferredToolRequests])
        self.guarded = [pydantic_ai.guard(tools, session)]
        if not stream:
            return self.told(await self.agent.run("go", toolsets=self.guarded))
        async with self.agent.run_stream("go", toolsets=self.guarded) as result:
            result.output = await result.get_output()
            return self.told(result)

    async def resume(self, forced=False, **approvals):
        results = self.last.output.build_results(approve_all=True, approvals=approvals)
        history = self.last.all_messages()
        return self.told(
            await self.agent.run(toolsets=self.guarded, message_history=history, deferred_tool_results=results)
        )

    def told(self, result):
        self.last, parts = result, [part for message in result.all_messages() for part in message.parts]
        told = {
            part.tool_call_id: str(part.content) for part in parts if part.part_kind in ("tool-return", "retry-prompt")
        }
        return [told[key] for key in sorted(told)] if isinstance(result.output, str) else None


class WithLangGraph:
    def tools(self, functions):
        return [
            StructuredTool.from_function(**{"coroutine" if asyncio.iscoroutinefunction(one) else "func": one})
            for one in functions
        ]

    def build(self, session, tools, calls):
        graph = StateGraph(MessagesState).add_node("tools", ToolNode(langchain.guard(tools, session)))
        self.graph = graph.add_edge(START, "tools").compile(InMemorySaver())
        self.config = {"configurable": {"thread_id": "1"}}
        asked = [{"name": name, "args": args, "id": f"call-{at}"} for at, (name, args) in enumerate(calls)]
        return {"messages": [AIMessage("", tool_calls=asked)]}

    async def run(self, session, tools, calls, *, stream=False):
        start = self.build(session, tools, calls)
        if not stream:
            return self.told(await self.graph.ainvoke(start, self.config))
        return self.told([state async for state in self.graph.astream(start, self.config, stream_mode="values")][-1])

    async def resume(self, forced=False):
        return self.told(await self.graph.ainvoke(Command(resume=True) if forced else None, self.config))

    def told(self, state):
        return None if "__interrupt__" in state else [message.text for message in state["messages"][1:]]


class WithOpenAiAgents:
    def tools(self, functions):
        return [agents.function_tool(function) for function in functions]

    async def run(self, session, tools, calls, *, stream=False):
        asked = [function_call(name, args, call_id=f"call-{at}") for at, (name, args) in enumerate(calls)]
        model = ScriptedModel([asked, [assistant_message("done")]])
        self.agent = agents.Agent(name="Support", model=model, tools=openai_agents.guard(tools, session))
        if not stream:
            return self.told(await agents.Runner.run(self.agent, "go"))
        result = agents.Runner.run_streamed(self.agent, "go")
        assert [event async for event in result.stream_events()]
        return self.told(result)

    async def resume(self, forced=False):
        await openai_agents.release(state := self.last.to_state())
        for item in state.get_interruptions() if forced else ():
            state.approve(item)
        return self.told(await agents.Runner.run(self.agent, state))

    def told(self, result):
        self.last = result
        told = {item["call_id"]: str(item["output"]) for item in result.to_input_list() if "output" in item}
        return None if result.interruptions else [told[key] for key in sorted(told)]


@pytest.fixture(params=[WithPydanticAi, WithLangGraph, WithOpenAiAgents])
def framework(request):
    return request.param()


@asynccontextmanager
async def guarding(desk, monkeypatch, tools, *permissions, **options):
    """A session of a project whose agent has these tools, in place of the desk's."""
    monkeypatch.setattr(plain, "AGENTS", tools)
    if permissions:
        desk.write("remit.yaml", "tools:\n  - agent: tests.support.desk:AGENTS\nroles:\n  support: [sue]\n")
        desk.write("chat.spec", plain.NOTHING + "\nPermissions:\n" + "".join(f"- {one}\n" for one in permissions))
    async with desk.session(**options) as session:
        yield session


@pytest.fixture
async def agent(desk, monkeypatch, framework):
    tools = framework.tools(plain.AGENTS)
    async with guarding(desk, monkeypatch, tools) as session:
        yield lambda *calls, **options: framework.run(session, tools, calls, **options)


async def approve(desk, by="ana", **options):
    await desk.client.decide((await desk.client.inbox())[0].id, "approve", by=by, **options)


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


class TestLangGraph:
    agent = WithLangGraph()

    async def test_a_graph_that_is_not_async_pauses_and_goes_on(self, desk, monkeypatch):
        @langchain_tool
        def pay(to: str, state: Annotated[dict, InjectedState]) -> str:
            """Pays."""
            return f"paid {to} after {len(state['messages'])}"

        async with guarding(desk, monkeypatch, [pay], "May call `pay`, with approval from support.") as session:
            start = self.agent.build(session, [pay], [("pay", {"to": "x", "state": {"messages": []}})])
            assert self.agent.told(self.agent.graph.invoke(start, self.agent.config)) is None
            assert (await desk.client.inbox())[0].args == {"to": "x"}
            await approve(desk, "sue", edits={"to": "y"})
            assert "paid y after 1" in self.agent.told(self.agent.graph.invoke(Command(resume=1), self.agent.config))[0]

    async def test_a_command_is_given_back_when_its_node_runs_again(self, desk, monkeypatch):
        @langchain_tool
        def mark(call: Annotated[str, InjectedToolCallId]) -> Command:
            """Marks."""
            world.notes.append(call)
            return Command(update={"messages": [ToolMessage("marked", tool_call_id=call)]})

        @langchain_tool
        def pay() -> str:
            """Pays, once its own question is answered."""
            return f"paid {interrupt('sure?')}"

        rules = (f"May call `{name}`, without approval." for name in ("mark", "pay"))
        async with guarding(desk, monkeypatch, [mark, pay], *rules) as session:
            assert await self.agent.run(session, [mark, pay], [("mark", {}), ("pay", {})]) is None
            assert sorted(await self.agent.resume(forced=True)) == ["marked", "paid True"] and len(world.notes) == 1

    async def test_a_node_that_runs_again_gets_the_very_result_and_an_edit_reaches_the_model(self, desk, monkeypatch):
        @langchain_tool(response_format="content_and_artifact")
        def mark() -> tuple:
            """Marks."""
            world.notes.append("mark")
            return [{"type": "text", "text": "marked"}], {"fee": Decimal("1.10"), "day": date(2030, 1, 2)}

        @langchain_tool
        def ship(to: str, call: Annotated[str, InjectedToolCallId]) -> Command:
            """Ships."""
            return Command(update={"messages": [ToolMessage("shipped", tool_call_id=call)]})

        rules = "May call `mark`, without approval.", "May call `ship`, with approval from support."
        async with guarding(desk, monkeypatch, [mark, ship], *rules) as session:
            start = self.agent.build(session, [mark, ship], [("mark", {}), ("ship", {"to": "x"})])
            await asyncio.to_thread(self.agent.graph.invoke, start, self.agent.config)
            await approve(desk, "sue", edits={"to": "y"})
            marked, shipped = (await self.agent.graph.ainvoke(None, self.agent.config))["messages"][1:]
        assert (marked.content, marked.artifact) == mark.func() and world.notes == ["mark"] * 2
        assert json.loads(shipped.content)["result"] == "shipped" and "'y'" in json.loads(shipped.content)["note"]

    async def test_a_node_that_calls_tools_with_no_id_makes_each_call_once(self, desk, monkeypatch):
        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            refund = langchain.guard(plain.AGENTS, session)[1]

            async def node(_):
                return {"messages": [str(await refund.ainvoke(args)) for args in (REFUND, REFUND, LARGE)]}

            graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile(InMemorySaver())
            config = {"configurable": {"thread_id": "1"}}
            for start in ({"messages": []}, None):
                assert "__interrupt__" in await graph.ainvoke(start, config)
            await approve(desk)
            state = await graph.ainvoke(None, config)
            assert [message.text for message in state["messages"]] == [str({"refund": n}) for n in (1, 2, 3)]
            await graph.ainvoke({"messages": []}, config)
        assert world.refunds == [("A1", 5), ("A1", 5), ("A2", 400), ("A1", 5), ("A1", 5)]

    @pytest.mark.parametrize("way", ["new ids", "new state", "retry", "read", "subgraph"])
    async def test_a_node_of_ones_own_makes_each_call_once_however_it_runs_again(self, desk, monkeypatch, way):
        refusals = [ToolException("busy")] * (way == "retry")

        async def issue_refund(order_id: str, amount: float) -> dict:
            """Gives money back."""
            if refusals:
                raise refusals.pop()
            return await plain.issue_refund(order_id, amount)

        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            read, refund = langchain.guard([plain.get_order, issue_refund], session, remit_tools=False)

            async def node(_):
                paid = (await read.ainvoke({"order_id": "A1"}))["refunded"] if way == "read" else 0
                for args in (REFUND | {"amount": 5 + paid}, LARGE):
                    call = {"type": "tool_call", "name": "issue_refund", "args": args, "id": uuid4().hex}
                    await refund.with_retry(wait_exponential_jitter=False).ainvoke(call if way == "new ids" else args)

            graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node")
            if way == "subgraph":
                inner = graph.compile(checkpointer=False)
                graph = StateGraph(MessagesState).add_node("outer", inner).add_edge(START, "outer")
            graph, config = graph.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
            assert "__interrupt__" in await graph.ainvoke({"messages": []}, config)
            assert len(await desk.client.inbox()) == 1
            await approve(desk)
            if way == "new state":
                await graph.aupdate_state(config, {"messages": ["a note"]}, as_node=START)
            assert "__interrupt__" not in await graph.ainvoke(None, config)
            assert world.refunds == [("A1", 5), ("A2", 400)]
            await graph.ainvoke({"messages": []}, config)
            assert len(world.refunds) == 3

    async def test_a_subgraph_with_no_checkpoints_does_not_repeat_its_call_when_its_parent_pauses(
        self, desk, monkeypatch
    ):
        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            refund = langchain.guard(plain.AGENTS, session)[1]

            def graph_of(first, args, checkpointer):
                async def node(state):
                    await first(state)
                    await refund.ainvoke(args)

                return StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile(checkpointer)

            graph = graph_of(graph_of(partial(asyncio.sleep, 0), REFUND, False).ainvoke, LARGE, InMemorySaver())
            await graph.ainvoke({"messages": []}, config := {"configurable": {"thread_id": "1"}})
            await approve(desk)
            await graph.ainvoke(None, config)
        assert world.refunds == [("A1", 5), ("A2", 400)]

    async def test_a_pause_leaves_no_call_beside_it_running(self, desk, monkeypatch):
        world.faults.append(lambda: asyncio.sleep(0.5))
        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            calls = [("issue_refund", LARGE), ("issue_refund", REFUND), ("issue_refund", LARGE | {"amount": 300})]
            assert await self.agent.run(session, plain.AGENTS, calls) is None
            assert desk.kinds().count("receipt") == 1 and len(await desk.client.inbox()) == 2

    async def test_an_id_that_comes_again_in_a_later_turn_is_another_call(self, desk, monkeypatch):
        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            for made in (1, 2):
                start = self.agent.build(session, plain.AGENTS, [("issue_refund", REFUND)])
                earlier = [ToolMessage("done", tool_call_id="call-0")] * (made - 1)
                await self.agent.graph.ainvoke({"messages": earlier + start["messages"]}, self.agent.config)
                assert len(world.refunds) == made

    async def test_a_tool_that_takes_a_bare_text_is_offered_and_called_as_before(self, desk, monkeypatch):
        tools = [Tool(name="shout", func=str.upper, description="Shouts.")]
        rule = "May call `shout` when `args.__arg1 != 'no'`, without approval."
        async with guarding(desk, monkeypatch, tools, rule) as session:
            (guarded,) = langchain.guard(tools, session)
            assert convert_to_openai_tool(guarded)["function"]["parameters"]["required"] == ["__arg1"]
            told = await self.agent.run(session, tools, [("shout", {"__arg1": text}) for text in ("hi", "no")])
            assert told[0] == "HI" == await guarded.ainvoke("hi") and "denied" in told[1]

    async def test_a_tools_own_handling_of_its_errors_stays(self, desk, monkeypatch):
        def pay(to: str) -> str:
            """Pays."""
            raise ToolException("no such account")

        tools = [StructuredTool.from_function(pay, handle_tool_error=True)]
        async with guarding(desk, monkeypatch, tools, "May call `pay`, without approval.") as session:
            assert await self.agent.run(session, tools, [("pay", {"to": "x"})]) == ["no such account"]
            assert (await desk.client.show("chat-1")).actions[0].outcome == "refused"

    async def test_create_agent_takes_the_guarded_tools_and_outside_a_graph_nothing_pauses(self, desk, monkeypatch):
        class Model(GenericFakeChatModel):
            def bind_tools(self, tools, **_):
                assert sorted(tools[1].tool_call_schema.model_fields) == ["amount", "order_id"]
                return self

        replies = [AIMessage("", tool_calls=[{"name": "issue_refund", "args": REFUND, "id": "1"}]), AIMessage("done")]
        async with guarding(desk, monkeypatch, plain.AGENTS) as session:
            guarded = langchain.guard(plain.AGENTS, session)
            await create_agent(Model(messages=iter(replies)), guarded).ainvoke({"messages": ["go"]})
            assert "pending" in await guarded[1].ainvoke(LARGE) and world.refunds == [("A1", 5)]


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
