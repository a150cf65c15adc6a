"""Runs that ended without completing, and wait for someone to take them over."""

from typing import get_args

from remit.errors import UsageError
from remit.ledger.handoffs import Custody, waiting_for
from remit.model.people import HandoffVerb, check_text
from remit.runtime.commands import handoffs
from remit.runtime.views import RunView
from remit.service import runs
from remit.service.caller import Caller


class HandoffView(Custody):
    """Who has a failed run now."""


def waiting(caller: Caller, limit: int) -> list[HandoffView]:
    """The oldest that wait for the caller. An operator who has given no name gets everyone's."""
    roles = None if caller.operator and caller.name is None else caller.roles
    with caller.reading() as db:
        found = waiting_for(db, roles, operator=caller.operator, limit=limit)
        return [caller.withhold(one.run_id)(HandoffView(**dict(one))) for one in found]


def respond(
    caller: Caller, run_id: str, verb: HandoffVerb, *, to: str | None = None, note: str | None = None
) -> RunView:
    if verb not in get_args(HandoffVerb):
        raise UsageError(f"{verb!r} is no answer to a handoff", help="use accept, pass or reject")
    check_text(note or "")
    caller.deps.current.refresh()
    view = runs.get(caller, run_id)  # first: they may be passing it out of their own sight
    custody = handoffs.respond(caller.deps, run_id, caller.actor, verb, to=to, note=note)
    return view.model_copy(update={"custody": caller.withhold(run_id)(custody)})
