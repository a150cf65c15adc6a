"""Guarding a Pydantic AI agent's tools."""

import inspect
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic_ai import Agent, RunContext
from pydantic_ai.exceptions import ApprovalRequired, ModelRetry, ToolFailed
from pydantic_ai.messages import ToolCallPart, ToolReturn
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.toolsets import AbstractToolset, CombinedToolset, ToolsetTool, WrapperToolset
from pydantic_core import SchemaValidator, core_schema

from remit.integrations._calls import as_judged, check_unchanged, failure, guarded_request, is_paused, pause, with_note
from remit.model.base import Json, JsonObject
from remit.model.session import Permit
from remit.sdk.own_calls import Ending, OwnCall, is_deliberate
from remit.sdk.session import Session

__all__ = ["guard"]

Deps = TypeVar("Deps")
ANY_ARGUMENTS = SchemaValidator(core_schema.dict_schema())  # the gate says what is wrong with them


def guard(
    tools: AbstractToolset[Deps] | Sequence[AbstractToolset[Deps]] | Agent[Deps, Any],
    session: Session,
    *,
    remit_tools: bool = True,
) -> AbstractToolset[Deps]:
    """The same tools, each call of which passes through the session. An approval is a deferred tool call.

    With `remit_tools`, those that Remit holds and the spec permits are offered beside them.
    """
    toolsets = tools.toolsets if isinstance(tools, Agent) else tools
    return _Guarded(
        toolsets if isinstance(toolsets, AbstractToolset) else CombinedToolset(toolsets), session, remit_tools
    )


@dataclass(kw_only=True)
class _HeldTool(ToolsetTool[Any]):
    pass


@dataclass
class _Guarded(WrapperToolset[Deps]):
    session: Session
    remit_tools: bool

    async def get_tools(self, ctx: RunContext[Deps]) -> dict[str, ToolsetTool[Deps]]:
        tools = dict(await super().get_tools(ctx))
        for held in self.session.tools if self.remit_tools else ():
            schema = {"type": "object", **held.parameters}
            described = ToolDefinition(name=held.name, description=held.description, parameters_json_schema=schema)
            tools.setdefault(
                held.name, _HeldTool(toolset=self, tool_def=described, max_retries=1, args_validator=ANY_ARGUMENTS)
            )
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Deps], tool: ToolsetTool[Deps]
    ) -> Any:
        call = _Call(self, name, tool_args, ctx, tool)
        args, parts = call.judged(tool_args), (part for message in ctx.messages for part in message.parts)
        same_id = [part for part in parts if getattr(part, "tool_call_id", None) == ctx.tool_call_id]
        written = [part.args_as_dict() for part in same_id if isinstance(part, ToolCallPart)]
        is_as_written = bool(written) and not (ctx.tool_call_approved and call.is_overridden(written[-1]))
        # The same id may come again in a later turn, for another call.
        request = guarded_request(
            name, f"{ctx.tool_call_id} {len(written)}", written[-1] if is_as_written else args, args
        )
        outcome = await self.session.make(request, None if isinstance(tool, _HeldTool) else call)
        if is_paused(outcome):
            raise ApprovalRequired(metadata=pause(self.session, request, outcome))
        if message := failure(outcome):
            raise ToolFailed(message)
        if isinstance(outcome.value, ToolReturn):
            return replace(outcome.value, return_value=with_note(outcome, outcome.value.return_value))
        return with_note(outcome, outcome.value if outcome.has_run else outcome.answer.result)


@dataclass
class _Call(OwnCall):
    toolset: _Guarded[Any]
    name: str
    args: dict[str, Any]
    ctx: RunContext[Any]
    tool: ToolsetTool[Any]

    @property
    def can_be_cancelled(self) -> bool:
        return bool(getattr(self.tool, "is_async", False))

    def judged(self, values: dict[str, Any]) -> Json:
        schema = self.tool.tool_def.parameters_json_schema
        args = as_judged(self.toolset.session, values, schema)
        # A function whose one parameter is a model is offered as if it took that model's fields.
        if len(values) != 1 or not isinstance(args, dict) or not isinstance(fields := args.get(*values), dict):
            return args
        listed, is_model = schema.get("properties", args), not isinstance(values.get(*values), dict)
        return fields if args.keys().isdisjoint(listed) or (is_model and fields.keys() == listed.keys()) else args

    def is_overridden(self, written: JsonObject) -> bool:
        """By the application, as it resumed. A value that differs at each reading, such as a new id, says nothing."""
        try:
            first, second = (self.judged(self._validated(written)) for _ in range(2))
        except Exception:  # noqa: BLE001 - what the model wrote is not even valid, so these are other arguments
            return True
        args = self.judged(self.args)
        if not all(isinstance(one, dict) for one in (first, second, args)):
            return bool(first == second != args)
        return any(first.get(name) == second.get(name) != args.get(name) for name in first | args)

    async def make(self, permit: Permit | None) -> Any:
        args, ctx, tool = self.args, self.ctx, self.tool
        if permit is not None and permit.after_approval and tool.tool_def.kind != "unapproved":
            ctx = replace(ctx, tool_call_approved=False)  # that answered Remit's pause, and not one of the tool's own
        if permit is not None and not permit.as_asked:
            check_unchanged(permit, lambda allowed: self.judged(self._validated(allowed)))
            args = self._validated(permit.args)
            if tool.args_validator_func and inspect.isawaitable(checking := tool.args_validator_func(ctx, **args)):
                await checking
        return await self.toolset.wrapped.call_tool(self.name, args, ctx, tool)

    def result(self, value: Any) -> Any:
        return value.return_value if isinstance(value, ToolReturn) else value

    def ending(self, error: BaseException) -> Ending:
        if isinstance(error, ApprovalRequired):
            return "unmade"
        is_refusal = isinstance(error, ModelRetry | ToolFailed) and is_deliberate(error)
        return "refused" if is_refusal else super().ending(error)

    def _validated(self, args: JsonObject) -> dict[str, Any]:
        return dict(self.tool.args_validator.validate_json(json.dumps(args), context=self.ctx.validation_context))
