import json
import stat
import threading
import time
from datetime import UTC, datetime

import pytest

from remit.audit import archive, archive_files, archiving, erase
from remit.errors import IdTaken, RemitError, RunArchived
from remit.ledger import archived, auditing, checkpoints, figures, home, incidents, leases, outbox, runs
from remit.ledger import archiving as rows_of_trees
from remit.ledger.operations import Attempt
from remit.ledger.outbox import Notification
from remit.model.moves import AdmitInput
from remit.model.notifications import NotificationBody
from remit.runtime import engine
from remit.runtime.commands import handoffs
from remit.runtime.lifecycle.incidents import acknowledge
from remit.service import backups
from tests.support.audited import add_process, delete_tree, everything, findings, mark_email, sql
from tests.support.driver import person

pytestmark = pytest.mark.postgres
OLGA = person("olga")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "old/runs"


@pytest.fixture
def move(driver, folder):
    """Archives all that has ended by now."""
    return lambda: archive(driver.deps.ledger, time.time(), folder, OLGA)


@pytest.fixture
def command(remit, folder):
    def call(*more, before=None):
        now = datetime.fromtimestamp(time.time(), UTC).isoformat()
        return remit("archive", "--before", before or now, "--to", folder, *more)

    return call


def reasons(done):
    return {one.run: one.reason for one in done.left}


def failed(driver, id="r"):
    driver.shop.fault("issue_refund", "refuse")
    run = driver.run("A5", 20, id=id)
    assert run.state == "failed"
    return run


def close(driver, run):
    handoffs.respond(driver.deps, run.id, OLGA, "done")
    for incident in driver.read(incidents.newest):
        acknowledge(driver.deps, incident.id, OLGA)


def test_trees_go_to_files_that_verify_and_the_ledger_still_does(driver, remit, command, folder, tmp_path):
    add_process(driver.shop)
    driver.decide(driver.run(spec="settle", id="process"), "approve")
    driver.retry(failed(driver, "a:b").id)
    for incident in driver.read(incidents.newest):
        acknowledge(driver.deps, incident.id, OLGA)
    remit("audit", "checkpoint", tmp_path / "kept")
    entries = sql(driver, "select count(*) from remit_entries where run_id != '(project)'")[0][0]

    result = command("--json", "--as", "olga")

    assert (result.code, result.json) == (0, {"folder": str(folder), "files": 2, "runs": 4, "left": []})
    files = sorted(folder.glob("*.json"))
    assert [(one.name, stat.S_IMODE(one.stat().st_mode)) for one in files] == [
        ("a%3Ab.remit.json", 0o600),
        ("process.remit.json", 0o600),
    ]
    whole = remit("audit", "verify", folder, "--json").json
    assert (whole["ok"], whole["runs"], whole["entries"]) == (True, 4, entries)
    assert remit("audit", "verify", files[0]).code == 0
    after = remit("audit", "verify", "--checkpoint", tmp_path / "kept", "--json").json
    assert (after["findings"], after["runs"], after["archived"]) == ([], 0, 4)
    assert {one.name for one in auditing.all_tables() if sql(driver, f"select 1 from {one.name}")} == {
        f"remit_{name}"
        for name in ("archived_runs", "archived_calls", "charges", "checkpoints", "contracts", "entries", "meta")
    }
    assert sql(driver, "select distinct run_id from remit_entries") == [("(project)",)]
    assert driver.entries("(project)", "archived")[0]["by"] == "olga"
    for run_id in ("process", "process~1"):
        assert str(files[1]) in remit("show", run_id).err
    assert (remit("runs").code, remit("report").code, command("--json").json["runs"]) == (0, 0, 0)

    files[0].write_text(files[0].read_text().replace('"amount":20', '"amount":2'))
    assert remit("audit", "verify", folder).code == 1


def test_an_archived_id_does_not_run_again_by_any_way_in(driver, move):
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    workflow_id = driver.read(runs.get, driver.run(id="once").id).workflow_id
    close(driver, failed(driver))
    assert move().runs == 2

    with pytest.raises(IdTaken, match="was archived"):
        driver.start(id="once")
    by_name = AdmitInput(spec="refund", workflow_id=workflow_id, arguments=(b'{"order_id": "A1", "amount": 30}',))
    with pytest.raises(IdTaken, match="was archived"):
        engine.admit(driver.deps, by_name, "another")
    with pytest.raises(RunArchived):
        driver.retry("r")
    assert (driver.shop.refunds, driver.read(runs.newest), findings(driver)) == ([30], [], [])


