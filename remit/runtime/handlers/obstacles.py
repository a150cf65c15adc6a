"""What stops a call even where the contract permits it."""

from collections.abc import Sequence

from remit.gate import with_defaults
from remit.ledger import operations, requests
from remit.model.base import JsonObject
from remit.model.failure import RunFailure
from remit.model.tools import ToolSpec
from remit.runtime.core import authority
from remit.runtime.core.attempt import FactSnapshot
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.step_order import Checkpoint
from remit.runtime.lifecycle import conditions, staleness, suspended


def obstacle_to(
    tx: RunTransaction,
    tool: ToolSpec,
    args: JsonObject,
    snapshots: Sequence[FactSnapshot],
    checkpoint: Checkpoint | None,
    unsafe: str | None,
) -> RunFailure | None:
    """`snapshots` are of the run, and then of all that binds it. `unsafe` is why it can't be leased or filled in."""
    bound = snapshots[: tx.cleaning]  # a clean-up goes on whatever has become of the run that it is for
    conflict = next(filter(None, map(conditions.conflict, bound)), None)
    if tool.kind != "effect":
        return conflict
    ancestors = [snapshot for snapshot in bound[1:] if not snapshot.contract.is_rules]
    if unsafe is not None:
        return RunFailure(cause="denied action", reason=unsafe)
    if suspension := suspended.covering(tx, tool.name):
        return suspended.failure_for(tx, str(suspension))
    return (
        (authority.lost(tx.deps.settings, tx.lineage) if tx.cleaning is None else None)
        or (checkpoint.denial if checkpoint and checkpoint.is_certain else None)
        or _doubted_duplicate(tx, tool, args, snapshots[-1])
        or conflict
        or (staleness.stale_state(bound[0], tx.progress) if bound else None)
        or _stale_guard(tx, snapshots[0])
        or next(filter(None, (_stale_above(tx, snapshot, snapshots) for snapshot in ancestors)), None)
        or conditions.broken_invariant(bound)
    )


def _stale_guard(tx: RunTransaction, snapshot: FactSnapshot) -> RunFailure | None:
    faults = (conditions.fault(snapshot, guard) for guard in staleness.step_guards(tx.contract, tx.progress))
    reason = next(filter(None, faults), None)
    return RunFailure(cause="stale state", reason=f"{reason}, though it held when its step began") if reason else None


def _stale_above(tx: RunTransaction, snapshot: FactSnapshot, line: Sequence[FactSnapshot]) -> RunFailure | None:
    """What an ancestor began its present step on holds until an effect of that step has ended it."""
    progress = snapshot.run.progress
    for premise in staleness.premises(snapshot.contract, progress):
        if (reason := conditions.fault(snapshot, premise)) is None:
            continue
        began, own = progress.place.step_began or 0, tx.progress.sending.operation
        since = operations.sorts_sent_since(tx.db, snapshot.run, began, but=own)
        changes = {name for one in since for name in staleness.changes_of(pinned_tool(tx.deps, one))}
        is_own_doing = staleness.may_change(snapshot, premise, changes, tx.deps.project.readings)
        if is_own_doing and premise in snapshot.contract.preconditions:
            is_own_doing = staleness.is_meant_to_end(snapshot, premise, changes, (one.contract for one in line))
        if not is_own_doing:
            return RunFailure(cause="stale state", reason=f"in `{snapshot.run.spec}`, {reason}, though it held before")
    return None


def _doubted_duplicate(tx: RunTransaction, tool: ToolSpec, args: JsonObject, root: FactSnapshot) -> RunFailure | None:
    """A step that is tried again has a new run, which must not repeat what the last one may have done."""
    for asked in requests.outcomes_in_doubt(tx.db, root.run, tool.name) if tx.run.parent_id else ():
        if asked.run_id != tx.run.id and with_defaults(tool, asked.args) == with_defaults(tool, args):
            reason = f"nobody knows yet whether run {asked.run_id} made this very call; see {asked.id}"
            return RunFailure(cause="conflict", reason=reason)
    return None
