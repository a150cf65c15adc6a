"""The tools that a model is offered, and what its calls of them propose."""

import json
import re
from collections.abc import Sequence

from pydantic_ai import ModelResponse, ToolCallPart, ToolDefinition

from remit.executors.prompt import CONTROLS
from remit.model.base import Json
from remit.model.decisions import Abstain, Ask, Call, Done, Proposal
from remit.model.tools import ToolSpec
from remit.tools.results import as_json

LONGEST_NAME = 64
_UNFIT = re.compile(r"[^A-Za-z0-9_-]")
_CONTROL_OF = {"ask": "ask", "abstain": "abstain", "done": "finish"}  # by the proposal's kind


class Offer:
    """Providers accept only short, plain names, so a tool may be offered under another. No two names collide."""

    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self._tools = tools
        self._taken = {tool.name for tool in tools}
        self._aliases = {
            tool.name: tool.name if _fit(tool.name) == tool.name else self._unused(tool.name) for tool in tools
        }
        self.controls = {control: self._unused(f"remit_{control}") for control in CONTROLS}

    def _unused(self, wanted: str) -> str:
        name, count = _fit(wanted), 1
        while name in self._taken:
            count += 1
            name = f"{_fit(wanted)[: LONGEST_NAME - 6]}_{count}"
        self._taken.add(name)
        return name

    def definitions(self) -> list[ToolDefinition]:
        # Never strict: that mode rewrites a schema, and the gate checks the real one anyway.
        offered = [(self._aliases[tool.name], _description(tool), tool.parameters) for tool in self._tools]
        for control, (description, text) in CONTROLS.items():
            properties = {"text": {"type": "string", "description": text}}
            schema = {"type": "object", "properties": properties, "required": ["text"]}
            offered.append((self.controls[control], description, schema))
        return [
            ToolDefinition(name=name, description=description, parameters_json_schema=schema, strict=False)
            for name, description, schema in offered
        ]

    def proposals(self, response: ModelResponse) -> tuple[Proposal, ...]:
        if response.finish_reason == "content_filter":
            return (Abstain(text="The model, or its provider's filter, declined to answer."),)
        calls = response.tool_calls
        if not calls:
            return (Done(text=as_json((response.text or "").strip())),)
        cut_off = calls[-1] if response.finish_reason == "length" else None
        return tuple(self._proposal(call, arguments(call, whole=call is not cut_off)) for call in calls)

    def _proposal(self, call: ToolCallPart, args: Json) -> Proposal:
        if call.tool_name == self.controls["ask"]:
            return Ask(text=_text(args) or "The model needs more information, but didn't say what.")
        if call.tool_name == self.controls["abstain"]:
            return Abstain(text=_text(args) or "The model gave no reason.")
        if call.tool_name == self.controls["finish"]:
            return Done(text=_text(args))
        tool = next((name for name, alias in self._aliases.items() if alias == call.tool_name), call.tool_name)
        return Call(tool=as_json(tool[:200]), args=args)

    def as_called(self, proposal: Proposal) -> tuple[str, Json]:
        """The name and arguments that would have proposed it."""
        if isinstance(proposal, Call):
            return self._aliases.get(proposal.tool) or _fit(proposal.tool), proposal.args
        return self.controls[_CONTROL_OF[proposal.kind]], {"text": proposal.text}


def arguments(call: ToolCallPart, *, whole: bool = True) -> Json:
    """Arguments that are broken, cut off or can't be recorded stay text, which no tool accepts. None is repaired."""
    written = call.args if isinstance(call.args, str) else json.dumps(call.args or {})
    try:
        args = json.loads(written.strip() or "{}")
        if whole and as_json(args) == args:
            return args
    except (ValueError, RecursionError):
        pass
    return as_json(written)


def _text(args: Json) -> str:
    if isinstance(args, dict):
        args = args.get("text", args or "")
    return args.strip() if isinstance(args, str) else json.dumps(args)


def _fit(name: str) -> str:
    return _UNFIT.sub("_", name)[:LONGEST_NAME] or "_"


def _description(tool: ToolSpec) -> str:
    if tool.kind == "read":
        return f"{tool.description}\n(Only reads.)".strip()
    return f"{tool.description}\n(An effect{' that cannot be undone' if tool.irreversible else ''}.)".strip()
