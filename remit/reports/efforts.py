"""Entering the time that people spent, where Remit can't measure it."""

import secrets
import time

from remit.errors import NotAllowed
from remit.ledger import efforts, record
from remit.ledger.efforts import Effort
from remit.model import events
from remit.model.contract import Contract
from remit.model.people import Actor
from remit.runtime.commands.deciding import find_request
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import same_person


def enter_handling(deps: Dependencies, request_id: str, actor: Actor, seconds: float) -> Effort:
    """Replaces what was measured, or entered before, for this person's decision."""
    with deps.ledger.reading() as db:
        request = find_request(db, request_id)
    deciders = [*(vote.person for vote in request.votes), *filter(None, [request.decided_by])]
    person = next((name for name in deciders if same_person(name, actor.name)), None)
    if person is None:
        raise NotAllowed(f"{actor.name} has not decided {request_id}", help="enter the time once it is decided")
    key = f"handling {request_id} {person}"
    effort = Effort(id=key, kind="handling", subject=request_id, person=person, at=time.time(), seconds=seconds)
    return _enter(deps, actor, effort)


def enter_authoring(deps: Dependencies, contract: Contract, actor: Actor, seconds: float) -> Effort:
    """Adds to the time that went into the spec as it now is."""
    effort = Effort(
        id=f"authoring {secrets.token_hex(6)}",
        kind="authoring",
        subject=contract.name,
        version=contract.version,
        person=actor.name,
        at=time.time(),
        seconds=seconds,
    )
    return _enter(deps, actor, effort)


def _enter(deps: Dependencies, actor: Actor, effort: Effort) -> Effort:
    with deps.ledger.writing() as db:
        efforts.put(db, effort)
        entered = events.EffortEntered(**effort.model_dump(exclude={"id", "at", "person"}), person=actor)
        record.append_to_project(db, deps.ledger.signer, entered)
    return effort
