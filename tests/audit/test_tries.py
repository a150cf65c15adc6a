"""A run and its later tries are verified, exported and erased together."""

import json

import pytest

from remit.audit import erase, export_run, verify_export
from remit.audit.exports import Export
from remit.errors import NotAllowed, UsageError
from remit.model.decisions import Done
from tests.support.audited import everything, findings, rewrite, sql
from tests.support.driver import person
from tests.support.payroll_project import Bank
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

SECRET = "Kowalczyk has the key"
FAILS = ["Any other failure: fail.", "Tool failure: fail."]


@pytest.fixture
def bank(shop_files):
    bank = Bank(shop_files.root)
    bank.spec("one", "Grant.")
    bank.spec("top", "Run [One](one.spec).", "Tell.", "Ask desk to sign off.", Failure=FAILS)
    return bank


def mark(driver):
    driver.shop.change("tools.py", '@effect(changes=["log"])\ndef tell', '@effect(sensitive=["text"])\ndef tell')
    driver.reopen()


def fail(bank, driver):
    bank.set("refused", f"tell {SECRET}")
    failed = driver.run(spec="top", inputs={"memo": SECRET}, id="r")
    assert failed.state == "failed"
    bank.set("refused")


def verified(driver, run_id, **options):
    export = export_run(driver.deps.ledger, run_id, **options)
    assert verify_export(Export(**export), [driver.deps.ledger.signer.public_key]).findings == []
    return export


def test_an_effect_that_a_later_try_undid_verifies_in_the_ledger_and_in_exports(bank, driver):
    fail(bank, driver)
    driver.cancel(driver.retry("r").id, undo=True)
    driver.advance("r@2")

    assert (driver.operations("r~1")[0].outcome, findings(driver)) == ("undone", [])
    assert [run["id"] for run in verified(driver, "r")["runs"]] == ["r", "r~1"]
    assert [run["id"] for run in verified(driver, "r@2")["runs"]] == ["r", "r~1", "r@2"]

    sql(driver, "update remit_operations set outcome = 'committed' where run_id = 'r~1'")
    assert [(one.run, "`outcome`" in one.problem) for one in findings(driver)] == [("r~1", True)]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("update remit_runs set retried_as = null", "`retried_as` disagrees"),
        ("update remit_runs set earlier_tries = '[]'", "`earlier_tries` disagrees"),
        ("delete from TABLE where RUN = 'r@2'", "its other try, r@2, was deleted"),
        ("delete from TABLE where RUN in ('r', 'r~1')", "its other try, r, was deleted"),
    ],
)
def test_a_try_that_was_cut_off_from_the_others_is_found(change, words, bank, driver):
    fail(bank, driver)
    driver.retry("r")

    for table in ("runs", "entries", "pieces", "operations", "requests", "turns", "new_heads"):
        sql(driver, change.replace("TABLE", f"remit_{table}").replace("RUN", "id" if table == "runs" else "run_id"))

    assert any(words in one.problem for one in findings(driver))


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        ("kept", {"operation": "made up"}, "never made"),
        ("kept", {"of_run": "another"}, "no try of its own"),
        (
            "proposal",
            {"proposal": {"kind": "call", "tool": "pay", "args": {"account": "B", "amount": 1}}},
            "not the call",
        ),
    ],
)
def test_an_effect_that_is_kept_must_be_the_very_call_that_was_made(kind, change, words, bank, driver):
    bank.set("refused", "tell b")
    bank.spec("top", "Say hello.", Failure=FAILS)
    script = [call("pay", account="A", amount=1), call("tell", text="b"), Done()]
    driver.run(spec="top", inputs={}, id="r", script=script)
    bank.set("refused")
    assert (driver.retry("r").exit, findings(driver)) == ("complete", [])

    def forge(events):
        kept = next(at for at, (name, _) in enumerate(events) if name == "kept")
        next(body for name, body in events[kept::-1] if name == kind).update(change)

    rewrite(driver, "r@2", forge, sign=True)

    assert any(words in one.problem for one in findings(driver))


@pytest.mark.parametrize("named", ["r", "r@2"])
def test_erasing_one_try_erases_them_all(named, bank, driver):
    mark(driver)
    fail(bank, driver)
    waiting = driver.retry("r")
    with pytest.raises(NotAllowed, match="`r@2` has not ended"):
        erase(driver.deps, named, person("olga"))
    driver.decide(waiting, "answer", "lea")
    assert SECRET not in json.dumps([verified(driver, "r"), verified(driver, "r@2")])
    (bank.root / "log").unlink()

    assert erase(driver.deps, named, person("olga")).runs == 3

    assert (SECRET in everything(driver), findings(driver)) == (False, [])
    assert "erased" in json.dumps([verified(driver, "r"), verified(driver, "r@2")])


def test_a_run_that_was_erased_cannot_be_retried(bank, driver):
    mark(driver)
    fail(bank, driver)
    erase(driver.deps, "r", person("olga"))

    with pytest.raises(NotAllowed, match="was erased"):
        driver.retry("r")


def test_a_try_from_before_the_marks_is_left_out_of_a_redacted_export_and_named_by_an_erasure(bank, driver):
    fail(bank, driver)
    mark(driver)
    driver.decide(driver.retry("r"), "answer", "lea")

    assert SECRET not in json.dumps(verified(driver, "r@2"))
    with pytest.raises(UsageError, match="nothing of it can be erased"):
        erase(driver.deps, "r", person("olga"))
    assert (erase(driver.deps, "r@2", person("olga")).unsealed, findings(driver)) == (["r"], [])
