"""Finding the tool behind an operation, as its contract pinned it."""

import json

from remit.gate import with_defaults
from remit.gate.arguments import as_read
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
    if tool.spec.parameters != pinned.parameters and not _read_alike(tool.spec, pinned, operation.args):
        return None
    return tool.undoer if operation.kind == "undo" else tool


def _declared(tool: ToolSpec) -> JsonObject:
    described = ("description", "parameters", "returns", "shows_defaults", "converts")
    return {name: value for name, value in vars(tool).items() if name not in described}


def _read_alike(tool: ToolSpec, pinned: ToolSpec, args: JsonObject) -> bool:
    """A schema can be spelt anew, by its service or by a later Remit, and still mean the same for this call."""
    ours, theirs = as_read(tool, args), with_defaults(pinned, args)
    return json.dumps(ours, sort_keys=True) == json.dumps(theirs, sort_keys=True)
