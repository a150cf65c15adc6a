"""A backup is taken, effects happen, and it is recovered: each effect still happens once."""

import asyncio
import os
import re
import shutil
import stat
from contextlib import closing
from pathlib import Path

import pytest

from remit import Client
from remit.errors import UsageError
from remit.ledger import requests, suspensions, tokens
from remit.service import audit, backups
from remit.service import tokens as issuing
from tests.support.command_line import call
from tests.support.driver import Driver, person
from tests.support.shop_project import Shop

pytestmark = pytest.mark.postgres
OLGA = person("olga")


@pytest.fixture(autouse=True)
def no_precondition_stops_a_second_refund(shop_files):
    shop_files.change("specs/refund.spec", "- No money has gone back.\n", "")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "remit.backup"


@pytest.fixture
def recover(shop_files, file, request, monkeypatch):
    """Gives a driver on the recovered ledger. With `lose`, nothing is left of the one before."""

    def recovered(old, *, lose=False):
        old.close()
        if lose:
            shutil.rmtree(shop_files.root / ".remit")
            if os.getenv("REMIT_DATABASE_URL"):
                monkeypatch.setenv("REMIT_DATABASE_URL", request.getfixturevalue("postgres").new_database())
        found = backups.recover(shop_files.root, file, OLGA)
        request.addfinalizer((driver := Driver(shop_files, monkeypatch)).close)
        return driver, found

    return recovered


def settled(driver, run):
    """As someone who looks at the shop would."""
    while run.waiting and run.waiting[0].kind == "unknown-outcome":
        run = driver.decide(run, "happened", by="olga")
    return run


async def test_on_a_live_project_each_effect_happens_once(shop, file):
    run = await shop.run("A2", 400)
    backups.back_up(shop.root, file)
    assert (await shop.decide(run, "approve")).exit == "complete"
    later = await shop.run("A4", 30, id="later")
    sent = shop.log
    await shop.stop_worker()

    assert backups.recover(shop.root, file, OLGA)[1:3] == (1, 1)

    shop.client = await shop.stack.enter_async_context(Client(shop.root))
    await shop.start("A4", 30, id=later.id)
    for run_id in (run.id, later.id):  # their workflows have closed, so each is handed off
        reason = (await shop.ended(run_id)).handoff.reason
        assert "does not show how this run ended" in reason and "effects that are not listed" in reason
        again = await shop.client.wait(await shop.client.retry(run_id, by="sam"))
        while again.waiting:
            is_approval = again.waiting[0].kind == "approval"
            assert ("may already have gone" in again.waiting[0].text) == is_approval
            await shop.client.decide(again.waiting[0].id, "approve" if is_approval else "happened", by="ana")
            again = await shop.client.wait(again.id)
        assert again.verification == "verified"
    assert (await shop.run("A5", 30, id="new")).exit == "complete"
    assert shop.log == [*sent, "refund 30", "email a5@example.com"] and len(sent) == 4
    assert audit.verify(shop.root, None, ()).findings == []


async def test_a_lost_run_whose_workflow_is_still_open_comes_to_a_person_when_it_is_started_again(shop, file):
    await shop.run("A1")
    backups.back_up(shop.root, file)
    await shop.run("A2", 400, id="lost")
    await shop.stop_worker()
    backups.recover(shop.root, file, OLGA)
    shop.client = await shop.stack.enter_async_context(Client(shop.root))

    async with asyncio.timeout(60):
        run = await shop.run("A2", 400, id="lost")

    assert (len(run.waiting), shop.refunds, audit.verify(shop.root, None, ()).findings) == (1, [30], [])


@pytest.mark.parametrize("lose", [False, True])
def test_an_open_run_a_retry_and_a_run_begun_since_send_nothing_again(driver, file, recover, lose):
    shop = driver.shop
    waiting = driver.run("A2", 400)
    shop.fault("issue_refund", "refuse")
    failed = driver.run("A5", 20)
    backups.back_up(shop.root, file)
    ended = [driver.decide(waiting, "approve"), driver.retry(failed.id), driver.run("A4", 30, id="later")]
    assert [run.exit for run in ended] == ["complete"] * 3
    sent = shop.log

    driver, found = recover(driver, lose=lose)

    driver.admit(waiting.id)
    assert "may already have gone" not in waiting.waiting[0].text
    assert "recovered or copied, so this call may already have gone" in driver.show(waiting.id).waiting[0].text
    again = [
        driver.decide(driver.show(waiting.id), "approve"),
        driver.retry(failed.id),
        driver.run("A4", 30, id="later"),
    ]
    assert ["look for it by its arguments" in run.waiting[0].text for run in again] == [True] * 3
    assert ([settled(driver, run).verification for run in again], shop.log) == (["verified"] * 3, sent)
    assert (found.open_runs, found.lost_runs) == (1, None if lose else 1)
    assert audit.verify(shop.root, None, ()).findings == []


def test_new_ids_are_doubted_only_where_the_lost_ones_are_unknown_and_until_someone_says(driver, file, recover):
    driver.run("A1")
    backups.back_up(driver.shop.root, file)
    driver, _ = recover(driver, lose=True)
    assert (driver.run("A2").exit, driver.run("A4", id="named").exit) == ("complete", None)

    driver, found = recover(driver)  # which knows no more than the first time
    assert (found.lost_runs, backups.finish_recovery(driver.shop.root, OLGA)) == (None, True)
    assert driver.run("A5", id="other").exit == "complete"
    said = call(driver.shop.root, "recover", "--finish").out
    assert "new ids were not being held back" in said and "retries of its runs, are still checked" in said


