"""The specs that a person may see, and their published versions."""

from contextlib import suppress
from pathlib import Path

from remit.errors import InvalidProject, NotAllowed, NotFound
from remit.governance import publication_views, publishing
from remit.governance.publication_views import PublicationView as PublicationView
from remit.language import Row, explain
from remit.language.explanation import RULES as RULES
from remit.ledger import publications, suspensions
from remit.ledger.publications import SETTINGS
from remit.model.base import Value
from remit.model.contract import Contract, Input
from remit.model.executor import STEPS_EXECUTOR, ExecutorRef
from remit.model.steps import Work
from remit.runtime.core import authority, organisation, published
from remit.runtime.lifecycle.admission import closed_to_new_runs
from remit.service.caller import Caller


class SpecSummary(Value):
    name: str
    title: str = ""
    version: str | None = None  # None if it does not compile
    owner: str | None = None
    risk: str | None = None
    executor: ExecutorRef | None = None
    inputs: tuple[Input, ...] = ()
    may_start: bool = False
    closed: str | None = None  # why nobody can start it now
    suspended: tuple[str, ...] = ()  # the scopes that stop any of its effects


class SpecDetail(SpecSummary):
    text: str
    enforces: list[Row]


def names(caller: Caller) -> list[str]:
    """Of those that have a file or an active version, whoever may see them."""
    active = caller.read(lambda db: publications.in_state(db, "active")) if caller.settings.publishing else []
    return sorted({*caller.deps.project.spec_names(), *(one.spec for one in active)} - {SETTINGS, publications.RULES})


def titles(caller: Caller) -> dict[str, str]:
    """By name, of those that the caller may see."""
    found = {}
    for name in names(caller):
        with suppress(NotFound, InvalidProject):  # its own page says what is wrong
            found[name] = caller.family(name)[0].title or name
    return found


def summaries(caller: Caller) -> list[SpecSummary]:
    found = []
    for name in names(caller):
        try:
            found.append(_summary(caller, caller.family(name)))
        except NotFound:
            continue  # not theirs to see
        except InvalidProject:
            found.append(SpecSummary(name=name, closed="it does not compile; `remit check` says why"))
    return found


def detail(caller: Caller, family: list[Contract]) -> SpecDetail:
    """Of a family from `Caller.family` or `family_of_run`."""
    enforces = explain(family[0], with_rules(caller, family), caller.settings.triggers_of(family[0].name))
    return SpecDetail(**dict(_summary(caller, family)), text=family[0].text, enforces=enforces)


def with_rules(caller: Caller, family: list[Contract]) -> list[Contract]:
    """The family, and then the organisation's rules that are in force."""
    rules = caller.deps.rules()
    return [*family, rules] if rules and not family[0].is_rules else family


def family_of_run(caller: Caller, run_id: str) -> list[Contract]:
    return caller.deps.family(caller.run(run_id).edition)


def may_choose_executor(caller: Caller, contract: Contract) -> bool:
    return caller.operator or authority.may_choose_executor(caller.settings, contract, caller.actor.name)


def why_not_by_hand(family: list[Contract]) -> str | None:
    """Why a run with a person as its executor would still send calls by itself."""
    for member in family:
        has_work = not member.steps or any(isinstance(step, Work) and not step.cleanup for step in member.steps)
        if member is not family[0] and member.effects and member.executor and member.executor.submitter != "person":
            return f"`{member.name}` is run by {member.executor.label}"
        if member.outline.cleanup:
            return f"Remit itself does the clean-up of `{member.name}`"
        if member.closing_tools and not has_work:
            return f"Remit itself makes the last call of `{member.name}`"
    return None


def publish(caller: Caller, spec: str | Path | None) -> PublicationView:
    """Makes the spec's file the active version, or opens the request under `waiting`. With no spec, the settings."""
    caller.check_direct()
    deps, actor = caller.deps, caller.actor
    deps.current.refresh(specs=True)
    found = publishing.publish_settings(deps, actor) if spec is None else publishing.publish(deps, spec, actor)
    return publication_views.shown(deps, found)


def versions(caller: Caller, spec: str | None) -> list[PublicationView]:
    """Newest first. With no spec, those of the settings."""
    if caller.direct:
        name = SETTINGS if spec is None else publishing.subject_of(caller.deps, spec)
    else:
        name = caller.family(spec or "")[0].name
    return publication_views.versions(caller.deps, name)


def text_of_edition(caller: Caller, spec: str, edition: str) -> str:
    """Empty unless it is a version of that spec."""
    found = caller.read(lambda db: publications.of_spec(db, spec))
    return caller.deps.contract(edition).text if any(one.edition == edition for one in found) else ""


def restore(caller: Caller, spec: str, version: str) -> PublicationView:
    check_owner(caller, spec)
    return publication_views.shown(caller.deps, publishing.restore(caller.deps, spec, version, caller.actor))


def retire(caller: Caller, spec: str, reason: str = "") -> PublicationView:
    check_owner(caller, spec)
    return publication_views.shown(caller.deps, publishing.retire(caller.deps, spec, caller.actor, reason))


def check_owner(caller: Caller, spec: str | None) -> None:
    """With publishing on, it is the published version that says who the owner is."""
    if caller.operator:
        return
    family = caller.family(spec) if spec else None
    if spec and caller.settings.publishing:
        family = published.published_family(caller.deps, spec)
    if family is None or family[0].owner not in caller.roles:
        raise NotAllowed("this is for an operator, or the owner of the spec")


def unpublished_edits(caller: Caller, spec: str) -> str | None:
    """A sentence for someone who may think that it is the file that runs."""
    caller.check_direct()
    return published.unpublished_edits(caller.deps, spec)


def has_unpublished_settings(caller: Caller) -> bool:
    rules = caller.read(organisation.published)
    is_repointed = rules is not None and publishing.has_other_rules(caller.deps, rules)
    return is_repointed or any(authority.changes_of(caller.deps.settings, caller.deps.project.settings))


def _summary(caller: Caller, family: list[Contract]) -> SpecSummary:
    contract = family[0]
    scopes = {suspensions.EVERYTHING, *(f"spec {one.name}" for one in family)}
    scopes |= {f"tool {tool.name}" for one in family for tool in one.effects}
    with caller.reading() as db:
        suspended = tuple(one.scope for one in suspensions.in_force(db) if one.scope in scopes)
        refusal = published.why_unauthorised(caller.deps, db, contract)
        closed = refusal.message if refusal else closed_to_new_runs(db, contract)
        try:
            organisation.for_new_runs(caller.deps.project, db)
        except InvalidProject:
            closed = closed or "the organisation's rules have an error; `remit check` says what"
        except NotAllowed as unpublished:
            closed = closed or unpublished.message
    return SpecSummary(
        **{name: getattr(contract, name) for name in ("name", "title", "version", "owner", "risk", "inputs")},
        executor=contract.executor or STEPS_EXECUTOR,
        may_start=contract.standalone and caller.may_start(contract),
        closed=closed,
        suspended=suspended,
    )
