"""An agent's own tools. Remit knows their schemas and what remit.yaml declares of them, and the agent calls them."""

import asyncio
import sys
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import tzinfo
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple

from remit.errors import Refused
from remit.expressions.usage import Usage
from remit.gate import with_defaults
from remit.language.mistakes import one_of
from remit.model.base import Json, JsonObject
from remit.model.session import CallReport
from remit.model.tools import ToolSpec
from remit.tools.agent_frameworks import KINDS, AgentFunction, functions_of
from remit.tools.answers import Answer, ServerError, require_commit
from remit.tools.config import RemoteEffect, ToolSource
from remit.tools.context import NO_RUN, Origin
from remit.tools.modules import load_module
from remit.tools.remote import Listed, Offer
from remit.tools.remote_call import Attempt, Operation, is_refusal
from remit.tools.secrets import scrub, scrub_result
from remit.tools.toolbox import Sender, ServerTool, Tool, Toolbox, ToolError
from remit.tools.watch import Watch

LONGEST_ERROR = 2000
CONTEXT_HELP = "give Remit a tool of its own for this, under `- python:`"


class Outcome(NamedTuple):
    outcome: Literal["committed", "refused", "unknown"]
    result: Json = None
    error: str | None = None


@dataclass(frozen=True)
class AgentTool(ServerTool):
    """Remit itself calls one only for a fact, a lookup or an undo, and then it must take no context."""

    spec: ToolSpec
    function: AgentFunction
    declared: RemoteEffect
    _remote: Tool
    unpaged = None

    @property
    def undoer(self) -> Sender | None:
        return self._remote.undoer

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        refused: Future[Json] = Future()
        refused.set_exception(Refused(f"`{self.spec.name}` is an agent's own tool, so only a session can call it"))
        return refused

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        return self._remote.lookup(args, operation_id, result, origin)

    def read_whole(self, args: JsonObject, usage: Usage) -> Future[Json]:
        assert isinstance(self._remote, ServerTool)
        return self._remote.read_whole(args, usage)


def agent_tools(source: ToolSource, root: Path, watch: Watch, zone: tzinfo, others: Mapping[str, Tool]) -> list[Tool]:
    """A lookup or an undo may also name one of the `others`."""
    assert source.agent is not None
    found = _functions(source.agent, root, watch)
    functions = {function.name: function for function in found}
    for key, names in (("reads", source.reads), ("effects", source.effects), ("only", source.only or ())):
        for name in (name for name in names if name not in functions):
            raise ToolError(f"`{key}` names `{name}`, which `{source.agent}` doesn't have", one_of(name, functions))
    helpers = list(_helpers(source.effects))
    for name, where in helpers:
        if name in functions and functions[name].call is None:
            raise ToolError(f"{where} calls `{name}`, which needs its agent's context", CONTEXT_HELP)
    listed = [Listed(function.name, partial(_operation, function)) for function in found]
    borrowed = (others[name] for name in dict(helpers) if name in others and name not in functions)
    listed += [Listed(tool.spec.name, partial(_borrowed, tool), tool.spec.kind == "read") for tool in borrowed]
    own = functions if source.only is None else source.only
    remote, _ = Offer(source.model_copy(update={"only": tuple(own)}), listed, zone).tools()
    return [
        AgentTool(
            tool.spec.model_copy(update={"in_agent": True}),
            functions[tool.spec.name],
            source.effects.get(tool.spec.name, RemoteEffect()),
            tool,
        )
        for tool in remote
    ]


def filled_in(tools: Toolbox, name: str) -> str | None:
    """The argument that takes the operation's id, whatever the agent gave for it."""
    tool = tools.loaded.get(name)
    return tool.declared.operation_id if isinstance(tool, AgentTool) else None


def outcome_of(tools: Toolbox, pinned: ToolSpec, args: Json, report: CallReport, zone: tzinfo) -> Outcome:
    """What an agent says of its call, read by what remit.yaml declares."""
    tool, error = tools.loaded.get(pinned.name), report.error or ""
    declared = tool.declared if isinstance(tool, AgentTool) else RemoteEffect()
    if report.outcome == "returned":
        result = scrub_result(report.result)
        try:
            if pinned.kind == "effect":
                require_commit(result, declared.committed_when, zone=zone)
            return Outcome("committed", result)
        except ServerError as failure:
            error = str(failure)
    error = scrub(error)[:LONGEST_ERROR]
    is_refused = report.outcome in ("refused", "unmade") or is_refusal(
        declared, error, with_defaults(pinned, args), zone
    )
    return Outcome("refused" if is_refused and report.ended else "unknown", error=error)


def _functions(reference: str, root: Path, watch: Watch) -> list[AgentFunction]:
    name, _, attribute = reference.partition(":")
    module = _imported(name, root) or load_module(name, root, watch)
    if not hasattr(module, attribute):
        public = (known for known in vars(module) if not known.startswith("_"))
        raise ToolError(f"`{name}` has nothing named `{attribute}`", one_of(attribute, public))
    try:
        functions = list(functions_of(getattr(module, attribute)))
    except ToolError:
        raise
    except Exception as error:  # a toolset is anybody's code
        raise ToolError(f"listing the tools of `{reference}` raised {type(error).__name__}: {error}") from error
    if not functions:
        raise ToolError(f"`{reference}` has no tools", f"name {KINDS}")
    return functions


def _imported(name: str, root: Path) -> ModuleType | None:
    """In the agent's own process the module is there already, and must not be run a second time."""
    file = (root / (name if name.endswith(".py") else f"{name}.py")).resolve()
    modules = (sys.modules.get(known) for known in (file.stem, "__main__"))
    return next((one for one in modules if Path(getattr(one, "__file__", None) or "").resolve() == file), None)


def _helpers(effects: Mapping[str, RemoteEffect]) -> Iterable[tuple[str, str]]:
    for name, effect in effects.items():
        undo = effect.undo
        calls = {"the lookup": effect.lookup, "the undo": undo, "the lookup of the undo": undo and undo.lookup}
        yield from ((other.call, f"{what} of `{name}`") for what, other in calls.items() if other)


def _operation(function: AgentFunction) -> Operation:
    async def call(attempt: Attempt) -> Answer:
        if function.call is None:
            raise Refused(f"`{function.name}` needs its agent's context")
        return Answer(await function.call(attempt.args))

    return Operation(function.name, function.description, function.parameters, function.returns, call)


def _borrowed(tool: Tool) -> Operation:
    async def call(attempt: Attempt) -> Answer:
        return Answer(await asyncio.wrap_future(tool.send(attempt.args, attempt.operation_id or "")))

    return Operation(tool.spec.name, tool.spec.description, tool.spec.parameters, tool.spec.returns, call)
