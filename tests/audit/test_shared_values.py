"""A tree of runs stores each large value once, and can still be verified, exported, redacted and erased."""

import json

import pytest

from remit.audit import erase, export_run, verify_export, verify_ledger
from remit.audit.exports import Export
from remit.ledger import record
from tests.support import payroll
from tests.support.audited import everything, findings, sql
from tests.support.driver import person

pytestmark = pytest.mark.postgres

READS_INPUT = "May not call `pay` when `size(inputs.lines) > 1000`."
READS_FACT = "May not call `pay` when `size(statement) > 1000`."
READS_HISTORY = "May not call `pay` when `history.exists(c, c.args.account == args.account)`."


def paid(driver, count, **options):
    run = payroll.finish(driver, payroll.start(driver, count, **options))
    assert run.state == "completed"
    return run.id


def verified(driver, export):
    return verify_export(Export(**export), [driver.deps.ledger.signer.public_key])


@pytest.mark.parametrize(
    "project",
    [
        {"rule": READS_INPUT},
        {"rule": READS_INPUT, "sensitive": "note"},
        {"rule": READS_FACT},
        {"premise": "- Listed: `size(sheet) > 0`", "sensitive": "note"},
        {"rule": READS_HISTORY},
    ],
)
def test_each_further_item_adds_about_as_much_as_the_first(project, driver):
    payroll.write(driver.shop, **project)

    few, many = (payroll.record_bytes(driver, paid(driver, count)) for count in (10, 50))

    assert many[0] < 7.5 * few[0] and many[1] < 7.5 * few[1]
    audit = verify_ledger(driver.deps.ledger)
    assert (audit.findings, audit.recomputed) == ([], 60)


def test_a_childs_export_has_its_own_grounds_and_nothing_of_its_siblings(driver):
    payroll.write(driver.shop, rule=READS_INPUT, sensitive="note")
    run = paid(driver, 3)

    export = export_run(driver.deps.ledger, f"{run}~1.2", redact=False)

    audit = verified(driver, export)
    assert (audit.findings, audit.runs, audit.recomputed) == ([], 1, 1)
    assert [f"for acct{number}." in json.dumps(export) for number in range(3)] == [False, True, False]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("update remit_pieces set text = replace(text, 'acct2', 'acct7') where text like '%memo 1 %'", "was changed"),
        ("delete from remit_pieces where text like '%memo 1 %'", "no erasure is recorded"),
    ],
)
@pytest.mark.parametrize("rule", [READS_INPUT, READS_FACT])
def test_tampering_with_a_shared_value_is_found_in_each_run_that_rests_on_it(rule, change, words, driver):
    payroll.write(driver.shop, rule=rule)
    run = paid(driver, 20)

    sql(driver, change)

    assert {one.run for one in findings(driver) if words in one.problem} == {
        run,
        *(f"{run}~1.{item}" for item in range(1, 21)),
    }
    assert not verified(driver, export_run(driver.deps.ledger, f"{run}~1.5")).ok


@pytest.mark.parametrize(("sensitive", "secret"), [("statement", "memo 7 memo 7"), ("note", "for acct7.")])
def test_a_shared_value_is_redacted_and_erased_for_the_whole_tree(sensitive, secret, driver):
    payroll.write(driver.shop, rule=READS_FACT if sensitive == "statement" else READS_HISTORY, sensitive=sensitive)
    run, ledger = paid(driver, 18), driver.deps.ledger
    assert secret in json.dumps(export_run(ledger, run, redact=False))

    redacted = [export_run(ledger, one) for one in (run, f"{run}~1.18")]
    erase(driver.deps, run, person("olga"))
    erased = [export_run(ledger, one, redact=False) for one in (run, f"{run}~1.18")]

    assert secret not in json.dumps([redacted, erased]) + everything(driver)
    assert [verified(driver, export).findings for export in (*redacted, *erased)] == [[]] * 4
    assert findings(driver) == []
    assert "[erased]" in json.dumps(driver.entries(f"{run}~1.18", "decision")[0]["grounds"][1])


def test_values_that_an_earlier_release_stored_under_each_run_are_read_and_erased(driver):
    payroll.write(driver.shop, sensitive="note")
    run = paid(driver, 2)
    child = f"{run}~1.2"
    before = driver.read(record.entries, child)
    sql(driver, "update remit_pieces set run_id = :child where text like '%for acct1.%'", child=child)
    copy = "insert into remit_pieces (run_id, digest, salt, text) select :run, digest, salt, text from remit_pieces"
    sql(driver, f"{copy} where run_id = :child", run=run, child=child)
    assert (driver.read(record.entries, child), findings(driver)) == (before, [])

    erase(driver.deps, run, person("olga"))

    assert ("for acct1." in everything(driver), findings(driver)) == (False, [])
