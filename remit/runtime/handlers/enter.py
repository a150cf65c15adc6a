"""The checks before a run may act, and after each of its effects."""

from collections.abc import Sequence
from datetime import datetime

from remit.ledger import requests, suspensions
from remit.model import events
from remit.model.durations import ends
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.runtime.core import authority
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import cleanup, conditions, moves, redoing, staleness, suspended
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.reservations import end_check
from remit.runtime.lifecycle.state_machine import next_work, transition
from remit.runtime.lifecycle.steps import assign_steps

QUEUE_POLL = 5


def enter(attempt: MoveAttempt) -> None:
    contract = attempt.contract
    if attempt.progress.redo.is_due:
        with attempt.transaction_after_wait() as tx:
            tx.progress.checks.start_clock(tx.now)
            tx.set_next_move(_take_change(tx))
        return
    if _held_back(attempt):
        return
    checked = [*conditions.unspent(contract, attempt.progress).values(), *contract.invariants]
    finish_by = [contract.budgets.finish_by] if contract.budgets.finish_by else []
    snapshot = attempt.read_facts(expressions_of([*checked, *contract.assumptions]) + finish_by)
    with attempt.transaction_after_wait() as tx:
        progress = tx.progress
        progress.checks.start_clock(tx.now)
        holds = {condition.text: snapshot.scope.holds(condition) is True for condition in checked}
        failure = (
            _closed(tx)
            or conditions.conflict(snapshot)
            or conditions.unmet_precondition(snapshot, progress)
            or conditions.note_assumptions(snapshot, progress, last_chance=False)
            or conditions.broken_invariant([snapshot])
            or set_deadline(tx, snapshot)
        )
        if failure is None:
            progress.checks.enter()
            progress.failures.stop_retrying("unmet precondition")
            cleanup.arm(tx)
            transition(tx, "entry_passed")
        tx.record(events.EntryChecked(facts=snapshot.facts, holds=holds, state=tx.run.state))
        if failure:
            tx.set_next_move(apply_failure_policy(tx, failure))
            return
        if progress.cleanup.changes:  # as after an amend that was taken back
            redoing.settle(tx)
        if not contract.outline.work and not progress.spending.proposals:
            assign_steps(tx, 0)
        tx.set_next_move(next_work(tx))


def _take_change(tx: RunTransaction) -> Move:
    if tx.progress.cleanup.inputs is not None and redoing.is_cleaned_first(tx):
        if cleanup.is_owed(tx):
            return cleanup.begin(tx)
        tx.progress.cleanup.disarm()
    if failure := redoing.left_behind(tx):
        return apply_failure_policy(tx, failure)
    redoing.settle(tx)
    return next_work(tx)


def check(attempt: MoveAttempt) -> None:
    progress, preconditions = attempt.progress, attempt.contract.preconditions
    held = [preconditions[index] for index in progress.checks.held]
    snapshot = attempt.read_facts(expressions_of([*held, *attempt.contract.invariants]))
    bound = [(attempt.run, attempt.contract), *attempt.ancestors][: attempt.cleaning]
    above = [attempt.read_facts(expressions_of(line[1].invariants), through=line) for line in bound[1:]]
    changes = progress.checks.unchecked or ()
    ended, spent = preconditions_ended(attempt, snapshot, changes)
    undecided = staleness.undecided(snapshot, progress.checks.held, changes)
    failure = conditions.broken_invariant([snapshot, *above]) or undecided
    with attempt.transaction() as tx:
        tx.record(events.EffectChecked(facts=snapshot.facts, spent=[preconditions[index].text for index in spent]))
        end_check(tx)
        tx.progress.checks.note_check(ended, spent, passed=failure is None, undecided=undecided is not None)
        tx.set_next_move(apply_failure_policy(tx, failure) if failure else next_work(tx))


def preconditions_ended(
    attempt: MoveAttempt, snapshot: FactSnapshot, changes: Sequence[str]
) -> tuple[list[int], list[int]]:
    """By the effect that was just made; and those of them that the run was meant to end."""
    ended = staleness.ended_by(snapshot, attempt.progress.checks.held, changes, attempt.deps.project.readings)
    return ended, staleness.spent_by(snapshot, ended, changes)


def _closed(tx: RunTransaction) -> RunFailure | None:
    """A child is made by its parent, so it meets here what others meet at admission."""
    contract = tx.contract
    if tx.run.parent_id is None or tx.cleaning is not None:
        return None
    if not authority.may_run(tx.deps.settings, contract, *tx.ancestors[-1]):
        reason = f"{tx.run.principal} may not start `{contract.name}`: it is for {' or '.join(contract.started_by)}"
        return RunFailure(cause="lost authority", reason=reason)
    if authority.has_expired(contract):
        return RunFailure(cause="lost authority", reason=f"`{contract.name}` expired on {contract.expires}")
    suspension = suspensions.covering(tx.db, [contract.name])
    return suspended.failure_for(tx, str(suspension)) if suspension else None


def set_deadline(tx: RunTransaction, snapshot: FactSnapshot) -> RunFailure | None:
    budgets, checks = tx.contract.budgets, tx.progress.checks
    if tx.cleaning is not None:
        return None
    began = checks.start_clock(tx.now)
    checks.set_deadline(ends(budgets.seconds, began))
    if budgets.finish_by is None:
        return None
    try:
        finish_by = datetime.fromisoformat(str(snapshot.scope.evaluate(budgets.finish_by))).timestamp()
    except ValueError:
        return conditions.unmet(snapshot, f"`{budgets.finish_by.source}` gives no time to finish by", is_false=False)
    checks.set_deadline(min(ends(budgets.seconds, began), finish_by) if "seconds" in budgets.stated else finish_by)
    return None


def _held_back(attempt: MoveAttempt) -> bool:
    """A new run waits while a role that it may need has a full queue."""
    roles = attempt.deps.settings.roles
    limits = {name: role.queue_limit for name, role in roles.items() if role.queue_limit is not None}
    if not limits or attempt.progress.checks.queue_exempt or attempt.cleaning is not None:
        return False
    with attempt.transaction_after_wait() as tx:
        needed = [name for name in limits if name in attempt.contract.roles_asked]
        full = next((name for name in needed if requests.count_open(tx.db, name) >= limits[name]), None)
        if full:
            tx.set_next_move(moves.enter(full_queue=full).after(QUEUE_POLL))
    return full is not None