@pytest.mark.parametrize("is_written_later", [False, True])
def test_a_limit_across_runs_counts_archived_calls(driver, move, is_written_later):
    shop, limit = driver.shop, "At most 50 amount in issue_refund for each order_id, across all runs."
    shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    if not is_written_later:
        shop.limit(limit)
    driver.run("A2", 30)
    assert move().runs == 1
    if is_written_later:
        shop.limit(limit)
        driver.reopen()

    assert "30 used" in driver.run("A2", 30).handoff.reason
    assert (driver.run("A4", 30).state, shop.refunds) == ("completed", [30, 30])
    assert [args["order_id"] for _, _, args in driver.read(figures.calls_made, "issue_refund")] == ["A2", "A4"]


def test_a_ledger_whose_last_call_was_archived_is_not_taken_for_an_older_one(driver, move):
    driver.run()
    move()
    assert driver.reopen().ledger.provenance.replaced_at == 0


def test_what_is_open_stays_and_is_told(driver, move):
    driver.run("A2", 400, id="waiting")
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    driver.reopen()
    failed(driver, "handoff")
    driver.shop.fault("issue_refund", "refuse")
    driver.decide(driver.run("A4", 400, id="retried"), "approve")
    driver.retry("retried")
    driver.shop.fault("send_email", "fail after")
    driver.cancel(driver.run("A1", id="unknown").id)
    assert driver.advance("unknown").exit

    assert reasons(move()) == {
        "waiting": "it has not ended",
        "handoff": "the handoff of `handoff` is not closed",
        "retried": "`retried@2` has not ended",
        "unknown": "the outcome of a call of send_email is unknown",
    }
    assert sql(driver, "select * from remit_archived_runs") == []


def test_an_ended_run_stays_until_nothing_needs_it(driver, move, folder):
    ledger, early = driver.deps.ledger, time.time()
    run = driver.start(id="r")
    middle = time.time()
    driver.advance(run)
    operation = driver.operations(run)[0].id
    notice = NotificationBody(event="ended", about=run, kind="complete", spec="refund", run=run)
    with ledger.writing() as db:
        leases.take(db, {"order": "write"}, operation, run, 0)
        incidents.add(db, incidents.Incident(id="inc-1", run_id=run, spec="refund", kind="late run", text="", at=0))
        outbox.add(db, Notification(id="n", channel="email", recipient="a@b.c", notice=notice, at=0, due_at=0))
    attempt = Attempt(number=1, sender="1 elsewhere", until=time.time() + 600).model_dump_json()
    sql(driver, "update remit_operations set running = :running", running=f"[{attempt}]")

    assert archive(ledger, early, folder, OLGA).left == []
    assert "it ended later" in reasons(archive(ledger, middle, folder, OLGA))[run]
    for words, settle in [
        ("holds a lease", lambda: sql(driver, "delete from remit_leases")),
        ("inc-1 is not acknowledged", lambda: acknowledge(driver.deps, "inc-1", OLGA)),
        ("is still running", lambda: driver.skip(601)),
        ("not delivered", lambda: sql(driver, "delete from remit_outbox")),
    ]:
        assert words in reasons(move())[run]
        settle()
    assert move().runs == 1


@pytest.mark.parametrize(
    "statement",
    [
        "update remit_entries set at = at - 1 where number = 3 and run_id = 'bad'",
        "update remit_operations set args = '{}' where run_id = 'bad'",
        "update remit_runs set progress = '[' where id = 'bad'",
    ],
)
def test_a_run_that_fails_verification_is_never_archived(driver, command, folder, statement):
    driver.run("A1", id="bad")
    driver.run("A4", id="good")
    sql(driver, statement)

    result = command()

    assert (result.code, "Left bad: it fails verification" in result.out) == (1, True)
    assert [one.name for one in folder.glob("*.json")] == ["good.remit.json"]
    assert {finding.run for finding in findings(driver)} == {"bad"}


