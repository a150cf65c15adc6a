"""Reading runs, requests and specs as one person. The API and the pages both look through this."""

import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any, Generic, TypeVar

from remit.audit.redaction import redacted
from remit.errors import NotAllowed, NotFound, UsageError
from remit.governance import publication_views, publishing
from remit.ledger import Db, handoffs, record, requests, runs, turns
from remit.ledger.handoffs import Custody
from remit.ledger.publications import Publication
from remit.ledger.requests import RISKS, Request
from remit.ledger.runs import Run
from remit.model.base import Value
from remit.model.contract import Contract
from remit.model.executor import ExecutorRef
from remit.model.turns import Briefing, Turn
from remit.runtime import views
from remit.runtime.commands import decision_codes
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import PrivateFactFilter
from remit.runtime.core.published import published_family
from remit.runtime.handlers.briefing import brief
from remit.runtime.views import EventView, RequestView, RunSummary, RunView, event_view
from remit.web.access import Access

T = TypeVar("T")
SCANNED = 500  # runs looked at for one page, however few of them the person may see
CURSOR = re.compile(r"([0-9]{1,12}\.[0-9]{1,12})_([!-~]*)")
RISK_NAMES = {rank: name for name, rank in RISKS.items()}


class Page(Value, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the next page; None on the last


class InboxItem(RequestView):
    title: str  # of its spec
    risk: str
    principal: str
    executor: ExecutorRef
    late: bool  # past its role's response target
    fallback: str | None  # the role that may decide it too, once it is late
    why_not: str | None  # why the caller can't decide it; None if they can


class RunDetail(RunView):
    custody: Custody | None  # who has the handoff now


class Reader(Access):
    def place(self) -> tuple[str | None, str | None]:
        """Temporal's address and namespace, where a subclass knows them."""
        return None, None

    def show(self, run_id: str) -> RunDetail:
        with self.deps.ledger.reading() as db:
            return self.detail(db, self.run(db, run_id))

    def detail(self, db: Db, run: Run) -> RunDetail:
        view = views.view_of(db, run, self.deps.contract(db, run.edition)).at(*self.place())
        waiting = tuple(self.veil(db, runs.get(db, one.run) or run).over(one) for one in view.waiting)
        custody = handoffs.get(db, run.id)
        return self.veil(db, run).over(RunDetail(**dict(view) | {"waiting": waiting}, custody=custody))

    def runs(self, *, spec: str | None, state: str | None, cursor: str | None, limit: int) -> Page[RunSummary]:
        """Newest first. Children are listed only when a spec is named."""
        place = CURSOR.fullmatch(cursor or "")
        if (cursor and not place) or not (spec or "").isprintable():
            raise UsageError("that is not a cursor or a spec that this list gave", help="start from the first page")
        mark: dict[str, Any] = {"created_at": float(place[1]), "id": place[2]} if place else {}
        last = Run.model_construct(**mark) if mark else None
        following: str | None
        found: list[Run] = []
        with self.deps.ledger.reading() as db:
            for _ in range(0, SCANNED + limit, limit + 1):
                batch = runs.newest(db, spec=spec, state=state, with_children=bool(spec), before=last, limit=limit + 1)
                found += [run for run in batch if self.may_see(db, run)]
                if len(found) > limit:
                    following = f"{found[limit - 1].created_at!r}_{found[limit - 1].id}"
                    break
                if len(batch) <= limit:
                    following = None
                    break
                last = batch[-1]
                following = f"{last.created_at!r}_"  # without the id, which they may not be meant to see
        server = self.place()
        return Page(items=[views.summary_of(run).at(*server) for run in found[:limit]], next=following)

    def inbox(self, *, mine: bool | None, cursor: str | None, limit: int) -> Page[InboxItem]:
        """Riskiest first, then oldest. `mine`: only those that they can decide, or only those that they can't."""
        with self.deps.ledger.reading() as db:
            after = _rank(self.request(db, cursor)[0]) if cursor else None
            waiting = [one for one in sorted(requests.inbox(db), key=_rank) if after is None or _rank(one) > after]
            found = list(islice(self._items(db, waiting, mine), limit + 1))
            to_publish = [] if cursor else filter(self.may_see_publication, publishing.waiting(db))
            first = [one for one in map(self.publication_item, to_publish) if mine in (None, one.why_not is None)]
        return Page(items=first + found[:limit], next=found[limit - 1].id if len(found) > limit else None)

    def publication_item(self, found: Publication) -> InboxItem:
        return InboxItem(
            **dict(publication_views.request_view(found)),
            title="remit.yaml" if found.settings else found.spec,
            risk="medium",
            principal=found.author,
            executor=ExecutorRef(),
            late=False,
            fallback=None,
            why_not=publishing.why_not(self.deps.settings, found, self.actor),
        )

    def show_request(self, request_id: str) -> InboxItem:
        with self.deps.ledger.reading() as db:
            return self.item(db, *self.request(db, request_id))

    def item(self, db: Db, request: Request, run: Run) -> InboxItem:
        role = self.deps.settings.roles.get(request.role or "")
        view = views.request_views(db, [request])[0].at(*self.place())
        waited = time.time() - request.opened_at
        item = InboxItem(
            **dict(view) | {"codes": decision_codes.issue(self.deps, db, request, self.actor, signed_in=True)},
            title=self.deps.contract(db, run.edition).title or run.spec,
            risk=RISK_NAMES[request.risk],
            principal=run.principal,
            executor=run.executor,
            late=request.status == "open" and bool(role and role.respond_within and waited > role.respond_within),
            fallback=role.fallback if role else None,
            why_not=self.why_not_decide(run, request),
        )
        return self.veil(db, run).over(item)

    def handoffs(self, limit: int) -> list[Custody]:
        with self.deps.ledger.reading() as db:
            return handoffs.waiting_for(db, self.roles, operator=self.actor.operator, limit=limit)

    def events(self, run_id: str, *, after: int, limit: int) -> tuple[list[EventView], Run]:
        with self.deps.ledger.reading() as db:
            run = self.run(db, run_id)
            veil = self.veil(db, run)
            entries = redacted(db, record.entries(db, run.id, after=after, limit=limit))
            return [veil.over(event_view(one)) for one in entries], run

    def briefing(self, run_id: str) -> Briefing:
        """What a person sees as executor. The facts are read now."""
        with self.deps.ledger.reading() as db:
            run = self.run(db, run_id)
            if reason := self.why_not_work(db, run):
                raise NotAllowed(f"you can't work on this run: {reason}")
            attempt, veil = MoveAttempt(self.deps, db, run), self.veil(db, run)
        return veil.over(brief(attempt))

    def turn(self, run_id: str, number: int) -> Turn:
        with self.deps.ledger.reading() as db:
            turn = turns.get(db, self.run(db, run_id).id, number)
        if turn is None:
            raise NotFound(f"the run has no proposal {number}")
        return turn

    def family(self, name: str) -> list[Contract]:
        """By name alone: the network never names a file."""
        project = self.deps.project
        is_anyone = self.actor.operator or bool(self.roles)
        family = published_family(self.deps, name) if is_anyone and not name.casefold().endswith(".spec") else None
        if family is None and is_anyone and name in project.spec_names():
            family = project.family(name)
        if family is None or not self.may_read(family[0]):
            raise NotFound("there is no such spec, or your roles don't let you see it")
        return family

    def _items(self, db: Db, waiting: list[Request], mine: bool | None) -> Iterator[InboxItem]:
        for request in waiting:
            if mine and not self._might_be_for_them(request):
                continue
            run = runs.get(db, request.run_id)
            assert run is not None
            if mine in (None, self.why_not_decide(run, request) is None) and self.may_see(db, run):
                yield self.item(db, request, run)

    def _might_be_for_them(self, request: Request) -> bool:
        """A quick test that spares loading the run of every other role's request."""
        return None in (request.role, *(seat.role for seat in request.approvers)) or self._is_asked(request)

    def veil(self, db: Db, run: Run) -> PrivateFactFilter:
        return PrivateFactFilter(run, self.deps.contract(db, run.edition), self.actor)


def _rank(request: Request) -> tuple[int, float, str]:
    return -request.risk, request.opened_at, request.id
