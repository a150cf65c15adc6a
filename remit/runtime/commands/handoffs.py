"""Taking over a run that ended without completing: accept it, reject it, pass it on, or say that it is done."""

from remit.errors import NotAllowed, UsageError
from remit.ledger import handoffs
from remit.ledger.handoffs import Custody
from remit.model import events
from remit.model.people import Actor, HandoffVerb
from remit.model.settings import Settings
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import OPERATORS
from remit.runtime.core.transaction import transaction
from remit.runtime.lifecycle import incidents, notifying
from remit.runtime.lifecycle.custody import below, is_with


def why_not(settings: Settings, custody: Custody, actor: Actor, verb: HandoffVerb = "done") -> str | None:
    """An operator may always act, so that a role with nobody in it strands nothing."""
    if custody.status in ("retrying", "retried"):
        return "a retry is under way" if custody.status == "retrying" else "it was retried"
    if not custody.is_ageing or (custody.status == "accepted" and verb != "done"):
        return f"it was {custody.status} by {custody.by}"
    if actor.operator or is_with(settings, custody, actor.name):
        return None
    return f"it is with {custody.role or 'an operator'}"


def respond(
    deps: Dependencies, run_id: str, actor: Actor, verb: HandoffVerb, *, to: str | None = None, note: str | None = None
) -> Custody:
    """What a role rejects goes to the operators. What they reject is closed, with those of the runs below it."""
    with transaction(deps, run_id) as tx:
        custody = handoffs.get(tx.db, run_id, lock=True)
        if custody is None:
            raise NotAllowed(f"the run `{run_id}` has nothing to hand off")
        if reason := why_not(deps.settings, custody, actor, verb):
            raise NotAllowed(f"{actor.name} can't {'close' if verb == 'done' else verb} this handoff: {reason}")
        if verb == "reject" and not (note or "").strip():
            raise UsageError("a rejected handoff needs a reason", help="say why in the note")
        others = [role for role in deps.settings.roles if role != custody.role]
        if verb == "pass" and to not in others:
            problem = "it has this handoff already" if to and to == custody.role else "there is no such role"
            raise UsageError(
                f"can't pass it to `{to or ''}`: {problem}", help=f"choose from {', '.join(others) or 'none'}"
            )

        if verb in ("accept", "done"):
            custody.status = "accepted" if verb == "accept" else "done"
        elif verb == "reject" and custody.role in (None, OPERATORS):
            custody.status = "rejected"
        else:
            custody.role = to if verb == "pass" else None
        custody.by, custody.note, custody.since = actor.name, note, tx.now
        handoffs.save(tx.db, custody)
        tx.record(events.HandedOff(person=actor, verb=verb, role=custody.role, status=custody.status, note=note))
        if custody.is_ageing:
            notifying.of_handoff(tx, custody, tx.run)
        else:
            covered = [one.run_id for one in below(tx.db, tx.run)]
            handoffs.close(tx.db, covered, custody.status, by=actor.name, since=tx.now, note=f"with {run_id}")
            incidents.settle_unattended(tx, tx.run.tries, actor, f"the handoff of {run_id} was closed")
        return custody
