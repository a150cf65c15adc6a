"""What a release stored must open in every later one. `pytest tests/upgrades --record` adds this release's files."""

import asyncio
import json
import re
import sqlite3
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from temporalio.client import WorkflowFailureError, WorkflowHistory
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

from remit import RemitError
from remit.ledger import Ledger, runs, schema
from remit.ledger.rows import LedgerTable
from remit.review.audit import verify_ledger
from remit.runtime import sending
from remit.workflows import SpecRun
from tests.support.driver import Driver
from tests.support.shop_project import Shop, until

pytestmark = pytest.mark.postgres

HERE = Path(__file__).parent
PROCESS = """# Refund twice over
## Where We Are
## Where We Need to Be
- `size(steps[1]) == 2`
## How We Get There
1. For each id in `['A1', 'A2']`, run [Refund](refund.spec) with order_id = `id`, amount = `30`.
"""


@pytest.fixture
def recording(monkeypatch):
    """A test that asks for this runs only with --record."""
    monkeypatch.setattr(sending, "this_process", lambda: "1 elsewhere")


def shop_with_known_key(root):
    shop = Shop(root)
    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    (root / ".remit").mkdir()
    (root / ".remit/signing.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return shop


@pytest.mark.parametrize("path", sorted(HERE.glob("histories/*.json")), ids=lambda path: path.stem)
async def test_a_recorded_history_replays_with_no_project_and_no_tools(path):
    replayer = Replayer(workflows=[SpecRun], workflow_runner=UnsandboxedWorkflowRunner())
    result = await replayer.replay_workflow(WorkflowHistory.from_json(path.stem, path.read_text()))
    assert result.replay_failure is None


@pytest.mark.parametrize("revision", schema.REVISIONS)
def test_a_ledger_of_each_schema_opens_verifies_and_its_waiting_run_finishes(revision, tmp_path, monkeypatch):
    shop = shop_with_known_key(tmp_path / "shop")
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

        driver.admit(waiting.id)

        assert (driver.decide(driver.show(waiting.id), "approve").verification, shop.refunds) == ("verified", [400])
        audit = verify_ledger(driver.services.ledger)
        assert (audit.ok, audit.findings) == (True, [])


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
    shop = shop_with_known_key(tmp_path / "shop")
    shop.respond("Tool failure: undo.")
    with closing(Driver(shop, monkeypatch)) as driver:
        driver.run("A1", 30)
        shop.fault("send_email", "refuse")
        driver.run("A4", 30)
        assert driver.run("A2", 400).waiting
    with closing(sqlite3.connect(shop.root / ".remit/ledger.db")) as db:
        (HERE / f"ledgers/{schema.REVISIONS[-1]}.sql").write_text("\n".join(db.iterdump()) + "\n")


async def test_record_histories(recording, shop):
    (shop.root / "specs/process.spec").write_text(PROCESS)
    process = await shop.run(spec="process", inputs={})
    approved = await shop.run("A4", 400)
    await (await shop.workflow(approved.id)).signal("decision", "yes")
    await until(lambda: shop.entries(approved.id, "signal"))
    shop.fault("issue_refund", "fail after")
    await shop.decide(approved, "approve")
    cancelled = await shop.run("A5", 400)
    await (await shop.workflow(cancelled.id)).cancel()

    for name, run in {"process": process, "approved": approved, "cancelled": cancelled}.items():
        workflow = await shop.workflow(run.id)
        ended = await asyncio.gather(workflow.result(), return_exceptions=True)
        assert isinstance(ended[0], WorkflowFailureError) == (name == "cancelled")
        history = json.dumps(json.loads((await workflow.fetch_history()).to_json()), separators=(",", ":"))
        # Nothing of the machine that recorded it is kept.
        history = re.sub(r'"\d+@[\w.-]+', '"worker', history)
        history = re.sub(r'"stackTrace":"(\\.|[^"\\])*"', '"stackTrace":""', history)
        (HERE / f"histories/{version('remit')}-{name}.json").write_text(history + "\n")
