"""The same effect twice in one reply of a model happens once."""

from collections.abc import Sequence

from remit.gate import InvalidArguments, normalise
from remit.ledger import turns
from remit.model.base import digest
from remit.model.contract import Contract
from remit.model.decisions import Call, Proposal
from remit.model.turns import Feedback
from remit.runtime.edit import Edit
from remit.tools.results import as_json

REPEATED = Feedback(
    status="dropped", message="Not made: the same call came earlier in this reply. That call's answer holds."
)


def drop_repeats(edit: Edit, first_turn: int, proposals: Sequence[Proposal]) -> None:
    seen: dict[str, int] = {}
    for number, call in enumerate(proposals, first_turn):
        effect = _effect(edit.contract, call)
        if effect and seen.setdefault(effect, number) != number:
            turns.tell(edit.db, edit.run.id, number, REPEATED)
            edit.record("repeat", turn=number, repeats=seen[effect])


def _effect(contract: Contract, call: Proposal) -> str | None:
    """Equal for calls that would send the same."""
    if not isinstance(call, Call) or call.tool not in contract.tools or contract.tools[call.tool].kind != "effect":
        return None
    try:
        return digest([call.tool, as_json(normalise(contract.tools[call.tool], call.args))])
    except InvalidArguments:
        return None  # the gate denies each, and says why
