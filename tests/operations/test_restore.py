"""A ledger that was copied, put back or deleted sends nothing that may have gone."""

import asyncio
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from remit import Client, RemitError
from remit.audit import verify_ledger
from remit.client.backend import backend_of
from remit.ledger import Ledger, home, runs
from remit.worker import working
from tests.support import command_line
from tests.support.driver import Driver
from tests.support.shop_project import until

EMAIL = "email a2@example.com"
BOTH = ["refund 400", EMAIL]


@pytest.fixture
def database():
    """These tests handle the ledger as a file."""


@pytest.fixture
def driver(shop_files, monkeypatch):
    # Nothing but the ledger then stands in the way of a second refund.
    shop_files.change("specs/refund.spec", "- No money has gone back.\n", "")
    shop_files.sql("update orders set total = 5000")
    with closing(Driver(shop_files, monkeypatch)) as driver:
        yield driver


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def ledger_only(state, kept):
    copy(state / "ledger.db", kept)
    return lambda: copy(kept, state / "ledger.db")


def whole_folder(state, kept):
    shutil.copytree(state, kept)

    def put_back():
        shutil.rmtree(state)
        shutil.copytree(kept, state)

    return put_back


def over_the_folder(state, kept):
    shutil.copytree(state, kept)
    return lambda: shutil.copytree(kept, state, dirs_exist_ok=True)


def close_ledger(driver):
    driver.deps.ledger.close()


def go_on(driver, run_id):
    driver.reopen()
    driver.admit(run_id)
    return driver.advance(run_id)


@pytest.mark.parametrize("back_up", [ledger_only, whole_folder, over_the_folder])
@pytest.mark.parametrize("to", ["gate", "dispatch"])
def test_an_older_ledger_looks_up_or_asks_about_each_effect_of_an_open_run(driver, tmp_path, back_up, to):
    run = driver.decide(driver.run("A2", 400), "approve", to=to)
    close_ledger(driver)
    put_back = back_up(driver.shop.root / ".remit", tmp_path / "kept")
    assert driver.advance(run.id).state == "completed"
    close_ledger(driver)
    put_back()

    run = go_on(driver, run.id)

    assert [(action.tool, action.outcome) for action in run.actions] == [
        ("issue_refund", "committed"),
        ("send_email", "unknown"),
    ]
    assert "this ledger was put back or copied" in run.waiting[0].text
    assert (driver.decide(run, "happened").state, driver.shop.log) == ("completed", BOTH)
    assert verify_ledger(driver.deps.ledger).findings == []
    assert driver.run("A1").state == "completed"


def test_what_a_person_says_did_not_go_is_sent_once(driver, tmp_path):
    run = driver.decide(driver.run("A2", 400), "approve", to="gate")
    close_ledger(driver)
    whole_folder(driver.shop.root / ".remit", tmp_path / "kept")()

    run = go_on(driver, run.id)
    assert driver.shop.log == []
    run = driver.decide(driver.decide(run, "did-not-happen"), "did-not-happen")

    assert (run.state, driver.shop.log) == ("completed", BOTH)
    assert verify_ledger(driver.deps.ledger).findings == []


def test_a_workflow_that_is_ahead_of_the_ledger_shows_that_it_was_put_back(driver, tmp_path):
    """The worker stays up, as when a database server goes back to an earlier time."""
    run = driver.decide(driver.run("A2", 400), "approve", to="check")
    put_back = ledger_only(driver.shop.root / ".remit", tmp_path / "kept")
    driver.advance(run.id, to="verify")
    put_back()

    run = driver.advance(run.id)

    assert (run.waiting[0].tool, driver.shop.log) == ("send_email", BOTH)


def test_a_schedule_that_catches_up_on_a_time_before_the_restore_asks(driver, tmp_path):
    driver.run()
    close_ledger(driver)
    whole_folder(driver.shop.root / ".remit", tmp_path / "kept")()
    driver.reopen()
    run_id = driver.start("A2")
    with driver.deps.ledger.writing() as db:
        run = runs.get(db, run_id)
        run.workflow_id, run.progress.people.scheduled = "refund@queue-2020-01-01T09:00:00Z", True
        runs.save(db, run)
    driver.admit(run_id)

    assert go_on(driver, run_id).waiting[0].kind == "unknown-outcome"


