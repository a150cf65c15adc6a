"""Finding runs, requests and incidents by their words. The index holds only what anyone who may see one is shown."""

import logging
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from anyascii import anyascii

from remit.errors import RemitError, UsageError
from remit.ledger import Db, LedgerUnavailable, incidents, requests, terms
from remit.ledger.database import lock
from remit.ledger.requests import RISK_NAMES, Request
from remit.ledger.runs import Run
from remit.ledger.terms import Need, Pattern
from remit.model.base import Json
from remit.model.people import folded
from remit.runtime.core.people import roles_of, same_person
from remit.runtime.core.transaction import find_run
from remit.runtime.views import request_view
from remit.service.caller import Caller
from remit.service.subjects import subject_of

MOST_ASKED, MOST_OF_A_VALUE, MOST_KEPT = 12, 100, 500  # words
LONGEST_WORD = 40
BATCH = 200
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese, where each letter counts as a word
WORD = re.compile(rf"[{UNSPACED}]|\d+\.\d+(?!\w)|[^\W_{UNSPACED}]+")
SPELT = re.compile(rf"(?:[^\W{UNSPACED}]|[\u00ad\u0300-\u036f\u0900-\u0dff])+")  # a word, with its marks
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
UNREAD = ":unread"
log = logging.getLogger(__name__)


class Filter(NamedTuple):
    """What a list is narrowed to. A part that is empty leaves everything in."""

    words: str = ""
    spec: str = ""
    kind: str = ""
    risk: str = ""
    tool: str = ""

    def needs(self, caller: Caller, of: str) -> list[Need]:
        """For a table of the index, which is first brought up to date."""
        found = self._patterns()
        found += [Pattern(_label(name, text)) for name, text in zip(self._fields[1:], self[1:], strict=True) if text]
        while found and index_some(caller, of):
            pass
        return [[one] for one in found]

    def finds(self, text: str) -> bool:
        """Whether the text has the words."""
        has = words_of(text)
        return all(any(one.fits(word) for word in has) for one in self._patterns())

    def _patterns(self) -> list[Pattern]:
        asked = list(dict.fromkeys(words_of(self.words)))
        if len(asked) > MOST_ASKED:
            raise UsageError(f"a search takes at most {MOST_ASKED} words", help="keep those that say the most")
        if self.words.strip() and not asked:
            return [Pattern(":")]  # which nothing has
        # 400 is not the start of 4000, nor A2 of A20.
        return [Pattern(word, is_prefix=word.isalpha()) for word in asked]


EVERYTHING = Filter()


def words_of(text: str) -> list[str]:
    """Without case or accents, and with `1,250.50` as `1250.5`."""
    bare = SPELT.sub(lambda found: anyascii(found[0]), unicodedata.normalize("NFKC", text).casefold()).lower()
    found = WORD.findall(THOUSANDS.sub("", bare))
    return [(word.rstrip("0").rstrip(".") if "." in word else word)[:LONGEST_WORD] for word in found]


def may_be_for(caller: Caller) -> Need:
    """Met by every request that the caller can decide, and by few others."""
    own = caller.actor.name
    names = [own, *(one.person for one in caller.staff.delegations if same_person(one.to, own))]
    labels = {_label("person", folded(name)) for name in names} | {UNREAD}
    labels |= {_label("role", role) for name in names for role in roles_of(caller.settings, name, now=math.inf)}
    return [*map(Pattern, sorted(labels)), *[Pattern(_label("operator", ""))] * caller.operator, terms.IS_DUE]


def index_some(caller: Caller, kind: str) -> bool:
    """Works out the terms of some rows that are due. False if none was."""
    anyone = Caller(caller.deps, caller.server, name="anyone", door="search")  # who is never asked about a request
    with anyone.reading() as db:
        marks = terms.due(db, kind, BATCH)
        found = {one: _terms(anyone, db, kind, one) for one in {mark.id for mark in marks}}
    if marks:
        with caller.deps.ledger.writing() as db:
            lock(db, "terms")
            terms.replace(db, marks, found)
    return bool(marks)


