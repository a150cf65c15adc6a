"""Requests to people: those of runs, and those to publish."""

import asyncio
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from pydantic import Field

from remit.errors import AlreadyClosed, NotAllowed, Unreachable, UsageError
from remit.gate import InvalidArguments, normalise
from remit.gate.currencies import currencies
from remit.gate.inputs import parse_amount
from remit.governance import publication_views, publishing
from remit.governance.publication_views import PublicationView
from remit.ledger import Db, efforts, publications, requests, runs
from remit.ledger.publications import Publication
from remit.ledger.requests import Position, Request
from remit.ledger.runs import Run
from remit.ledger.terms import Need
from remit.model.base import Json, JsonObject, read_json
from remit.model.executor import ExecutorRef
from remit.model.people import Verb
from remit.model.tools import ToolSpec
from remit.runtime import views
from remit.runtime.commands import deciding, decision_codes, withdrawing
from remit.runtime.core.people import same_person
from remit.runtime.core.published import published_family
from remit.runtime.core.transaction import find_run
from remit.service import denials
from remit.service.caller import Caller, hidden
from remit.service.runs import SCANNED, Page, wake
from remit.service.search import EVERYTHING, Filter, may_be_for
from remit.service.subjects import subject_of

NOBODY = "you have not said who you are"
PLACE = re.compile(r"([0-2])_([0-9]{1,12}\.[0-9]{1,12})")


class InboxItem(views.RequestView):
    title: str  # of its spec
    principal: str
    executor: ExecutorRef = ExecutorRef()
    late: bool = False  # past its role's response target
    fallback: str | None = None  # the role that may decide it too, once it is late
    why_not: str | None  # why the caller can't decide it; None if they can
    # For the pages.
    currencies: dict[str, str] = Field(default={}, exclude=True)  # by argument
    inputs: JsonObject = Field(default={}, exclude=True)  # of its own run, if that is below another
    compared: list[str] = Field(default=[], exclude=True)  # the values and limits of the denial that led to it


def page(
    caller: Caller,
    *,
    mine: bool | None = None,
    only: Filter = EVERYTHING,
    cursor: str | None = None,
    limit: int | None,
) -> Page[InboxItem]:
    """Those to publish, then the runs' own, riskiest and oldest first. `mine`: whether the caller can decide them."""
    needs = only.needs(caller, "request") + ([may_be_for(caller)] if mine else [])
    most = None if limit is None else limit + 1
    scanned = None if mine or most is None else SCANNED + most  # nothing that is theirs is left for a later page
    with caller.reading() as db:
        read: list[Request] = []
        waiting = islice(_waiting(db, _position(caller, cursor), needs, most, read), scanned)
        found = list(islice(_items(caller, db, waiting, mine), most))
        to_publish = [] if cursor else [one for one in publishing.waiting(db) if _may_see_publication(caller, one)]
    items = (_publication_item(caller, one) for one in to_publish)
    first = [one for one in items if mine in (None, one.why_not is None) and _passes(one, only)]
    if limit and len(found) > limit:
        return Page(items=first + found[:limit], next=found[-2].id)
    # Without the id, which they may not be meant to see.
    return Page(items=first + found, next=f"{read[-1].risk}_{read[-1].opened_at!r}" if len(read) == scanned else None)


def _position(caller: Caller, cursor: str | None) -> Request | Position | None:
    if place := PLACE.fullmatch(cursor or ""):
        return Position(int(place[1]), float(place[2]), "s")  # which is after every request's id
    return visible_request(caller, cursor)[0] if cursor else None


def _passes(item: InboxItem, only: Filter) -> bool:
    """Requests to publish are few, and not in the index."""
    is_of_kind = only.spec in ("", item.spec) and only.kind in ("", item.kind) and only.risk in ("", item.risk)
    return is_of_kind and not only.tool and only.finds(f"{item.id} {item.title} {item.principal} {item.text}")


def get(caller: Caller, request_id: str) -> InboxItem:
    if is_to_publish(request_id):
        return _publication_item(caller, visible_publication(caller, request_id))
    with caller.reading() as db:
        return next(_items(caller, db, [visible_request(caller, request_id)[0]]))


def sees_run(caller: Caller, request_id: str) -> bool:
    run = visible_request(caller, request_id)[1]
    return caller.read(lambda db: caller.may_see(db, run))


def is_to_publish(request_id: str) -> bool:
    return request_id.startswith(publications.PREFIX)


