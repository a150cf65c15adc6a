"""Taking over a run that ended without completing: accept it, reject it, or pass it on."""

from remit.errors import NotAllowed, UsageError
from remit.ledger import handoffs
from remit.ledger.handoffs import Custody
from remit.model import events
from remit.model.people import Actor, HandoffVerb
from remit.model.settings import Settings
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import OPERATORS, is_member
from remit.runtime.core.transaction import transaction
from remit.runtime.lifecycle import notifying


def why_not(settings: Settings, custody: Custody, actor: Actor) -> str | None:
    """An operator may always act, so that a role with nobody in it strands nothing."""
    if custody.status != "open":
        return f"it was {custody.status} by {custody.by}"
    if actor.operator or (custody.role is not None and is_member(settings, actor.name, custody.role)):
        return None
    return f"it is with {custody.role or 'an operator'}"


def respond(
    deps: Dependencies, run_id: str, actor: Actor, verb: HandoffVerb, *, to: str | None = None, note: str | None = None
) -> Custody:
    """What a role rejects goes to the operators. What they reject is closed."""
    with transaction(deps, run_id) as tx:
        custody = handoffs.get(tx.db, run_id)
        if custody is None:
            raise NotAllowed(f"the run `{run_id}` has nothing to hand off")
        if reason := why_not(deps.settings, custody, actor):
            raise NotAllowed(f"{actor.name} can't {verb} this handoff: {reason}")
        if verb == "reject" and not (note or "").strip():
            raise UsageError("a rejected handoff needs a reason", help="say why in the note")
        others = [role for role in deps.settings.roles if role != custody.role]
        if verb == "pass" and to not in others:
            problem = "it has this handoff already" if to and to == custody.role else "there is no such role"
            raise UsageError(
                f"can't pass it to `{to or ''}`: {problem}", help=f"choose from {', '.join(others) or 'none'}"
            )

        if verb == "accept":
            custody.status = "accepted"
        elif verb == "reject" and custody.role in (None, OPERATORS):
            custody.status = "rejected"
        else:
            custody.role = to if verb == "pass" else None
        custody.by, custody.note, custody.since = actor.name, note, tx.now
        handoffs.save(tx.db, custody)
        tx.record(events.HandedOff(person=actor, verb=verb, role=custody.role, status=custody.status, note=note))
        if custody.status == "open":
            notifying.of_handoff(tx, custody)
        return custody
