"""A five-call loop with an instant scripted model, on Pydantic AI's Temporal agent and on LangGraph."""

import asyncio
import re
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic_ai import Agent, ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.durable_exec.temporal import PydanticAIPlugin, PydanticAIWorkflow, TemporalDurability
from pydantic_ai.models.function import AgentInfo, FunctionModel
from temporalio import workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from benchmarks.bench import tools

QUEUE = "pydantic-ai"
JOB = re.compile(r"job-\w+")
Contender = Callable[[str], Awaitable[None]]


async def _script(messages: list[ModelMessage], _info: AgentInfo) -> ModelResponse:
    made = sum(isinstance(part, ToolCallPart) for message in messages for part in message.parts)
    if made == len(tools.EFFECTS):
        return ModelResponse([TextPart("Done.")])
    prompts = (str(getattr(part, "content", "")) for message in messages for part in message.parts)
    job = next(found[0] for text in prompts if (found := JOB.search(text)))
    return ModelResponse([ToolCallPart(tools.EFFECTS[made].__name__, {"job": job})])


SCRIPTED_MODEL = FunctionModel(_script)
_agent = Agent(SCRIPTED_MODEL, name="fulfil", tools=list(tools.EFFECTS), capabilities=[TemporalDurability()])


@workflow.defn(sandboxed=False)
class Ungoverned(PydanticAIWorkflow):
    __pydantic_ai_agents__ = [_agent]

    @workflow.run
    async def run(self, job: str) -> None:
        await _agent.run(f"Fulfil {job}")


@asynccontextmanager
async def pydantic_ai_agent(target: str) -> AsyncIterator[Contender]:
    temporal = await Client.connect(target, plugins=[PydanticAIPlugin()])

    async def run(job: str) -> None:
        await temporal.execute_workflow(Ungoverned.run, job, id=job, task_queue=QUEUE, request_eager_start=True)
        assert len(tools.done[job]) == len(tools.EFFECTS)

    async with Worker(temporal, task_queue=QUEUE, workflows=[Ungoverned], workflow_runner=UnsandboxedWorkflowRunner()):
        yield run


@contextmanager
def langgraph_agent(folder: Path) -> Iterator[Contender]:
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def model(state: Any) -> Any:
        made, job = len(state["messages"]) // 2, state["messages"][0].content
        calls = [{"name": tool.__name__, "args": {"job": job}, "id": str(made)} for tool in tools.EFFECTS[made:][:1]]
        return {"messages": [AIMessage("" if calls else "Done.", tool_calls=calls)]}

    graph: Any = StateGraph(MessagesState)
    graph.add_node("model", model).add_node("tools", ToolNode(tools.EFFECTS))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    with closing(sqlite3.connect(folder / "langgraph.db", check_same_thread=False)) as database:
        agent = graph.compile(checkpointer=SqliteSaver(database))

        async def run(job: str) -> None:
            settings = {"configurable": {"thread_id": job}}
            await asyncio.to_thread(agent.invoke, {"messages": [("user", job)]}, settings, durability="sync")
            assert len(tools.done[job]) == len(tools.EFFECTS)

        yield run
