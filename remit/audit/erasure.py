"""Erasing a finished run's marked values from the whole ledger, on the record."""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from remit.audit.chain import Chain, Seen
from remit.audit.marks import Marks, marks_of
from remit.errors import NotAllowed, RunArchived, UsageError
from remit.ledger import (
    Db,
    archived,
    auditing,
    incidents,
    operations,
    pieces,
    record,
    requests,
    sensitive_readings,
    terms,
)
from remit.ledger.parts import ERASED, canonical
from remit.ledger.run_ids import first_try_of, top_of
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
    unsealed: list[str]  # earlier tries that began before anything was marked, and keep their values
    file: str | None = None  # the archive that still has them


def erase(deps: Dependencies, run_id: str, actor: Actor) -> Erasure:
    try:
        return _erase_live(deps, run_id, actor)
    except RunArchived:
        return _erase_archived(deps, run_id, actor)


def _erase_live(deps: Dependencies, run_id: str, actor: Actor) -> Erasure:
    with deps.ledger.writing() as db:
        auditing.allow_pauses(db)
        _check_is_top(find_run(db, run_id).id)
        tries = auditing.tries(db, run_id, lock=True)
        find_run(db, run_id)  # it may have been archived while this waited for the locks
        for top in tries:
            _check_settled(db, top)
        marks, chains = marks_of(db, run_id)
        # An entry that was stored whole can't lose a value, and the tables must go on agreeing with it.
        unsealed = [top.id for top in tries if not top.head.seed]
        if not marks.declared or run_id in unsealed:
            raise _nothing_marked(run_id)
        chains = [chain for chain in chains if top_of(chain.run_id) not in unsealed]
        for top in tries:
            sensitive_readings.delete(db, top.id)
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
            _unindex(db, chain.run_id)
    return Erasure(len(chains), sum(map(len, hidden.values())), auditing.purge_files(deps.ledger), workflows, unsealed)


def _erase_archived(deps: Dependencies, run_id: str, actor: Actor) -> Erasure:
    """The ledger has kept only the arguments of its calls. Its file is signed whole, and is the owner's to delete."""
    _check_is_top(run_id)
    with deps.ledger.writing() as db:
        markers = archived.of_tree(db, first_try_of(run_id))
        if not any(marker.summary.is_sealed for marker in markers):
            raise _nothing_marked(run_id)
        values = archived.erase_marked(db, first_try_of(run_id))
        record.append_to_project(db, deps.ledger.signer, events.ErasedAfterArchiving(person=actor, run=run_id))
    workflows = {marker.workflow_id: marker.summary.execution for marker in markers}
    return Erasure(len(markers), values, auditing.purge_files(deps.ledger), workflows, [], markers[0].summary.file)


def _unindex(db: Db, run_id: str) -> None:
    terms.forget(db, "run", [run_id])
    terms.forget(db, "request", [one.id for one in requests.of_run(db, run_id)])
    terms.forget(db, "incident", [one.id for one in incidents.newest(db, run_id=run_id)])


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


def _check_is_top(run_id: str) -> None:
    if (top := top_of(run_id)) != run_id:
        raise UsageError(f"`{run_id}` shares its values with the runs above it", help=f"erase the whole of `{top}`")


def _nothing_marked(run_id: str) -> UsageError:
    return UsageError(
        f"the contracts of `{run_id}` mark no argument or fact as sensitive, so nothing of it can be erased",
        help="only what was marked when the run started is sealed",
    )


def _check_settled(db: Db, root: Run) -> None:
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
        value = value | {"idling": {}, "batch": {}, "turns": value["turns"] | {"pending": None}}
        value |= {"redo": value["redo"] | {"amended": {}, "relied_on": {}}} if "redo" in value else {}
        value |= {"cleanup": value["cleanup"] | {"inputs": None}} if "cleanup" in value else {}
    return marks.field(column, value)
