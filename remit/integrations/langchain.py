"""Guarding the tools of a LangChain or LangGraph agent."""

import contextvars
import json
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langchain_core.tools import tool as make_tool
from langchain_core.tools.base import ArgsSchema
from langgraph.errors import GraphInterrupt
from langgraph.types import Command, interrupt
from pydantic import PrivateAttr, ValidationError

from remit.errors import UsageError
from remit.integrations._calls import as_judged, check_unchanged, failure, guarded_request, is_paused, pause, with_note
from remit.integrations._graph import Node
from remit.model.base import Json, JsonObject
from remit.model.session import CallRequest, Permit
from remit.sdk.own_calls import Ending, Outcome, OwnCall, is_deliberate
from remit.sdk.session import Session
from remit.tools.agent_frameworks import offered_schema
from remit.tools.loop import on_thread, submit

__all__ = ["guard"]

COMMAND = "langgraph_command"  # in a receipt, so that a node which is run again can still return it


def guard(
    tools: Iterable[BaseTool | Callable[..., Any]], session: Session, *, remit_tools: bool = True
) -> list[BaseTool]:
    """The same tools, each call of which passes through the session. An approval is an `interrupt`.

    With `remit_tools`, those that Remit holds and the spec permits are offered beside them.
    """
    if isinstance(tools, BaseTool) or not isinstance(tools, Iterable):
        raise UsageError("`guard` takes a list of tools", help="give what it returns to your agent or ToolNode")
    guarded: dict[str, BaseTool] = {}
    for own in (one if isinstance(one, BaseTool) else make_tool(one) for one in tools):
        shown = {name: getattr(own, name) for name in BaseTool.model_fields if name not in ("args_schema", "callbacks")}
        schema = as_offered if isinstance(as_offered := offered_schema(own), dict) else own.args_schema
        guarded[own.name] = _Guarded(**shown, args_schema=schema).around(own, session)
    for held in session.tools if remit_tools else ():
        schema = {"type": "object", "properties": {}, **held.parameters}
        offered = _Guarded(name=held.name, description=held.description, args_schema=schema)
        guarded.setdefault(held.name, offered.around(None, session))
    return list(guarded.values())


class _Guarded(BaseTool):
    _own: BaseTool | None = PrivateAttr()
    _session: Session = PrivateAttr()

    def around(self, own: BaseTool | None, session: Session) -> "_Guarded":
        self._own, self._session = own, session
        return self

    # A ToolNode reads these for what to inject.
    @property
    def func(self) -> Any:
        return getattr(self._own, "func", None) or getattr(self._own, "coroutine", None)

    def get_input_schema(self, config: RunnableConfig | None = None) -> Any:
        return self._own.get_input_schema(config) if self._own else super().get_input_schema(config)

    @property
    def tool_call_schema(self) -> ArgsSchema:
        return offered_schema(self._own) if self._own else super().tool_call_schema

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("`run` and `arun` call the tool itself")

    async def arun(self, tool_input: str | dict[str, Any], *args: Any, **options: Any) -> Any:
        call = _Call(self, self._own, self._session, tool_input, args, options)
        while True:
            with call.node.calling():
                outcome = await call.ask()
            if is_paused(outcome):
                await call.node.let_other_calls_end()
            if not call.waits(outcome):
                return call.output(outcome)

    def run(self, tool_input: str | dict[str, Any], *args: Any, **options: Any) -> Any:
        call = _Call(self, self._own, self._session, tool_input, args, options, contextvars.copy_context())
        while call.waits(outcome := submit(call.ask()).result()):
            pass
        return call.output(outcome)


