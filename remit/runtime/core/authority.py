"""Whose authority a run acts on, and the settings that grant it. With publishing on, those are the ledger's."""

import json
import secrets
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from remit.errors import NotAllowed, UsageError
from remit.ledger import Db, Ledger, contracts, meta, publications, record
from remit.ledger.database import lock
from remit.ledger.publications import PREFIX, RULES, SETTINGS, Publication
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject, digest
from remit.model.contract import Contract
from remit.model.failure import RunFailure
from remit.model.settings import Role, Settings
from remit.runtime.core.people import TEMPORAL, is_member

GOVERNED = ("publishing", "roles", "trust_signals", "judge", "suspend_on", "triggers")
KEY = "authorised settings"


def may_start(settings: Settings, contract: Contract, person: str) -> bool:
    return not contract.started_by or any(is_member(settings, person, role) for role in contract.started_by)


def check_starter(settings: Settings, contract: Contract, person: str) -> None:
    if not may_start(settings, contract, person):
        help = f"it is started by {' or '.join(contract.started_by)}"
        raise NotAllowed(f"{person} may not start `{contract.name}`", help=help)


def may_choose_executor(settings: Settings, contract: Contract, person: str) -> bool:
    """An operator always may."""
    return contract.executor is None or (contract.owner is not None and is_member(settings, person, contract.owner))


def has_expired(contract: Contract) -> bool:
    if contract.expires is None:
        return False
    return datetime.fromtimestamp(time.time(), ZoneInfo(contract.timezone)).date() > contract.expires


def lost(settings: Settings, lineage: Sequence[tuple[Run, Contract]]) -> RunFailure | None:
    """Why a run may make no more effects. `lineage` is the run, then its ancestors, on whose authority it acts."""
    for _, contract in lineage:
        if has_expired(contract):
            reason = f"this version of `{contract.name}` expired on {contract.expires}"
            return RunFailure(cause="lost authority", reason=reason)
    for run, contract in lineage:
        if not may_run(settings, contract, *lineage[-1]):
            roles = " or ".join(contract.started_by)
            reason = f"{run.principal} started `{contract.name}`, and is no longer in {roles}"
            return RunFailure(cause="lost authority", reason=reason)
    return None


def may_run(settings: Settings, contract: Contract, root: Run, top: Contract) -> bool:
    """Whether a spec's `started_by` lets it be part of this top run. A schedule acts for its own spec's starters."""
    # Not `progress.people.scheduled`, which a run that an earlier release admitted lacks.
    scheduled = root.principal == TEMPORAL and top.schedule is not None and not root.progress.people.starter_unknown
    for_its_starters = bool(top.started_by) and set(top.started_by) <= set(contract.started_by)
    return (scheduled and for_its_starters) or may_start(settings, contract, root.principal)


def governed_part(settings: Settings) -> JsonObject:
    return settings.model_dump(mode="json", include=set(GOVERNED))


def held(db: Db) -> str:
    """As JSON. Empty while publishing is off."""
    return meta.get(db, KEY) or ""


def hold(db: Db, part: JsonObject) -> None:
    meta.put(db, KEY, json.dumps(part) if part["publishing"] else "")


def overlay(written: Settings, text: str) -> Settings:
    authorised = Settings.model_validate_json(text)
    return written.model_copy(update={name: getattr(authorised, name) for name in GOVERNED})


def lock_publishing(db: Db) -> None:
    """Held by whatever changes an active version, a request to publish or the authorised settings."""
    lock(db, "publishing")


def check_approver(settings: Settings) -> None:
    if settings.publishing and not settings.members(settings.publishing.approver):
        raise UsageError(
            f"nobody is in `{settings.publishing.approver}`, so nothing could ever be published",
            help="give that role its members under `roles:` in remit.yaml",
        )


def switch_on(ledger: Ledger, written: Settings) -> None:
    """The first settings with `publishing:` need no approval, since there is nobody yet to give it."""
    with ledger.reading() as db:
        if held(db):
            return
    check_approver(written)
    with ledger.writing() as db:
        lock_publishing(db)
        if held(db):
            return
        part, now = governed_part(written), time.time()
        hold(db, part)
        contracts.deactivate_others(db, [found.spec for found in publications.in_state(db, "active")])
        for earlier in filter(None, (publications.active(db, SETTINGS), publications.active(db, RULES))):
            earlier.state, earlier.changed_at = "superseded", now
            publications.save(db, earlier)
        first = settings_publication(part, author="remit.yaml")
        first.state, first.note = "active", "publishing was switched on"
        publications.add(db, first)
        record.append_to_project(db, ledger.signer, events.PublishingOn(id=first.id, settings=part))


def new_id() -> str:
    return PREFIX + secrets.token_hex(6)


def settings_publication(part: JsonObject, *, author: str) -> Publication:
    name, now = digest(part), time.time()
    return Publication(
        id=new_id(), spec=SETTINGS, version=name, edition=name, settings=part, author=author, at=now, changed_at=now
    )


def changes_of(old: Settings, new: Settings) -> Iterator[str]:
    was, now = governed_part(old), governed_part(new)
    for name in GOVERNED:
        if name != "roles" and was[name] != now[name]:
            yield f"`{name}` was {_shown(was[name])} and is {_shown(now[name])}."
    for name in sorted(old.roles.keys() | new.roles.keys()):
        if (name in old.roles) != (name in new.roles):
            yield f"The role `{name}` is {'new' if name in new.roles else 'gone'}."
        before, after = old.roles.get(name, Role()), new.roles.get(name, Role())
        if joined := sorted(set(after.members) - set(before.members)):
            yield f"The role `{name}` now includes {', '.join(joined)}."
        if left := sorted(set(before.members) - set(after.members)):
            yield f"The role `{name}` no longer includes {', '.join(left)}."
        for field, earlier in before.model_dump(mode="json", exclude={"members"}).items():
            if earlier != (later := after.model_dump(mode="json")[field]):
                yield f"`{field}` of the role `{name}` was {_shown(earlier)} and is {_shown(later)}."


def _shown(value: Json) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)
