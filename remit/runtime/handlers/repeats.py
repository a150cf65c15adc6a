"""Telling when two proposals are one: those in one reply of a model are dropped, and a later one is asked about."""

from collections.abc import Sequence
from datetime import UTC, datetime

from remit.gate import InvalidArguments, normalise, with_defaults
from remit.ledger import operations, turns
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.base import JsonObject, digest
from remit.model.contract import Contract
from remit.model.decisions import Call, Proposal
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback, Turn
from remit.runtime.core.transaction import RunTransaction

REPEATED = Feedback(
    status="dropped", message="Not made: the same call came earlier in this reply. That call's answer holds."
)
PREMATURE = Feedback(status="dropped", message="Not done: an earlier call in this reply did not succeed. Read why.")


def drop_repeats(tx: RunTransaction, first_turn: int, proposals: Sequence[Proposal]) -> None:
    seen: dict[str, int] = {}
    for number, call in enumerate(proposals, first_turn):
        effect, is_effect = identity(tx.contract, call)
        if is_effect and seen.setdefault(effect, number) != number:
            turns.tell(tx.db, tx.run.id, number, REPEATED)
            tx.record(events.RepeatDropped(turn=number, repeats=seen[effect]))


def drop_if_premature(tx: RunTransaction, done: Turn) -> bool:
    """A model that finishes in the same reply as its calls has not seen how they went."""
    before = [turn for turn in turns.after(tx.db, tx.run.id, done.batch - 1) if turn.number < done.number]
    if all(turn.feedback == REPEATED or (turn.feedback and turn.feedback.status == "ok") for turn in before):
        return False
    tx.progress.turn = done.number
    turns.tell(tx.db, tx.run.id, done.number, PREMATURE)
    return True


def standing_twin(tx: RunTransaction, tool: ToolSpec, args: JsonObject) -> Operation | None:
    """This very call, if it can't be undone and the run, or one below it, has made it. Steps may repeat steps."""
    by_agent = tx.progress.action is not None and tx.progress.action.turn is not None
    if not (tool.irreversible and (by_agent or tx.progress.has_children)):
        return None
    read = with_defaults(tool, args)
    made = operations.standing_calls(tx.db, tx.run, tool.name)
    same = (found for found, theirs in made if with_defaults(tool, theirs) == read)
    twins = (operations.get(tx.db, found) for found in same)
    return next((twin for twin in twins if twin and (by_agent or twin.turn is not None)), None)


def what_stands(effect: Operation) -> str:
    at = datetime.fromtimestamp(effect.sent_at or effect.created_at, UTC)
    return (
        f"Run {effect.run_id} already made this same call on {at:%d %b %Y at %H:%M:%S} UTC, as operation {effect.id}."
        " That effect stands, and can't be undone."
    )


def identity(contract: Contract, proposal: Proposal) -> tuple[str, bool]:
    """Two spellings of one call are one call. Also, whether it is an effect."""
    tool = contract.tools.get(proposal.tool) if isinstance(proposal, Call) else None
    if tool is not None and isinstance(proposal, Call):
        try:
            return digest([tool.name, with_defaults(tool, normalise(tool, proposal.args))]), tool.kind == "effect"
        except InvalidArguments:
            pass  # it is queued as it is, and the gate says what is wrong with it
    return digest(proposal.model_dump_json()), False
