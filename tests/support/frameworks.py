"""Running a guarded agent in each framework. The frameworks are real, and their models are scripted."""

import asyncio
import json
from contextlib import asynccontextmanager

import agents
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command
from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    FunctionToolset,
)
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from remit.integrations import langchain, openai_agents, pydantic_ai
from tests.support import desk as plain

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


@asynccontextmanager
async def guarding(desk, monkeypatch, tools, *permissions, **options):
    """A session of a project whose agent has these tools, in place of the desk's."""
    monkeypatch.setattr(plain, "AGENTS", tools)
    if permissions:
        desk.write("remit.yaml", "tools:\n  - agent: tests.support.desk:AGENTS\nroles:\n  support: [sue]\n")
        desk.write("chat.spec", plain.NOTHING + "\nPermissions:\n" + "".join(f"- {one}\n" for one in permissions))
    async with desk.session(**options) as session:
        yield session


async def approve(desk, by="ana", **options):
    await desk.client.decide((await desk.client.inbox())[0].id, "approve", by=by, **options)