def _terms(anyone: Caller, db: Db, kind: str, row_id: str) -> set[str]:
    try:
        labels, shown = KINDS[kind](anyone, db, row_id)
    except LedgerUnavailable:
        raise  # the row is sound, so it stays due
    except (RemitError, ValueError) as error:  # one damaged row must not stop every search
        log.warning("the %s %s can't be searched for: %s", kind, row_id, type(error).__name__)
        return {UNREAD}
    readings = (words_of(one) for text in _texts(shown) for one in _readings(text[:4000]))
    words = (word for reading in readings for word in reading[:MOST_OF_A_VALUE])
    return {*labels, *islice(dict.fromkeys(words), MOST_KEPT)}


def _readings(text: str) -> list[str]:
    """`101,102` may be one number or two."""
    return [text, text.replace(",", " ")] if re.search(r"\d{3},\d{3}", text) else [text]


def _of_run(anyone: Caller, db: Db, run_id: str) -> tuple[list[str], Json]:
    run = find_run(db, run_id)
    inputs = anyone.withholding.screen(run).inputs(run.inputs)
    return [], [run.id, run.spec, anyone.contract(run).title, run.principal, inputs]


def _of_request(anyone: Caller, db: Db, request_id: str) -> tuple[list[str], Json]:
    request = requests.get(db, request_id)
    if request is None or request.status != "open":
        return [], None
    run, top = find_run(db, request.run_id), find_run(db, request.root_id)
    view = anyone.withholding.screen(run).over(request_view(db, request, [run], lambda: anyone.staff))
    subject = subject_of(anyone, db, top)
    assert subject is not None
    labels = [_label("spec", run.spec), _label("spec", top.spec), _label("kind", request.kind)]
    labels += [_label("risk", RISK_NAMES[request.risk]), _label("tool", request.tool or ""), *_deciders(request, run)]
    names = [request.id, run.id, run.spec, anyone.contract(run).title, subject.title, run.principal, view.role]
    # A batch's approver may not see the run that lists everybody's items.
    inputs = None if request.is_batch else [subject.inputs, anyone.withholding.screen(run).inputs(run.inputs)]
    calls = [[call.tool, call.args] for item in view.items for call in item.calls]
    return labels, [names, view.tool, view.args, view.text, inputs, view.claim, calls]


def _deciders(request: Request, run: Run) -> Iterator[str]:
    """Whom `why_not` may let decide it."""
    for seat in request.seats:
        if seat.role and seat.people is None:
            yield _label("role", seat.role)
        yield from (_label("person", folded(name)) for name in seat.people or ())
    if request.role is None or any(seat.role is None for seat in request.seats):
        yield _label("person", folded(run.principal))
    if request.role is None or (request.kind == "approval" and not request.approvers):
        yield _label("operator", "")


def _of_incident(anyone: Caller, db: Db, incident_id: str) -> tuple[list[str], Json]:
    if (found := incidents.get(db, incident_id)) is None:
        return [], None
    one = anyone.withhold(found.run_id)(found)
    shown = [one.id, one.run_id, one.spec, one.kind, one.owner, one.acknowledged_by, one.text, one.note]
    return [_label("spec", one.spec), _label("kind", one.kind)], shown


KINDS: dict[str, Callable[[Caller, Db, str], tuple[list[str], Json]]] = {
    "request": _of_request,
    "run": _of_run,
    "incident": _of_incident,
}


def _label(name: str, text: str) -> str:
    """A term that no word can be."""
    return f":{name}:{text[:200]!a}"


def _texts(value: Json) -> Iterator[str]:
    """The outermost first, so that a long list can't crowd out what stands beside it."""
    parts = [value]
    for part in islice(parts, 20 * MOST_KEPT):  # grows as it is walked
        if isinstance(part, dict):
            parts += [*part, *part.values()]
        elif isinstance(part, list):
            parts += part
        elif part is not None:
            yield str(part)
