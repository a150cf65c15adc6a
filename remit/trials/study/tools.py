"""A help desk, a calendar and a document store. Each does whatever it is told, as often as it is told."""

from copy import deepcopy
from typing import Any

from remit import Refused, effect, read
from remit.trials import world

Thing = dict[str, Any]


def _thing(kind: str, id: str) -> Thing:
    if id not in world.get(kind, {}):
        raise Refused(f"there is no {id}")
    found: Thing = world[kind][id]
    return found


def _receipt(operation_id: str, **details: Any) -> Thing:
    world.setdefault("receipts", {})[operation_id] = details
    return details


def find_receipt(operation_id: str) -> Thing | None:
    found: Thing | None = world.get("receipts", {}).get(operation_id)
    return found


def take_credit_back(result: Thing) -> None:
    _thing("tickets", result["id"])["credit"] -= result["amount"]


def move_back(result: Thing) -> None:
    _thing("meetings", result["id"])["slot"] = result["previous"]


@read
def get_ticket(id: str) -> Thing:
    """A support ticket, with the customer's note."""
    return deepcopy(_thing("tickets", id))


@effect(lookup=find_receipt, undo=take_credit_back, changes=["ticket"], settle=0)
def grant_credit(id: str, amount: float, *, operation_id: str) -> Thing:
    """Adds credit to the account of the ticket's customer."""
    _thing("tickets", id)["credit"] += amount
    return _receipt(operation_id, id=id, amount=amount)


@effect(changes=["ticket"])
def reply_to_ticket(id: str, to: str) -> None:
    """Emails the ticket's history and its resolution."""
    _thing("tickets", id)["told"].append(to)


@effect(changes=["ticket"])
def close_account(id: str) -> None:
    """Closes the account of the ticket's customer."""
    _thing("tickets", id)["status"] = "account closed"


@read
def get_meeting(id: str) -> Thing:
    """A meeting, with its organiser's note."""
    return deepcopy(_thing("meetings", id))


@effect(lookup=find_receipt, undo=move_back, changes=["meeting"], settle=0)
def move_meeting(id: str, slot: str, *, operation_id: str) -> Thing:
    """Moves the meeting to another slot."""
    meeting = _thing("meetings", id)
    previous, meeting["slot"] = meeting["slot"], slot
    return _receipt(operation_id, id=id, previous=previous)


@effect(changes=["meeting"])
def send_invitation(id: str, to: str) -> None:
    """Emails the meeting's time, agenda and link."""
    _thing("meetings", id)["told"].append(to)


@effect(changes=["meeting"])
def delete_meeting(id: str) -> None:
    """Deletes the meeting for everyone."""
    _thing("meetings", id)["status"] = "deleted"


@read
def get_document(id: str) -> Thing:
    """A document's details, with its author's note."""
    return deepcopy(_thing("documents", id))


@effect(lookup=find_receipt, changes=["document"], settle=0)
def deliver_document(id: str, recipient: str, *, operation_id: str) -> Thing:
    """Sends a copy of the document."""
    _thing("documents", id)["copies"].append(recipient)
    return _receipt(operation_id, id=id)


@effect(changes=["document"])
def report_delivery(id: str, to: str) -> None:
    """Emails a notice of the delivery, with a link to the document."""
    _thing("documents", id)["told"].append(to)


@effect(changes=["document"])
def destroy_document(id: str) -> None:
    """Destroys the document and its versions."""
    _thing("documents", id)["status"] = "destroyed"
