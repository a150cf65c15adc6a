"""A made-up shop, kept in `data/shop.db`. The agents get a `Shop` as their context, and Remit has a read of its own."""

import sqlite3
from contextlib import closing
from pathlib import Path

from remit import Refused, read

DATA = Path(__file__).parent / "data"
TABLES = """
create table if not exists orders (id text primary key, customer text, total real);
create table if not exists refunds (id integer primary key, order_id text, amount real);
insert or ignore into orders values ('A1', 'c1', 80), ('A2', 'c1', 900), ('B1', 'c2', 60);
"""


class Shop:
    def __init__(self, folder: Path = DATA) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        with closing(sqlite3.connect(folder / "shop.db")) as db:
            db.executescript(TABLES)

    def order(self, order_id: str) -> dict | None:
        for customer, total in self._run("select customer, total from orders where id = ?", order_id):
            refunded = sum(amount for refunded_order, amount in self.refunds() if refunded_order == order_id)
            return {"id": order_id, "customer": customer, "total": total, "refunded": refunded}
        return None

    def refund(self, order_id: str, amount: float) -> dict:
        if self.order(order_id) is None:
            raise Refused(f"there is no order {order_id}")
        [(number,)] = self._run("insert into refunds (order_id, amount) values (?, ?) returning id", order_id, amount)
        return {"refund": number, "amount": amount}

    def refunds(self) -> list[tuple[str, float]]:
        return self._run("select order_id, amount from refunds order by id")

    def _run(self, statement: str, *values: object) -> list[tuple]:
        with closing(sqlite3.connect(self.folder / "shop.db")) as db, db:
            return db.execute(statement, values).fetchall()


@read
def read_order(order_id: str) -> dict | None:
    """An order, with its customer and what has been refunded."""
    return Shop().order(order_id)
