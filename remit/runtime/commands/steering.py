"""What can be done to a run from outside: cancel it, correct its inputs, or submit its next proposal."""

from collections.abc import Mapping

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.ledger import requests, turns, wakeups
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.decisions import Proposal
from remit.model.people import Actor
from remit.model.turns import Turn
from remit.runtime.commands.prechecks import why_not_amend
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run, transaction
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.children import stop_descendants
from remit.runtime.lifecycle.items import differing
from remit.runtime.lifecycle.proposals import identity
from remit.runtime.lifecycle.voiding import change_of

MOST_QUEUED = 20
LARGEST_PROPOSAL = 1_000_000  # characters


def cancel(deps: Dependencies, run_id: str, actor: Actor, *, undo: bool = False) -> list[str]:
    """Returns the runs to wake. From this commit on, none of them can claim an effect."""
    with transaction(deps, run_id) as tx:
        if tx.run.ended:
            if undo and tx.run.exit != "cancelled":
                raise NotAllowed(f"the run `{run_id}` has ended, so nothing can be undone through it")
            return []
        tx.run.cancel = "undo" if undo or tx.run.cancel == "undo" else "stop"
        tx.record(events.Cancelled(person=actor, undo=undo))
        _void_approvals(tx, "the run was cancelled")
        wakeups.add(tx.db, run_id)
        return [run_id, *stop_descendants(tx)]


def amend(deps: Dependencies, run_id: str, actor: Actor, given: Mapping[str, Json]) -> list[str]:
    """Returns the runs to wake. Inputs that the run could not go on with are refused."""
    if not given:
        raise UsageError("there is nothing to amend", help="give at least one -i NAME=VALUE")
    with deps.ledger.reading() as db:
        seen = find_run(db, run_id)
    if reason := why_not_amend(deps, seen, _amended(deps, seen, given)):
        raise NotAllowed(f"the amend is refused, and the run is as it was: {reason}")
    with transaction(deps, run_id) as tx:
        run, inputs = tx.run, _amended(deps, tx.run, given)
        if run.revision != seen.revision:
            raise NotAllowed("someone else has just amended the run", help="look at its inputs, and try again")
        if not (changed := differing(run.inputs, inputs)):
            return []
        tx.progress.redo.note_amended(run.inputs, inputs, changed & run.inputs.keys())
        # If it is false now, that is not an effect's doing.
        change, preconditions = change_of(deps, run, changed), enumerate(tx.contract.preconditions)
        tx.progress.checks.stop_relying({at for at, one in preconditions if change.reaches(one.expressions)})
        run.inputs, run.revision = inputs, run.revision + 1
        tx.progress.people.involve(actor.name)
        tx.record(events.Amended(person=actor, inputs=inputs))
        _void_approvals(tx, "the run's inputs were amended")
        wakeups.add(tx.db, run_id)
        return [run_id, *stop_descendants(tx)]


def _amended(deps: Dependencies, run: Run, given: Mapping[str, Json]) -> JsonObject:
    if run.ended or run.cancel or run.progress.failures.ending or run.progress.failures.cancelled:
        help = None if run.state == "completed" else f"go on from it with `remit retry {run.root_id} -i NAME=VALUE`"
        raise NotAllowed(f"the run `{run.id}` has ended or is ending, and can't be amended", help=help)
    if run.parent_id is not None:
        raise NotAllowed(f"the inputs of `{run.id}` come from its parent", help=f"amend `{run.root_id}`")
    return parse_inputs(deps.contract(run.edition), {**run.inputs, **given})


def submit(deps: Dependencies, run_id: str, actor: Actor, proposal: Proposal) -> int:
    """Queues a person's or outside agent's proposal and returns its turn.

    An effect that was submitted before, and is pending or has happened, is not queued again: its own turn is returned.
    """
    check_size(proposal)
    with transaction(deps, run_id) as tx:
        if tx.run.executor.submitter is None or tx.run.executor.is_session:
            raise NotAllowed(f"the run `{run_id}` has the executor `{tx.run.executor}`, and takes no proposals")
        key, is_effect = identity(tx.contract, proposal)
        earlier = turns.latest_with_key(tx.db, run_id, key)
        if earlier and stands_for_repeats(earlier, is_effect):
            return earlier.number
        if tx.run.ended or tx.progress.failures.ending:
            raise NotAllowed(f"the run `{run_id}` has ended")
        if turns.count(tx.db, run_id) - tx.progress.turns.last >= MOST_QUEUED:
            raise NotAllowed(f"{MOST_QUEUED} proposals are waiting already", help="wait for their answers")
        number = turns.enqueue(tx.db, run_id, [proposal], key)
        tx.progress.people.involve(actor.name)
        tx.record(events.Submitted(person=actor, turn=number))
        wakeups.add(tx.db, run_id)
        return number


def check_size(proposal: Proposal) -> None:
    if len(proposal.model_dump_json()) > LARGEST_PROPOSAL:
        raise UsageError(f"a proposal is at most {LARGEST_PROPOSAL:,} characters")


def stands_for_repeats(earlier: Turn, is_effect: bool) -> bool:
    return earlier.feedback is None or (is_effect and earlier.feedback.status in ("ok", "unknown"))


def _void_approvals(tx: RunTransaction, why: str) -> None:
    for request in requests.of_run(tx.db, tx.run.id):
        if request.status == "open" and request.kind in ("approval", "judgement"):
            close(tx, request, "void", why)
