"""A support agent in LangGraph. Try `python langgraph_agent.py chat-7 'refund A2 400'`."""

import uuid
from itertools import takewhile

from chat import main, scripted_calls
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AIMessage
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from shop import Shop

from remit import Session
from remit.integrations.langchain import guard


@tool
def get_order(order_id: str, runtime: ToolRuntime[Shop]) -> dict | None:
    """Look up an order."""
    return runtime.context.order(order_id)


@tool
def issue_refund(order_id: str, amount: float, runtime: ToolRuntime[Shop]) -> dict:
    """Give money back on an order."""
    return runtime.context.refund(order_id, amount)


tools = [get_order, issue_refund]


def scripted(state: MessagesState) -> dict:
    if (last := state["messages"][-1]).type == "human":
        calls = [{"name": name, "args": args, "id": uuid.uuid4().hex} for name, args in scripted_calls(last.text)]
        return {"messages": [AIMessage("", tool_calls=calls)]}
    results = list(takewhile(lambda message: message.type == "tool", reversed(state["messages"])))
    return {"messages": [AIMessage(" ".join(message.text for message in reversed(results)))]}


def graph_with(tools: list, checkpointer: AsyncSqliteSaver | None = None):
    graph = StateGraph(MessagesState, context_schema=Shop)
    graph.add_node("model", scripted).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer)


async def answer(prompt: str, tools: list, shop: Shop) -> str:
    return (await graph_with(tools).ainvoke({"messages": [prompt]}, context=shop))["messages"][-1].text


async def reply(session: Session, prompt: str | None) -> str:
    shop = Shop()
    async with AsyncSqliteSaver.from_conn_string(str(shop.folder / "chats.db")) as saver:
        # With no input the graph goes on from its interrupt, and Remit is asked again.
        state = await graph_with(guard(tools, session), saver).ainvoke(
            prompt and {"messages": [prompt]},
            {"configurable": {"thread_id": session.run}},
            context=shop,
            durability="sync",
        )
    return " ".join(pause.value["message"] for pause in state.get("__interrupt__", ())) or state["messages"][-1].text


if __name__ == "__main__":
    main(reply)
