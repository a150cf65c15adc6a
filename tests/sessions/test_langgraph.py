"""What the guard does in a real LangGraph, whose nodes run again after a pause."""

import asyncio
import json
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated
from uuid import uuid4

import pytest
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, StructuredTool, Tool, ToolException
from langchain_core.tools import tool as langchain_tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState
from langgraph.types import Command, interrupt

from remit.integrations import langchain
from tests.support import desk as plain
from tests.support.desk import world
from tests.support.frameworks import LARGE, REFUND, WithLangGraph, approve, guarding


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
