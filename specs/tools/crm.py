"""The CRM, in SQLite: enquiries, clients and their agreements."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from office import Row, known_client, must, row, rows

from remit import effect, read

Status = Literal["new", "qualified", "contracted", "active", "completed"]
CLIENT = "'client:' + args.client_id"


@dataclass
class Enquiry:
    id: str
    name: str
    contact: str
    email: str
    budget: float
    starts_on: str


@dataclass
class Client:
    id: str
    name: str
    contact: str
    email: str
    status: Status
    led_by: str | None


@dataclass
class Agreement:
    client_id: str
    fee: float
    payment_days: int
    starts_on: str
    signed: bool


@read
def get_enquiry(client_id: str) -> Enquiry | None:
    """What a prospective client asked for."""
    found = row("select * from enquiries where id = ?", client_id)
    return Enquiry(**found) if found else None


@read
def get_client(client_id: str) -> Client | None:
    """The client's contact, status and lead partner."""
    found = row("select * from clients where id = ?", client_id)
    return Client(**found) if found else None


@read
def get_agreement(client_id: str) -> Agreement | None:
    """The fee, payment terms and start date, and whether both sides have signed."""
    found = row("select * from agreements where client_id = ?", client_id)
    return Agreement(**found | {"signed": bool(found["signed"])}) if found else None


def remove_client(result: Row) -> None:
    rows("delete from clients where id = ?", result["id"])


@effect(undo=remove_client, resource=CLIENT, changes=["client"])
def add_client(client_id: str) -> Row:
    """Enter an enquiry in the CRM as a new client."""
    insert = """insert or ignore into clients (id, name, contact, email, status)
                select id, name, contact, email, 'new' from enquiries where id = ? returning *"""
    return must(row(insert, client_id), f"{client_id} has made no enquiry, or is a client already")


def restore_partner(result: Row, args: Row) -> None:
    rows("update clients set led_by = ? where id = ?", result["was"], args["client_id"])


@effect(undo=restore_partner, resource=CLIENT, changes=["client", "leaver_clients"])
def assign_partner(client_id: str) -> Row:
    """Give the client to whichever employed member of staff leads the fewest."""
    was = known_client(client_id)["led_by"]
    least_busy = """select id from staff where status = 'employed'
                    order by (select count(*) from clients where led_by = staff.id), id"""
    partner = must(row(least_busy), "nobody is free to lead a client")["id"]
    rows("update clients set led_by = ? where id = ?", partner, client_id)
    return {"was": was, "led_by": partner}


def restore_status(result: Row, args: Row) -> None:
    rows("update clients set status = ? where id = ?", result["was"], args["client_id"])


@effect(undo=restore_status, resource=CLIENT, changes=["client"])
def set_status(client_id: str, status: Status) -> Row:
    """Move the client to another stage."""
    was = known_client(client_id)["status"]
    rows("update clients set status = ? where id = ?", status, client_id)
    return {"was": was, "status": status}


def discard_agreement(result: Row) -> None:
    rows("delete from agreements where client_id = ?", result["client_id"])


@effect(undo=discard_agreement, resource=CLIENT, changes=["agreement"])
def draft_agreement(client_id: str, fee: float, starts_on: date) -> Row:
    """Draw up an unsigned agreement, payable in 30 days."""
    known_client(client_id)
    insert = "insert or ignore into agreements values (?, ?, 30, ?, false) returning *"
    return must(row(insert, client_id, fee, starts_on.isoformat()), f"{client_id} has an agreement already")


@effect(idempotent=True, resource=CLIENT, changes=["agreement"])
def record_signatures(client_id: str) -> Row:
    """Record that both sides have signed, which makes the agreement binding."""
    update = "update agreements set signed = true where client_id = ? returning *"
    return must(row(update, client_id), f"{client_id} has no agreement")


@effect(idempotent=True, resource=CLIENT, changes=["agreement"])
def change_terms(client_id: str, fee: float, payment_days: int) -> Row:
    """Change an agreement's fee and payment terms. It then needs signing again."""
    update = "update agreements set fee = ?, payment_days = ?, signed = false where client_id = ? returning *"
    return must(row(update, fee, payment_days, client_id), f"{client_id} has no agreement")
