"""The runs that a step starts, and what they add up to."""

from collections.abc import Sequence

from remit.ledger import operations, runs, wakeups
from remit.ledger.runs import CHILD_MARK, Run
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR, ExecutorRef
from remit.model.steps import ForEach, Parallel, Repeat, Work, callees_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.admission import new_run
from remit.runtime.lifecycle.executors import load_executor
from remit.runtime.lifecycle.items import Wanted, differing, pair
from remit.runtime.lifecycle.steps import end_step, own_result
from remit.runtime.lifecycle.tries import take_over
from remit.runtime.lifecycle.voiding import change_of, voided_by


def create_children(tx: RunTransaction, wanted: Sequence[Wanted], keys: Sequence[str]) -> None:
    """One round of the current step. An earlier round's child is kept if it stands, and otherwise gone on from.

    `keys` are what a batch's approval knows each by.
    """
    parent, place = tx.run, tx.progress.place
    executors = {
        edition: load_executor(tx.deps, _executor_for(tx, contract), contract)
        for edition, contract in {contract.edition: contract for contract, _ in wanted}.items()
    }
    step, position = tx.contract.steps[place.position], place.position + 1
    earlier = runs.children(tx.db, parent, position) if place.has_children else []
    number = max((child.round for child in earlier), default=0) + 1
    place.begin_round(number)
    if isinstance(step, Repeat):
        # A round may have completed while its step was being stopped.
        earlier = [one for one in earlier[-1:] if not one.void and (position in place.uncounted or not one.succeeded)]
        place.begin_repeat()
    since = (tx.progress.cleanup.is_running and tx.progress.cleanup.began) or 0  # not from an earlier clean-up
    paired, new = pair(step, wanted, [one for one in earlier if one.created_at >= since]), []
    for item, ((contract, inputs), old) in enumerate(zip(wanted, paired, strict=True), 1):
        taken_back = _taken_back(tx, old) if old else set()
        if old is not None and not taken_back and _stands(tx, old, inputs):
            old.round, old.item, old.void = number, item, False
            runs.save(tx.db, old, ["round", "item", "void"])
            continue
        spot = f"{position}" + (f".{item}" if len(wanted) > 1 else "") + (f"-{number}" if number > 1 else "")
        run_id, executor = f"{parent.id}{CHILD_MARK}{spot}", executors[contract.edition]
        child = new_run(contract, run_id, tx.deps.workflow_id(run_id), inputs, parent.principal, executor.ref)
        child.root_id, child.parent_id = parent.root_id, parent.id
        child.position, child.round, child.item = position, number, item
        child.progress.people.involve(*tx.progress.people.involved)
        if old is not None:
            how = tx.progress.redo.steps.get(position)
            child.inputs = inputs if how else inputs | _acted_on(tx, old, inputs)
            take_over(tx.deps, tx.db, child, old, keep=how == "keep")
            child.progress.redo.note_facts(0, tx.progress.redo.facts.get(position, ()))
            tx.progress.redo.hand_down(taken_back, child.progress.redo)
        new.append(child)
        executor.prepare(tx.db, child.id)
    followed = {old.id for old in paired if old}
    for old in (old for old in earlier if old.id not in followed and not old.void):
        old.void = True
        runs.save(tx.db, old, ["void"])
    tx.progress.batch.hand_down({keys[child.item - 1]: child.progress.batch for child in new})
    runs.add(tx.db, *new)
    tx.record(events.ChildrenCreated(position=position, round=number, runs=[child.id for child in new]))


def _taken_back(tx: RunTransaction, child: Run) -> set[str]:
    """Its effects that a clean-up above it may have reversed."""
    ids = set(tx.progress.redo.taken_back)
    return ids and ids & {one.id for one in operations.standing_below(tx.db, child)}


def _executor_for(tx: RunTransaction, contract: Contract) -> ExecutorRef:
    """A clean-up needs nobody, if its spec says which calls to make."""
    is_plain = contract.outline.work and not any(isinstance(one, Work) and one.calls is None for one in contract.steps)
    return (STEPS_EXECUTOR if is_plain and tx.cleaning is not None else tx.run.executor).for_child(contract.executor)


def _stands(tx: RunTransaction, child: Run, inputs: JsonObject) -> bool:
    """In a retry, an input that differs came from a fact, which the child may itself have changed."""
    if not child.succeeded:
        return False
    how = tx.progress.redo.steps.get(child.position)
    if how is None:
        return True
    effects = [one for one in operations.effects_below(tx.db, child) if one.kind == "effect"]
    if any(one.outcome == "undone" and (one.settled_at or 0) >= child.moved_at for one in effects):
        return False
    if how == "keep" and any(one.outcome != "undone" for one in effects):
        return True
    facts = tx.progress.redo.facts.get(child.position, ())
    return not change_of(tx.deps, child, differing(child.inputs, inputs), facts).is_read


def _acted_on(tx: RunTransaction, child: Run, inputs: JsonObject) -> JsonObject:
    """The inputs that its effects rest on. In a retry it keeps those, and takes the rest afresh."""
    changes = ((name, change_of(tx.deps, child, [name])) for name in differing(child.inputs, inputs))
    used = (name for name, change in changes if voided_by(tx.db, child, change, None).left_behind)
    return {name: child.inputs[name] for name in used if name in child.inputs}


def this_round(tx: RunTransaction) -> list[Run]:
    """In the order of the collection, whatever the order in which they finished."""
    found = runs.children(tx.db, tx.run, tx.progress.place.position + 1)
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
