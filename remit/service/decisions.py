"""What people have said and changed so far, for whoever looks at a request."""

from collections.abc import Iterator
from typing import NamedTuple

from remit.audit.redaction import redacted
from remit.ledger import Db, record, requests
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.runtime.views import RequestView, event_view
from remit.service.caller import Caller


class Edit(NamedTuple):
    name: str
    before: Json  # None: it was not given
    after: Json


class Said(NamedTuple):
    person: str
    verb: str  # `withdraw` too
    text: str | None
    edits: list[Edit]
    request: str


def said_about(caller: Caller, run: Run, request: Request, shown: RequestView) -> list[Said]:
    """Oldest first. An edit opens a new request, so those that led to this one are taken in."""
    with caller.reading() as db:
        line = {one.id: one for one in _with_those_edited(db, request)}
        entries = redacted(db, record.entries(db, run.id, kinds=["person", "withdrawn"]))
    said = (caller.withhold(run)(event_view(entry)).detail for entry in entries)
    found = []
    for one in (one for one in said if one["request"] in line):
        about, person = line[one["request"]], one["person"]["name"]
        # Whoever is not shown the exact call is not shown what it was or became.
        is_editor = about.kind == "approval" and about.decided_by == person and shown.args == request.args
        edits = differences(about.args, about.edited_args) if is_editor and about.edited_args else []
        found.append(Said(person, one.get("verb", "withdraw"), one.get("text"), edits, about.id))
    return found


def differences(before: Json, after: Json) -> list[Edit]:
    old: JsonObject = before if isinstance(before, dict) else {}  # either may have been erased
    new: JsonObject = after if isinstance(after, dict) else {}
    return [Edit(name, old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)]


def _with_those_edited(db: Db, request: Request) -> Iterator[Request]:
    yield request
    for earlier in reversed(requests.of_run(db, request.run_id)) if request.kind == "approval" else ():
        is_its_source = earlier.tool == request.tool and earlier.edited_args == request.args is not None
        if is_its_source and earlier.opened_at < request.opened_at:
            yield (request := earlier)
