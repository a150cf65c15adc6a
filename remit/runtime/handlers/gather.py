"""A step's children: keeping them running, stopping them, and adding up what they did."""

from remit.ledger import operations, runs, step_results
from remit.ledger.runs import Run
from remit.model import events
from remit.model.failure import RunFailure
from remit.model.moves import Child, Move
from remit.model.steps import ForEach, Repeat
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction, transaction_in
from remit.runtime.handlers.finish import end
from remit.runtime.lifecycle import moves, staleness
from remit.runtime.lifecycle.admission import record_admission
from remit.runtime.lifecycle.children import step_result, stop_descendants, this_round
from remit.runtime.lifecycle.failures import apply_failure_policy, fail
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import end_step, this_step

MOST_AT_ONCE = 500
NAMED_FAILURES = 10
GATHER_POLL = 3600  # a child's end wakes its parent; this is only a backstop


def gather(attempt: MoveAttempt) -> None:
    with attempt.transaction_after_wait() as tx:
        if not tx.contract.budgets.states_deadline:  # a default must not cut short the time that its children have
            tx.progress.checks.put_off(tx.now - tx.run.moved_at)
        if tx.is_interrupted:
            stop_children(tx)
        tx.set_next_move(_keep_running(tx) or (_after_halt if tx.progress.place.halted else _after_children)(tx))


def go_on(tx: RunTransaction) -> Move:
    return _keep_running(tx) or _after_children(tx)


def _keep_running(tx: RunTransaction) -> Move | None:
    step = tx.contract.steps[tx.progress.place.position]
    at_once = min(step.at_a_time, MOST_AT_ONCE) if isinstance(step, ForEach) else MOST_AT_ONCE
    due = runs.unfinished_children(tx.db, tx.run.id, at_once)
    if not due:
        return None
    children = [Child(run=run_id, spec=spec, workflow_id=workflow_id) for run_id, spec, workflow_id in due]
    return moves.gather(tx.contract, tx.progress.place.position, children).after(GATHER_POLL)


def _after_children(tx: RunTransaction) -> Move:
    progress, children = tx.progress, this_round(tx)
    position, step = progress.place.position + 1, tx.contract.steps[progress.place.position]
    tx.record(events.Gathered(position=position, runs={child.id: [child.exit, child.head.hash] for child in children}))
    stands = _note_effects(tx, children)
    if any(child.verification == "provisional" for child in children):
        progress.goals.note_provisional(position)
    # A round that found its `until` true before it did anything is no failure: the next test ends the step.
    needless = isinstance(step, Repeat) and not stands and all(map(_went_stale, children))
    if not needless and (failed := [child for child in children if not child.succeeded]):
        named = "; ".join(_failure_of(child) for child in failed[:NAMED_FAILURES])
        more = f"; and {len(failed) - NAMED_FAILURES} more" if len(failed) > NAMED_FAILURES else ""
        reason = f"in {this_step(tx)}, {len(failed)} of {len(children)} failed: {named}{more}"
        failure = RunFailure(cause="failed step", reason=reason)
        # A run that cleans up fails only when it has been given up.
        return apply_failure_policy(tx, failure) if tx.cleaning is None else fail(tx, failure)
    if isinstance(step, Repeat):
        progress.place.count_repeat(tx.now)
        if tx.contract.reads_steps:  # for its own `until`
            step_results.put(tx.db, tx.run.id, position, step_result(tx, children))
    else:
        end_step(tx, "done", step_result(tx, children))
    return next_work(tx)


def _went_stale(child: Run) -> bool:
    return child.handoff is not None and child.handoff.cause == "stale state"


def _note_effects(tx: RunTransaction, children: list[Run]) -> bool:
    """Has the parent's own conditions checked against what these children did. Whether any of that stands."""
    mine = {one for child in children for one in child.tries}
    below = operations.effects_below(tx.db, tx.run)
    effects = [effect for effect in below if effect.outcome != "undone" and tx.run.child_above(effect.run_id) in mine]
    if effects:
        tools = (pinned_tool(tx.deps, effect) for effect in effects)
        tx.progress.place.drop_guard()
        tx.progress.checks.note_changes(sorted({name for tool in tools for name in staleness.changes_of(tool)}))
    return any(effect.kind == "effect" for effect in effects)


def stop_children(tx: RunTransaction) -> None:
    if not tx.progress.place.halted:
        tx.progress.place.halt()
        stop_descendants(tx)
    for run_id in runs.unstarted_children(tx.db, tx.run.id):
        with transaction_in(tx.deps, tx.db, run_id) as child:
            if child.run.execution is None:
                record_admission(child)
                end(child, RunFailure(cause="cancelled", reason="its parent stopped before it started"))
                child.set_next_move(None)


def _after_halt(tx: RunTransaction) -> Move:
    """What stopped the children is dealt with before the next move."""
    tx.progress.place.halt(False)
    _note_effects(tx, this_round(tx))
    tx.progress.place.restart_step()
    return next_work(tx)


def _failure_of(child: Run) -> str:
    inputs = ", ".join(f"{name}={value}" for name, value in child.inputs.items())[:200]
    return f"{child.spec} ({inputs}), run {child.id}: {child.handoff.reason[:500] if child.handoff else child.exit}"
