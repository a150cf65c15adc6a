"""Finding the tool behind an operation, as its contract pinned it."""

from remit.gate.arguments import read_alike
from remit.ledger.operations import Operation
from remit.model.base import JsonObject
from remit.model.tools import Recovery, ToolSpec
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction
from remit.tools import Sender


def pinned_tool(deps: Dependencies, operation: Operation) -> ToolSpec:
    return deps.contract(operation.edition).tools[operation.tool]


def recovery_of(tx: RunTransaction, operation: Operation) -> Recovery:
    return recovery_in(pinned_tool(tx.deps, operation), operation)


def recovery_in(pinned: ToolSpec, operation: Operation) -> Recovery:
    return pinned.undo if operation.kind == "undo" and pinned.undo else pinned.recovery


def sender_for(deps: Dependencies, pinned: ToolSpec, operation: Operation) -> Sender | None:
    """None when this worker's tool would not take the call as the one in the contract did."""
    tool = deps.tools.get(pinned.name)
    if tool is None or _declared(tool.spec) != _declared(pinned):
        return None
    if not read_alike(tool.spec, pinned, operation.args):
        return None
    return tool.undoer if operation.kind == "undo" else tool


def _declared(tool: ToolSpec) -> JsonObject:
    described = ("description", "parameters", "returns", "shows_defaults", "converts", "takes_context")
    return {name: value for name, value in vars(tool).items() if name not in described}
