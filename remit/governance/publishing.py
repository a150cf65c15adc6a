"""Publishing, approving, retiring and restoring versions. Every step goes on the project's record."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from remit.errors import AlreadyClosed, InvalidProject, NotAllowed, NotFound, UsageError
from remit.governance import pulling
from remit.governance.revisions import assess, prompt_of
from remit.language.rules_file import no_rules
from remit.ledger import Db, contracts, publications, record
from remit.ledger.publications import EVER_ACTIVE, RULES, SETTINGS, Publication, State
from remit.model import events
from remit.model.base import digest
from remit.model.contract import Contract
from remit.model.durations import DAY
from remit.model.people import Actor, check_text
from remit.model.settings import Settings
from remit.project.files import refuse_draft
from remit.runtime.commands.deciding import Choice
from remit.runtime.core import authority, organisation
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import is_member, same_person
from remit.runtime.core.published import known_spec, spec_name
from remit.runtime.lifecycle import notifying

REQUEST_SECONDS = 7 * DAY
SHORTEST_PREFIX = 6


def publish(deps: Dependencies, spec: str | Path, actor: Actor) -> Publication:
    refuse_draft(spec)
    name = spec_name(spec)
    if deps.project.settings.rules is None and _names_published_rules(deps, name):
        return _put_forward(deps, [no_rules(name)], actor)
    family = deps.project.family(spec)
    if errors := [found for found in deps.project.check([spec])[1] if found.severity == "error"]:
        raise InvalidProject(errors)
    return _put_forward(deps, family, actor, lambda db, _: pulling.refuse_stale(deps, db, name, family[0].text))


def publish_edit(deps: Dependencies, family: Sequence[Contract], base: str, actor: Actor) -> Publication:
    """Of a text that is in no file. It was made from the edition `base`, which must still be the active one."""

    def check(db: Db, active: Publication | None) -> None:
        if active is None or active.edition != base:
            raise AlreadyClosed("another version became active while you were editing, so yours was not sent")
        pulling.mark_as_from_pages(db, family[0].edition)

    return _put_forward(deps, family, actor, check)


def restore(deps: Dependencies, spec: str, version: str, actor: Actor) -> Publication:
    """Publishes an earlier version again, under the same rule as a new one. `version` may be a publication's id."""
    name = _governed_spec(deps, spec)
    with deps.ledger.reading() as db:
        named = [
            found
            for found in publications.of_spec(db, name)
            if found.state in EVER_ACTIVE
            and (found.id == version or (len(version) >= SHORTEST_PREFIX and found.version.startswith(version)))
        ]
        if len({found.version for found in named}) != 1:
            raise NotFound(
                f"`{version}` does not name one version of `{spec}` that was ever active",
                help=f"give {SHORTEST_PREFIX} or more characters of one that `remit versions {spec}` lists",
            )
        family = deps.family(named[0].edition)
    return _put_forward(deps, family, actor)


def retire(deps: Dependencies, spec: str, actor: Actor, reason: str = "") -> Publication:
    """No new run starts. Those in flight go on."""
    check_text(reason)
    name = _governed_spec(deps, spec)
    if name == RULES:
        help = "remove `rules:` from remit.yaml, and run `remit publish --settings --as NAME`"
        raise NotAllowed("the organisation's rules can't be retired: taking them away needs approval", help=help)
    with deps.ledger.writing() as db:
        authority.lock_publishing(db)
        active = publications.active(db, name)
        if active is None:
            raise NotAllowed(f"no version of `{name}` is active")
        contracts.deactivate(db, name)
        _move(deps, db, active, "retired", f"retired by {actor.name}" + (reason and f": {reason}"), actor)
        _void(deps, db, name, "the version that it was compared with was retired")
        return active


