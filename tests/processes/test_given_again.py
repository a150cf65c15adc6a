"""A result that is given a second time."""

import pytest

from remit.audit.erasure import erase
from remit.errors import InvalidProject
from remit.ledger import runs
from remit.model.base import digest
from tests.support.driver import person

CHOOSE = "Ask desk to choose, giving how."
HOW = ["how: one of big, small"]


def test_it_cannot_contradict_the_work_that_was_kept(bank, driver):
    bank.spec("top", CHOOSE, "If the how is big, pay.", "Otherwise, grant.", "Ask desk to sign off.", Results=HOW)
    run = driver.decide(driver.run(spec="top", inputs={}), "answer", "lea", text="big")
    driver.amend(run.id, memo="Jan")
    stopped = driver.decide(driver.decide(driver.advance(run.id), "keep"), "answer", "lea", text="small")
    assert "was done for another `how`" in stopped.waiting[0].text
    agreed = driver.decide(driver.decide(stopped, "retry"), "answer", "lea", text="big")
    assert (driver.decide(agreed, "answer", "lea").exit, bank.log) == ("complete", ["pay A 100"])


def test_an_optional_one_that_is_left_out_keeps_the_first(bank, driver):
    bank.spec("top", CHOOSE, CHOOSE, goal="The how is big", Results=[f"{HOW[0]}, optional"])
    run = driver.decide(driver.run(spec="top", inputs={}), "answer", "lea", text="big")
    assert driver.decide(run, "approve", "lea").exit == "complete"


def test_a_clean_up_cannot_read_one_that_work_was_done_for(bank, driver):
    cleanup = ["If `has(results.how)`, unlock."]
    bank.spec("top", CHOOSE, CHOOSE, "Lock.", cleanup=cleanup, Results=HOW)
    bank.spec("other", CHOOSE, "Lock.", CHOOSE, cleanup=cleanup, Results=HOW)
    driver.start(spec="top", inputs={})
    with pytest.raises(InvalidProject) as refused:
        driver.start(spec="other", inputs={})
    assert [one.code for one in refused.value.diagnostics if one.severity == "error"] == ["bad-result"]


def test_a_kept_otherwise_goes_no_further_without_the_result_that_chose_it(bank, driver):
    rules, failure = ["Must ask finance before they call `tell`."], ["Failed step: continue."]
    steps = CHOOSE, "If the how is big, grant.", "Otherwise:\n   1. Pay.\n   2. Tell."
    bank.spec("top", *steps, rules=rules, Results=HOW, Failure=failure)
    run = driver.decide(driver.run(spec="top", inputs={}), "answer", "lea", text="small")
    driver.amend(run.id, memo="Jan")
    declined = driver.decide(driver.decide(driver.advance(run.id), "keep"), "reject", "lea")
    assert (declined.waiting, bank.log) == ((), ["pay A 100"])


def test_an_erasure_leaves_no_digest_of_one_that_kept_work_rests_on(bank, driver):
    marked = "  how: {read: listed, with: {name: results.how}, sensitive: true}\n  due:"
    (bank.root / "remit.yaml").write_text((bank.root / "remit.yaml").read_text().replace("  due:", marked))
    bank.spec("top", CHOOSE, "If `size(how) == 0`, pay.", "Ask desk to sign off.", Results=HOW)
    driver.reopen()
    run = driver.decide(driver.run(spec="top", inputs={}), "answer", "lea", text="big")
    driver.amend(run.id, memo="Jan")
    driver.decide(driver.advance(run.id), "keep")
    driver.cancel(run.id)
    driver.advance(run.id)
    assert digest("big") in driver.read(runs.get, run.id).progress.model_dump_json()
    erase(driver.deps, run.id, person("olga"))
    assert digest("big") not in driver.read(runs.get, run.id).progress.model_dump_json()