def test_a_tree_that_lost_its_last_try_is_never_archived(driver, move):
    driver.retry(failed(driver).id)
    checkpoints.add_due(driver.deps.ledger)
    delete_tree(driver, "r@2")
    sql(driver, "update remit_runs set retried_as = null")
    sql(driver, "delete from remit_incidents")
    assert "run r@2: the run was deleted" in reasons(move())["r"]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("update remit_archived_runs set run_id = 'victim', tree_id = 'victim'", "marker is not signed"),
        (
            "insert into remit_archived_runs select 'victim', 'w', 'victim', body, signature from remit_archived_runs",
            "marker is not signed",
        ),
        ("insert into remit_archived_runs values ('victim', 'w', 'victim', '{', '')", "marker is not signed"),
        ("insert into remit_archived_runs values ('victim', 'w', 'old', '{', '')", "the run was deleted"),
    ],
)
def test_a_forged_marker_hides_no_deleted_run(driver, move, statement, words):
    driver.run("A1", id="old")
    driver.run("A2", 400, id="victim")
    move()
    delete_tree(driver, "victim")
    sql(driver, statement)
    assert any(finding.run == "victim" and words in finding.problem for finding in findings(driver))


def test_a_deleted_marker_is_found(driver, move):
    driver.run(id="old")
    move()
    sql(driver, "delete from remit_archived_runs")
    assert list(map(str, findings(driver))) == ["run old: the run was deleted: checkpoint 1 names it"]


def test_a_true_marker_from_before_a_recovery_hides_nothing_since(driver, move, tmp_path):
    waiting = driver.run("A2", 400, id="r")
    backups.back_up(driver.shop.root, tmp_path / "backup")
    driver.decide(waiting, "approve")
    driver.run("A4", id="later")
    move()
    marker = driver.read(archived.get, "r")

    assert backups.recover(driver.shop.root, tmp_path / "backup", OLGA).lost_runs == 1
    driver.reopen()
    assert driver.read(home.may_have_had, "later")
    with driver.deps.ledger.writing() as db:
        archived.rows.add(db, marker)
    assert "and yet the ledger has a run" in findings(driver)[0].problem
    for more in range(marker.summary.length):
        driver.amend("r", amount=401 + more)
    checkpoints.add_due(driver.deps.ledger)
    delete_tree(driver, "r")
    with driver.deps.ledger.writing() as db:
        archived.rows.add(db, marker)
    assert "its archive has not" in findings(driver)[0].problem


def test_a_backup_keeps_what_archived_runs_left(driver, move, tmp_path):
    driver.run(id="old")
    move()
    backups.back_up(driver.shop.root, tmp_path / "backup")
    assert backups.recover(driver.shop.root, tmp_path / "backup", OLGA).lost_runs == 0
    driver.reopen()
    with pytest.raises(IdTaken):
        driver.start(id="old")
    assert findings(driver) == []


def test_runs_that_a_recovery_brought_back_go_to_the_same_files(driver, move, remit, tmp_path):
    driver.run(id="old")
    backups.back_up(driver.shop.root, tmp_path / "backup")
    move()
    backups.recover(driver.shop.root, tmp_path / "backup", OLGA)
    driver.reopen()
    assert (driver.show("old").state, move().runs, findings(driver)) == ("completed", 1, [])
    for result in (remit("show", "old"), remit("audit", "export", "old")):
        assert (result.code, "old.remit.json" in result.err) == (2, True)


def test_after_a_crash_nothing_is_lost_and_running_it_again_finishes(driver, move, folder, monkeypatch):
    monkeypatch.setattr(archiving, "BATCH", 1)
    for order in ("A1", "A4"):
        driver.run(order, id=order)
    delete = rows_of_trees.delete

    def dying(db, tops):
        delete(db, tops)
        if tops == ["A4"]:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rows_of_trees, "delete", dying)
        move()
    written = archive_files.file_of(folder, "A4").stat().st_ino
    assert ([run.id for run in driver.read(runs.newest)], findings(driver)) == (["A4"], [])

    assert (move().runs, archive_files.file_of(folder, "A4").stat().st_ino, findings(driver)) == (1, written, [])


