"""Verifying a ledger, one tree of runs at a time, with all its tries."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from remit.audit.chain import Chain, values_of_tree
from remit.audit.checkpoints import Checkpoints
from remit.audit.conduct import check_tree
from remit.audit.findings import Audit
from remit.audit.integrity import Editions, checked_editions, intact
from remit.audit.tables import Shown, check_tables
from remit.ledger import Ledger, archived, auditing, checkpoints, record, requests, runs
from remit.ledger.checkpoints import Checkpoint
from remit.ledger.record import PROJECT
from remit.ledger.run_ids import CHILD_MARK, first_try_of, top_of
from remit.ledger.runs import Run
from remit.model.events import Recovered


def verify_ledger(ledger: Ledger, keys: Sequence[str] = (), kept: Checkpoint | None = None) -> Audit:
    """With no keys given, against the ledger's own key file. `kept` is a checkpoint that the ledger must still have."""
    audit = Audit()
    with ledger.reading() as db:
        auditing.hold_still(db)
        mentioned = auditing.mentioned_runs(db)
        try:
            project = Chain.load(db, PROJECT, record.project_head(db), values_of_tree(db, PROJECT))
        except (ValueError, TypeError):
            project = None
            audit.find(PROJECT, None, "its head or entries were changed, and can't be read")
        if not keys and (mentioned or (project and project.head.length) or kept or checkpoints.any_made(db)):
            keys = [ledger.signer.public_key]
        past = Checkpoints(audit, db, keys)
    project = intact(audit, {PROJECT: project}, keys)[PROJECT]
    recoveries = project.of(Recovered) if project else []
    past.check_recoveries(audit, recoveries)
    if kept:
        past.check_kept(audit, kept, ledger.id, recoveries)
    if project:
        past.check_record(audit, project)

    trees = defaultdict(list)
    for run_id in mentioned.union(past.heads) - {PROJECT}:
        trees[first_try_of(run_id)].append(run_id)
    editions = editions_of(ledger)
    for _, run_ids in sorted(trees.items()):
        verify_tree(audit, ledger, run_ids, keys, editions, past)
    return audit


def editions_of(ledger: Ledger) -> Editions:
    return checked_editions(partial(_contract_text, ledger))


def _contract_text(ledger: Ledger, edition: str) -> str | None:
    with ledger.reading() as db:
        return auditing.contract_text(db, edition)


def verify_tree(
    audit: Audit, ledger: Ledger, run_ids: Collection[str], keys: Sequence[str], editions: Editions, past: Checkpoints
) -> None:
    chains: dict[str, Chain | None] = {}
    shown: dict[str, Shown] = {}
    with ledger.reading() as db:
        auditing.hold_still(db)
        tops = auditing.with_later_tries(db, set(map(top_of, run_ids)))
        born_since = [run_id for top in tops for run_id in auditing.members(db, top) if top_of(run_id) == top]
        shared = {top: values_of_tree(db, top) for top in tops}
        markers = {one.run_id: one for one in archived.of_tree(db, first_try_of(min(run_ids)))}
        for marker in markers.values():
            past.check_marker(audit, marker)
        for run_id in sorted(markers.keys() & born_since):
            audit.find(run_id, None, "it is marked as archived, and yet the ledger has a run with its id")
        for run_id in sorted(set(run_ids).difference(markers).union(born_since)):
            audit.runs += 1
            chains[run_id] = None
            try:
                if (run := runs.get(db, run_id)) is None:
                    named = past.heads.get(run_id)
                    trace = f"checkpoint {named[-1].checkpoint} names it" if named else "traces of it remain"
                    audit.find(run_id, None, f"the run was deleted: {trace}")
                    continue
                rows = Shown(run, auditing.operations_with_results(db, run_id), requests.of_run(db, run_id))
                chains[run_id], shown[run_id] = Chain.load(db, run_id, run.head, shared[top_of(run_id)]), rows
            except (ValueError, TypeError):
                audit.find(run_id, None, "its rows were changed, and can't be read")
    tree = intact(audit, chains, keys)
    for chain in filter(None, tree.values()):
        past.check_record(audit, chain)
    for parent_id in sorted({run_id.rpartition(CHILD_MARK)[0] for run_id in tree} - {"", *tree, *markers}):
        audit.find(parent_id, None, "the whole run was deleted: its children remain")
    _check_tries(audit, {run_id: rows.run for run_id, rows in shown.items()}, tree)
    found = len(audit.findings)
    check_tree(audit, tree, editions)
    misconduct = {finding.run for finding in audit.findings[found:]}
    check_tables(audit, tree, {run_id: rows for run_id, rows in shown.items() if run_id not in misconduct}, editions)


def _check_tries(audit: Audit, rows: Mapping[str, Run], present: Collection[str]) -> None:
    """Each try names the next, which names it. The record vouches for the second."""
    following = {run.earlier_tries[0]: run.id for run in rows.values() if run.earlier_tries}
    for run in rows.values():
        for other in (*run.earlier_tries[:1], *filter(None, [run.retried_as])):
            if other not in present:
                audit.find(run.id, None, f"its other try, {other}, was deleted")
        if run.retried_as != following.get(run.id) and (run.retried_as is None or run.retried_as in rows):
            audit.find(run.id, None, "the run's `retried_as` disagrees with the record")
