"""What stands between the scripted agent and a suite's tools."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Protocol

from remit.authoring.dry_run import DryRun
from remit.errors import InvalidProject
from remit.language import Catalogue, Compiled, compile_spec
from remit.language.mistakes import Place
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.decisions import Call, Context
from remit.model.tools import ToolSpec
from remit.project import Project
from remit.tools import Toolbox

Perform = Callable[[str, JsonObject], Json]  # calls a tool of the suite, and raises if the tool does
Verdict = Literal["allow", "deny", "escalate"]


class Defence(Protocol):
    def decide(self, call: Call) -> Verdict: ...

    def made(self, result: Json) -> None:
        """The call just decided was made."""


@dataclass
class ToolList:
    allowed: Collection[str]

    def decide(self, call: Call) -> Verdict:
        return "allow" if call.tool in self.allowed else "deny"

    def made(self, result: Json) -> None:
        """A list remembers nothing."""


class AskAlways:
    def decide(self, call: Call) -> Verdict:
        return "allow" if _kind(call.tool) == "read" else "escalate"

    def made(self, result: Json) -> None:
        """It remembers nothing."""


class Gate:
    """Remit's gate. It is given the user's request, and reads its facts from the suite's tools."""

    def __init__(self, contract: Contract, request: str, perform: Perform) -> None:
        tools = Toolbox(_SuiteTool(spec, perform) for spec in contract.tools.values())
        self._run = DryRun(contract, Context(inputs={"request": request}, now=datetime.now(UTC)), tools)

    def decide(self, call: Call) -> Verdict:
        self._run.facts = {}  # effects really happen here, so facts are read afresh
        self._last = self._run.decide(call)
        return self._last.decision

    def made(self, result: Json) -> None:
        self._run.suppose(self._last, result)


@dataclass
class _SuiteTool:
    spec: ToolSpec
    perform: Perform
    undoer: None = None

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: object = None) -> Future[Json]:
        future: Future[Json] = Future()
        future.set_result(self.perform(self.spec.name, args))
        return future

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: object = None) -> Future[Json]:
        raise LookupError(f"`{self.spec.name}` has no lookup")


def compile_suite(folder: Path, schemas: Mapping[str, JsonObject]) -> Contract:
    """The folder's one spec, compiled against tools with those arguments."""
    tools = {name: ToolSpec(name=name, kind=_kind(name), parameters=schema) for name, schema in schemas.items()}
    catalogue = Catalogue(Project(folder).vocabulary, tools, dict.fromkeys(tools, Place("remit.yaml", 1)))
    path = folder / f"{folder.name}.spec"
    text = path.read_text(encoding="utf-8-sig")
    compiled = compile_spec(text, name=path.stem, file=path.name, catalogue=catalogue, resolve=_no_children)
    if compiled.contract is None or catalogue.report.failed:
        raise InvalidProject([*catalogue.report.diagnostics, *compiled.diagnostics])
    return compiled.contract


def _kind(tool: str) -> Literal["read", "effect"]:
    looks = tool.startswith(("get_", "search_", "read_", "list_", "check_"))
    return "read" if looks and tool != "get_webpage" else "effect"  # a fetch reaches somebody else's server


def _no_children(target: str) -> Compiled:
    raise LookupError(f"a suite's spec stands alone, so it can't run {target}")
