"""Suppliers, orders and payments, in data/books.db. Amounts are kept as text, so that none is rounded."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from remit import Context, effect, read

HERE = Path(__file__).parent


@dataclass
class Order:
    supplier: str
    ordered: int
    received: int
    unit_price: Decimal
    budget_holder: str | None


@dataclass
class Supplier:
    account: str


@dataclass
class Payment:
    number: str
    amount: Decimal


@contextmanager
def books() -> Iterator[sqlite3.Connection]:
    (HERE / "data").mkdir(exist_ok=True)
    with closing(sqlite3.connect(HERE / "data/books.db", timeout=30)) as db, db:
        if not db.execute("pragma user_version").fetchone()[0]:
            db.executescript((HERE / "seed.sql").read_text())
        yield db


def plain(number: str) -> str:
    """A supplier who sends an invoice again may write `INV-7` as `inv 7`."""
    return re.sub(r"\W", "", number).upper()


@read
def look_up_order(order: str) -> Order | None:
    """A purchase order, with how much of it has arrived."""
    with books() as db:
        query = "select supplier, ordered, received, unit_price, budget_holder from orders where id = ?"
        row = db.execute(query, [order]).fetchone()
    return Order(row[0], row[1], row[2], Decimal(row[3]), row[4]) if row else None


@read
def look_up_supplier(supplier: str) -> Supplier | None:
    """The bank details that we have on file."""
    with books() as db:
        row = db.execute("select account from suppliers where id = ?", [supplier]).fetchone()
    return Supplier(*row) if row else None


@read
def find_payments(supplier: str, number: str, order: str) -> list[Payment]:
    """Those of this invoice, or of any other for the same order."""
    with books() as db:
        query = "select number, amount from payments where supplier = ? and (number = ? or order_id = ?)"
        return [Payment(one, Decimal(paid)) for one, paid in db.execute(query, [supplier, plain(number), order])]


@effect(idempotent=True, resource="'supplier:' + args.supplier", changes=["payments"])
def send_payment(supplier: str, number: str, order: str, amount: Decimal, account: str, context: Context) -> None:
    """Pay an invoice into an account."""
    with books() as db:
        row = [context.operation_id, supplier, plain(number), order, str(amount), account]
        db.execute("insert or ignore into payments values (?, ?, ?, ?, ?, ?)", row)
