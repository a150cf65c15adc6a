"""The steps that are Remit's own: conditions, waits, people's tasks, and other specs."""

from collections.abc import Iterable

from remit.errors import UsageError
from remit.expressions import Failure, Scope
from remit.expressions.step_results import exit_is_read, reads_step
from remit.gate import parse_inputs
from remit.ledger import operations, runs, step_results
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Expr
from remit.model.contract import Contract
from remit.model.moves import Child, Move
from remit.model.progress import Trouble
from remit.model.steps import AskRole, Callee, ForEach, Repeat, Step, Wait, Work, callees_of
from remit.runtime.core.attempt import Sight, Tick, expressions_of
from remit.runtime.core.facts import contradiction, reached
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import Edit, editing_in
from remit.runtime.handlers.finish import end
from remit.runtime.lifecycle import conditions, staleness
from remit.runtime.lifecycle.admission import own_script, record_admission
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.children import create_children, step_result, stop_descendants, succeeded, this_round
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.state_machine import end_step, give_floor, onward, own_result

MOST_ITEMS = 100_000
MOST_AT_ONCE = 500
NAMED_FAILURES = 10
WAIT_POLL = (0.5, 900)  # seconds, at least and at most; in between, a tenth of the time waited so far
GATHER_POLL = 3600  # a child's end wakes its parent; this is only a backstop


class StepFailed(Exception):
    pass


def plan(tick: Tick) -> None:
    contract, progress = tick.contract, tick.progress
    step = contract.steps[progress.position]
    watched = [
        *conditions.unspent(contract, progress).values(),
        *conditions.unseen_assumptions(contract, progress).values(),
    ]
    sight = tick.look([*_expressions(step), *expressions_of(watched if callees_of(step) else ())])
    with tick.edit_awake() as edit:
        try:
            edit.then(_begin(edit, step, sight))
        except StepFailed as failure:
            edit.then(respond(edit, Trouble(cause="failed step", reason=f"step {progress.position + 1}: {failure}")))


def gather(tick: Tick) -> None:
    with tick.edit_awake() as edit:
        run, progress = edit.run, edit.progress
        overdue = progress.deadline is not None and edit.now >= progress.deadline
        if run.cancel or run.revision != progress.revision or overdue:
            stop_children(edit)
        move = _keep_running(edit)
        if move is None and progress.halted:
            progress.halted = False
            move = _after_halt(edit)
        edit.then(move or _after_children(edit))


def _begin(edit: Edit, step: Step, sight: Sight) -> Move:
    progress, position = edit.progress, edit.progress.position + 1
    progress.step_states[position] = "running"
    # A wait may be for the very sources to come together, so there only its guard must be sound.
    relied_on = expressions_of([step.guard]) if isinstance(step, Wait) else _expressions(step)
    if reason := _contradiction(sight, relied_on):
        return respond(edit, Trouble(cause="conflict", reason=reason))
    if progress.step_began is None:
        runs_now = step.guard is None or _truth(sight.scope, step.guard)
        edit.record("step", position=position, text=step.text, skipped=not runs_now, facts=sight.facts)
        if not runs_now:
            end_step(edit, "skipped", [] if step.kind in ("for-each", "parallel") else own_result("skipped"))
            return onward(edit)
        progress.step_began, progress.guarded = edit.now, progress.position
    if isinstance(step, Work):
        give_floor(edit, position)
        return onward(edit)
    if isinstance(step, AskRole):
        within = edit.contract.budgets.question_seconds
        verbs = ("answer", "approve", "reject")
        return awaiting(edit, ask(edit, "task", step.text, role=step.role, within=within, verbs=verbs))
    if isinstance(step, Wait):
        return _wait(edit, step, sight)
    if isinstance(step, Repeat) and (settled := _between_repeats(edit, step, sight)):
        return settled

    children = (edit.services.contract(edit.db, callee.edition) for callee in callees_of(step))
    trouble = staleness.stale_before_children(sight, progress, children)
    if trouble := trouble or conditions.note_assumptions(sight, progress, last_chance=False):
        return respond(edit, trouble)
    if isinstance(step, ForEach):
        wanted = [_child(edit, step.callee, scope) for scope in _items(edit, step, sight)]
    else:
        wanted = [_child(edit, callee, sight.scope) for callee in callees_of(step)]
    unspent = conditions.unspent(edit.contract, progress)
    progress.held = [index for index, condition in unspent.items() if sight.scope.holds(condition) is True]
    create_children(edit, wanted)
    return _keep_running(edit) or _after_children(edit)


