"""Erasing a finished run's marked values from the whole ledger, on the record."""

import secrets
from functools import partial
from typing import NamedTuple

from remit.audit.marks import Marks, marks_of
from remit.errors import NotAllowed, UsageError
from remit.ledger import Db, auditing, operations, pieces, requests, sensitive_readings
from remit.ledger.parts import ERASED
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
        count, workflows = 0, {}
        for chain in chains:
            hidden = marks.hidden(chain)
            count += len(hidden)
            with transaction_in(deps, db, chain.run_id) as tx:
                workflows[tx.run.workflow_id] = tx.run.execution
                pieces.delete(db, chain.run_id, hidden)
                # The old seed would give back the salts. A value that was tampered with must stay unaccounted for.
                tx.run.head = tx.run.head.model_copy(update={"seed": secrets.token_hex(32)})
                tx.record(events.Erased(person=actor, digests=[d for d in hidden if chain.pieces[d].digest == d]))
            auditing.scrub(db, chain.run_id, partial(_cleaned, marks))
    return Erasure(len(chains), count, auditing.purge_files(deps.ledger), workflows)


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
