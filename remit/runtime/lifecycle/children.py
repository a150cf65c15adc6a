"""The runs that a step starts, and what they add up to."""

from collections import defaultdict
from collections.abc import Sequence

from remit.ledger import runs, wakeups
from remit.ledger.runs import CHILD_MARK, Run
from remit.model import events
from remit.model.base import Json, JsonObject, digest
from remit.model.contract import Contract
from remit.model.steps import ForEach, Parallel, Repeat, callees_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.admission import new_run
from remit.runtime.lifecycle.executors import load_executor
from remit.runtime.lifecycle.steps import end_step, own_result


def create_children(tx: RunTransaction, wanted: Sequence[tuple[Contract, JsonObject]]) -> None:
    """One round of the current step. What an earlier round finished, with the same inputs, is not run again."""
    parent, progress = tx.run, tx.progress
    executors = {
        edition: load_executor(tx.deps, parent.executor.for_child(contract.executor), contract)
        for edition, contract in {contract.edition: contract for contract, _ in wanted}.items()
    }
    progress.place.begin_round()
    position, number = progress.place.position + 1, progress.place.rounds
    finished: defaultdict[str, list[Run]] = defaultdict(list)
    if number > 1 and not isinstance(tx.contract.steps[progress.place.position], Repeat):
        for earlier in (one for one in runs.children(tx.db, parent.id, position) if one.succeeded):
            finished[earlier.origin].append(earlier)
    new = []
    for item, (contract, inputs) in enumerate(wanted, 1):
        if same := finished.get(digest([contract.name, inputs])):
            kept = same.pop(0)
            kept.round, kept.item = number, item
            runs.save(tx.db, kept, ["round", "item"])
            continue
        place = f"{position}" + (f".{item}" if len(wanted) > 1 else "") + (f"-{number}" if number > 1 else "")
        run_id = f"{parent.id}{CHILD_MARK}{place}"
        executor = executors[contract.edition]
        child = new_run(contract, run_id, tx.deps.workflow_id(run_id), inputs, parent.principal, executor.ref)
        child.root_id, child.parent_id = parent.root_id, parent.id
        child.position, child.round, child.item = position, number, item
        child.progress.people.involve(*progress.people.involved)
        new.append(child)
        executor.prepare(tx.db, child.id)
    runs.add(tx.db, *new)
    tx.record(events.ChildrenCreated(position=position, round=number, runs=[child.id for child in new]))


def this_round(tx: RunTransaction) -> list[Run]:
    """In the order of the collection, whatever the order in which they finished."""
    found = runs.children(tx.db, tx.run.id, tx.progress.place.position + 1)
    return [child for child in found if child.round == tx.progress.place.rounds]


def step_result(tx: RunTransaction, children: Sequence[Run]) -> Json:
    results = [
        {
            "inputs": child.inputs,
            "exit": "skipped" if child.handoff and child.handoff.skipped else child.exit,
            "outputs": child.outputs or {},
            "result": child.verification,
        }
        for child in children
    ]
    if isinstance(tx.contract.steps[tx.progress.place.position], ForEach | Parallel):
        return results
    return results[-1] if results else own_result("skipped")


def tolerate_step(tx: RunTransaction) -> None:
    step = tx.contract.steps[tx.progress.place.position]
    ran = callees_of(step) and tx.progress.place.rounds
    result = step_result(tx, this_round(tx)) if ran else own_result("failure")
    if isinstance(step, Repeat) and result["exit"] in ("complete", "skipped"):  # its last round's, and not its own
        result |= {"exit": "failure"}
    end_step(tx, "failed", result)


def stop_descendants(tx: RunTransaction) -> list[str]:
    started = runs.cancel_below(tx.db, tx.run)
    wakeups.add(tx.db, *started)
    return started