def publish_settings(deps: Dependencies, actor: Actor) -> Publication:
    """Asks for remit.yaml's `publishing`, roles and the like to replace those that are authorised.

    A `rules:` that names another file, or none, is a request of its own, which is returned if it is the only one.
    """
    written = deps.project.settings
    authority.check_approver(written)
    of_rules = _publish_other_rules(deps, actor)
    with deps.ledger.writing() as db:
        authority.lock_publishing(db)
        current, active = deps.settings, publications.active(db, SETTINGS)
        if current.publishing is None or active is None:
            raise UsageError("publishing is off, so remit.yaml is in force as it stands")
        proposed = authority.settings_publication(authority.governed_part(written), author=actor.name)
        proposed.base = digest(authority.governed_part(current))
        proposed.changes = tuple(authority.changes_of(current, written))
        return _ask(deps, db, proposed, current.publishing.approver) if proposed.changes else of_rules or active


def subject_of(deps: Dependencies, spec: str | Path) -> str:
    """The name that its versions are kept under."""
    is_rules = deps.project.names_rules(spec) or _names_published_rules(deps, spec_name(spec))
    return RULES if is_rules else known_spec(deps, spec)


def find(db: Db, publication_id: str) -> Publication:
    found = publications.get(db, publication_id) if publication_id.isprintable() else None
    if found is None:
        raise NotFound(f"there is no request `{publication_id}`", help="`remit inbox` lists those that are open")
    return found


def waiting(db: Db) -> list[Publication]:
    return [found for found in publications.in_state(db, "waiting") if not has_lapsed(found)]


def has_lapsed(publication: Publication) -> bool:
    return publication.state == "waiting" and time.time() >= (publication.deadline or 0)


def why_not(settings: Settings, publication: Publication, actor: Actor) -> str | None:
    """Being an operator is not enough, and no fallback role stands in."""
    if publication.state != "waiting":
        return f"it is {publication.state}" + (f" ({publication.note})" if publication.note else "")
    if has_lapsed(publication):
        return "it has expired"
    if same_person(actor.name, publication.author):
        return f"{actor.name} is its author, and someone else must decide"
    if not is_member(settings, actor.name, publication.role or ""):
        return f"{actor.name} is not in {publication.role}"
    return None


def decide(deps: Dependencies, publication_id: str, actor: Actor, choice: Choice) -> Publication:
    """A decision that is refused is recorded too, and the request stays open."""
    check_text(choice.text or "")
    if choice.verb not in ("approve", "reject") or choice.edits:
        raise UsageError("a version is approved or rejected as it stands", help="use remit approve or remit reject")
    with deps.ledger.writing() as db:
        authority.lock_publishing(db)
        found = find(db, publication_id)
        reason = why_not(deps.settings, found, actor)
        if reason:
            refusal = events.PublicationDecisionRefused(**dict(found), person=actor, verb=choice.verb, why=reason)
            record.append_to_project(db, deps.ledger.signer, refusal)
        elif choice.verb == "reject":
            found.decided_by = actor.name
            _move(deps, db, found, "rejected", choice.text, actor)
        else:
            found.decided_by = actor.name
            _activate(deps, db, found, choice.text, actor)
    if reason:
        raise NotAllowed(f"{actor.name} can't decide {found.id}: {reason}")
    return found


def _names_published_rules(deps: Dependencies, name: str) -> bool:
    with deps.ledger.reading() as db:
        rules = organisation.published(db)
    return rules is not None and bool(rules.file) and rules.name == name


def _publish_other_rules(deps: Dependencies, actor: Actor) -> Publication | None:
    with deps.ledger.reading() as db:
        active = organisation.published(db)
    if active is None or not has_other_rules(deps, active):
        return None
    named = deps.project.rules_file
    return publish(deps, named, actor) if named else _put_forward(deps, [no_rules(active.name)], actor)


def has_other_rules(deps: Dependencies, published: Contract) -> bool:
    """Whether `rules:` names another file than the published one, or none."""
    return deps.project.rules_file != (published.file or None)


