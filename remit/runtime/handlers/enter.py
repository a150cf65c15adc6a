"""The checks before a run may act, and after each of its effects."""

from datetime import datetime

from remit.ledger import requests
from remit.model.contract import Contract
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.runtime.core.attempt import Sight, Tick, expressions_of
from remit.runtime.core.transaction import Edit
from remit.runtime.lifecycle import conditions, staleness
from remit.runtime.lifecycle.admission import closed_to_new_runs
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.holds import end_check
from remit.runtime.lifecycle.state_machine import give_floor, onward

QUEUE_POLL = 5


def enter(tick: Tick) -> None:
    contract = tick.contract
    if _held_back(tick):
        return
    checked = [*conditions.unspent(contract, tick.progress).values(), *contract.invariants]
    finish_by = [contract.budgets.finish_by] if contract.budgets.finish_by else []
    sight = tick.look(expressions_of([*checked, *contract.assumptions]) + finish_by)
    with tick.edit_awake() as edit:
        progress = edit.progress
        holds = {condition.text: sight.scope.holds(condition) is True for condition in checked}
        edit.record("entry", facts=sight.facts, holds=holds)
        trouble = (
            _closed(edit)
            or conditions.conflict(sight)
            or conditions.unmet_precondition(sight, progress)
            or conditions.note_assumptions(sight, progress, last_chance=False)
            or conditions.broken_invariant([sight])
            or _set_deadline(edit, sight)
        )
        if trouble:
            edit.then(respond(edit, trouble))
            return
        progress.entered = True
        if not contract.steps and not progress.proposals:
            give_floor(edit, 0)
        edit.then(onward(edit))


def check(tick: Tick) -> None:
    progress = tick.progress
    held = [tick.contract.preconditions[index] for index in progress.held]
    sight = tick.look(expressions_of([*held, *tick.contract.invariants]))
    above = [tick.look(expressions_of(line[1].invariants), through=line) for line in tick.ancestors]
    changes = progress.unchecked or ()
    ended = staleness.ended_by(sight, progress.held, changes, tick.services.project.readings)
    spent = staleness.spent_by(sight, ended, changes)
    undecided = staleness.undecided(sight, progress.held, changes)
    trouble = conditions.broken_invariant([sight, *above]) or undecided
    with tick.edit() as edit:
        edit.record("check", facts=sight.facts, spent=[tick.contract.preconditions[index].text for index in spent])
        end_check(edit)
        edit.progress.spent += spent
        edit.progress.ended += ended
        edit.progress.held = [index for index in progress.held if undecided and index not in spent]
        if trouble is None:
            edit.progress.unchecked = None
        edit.then(respond(edit, trouble) if trouble else onward(edit))


def _closed(edit: Edit) -> Trouble | None:
    """A child is made by its parent, so it meets here what others meet at admission."""
    reason = closed_to_new_runs(edit.db, edit.contract) if edit.run.parent_id else None
    return Trouble(cause="suspended", reason=reason) if reason else None


def _set_deadline(edit: Edit, sight: Sight) -> Trouble | None:
    budgets, progress = edit.contract.budgets, edit.progress
    progress.began = progress.began or edit.now
    progress.deadline = progress.began + budgets.seconds
    if budgets.finish_by is None:
        return None
    try:
        finish_by = datetime.fromisoformat(str(sight.scope.evaluate(budgets.finish_by))).timestamp()
    except ValueError:
        return conditions.unmet(sight, f"`{budgets.finish_by.source}` gives no time to finish by", is_false=False)
    progress.deadline = min(progress.deadline, finish_by) if "seconds" in budgets.stated else finish_by
    return None


def _held_back(tick: Tick) -> bool:
    """A new run waits while a role that it may need has a full queue."""
    roles = tick.services.settings.roles
    limits = {name: role.queue_limit for name, role in roles.items() if role.queue_limit is not None}
    if not limits or tick.run.state != "pending":
        return False
    with tick.edit_awake() as edit:
        needed = [name for name in limits if name in _roles_asked(tick.contract)]
        full = next((name for name in needed if requests.count_open(edit.db, name) >= limits[name]), None)
        if full:
            edit.then(Move(do="enter", summary=f"Waiting for room in the queue of {full}", wait=QUEUE_POLL))
    return full is not None


def _roles_asked(contract: Contract) -> set[str | None]:
    return (
        {rule.approver.role for rule in contract.rules if rule.approver}
        | {goal.judge for goal in contract.goals}
        | {step.role for step in contract.steps if step.kind == "ask"}
    )
