"""How long a timer or a `Wait until` sleeps."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from remit.expressions import Failure, Scope
from remit.expressions.errors import Misfit
from remit.expressions.values import moment
from remit.language.words import LONGEST_DURATION
from remit.ledger import operations
from remit.model.durations import ends, room_for, scaled
from remit.model.steps import Timer, Wait
from remit.runtime.core.attempt import FactSnapshot
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.items import StepFailed

POLL = (0.5, 900)  # seconds, at least and at most; in between, a tenth of the time waited so far
LOOK_AHEAD = 200  # longest polls, for a condition that only the clock can change
PRECISION = 0.05  # seconds


def timer_due(tx: RunTransaction, step: Timer, snapshot: FactSnapshot) -> float:
    """Sets it, or moves it if its time now reads otherwise. Raises StepFailed."""
    place, position = tx.progress.place, tx.progress.place.position + 1
    began, was_due = place.timers.get(position, (tx.run.moved_at, None))
    if was_due is None and position in place.timers:  # it is done again, and starts again only after a new effect
        made = (one.settled_at or 0 for one in operations.effects_below(tx.db, tx.run) if one.kind == "effect")
        began = max(began, *made, 0)
    due = _due(step, _at(snapshot, datetime.fromtimestamp(began, UTC)), began, tx.contract.timezone)
    if isinstance(due, Failure):
        if was_due is None:
            raise StepFailed(f"`{step.time.source}` gives no time to wait for: {due.reason}")
        return was_due  # a service that is down must not keep it from ending
    place.set_timer(position, began, due)
    if not tx.contract.budgets.states_deadline:
        tx.progress.checks.put_off(max(due - (was_due or tx.now), 0))
    return due


def pause_for(step: Wait, snapshot: FactSnapshot, waited: float, left: float) -> float:
    """Until the facts are worth reading again, or the clock alone makes the condition true."""
    expressions = step.until.expressions
    reads_world = any(expr.facts or "history" in expr.uses for expr in expressions)
    poll = min(max(waited / 10, POLL[0]), POLL[1]) if reads_world else POLL[1]
    if not any("now" in expr.uses for expr in expressions):
        return min(poll, left) if reads_world else left

    def holds_after(seconds: float) -> bool:
        return _at(snapshot, snapshot.context.now + timedelta(seconds=seconds)).holds(step.until) is True

    early = 0.0
    for _ in range(1 if reads_world else LOOK_AHEAD):
        late = min(early + poll, left)
        if holds_after(late):
            return _first(holds_after, early, late)
        if (early := late) == left:
            break
    return early


def _first(holds_after: Callable[[float], bool], early: float, late: float) -> float:
    while late - early > PRECISION:
        middle = (early + late) / 2
        early, late = (early, middle) if holds_after(middle) else (middle, late)
    return late


def _at(snapshot: FactSnapshot, now: datetime) -> Scope:
    """The same readings, and as fresh, at another time."""
    shift = now - snapshot.context.now
    facts = {name: seen.model_copy(update={"at": seen.at + shift}) for name, seen in snapshot.facts.items()}
    return Scope(snapshot.contract, facts, snapshot.context.model_copy(update={"now": now}))


def _due(step: Timer, scope: Scope, began: float, zone: str) -> float | Failure:
    value = scope.evaluate(step.time)
    if isinstance(value, Failure):
        return value
    if step.unit is not None:
        if type(value) not in (int, float) or value < 0:
            return Failure("it is not a number, zero or more")
        length = scaled(step.unit, float(value))
        due = ends(length, began) if room_for(length) <= LONGEST_DURATION else math.inf
    else:
        try:
            due = moment(value, ZoneInfo(zone)).timestamp()
        except Misfit:
            return Failure("it is not a date or a time")
    return due if due - began <= LONGEST_DURATION else Failure("it is more than 100 years away")
