"""Letting someone decide in a person's place while they are away."""

import time
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from remit.errors import NotAllowed, NotFound, UsageError
from remit.ledger import delegations, record
from remit.ledger.database import lock
from remit.ledger.delegations import Delegation
from remit.model import events
from remit.model.base import Value
from remit.model.people import check_name, folded
from remit.runtime.core.people import OPERATORS, TEMPORAL, is_among, is_member, same_person
from remit.runtime.views import moment
from remit.service.caller import Caller


class DelegationView(Value):
    person: str
    to: str
    since: datetime
    until: datetime


def delegate(caller: Caller, person: str, to: str, until: str | date) -> DelegationView:
    """It takes the place of the one that they had. `until` is the last day, or a time."""
    check_name(to := to.strip())
    _check_may(caller, person := person.strip(), to)
    if same_person(person, to) or same_person(to, TEMPORAL):
        raise UsageError(f"{to} can't stand in for {person}", help="name another person")
    now, end = time.time(), _end_of(str(until).strip(), caller.settings.timezone)
    if end <= now:
        raise UsageError(f"{until} has passed", help="give the last day on which they stand in")
    with caller.deps.ledger.writing() as db:
        lock(db, "delegations")
        earlier = delegations.get(db, folded(person))
        since = earlier.since if earlier and same_person(earlier.to, to) and now < earlier.until else now
        delegations.put(db, made := Delegation(key=folded(person), person=person, to=to, since=since, until=end))
        event = events.Delegated(person=caller.actor, away=person, to=to, until=end)
        record.append_to_project(db, caller.deps.ledger.signer, event)
    return _shown(made)


def end(caller: Caller, person: str) -> DelegationView:
    """The stand-in's votes on calls that are yet to be made stop counting."""
    _check_may(caller, person := person.strip(), None)
    with caller.deps.ledger.writing() as db:
        lock(db, "delegations")
        if (ended := delegations.get(db, folded(person))) is None:
            raise NotFound(f"nobody stands in for {person}", help="`remit delegations` lists who does")
        delegations.delete(db, ended.key)
        event = events.DelegationEnded(person=caller.actor, away=ended.person, to=ended.to)
        record.append_to_project(db, caller.deps.ledger.signer, event)
    return _shown(ended)


def in_force(caller: Caller) -> list[DelegationView]:
    """An operator sees all, and anyone else those that they are part of."""
    found = (one for one in caller.staff.delegations if time.time() < one.until)
    theirs = (one for one in found if caller.operator or is_among(caller.actor.name, [one.person, one.to]))
    return [_shown(one) for one in sorted(theirs, key=lambda one: one.key)]


def _check_may(caller: Caller, person: str, to: str | None) -> None:
    """Having the project's files is not enough, and nobody gives themselves another's authority."""
    check_name(person)
    name = caller.actor.name
    is_operator = is_member(caller.settings, name, OPERATORS) and not (to and same_person(name, to))
    if caller.agent_of or not (same_person(name, person) or is_operator):
        help = f"{person} can, and so can a member of `{OPERATORS}` who is not the stand-in"
        raise NotAllowed(f"{name} can't choose who stands in for {person}", help=help)


def _end_of(text: str, timezone: str) -> float:
    try:
        given = datetime.fromisoformat(text)
        is_day = len(text) <= len("2030-01-31")
        return (given.replace(tzinfo=given.tzinfo or ZoneInfo(timezone)) + timedelta(days=is_day)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(
            f"`{text[:80]}` is not a date, or is too far off", help="write it as year-month-day, like 2030-01-31"
        ) from None


def _shown(one: Delegation) -> DelegationView:
    return DelegationView(person=one.person, to=one.to, since=moment(one.since), until=moment(one.until))
