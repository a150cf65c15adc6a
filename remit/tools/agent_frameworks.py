"""Finding an agent's tools and their schemas in its framework's objects. A framework is imported only if used."""

import inspect
import json
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from remit.model.base import JsonObject
from remit.model.schema import inlined
from remit.tools.context import Context
from remit.tools.decorators import Function
from remit.tools.loop import on_thread, submit
from remit.tools.signatures import Arguments, Schemas, name_of, result_of
from remit.tools.toolbox import ToolError

LISTING_SECONDS = 30
KINDS = "a Pydantic AI toolset or agent, or a list of LangChain tools, OpenAI Agents tools or plain functions"


@dataclass(frozen=True)
class AgentFunction:
    name: str
    description: str
    parameters: JsonObject
    returns: JsonObject | None = None
    call: Callable[[JsonObject], Awaitable[object]] | None = None  # None: it needs what only its framework can give it

    def named(self, name: str) -> "AgentFunction":
        return replace(self, name=name)


def functions_of(thing: Any) -> Iterator[AgentFunction]:
    packages = {kind.__module__.partition(".")[0] for kind in type(thing).__mro__}
    if isinstance(thing, list | tuple):
        yield from (function for item in thing for function in functions_of(item))
    elif "pydantic_ai" in packages:
        yield from _of_pydantic_ai(thing)
    elif "langchain_core" in packages and hasattr(thing, "tool_call_schema"):
        yield _of_langchain(thing)
    elif "agents" in packages:
        yield from _of_openai_agents(thing)
    elif inspect.isroutine(thing):
        yield _of_function(thing)
    else:
        raise ToolError(f"Remit can't find tools in a {type(thing).__name__}", f"name {KINDS}")


def _of_function(function: Function) -> AgentFunction:
    arguments = Arguments(function)

    def call(args: JsonObject) -> Awaitable[object]:
        return _called(function, **arguments.bind(args, Context(run="", principal="")))

    return AgentFunction(name_of(function), inspect.getdoc(function) or "", arguments.schema, result_of(function), call)


def _of_pydantic_ai(thing: Any) -> Iterator[AgentFunction]:
    from pydantic_ai import Agent, Tool, toolsets

    match thing:
        case Tool():
            schema = thing.function_schema

            def call(args: JsonObject) -> Awaitable[object]:
                return schema.call(schema.validator.validate_json(json.dumps(args)), None)  # type: ignore[arg-type]

            shown = schema.json_schema
            if schema.validator.title != "any":  # it was made from its function, and not from a schema
                again = Tool(schema.function, takes_ctx=schema.takes_ctx, schema_generator=Schemas)
                shown = again.function_schema.json_schema
            described = thing.name, thing.description or "", inlined(shown)
            yield AgentFunction(*described, call=None if schema.takes_ctx else call)
        case Agent() | toolsets.CombinedToolset():
            yield from functions_of(list(thing.toolsets))
        case toolsets.FunctionToolset():
            yield from functions_of(list(thing.tools.values()))
        case toolsets.PrefixedToolset():
            yield from (one.named(f"{thing.prefix}_{one.name}") for one in functions_of(thing.wrapped))
        case toolsets.RenamedToolset():
            names = {old: new for new, old in thing.name_map.items()}
            yield from (one.named(names.get(one.name, one.name)) for one in functions_of(thing.wrapped))
        case toolsets.WrapperToolset():  # a filter may hide any of them, by what a run has
            yield from functions_of(thing.wrapped)
        case toolsets.AbstractToolset():
            yield from submit(_listed(thing)).result(LISTING_SECONDS)
        case _:
            raise ToolError(f"Remit can't find tools in a {type(thing).__name__}", f"name {KINDS}")


async def _listed(toolset: Any) -> list[AgentFunction]:
    from pydantic_ai import RunContext, RunUsage
    from pydantic_ai.models.test import TestModel

    async with toolset:
        tools = await toolset.get_tools(RunContext(deps=None, model=TestModel(), usage=RunUsage()))
    described = (tool.tool_def for tool in tools.values())
    return [AgentFunction(one.name, one.description or "", inlined(one.parameters_json_schema)) for one in described]


def offered_schema(tool: Any) -> Any:
    """Of a LangChain tool: a JSON schema or a model. One that takes a bare text is offered under a stock name."""
    from langchain_core.tools import Tool

    if isinstance(tool, Tool) and not tool.args_schema:
        return {
            "properties": {"__arg1": {"title": "__arg1", "type": "string"}},
            "required": ["__arg1"],
            "type": "object",
        }
    return tool.tool_call_schema


def _of_langchain(tool: Any) -> AgentFunction:
    shown = offered_schema(tool)
    schema = shown if isinstance(shown, dict) else shown.model_json_schema(schema_generator=Schemas)
    parameters = {key: value for key, value in inlined(schema).items() if key != "description"}
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    taken = inspect.signature(function).parameters.keys() if function else tool.get_input_schema().model_fields.keys()
    needs_context = not isinstance(shown, dict) and taken - parameters.get("properties", {}).keys()
    return AgentFunction(tool.name, tool.description, parameters, call=None if needs_context else tool.ainvoke)


def _of_openai_agents(thing: Any) -> Iterator[AgentFunction]:
    from agents import Agent, FunctionTool
    from agents.function_schema import function_schema

    if isinstance(thing, Agent):
        yield from functions_of(thing.tools)
    elif isinstance(thing, FunctionTool):  # any other kind runs at the model's provider, or is no function
        function = getattr(thing, "__wrapped__", None)
        schema = function and function_schema(function, strict_json_schema=False)

        def call(args: JsonObject) -> Awaitable[object]:
            assert function and schema
            positional, named = schema.to_call_args(schema.params_pydantic_model(**args))
            return _called(function, *positional, **named)

        # The strict form of its schema has lost the defaults, which the function still takes.
        model = schema and schema.params_pydantic_model
        parameters = inlined(model.model_json_schema(schema_generator=Schemas) if model else thing.params_json_schema)
        is_plain = schema and not schema.takes_context
        yield AgentFunction(thing.name, thing.description, parameters, call=call if is_plain else None)


async def _called(function: Function, /, *positional: Any, **named: Any) -> object:
    if inspect.iscoroutinefunction(function):
        return await function(*positional, **named)
    return await on_thread(partial(function, *positional, **named))
