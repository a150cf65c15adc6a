"""The steps that are Remit's own: conditions, waits, people's tasks, and other specs."""

from collections.abc import Iterable

from remit.errors import UsageError
from remit.expressions import Failure, Scope
from remit.expressions.readings import exit_is_read, reads_step
from remit.gate import parse_inputs
from remit.ledger import operations, runs, step_results
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Expr
from remit.model.contract import Contract
from remit.model.failure import RunFailure
from remit.model.moves import Child, Move
from remit.model.steps import AskRole, Callee, ForEach, Repeat, Step, Wait, Work, callees_of
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.facts import contradiction, reached
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction, transaction_in
from remit.runtime.handlers.finish import end
from remit.runtime.handlers.interruptions import take_amend
from remit.runtime.lifecycle import conditions, moves, staleness
from remit.runtime.lifecycle.admission import record_admission
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.children import create_children, step_result, stop_descendants, this_round
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import assign_steps, end_step, own_result

MOST_ITEMS = 100_000
MOST_AT_ONCE = 500
NAMED_FAILURES = 10
WAIT_POLL = (0.5, 900)  # seconds, at least and at most; in between, a tenth of the time waited so far
GATHER_POLL = 3600  # a child's end wakes its parent; this is only a backstop


class StepFailed(Exception):
    pass


def plan(attempt: MoveAttempt) -> None:
    contract, progress = attempt.contract, attempt.progress
    step = contract.steps[progress.place.position]
    watched = [
        *conditions.unspent(contract, progress).values(),
        *conditions.unseen_assumptions(contract, progress).values(),
    ]
    snapshot = attempt.read_facts([*_expressions(step), *expressions_of(watched if callees_of(step) else ())])
    with attempt.transaction_after_wait() as tx:
        try:
            tx.set_next_move(_begin(tx, step, snapshot))
        except StepFailed as failure:
            reason = f"step {progress.place.position + 1}: {failure}"
            tx.set_next_move(apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason)))


def gather(attempt: MoveAttempt) -> None:
    with attempt.transaction_after_wait() as tx:
        if tx.is_interrupted:
            stop_children(tx)
        move = _keep_running(tx)
        if move is None and tx.progress.place.halted:
            tx.progress.place.halt(False)
            move = _after_halt(tx)
        tx.set_next_move(move or _after_children(tx))


def _begin(tx: RunTransaction, step: Step, snapshot: FactSnapshot) -> Move:
    progress, position = tx.progress, tx.progress.place.position + 1
    progress.place.mark_running()
    # A wait may be for the very sources to come together, so there only its guard must be sound.
    relied_on = expressions_of([step.guard]) if isinstance(step, Wait) else _expressions(step)
    if reason := _contradiction(snapshot, relied_on):
        return apply_failure_policy(tx, RunFailure(cause="conflict", reason=reason))
    if progress.place.step_began is None:
        runs_now = step.guard is None or _truth(snapshot.scope, step.guard)
        tx.record(events.StepBegan(position=position, text=step.text, skipped=not runs_now, facts=snapshot.facts))
        if not runs_now:
            end_step(tx, "skipped", [] if step.kind in ("for-each", "parallel") else own_result("skipped"))
            return next_work(tx)
        progress.place.begin_step(tx.now)
    if isinstance(step, Work):
        assign_steps(tx, position)
        return next_work(tx)
    if isinstance(step, AskRole):
        within = tx.contract.budgets.question_seconds
        verbs = ("answer", "approve", "reject")
        return awaiting(tx, ask(tx, "task", step.text, role=step.role, within=within, verbs=verbs))
    if isinstance(step, Wait):
        return _wait(tx, step, snapshot)
    if isinstance(step, Repeat) and (settled := _between_repeats(tx, step, snapshot)):
        return settled

    children = (tx.deps.contract(callee.edition) for callee in callees_of(step))
    failure = staleness.stale_before_children(snapshot, progress, children)
    if failure := failure or conditions.note_assumptions(snapshot, progress, last_chance=False):
        return apply_failure_policy(tx, failure)
    if isinstance(step, ForEach):
        wanted = [_child(tx, step.callee, scope) for scope in _items(tx, step, snapshot)]
    else:
        wanted = [_child(tx, callee, snapshot.scope) for callee in callees_of(step)]
    unspent = conditions.unspent(tx.contract, progress)
    progress.checks.rely_on(index for index, condition in unspent.items() if snapshot.scope.holds(condition) is True)
    try:
        create_children(tx, wanted)
    except UsageError as error:
        raise StepFailed(f"its runs can't be started: {error.message}") from error
    return _keep_running(tx) or _after_children(tx)


def _wait(tx: RunTransaction, step: Wait, snapshot: FactSnapshot) -> Move:
    assert tx.progress.place.step_began is not None
    position, waited = tx.progress.place.position + 1, tx.now - tx.progress.place.step_began
    reason = conditions.fault(snapshot, step.until) or _contradiction(snapshot, step.until.expressions)
    if reason is None:
        tx.record(events.Waited(position=position, facts=snapshot.facts))
        end_step(tx, "done", own_result("complete"))
        return next_work(tx)
    if waited >= step.at_most:
        reason = f"step {position} waited as long as it may, and {reason}"
        return apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason, exit="timeout"))
    pause = min(max(waited / 10, WAIT_POLL[0]), WAIT_POLL[1], step.at_most - waited)
    return moves.plan(position - 1, step).after(pause)