def test_another_file_is_never_replaced(driver, command, folder):
    driver.run(id="r")
    folder.mkdir(parents=True)
    (folder / "r.remit.json").write_text("mine")
    result = command()
    assert (result.code, "exists and differs" in result.out, (folder / "r.remit.json").read_text()) == (1, True, "mine")
    assert driver.show("r").state == "completed"


def test_a_run_that_changes_while_its_file_is_written_stays(driver, move, monkeypatch):
    mark_email(driver.shop, "to")
    close(driver, failed(driver, "retried"))
    driver.run(id="erased")
    store = archive_files.store

    def meanwhile(file, content):
        driver.retry("retried") if "retried" in file.name else erase(driver.deps, "erased", OLGA)
        return store(file, content)

    monkeypatch.setattr(archive_files, "store", meanwhile)
    done = move()
    assert (done.runs, "ended later" in reasons(done)["retried"], "grew" in reasons(done)["erased"]) == (0, True, True)
    assert findings(driver) == []


def test_two_at_once_and_starts_of_the_same_ids_leave_each_run_once(driver, move, monkeypatch):
    monkeypatch.setattr(archiving, "BATCH", 1)
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    orders, done = ["A1", "A4", "A5"], []
    for order in orders:
        driver.run(order, 10, id=order)
    threads = [threading.Thread(target=lambda: done.append(move())) for _ in range(2)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        for order in orders:
            try:
                driver.start(order, 10, id=order)
            except RemitError as error:
                assert "archived" in error.message
        time.sleep(0.01)

    assert (sum(one.runs for one in done), [one.left for one in done]) == (3, [[], []])
    assert (driver.read(runs.newest), findings(driver)) == ([], [])


@pytest.mark.parametrize("is_erased_first", [False, True])
def test_an_erasure_leaves_no_marked_value_in_the_ledger(driver, move, remit, folder, is_erased_first):
    mark_email(driver.shop, "to")
    driver.run(id="r")
    if is_erased_first:
        erase(driver.deps, "r", OLGA)
    move()

    result = remit("audit", "erase", "r", "--as", "olga")

    file = folder / "r.remit.json"
    assert (result.code, str(file) in result.err, "a1@example.com" in everything(driver)) == (0, True, False)
    assert ("a1@example.com" in file.read_text(), remit("audit", "verify", file).code) == (not is_erased_first, 0)
    assert json.loads(sql(driver, "select args from remit_archived_calls where tool = 'issue_refund'")[0][0])["amount"]
    assert findings(driver) == []


def test_runs_under_an_earlier_key_need_that_key(driver, remit, command, folder):
    driver.run()
    old = remit("audit", "key").out.strip()
    driver.deps.ledger.signer.path.unlink()
    new = remit("audit", "key", "--replace", "--as", "olga").out.strip()
    both = ("--public-key", old, "--public-key", new)

    assert (command().code, command("--public-key", old).code) == (1, 0)
    assert (remit("audit", "verify", *both).code, remit("audit", "verify", folder, *both).code) == (0, 0)


def test_bad_dates_and_folders_get_clear_errors(driver, remit, command, folder):
    assert command().code == 0
    driver.run(id="r")
    assert "holds no archived runs" in remit("audit", "verify", folder).err
    for date, words in [("last week", "not a date"), ("2025-02-30", "not a date")]:
        result = command(before=date)
        assert (result.code, words in result.err) == (2, True)
    (folder / "loop").symlink_to("loop")
    for to in (folder / "loop", folder / ".gitignore", folder / ".gitignore/below"):
        result = remit("archive", "--before", "2020-01-01", "--to", to)
        assert (result.code, "can't be archived to" in result.err) == (2, True)
    assert (command(before="0001-01-01").code, driver.show("r").state) == (0, "completed")


def test_a_date_to_come_takes_all_and_ids_that_differ_in_case_get_names_that_differ_otherwise(driver, command, folder):
    driver.run("A1", id="one")
    driver.run("A4", id="One")
    assert command("--json", before="9999-12-31").json["runs"] == 2
    assert len({file.name.lower() for file in folder.glob("*.json")}) == 2
