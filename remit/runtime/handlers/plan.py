"""Beginning a step: its condition, a wait, a person's task, or other specs."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import takewhile

from remit.errors import UsageError
from remit.expressions.readings import exit_is_read, reads_step
from remit.ledger import operations, runs
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.conditions import Expr
from remit.model.contract import approvers_for
from remit.model.durations import ends
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.model.steps import (
    AskRole,
    Block,
    Finish,
    ForEach,
    Repeat,
    Step,
    Timer,
    Wait,
    Work,
    callees_of,
    choosing,
    expressions_in,
)
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.facts import contradiction, reached
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers import gather
from remit.runtime.handlers.batch_listing import foresee
from remit.runtime.lifecycle import batches, choices, conditions, moves, named_people, staleness, waiting
from remit.runtime.lifecycle.asking import awaiting
from remit.runtime.lifecycle.batches import Foreseen
from remit.runtime.lifecycle.children import create_children, step_result, this_round
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.handing_over import ask_task
from remit.runtime.lifecycle.items import StepFailed, truth, wanted_by
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import assign_steps, end_step, own_result, this_step
from remit.runtime.lifecycle.voiding import effects_at


def plan(attempt: MoveAttempt) -> None:
    contract, progress = attempt.contract, attempt.progress
    step = contract.steps[progress.place.position]
    watched = [
        *conditions.unspent(contract, progress).values(),
        *conditions.unseen_assumptions(contract, progress).values(),
    ]
    alternatives = choices.guards_of(contract, choices.still_open(contract, progress.place.position + 1))
    alternatives += expressions_of(choices.settled_rivals(contract, progress.place.position + 1))
    before_children = expressions_of(watched if callees_of(step) and not step.cleanup else ())
    people = named_people.expressions_for(contract, step.seats if isinstance(step, AskRole) else ())
    snapshot = attempt.read_facts([*_own_expressions(step), *alternatives, *before_children, *people])
    foreseen = foresee(attempt) if isinstance(step, ForEach) and step.together else []
    with attempt.transaction_after_wait() as tx:
        try:
            tx.set_next_move(_begin(tx, step, snapshot, foreseen))
        except StepFailed as failure:
            reason = f"{this_step(tx)}: {failure}"
            tx.set_next_move(apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason)))


def _begin(tx: RunTransaction, step: Step, snapshot: FactSnapshot, foreseen: Sequence[Foreseen]) -> Move:
    progress, position = tx.progress, tx.progress.place.position + 1
    progress.place.mark_running()
    # A wait may be for the very sources to come together, so there only its guard must be sound.
    relied_on = expressions_of([step.guard]) if isinstance(step, Wait) else _own_expressions(step)
    if reason := _contradiction(snapshot, relied_on):
        return apply_failure_policy(tx, RunFailure(cause="conflict", reason=reason))
    if progress.place.step_began is None and (instead := _choose(tx, snapshot)):
        return instead
    if isinstance(step, Block | Finish):
        stand = takewhile(progress.place.is_finished, tx.contract.outline.extent(position)[1:])
        has_acted = any(effects_at(tx.db, tx.run, tx.contract, at) for at in stand)
        progress.place.open_blocks([] if has_acted else [*progress.place.opened, position])
        end_step(tx, "done", own_result("complete"))
        return next_work(tx)
    if isinstance(step, Work):
        assign_steps(tx, position)
        return next_work(tx)
    if isinstance(step, AskRole):
        seats = named_people.seated(tx, approvers_for(step.seats), snapshot)
        return (
            apply_failure_policy(tx, seats)
            if isinstance(seats, RunFailure)
            else awaiting(tx, ask_task(tx, step, seats))
        )
    if isinstance(step, Wait):
        return _wait(tx, step, snapshot)
    if isinstance(step, Timer):
        return _sleep(tx, step, snapshot)
    if isinstance(step, Repeat) and (settled := _between_repeats(tx, step, snapshot)):
        return settled
    if not step.cleanup and (failure := _rely_on_conditions(tx, step, snapshot)):
        return apply_failure_policy(tx, failure)
    wanted, left_out = wanted_by(tx.deps, step, snapshot.scope)
    if request := batches.ask_together(tx, foreseen):
        return awaiting(tx, request)
    if left_out and isinstance(step, ForEach) and step.where:
        tx.record(events.LeftOut(position=position, reason=f"`{step.where.text}` does not hold", items=left_out))
    try:
        create_children(tx, *batches.without_struck(tx, wanted))
    except UsageError as error:
        raise StepFailed(f"its runs can't be started: {error.message}") from error
    return gather.go_on(tx)


def _rely_on_conditions(tx: RunTransaction, step: Step, snapshot: FactSnapshot) -> RunFailure | None:
    progress, children = tx.progress, (tx.deps.contract(callee.edition) for callee in callees_of(step))
    failure = staleness.stale_before_children(snapshot, progress, children)
    if not (failure := failure or conditions.note_assumptions(snapshot, progress, last_chance=False)):
        unspent = conditions.unspent(tx.contract, progress)
        progress.checks.rely_on(index for index, one in unspent.items() if snapshot.scope.holds(one) is True)
    return failure


def _choose(tx: RunTransaction, snapshot: FactSnapshot) -> Move | None:
    """None if the present step is taken. If it isn't, its alternatives are tried on the same reading."""
    place, outline, position = tx.progress.place, tx.contract.outline, tx.progress.place.position + 1
    step, choice = tx.contract.steps[position - 1], outline.choice(position)
    if reason := _contradiction(snapshot, expressions_of([step.guard])):
        return apply_failure_policy(tx, RunFailure(cause="conflict", reason=reason))
    is_outranked = any(snapshot.scope.holds(one) is not False for one in choices.settled_rivals(tx.contract, position))
    is_taken = not is_outranked and (step.guard is None or truth(snapshot.scope, step.guard))
    if not (is_taken or is_outranked) and (made := _half_done(tx, step)):
        if not _ended_by_itself(tx, step, snapshot, made):
            reason = f"{this_step(tx)} is half done, and its `If` no longer holds"
            return apply_failure_policy(tx, RunFailure(cause="stale state", reason=reason))
        is_taken = True
    if is_taken:
        choices.record_step(tx, snapshot.facts, skipped=False)
        place.begin_step(tx.now)
        if len(choice) > 1:
            place.choose(choice[0], position)
        if step.guard and snapshot.scope.holds(step.guard) is not True:
            place.drop_guard()
        return None
    if choice[0] in place.chosen and not any(
        effects_at(tx.db, tx.run, tx.contract, at) for at in outline.extent(position)
    ):
        place.choose(choice[0], None)
    if (wait := outline.waited_on(position)) and position == choice[-1] and choice[0] not in place.chosen:
        raise StepFailed(f"step {outline.label(wait)} ran out, and no `Otherwise` applies any more")
    choices.skip(tx, snapshot.facts)
    return _choose_among(tx, snapshot, choice)