def _put_forward(
    deps: Dependencies,
    family: Sequence[Contract],
    actor: Actor,
    on_storing: Callable[[Db, Publication | None], None] = lambda *_: None,
) -> Publication:
    """`on_storing` is given the active version while that can't change, and may refuse."""
    deps.project.vet(family, deps.settings, deps.rules())
    contract = family[0]
    subject = RULES if contract.is_rules else contract.name
    while True:
        with deps.ledger.reading() as db:
            active = publications.active(db, subject)
            old = deps.family(active.edition) if active else []
            in_force = publications.in_state(db, "active") if contract.is_rules else []
            bound = [
                one for found in in_force if found.spec not in (RULES, SETTINGS) for one in deps.family(found.edition)
            ]
        if active and (active.edition, active.prompt) == (contract.edition, prompt_of(family)):
            return active
        # This is too slow to hold a lock for.
        needs_approval, changes = assess(old, family, active.prompt if active else None, bound)
        with deps.ledger.writing() as db:
            authority.lock_publishing(db)
            if publications.active(db, subject) != active:
                continue
            on_storing(db, active)
            contracts.store_family(db, family)
            proposed = Publication(
                id=authority.new_id(),
                spec=subject,
                version=contract.version,
                edition=contract.edition,
                prompt=prompt_of(family),
                base=active.edition if active else None,
                changes=changes,
                author=actor.name,
                at=time.time(),
                changed_at=time.time(),
            )
            if needs_approval and (rule := deps.settings.publishing):
                return _ask(deps, db, proposed, rule.approver)
            publications.add(db, proposed)
            _activate(deps, db, proposed, None, actor)
            return proposed


def _ask(deps: Dependencies, db: Db, proposed: Publication, role: str) -> Publication:
    for other in publications.in_state(db, "waiting", proposed.spec):
        if (other.edition, other.prompt) == (proposed.edition, proposed.prompt) and not has_lapsed(other):
            return other
        if same_person(other.author, proposed.author):
            _move(deps, db, other, "void", f"its author replaced it with {proposed.id}")
    proposed.role, proposed.deadline = role, proposed.at + REQUEST_SECONDS
    publications.add(db, proposed)
    record.append_to_project(db, deps.ledger.signer, events.PublicationChanged(**dict(proposed)))
    notifying.of_publication(deps, db, proposed)
    return proposed


def _activate(deps: Dependencies, db: Db, found: Publication, note: str | None, actor: Actor) -> None:
    if earlier := publications.active(db, found.spec):
        _move(deps, db, earlier, "superseded", f"by {found.id}")
    _move(deps, db, found, "active", note, actor)
    # An approval is of a difference, and the others' differences are from a version that is no longer active.
    _void(deps, db, found.spec, "another version became active after it was put forward")
    if found.spec == RULES:
        return  # no name starts them
    if found.settings is None:
        contracts.activate(db, deps.contract(found.edition))
        return
    if Settings.model_validate(found.settings).publishing != deps.settings.publishing:
        _void(deps, db, None, "the `publishing` setting changed")
    authority.hold(db, found.settings)


def _void(deps: Dependencies, db: Db, spec: str | None, why: str) -> None:
    for other in publications.in_state(db, "waiting", spec):
        _move(deps, db, other, "void", why)


def _move(
    deps: Dependencies, db: Db, found: Publication, state: State, note: str | None, actor: Actor | None = None
) -> None:
    found.state, found.note, found.changed_at = state, note, time.time()
    publications.save(db, found)
    record.append_to_project(db, deps.ledger.signer, events.PublicationChanged(**dict(found), person=actor))


def _governed_spec(deps: Dependencies, spec: str) -> str:
    if deps.settings.publishing is None:
        raise UsageError(
            "publishing is off, so it is always the spec's file that runs",
            help="add `publishing: {approver: ROLE}` to remit.yaml, or stop the spec with `remit suspend`",
        )
    return subject_of(deps, spec)