def test_a_second_recovery_still_knows_the_runs_that_the_first_lost(driver, file, recover):
    driver.run("A1")
    backups.back_up(driver.shop.root, file)
    driver.run("A2", id="later")
    driver, found = recover(recover(driver)[0])
    assert (found.lost_runs, driver.run("A2", id="later").waiting[0].kind) == (1, "unknown-outcome")


@pytest.mark.parametrize("lose", [False, True])
def test_a_token_that_was_revoked_stays_so_and_what_was_suspended_too(driver, file, recover, lose):
    for name in ("ana", "ben"):
        issuing.issue(driver.deps, person=name, lifetime=600)
    backups.back_up(driver.shop.root, file)
    with driver.deps.ledger.writing() as db:
        tokens.revoke(db, next(one.id for one in tokens.personal(db) if one.person == "ben"), 1)
        suspensions.add_new(db, suspensions.Suspension(scope="everything", by="olga", reason="", at=1))

    driver, _ = recover(driver, lose=lose)

    assert [one.person for one in driver.read(tokens.personal) if not one.revoked_at] == ([] if lose else ["ana"])
    assert len(driver.read(suspensions.in_force)) == (0 if lose else 1)


def test_what_was_replaced_can_itself_be_recovered(driver, file, recover):
    driver.run("A1")
    backups.back_up(driver.shop.root, file)
    later = driver.run("A2")
    driver, found = recover(driver)
    shutil.copy(found.set_aside, file)
    assert recover(driver)[0].show(later.id).exit == "complete"


def test_a_backup_moves_a_ledger_to_the_other_database_and_another_folder(driver, file, tmp_path, monkeypatch):
    run = driver.run("A2", 400)
    backups.back_up(driver.shop.root, file)
    monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)
    elsewhere = Shop(tmp_path / "elsewhere")
    backups.recover(elsewhere.root, file, OLGA)
    with closing(Driver(elsewhere, monkeypatch)) as moved:
        (request,) = moved.show(run.id).waiting
    assert request.text.startswith("Approve issue_refund? This ledger was recovered or copied")
    assert request.model_copy(update={"text": "Approve issue_refund?"}) == run.waiting[0]
    assert (audit.verify(elsewhere.root, None, ()).ok, stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)


class TestRefusals:
    @pytest.fixture(autouse=True)
    def backed_up(self, driver, file):
        self.run = driver.run("A2", 400)
        backups.back_up(driver.shop.root, file)

    @pytest.mark.parametrize("spoil", [lambda data: data[: len(data) // 2], lambda _: b"", lambda _: b"my notes"])
    def test_a_damaged_file_changes_nothing_and_is_not_written_over(self, driver, file, spoil):
        file.write_bytes(spoil(file.read_bytes()))
        with pytest.raises(UsageError, match="no backup, or is damaged"):
            backups.recover(driver.shop.root, file, OLGA)
        assert [one.id for one in driver.read(requests.inbox)] == [self.run.waiting[0].id]

    def test_only_a_backup_is_written_over(self, driver, file):
        backups.back_up(driver.shop.root, file)
        for other in ("shop.db", "remit.yaml", "specs"):
            with pytest.raises(UsageError, match="is no backup"):
                backups.back_up(driver.shop.root, driver.shop.root / other)

    def test_a_new_ledger_is_not_backed_up_over_the_lost_one(self, file, tmp_path, monkeypatch):
        monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)
        good = file.read_bytes()
        with closing(Driver(Shop(tmp_path / "new"), monkeypatch)) as new:
            new.run()
        with pytest.raises(UsageError, match="no backup of this ledger"):
            backups.back_up(new.shop.root, file)
        assert file.read_bytes() == good

    def test_another_ledger_is_not_replaced(self, file, tmp_path, monkeypatch):
        monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)
        with closing(Driver(Shop(tmp_path / "other"), monkeypatch)) as other:
            own = other.run()
            with pytest.raises(UsageError, match="another ledger"):
                backups.recover(other.shop.root, file, OLGA)
            assert other.show(own.id).exit == "complete"

    def test_without_its_key_it_goes_on_only_when_told_to(self, driver, file):
        root, old = driver.shop.root, driver.deps.ledger.signer.public_key
        assert not backups.back_up(root, file, with_key=False) and b"PRIVATE KEY" not in file.read_bytes()
        (root / ".remit/signing.key").unlink()
        with pytest.raises(UsageError, match=r"signing\.key is missing"):
            backups.recover(root, file, OLGA)
        backups.recover(root, file, OLGA, replace_key=True)
        assert audit.verify(root, None, [old, audit.public_key(root)[0]]).findings == []


def test_the_documented_commands_bring_back_a_ledger_that_can_no_longer_be_read(shop_files, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/deployment.md").read_text().partition("## Backup and restore")[2]
    first, *rest = (line.split() for line in re.findall("^remit (.*)", page, re.MULTILINE))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)
    with closing(Driver(shop_files, monkeypatch)) as driver:
        driver.run()
    assert call(shop_files.root, *first, "--json").json["signing_key"]
    (shop_files.root / ".remit/ledger.db").write_bytes(b"not a database" * 100)

    found, verified, finished = (call(shop_files.root, *words, "--json").json for words in rest)

    assert (found["lost_runs"], verified["ok"], verified["runs"], finished) == (None, True, 1, {"finished": True})
    assert Path(found["set_aside"]).read_bytes().startswith(b"not a database")