def _wait(edit: Edit, step: Wait, sight: Sight) -> Move:
    assert edit.progress.step_began is not None
    position, waited = edit.progress.position + 1, edit.now - edit.progress.step_began
    reason = conditions.fault(sight, step.until) or _contradiction(sight, step.until.expressions)
    if reason is None:
        edit.record("waited", position=position, facts=sight.facts)
        end_step(edit, "done", own_result("complete"))
        return onward(edit)
    if waited >= step.at_most:
        reason = f"step {position} waited as long as it may, and {reason}"
        return respond(edit, Trouble(cause="failed step", reason=reason, exit="timeout"))
    pause = min(max(waited / 10, WAIT_POLL[0]), WAIT_POLL[1], step.at_most - waited)
    return Move(do="plan", summary=f"Step {position}: {step.text}", wait=pause)


def _between_repeats(edit: Edit, step: Repeat, sight: Sight) -> Move | None:
    """None when it is time for another round."""
    progress = edit.progress
    assert progress.step_began is not None
    position = progress.position + 1
    too_early = not progress.repeats and reads_step(step.until.check, position)
    done = not too_early and _truth(sight.scope, step.until)
    if done or progress.repeats >= step.times:
        edit.record("repeated", position=position, times=progress.repeats, holds=done, facts=sight.facts)
        if not done and not exit_is_read(edit.contract, position):
            progress.repeats = 0  # for a retry
            raise StepFailed(f"`{step.until.text}` still does not hold, and all {step.times} of its rounds are used")
        result = step_result(edit, this_round(edit))
        end_step(edit, "done" if done else "exhausted", result if done else result | {"exit": "exhausted"})
        return onward(edit)
    left = progress.step_began + step.apart - edit.now
    if progress.repeats and left > 0:
        return Move(do="plan", summary=f"Step {position}: waiting to repeat", wait=left)
    return None


def _items(edit: Edit, step: ForEach, sight: Sight) -> list[Scope]:
    items = sight.scope.evaluate(step.each.of)
    if not isinstance(items, list):
        raise StepFailed(f"`{step.each.of.source}` is not a list" + _because(items))
    if len(items) > MOST_ITEMS:
        raise StepFailed(f"`{step.each.of.source}` has {len(items):,} items; a step takes at most {MOST_ITEMS:,}")
    kept, left_out = [], []
    for number, item in enumerate(items, 1):
        scope = sight.scope.with_(**{step.each.name: item})
        if step.where is None or _truth(scope, step.where, f" for item {number}"):
            kept.append(scope)
        else:
            left_out.append({"number": number, "item": item})
    if step.where is not None and left_out:
        reason = f"`{step.where.text}` does not hold"
        edit.record("left-out", position=edit.progress.position + 1, reason=reason, items=left_out)
    return kept


def _child(edit: Edit, callee: Callee, scope: Scope) -> tuple[Contract, JsonObject]:
    contract = edit.services.contract(edit.db, callee.edition)
    given = {name: scope.evaluate(expression) for name, expression in callee.inputs.items()}
    for name, value in given.items():
        if isinstance(value, Failure):
            raise StepFailed(f"`{name}` for {callee.spec} could not be worked out: {value.reason}")
    try:
        own_script(edit.services, contract)
        return contract, parse_inputs(contract, given)
    except UsageError as error:
        raise StepFailed(f"{callee.spec} can't be started: {error.message}") from error


