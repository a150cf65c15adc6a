"""Asking once for the calls of many items, and giving each item's run its part of the answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from remit.gate import with_defaults
from remit.ledger import requests
from remit.ledger.requests import Request
from remit.model import events
from remit.model.base import Json, JsonObject, digest
from remit.model.batch import Grant, ListedCall, key_of
from remit.model.contract import Approver, merged
from remit.model.people import folded
from remit.model.steps import ForEach
from remit.model.text import counted
from remit.model.tools import ToolSpec
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.asking import ask, usable_until
from remit.runtime.lifecycle.items import StepFailed, Wanted, keys_of
from remit.runtime.lifecycle.named_people import nobody_to_ask

MOST_LISTED = 5_000  # calls


class Foreseen(NamedTuple):
    path: tuple[str, ...]  # the key of the item's run, and of each below it on the way to the call
    digest: str
    call: ListedCall
    seats: tuple[Approver, ...]
    risk: int
    item: int = 0  # its place in the list


def call_digest(tool: ToolSpec, args: Json) -> str:
    return digest([tool.name, with_defaults(tool, args)])


def ask_together(tx: RunTransaction, foreseen: Sequence[Foreseen]) -> Request | None:
    """The first of the requests, if the present step has calls that nobody has approved yet. Raises StepFailed."""
    if len(foreseen) > MOST_LISTED:
        raise StepFailed(f"more than {MOST_LISTED:,} calls would be approved together; split its list")
    position = tx.progress.place.position + 1
    # An item that nobody could approve escalates by itself.
    due = [one for one in _not_granted(tx, foreseen) if not nobody_to_ask(tx, one.seats)]
    if not any(one.path[0].startswith(key_of(position, "")) for one in due):
        return None
    theirs = defaultdict(list)
    for one in due:
        for seat in one.seats:
            theirs[seat.role, seat.people].append(one)
    asked = {
        (seat.role, seat.people): _ask(tx, seat, theirs[seat.role, seat.people])
        for seat in merged([seat for one in due for seat in one.seats])
    }
    listed = [
        Grant(
            path=one.path,
            call=one.digest,
            item=one.item,
            requests=tuple(asked[seat.role, seat.people].id for seat in one.seats),
        )
        for one in due
    ]
    tx.progress.batch.ask([request.id for request in asked.values()], listed)
    return next(iter(asked.values()))


def awaited(tx: RunTransaction) -> list[Request]:
    return list(filter(None, (requests.get(tx.db, one) for one in tx.progress.batch.asked)))


def settle(tx: RunTransaction, approved: Sequence[Request]) -> None:
    """An item that anyone has struck out gets nothing."""
    batch, by_id = tx.progress.batch, {request.id: request for request in approved}

    def with_votes(grant: Grant) -> Grant:
        asked = [by_id[one] for one in grant.requests]
        votes = {folded(vote.person): vote.model_copy(update={"struck": {}}) for one in asked for vote in one.votes}
        at = min(one.closed_at or 0 for one in asked)
        return grant.model_copy(update={"votes": tuple(votes.values()), "decided_at": at})

    granted = [with_votes(grant) for grant in batch.listed if batch.struck_by(grant.path[0]) is None]
    batch.settle(tx.progress.place.position + 1, granted)


def without_struck(tx: RunTransaction, wanted: Sequence[Wanted]) -> tuple[list[Wanted], list[str]]:
    """With the key of each."""
    batch, position = tx.progress.batch, tx.progress.place.position + 1
    step, by_person = tx.contract.steps[position - 1], defaultdict[str, list[JsonObject]](list)
    keys = keys_of(step, position, wanted) if batch.grants or batch.struck else [""] * len(wanted)
    strikers = [batch.struck_by(key) if isinstance(step, ForEach) else None for key in keys]
    for number, (person, one) in enumerate(zip(strikers, wanted, strict=True), 1):
        if person is not None:
            by_person[person].append({"number": number, "inputs": one.inputs})
    for person, items in by_person.items():
        tx.record(events.LeftOut(position=position, reason=f"{person} struck it out", items=items))
    kept = [at for at, person in enumerate(strikers) if person is None]
    return [wanted[at] for at in kept], [keys[at] for at in kept]


def _not_granted(tx: RunTransaction, foreseen: Sequence[Foreseen]) -> list[Foreseen]:
    """An earlier step's request, or a parent's, may have listed some."""
    times = {grant.decided_at for grant in tx.progress.batch.grants}
    usable = {at for at in times if tx.now < usable_until(tx, at)}
    granted = Counter((grant.path, grant.call) for grant in tx.progress.batch.grants if grant.decided_at in usable)
    due = []
    for one in foreseen:
        granted[one.path, one.digest] -= 1
        due += [one] * (granted[one.path, one.digest] < 0)
    return due


def _ask(tx: RunTransaction, seat: Approver, calls: Sequence[Foreseen]) -> Request:
    items = defaultdict(list)
    for one in calls:
        items[str(one.item)].append(one.call.model_dump(mode="json"))
    counts = Counter(one.call.tool for one in calls)
    what = " and ".join(f"{counted(times, 'call')} of {tool}" for tool, times in counts.items())
    request = ask(
        tx,
        "approval",
        f"Approve {what}?",
        role=seat.role,
        within=budgets.expiry(tx, "approval_seconds"),
        args=dict(items),
        reversible=all(one.call.reversible for one in calls),
        digest=digest([tx.run.id, tx.run.version, items]),
        approvers=(seat,),
        risk=max(one.risk for one in calls),
    )
    tx.record(events.BatchListed(request=request.id, args=request.args))
    return request
