"""Staff records, their accounts and their equipment, in SQLite."""

from dataclasses import dataclass
from typing import Literal

from office import Row, must, row, rows

from remit import effect, read

PERSON = "'person:' + args.person_id"


@dataclass
class Person:
    id: str
    name: str
    status: Literal["employed", "leaving", "left"]
    last_day: str | None
    successor: str | None


@read
def get_person(person_id: str) -> Person | None:
    """A member of staff, with their last day and successor if they are leaving."""
    found = row("select * from staff where id = ?", person_id)
    return Person(**found) if found else None


@read
def open_accounts(person_id: str) -> list[str]:
    """The systems that they can sign in to."""
    return [each["system"] for each in rows("select system from accounts where open and person_id = ?", person_id)]


@read
def equipment_held(person_id: str) -> list[str]:
    """The equipment that is signed out to them."""
    return [each["item"] for each in rows("select item from equipment where held_by = ?", person_id)]


@read
def clients_led(person_id: str) -> list[str]:
    """The clients that they lead."""
    return [each["id"] for each in rows("select id from clients where led_by = ?", person_id)]


# It has no undo on purpose: a run that fails later must not give a leaver their access back.
@effect(idempotent=True, resource=PERSON, changes=["accounts"], predicts={"accounts": "[]"})
def close_accounts(person_id: str) -> list[Row]:
    """Lock them out of every system."""
    return rows("update accounts set open = false where person_id = ? returning system", person_id)


@effect(idempotent=True, resource=PERSON, changes=["accounts"])
def open_account(person_id: str, system: str) -> Row:
    """Let them sign in to a system again."""
    update = "update accounts set open = true where person_id = ? and system = ? returning system"
    return must(row(update, person_id, system), f"{person_id} has no {system} account")


def hand_back(result: list[Row], args: Row) -> None:
    for client in result:
        rows("update clients set led_by = ? where id = ?", args["person_id"], client["id"])


@effect(undo=hand_back, resource=PERSON, changes=["leaver_clients", "client"])
def hand_over_clients(person_id: str, to: str) -> list[Row]:
    """Make somebody else the lead of all their clients."""
    must(row("select 1 from staff where id = ? and status = 'employed'", to), f"{to} is not staying with us")
    return rows("update clients set led_by = ? where led_by = ? returning id", to, person_id)


def sign_out_again(result: list[Row], args: Row) -> None:
    for each in result:
        rows("update equipment set held_by = ? where item = ?", args["person_id"], each["item"])


@effect(undo=sign_out_again, resource=PERSON, changes=["equipment"])
def book_in_equipment(person_id: str) -> list[Row]:
    """Record all their equipment as returned."""
    return rows("update equipment set held_by = null where held_by = ? returning item", person_id)


@effect(idempotent=True, resource=PERSON, changes=["person"])
def mark_as_left(person_id: str) -> Row:
    """Close their staff record."""
    update = "update staff set status = 'left' where id = ? returning id, status"
    return must(row(update, person_id), f"there is nobody called {person_id}")
