"""Publications as people and programs see them."""

from datetime import date, datetime
from difflib import unified_diff

from pydantic import Field

from remit.governance.publishing import has_lapsed
from remit.language import explain
from remit.ledger import publications, record
from remit.ledger.publications import RULES, SETTINGS, Publication
from remit.model.base import Value
from remit.model.contract import Approver, Contract
from remit.model.events import PublicationChanged
from remit.runtime.core.authority import has_expired
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.views import RequestView, moment


class PublicationView(Value):
    id: str
    spec: str
    version: str
    state: str  # waiting, active, expired, superseded, retired, rejected, void or lapsed
    waiting: tuple[RequestView, ...]
    changes: tuple[str, ...]  # from the version that was active when it was put forward
    author: str
    decided_by: str | None
    note: str | None  # on how it came to be in this state
    decision_note: str | None = None  # of whoever approved or rejected it
    at: datetime
    expires: date | None
    is_of_rules: bool = Field(default=False, exclude=True)

    @property
    def is_of_settings(self) -> bool:
        return self.spec == SETTINGS


def shown(deps: Dependencies, found: Publication, notes: dict[str, str | None] | None = None) -> PublicationView:
    contract = deps.contract(found.edition) if found.settings is None else None
    expired = found.state == "active" and contract is not None and has_expired(contract)
    state = "expired" if expired else "lapsed" if has_lapsed(found) else found.state
    return PublicationView(
        **found.model_dump(include={"id", "version", "changes", "author", "decided_by", "note"}),
        spec=contract.name if contract else found.spec,
        state=state,
        decision_note=(_decision_notes(deps) if notes is None else notes).get(found.id) if found.decided_by else None,
        waiting=(request_view(found),) if state == "waiting" else (),
        at=moment(found.at),
        expires=contract.expires if contract else None,
        is_of_rules=found.spec == RULES,
    )


def versions(deps: Dependencies, spec: str) -> list[PublicationView]:
    """Newest first."""
    with deps.ledger.reading() as db:
        found = publications.of_spec(db, spec)
    notes = _decision_notes(deps) if found else {}
    return [shown(deps, one, notes) for one in found]


def _decision_notes(deps: Dependencies) -> dict[str, str | None]:
    """From the record, since a publication's own note changes with its state."""
    with deps.ledger.reading() as db:
        changes = record.events_of(db, record.PROJECT, PublicationChanged)
    return {one.id: one.note for one in changes if one.state in ("active", "rejected")}


def diffs(deps: Dependencies, found: Publication) -> dict[str, list[str]]:
    """For each spec of the family that differs. Where its words are the same, it is what they mean that is compared."""
    if found.settings is not None:
        return {}
    old, lines = {one.name: one for one in deps.family(found.base)} if found.base else {}, {}
    for new in deps.family(found.edition):
        was = old.get(new.name)
        sides = [_meaning(one) if was and was.text == new.text else one.text.splitlines() for one in (was or new, new)]
        lines[new.name] = list(unified_diff(sides[0] if was else [], sides[1], lineterm=""))[2:]
    return {name: diff for name, diff in lines.items() if diff}


def _meaning(contract: Contract) -> list[str]:
    return [f"{row.sentence} Means: {row.became}" for row in explain(contract)]


def request_view(found: Publication) -> RequestView:
    """It belongs to no run, so `run` is empty."""
    named = {SETTINGS: "the settings in remit.yaml", RULES: "a change to the organisation's rules"}
    what = named.get(found.spec, f"version {found.version[:12]} of {found.spec}")
    is_open = found.state == "waiting"
    return RequestView(
        id=found.id,
        kind="approval",
        role=found.role,
        run="",
        spec=found.spec,
        status="expired" if has_lapsed(found) else "open" if is_open else "decided" if found.decided_by else "void",
        text=f"Publish {what}, as {found.author} asks?",
        claim=None,
        verbs=("approve", "reject"),
        tool=None,
        args=None,
        reversible=None,
        because=found.changes,
        facts={},
        approvers=(Approver(role=found.role),),
        approved_by=(found.decided_by,) if found.decided_by and found.state != "rejected" else (),
        opened_at=moment(found.at),
        deadline=moment(found.deadline) if found.deadline else None,
    )
