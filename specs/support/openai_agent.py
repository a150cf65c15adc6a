"""A support agent in the OpenAI Agents SDK. Try `python openai_agent.py chat-7 'refund A2 400'`."""

import json
import uuid

from agents import (
    Agent,
    Model,
    ModelResponse,
    RunContextWrapper,
    Runner,
    RunState,
    Usage,
    function_tool,
    set_tracing_disabled,
)
from chat import main, scripted_calls
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText
from shop import DATA, Shop

from remit import Session
from remit.integrations.openai_agents import guard, release

set_tracing_disabled(True)


@function_tool
def get_order(ctx: RunContextWrapper[Shop], order_id: str) -> dict | None:
    """Look up an order."""
    return ctx.context.order(order_id)


@function_tool
def issue_refund(ctx: RunContextWrapper[Shop], order_id: str, amount: float) -> dict:
    """Give money back on an order."""
    return ctx.context.refund(order_id, amount)


tools = [get_order, issue_refund]


class Scripted(Model):
    async def get_response(self, system_instructions, input, *_, **__) -> ModelResponse:
        if results := [str(item["output"]) for item in input if item.get("type") == "function_call_output"]:
            text = [ResponseOutputText(type="output_text", text=" ".join(results), annotations=[])]
            output = [ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=text)]
        else:
            output = [
                ResponseFunctionToolCall(
                    type="function_call", call_id=uuid.uuid4().hex, name=name, arguments=json.dumps(args)
                )
                for name, args in scripted_calls(input[-1]["content"])
            ]
        return ModelResponse(output, Usage(), None)

    def stream_response(self, *_, **__):
        raise NotImplementedError


agent = Agent[Shop](name="Support", model=Scripted(), tools=tools)


async def answer(prompt: str, tools: list, shop: Shop) -> str:
    return (await Runner.run(agent.clone(tools=tools), prompt, context=shop)).final_output


async def reply(session: Session, prompt: str | None) -> str:
    guarded, shop = agent.clone(tools=guard(tools, session)), Shop()
    saved = DATA / f"{session.run}.json"
    if prompt is None:
        state = await RunState.from_string(guarded, saved.read_text(), context_override=RunContextWrapper(shop))
        await release(state)
        result = await Runner.run(guarded, state)
    else:
        result = await Runner.run(guarded, prompt, context=shop)
    if result.interruptions:
        saved.write_text(result.to_state().to_string(context_serializer=lambda _: {}))
        return " ".join(f"Not made yet: {pause.name} waits for a person." for pause in result.interruptions)
    return result.final_output


if __name__ == "__main__":
    main(reply)
