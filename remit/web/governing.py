"""Governing as one person. Nothing here publishes a file: the network never names one."""

from difflib import unified_diff

from pydantic import Field

from remit.authoring.evidence import trials_of
from remit.errors import InvalidProject, NotAllowed, NotFound
from remit.governance import publishing, suspending
from remit.ledger import incidents, publications, suspensions
from remit.ledger.incidents import Incident
from remit.ledger.publications import Publication
from remit.ledger.suspensions import Suspension
from remit.reports.docket import Docket, Trial, docket_of
from remit.runtime.commands.deciding import Choice
from remit.runtime.core.people import LONGEST_ANSWER
from remit.runtime.core.published import published_family, stored_family
from remit.web.access import roles_named
from remit.web.orders import Decide, Order
from remit.web.problems import Conflict
from remit.web.reader import Reader


class Remark(Order):
    reason: str = Field(default="", max_length=LONGEST_ANSWER, description="It goes on the record.")


class Switch(Remark):
    """Exactly one of `spec`, `tool` and `all`."""

    spec: str | None = None
    tool: str | None = None
    all: bool = False


def suspend(reader: Reader, order: Switch) -> Suspension:
    """Stopping is easier than starting again: any role that the spec names may."""
    if not reader.actor.operator and not (order.spec and reader.roles & roles_named(reader.family(order.spec)[0])):
        raise NotAllowed("only an operator, or someone in a role that the spec names, may suspend it")
    return suspending.suspend(reader.deps, _scope(order), reader.actor, order.reason)


def resume(reader: Reader, order: Switch) -> list[Suspension]:
    check_owner(reader, order.spec)
    suspending.resume(reader.deps, _scope(order), reader.actor, order.reason)
    return visible_suspensions(reader)


def check_owner(reader: Reader, spec: str | None) -> None:
    """With publishing on, it is the published version that says who the owner is."""
    if reader.actor.operator:
        return
    family = reader.family(spec) if spec else None
    if spec and reader.deps.settings.publishing:
        family = published_family(reader.deps, spec)
    if family is None or family[0].owner not in reader.roles:
        raise NotAllowed("this is for an operator, or the owner of the spec")


def visible_suspensions(reader: Reader) -> list[Suspension]:
    def is_visible(scope: str) -> bool:
        kind, _, name = scope.partition(" ")
        try:
            return reader.actor.operator or bool(reader.family(name) if kind == "spec" else reader.roles)
        except (NotFound, InvalidProject):
            return False

    with reader.deps.ledger.reading() as db:
        found = suspensions.in_force(db)
    return [suspension for suspension in found if is_visible(suspension.scope)]


def own_incidents(reader: Reader, *, only_open: bool, limit: int) -> list[Incident]:
    with reader.deps.ledger.reading() as db:
        owners = None if reader.actor.operator else reader.roles
        return incidents.newest(db, owners=owners, only_open=only_open, limit=limit)


def docket(reader: Reader, spec: str) -> Docket:
    """An incident can quote a run, so only the owner and operators see more than its kind."""
    deps, family = reader.deps, reader.family(spec)
    found = docket_of(deps, family, [Trial(**one) for one in trials_of(deps.project, family[0])])
    for incident in found.incidents:
        if not reader.actor.operator and incident.owner not in reader.roles:
            incident.run_id, incident.text, incident.note = "withheld", "For its owner.", None
    return found


def publication(reader: Reader, suffix: str) -> Publication:
    with reader.deps.ledger.reading() as db:
        found = publications.get(db, publications.PREFIX + suffix) if suffix.isprintable() else None
    if found is None or not reader.may_see_publication(found):
        raise NotFound("there is no such request, or your roles don't let you see it")
    return found


def decide(reader: Reader, suffix: str, order: Decide) -> Publication:
    found = publication(reader, suffix)
    try:
        choice = Choice(verb=order.verb, text=order.text, edits=order.edits)
        return publishing.decide(reader.deps, found.id, reader.actor, choice)
    except NotAllowed as error:
        if found.state != "waiting":
            raise Conflict(error.message) from error
        raise


def edited_lines(reader: Reader, found: Publication) -> dict[str, list[str]]:
    """For each spec of the family whose text differs from that which it was compared with."""
    if found.settings is not None:
        return {}
    with reader.deps.ledger.reading() as db:
        old = {one.name: one.text for one in stored_family(reader.deps, db, found.base)} if found.base else {}
        new = stored_family(reader.deps, db, found.edition)
    diffs = {
        one.name: unified_diff(old.get(one.name, "").splitlines(), one.text.splitlines(), lineterm="") for one in new
    }
    return {name: lines for name, diff in diffs.items() if (lines := list(diff)[2:])}


def _scope(order: Switch) -> str:
    return suspending.scope_of(order.spec, order.tool, order.all)
