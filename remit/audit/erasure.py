"""Erasing a finished run's marked values from the whole ledger, on the record."""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from remit.audit.chain import Chain, Seen
from remit.audit.marks import Marks, marks_of
from remit.errors import NotAllowed, UsageError
from remit.ledger import Db, auditing, operations, pieces, requests, sensitive_readings
from remit.ledger.parts import ERASED, canonical
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json
from remit.model.people import Actor
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run, transaction_in

# Unsalted digests of calls and inputs, against which a guess could be tested. An ended run needs none.
FINGERPRINTS = ("origin", "key")


class Erasure(NamedTuple):
    runs: int
    values: int
    purged: bool  # false if old bytes may remain in SQLite's log
    workflows: dict[str, str | None]  # for `erase_histories`


def erase(deps: Dependencies, run_id: str, actor: Actor) -> Erasure:
    with deps.ledger.writing() as db:
        auditing.allow_pauses(db)
        root = find_run(db, run_id, lock=True)
        _check_settled(db, root)
        marks, chains = marks_of(db, root.id)
        if not marks.declared:
            raise UsageError(
                f"the contracts of `{run_id}` mark no argument or fact as sensitive, so nothing of it can be erased",
                help="only what was marked when the run started is sealed",
            )
        sensitive_readings.delete(db, root.id)
        hidden, workflows = marks.hidden(chains), {}
        unwanted = _going_with(chains, {digest for digests in hidden.values() for digest in digests})
        for chain in chains:
            with transaction_in(deps, db, chain.run_id) as tx:
                workflows[tx.run.workflow_id] = tx.run.execution
                pieces.delete(db, chain.run_id, unwanted[chain.run_id])
                # The old seed would give back the salts. A value that was tampered with must stay unaccounted for.
                tx.run.head = tx.run.head.model_copy(update={"seed": secrets.token_hex(32)})
                tx.record(events.Erased(person=actor, digests=_untouched(chain, hidden[chain.run_id])))
            auditing.scrub(db, chain.run_id, partial(_cleaned, marks))
    return Erasure(len(chains), sum(map(len, hidden.values())), auditing.purge_files(deps.ledger), workflows)


def _going_with(chains: Sequence[Chain], hidden: set[str]) -> dict[str, list[str]]:
    """By run, the hidden pieces and those that only they lead to, such as the stretches of a long value."""
    staying, seen = Seen(), Seen()
    needed = {digest for chain in chains for _, _, digest in chain.references(staying.of(chain), hidden)} - hidden
    return {
        chain.run_id: [digest for _, _, digest in chain.references(seen.of(chain)) if digest not in needed]
        for chain in chains
    }


def _untouched(chain: Chain, digests: list[str]) -> list[str]:
    values = chain.pieces

    def is_changed(digest: str) -> bool:
        return any(one in values.changed for _, one in values.walk(canonical({"$long": digest}), set()))

    return [digest for digest in digests if not (values.changed and is_changed(digest))]


def _check_settled(db: Db, root: Run) -> None:
    if root.parent_id is not None:
        raise UsageError(
            f"`{root.id}` shares its values with the runs above it", help=f"erase the whole of `{root.root_id}`"
        )
    for run_id in auditing.members(db, root.id):
        if not find_run(db, run_id, lock=True).ended:
            raise NotAllowed(f"the run `{run_id}` has not ended", help="let it finish, or `remit cancel` it")
    if requests.open_below(db, root) or any(e.outcome == "unknown" for e in operations.effects_below(db, root)):
        raise NotAllowed(
            f"`{root.id}` has an outcome that is still unknown, and settling it needs the arguments",
            help="`remit inbox` shows it, and `remit resolve` settles it",
        )


def _cleaned(marks: Marks, column: str, value: Json) -> Json:
    if column in FINGERPRINTS:
        return value and ERASED
    if column == "progress":
        value = value | {"idling": {}, "turns": value["turns"] | {"pending": None}}
    return marks.field(column, value)
