"""The tools that a model is offered, and what its calls of them propose."""

import json
from collections.abc import Callable, Sequence

from pydantic_ai import ModelResponse, ToolCallPart, ToolDefinition

from remit.executors.failure import UnusableReply
from remit.executors.parameters import UNFIT_IN_TOOL, Aliases, Parameters
from remit.executors.prompt import CONTROLS
from remit.executors.replies import check_no_written_call
from remit.model.base import Json, JsonObject, read_json
from remit.model.contract import Result
from remit.model.decisions import Abstain, Ask, Call, Done, Proposal
from remit.model.results import parameters_for
from remit.model.tools import ToolSpec
from remit.model.turns import ModelUse
from remit.tools.results import as_json

_CONTROL_OF = {"ask": "ask", "abstain": "abstain", "done": "finish"}  # by the proposal's kind


class Offer:
    """Providers accept only short, plain names, so a tool or an argument may be offered under another."""

    def __init__(self, tools: Sequence[ToolSpec], giving: Sequence[Result] = ()) -> None:
        self._giving = giving
        self._tools = tools
        self._aliases = Aliases((tool.name for tool in tools), UNFIT_IN_TOOL)
        self._parameters = {tool.name: Parameters(tool.parameters) for tool in tools}
        self.controls = {control: self._aliases.unused(f"remit_{control}") for control in CONTROLS}

    def definitions(self) -> list[ToolDefinition]:
        # Never strict: that mode rewrites a schema, and the gate checks the real one anyway.
        offered = [
            (self._aliases.of[tool.name], _description(tool), self._parameters[tool.name].schema)
            for tool in self._tools
        ]
        offered += [
            (self.controls[control], description, self._takes(control)) for control, description in CONTROLS.items()
        ]
        return [
            ToolDefinition(name=name, description=description, parameters_json_schema=schema, strict=False)
            for name, description, schema in offered
        ]

    def _takes(self, control: str) -> JsonObject:
        more = parameters_for(self._giving, all_due=True) if control == "finish" else {}
        properties = {"text": {"type": "string"}, **more}
        return {"type": "object", "properties": properties, "required": ["text", "results"] if more else ["text"]}

    def proposals(self, response: ModelResponse, use: ModelUse) -> tuple[Proposal, ...]:
        """Of a whole reply. Raises UnusableReply where it would be wrong to take it for "done"."""
        proposals = tuple(self._proposal(call, use) for call in response.tool_calls)
        proposals = proposals or (Done(text=as_json((response.text or "").strip())),)
        if any(isinstance(proposal, Done) for proposal in proposals):
            check_no_written_call(response, use, [*self._aliases.of, *self._aliases.real, *self.controls.values()])
        return proposals

    def _proposal(self, call: ToolCallPart, use: ModelUse) -> Proposal:
        tool = self._aliases.real.get(call.tool_name, call.tool_name)
        if tool in self._parameters:
            return Call(tool=tool, args=arguments(call, self._parameters[tool].real))
        args = arguments(call)
        if tool == self.controls["ask"]:
            return Ask(text=_text(args) or "The model needs more information, but didn't say what.")
        if tool == self.controls["abstain"]:
            return Abstain(text=_text(args) or "The model gave no reason.")
        if tool != self.controls["finish"]:
            return Call(tool=as_json(tool[:200]), args=args)
        if isinstance(args, str):
            raise UnusableReply(f"called {tool} with broken arguments", use)
        named = args if isinstance(args, dict) else {}
        return Done(text=_text(args), results=named.get("results", {}), sources=named.get("sources"))

    def as_called(self, proposal: Proposal) -> tuple[str, Json]:
        """The name and arguments that would have proposed it."""
        if not isinstance(proposal, Call):
            return self.controls[_CONTROL_OF[proposal.kind]], proposal.model_dump(exclude={"kind"})
        if proposal.tool not in self._parameters:
            return self._aliases.fit(proposal.tool), proposal.args
        return self._aliases.of[proposal.tool], self._parameters[proposal.tool].as_offered(proposal.args)


def arguments(call: ToolCallPart, rename: Callable[[Json], Json] = lambda args: args) -> Json:
    """Arguments that are broken or can't be recorded stay text, which no tool accepts. None is repaired.

    A whole number that a double can't hold becomes its digits, as it does in a tool's result.
    """
    written = call.args if isinstance(call.args, str) else json.dumps(call.args or {})
    try:
        read_json(whole := written.strip().encode() or b"{}")  # refuses a key that is given twice
        args = json.loads(whole, parse_int=lambda digits: as_json(int(digits)))
        if as_json(args) == args:
            return rename(args)
    except (ValueError, RecursionError):
        pass
    return as_json(written)


def _text(args: Json) -> str:
    if isinstance(args, dict):
        args = args.get("text", args or "")
    return args.strip() if isinstance(args, str) else json.dumps(args)


def _description(tool: ToolSpec) -> str:
    kind = "Only reads" if tool.kind == "read" else "Irreversible" if tool.irreversible else "An effect"
    return f"{tool.description} ({kind}.)".strip()