def _between_repeats(tx: RunTransaction, step: Repeat, snapshot: FactSnapshot) -> Move | None:
    """None when it is time for another round."""
    progress = tx.progress
    assert progress.place.step_began is not None
    position = progress.place.position + 1
    too_early = not progress.place.repeats and reads_step(step.until.check, position)
    done = not too_early and _truth(snapshot.scope, step.until)
    if done or progress.place.repeats >= step.times:
        tx.record(events.Repeated(position=position, times=progress.place.repeats, holds=done, facts=snapshot.facts))
        if not done and not exit_is_read(tx.contract, position):
            progress.place.run_out()
            raise StepFailed(f"`{step.until.text}` still does not hold, and all {step.times} of its rounds are used")
        result = step_result(tx, this_round(tx))
        end_step(tx, "done" if done else "exhausted", result if done else result | {"exit": "exhausted"})
        return next_work(tx)
    left = progress.place.step_began + step.apart - tx.now
    if progress.place.repeats and left > 0:
        return moves.waiting(moves.plan(position - 1, step), left, f"Step {position}: waiting to repeat")
    return None


def _items(tx: RunTransaction, step: ForEach, snapshot: FactSnapshot) -> list[Scope]:
    items = snapshot.scope.evaluate(step.each.of)
    if not isinstance(items, list):
        raise StepFailed(f"`{step.each.of.source}` is not a list" + _because(items))
    if len(items) > MOST_ITEMS:
        raise StepFailed(f"`{step.each.of.source}` has {len(items):,} items; a step takes at most {MOST_ITEMS:,}")
    kept, left_out = [], []
    for number, item in enumerate(items, 1):
        scope = snapshot.scope.with_(**{step.each.name: item})
        if step.where is None or _truth(scope, step.where, f" for item {number}"):
            kept.append(scope)
        else:
            left_out.append({"number": number, "item": item})
    if step.where is not None and left_out:
        reason = f"`{step.where.text}` does not hold"
        tx.record(events.LeftOut(position=tx.progress.place.position + 1, reason=reason, items=left_out))
    return kept


def _child(tx: RunTransaction, callee: Callee, scope: Scope) -> tuple[Contract, JsonObject]:
    contract = tx.deps.contract(callee.edition)
    given = {name: scope.evaluate(expression) for name, expression in callee.inputs.items()}
    for name, value in given.items():
        if isinstance(value, Failure):
            raise StepFailed(f"`{name}` for {callee.spec} could not be worked out: {value.reason}")
    try:
        return contract, parse_inputs(contract, given)
    except UsageError as error:
        raise StepFailed(f"{callee.spec} can't be started: {error.message}") from error


def _keep_running(tx: RunTransaction) -> Move | None:
    step = tx.contract.steps[tx.progress.place.position]
    at_once = min(step.at_a_time, MOST_AT_ONCE) if isinstance(step, ForEach) else MOST_AT_ONCE
    due = runs.unfinished_children(tx.db, tx.run.id, at_once)
    if not due:
        return None
    children = [Child(run=run_id, spec=spec, workflow_id=workflow_id) for run_id, spec, workflow_id in due]
    return moves.gather(tx.progress.place.position, step, children).after(GATHER_POLL)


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
        reason = f"in step {position}, {len(failed)} of {len(children)} failed: {named}{more}"
        return apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason))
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
    mine = {child.id for child in children}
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


def _after_halt(tx: RunTransaction) -> Move | None:
    """What stopped the children is dealt with before the next move. After an amend, the step starts over if it can."""
    children = this_round(tx)
    cut_short_with_effects = _note_effects(tx, [child for child in children if not child.succeeded])
    if tx.run.revision != tx.progress.checks.revision and not tx.run.cancel and cut_short_with_effects:
        take_amend(tx)  # now, or it would void the request about this failure
        return None
    _note_effects(tx, children)
    tx.progress.place.restart_step()
    return next_work(tx)


def _expressions(step: Step) -> list[Expr]:
    found = expressions_of([step.guard, getattr(step, "until", None), getattr(step, "where", None)])
    found += [value for callee in callees_of(step) for value in callee.inputs.values()]
    return [*found, step.each.of] if isinstance(step, ForEach) else found


def _contradiction(snapshot: FactSnapshot, expressions: Iterable[Expr]) -> str | None:
    facts = {fact.name: snapshot.facts[fact.name] for fact in reached(snapshot.contract, expressions)}
    return contradiction(snapshot.contract, facts, snapshot.context)


def _truth(scope: Scope, condition: Condition, place: str = "") -> bool:
    """An error is a failure here: treating it as false would drop work in silence."""
    holds = scope.holds(condition)
    if isinstance(holds, Failure):
        raise StepFailed(f"`{condition.text}` could not be checked{place}: {holds.reason}")
    return holds


def _because(value: Json) -> str:
    return f": {value.reason}" if isinstance(value, Failure) else ""


def _failure_of(child: Run) -> str:
    inputs = ", ".join(f"{name}={value}" for name, value in child.inputs.items())[:200]
    return f"{child.spec} ({inputs}), run {child.id}: {child.handoff.reason[:500] if child.handoff else child.exit}"
