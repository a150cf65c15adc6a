"""specs/access on a real PostgreSQL. Only PostgreSQL's own catalogs say whether the access has ended."""

import asyncio
import shutil
import time
from pathlib import Path

import psycopg
import pytest

from benchmarks.bench.worker import worker_process
from benchmarks.postgres import Postgres
from remit import Client
from remit.client.backend import backend_of
from remit.ledger import operations
from remit.worker import working
from tests.support.shop_project import until

EXAMPLE = Path(__file__).parents[2] / "specs/access"
SECONDS = 3


class Warehouse:
    def __init__(self, server, root):
        self.server, self.url, self.root = server, server.new_database(), root
        self.person = self.url[-12:] + ' "x"'  # roles are shared between databases
        with psycopg.connect(self.url) as db:
            db.execute(psycopg.sql.SQL("create role {} login").format(psycopg.sql.Identifier(self.person)))
            for schema in ("sales", "hr"):
                db.execute(f"create schema {schema}; create table {schema}.figures (n int)")

    def can_read(self, schema="sales"):
        query = "select has_schema_privilege(%s, %s, 'usage'), has_table_privilege(%s, %s, 'select')"
        with psycopg.connect(self.url) as db:
            return any(db.execute(query, [self.person, schema, self.person, f"{schema}.figures"]).fetchone())

    async def lend(self, client, seconds=SECONDS):
        """Returns once the timer is running."""
        run = await client.start("timed-access", {"person": self.person, "schema": "sales", "hours": seconds / 3600})
        await client.decide((await client.wait(run)).waiting[0].id, "approve", by="dana")

        async def is_waiting():
            return (await client.show(run)).steps[1].state != "pending"

        await until(is_waiting)
        return run

    async def ends(self, client, run):
        """With nobody's help: `wait` returns early if the run needs a person."""
        ended = await client.wait(run)
        assert not self.can_read()
        return ended


@pytest.fixture
def warehouse(installed_postgres, temporal, tmp_path, monkeypatch):
    made = Warehouse(installed_postgres, shutil.copytree(EXAMPLE, tmp_path / "access"))
    monkeypatch.setenv("ACCESS_DATABASE_URL", made.url)
    return made


@pytest.fixture
async def client(warehouse):
    async with Client(warehouse.root) as client, working(client):
        yield client


async def test_time_runs_out(warehouse, client):
    began, run = time.time(), await warehouse.lend(client)
    assert (await warehouse.ends(client, run)).verification == "verified"
    assert time.time() - began >= SECONDS


async def test_a_cancel(warehouse, client):
    run = await warehouse.lend(client, 3600)
    assert warehouse.can_read()
    await client.cancel(run)
    assert (await warehouse.ends(client, run)).exit == "cancelled"


async def test_an_amend_of_the_time(warehouse, client):
    run = await warehouse.lend(client, 3600)
    assert warehouse.can_read()
    await client.amend(run, {"hours": 1 / 3600})
    assert (await warehouse.ends(client, run)).verification == "verified"


async def test_an_amend_of_the_schema(warehouse, client):
    run = await warehouse.lend(client, 3600)
    await client.amend(run, {"schema": "hr"})
    asked = await warehouse.ends(client, run)
    await client.decide(asked.waiting[0].id, "retry", by="dana")
    await client.decide((await client.wait(run)).waiting[0].id, "approve", by="dana")
    await until(lambda: warehouse.can_read("hr"))
    await client.cancel(run)
    await warehouse.ends(client, run)
    assert not warehouse.can_read("hr")


async def test_a_suspension(warehouse, client):
    run = await warehouse.lend(client, 3600)
    await client.suspend("timed-access", by="dana")
    assert warehouse.can_read()
    await client.amend(run, {"hours": 1 / 3600})
    assert (await warehouse.ends(client, run)).verification == "verified"


async def test_a_killed_worker(warehouse):
    async with Client(warehouse.root) as client:
        with worker_process(warehouse.root):
            run = await warehouse.lend(client)
        await asyncio.sleep(SECONDS)
        async with working(client):
            assert (await warehouse.ends(client, run)).verification == "verified"


async def test_the_database_is_down_at_the_deadline(warehouse, client, monkeypatch):
    server = Postgres("fsync=off")
    server.start()
    try:
        own = Warehouse(server, warehouse.root)
        monkeypatch.setenv("ACCESS_DATABASE_URL", own.url)
        run = await own.lend(client, 5)
        server.stop()

        def has_failed():
            with backend_of(client).deps.ledger.reading() as db:
                return any(one.error for one in operations.of_run(db, f"{run}~3"))

        try:
            await until(has_failed)
        finally:
            server.start()
        assert (await own.ends(client, run)).verification == "verified"
    finally:
        server.remove()