def _keep_running(edit: Edit) -> Move | None:
    step = edit.contract.steps[edit.progress.position]
    at_once = min(step.at_a_time, MOST_AT_ONCE) if isinstance(step, ForEach) else MOST_AT_ONCE
    due = runs.unfinished_children(edit.db, edit.run.id, at_once)
    if not due:
        return None
    children = tuple(Child(run=run_id, spec=spec, workflow_id=workflow_id) for run_id, spec, workflow_id in due)
    summary = f"Step {edit.progress.position + 1}: {step.text}"
    return Move(do="gather", summary=summary, wait=GATHER_POLL, children=children)


def _after_children(edit: Edit) -> Move:
    progress, children = edit.progress, this_round(edit)
    position, step = progress.position + 1, edit.contract.steps[progress.position]
    edit.record("gathered", position=position, runs={child.id: [child.exit, child.head.hash] for child in children})
    stands = _note_effects(edit, children)
    if any(child.verification == "provisional" for child in children) and position not in progress.provisional:
        progress.provisional.append(position)
    # A round that found its `until` true before it did anything is no failure: the next test ends the step.
    needless = isinstance(step, Repeat) and not stands and all(map(_went_stale, children))
    if not needless and (failed := [child for child in children if not succeeded(child)]):
        named = "; ".join(_failure_of(child) for child in failed[:NAMED_FAILURES])
        more = f"; and {len(failed) - NAMED_FAILURES} more" if len(failed) > NAMED_FAILURES else ""
        reason = f"in step {position}, {len(failed)} of {len(children)} failed: {named}{more}"
        return respond(edit, Trouble(cause="failed step", reason=reason))
    if isinstance(step, Repeat):
        progress.repeats, progress.step_began = progress.repeats + 1, edit.now
        if edit.contract.reads_steps:  # for its own `until`
            step_results.put(edit.db, edit.run.id, position, step_result(edit, children))
    else:
        end_step(edit, "done", step_result(edit, children))
    return onward(edit)


def _went_stale(child: Run) -> bool:
    return child.handoff is not None and child.handoff.cause == "stale state"


def _note_effects(edit: Edit, children: list[Run]) -> bool:
    """Has the parent's own conditions checked against what these children did. Whether any of that stands."""
    mine = {child.id for child in children}
    depth = edit.run.id.count(runs.CHILD_MARK) + 2
    effects = [
        effect
        for effect in operations.effects_below(edit.db, edit.run)
        if effect.outcome != "undone" and runs.CHILD_MARK.join(effect.run_id.split(runs.CHILD_MARK)[:depth]) in mine
    ]
    if effects:
        tools = (pinned_tool(edit.services, edit.db, effect) for effect in effects)
        edit.progress.guarded = None
        edit.progress.unchecked = sorted({name for tool in tools for name in staleness.changes_of(tool)})
    return any(effect.kind == "effect" for effect in effects)


def stop_children(edit: Edit) -> None:
    if not edit.progress.halted:
        edit.progress.halted = True
        stop_descendants(edit)
    for run_id in runs.unstarted_children(edit.db, edit.run.id):
        with editing_in(edit.services, edit.db, run_id) as child:
            if child.run.execution is None:
                record_admission(child)
                end(child, Trouble(cause="cancelled", reason="its parent stopped before it started"))
                child.then(None)


def _after_halt(edit: Edit) -> Move | None:
    """What stopped the children is dealt with before the next move. After an amend, the step starts over if it can."""
    children = this_round(edit)
    cut_short_with_effects = _note_effects(edit, [child for child in children if not succeeded(child)])
    if edit.run.revision != edit.progress.revision and not edit.run.cancel and cut_short_with_effects:
        return None
    _note_effects(edit, children)
    edit.progress.step_began = None
    return onward(edit)


def _expressions(step: Step) -> list[Expr]:
    found = expressions_of([step.guard, getattr(step, "until", None), getattr(step, "where", None)])
    found += [value for callee in callees_of(step) for value in callee.inputs.values()]
    return [*found, step.each.of] if isinstance(step, ForEach) else found


def _contradiction(sight: Sight, expressions: Iterable[Expr]) -> str | None:
    facts = {fact.name: sight.facts[fact.name] for fact in reached(sight.contract, expressions)}
    return contradiction(sight.contract, facts, sight.context)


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
