"""200 invoices through specs/payables, against a calculation that shares nothing with it."""

import asyncio
import csv
import hmac
import random
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from pathlib import Path

import httpx
import pytest

from remit import Client
from remit.client.backend import backend_of
from remit.service import audit
from remit.web.app import create_app
from remit.worker import working
from tests.support.command_line import call

EXAMPLE = Path(__file__).parents[2] / "specs/payables"
CENT, CAP = Decimal("0.01"), 500_000
APPROVERS = {"finance": "fay", "treasury": "tess", "controller": "cora"}
COLUMNS = ("supplier", "number", "order", "quantity", "amount", "account")


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "payables", ignore=shutil.ignore_patterns("data", ".remit"))


def invoices_and_orders():
    """Most amounts are the last cent within the tolerance, or the first past it."""
    chance, invoices, orders = random.Random(1), [], {}
    for n in range(185):
        quantity = chance.choice([3, 7, 25, 50, 50, 100, 100])
        price, name = chance.randint(101, 19_999) * CENT, f"PO-{n + 100}"
        low, high = (quantity * price * Decimal(share) for share in ("0.98", "1.02"))
        low, high = low.quantize(CENT, ROUND_CEILING), high.quantize(CENT, ROUND_FLOOR)
        amount = chance.choice([quantity * price, low, low, high, high, high, low - CENT, high + CENT])
        if n < 2:
            quantity, price, amount = 100, Decimal(100), Decimal("10000.00") + n * CENT
        received = quantity - (n % 23 == 22)
        orders[name] = ("paperco", quantity, received, str(price), chance.choice(["bo", "bea", "bill"]))
        supplier, account = "chairworks" if n % 41 == 40 else "paperco", "099-1234" if n % 17 == 16 else "021-4471"
        invoices.append(dict(zip(COLUMNS, (supplier, f"INV-{n}", name, quantity, amount, account), strict=True)))
    again = [one | {"number": chance.choice([one["number"].lower(), f"R{one['number']}"])} for one in invoices[20:35]]
    return invoices + again, orders


def owed(invoices, orders):
    """By order: the amount, and who must approve it besides any controller."""
    due = {}
    for one in invoices:
        supplier, _, received, price, holder = orders[one["order"]]
        worth = received * Decimal(price)
        if (one["supplier"], one["quantity"]) == (supplier, received) and abs(one["amount"] - worth) <= worth / 50:
            others = {"fay"} if one["amount"] > 10_000 else set()
            due[one["order"]] = one["amount"], {holder, *others, *["tess"] * (one["account"] != "021-4471")}
    return due


def by_csv(project, invoices):
    with (project / "all.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(one | {"amount": f"${one['amount']:,}"} for one in invoices)
    assert call(project, "run", "pay-invoice", "--each", project / "all.csv", "--as", "pat", "--detach").code == 0


async def by_webhook(client, invoices):
    transport = httpx.ASGITransport(create_app(backend_of(client)))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
        for n, one in [*enumerate(invoices), *enumerate(invoices[:5])]:
            fields = (f'"{name}": ' + (f'"{it}"' if isinstance(it, str) else str(it)) for name, it in one.items())
            body = f'{{"id": {n}, {", ".join(fields)}}}'.encode()
            headers = {"x-hub-signature-256": "sha256=" + hmac.digest(b"a secret", body, "sha256").hex()}
            assert (await http.post("/hooks/new-invoice", content=body, headers=headers)).is_success


async def approve_everything(client):
    while not all(run.exit for run in await client.runs(limit=500)):
        for request in await client.inbox():
            assert request.kind == "approval"
            names = (seat.people[0] if seat.people else APPROVERS[seat.role] for seat in request.approvers)
            for name in (name for name in names if name not in request.approved_by):
                await client.decide(request.id, "approve", by=name)
        await asyncio.sleep(0.5)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("how", ["csv", "webhook"])
async def test_200_invoices_are_paid_to_the_cent_with_the_right_approvals(project, temporal, monkeypatch, how):
    monkeypatch.setenv("HOOK_SECRET", "a secret")
    (invoices, orders), books = invoices_and_orders(), project / "data/books.db"
    books.parent.mkdir()
    with closing(sqlite3.connect(books)) as db, db:
        db.executescript((project / "seed.sql").read_text())
        db.executemany("insert into orders values (?, ?, ?, ?, ?, ?)", [(name, *one) for name, one in orders.items()])

    if how == "csv":
        await asyncio.to_thread(by_csv, project, invoices)
    async with Client(project) as client:
        if how == "webhook":
            await by_webhook(client, invoices)
        async with working(client):
            await approve_everything(client)
        runs = [await client.show(run.id) for run in await client.runs(limit=500)]

    due, paid = owed(invoices, orders), defaultdict(list)
    with closing(sqlite3.connect(books)) as db:
        for order, amount in db.execute("select order_id, amount from payments"):
            paid[order].append(Decimal(amount))
    assert (len(runs), paid) == (200, {order: [amount] for order, (amount, _) in due.items()})
    approved = {run.inputs["order"]: set(run.actions[-1].approved_by) for run in runs if run.verification == "verified"}
    assert {order: names - {"cora"} for order, names in approved.items()} == {one: due[one][1] for one in due}
    within = sum(due[order][0] for order, names in approved.items() if "cora" not in names)
    lifted = [due[order][0] for order, names in approved.items() if "cora" in names]
    assert within <= CAP < within + max(lifted)
    assert audit.verify(project, None, ()).findings == []


def test_its_scenarios_pass_and_its_sample_file_runs(project, embedded):
    assert (call(project, "check").err, call(project, "test").code) == ("", 0)
    result = call(project, "run", "pay-invoice", "--each", project / "invoices.csv", "--as", "pat")
    assert (result.code, "4 rows: 3 waiting, 1 failed." in result.words) == (1, True)