def _choose_among(tx: RunTransaction, snapshot: FactSnapshot, choice: Sequence[int]) -> Move:
    choices.pass_over(tx)
    if tx.progress.place.position + 1 not in choice:
        return next_work(tx)
    tx.progress.place.mark_running()
    return _choose(tx, snapshot) or moves.plan(tx.contract, tx.progress.place.position)


def _half_done(tx: RunTransaction, step: Step) -> list[Operation]:
    """The effects of a step that is being gone on with. One that an amend has changed has none."""
    place, position = tx.progress.place, tx.progress.place.position + 1
    if not (place.call or place.rounds) or position in tx.progress.redo.steps:
        return []
    return effects_at(tx.db, tx.run, tx.contract, position, void=False)


def _ended_by_itself(tx: RunTransaction, step: Step, snapshot: FactSnapshot, made: list[Operation]) -> bool:
    """Whether the step was there to make its own `If` false, as a refund ends "If it has not been refunded"."""
    assert step.guard is not None
    changes = {name for effect in made for name in staleness.changes_of(pinned_tool(tx.deps, effect))}
    below = [member for callee in callees_of(step) for member in tx.deps.family(callee.edition)]
    may_have = staleness.may_change(snapshot, step.guard, changes, tx.deps.project.readings)
    return may_have and staleness.is_meant_to_end(snapshot, step.guard, changes, [tx.contract, *below])


