"""A shop with one effect of each kind: one that can be looked up, an idempotent one, and one that is neither."""

import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from remit import Refused, effect, read
from remit.errors import CallError

Row = dict[str, Any]
TIMEOUT = 20


def sql(query, *values):
    with closing(sqlite3.connect(Path(__file__).with_name("shop.db"), timeout=30)) as db, db:
        db.execute("pragma synchronous = off")
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(query, values)]


def hang():
    sql("insert into log values ('hanging')")
    give_up = time.monotonic() + 60
    while not sql("select 1 from released") and time.monotonic() < give_up:
        time.sleep(0.02)


@contextmanager
def faulty(tool):
    """Plays the tool's next fault around its work."""
    taken = sql("delete from faults where rowid = (select min(rowid) from faults where tool = ?) returning kind", tool)
    kind = taken[0]["kind"] if taken else None
    if kind == "refuse":
        raise Refused("the shop said no")
    if kind and kind.startswith("busy"):
        raise Refused("too many requests", retry_after=float(kind.split()[1]))
    if kind and kind.startswith("down"):
        raise CallError("unavailable", retry_after=float(kind.split()[1]))
    if kind == "fail before":
        raise ConnectionError("the line dropped")
    if kind == "hang before":
        hang()
    yield
    if kind == "fail after":
        raise ConnectionError("the line dropped")
    if kind == "hang after":
        hang()


def write(what, query, *values):
    rows = sql(query + " returning *", *values)
    sql("insert into log values (?)", what)
    return rows[0] if rows else {}


@read
def get_order(order_id: str) -> Row | None:
    """The order."""
    with faulty("get_order"):
        return next(iter(sql("select * from orders where id = ?", order_id)), None)


@read
def list_orders() -> list[Row]:
    """Every order."""
    return sql("select * from orders order by id")


@read
def refund_summary(order_id: str) -> Row:
    """How much of the order has been refunded."""
    with faulty("refund_summary"):
        return sql("select total(amount) as total from refunds where order_id = ? and not void", order_id)[0]


@read
def sent_emails(order_id: str) -> list[Row]:
    """The emails about the order."""
    with faulty("sent_emails"):
        return sql("select * from emails where order_id = ?", order_id)


@read
def order_tags(order_id: str) -> list[str]:
    """The order's tags."""
    return [row["tag"] for row in sql("select tag from tags where order_id = ?", order_id)]


@read
def read_page(number: int, size: int = 10) -> str:
    """A page of the catalogue, `size` characters long."""
    return str(number).ljust(size, ".")


def find_refund(operation_id: str) -> Row | None:
    with faulty("find_refund"):
        return next(iter(sql("select * from refunds where operation_id = ?", operation_id)), None)


def void_refund(result: Row) -> None:
    with faulty("void_refund"):
        write(f"void {result['amount']:g}", "update refunds set void = 1 where id = ?", result["id"])


@effect(
    lookup=find_refund,
    undo=void_refund,
    resource="'order:' + args.order_id",
    changes=["refunds"],
    predicts={"refunds": "{'total': refunds.total + args.amount}"},
    timeout=TIMEOUT,
    settle=0.2,
)
def issue_refund(order_id: str, amount: float, reason: str = "goodwill", *, operation_id: str) -> Row:
    """Pays money back, twice if it is asked twice."""
    with faulty("issue_refund"):
        insert = "insert into refunds (order_id, amount, operation_id) values (?, ?, ?)"
        return write(f"refund {amount:g}", insert, order_id, amount, operation_id)


@effect(changes=["emails"], timeout=TIMEOUT)
def send_email(order_id: str, to: str, body: str) -> Row:
    """Can be neither recalled nor looked up."""
    with faulty("send_email"):
        return write(f"email {to}", "insert into emails values (?, ?, ?)", order_id, to, body)


@effect(idempotent=True)
def remove_tag(result: Row) -> None:
    with faulty("remove_tag"):
        write(f"untag {result['tag']}", "delete from tags where order_id = ? and tag = ?", *result.values())


@effect(idempotent=True, undo=remove_tag, changes=["tags"], timeout=TIMEOUT)
def add_tag(order_id: str, tag: str) -> Row:
    """Tags the order."""
    with faulty("add_tag"):
        return write(f"tag {tag}", "insert or replace into tags values (?, ?)", order_id, tag)


@effect(idempotent=True, changes=["order"])
def change_address(order_id: str, email: str) -> None:
    """Changes where the order's emails go."""
    write(f"address {email}", "update orders set email = ? where id = ?", email, order_id)
