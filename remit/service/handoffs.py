"""Runs that ended without completing, and wait for someone to take them over."""

import time
from itertools import islice
from typing import Literal, NamedTuple, get_args

from remit.errors import UsageError
from remit.ledger.handoffs import Custody, unclosed
from remit.model.base import JsonObject
from remit.model.people import HandoffVerb, check_text
from remit.runtime.commands import handoffs
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle import patience
from remit.runtime.lifecycle.custody import is_with
from remit.runtime.views import RunView, Subject, summary_of
from remit.service import denials, runs
from remit.service.caller import Caller
from remit.service.subjects import subject_of

MOST_FOLDED = 300


class HandoffView(Custody):
    """Who has a failed run now. It does not age while a retry is under way."""

    age: Literal["new", "late", "overdue"] = "new"
    late_at: float | None = None
    overdue_at: float | None = None  # when it becomes an incident


def waiting(caller: Caller, limit: int, *, accepted: bool = False) -> list[HandoffView]:
    """The oldest that wait for the caller. An operator who has given no name gets everyone's.

    One that was accepted is left out until it is late, unless those are asked for.
    """
    is_for_all = caller.operator and caller.name is None
    stood_in_for = {name for name, role in caller.settings.roles.items() if role.fallback in caller.roles}

    def is_theirs(one: Custody) -> bool:
        return is_for_all or one.role is None or is_with(caller.settings, one, caller.actor.name)

    with caller.reading() as db:
        found = unclosed(db, None if is_for_all else caller.roles | stood_in_for, operator=caller.operator)
        aged = (_aged(caller, one, edition) for one, edition in found if is_theirs(one))
        listed = (one for one in aged if accepted or (one.status, one.age) != ("accepted", "new"))
        return [caller.withhold(one.run_id)(one) for one in islice(listed, limit)]


class Handed(NamedTuple):
    custody: HandoffView
    subject: Subject | None  # its top run
    parts: list[JsonObject]  # the inputs of the runs below it that failed, and that are the caller's too
    compared: list[str]  # the values and limits of the denial that it ended on


def by_process(caller: Caller, limit: int) -> list[Handed]:
    """As `waiting`, but a child's is folded into its top run's where the caller has both."""
    with caller.reading() as db:
        found = [(one, find_run(db, one.run_id)) for one in waiting(caller, MOST_FOLDED, accepted=True)]
    parts: dict[str, list[JsonObject]] = {run.id: [] for _, run in found}
    alone = []
    for custody, run in found:
        if run.parent_id and run.root_id in parts:
            parts[run.root_id].append(caller.withhold(run)(summary_of(run)).inputs)
        else:
            alone.append((custody, run))
    with caller.reading() as db:
        return [
            Handed(
                custody,
                subject_of(caller, db, find_run(db, run.root_id)),
                parts[run.id],
                denials.behind(caller, run, custody.reason),
            )
            for custody, run in alone[:limit]
        ]


def of_run(caller: Caller, run: RunView) -> HandoffView | None:
    return _aged(caller, run.custody, caller.run(run.id).edition) if run.custody else None


def respond(
    caller: Caller, run_id: str, verb: HandoffVerb, *, to: str | None = None, note: str | None = None
) -> RunView:
    if verb not in get_args(HandoffVerb):
        raise UsageError(f"{verb!r} is no answer to a handoff", help="use accept, pass, reject or done")
    check_text(note or "")
    caller.deps.current.refresh()
    view = runs.get(caller, run_id)  # first: they may be passing it out of their own sight
    custody = handoffs.respond(caller.deps, run_id, caller.actor, verb, to=to, note=note)
    return view.model_copy(update={"custody": caller.withhold(run_id)(custody)})


def _aged(caller: Caller, custody: Custody, edition: str) -> HandoffView:
    view = HandoffView(**dict(custody))
    if custody.is_ageing:
        allowed, now = patience.of_handoff(caller.settings, caller.deps.contract(edition), custody), time.time()
        view.late_at, view.overdue_at = custody.since + allowed.late, custody.since + allowed.overdue
        view.age = "overdue" if now >= view.overdue_at else "late" if now >= view.late_at else "new"
    return view