@dataclass
class _Call(OwnCall):
    offered: BaseTool
    tool: BaseTool | None
    session: Session
    given: str | dict[str, Any]  # with what the graph has injected
    positional: tuple[Any, ...]
    options: dict[str, Any]
    context: contextvars.Context | None = None  # of a caller that is not async
    request: CallRequest = field(init=False)
    is_invalid: bool = False

    def __post_init__(self) -> None:
        self._id: str | None = self.options.get("tool_call_id")
        self._schema = {"properties": self.offered.args}
        named = self.given if isinstance(self.given, dict) else dict.fromkeys(list(self.offered.args)[:1], self.given)
        written = self._offered_part(named)
        try:
            args = self._judged(named)
        except Exception:  # noqa: BLE001 - the tool raises it again, if the gate allows the call as it was written
            args, self.is_invalid = written, True
        self._written, self._args = written, args
        self.node = Node(self.options.get("config"), self._id, repr((self.offered.name, written)))

    @property
    def can_be_cancelled(self) -> bool:
        return self.context is None and getattr(self.tool, "coroutine", None) is not None

    async def ask(self) -> Outcome:
        if self.session.mode == "observe" and self.tool is not None:
            self.request = guarded_request(self.offered.name, self._id or uuid.uuid4(), self._written, self._args)
            return await self.session.make(self.request, self)
        self.request = guarded_request(
            self.offered.name, await on_thread(self.node.name_of_call), self._written, self._args
        )
        if self.node.goes_by_place:  # a node that runs again must read what it read, or it would make other calls
            self.request = self.request.model_copy(update={"renews": ("failed",)})
        outcome = await self.session.make(self.request, self if self.tool else None)
        return await on_thread(self._settled, str(self.request.key), outcome)

    def _settled(self, key: str, outcome: Outcome) -> Outcome:
        if is_paused(outcome):
            self.node.note_pause()
        if outcome.answer.status in ("failed", "pending"):
            self.node.give_up_place()
        if outcome.answer.status != "ok" or self.tool is None:
            return outcome
        if not outcome.has_run and (kept := self.node.kept(key)) is not None:
            then, value = kept
            value = _with_replies(value, then, lambda reply: reply.model_copy(update={"tool_call_id": self._id}))
            return Outcome(outcome.answer, True, value, note=outcome.answer.message)
        if outcome.has_run and not self._is_as_recorded(outcome):
            self.node.keep(key, [self._id, outcome.value])
        return outcome

    async def make(self, permit: Permit | None) -> Any:
        assert self.tool is not None
        given = self.given
        # A tool with only a JSON schema converts nothing, so it is given what the gate made of the arguments.
        if permit is not None and (not permit.as_asked or isinstance(self.tool.args_schema, dict)):
            named = given if isinstance(given, dict) else {}
            injected = {name: value for name, value in named.items() if name not in self._offered_part(named)}
            check_unchanged(permit, lambda allowed: self._judged(injected | allowed))
            given = injected | permit.args
        tool = self.tool.model_copy(update={"handle_tool_error": False, "handle_validation_error": False})
        if self.context is None:
            return await tool.arun(given, *self.positional, **self.options)
        return await on_thread(self.context.copy().run, partial(tool.run, given, *self.positional, **self.options))

    def result(self, value: Any) -> Any:
        if isinstance(value, Command):
            return {COMMAND: {"graph": value.graph, "goto": value.goto, "update": value.update}}
        content = value.content if isinstance(value, BaseMessage) else value
        with suppress(ValueError, TypeError, RecursionError):
            if isinstance(value, BaseMessage) and isinstance(parsed := json.loads(content), dict | list):  # type: ignore[arg-type]
                content = parsed
        return {"error": content} if isinstance(value, ToolMessage) and value.status == "error" else content

    def ending(self, error: BaseException) -> Ending:
        if isinstance(error, GraphInterrupt):
            return "unmade"
        is_unread = self.is_invalid and isinstance(error, ValidationError)
        is_refusal = isinstance(error, ToolException) and is_deliberate(error)
        return "refused" if is_unread or is_refusal else super().ending(error)

    def waits(self, outcome: Outcome) -> bool:
        """A resume decides nothing: it only has Remit asked again. Outside a graph there is nothing to pause."""
        if waits := is_paused(outcome) and self.node.can_pause:
            interrupt(pause(self.session, self.request, outcome))
        return waits

    def output(self, outcome: Outcome) -> Any:
        if (message := self._handled(outcome.error) or failure(outcome)) is not None:
            return self._message(message, status="error")
        value = outcome.value if outcome.has_run else outcome.answer.result
        if not outcome.has_run and isinstance(value, dict) and COMMAND in value:
            return Command(**value[COMMAND])
        if outcome.has_run and not outcome.note:
            return value
        if not isinstance(value, Command | ToolMessage):
            return self._message(with_note(outcome, value))

        def noted(reply: ToolMessage) -> ToolMessage:
            return reply.model_copy(update={"content": _text(with_note(outcome, self.result(reply)))})

        return _with_replies(value, self._id, noted)

    def _is_as_recorded(self, outcome: Outcome) -> bool:
        value, recorded = outcome.value, self._message(outcome.answer.result)
        if isinstance(value, ToolMessage) and isinstance(recorded, ToolMessage):
            return value.artifact is None and value.content == recorded.content
        return type(value) is type(recorded) and repr(value) == repr(recorded)

    def _message(self, content: Any, status: str = "success") -> Any:
        if self._id is None:
            return content
        return ToolMessage(_text(content), tool_call_id=self._id, name=self.offered.name, status=status)

    def _handled(self, error: Exception | None) -> Any:
        """As the tool's own settings would have, had the error not been needed first."""
        handler: Any = None
        if isinstance(error, ToolException):
            handler = self.offered.handle_tool_error
        elif isinstance(error, ValidationError):
            handler = self.offered.handle_validation_error
        return handler(error) if callable(handler) else str(error) or "error" if handler is True else handler or None

    def _offered_part(self, values: dict[str, Any]) -> JsonObject:
        is_all = isinstance(self.offered.args_schema, dict)
        return {name: value for name, value in values.items() if is_all or name in self._schema["properties"]}

    def _judged(self, given: dict[str, Any]) -> Json:
        parsed = self.tool._parse_input(dict(given), self._id) if self.tool else given
        assert isinstance(parsed, dict)
        return as_judged(self.session, self._offered_part(parsed), self._schema)


def _with_replies(value: Any, call_id: str | None, change: Callable[[ToolMessage], ToolMessage]) -> Any:
    """A tool's result, with a change to each message in it that answers that call."""
    if isinstance(value, Command) and isinstance(value.update, dict):
        lists = {name: items for name, items in value.update.items() if isinstance(items, list)}
        changed = {name: [_with_replies(item, call_id, change) for item in items] for name, items in lists.items()}
        return replace(value, update=value.update | changed)
    return change(value) if isinstance(value, ToolMessage) and value.tool_call_id == call_id else value


def _text(content: Any) -> str:
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str)
