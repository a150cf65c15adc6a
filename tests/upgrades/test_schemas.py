"""A ledger of each schema opens in this release."""

import json
import sqlite3
import time
from contextlib import closing
from copy import deepcopy
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from remit import RemitError
from remit.audit import verify_ledger
from remit.ledger import Ledger, checkpoints, runs, schema
from remit.ledger.rows import LedgerTable
from remit.service import inbox
from remit.service.caller import Caller
from remit.service.search import Filter
from tests.support.driver import Driver
from tests.support.shop_project import Shop
from tests.upgrades.recordings import HERE, give_known_key, keep, of_each_release

pytestmark = pytest.mark.postgres


@pytest.mark.parametrize("revision", schema.REVISIONS)
def test_a_ledger_of_each_schema_opens_verifies_and_its_waiting_run_finishes(revision, tmp_path, monkeypatch):
    shop = Shop(tmp_path / "shop")
    give_known_key(shop.root)
    with closing(sqlite3.connect(shop.root / ".remit/ledger.db")) as db:
        db.executescript((HERE / f"ledgers/{revision}.sql").read_text())
    with closing(Driver(shop, monkeypatch)) as driver:
        waiting, undone, completed = driver.read(runs.newest)
        driver.skip(waiting.moved_at - time.time())
        assert [driver.show(run.id).state for run in (waiting, undone, completed)] == [
            "escalated",
            "failed",
            "completed",
        ]

        anyone = Caller(driver.deps, lambda: SimpleNamespace(place=lambda: (None, "default")), "ana", "web")
        assert [one.run for one in inbox.page(anyone, mine=True, only=Filter("A2"), limit=9).items] == [waiting.id]

        checkpoints.add_due(driver.deps.ledger)
        named = {run for one in driver.read(checkpoints.rows.where) for run in json.loads(one.body)["heads"]}
        assert named >= {waiting.id, undone.id, completed.id}

        driver.admit(waiting.id)

        assert (driver.decide(driver.show(waiting.id), "approve").verification, shop.refunds) == ("verified", [400])
        audit = verify_ledger(driver.deps.ledger)
        assert (audit.ok, audit.findings) == (True, [])


def migrated(restore, driver, progress, **columns):
    """A run of the first release that is about to check its entry, with these changes."""
    paused = deepcopy(of_each_release("open_runs")["0.1.0"]["enter"])
    (row,) = paused["ledger"]["remit_runs"]
    row |= columns | {"progress": json.dumps(json.loads(row["progress"]) | progress)}
    restore(paused)
    return driver.read(runs.get, row["id"])


@pytest.mark.parametrize(("state", "exempt"), [("pending", False), ("ready", True)])
def test_a_run_that_was_ready_to_be_checked_again_is_pending_and_skips_the_queue(state, exempt, restore, driver):
    run = migrated(restore, driver, {"entered": False}, state=state)
    assert (run.state, run.progress.checks.queue_exempt) == ("pending", exempt)


@pytest.mark.parametrize(
    ("used", "cost"), [({"tokens": 9}, None), ({"tokens": 9, "dollars": 1}, 1), ({"tokens": 0}, 0)]
)
def test_a_run_with_tokens_and_no_dollars_has_an_unknown_cost(used, cost, restore, driver):
    assert migrated(restore, driver, used).progress.spending.cost == cost


def test_a_key_that_no_release_wrote_is_not_dropped(restore, driver):
    with pytest.raises(ValueError, match="doubted"):
        migrated(restore, driver, {"doubted": True})


def test_the_migrations_make_exactly_the_tables_in_the_code(tmp_path, database):
    with closing(Ledger(tmp_path)) as ledger, ledger.reading() as db:
        context = MigrationContext.configure(db, opts={"version_table": schema.VERSION_TABLE, "compare_type": False})
        assert compare_metadata(context, LedgerTable.metadata) == []


def test_a_ledger_from_a_later_release_is_refused_untouched(tmp_path):
    with closing(Ledger(tmp_path)) as ledger, ledger.writing() as db:
        db.exec_driver_sql(f"update {schema.VERSION_TABLE} set version_num = '9999'")
    with pytest.raises(RemitError, match="later release"):
        Ledger(tmp_path)


def test_record_a_ledger(recording, tmp_path, monkeypatch):
    shop = Shop(tmp_path / "shop")
    give_known_key(shop.root)
    shop.respond("Tool failure: undo.")
    with closing(Driver(shop, monkeypatch)) as driver:
        driver.run("A1", 30)
        shop.fault("send_email", "refuse")
        driver.run("A4", 30)
        checkpoints.add_due(driver.deps.ledger)
        assert driver.run("A2", 400).waiting
    with closing(sqlite3.connect(shop.root / ".remit/ledger.db")) as db:
        db.execute("delete from remit_meta where key = 'home'")  # or it would be taken for a restored one
        keep(HERE / f"ledgers/{schema.REVISIONS[-1]}.sql", "\n".join(db.iterdump()) + "\n")


def test_recording_leaves_a_released_file_as_it_is(tmp_path):
    keep(tmp_path / "0001.sql", "released")
    with pytest.warns(match="0001.sql exists"):
        keep(tmp_path / "0001.sql", "changed")
    assert (tmp_path / "0001.sql").read_text() == "released"
