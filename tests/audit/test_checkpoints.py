import json
import os
import threading
from contextlib import closing

import pytest
from sqlalchemy import event

from remit.audit import erase, verify_ledger
from remit.ledger import Ledger, auditing, backups, checkpoints, record, runs
from remit.ledger.record import PROJECT
from remit.model import events
from remit.runtime.core.transaction import transaction
from remit.service import backups as backing_up
from remit.service import tokens
from tests.support import command_line
from tests.support.audited import add_process, delete_tree, findings, mark_email, sql
from tests.support.driver import person

pytestmark = pytest.mark.postgres


def checkpoint(driver):
    """The runs that the latest names."""
    checkpoints.add_due(driver.deps.ledger)
    return set(json.loads(driver.read(checkpoints.latest).body)["heads"])


def said(driver):
    return list(map(str, findings(driver)))


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept.json"


@pytest.fixture
def copy(driver, tmp_path):
    """Takes a copy of every row, and gives what puts it back without a word."""

    def take():
        file, ledger = tmp_path / "copy", driver.deps.ledger
        with ledger.reading() as db:
            backups.write(db, file, backups.about_now(None))

        def put_back():
            with backups.opened(file, tmp_path) as backup, ledger.writing() as db:
                backups.copy_rows(backup.db, db)

        return put_back

    return take


def test_each_names_only_what_changed_and_none_is_made_for_nothing(driver):
    first, waiting = driver.run("A1"), driver.run("A2", 400)
    assert checkpoint(driver) == {first.id, waiting.id}
    checkpoint(driver)
    driver.decide(waiting, "approve")
    tokens.issue(driver.deps, person="ana", lifetime=60)

    assert checkpoint(driver) == {waiting.id, PROJECT}
    audit = verify_ledger(driver.deps.ledger)
    assert (audit.findings, audit.checkpoints, sql(driver, "select * from remit_new_heads")) == ([], 2, [])


def test_making_one_reads_no_table_of_runs(driver):
    driver.run()
    statements = []
    event.listen(driver.deps.ledger.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    checkpoints.add_due(driver.deps.ledger)
    named = {table.name for table in auditing.all_tables() for statement in statements if table.name in statement}
    assert named == {"remit_new_heads", "remit_checkpoints"}


def test_many_changes_go_into_several(driver, monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_HEADS", 4)
    run = driver.run()
    checkpoint(driver)
    head, last = driver.read(runs.head_of, run.id), driver.read(checkpoints.latest)
    assert (last.number > 1, json.loads(last.body)["heads"][run.id]) == (True, [head.length, head.hash])
    assert said(driver) == []


def test_a_command_leaves_one_with_no_option_set(shop_files, embedded):
    run = command_line.call(shop_files.root, *command_line.refund("A1", 30), "--json").json
    with closing(Ledger(shop_files.root / ".remit")) as ledger, ledger.reading() as db:
        head = runs.head_of(db, run["id"])
        assert json.loads(checkpoints.latest(db).body)["heads"][run["id"]] == [head.length, head.hash]


def test_a_deleted_tree_is_named(driver):
    add_process(driver.shop)
    run = driver.decide(driver.run(spec="settle"), "approve")
    named = checkpoint(driver)
    delete_tree(driver, run.id)
    assert len(named) == 2
    assert said(driver) == [f"run {one}: the run was deleted: checkpoint 1 names it" for one in sorted(named)]


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_run_that_was_put_back_to_an_earlier_signed_head_is_named(driver, copy, goes_on):
    waiting = driver.run("A2", 400)
    put_back, length = copy(), driver.read(runs.head_of, waiting.id).length
    driver.cancel(waiting.id)
    longer = driver.read(runs.head_of, waiting.id).length
    checkpoint(driver)
    made = driver.read(checkpoints.latest)
    put_back()
    with driver.deps.ledger.writing() as db:
        checkpoints.rows.add(db, made)
    if goes_on:
        assert driver.decide(waiting, "approve").exit == "complete"
        checkpoint(driver)

    (finding,) = findings(driver)
    assert (finding.run, finding.entry) == (waiting.id, longer if goes_on else length + 1)
    assert ("rewritten" if goes_on else "cut short") in finding.problem


def test_the_projects_own_record_can_not_be_deleted(driver):
    tokens.issue(driver.deps, person="ana", lifetime=60)
    checkpoint(driver)
    sql(driver, "delete from remit_entries")
    sql(driver, "delete from remit_meta where key = 'record'")
    assert said(driver) == [
        f"run {PROJECT}, entry 1: the record was cut short: checkpoint 1 says that it had 1 entries"
    ]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("delete from remit_checkpoints where number = 1", "checkpoint 1: checkpoint 1 was deleted"),
        ("delete from remit_checkpoints where number < 3", "checkpoint 1: checkpoints 1 to 2 were deleted"),
        ("delete from remit_checkpoints where number = 3", "or checkpoint 3 was deleted"),
        ("delete from remit_checkpoints", "or checkpoints 1 to 3 were deleted"),
        ("update remit_checkpoints set body = '{' where number = 2", "checkpoint 2: it is not signed"),
        ("update remit_checkpoints set number = 4 where number = 3", "checkpoint 4: it is not signed"),
    ],
)
def test_tampering_with_checkpoints_is_located(driver, remit, kept, statement, words):
    for _ in range(3):
        tokens.issue(driver.deps, person="ana", lifetime=60)
        assert remit("audit", "checkpoint", kept).code == 0
    assert remit("audit", "verify", "--checkpoint", kept).code == 0
    sql(driver, statement)
    result = remit("audit", "verify", "--checkpoint", kept)
    assert (result.code, words in result.out) == (1, True), result.out


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_rollback_is_found_by_the_file_which_is_then_not_replaced(driver, remit, copy, kept, goes_on):
    driver.run("A1")
    checkpoint(driver)
    put_back = copy()
    lost = driver.run("A4")
    remit("audit", "checkpoint", kept)
    evidence = kept.read_bytes()
    put_back()
    if goes_on:
        driver.run("A2", 400)
        checkpoint(driver)

    assert said(driver) == []
    rollback, run = remit("audit", "verify", "--checkpoint", kept, "--json").json["findings"]
    assert (rollback["run"], rollback["entry"], "rolled back" in rollback["problem"]) == ("(checkpoints)", 2, True)
    assert (run["run"], run["problem"]) == (lost.id, "the run was deleted: checkpoint 2 names it")
    assert (remit("audit", "checkpoint", kept).code, kept.read_bytes()) == (1, evidence)


