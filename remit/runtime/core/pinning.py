"""Finding the tool behind an operation, as its contract pinned it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from remit.ledger import runs
from remit.ledger.operations import Operation
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.tools import Recovery, ToolSpec
from remit.runtime.core import changed_tools
from remit.runtime.core.changed_tools import Use
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run
from remit.tools import Sender
from remit.tools.context import NO_RUN, Origin


def pinned_tool(deps: Dependencies, operation: Operation) -> ToolSpec:
    return deps.contract(operation.edition).tool(operation.tool)


def recovery_of(tx: RunTransaction, operation: Operation) -> Recovery:
    """As pinned. It loads no tool, so a receipt can be recorded whatever state the project's files are in."""
    return recovery_in(pinned_tool(tx.deps, operation), operation)


def recovery_in(pinned: ToolSpec, operation: Operation) -> Recovery:
    return pinned.undo if operation.kind == "undo" and pinned.undo else pinned.recovery


def recovery_here(deps: Dependencies, operation: Operation) -> Recovery:
    """What this worker may rely on to send it again, or to take it not to have happened."""
    tool = deps.tools.get(operation.tool)
    now = None if tool is None else tool.spec.undo if operation.kind == "undo" else tool.spec.recovery
    return changed_tools.common_recovery(recovery_in(pinned_tool(deps, operation), operation), now)


def sender_for(deps: Dependencies, pinned: ToolSpec, operation: Operation, use: Use | None = None) -> Sender | None:
    """None when this worker's tool would not take the call as the one in the contract did."""
    tool = deps.tools.get(pinned.name)
    if tool is None or why_not_sent(deps, operation, use):
        return None
    is_undo = operation.kind == "undo"
    sender = tool.undoer if is_undo else tool
    fill = partial(changed_tools.with_new_defaults, tool.spec, pinned, use="undo" if is_undo else "lookup")
    return sender and _GivenNewDefaults(sender, fill, is_undo)


def why_not_sent(deps: Dependencies, operation: Operation, use: Use | None = None) -> str | None:
    """`use` is needed only for a lookup."""
    pinned, tools = pinned_tool(deps, operation), deps.tools
    use = use or ("undo" if operation.kind == "undo" else "call")
    if (reason := changed_tools.why_unfit(tools, pinned, use, operation.args)) or use == "lookup":
        return reason
    is_resend = operation.outcome == "unknown" and recovery_in(pinned, operation).idempotent
    if is_resend and not recovery_here(deps, operation).idempotent:
        return "it is no longer idempotent"
    if use == "undo":
        return None
    line, now = _contracts_over(deps, operation), tools.specs[pinned.name]
    reason = changed_tools.why_unguarded(now, pinned, line, deps.project.readings)
    return reason or changed_tools.why_converted_anew(tools, pinned, operation.args)


def _contracts_over(deps: Dependencies, operation: Operation) -> Iterator[Contract]:
    """Read only if they are asked for."""
    with deps.ledger.glancing() as db:
        above = runs.ancestors(db, find_run(db, operation.run_id))
    yield from map(deps.contract, [operation.edition, *(one.edition for one in above)])


@dataclass(frozen=True)
class _GivenNewDefaults:
    """An undo and a lookup are given every argument. An effect's own are sent as they were judged."""

    sender: Sender
    fill: Callable[[JsonObject], JsonObject]
    is_undo: bool

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        return self.sender.send(self.fill(args) if self.is_undo else args, operation_id, result, origin)

    def lookup(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        return self.sender.lookup(self.fill(args), operation_id, result, origin)
