"""What stops a call even where the contract permits it."""

from collections.abc import Sequence

from remit.gate import with_defaults
from remit.ledger import operations, requests, suspensions
from remit.model.base import JsonObject
from remit.model.progress import Trouble
from remit.model.tools import ToolSpec
from remit.runtime.core import authority
from remit.runtime.core.attempt import Sight
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.step_order import Checkpoint
from remit.runtime.lifecycle import conditions, staleness


def obstacle_to(
    edit: Edit,
    tool: ToolSpec,
    args: JsonObject,
    sights: Sequence[Sight],
    checkpoint: Checkpoint | None,
    doubt: str | None,
) -> Trouble | None:
    """`sights` are of the run, and then each ancestor."""
    conflict = next(filter(None, map(conditions.conflict, sights)), None)
    if tool.kind != "effect":
        return conflict
    if doubt is not None:
        return Trouble(cause="denied action", reason=doubt)
    suspension = suspensions.covering(edit.db, (sight.run.spec for sight in sights), tool.name)
    if suspension is not None:
        return Trouble(cause="suspended", reason=str(suspension))
    return (
        authority.lost(edit.services.settings, [(sight.run, sight.contract) for sight in sights])
        or (checkpoint.denial if checkpoint and checkpoint.is_certain else None)
        or _doubted_twin(edit, tool, args, sights[-1])
        or conflict
        or staleness.stale_state(sights[0], edit.progress)
        or _stale_guard(edit, sights[0])
        or next(filter(None, (_stale_above(edit, sight, sights) for sight in sights[1:])), None)
        or conditions.broken_invariant(sights)
    )


def _stale_guard(edit: Edit, sight: Sight) -> Trouble | None:
    guard = staleness.step_guard(edit.contract, edit.progress)
    reason = guard and conditions.fault(sight, guard)
    return Trouble(cause="stale state", reason=f"{reason}, though it held when its step began") if reason else None


def _stale_above(edit: Edit, sight: Sight, line: Sequence[Sight]) -> Trouble | None:
    """What an ancestor began its present step on holds until an effect of that step has ended it."""
    progress = sight.run.progress
    for premise in staleness.premises(sight.contract, progress):
        if (reason := conditions.fault(sight, premise)) is None:
            continue
        others = (one for one in operations.effects_below(edit.db, sight.run) if one.id != edit.progress.operation)
        since = (one for one in others if (one.sent_at or 0) >= (progress.step_began or 0))
        changes = {name for one in since for name in staleness.changes_of(pinned_tool(edit.services, edit.db, one))}
        is_own_doing = staleness.may_change(sight, premise, changes, edit.services.project.readings)
        if is_own_doing and premise in sight.contract.preconditions:
            is_own_doing = staleness.is_meant_to_end(sight, premise, changes, (one.contract for one in line))
        if not is_own_doing:
            return Trouble(cause="stale state", reason=f"in `{sight.run.spec}`, {reason}, though it held before")
    return None


def _doubted_twin(edit: Edit, tool: ToolSpec, args: JsonObject, root: Sight) -> Trouble | None:
    """A step that is tried again has a new run, which must not repeat what the last one may have done."""
    for asked in requests.open_below(edit.db, root.run) if edit.run.parent_id else ():
        same = (asked.kind, asked.tool) == ("unknown-outcome", tool.name)
        if same and asked.run_id != edit.run.id and with_defaults(tool, asked.args) == with_defaults(tool, args):
            reason = f"nobody knows yet whether run {asked.run_id} made this very call; see {asked.id}"
            return Trouble(cause="conflict", reason=reason)
    return None