def test_a_project_that_was_moved_goes_on(driver, tmp_path):
    run = driver.decide(driver.run("A2", 400), "approve", to="gate")
    close_ledger(driver)
    driver.shop.root = driver.shop.root.rename(tmp_path / "elsewhere")

    assert (go_on(driver, run.id).state, driver.shop.log) == ("completed", BOTH)


def test_after_a_move_to_another_disk_a_person_can_vouch_for_every_run(driver, tmp_path):
    run = driver.decide(driver.run("A2", 400), "approve", to="gate")
    close_ledger(driver)
    old, driver.shop.root = driver.shop.root, shutil.copytree(driver.shop.root, tmp_path / "elsewhere")
    shutil.rmtree(old)

    command_line.call(driver.shop.root, "moved", "--as", "olga")

    assert (go_on(driver, run.id).state, driver.shop.log) == ("completed", BOTH)


def test_nobody_can_vouch_for_a_ledger_that_is_known_to_be_behind(driver, tmp_path):
    driver.run()
    put_back = ledger_only(driver.shop.root / ".remit", tmp_path / "kept")
    driver.run("A2")
    put_back()
    ledger = driver.reopen().ledger

    with pytest.raises(RemitError, match="not only moved"), ledger.writing() as db:
        home.vouch_for_move(db, ledger.signer, "olga")


@pytest.mark.parametrize(
    "lose", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")], ids=["gone", "empty"]
)
def test_a_lost_ledger_is_not_replaced_in_silence(driver, lose):
    driver.run(id="once")
    close_ledger(driver)
    state = driver.shop.root / ".remit"
    lose(state / "ledger.db")

    with pytest.raises(RemitError, match="is missing or empty") as refusal:
        Ledger(state)

    assert refusal.value.help.endswith(f"delete {state / 'home-ledger'}")
    (state / "home-ledger").unlink()
    driver.reopen()
    assert driver.run("A2").state == "completed"


def test_a_dump_that_is_restored_on_postgresql_is_noticed(installed_postgres, tmp_path):
    first, second = installed_postgres.new_database(), installed_postgres.new_database()
    for _ in range(2):
        with closing(Ledger(tmp_path / "a", first)) as ledger:
            assert ledger.provenance.replaced_at == 0
    dump = subprocess.run(["pg_dump", first], capture_output=True, check=True).stdout
    subprocess.run(["psql", "--quiet", second], input=dump, capture_output=True, check=True)

    with closing(Ledger(tmp_path / "b", first)) as same, closing(Ledger(tmp_path / "b", second)) as restored:
        assert (same.provenance.replaced_at, restored.provenance.replaced_at > 0, restored.id) == (0, True, same.id)


async def test_a_copy_leaves_open_runs_to_the_original_and_has_its_own_queue(shop, tmp_path):
    run = await shop.run("A2", 400)
    await shop.stop_worker()
    await shop.client.decide(run.waiting[0].id, "approve", by="ana")
    folder = await asyncio.to_thread(shutil.copytree, shop.root, tmp_path / "copy")

    async with Client(folder) as copied, working(copied):

        async def ended():
            return (await copied.show(run.id)).handoff

        assert f"the run goes on in {shop.root}" in (await until(ended)).reason
        assert backend_of(copied).deps.task_queue != shop.backend.deps.task_queue
        own = await copied.start("refund", {"order_id": "A1", "amount": 30}, by="sam")
        assert (await copied.wait(own)).state == "completed"

    with closing(sqlite3.connect(folder / "shop.db")) as db:
        assert db.execute("select amount from refunds").fetchall() == [(30,)]
    await shop.start_worker()
    assert ((await shop.ended(run.id)).exit, shop.refunds) == ("complete", [400])