def _wait(tx: RunTransaction, step: Wait, snapshot: FactSnapshot) -> Move:
    assert tx.progress.place.step_began is not None
    position, waited = tx.progress.place.position + 1, tx.now - tx.progress.place.step_began
    reason = conditions.fault(snapshot, step.until) or _contradiction(snapshot, step.until.expressions)
    if reason is None:
        tx.record(events.Waited(position=position, facts=snapshot.facts))
        end_step(tx, "done", own_result("complete"))
        return next_work(tx)
    if (left := ends(step.at_most, tx.progress.place.step_began) - tx.now) > 0:
        return moves.plan(tx.contract, position - 1).after(waiting.pause_for(step, snapshot, waited, left))
    if choices.has_fallback(tx.contract, position, snapshot.scope):
        tx.record(events.Waited(position=position, facts=snapshot.facts, ran_out=True))
        end_step(tx, "exhausted", own_result("exhausted"))
        return _choose_among(tx, snapshot, tx.contract.outline.fallbacks(position))
    reason = f"{this_step(tx)} waited as long as it may, and {reason}"
    return apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason, exit="timeout"))


def _sleep(tx: RunTransaction, step: Timer, snapshot: FactSnapshot) -> Move:
    place, position = tx.progress.place, tx.progress.place.position + 1
    before, due = place.timers.get(position), waiting.timer_due(tx, step, snapshot)
    if place.timers[position] != before:
        tx.record(
            events.TimerSet(position=position, due=datetime.fromtimestamp(due, UTC).isoformat(), facts=snapshot.facts)
        )
    if tx.now < due:
        return moves.plan(tx.contract, position - 1).after(max(due - tx.now, waiting.PRECISION))
    tx.record(events.Waited(position=position, facts=snapshot.facts))
    end_step(tx, "done", own_result("complete"))
    return next_work(tx)


def _between_repeats(tx: RunTransaction, step: Repeat, snapshot: FactSnapshot) -> Move | None:
    """None when it is time for another round."""
    progress = tx.progress
    assert progress.place.step_began is not None
    position = progress.place.position + 1
    too_early = not progress.place.repeats and reads_step(tx.contract, step.until.check, position)
    done = not too_early and truth(snapshot.scope, step.until)
    cut_short = runs.children(tx.db, tx.run, position)[-1:] if position in progress.place.uncounted else []
    if any(not child.void and operations.standing_below(tx.db, child) for child in cut_short):
        progress.place.finish_round(is_last=done)
        return None
    if done or progress.place.repeats >= step.times:
        tx.record(events.Repeated(position=position, times=progress.place.repeats, holds=done, facts=snapshot.facts))
        falls_back = not done and choices.has_fallback(tx.contract, position, snapshot.scope)
        if not (done or falls_back or exit_is_read(tx.contract, position)):
            progress.place.run_out()
            raise StepFailed(f"`{step.until.text}` still does not hold, and all {step.times} of its rounds are used")
        result = step_result(tx, this_round(tx))
        end_step(tx, "done" if done else "exhausted", result if done else result | {"exit": "exhausted"})
        return _choose_among(tx, snapshot, tx.contract.outline.fallbacks(position))
    left = ends(step.apart, progress.place.step_began) - tx.now
    if progress.place.repeats and left > 0:
        return moves.waiting(
            moves.plan(tx.contract, position - 1), left, f"{this_step(tx).capitalize()}: waiting to repeat"
        )
    return None


def _own_expressions(step: Step) -> list[Expr]:
    """A call's arguments are read when it is proposed."""
    return choosing(step) if isinstance(step, Work) else expressions_in(step)


def _contradiction(snapshot: FactSnapshot, expressions: Iterable[Expr]) -> str | None:
    facts = {fact.name: snapshot.facts[fact.name] for fact in reached(snapshot.contract, expressions)}
    return contradiction(snapshot.contract, facts, snapshot.context)
