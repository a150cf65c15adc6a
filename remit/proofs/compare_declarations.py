"""How two versions' front matter and budgets compare. These need no solver."""

from collections.abc import Iterator, Sequence
from datetime import date

from remit.model.contract import Contract
from remit.model.failure import response_to
from remit.proofs.compare_fields import meaning
from remit.proofs.compare_responses import GOING_ON
from remit.proofs.difference import Finding, Way, by_length, changed, if_so
from remit.proofs.wording import listed

BUDGETS = {
    "proposals": "the budget of proposals",
    "tokens": "the budget of tokens",
    "dollars": "the budget of dollars of model spend",
    "seconds": "the time to finish, in seconds,",
    "idle_proposals": "the number of proposals without progress",
    "approval_seconds": "the life of an approval, in seconds,",
    "question_seconds": "the life of a question, in seconds,",
    "escalation_seconds": "the life of an escalation, in seconds,",
    "idle_seconds": "the time that it may be idle, in seconds,",
}
WITH_ROOM_FOR_STEPS = ("seconds", "proposals")


def findings(old: Contract, new: Contract, family: Sequence[Contract]) -> Iterator[Finding]:
    """`family` is the new contract, and then those below it."""
    yield from _front_matter(old, new)
    yield from _budgets(old, new, family)
    yield from _finish_by(old, new)
    yield from alarms(old, new)


def _front_matter(old: Contract, new: Contract) -> Iterator[Finding]:
    if set(old.started_by) != set(new.started_by):
        opened = bool(old.started_by) and not (new.started_by and set(new.started_by) <= set(old.started_by))
        was, now = (listed(each.started_by or ["anyone"]) for each in (old, new))
        yield Finding(if_so(opened), f"it could be started by {was}, and now can by {now}")
    if old.standalone != new.standalone:
        how = "it can now be started alone" if new.standalone else "now only a parent starts it"
        yield Finding(if_so(new.standalone), f"{how} (`standalone`)")
    later = (new.expires or date.max) > (old.expires or date.max)
    yield from changed("`expires`", old.expires, new.expires, if_so(later))
    fewer = new.review_share < old.review_share
    yield from changed("the share of runs that are reviewed", old.review_share, new.review_share, if_so(fewer))
    if old.schedule != new.schedule:
        way = "unknown" if old.schedule and new.schedule else if_so(new.schedule is not None)
        yield Finding(way, "its schedule has changed" if new.schedule else "it no longer has a schedule")
    for name in ("owner", "executor", "timezone", "language", "kind", "risk"):
        way = "note" if name == "risk" else "unknown"
        yield from changed(f"`{name}`", getattr(old, name), getattr(new, name), way)


def _budgets(old: Contract, new: Contract, family: Sequence[Contract]) -> Iterator[Finding]:
    was, now = old.budgets, new.budgets
    for name, words in BUDGETS.items():
        before, after = getattr(was, name), getattr(now, name)
        was_stated, is_stated = name in was.stated, name in now.stated
        if name in WITH_ROOM_FOR_STEPS and not (was_stated or is_stated):
            continue  # they follow from the steps, which are compared themselves
        # A request that expires sooner is not refused, so the run may go on past a person who would have said no.
        goes_on = name in ("approval_seconds", "question_seconds") and any(map(_goes_on_at_expiry, family))
        less: Way = "unknown" if goes_on else "narrower"
        yield from changed(words, before, after, by_length(before, after, "wider", less))
        if was_stated != is_stated and name == "idle_proposals":  # a stated one takes the place of the check for cycles
            yield Finding("unknown", f"{words} is {'no longer' if was_stated else 'now'} stated")
        # Only a stated budget binds children, or stands beside `Finish by`.
        if was_stated != is_stated and (new.callees or (name == "seconds" and now.finish_by)):
            yield Finding("wider" if was_stated else less, f"{words} is {'no longer' if was_stated else 'now'} stated")


def alarms(old: Contract, new: Contract) -> Iterator[Finding]:
    """They only tell people."""
    was, now = old.budgets, new.budgets
    yield from changed("the time until it is late, in seconds,", was.due_within, now.due_within, "note")
    yield from changed("the time between reminders, in seconds,", was.remind_every, now.remind_every, "note")


def _goes_on_at_expiry(contract: Contract) -> bool:
    return response_to(contract.failure, "approval expired").action in GOING_ON


def _finish_by(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = old.budgets.finish_by, new.budgets.finish_by
    if meaning(was) != meaning(now):
        way: Way = "narrower" if was is None and "seconds" in new.budgets.stated else "unknown"
        before, after = (f"`{each.source}`" if each else "not set" for each in (was, now))
        yield Finding(way if now else "wider", f"`Finish by` was {before} and is {after}")
