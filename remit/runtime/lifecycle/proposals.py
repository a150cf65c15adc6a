"""Opening and closing proposals, and telling when two are one."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from remit.gate import with_defaults
from remit.gate.arguments import as_read
from remit.ledger import operations, turns
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import JsonObject, digest
from remit.model.contract import Contract
from remit.model.decisions import Call, Done, Proposal
from remit.model.progress import PendingProposal
from remit.model.steps import Repeat
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback, Turn
from remit.runtime.core.transaction import RunTransaction, find_run

REPEATED = Feedback(
    status="dropped", message="Not made: the same call came earlier in this reply. That call's answer holds."
)
PREMATURE = Feedback(status="dropped", message="Not done: an earlier call in this reply did not succeed. Read why.")


def open_proposal(
    tx: RunTransaction, proposal: Proposal, *, turn: int | None = None, closing: bool = False, by: str | None = None
) -> PendingProposal:
    pending = tx.progress.turns.open(proposal, turn, closing)
    by = by or ("remit" if closing else tx.run.executor)
    tx.record(events.Proposed(serial=pending.serial, by=by, proposal=proposal))
    return pending


def close_proposal(tx: RunTransaction, feedback: Feedback | None = None) -> None:
    """Tells the executor how it went."""
    pending = tx.progress.turns.close()
    if pending is None or pending.turn is None:
        return
    told = feedback or pending.feedback or Feedback(status="dropped")
    if pending.edited_by:
        told = told.model_copy(update={"message": f"{pending.edited_by}. {told.message}".strip()})
    turns.tell(tx.db, tx.run.id, pending.turn, told)


def drop_repeats(tx: RunTransaction, first_turn: int, proposals: Sequence[Proposal]) -> None:
    """Within one reply of a model. A later repeat is asked about; see `standing_duplicate`."""
    seen: dict[str, int] = {}
    for number, call in enumerate(proposals, first_turn):
        effect, is_effect = identity(tx.contract, call)
        if is_effect and seen.setdefault(effect, number) != number:
            turns.tell(tx.db, tx.run.id, number, REPEATED)
            tx.record(events.RepeatDropped(turn=number, repeats=seen[effect]))


def drop_if_premature(tx: RunTransaction, done: Turn) -> bool:
    """A model that finishes in the same reply as its calls has not seen how they went."""
    if not isinstance(done.proposal, Done):
        return False
    before = [turn for turn in turns.after(tx.db, tx.run.id, done.batch - 1) if turn.number < done.number]
    if all(turn.feedback == REPEATED or (turn.feedback and turn.feedback.status == "ok") for turn in before):
        return False

    turns.tell(tx.db, tx.run.id, done.number, PREMATURE)
    return True


def standing_duplicate(tx: RunTransaction, tool: ToolSpec, args: JsonObject, line: Sequence[Run]) -> Operation | None:
    """This very call, where it stands already and a person must say that it is meant again.

    `line` is the run and then its ancestors. Steps may repeat steps, but not because a step is being tried again.
    """

    def same_below(run: Run) -> Iterator[Operation]:
        read, made = with_defaults(tool, args), operations.standing_calls(tx.db, run, tool.name)
        return filter(None, (operations.get(tx.db, id) for id, theirs in made if with_defaults(tool, theirs) == read))

    by_agent = tx.progress.turns.pending is not None and tx.progress.turns.pending.turn is not None
    found: list[Operation] = []
    if tool.irreversible and (by_agent or tx.progress.place.has_children):
        found += (one for one in same_below(tx.run) if by_agent or one.turn is not None)
    for child, parent in pairwise(line):
        if child.round > 1:
            found += (one for one in same_below(parent) if _is_of_earlier_round(tx, one, child, parent))
    return next(iter(found), None)


def _is_of_earlier_round(tx: RunTransaction, effect: Operation, child: Run, parent: Run) -> bool:
    """Whether it is the work of an earlier round of the child's step. A `Repeat` means those that completed."""
    if (sibling_id := parent.child_above(effect.run_id)) is None:
        return False  # the parent's own, from another step
    sibling = find_run(tx.db, sibling_id)
    is_meant = isinstance(tx.deps.contract(parent.edition).steps[child.position - 1], Repeat) and sibling.succeeded
    # One that completed is kept for the new round, and takes its number.
    is_earlier = sibling.round < child.round or effect.created_at < child.created_at
    return sibling.position == child.position and is_earlier and not is_meant


def what_stands(effect: Operation) -> str:
    at = datetime.fromtimestamp(effect.sent_at or effect.created_at, UTC)
    stands = "That effect stands" + ("." if effect.reversible else ", and can't be undone.")
    when = f"on {at:%d %b %Y at %H:%M:%S} UTC"
    return f"Run {effect.run_id} already made this same call {when}, as operation {effect.id}. {stands}"


def identity(contract: Contract, proposal: Proposal) -> tuple[str, bool]:
    """Two spellings of one call are one call. Also, whether it is an effect."""
    if isinstance(proposal, Call) and (tool := contract.tools.get(proposal.tool)):
        args = as_read(tool, proposal.args)
        if args is not None:  # otherwise it is queued as it is, and the gate says what is wrong with it
            return digest([tool.name, args]), tool.kind == "effect"
    return digest(proposal.model_dump_json()), False
