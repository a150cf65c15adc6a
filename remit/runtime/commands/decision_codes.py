"""A decision code: one person's proof for one verb on one request."""

import re
import time
from typing import NamedTuple

from remit.errors import NotAllowed
from remit.ledger import Db, tokens
from remit.ledger.requests import Request
from remit.model.base import Json
from remit.model.people import Actor, Verb
from remit.runtime.commands.deciders import why_not
from remit.runtime.core.codes import DECISION, SEALED, seal, unseal
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import OPERATORS, is_member
from remit.runtime.core.staff import Staff
from remit.runtime.core.transaction import find_run

FORM = re.compile(f"{DECISION}([0-9a-f]{{12}})_{SEALED}")
DOOR = "signal"
SIGNED_IN_MINUTES = 15  # so that an account which is disabled can't go on deciding with codes that it has saved


class Holder(NamedTuple):
    actor: Actor
    verb: str
    signed_in_at: float | None  # when it was given, if that was to someone signed in


def issue(
    deps: Dependencies, db: Db, staff: Staff, request: Request, actor: Actor, *, signed_in: bool = False
) -> dict[Verb, str]:
    """One for each verb. There are none if they can't decide it, or if no workflow is left to signal."""
    settings, run, now = deps.settings, find_run(db, request.run_id), time.time()
    if run.ended or why_not(staff, run, request, actor, now):
        return {}
    # The standing that a role gives is looked up again when the code is used.
    operator = actor.operator and not is_member(settings, actor.name, OPERATORS)
    prefix = f"{DECISION}{request.id.removeprefix('req-')}_"
    holder = [f"{now:.3f}" if signed_in else "", "operator" if operator else "", actor.name]
    return {verb: prefix + seal(deps, db, [verb, *holder], _purpose(request)) for verb in request.verbs}


def request_named_by(code: str) -> str | None:
    """Only a claim, until `read` has accepted the code."""
    found = FORM.fullmatch(code)
    return f"req-{found[1]}" if found else None


def read(deps: Dependencies, db: Db, code: str, request: Request) -> Holder:
    parts = unseal(deps, db, code.rpartition("_")[2], _purpose(request))
    if parts is None:
        raise NotAllowed("its code is not one that Remit gave out for this request")
    verb, given, operator, name = parts
    actor = Actor(name=name, door=DOOR, operator=bool(operator) or is_member(deps.settings, name, OPERATORS))
    return Holder(actor, verb, float(given) if given else None)


def why_lapsed(db: Db, holder: Holder, sent_at: float) -> str | None:
    """A code from a sign-in must not outlast it."""
    if holder.signed_in_at is None:
        return None
    if sent_at >= holder.signed_in_at + 60 * SIGNED_IN_MINUTES:
        return f"its code has expired; one from the page or the API lasts {SIGNED_IN_MINUTES} minutes"
    if tokens.any_revoked(db, holder.actor.name, holder.signed_in_at, sent_at):
        return f"{holder.actor.name} has been signed out since its code was given"
    return None


def _purpose(request: Request) -> Json:
    return ["decision", request.run_id, request.id, request.digest]