async def decide(
    caller: Caller,
    request_id: str,
    verb: Verb,
    *,
    text: str | None = None,
    edits: Mapping[str, Json] | None = None,
    result: Json = None,
    results: Mapping[str, Json] | None = None,
    strike: Sequence[int] = (),
) -> PublicationView | str:
    """Returns the publication, or the id of the request's run."""
    if is_to_publish(request_id):
        if strike:
            raise UsageError(deciding.ONLY_IN_A_BATCH)
        return await asyncio.to_thread(decide_publication, caller, request_id, verb, text, edits)

    def write() -> str:
        caller.deps.current.refresh()
        choice = deciding.Choice(
            verb=verb,
            text=text,
            edits=dict(edits or {}),
            result=result,
            results=dict(results or {}),
            strike=tuple(strike),
        )
        with _deciding(is_open=visible_request(caller, request_id)[0].status == "open"):
            return deciding.decide(caller.deps, request_id, caller.actor, choice).run_id

    run_id = await asyncio.to_thread(write)
    try:
        await wake(caller, [run_id], {"request": request_id, "verb": verb})
    except Unreachable as error:
        stands = "Your decision is recorded. The run will act on it once Temporal answers."
        raise Unreachable(error.message, help="\n".join(filter(None, [error.help, stands]))) from error
    return run_id


async def withdraw(caller: Caller, request_id: str) -> None:
    """Takes the caller's own approval back."""

    def write() -> None:
        withdrawing.withdraw(caller.deps, visible_request(caller, request_id)[0].id, caller.actor)

    await asyncio.to_thread(write)


def decide_publication(
    caller: Caller, request_id: str, verb: Verb, text: str | None, edits: Mapping[str, Json] | None = None
) -> PublicationView:
    """It has no workflow to wake."""
    caller.deps.current.refresh()
    choice = deciding.Choice(verb=verb, text=text, edits=dict(edits or {}))
    with _deciding(is_open=visible_publication(caller, request_id).state == "waiting"):
        return publication_views.shown(caller.deps, publishing.decide(caller.deps, request_id, caller.actor, choice))


def typed_edits(caller: Caller, request_id: str, texts: Mapping[str, str]) -> JsonObject:
    """What a person typed in place of an approval's arguments."""
    if not texts:
        return {}
    if is_to_publish(request_id):
        raise UsageError("only an approval of a call can be edited", help="change the file, and publish it again")
    request, run = visible_request(caller, request_id)
    if request.is_batch:
        return dict(texts)  # to be refused, on the record
    if request.kind != "approval" or request.tool is None:
        raise UsageError("only an approval of a call can be edited")
    if (tool := caller.contract(run).tools.get(request.tool)) is None:
        return {}  # its run has been migrated since, so the decision is refused anyway
    return {name: typed_value(tool, request.args, name, text) for name, text in texts.items()}


def typed_value(tool: ToolSpec, args: JsonObject, name: str, text: str) -> Json:
    """Text where the argument takes text, and otherwise JSON. One that takes anything keeps the kind that it has."""
    if not text and name not in tool.parameters.get("required", ()):
        return None
    try:
        parsed = read_json(text.encode() or b"null")
    except ValueError:
        if (parsed := parse_amount(text)) is None:
            return text
    readings = [text, parsed] if isinstance(args.get(name), str | None) else [parsed, text]
    lenient = tool.model_copy(update={"parameters": tool.parameters | {"required": []}})  # a new call has no others yet
    for reading in readings:
        try:
            normalise(lenient, args | {name: reading})
        except InvalidArguments:
            continue
        return reading
    return readings[0]  # the whole call is checked next, and its fault is named then


def note_opened(caller: Caller, request_id: str) -> None:
    """Their handling time counts from here."""
    if not is_to_publish(request_id) and visible_request(caller, request_id)[0].status == "open":
        with caller.deps.ledger.writing() as db:
            efforts.note_opened(db, request_id, caller.actor.name, time.time())


def queues(caller: Caller) -> dict[str, int]:
    """How many requests are open for each role that the caller holds or stands in for."""
    theirs = [
        name for name, role in caller.settings.roles.items() if caller.operator or {name, role.fallback} & caller.roles
    ]
    with caller.reading() as db:
        return {name: requests.count_open(db, name) for name in theirs}


