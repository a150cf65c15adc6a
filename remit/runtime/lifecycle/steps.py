"""Giving steps to the executor, and moving a run past them."""

from itertools import takewhile

from remit.ledger import step_results
from remit.model.base import Json
from remit.model.steps import ForEach, Parallel, Step, Work, callees_of
from remit.proofs.branch_ends import may_end
from remit.runtime.core.transaction import RunTransaction


def executor_has_work(tx: RunTransaction) -> bool:
    """Gives it the steps up to Remit's next own one, unless it has some already."""
    place, steps = tx.progress.place, tx.contract.steps
    if place.assigned_until is None:
        due = takewhile(lambda at: not place.is_finished(at + 1), range(place.position, last_step(tx)))
        its_own = list(takewhile(lambda at: isinstance(steps[at], Work) and not steps[at].is_conditional, due))
        if not its_own:
            return False
        assign_steps(tx, place.position + len(its_own))
    if not tx.follows_steps:
        return True
    for step in steps[place.position : place.assigned_until]:
        if isinstance(step, Work) and step.calls:
            place.mark_running()
            return True
        end_step(tx, "done", own_result("complete"))  # it needs no call
    place.assign(None)
    return False


def last_step(tx: RunTransaction) -> int:
    """Of the work, or of the clean-up while that is running."""
    return len(tx.contract.steps) if tx.progress.cleanup.is_running else tx.contract.outline.work


def assign_steps(tx: RunTransaction, until: int) -> None:
    """No further than a step that gives a result, since the next may read it."""
    place = tx.progress.place
    until = next((at + 1 for at in range(place.position, until) if tx.contract.steps[at].gives), until)
    place.assign(until, tx.progress.turns.serial)
    if not tx.follows_steps:  # which takes one at a time
        place.mark_running(until - place.position)


def complete_assigned_steps(tx: RunTransaction) -> None:
    place = tx.progress.place
    while place.position < (place.assigned_until or 0):
        end_step(tx, "done", own_result("complete"))
    place.assign(None)


def call_made(tx: RunTransaction, result: Json) -> None:
    """Moves the `steps` executor past the call that just succeeded."""
    place = tx.progress.place
    step = tx.contract.steps[place.position]
    place.count_call(tx.progress.turns.serial)
    if isinstance(step, Work) and place.call >= len(step.calls or ()):
        end_step(tx, "done", own_result("complete", result))


def end_step(tx: RunTransaction, state: str, value: Json) -> None:
    place, position = tx.progress.place, tx.progress.place.position + 1
    opened = [at for at in place.opened if state == "skipped" or not _may_have_ended(tx, at)]
    place.end_step(state)
    place.open_blocks([at for at in opened if place.position + 1 in tx.contract.outline.extent(at)])
    tx.progress.failures.stop_retrying("failed step", "stale state", "conflict")
    if position <= tx.contract.outline.work:
        tx.progress.redo.end_step(position)
    if tx.contract.reads_steps:
        step_results.put(tx.db, tx.run.id, position, value)


def _may_have_ended(tx: RunTransaction, block: int) -> bool:
    """Whether the present step, or one of its children's, may be there to make that `If` false."""
    guard, step = tx.contract.steps[block - 1].guard, tx.contract.steps[tx.progress.place.position]
    below = (member for callee in callees_of(step) for member in tx.deps.family(callee.edition))
    taken = [(tx.contract, step), *((member, one) for member in below for one in member.steps)]
    return guard is not None and any(may_end(tx.contract, guard, contract, one) for contract, one in taken)


def empty_result(step: Step, exit: str) -> Json:
    return [] if isinstance(step, ForEach | Parallel) else own_result(exit)


def own_result(exit: str, result: Json = None) -> Json:
    """`steps[N]` for a step that runs no other spec."""
    return {"inputs": {}, "exit": exit, "outputs": {}, "result": result}


def this_step(tx: RunTransaction) -> str:
    return f"step {tx.contract.outline.label(tx.progress.place.position + 1)}"
