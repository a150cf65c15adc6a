"""All that a request's own page shows, with what people have said and changed so far."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from remit.audit.redaction import redacted
from remit.errors import NotFound
from remit.governance import publication_views
from remit.ledger import Db, record, requests
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.model.people import Verb
from remit.model.steps import AskRole
from remit.runtime.commands import withdrawing
from remit.runtime.commands.deciding import step_asking
from remit.runtime.core.people import same_person
from remit.runtime.core.seats import still_needed
from remit.runtime.views import RequestView, event_view, summary_of
from remit.service.caller import Caller
from remit.service.inbox import InboxItem, get, is_to_publish, visible_publication, visible_request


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


class OwnDecision(NamedTuple):
    item: InboxItem
    said: Said

    @property
    def args(self) -> JsonObject:
        """Of the call, with their edits."""
        asked = self.item.args if isinstance(self.item.args, dict) else {}
        return asked | {edit.name: edit.after for edit in self.said.edits}


def request_overview(caller: Caller, request_id: str) -> dict[str, Any]:
    """The request as `item`, with what else a person needs in front of them to decide it."""
    return overview_of(caller, get(caller, request_id))


def overview_of(caller: Caller, item: InboxItem) -> dict[str, Any]:
    """For an item that this caller's inbox gave."""
    if is_to_publish(item.id):
        found = visible_publication(caller, item.id)
        publication = publication_views.shown(caller.deps, found)
        return {"item": item, "publication": publication, "edits": publication_views.diffs(caller.deps, found)}
    asked, run = visible_request(caller, item.id)
    is_theirs, said = caller.read(lambda db: caller.may_see(db, run)), _said_about(caller, run, asked, item)
    return {
        "item": item,
        "tool": caller.contract(run).tools.get(asked.tool or "") if asked.kind == "approval" else None,
        "inputs": caller.withhold(run, asked)(summary_of(run)).inputs if is_theirs else {},
        "sees_run": is_theirs,
        "needed": [
            seat.role or run.principal
            for seat in still_needed(asked.approvers, caller.staff.standing(asked.approvers, asked.votes))
        ],
        "verbs": _buttons(item, step_asking(run, caller.contract(run), asked)),
        "said": said,
        "final_args": asked.edited_args if any(one.edits and one.request == asked.id for one in said) else item.args,
        "may_withdraw": withdrawing.withdrawable(asked, caller.actor.name) is not None,
        "outcome": (asked.verb, asked.decided_by, asked.answer),
        "is_work": run.executor.submitter == "person" and run.progress.turns.task == asked.id,
        "target": getattr(caller.settings.roles.get(asked.role or ""), "respond_within", None),
    }


def _buttons(item: InboxItem, step: AskRole | None) -> list[Verb]:
    """A task takes both `approve` and `answer` as a yes, and one is enough to offer."""
    spare = "answer" if step and step.is_sign_off and not item.asks else "approve"
    return [verb for verb in item.verbs if item.kind != "task" or verb != spare or "answer" not in item.verbs]


def own_decision(caller: Caller, request_id: str) -> OwnDecision | None:
    """The last that the caller said on that request, if there is such a request."""
    try:
        asked, run = visible_request(caller, request_id)
    except NotFound:
        return None
    item = get(caller, request_id)
    said = reversed(_said_about(caller, run, asked, item))
    own = (one for one in said if one.request == asked.id and same_person(one.person, caller.actor.name))
    return next((OwnDecision(item, one) for one in own), None)


def _said_about(caller: Caller, run: Run, request: Request, shown: RequestView) -> list[Said]:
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
        edits = _differences(about.args, about.edited_args) if is_editor and about.edited_args else []
        found.append(Said(person, one.get("verb", "withdraw"), one.get("text"), edits, about.id))
    return found


def _differences(before: Json, after: Json) -> list[Edit]:
    old: JsonObject = before if isinstance(before, dict) else {}  # either may have been erased
    new: JsonObject = after if isinstance(after, dict) else {}
    return [Edit(name, old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)]


def _with_those_edited(db: Db, request: Request) -> Iterator[Request]:
    yield request
    for earlier in reversed(requests.of_run(db, request.run_id)) if request.kind == "approval" else ():
        is_its_source = earlier.tool == request.tool and earlier.edited_args == request.args is not None
        if is_its_source and earlier.opened_at < request.opened_at:
            yield (request := earlier)