def test_a_recovery_is_told_and_explains_no_other_loss(driver, remit, copy, kept, tmp_path):
    backup, later = tmp_path / "backup", tmp_path / "later.json"
    driver.run("A1")
    checkpoint(driver)
    backing_up.back_up(driver.shop.root, backup)
    driver.run("A4")
    remit("audit", "checkpoint", kept)
    backing_up.recover(driver.shop.root, backup, person("olga"))
    driver.reopen()
    put_back = copy()
    assert remit("audit", "checkpoint", later).code == 0

    result = remit("audit", "verify", "--checkpoint", kept)
    assert (result.code, "olga recovered the ledger" in result.out) == (0, True)
    assert "rolled back past the file's checkpoint 2" in result.out
    assert "olga recovered the ledger" in remit("audit", "verify").out

    put_back()
    assert "no recovery accounts for it" in remit("audit", "verify", "--checkpoint", later).out
    sql(driver, "delete from remit_checkpoints")
    assert "checkpoint 1: it was deleted or replaced" in remit("audit", "verify", "--checkpoint", kept).out


def test_a_recovery_does_not_explain_a_rollback_from_before_its_backup(driver, remit, copy, kept, tmp_path):
    driver.run("A1")
    put_back = copy()
    remit("audit", "checkpoint", kept)
    put_back()
    checkpoint(driver)
    backing_up.back_up(driver.shop.root, tmp_path / "backup")
    backing_up.recover(driver.shop.root, tmp_path / "backup", person("olga"))
    assert "no recovery accounts for it" in remit("audit", "verify", "--checkpoint", kept).out


def test_an_erasure_and_a_new_key_keep_verifying(driver, remit, kept):
    mark_email(driver.shop, "to")
    run = driver.run()
    remit("audit", "checkpoint", kept)
    erase(driver.deps, run.id, person("olga"))
    old = driver.deps.ledger.signer
    old_key = old.public_key
    old.path.unlink()
    new_key = remit("audit", "key", "--replace", "--as", "olga").out.strip()

    assert remit("audit", "checkpoint", kept).code == 1
    assert remit("audit", "checkpoint", kept, "--public-key", old_key, "--json").json["checkpoint"] == 2
    result = remit("audit", "verify", "--checkpoint", kept, "--public-key", old_key, "--public-key", new_key)
    assert (result.code, "2 checkpoints" in result.out) == (0, True)


def test_bad_files_get_clear_errors(driver, remit, kept, tmp_path):
    assert "no checkpoint yet" in remit("audit", "checkpoint", kept).err
    driver.run()
    assert "can't be written" in remit("audit", "checkpoint", tmp_path / "no/such").err
    assert "can't be read" in remit("audit", "verify", "--checkpoint", kept).err
    for text in ("", "[]", "{}", "3", '{"signature": 1}'):
        kept.write_text(text)
        assert "holds no checkpoint" in remit("audit", "verify", "--checkpoint", kept).err
        assert (remit("audit", "checkpoint", kept).code, kept.read_text()) == (2, text)
    kept.unlink()
    remit("audit", "checkpoint", kept)
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"heads": {}}))
    assert "the file is not signed by the key" in remit("audit", "verify", "--checkpoint", kept).out


def test_a_change_that_began_earlier_and_commits_later_is_in_the_next(driver):
    if not os.getenv("REMIT_DATABASE_URL"):
        pytest.skip("SQLite has one writer at a time")
    slow, quick = driver.run("A2", 400), driver.run("A4", 400)
    checkpoint(driver)
    with transaction(driver.deps, slow.id) as tx:
        tx.record(events.IncidentReported(id="inc-1", kind="late run", text="It is late"))
        tx.save()
        driver.cancel(quick.id)
        assert checkpoint(driver) == {quick.id}
    assert (checkpoint(driver), said(driver)) == ({slow.id}, [])


def test_many_workers_make_one_chain_while_records_grow(driver):
    ledger = driver.deps.ledger

    def work():
        for _ in range(10):
            with ledger.writing() as db:
                record.append_to_project(db, ledger.signer, events.LedgerMoved(by="olga"))
            checkpoints.add_due(ledger)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (json.loads(driver.read(checkpoints.latest).body)["heads"][PROJECT][0], said(driver)) == (40, [])
