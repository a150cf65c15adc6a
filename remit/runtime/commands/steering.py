"""What can be done to a run from outside: cancel it, correct its inputs, or submit its next proposal."""

from collections.abc import Mapping

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.ledger import requests, turns, wakeups
from remit.model.base import Json
from remit.model.decisions import Proposal
from remit.model.progress import Actor
from remit.model.turns import Turn
from remit.runtime.core.dependencies import Services
from remit.runtime.core.transaction import Edit, editing
from remit.runtime.handlers.repeats import identity
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.children import stop_descendants

MOST_QUEUED = 20
LARGEST_PROPOSAL = 1_000_000  # characters


def cancel(services: Services, run_id: str, actor: Actor, *, undo: bool = False) -> list[str]:
    """Returns the runs to wake. From this commit on, none of them can claim an effect."""
    with editing(services, run_id) as edit:
        if edit.run.ended:
            if undo and edit.run.exit != "cancelled":
                raise NotAllowed(f"the run `{run_id}` has ended, so nothing can be undone through it")
            return []
        edit.run.cancel = "undo" if undo or edit.run.cancel == "undo" else "stop"
        edit.record("cancel", person=actor, undo=undo)
        _void_approvals(edit, "the run was cancelled")
        wakeups.add(edit.db, run_id)
        return [run_id, *stop_descendants(edit)]


def amend(services: Services, run_id: str, actor: Actor, given: Mapping[str, Json]) -> list[str]:
    if not given:
        raise UsageError("there is nothing to amend", help="give at least one -i NAME=VALUE")
    with editing(services, run_id) as edit:
        run, progress = edit.run, edit.progress
        if run.ended or run.cancel or progress.ending or progress.cancelled:
            raise NotAllowed(f"the run `{run_id}` has ended or is ending, and can't be amended")
        if run.parent_id is not None:
            raise NotAllowed(f"the inputs of `{run_id}` come from its parent", help=f"amend `{run.root_id}`")
        inputs = parse_inputs(edit.contract, {**run.inputs, **given})
        changed = {name for name, value in inputs.items() if name not in run.inputs or run.inputs[name] != value}
        if not changed:
            return []
        # A precondition was spent on the old inputs; on new ones it must hold again.
        progress.spent = [
            index
            for index in progress.spent
            if all(changed.isdisjoint(part.inputs) for part in edit.contract.preconditions[index].expressions)
        ]
        progress.ended = [index for index in progress.ended if index in progress.spent]
        run.inputs, run.revision = inputs, run.revision + 1
        _involve(edit, actor)
        edit.record("amend", person=actor, inputs=inputs)
        _void_approvals(edit, "the run's inputs were amended")
        wakeups.add(edit.db, run_id)
        return [run_id, *stop_descendants(edit)]


def submit(services: Services, run_id: str, actor: Actor, proposal: Proposal) -> int:
    """Queues a person's or outside agent's proposal and returns its turn.

    An effect that was submitted before, and is pending or has happened, is not queued again: its own turn is returned.
    """
    if len(proposal.model_dump_json()) > LARGEST_PROPOSAL:
        raise UsageError(f"a proposal is at most {LARGEST_PROPOSAL:,} characters")
    with editing(services, run_id) as edit:
        if edit.run.executor not in ("human", "mcp"):
            raise NotAllowed(f"the run `{run_id}` has the executor `{edit.run.executor}`, and takes no proposals")
        key, is_effect = identity(edit.contract, proposal)
        earlier = turns.latest_with_key(edit.db, run_id, key)
        if earlier and stands_for_repeats(earlier, is_effect):
            return earlier.number
        if edit.run.ended or edit.progress.ending:
            raise NotAllowed(f"the run `{run_id}` has ended")
        if turns.count(edit.db, run_id) - edit.progress.turn >= MOST_QUEUED:
            raise NotAllowed(f"{MOST_QUEUED} proposals are waiting already", help="wait for their answers")
        number = turns.enqueue(edit.db, run_id, [proposal], key)
        _involve(edit, actor)
        edit.record("submitted", person=actor, turn=number)
        wakeups.add(edit.db, run_id)
        return number


def stands_for_repeats(earlier: Turn, is_effect: bool) -> bool:
    return earlier.feedback is None or (is_effect and earlier.feedback.status in ("ok", "unknown"))


def _involve(edit: Edit, actor: Actor) -> None:
    if actor.name not in edit.progress.involved:
        edit.progress.involved.append(actor.name)


def _void_approvals(edit: Edit, why: str) -> None:
    for request in requests.of_run(edit.db, edit.run.id):
        if request.status == "open" and request.kind in ("approval", "judgement"):
            close(edit, request, "void", why)
