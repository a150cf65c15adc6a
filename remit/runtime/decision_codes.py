"""A decision code: one person's proof for one verb on one request."""

import re
import time

from remit.errors import NotAllowed
from remit.ledger import Db
from remit.ledger.requests import Request, Verb
from remit.model.base import Json
from remit.model.progress import Actor
from remit.runtime.codes import DECISION, SEALED, seal, unseal
from remit.runtime.deciding import why_not
from remit.runtime.edit import find_run
from remit.runtime.people import OPERATORS, check_name, is_member
from remit.runtime.services import Services

FORM = re.compile(f"{DECISION}([0-9a-f]{{12}})_{SEALED}")
DOOR = "signal"


def issue(services: Services, db: Db, request: Request, actor: Actor) -> dict[Verb, str]:
    """One for each verb. There are none if they can't decide it, or if no workflow is left to signal."""
    check_name(actor.name)
    settings, run = services.settings, find_run(db, request.run_id)
    if run.ended or why_not(settings, run, request, actor, time.time()):
        return {}
    # The standing that a role gives is looked up again when the code is used.
    operator = actor.operator and not is_member(settings, actor.name, OPERATORS)
    prefix = f"{DECISION}{request.id.removeprefix('req-')}_"
    return {
        verb: prefix + seal(services, db, [verb, "operator" * operator, actor.name], _purpose(request))
        for verb in request.verbs
    }


def request_named_by(code: str) -> str | None:
    """Only a claim, until `read` has accepted the code."""
    found = FORM.fullmatch(code)
    return f"req-{found[1]}" if found else None


def read(services: Services, db: Db, code: str, request: Request) -> tuple[Actor, str]:
    """Who it was given to, and for which verb."""
    parts = unseal(services, db, code.rpartition("_")[2], _purpose(request))
    if parts is None:
        raise NotAllowed("its code is not one that Remit gave out for this request")
    verb, operator, name = parts
    return Actor(name=name, door=DOOR, operator=bool(operator) or is_member(services.settings, name, OPERATORS)), verb


def _purpose(request: Request) -> Json:
    return ["decision", request.run_id, request.id, request.digest]