@contextmanager
def _deciding(*, is_open: bool) -> Iterator[None]:
    """A decision on a closed request is still made, so that its refusal goes on the record."""
    try:
        yield
    except NotAllowed as error:
        if is_open:
            raise
        raise AlreadyClosed(error.message, help=error.help) from error


def visible_request(caller: Caller, request_id: str) -> tuple[Request, Run]:
    with caller.reading() as db:
        request = requests.get(db, request_id) if request_id.isprintable() else None
        request = request or (deciding.find_request(db, request_id) if caller.direct else None)
        run = runs.get(db, request.run_id) if request else None
        if request is None or run is None or not caller.may_see_request(db, run, request):
            raise hidden("request")
        return request, run


def visible_publication(caller: Caller, request_id: str) -> Publication:
    with caller.reading() as db:
        if caller.direct:
            return publishing.find(db, request_id)
        found = publications.get(db, request_id) if request_id.isprintable() else None
    if found is None or not _may_see_publication(caller, found):
        raise hidden("request")
    return found


def _may_see_publication(caller: Caller, found: Publication) -> bool:
    if caller.operator or found.role in caller.roles:
        return True
    if found.settings is None and found.spec != publications.RULES:
        active = published_family(caller.deps, found.spec) or [caller.deps.contract(found.edition)]
        if active[0].owner in caller.roles:
            return True
    return not caller.agent_of and any(same_person(caller.actor.name, n) for n in (found.author, found.decided_by) if n)


def _waiting(
    db: Db, after: Request | Position | None, needs: Sequence[Need], at_first: int | None, read: list[Request]
) -> Iterator[Request]:
    """Read as they are wanted, so that a page costs the same however many come before and after it."""
    limit = at_first
    while batch := requests.inbox(db, limit, after, needs):
        for request in batch:
            read.append(request)
            yield request
        if limit is None or len(batch) < limit:
            return
        after, limit = batch[-1], 2 * limit


def _items(caller: Caller, db: Db, waiting: Iterable[Request], mine: bool | None = None) -> Iterator[InboxItem]:
    """Those that the caller may see. A list can have thousands, so each run is read once."""
    address, namespace = caller.server().place()
    line = views.lineages(db)
    subjects: dict[str, views.Subject | None] = {}  # by top run
    for request in waiting:
        if mine and _is_for_a_role(request) and not caller.is_asked(request):  # spares loading other roles' runs
            continue
        run = find_run(db, request.run_id)
        why_not = NOBODY if caller.name is None else caller.why_not_decide(run, request)
        if mine not in (None, why_not is None) or not caller.may_see_request(db, run, request):
            continue
        role = caller.settings.roles.get(request.role or "")
        view = views.request_view(db, request, [run, *line(run.parent_id)], lambda: caller.staff)
        fields = vars(view) | {"temporal_address": address, "temporal_namespace": namespace}
        if why_not is None:
            fields["codes"] = decision_codes.issue(
                caller.deps, db, caller.staff, request, caller.actor, signed_in=not caller.direct
            )
        item = InboxItem(
            **fields,
            title=caller.deps.contract(run.edition).title or run.spec,
            principal=run.principal,
            executor=run.executor,
            late=request.status == "open" and role is not None and role.is_late(request.opened_at, time.time()),
            fallback=role.fallback if role else None,
            why_not=why_not,
            currencies=currencies(caller.contract(run), request.tool or ""),
            inputs=caller.withholding.screen(run).inputs(run.inputs) if run.parent_id and not request.is_batch else {},
            compared=denials.behind(caller, run, request.text) if request.status == "open" else [],
        )
        if run.root_id not in subjects:
            subjects[run.root_id] = subject_of(caller, db, [run, *line(run.parent_id)][-1])
        subject = subjects[run.root_id]
        if subject and request.is_batch and not caller.may_see(db, run):  # its inputs may list everybody's items
            subject = subject.model_copy(update={"inputs": {}})
        yield caller.withhold(run)(item).model_copy(update={"subject": subject})


def _is_for_a_role(request: Request) -> bool:
    return None not in (request.role, *(seat.role for seat in request.approvers))


def _publication_item(caller: Caller, found: Publication) -> InboxItem:
    return InboxItem(
        **dict(publication_views.request_view(found)),
        title="remit.yaml" if found.settings else caller.deps.contract(found.edition).title or found.spec,
        principal=found.author,
        why_not=NOBODY if caller.name is None else publishing.why_not(caller.settings, found, caller.actor),
    )
