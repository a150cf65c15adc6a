"""Publications as people and programs see them."""

from datetime import date, datetime

from pydantic import Field

from remit.governance.publishing import has_lapsed
from remit.ledger import publications
from remit.ledger.publications import RULES, SETTINGS, Publication
from remit.model.base import Value
from remit.model.contract import Approver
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
    note: str | None
    at: datetime
    expires: date | None
    is_of_rules: bool = Field(default=False, exclude=True)

    @property
    def is_of_settings(self) -> bool:
        return self.spec == SETTINGS


def shown(deps: Dependencies, found: Publication) -> PublicationView:
    contract = deps.contract(found.edition) if found.settings is None else None
    expired = found.state == "active" and contract is not None and has_expired(contract)
    state = "expired" if expired else "lapsed" if has_lapsed(found) else found.state
    return PublicationView(
        **found.model_dump(include={"id", "version", "changes", "author", "decided_by", "note"}),
        spec=contract.name if contract else found.spec,
        state=state,
        waiting=(request_view(found),) if state == "waiting" else (),
        at=moment(found.at),
        expires=contract.expires if contract else None,
        is_of_rules=found.spec == RULES,
    )


def versions(deps: Dependencies, spec: str) -> list[PublicationView]:
    """Newest first."""
    with deps.ledger.reading() as db:
        found = publications.of_spec(db, spec)
    return [shown(deps, one) for one in found]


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
