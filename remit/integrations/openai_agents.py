"""Guarding the tools of an agent that is built with the OpenAI Agents SDK."""

import copy
import inspect
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from agents import FunctionTool, ModelBehaviorError, RunContextWrapper, RunState, Tool
from agents.function_schema import FuncSchema, function_schema
from agents.tool import maybe_invoke_function_tool_failure_error_function, set_function_tool_failure_error_function
from agents.tool_context import ToolContext

from remit.errors import Refused, UsageError
from remit.integrations._calls import as_judged, check_unchanged, failure, guarded_request, with_note
from remit.model.base import Json, JsonObject, read_json
from remit.model.session import CallRequest, Permit
from remit.sdk.own_calls import Ending, OwnCall
from remit.sdk.session import Session

__all__ = ["guard", "release"]


def guard(tools: Iterable[Tool], session: Session, *, remit_tools: bool = True) -> list[Tool]:
    """The same tools, each call of which passes through the session. An approval is an interruption of the run.

    With `remit_tools`, those that Remit holds and the spec permits are offered beside them.
    """
    if not isinstance(tools, Iterable):
        raise UsageError("`guard` takes a list of tools", help="write `agent.clone(tools=guard(agent.tools, session))`")
    guarded: dict[str, Tool] = {}
    for own in tools:
        if not isinstance(own, FunctionTool):
            help = "add it to the agent beside what `guard` returns, if it is to run unguarded"
            raise UsageError(f"a {type(own).__name__} is no function, so Remit can't guard it", help=help)
        guarded[own.qualified_name] = _Guard(own.name, own, session).on(copy.copy(own))
    for held in session.tools if remit_tools else ():
        holder, schema = _Guard(held.name, None, session), {"type": "object", **held.parameters}
        offered = FunctionTool(held.name, held.description, schema, holder.invoke, strict_json_schema=False)
        guarded.setdefault(held.name, holder.on(offered))
    return list(guarded.values())


async def release(state: RunState[Any, Any]) -> None:
    """Lets each interruption go on that no longer waits for Remit, unless you have rejected it. Others stay."""
    context = state._context
    for item in state.get_interruptions():
        call_id = item.call_id or ""
        if context is None or context.get_approval_status(item.name or "", call_id, existing_pending=item) is False:
            continue
        for tool in (tool for tool in item.agent.tools if tool.name == item.name):
            owner = getattr(getattr(tool, "on_invoke_tool", None), "__self__", None)
            written = _parsed(item.arguments or "")
            if isinstance(owner, _Guard) and not await owner.needs_approval(context, written, call_id):
                state.approve(item)


@dataclass
class _Guard:
    name: str
    own: FunctionTool | None
    session: Session

    def on(self, tool: FunctionTool) -> FunctionTool:
        tool.on_invoke_tool = self.invoke
        if self.session.mode == "enforce" or self.own is None:
            tool.needs_approval = self.needs_approval
        return tool

    async def needs_approval(self, context: RunContextWrapper[Any], written: dict[str, Any], call_id: str) -> bool:
        request = self.request(call_id, written)[0]
        waits = await self.session.would_wait(request)
        own: Any = self.own.needs_approval if self.own else False
        if callable(own) and request.args != written:
            own = True  # as the SDK has it: that rule would be judging other arguments than the tool gets
        own = own(context, written, call_id) if callable(own) else own
        return waits or bool(await own if inspect.isawaitable(own) else own)

    async def invoke(self, context: ToolContext[Any], arguments: str) -> Any:
        request, is_valid = self.request(context.tool_call_id, _parsed(arguments))
        call = _Call(self, self.own, context, arguments, is_valid) if self.own else None
        outcome = await self.session.make(request, call)
        if self.own and outcome.error and not isinstance(outcome.error, Refused):
            handled = await maybe_invoke_function_tool_failure_error_function(
                function_tool=self.own, context=context, error=outcome.error
            )
            if handled is not None:
                return handled
        if message := failure(outcome):
            return message
        result = with_note(outcome, outcome.value if outcome.has_run else outcome.answer.result)
        return result if outcome.has_run or isinstance(result, str) else json.dumps(result, ensure_ascii=False)

    def request(self, call_id: str, written: Json) -> tuple[CallRequest, bool]:
        """And whether the tool would take its arguments."""
        try:
            return guarded_request(self.name, call_id, written, self.judged(written)), True
        except Exception:  # noqa: BLE001 - the tool raises it again, if the gate allows the call as it was written
            return guarded_request(self.name, call_id, written, written), False

    def judged(self, written: JsonObject) -> Json:
        if (schema := self.schema) is None:
            return written
        return as_judged(self.session, dict(schema.params_pydantic_model(**written)), schema.params_json_schema)

    @property
    def schema(self) -> FuncSchema | None:
        """Of one that was made from a function."""
        function = getattr(self.own, "__wrapped__", None)
        return _schema_of(function) if function else None


def _parsed(arguments: str) -> Json:
    try:
        return read_json(arguments.encode()) if arguments.strip() else {}
    except ValueError:
        return arguments


@lru_cache(maxsize=1024)
def _schema_of(function: Callable[..., Any]) -> FuncSchema:
    return function_schema(function, strict_json_schema=False)


@dataclass
class _Call(OwnCall):
    guard: _Guard
    tool: FunctionTool
    context: ToolContext[Any]
    arguments: str
    is_valid: bool

    @property
    def can_be_cancelled(self) -> bool:
        return inspect.iscoroutinefunction(getattr(self.tool, "__wrapped__", self.tool.on_invoke_tool))

    async def make(self, permit: Permit | None) -> Any:
        arguments = self.arguments
        # A tool with only a JSON schema converts nothing, so it is given what the gate made of the arguments.
        if permit is not None and (not permit.as_asked or self.guard.schema is None):
            check_unchanged(permit, self.guard.judged)
            arguments = json.dumps(permit.args)
        raising = set_function_tool_failure_error_function(copy.copy(self.tool), None)
        return await raising.on_invoke_tool(self.context, arguments)

    def ending(self, error: BaseException) -> Ending:
        return "refused" if isinstance(error, ModelBehaviorError) and not self.is_valid else super().ending(error)
