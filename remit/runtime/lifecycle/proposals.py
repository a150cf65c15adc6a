"""Opening and closing proposals, and telling when two are one."""

from collections.abc import Sequence

from remit.gate.arguments import as_read
from remit.ledger import turns
from remit.model import events
from remit.model.base import digest
from remit.model.calls import PendingProposal
from remit.model.contract import Contract
from remit.model.decisions import Call, Done, Proposal
from remit.model.turns import Feedback, Turn
from remit.runtime.core.transaction import RunTransaction

REPEATED = Feedback(
    status="dropped", message="Not made: the same call came earlier in this reply. That call's answer holds."
)
PREMATURE = Feedback(status="dropped", message="Not done: an earlier call in this reply did not succeed. Read why.")


def open_proposal(
    tx: RunTransaction, proposal: Proposal, *, turn: int | None = None, closing: bool = False, by: str | None = None
) -> PendingProposal:
    pending = tx.progress.turns.open(proposal, turn, closing)
    by = by or ("remit" if closing or tx.progress.cleanup.is_running else tx.run.executor)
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
    """Within one reply of a model. A later repeat is asked about; see `would_repeat`."""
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


def identity(contract: Contract, proposal: Proposal) -> tuple[str, bool]:
    """Two spellings of one call are one call. Also, whether it is an effect that is not to be made twice."""
    if isinstance(proposal, Call) and (tool := contract.tools.get(proposal.tool)):
        args = as_read(tool, proposal.args)
        if args is not None:  # otherwise it is queued as it is, and the gate says what is wrong with it
            return digest([tool.name, args]), tool.kind == "effect" and not contract.is_conversation
    return digest(proposal.model_dump_json()), False
