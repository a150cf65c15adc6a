"""Finding the tool behind an operation, as its contract pinned it."""

from remit.ledger import Db
from remit.ledger.operations import Operation
from remit.model.tools import Recovery, ToolSpec
from remit.runtime.edit import Edit
from remit.runtime.services import Services
from remit.tools import Sender


def pinned_tool(services: Services, db: Db, operation: Operation) -> ToolSpec:
    return services.contract(db, operation.edition).tools[operation.tool]


def recovery_of(edit: Edit, operation: Operation) -> Recovery:
    return recovery_in(pinned_tool(edit.services, edit.db, operation), operation)


def recovery_in(pinned: ToolSpec, operation: Operation) -> Recovery:
    return pinned.undo if operation.kind == "undo" and pinned.undo else pinned.recovery


def sender_for(services: Services, pinned: ToolSpec, operation: Operation) -> Sender | None:
    """None when this worker's tool is not the one that the contract was compiled against. Its wording may differ."""
    tool = services.tools.get(pinned.name)
    if tool is None or vars(tool.spec) | {"description": ""} != vars(pinned) | {"description": ""}:
        return None
    return tool.undoer if operation.kind == "undo" else tool
