"""When a run's `Whatever happens:` is owed, starting and ending it, and what it may have taken back."""

from collections.abc import Iterable, Iterator, Sequence

from remit.ledger import operations, runs, step_results
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.model.steps import Timer, Wait, expressions_in
from remit.runtime.core.pinning import pinned_tool
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import withdraw_requests
from remit.runtime.lifecycle.proposals import close_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.staleness import ANY_FACT, changes_of
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import empty_result

NO_FACT = "-"  # what a tool changes that no fact reads; two such tools may change the same thing


def expressions_of(contract: Contract) -> list[Expr]:
    return [expr for step in contract.steps if step.cleanup for expr in expressions_in(step)]


def inputs_for(contract: Contract, inputs: JsonObject) -> JsonObject:
    return {name: inputs[name] for expr in expressions_of(contract) for name in expr.inputs if name in inputs}


def arm(tx: RunTransaction) -> None:
    """A run that never passed its entry has nothing of its own to clean up."""
    if tx.contract.outline.cleanup:
        tx.progress.cleanup.arm(inputs_for(tx.contract, tx.run.inputs))


def is_owed(tx: RunTransaction) -> bool:
    ended = tx.progress.cleanup.ended
    return _is_armed(tx.run, tx.contract) and (ended is None or _has_worked_since(tx, tx.run, ended))


def ends_timed_work(tx: RunTransaction, run: Run, contract: Contract) -> bool:
    """Whether it is owed for an effect that is meant to last only as long as a wait."""
    if not _is_armed(run, contract):
        return False
    steps = (step for member in tx.deps.family(run.edition) for step in member.steps if not step.cleanup)
    if not any(isinstance(step, Timer | Wait) for step in steps):
        return False
    return _has_worked_since(tx, run, run.progress.cleanup.ended or _last_cleaned_at(tx, run))


def _last_cleaned_at(tx: RunTransaction, run: Run) -> float:
    """From its effects, since an amend has a run forget when its clean-up ended."""
    return max((one.sent_at or 0 for one in _effects_since(tx, run, 0) if is_cleanup(tx, run, one)), default=0)


def _is_armed(run: Run, contract: Contract) -> bool:
    state = run.progress.cleanup
    return bool(contract.outline.cleanup) and not (
        state.inputs is None or state.is_running or run.progress.redo.by_hand
    )


def made_already(tx: RunTransaction) -> str:
    """What whoever goes on with the run must be told, if anything."""
    state = tx.progress.cleanup
    if state.began is None or state.ended is None or tx.progress.place.position >= tx.contract.outline.work:
        return ""
    since = (one for one in _effects_since(tx, tx.run, state.began) if one.outcome != "undone")
    tools = ", ".join(dict.fromkeys(one.tool for one in since if is_cleanup(tx, tx.run, one)))
    return tools and f"; its clean-up has called {tools}, and does so again after any more work"


def longest_wait(tx: RunTransaction, seconds: float) -> float:
    """For how long it may wait for a person, with its clean-up owed: not past its deadline or a timer in its tree."""
    if not is_owed(tx):
        return seconds
    progress = tx.progress
    ends = [due for at, (_, due) in progress.place.timers.items() if due and not progress.place.is_finished(at)]
    ends += _timers_below(tx)
    ends += filter(None, [progress.checks.deadline] if tx.contract.budgets.states_deadline else [])
    return min([seconds, *(end - tx.now for end in ends)])


def _timers_below(tx: RunTransaction) -> Iterator[float]:
    """When those of the present step's children are due, or were when an amend or a failure stopped them."""
    place = tx.progress.place
    children = runs.children(tx.db, tx.run, place.position + 1) if place.has_children else []
    present = {child.id for child in children if not child.void}
    for run in runs.tree(tx.db, tx.run) if present else ():
        if run.retried_as is None and tx.run.child_above(run.id) in present:
            states = run.progress.place.step_states
            yield from (due for at, (_, due) in run.progress.place.timers.items() if due and states.get(at) != "done")


def begin(tx: RunTransaction, escalation: RunFailure | None = None) -> Move:
    progress, outline = tx.progress, tx.contract.outline
    release_reservations(tx)
    withdraw_requests(tx, "the run began its clean-up")
    close_proposal(tx)
    runs.cancel_below(tx.db, tx.run)
    afresh = progress.cleanup.began is None or _has_worked_since(tx, tx.run, progress.cleanup.began)
    progress.cleanup.begin(tx.now, progress.place.model_copy(deep=True), escalation, afresh=afresh)
    if tx.contract.reads_steps:
        for position, step in enumerate(tx.contract.steps[: outline.work], 1):
            if not progress.place.is_finished(position):
                exit = "failure" if position in progress.place.step_states else "skipped"
                step_results.put(tx.db, tx.run.id, position, empty_result(step, exit))
    progress.place.begin_cleanup(outline.work)
    tx.record(events.CleanUpBegan())
    return next_work(tx)


def end(tx: RunTransaction) -> None:
    progress, state = tx.progress, tx.progress.cleanup
    assert state.left is not None and state.began is not None
    changes = _changes(tx, (one for one in _effects_since(tx, tx.run, state.began) if one.outcome != "undone"))
    progress.place.end_cleanup(state.left, tx.contract.outline.work)
    state.end(tx.now, sorted({*changes, *state.changes}))
    tx.run.cancel = state.take_cancel(tx.run.cancel)
    if changes:
        progress.checks.note_changes(sorted({*changes, *(progress.checks.unchecked or ())}))
    tx.record(events.CleanUpEnded(given_up=state.given_up))


def taken_back(tx: RunTransaction, standing: Sequence[Operation]) -> list[Operation]:
    """Of the work before a clean-up, the effects on what that changed, such as a lock that it released."""
    state = tx.progress.cleanup
    earlier = (one for one in standing if state.changes and not is_cleanup(tx, tx.run, one))
    return [one for one in earlier if _overlap(_changes(tx, [one]), set(state.changes))]


def is_cleanup(tx: RunTransaction, run: Run, effect: Operation) -> bool:
    """Whether an effect below the run was made for the run's own clean-up."""
    if effect.run_id in run.tries:
        return (effect.step or 0) > tx.deps.contract(effect.edition).outline.work
    child = runs.get(tx.db, run.child_above(effect.run_id) or "")
    parent = child and runs.get(tx.db, child.parent_id or "")
    return child is not None and parent is not None and child.position > tx.deps.contract(parent.edition).outline.work


def _has_worked_since(tx: RunTransaction, run: Run, at: float) -> bool:
    """A closing call comes after the clean-up on purpose."""
    since = _effects_since(tx, run, at)
    made = (one for one in since if one.run_id not in run.tries or (one.step, one.turn) != (0, None))
    return any(not is_cleanup(tx, run, one) for one in made)


def _effects_since(tx: RunTransaction, run: Run, at: float) -> list[Operation]:
    return [one for one in operations.effects_below(tx.db, run) if one.kind == "effect" and (one.sent_at or 0) > at]


def _changes(tx: RunTransaction, effects: Iterable[Operation]) -> set[str]:
    return {name for effect in effects for name in changes_of(pinned_tool(tx.deps, effect)) or [NO_FACT]}


def _overlap(one: set[str], other: set[str]) -> bool:
    return bool(one and other) and (ANY_FACT in one | other or not one.isdisjoint(other))
