"""A support agent in Pydantic AI. Try `python pydantic_agent.py chat-7 'refund A2 400'`."""

from chat import main, scripted_calls
from pydantic_ai import AbstractToolset, Agent, DeferredToolRequests, DeferredToolResults, FunctionToolset, RunContext
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from shop import DATA, Shop

from remit import Session
from remit.integrations.pydantic_ai import guard

tools = FunctionToolset[Shop]()


@tools.tool
def get_order(ctx: RunContext[Shop], order_id: str) -> dict | None:
    """Look up an order."""
    return ctx.deps.order(order_id)


@tools.tool
def issue_refund(ctx: RunContext[Shop], order_id: str, amount: float) -> dict:
    """Give money back on an order."""
    return ctx.deps.refund(order_id, amount)


def scripted(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    last = messages[-1].parts
    if last[-1].part_kind == "user-prompt":
        return ModelResponse([ToolCallPart(tool, args) for tool, args in scripted_calls(last[-1].content)])
    return ModelResponse([TextPart(" ".join(str(part.content) for part in last))])


agent = Agent(FunctionModel(scripted), deps_type=Shop, output_type=[str, DeferredToolRequests])


async def answer(prompt: str, tools: AbstractToolset[Shop], shop: Shop) -> str:
    return str((await agent.run(prompt, deps=shop, toolsets=[tools])).output)


async def reply(session: Session, prompt: str | None) -> str:
    saved = DATA / f"{session.run}.json"
    history = ModelMessagesTypeAdapter.validate_json(saved.read_bytes()) if saved.exists() else []
    resumed = None
    if prompt is None:
        # `True` only has Remit asked again. It is Remit's approver who decides.
        parts = [part for message in history for part in message.parts]
        answered = {part.tool_call_id for part in parts if part.part_kind == "tool-return"}
        asked = {part.tool_call_id for part in parts if part.part_kind == "tool-call"}
        resumed = DeferredToolResults(approvals=dict.fromkeys(asked - answered, True))
    result = await agent.run(
        prompt, deps=Shop(), toolsets=[guard(tools, session)], message_history=history, deferred_tool_results=resumed
    )
    saved.write_bytes(result.all_messages_json())
    if isinstance(result.output, DeferredToolRequests):
        return " ".join(pause["message"] for pause in result.output.metadata.values())
    return result.output


if __name__ == "__main__":
    main(reply)
