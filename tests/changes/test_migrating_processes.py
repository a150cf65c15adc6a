"""Timers, choices, clean-up and the organisation's rules, under a deploy."""

from remit.ledger import runs
from remit.reports.stranding import survey
from remit.runtime.commands.migrating import Migration
from tests.changes.test_migrating import ASK, refused
from tests.support.driver import person

REVOKE = {"Whatever happens": ["Revoke."]}


def reasons(driver):
    return [reason.text for run in survey(driver.deps).stranded for reason in run.reasons]


def test_a_timer_keeps_its_start(bank, driver):
    bank.spec("top", "Wait 8 hours.", "Pay.")
    run = driver.advance(driver.start(spec="top", inputs={}), to="plan")
    driver.step(run.id)
    began, _ = driver.read(runs.get, run.id).progress.place.timers[1]
    driver.skip(3600)
    bank.spec("top", "Wait 2 hours.", "Tell.")

    Migration(driver.reopen(), "top", person("otto")).move(run.id)
    for _ in range(2):  # the first only catches up with the ledger
        driver.step(run.id)

    assert driver.read(runs.get, run.id).progress.place.timers[1] == (began, began + 7200)
    assert (driver.advance(run.id).exit, bank.log) == ("complete", ["tell Dec"])


def test_a_clean_up_that_is_owed_may_only_follow_its_tool(bank, driver):
    bank.spec("one", "Revoke.")
    lists = {"Whatever happens": ["Run [One](one.spec)."]}
    bank.spec("top", "Grant.", ASK, **lists)
    run = bank.run()
    bank.spec("top", "Grant.", ASK)
    refused(bank, run, "drops or changes its clean-up")
    bank.spec("top", "Grant.", ASK, rules=["Must ask finance before they call `revoke`."], **lists)
    refused(bank, run, "drops or changes its clean-up")
    bank.spec("top", "Grant.", ASK, **lists)
    bank.spec("one", "Tell.")
    refused(bank, run, "drops or changes its clean-up")
    bank.spec("one", "Revoke.")
    bank.edit(
        "remit.yaml",
        "revoke, with: {account: inputs.account",
        "revoke, with: {why: inputs.memo, account: inputs.account",
    )
    bank.deploy("tools.py", "def revoke(account: str)", "def revoke(account: str, why: str)")
    assert reasons(driver) == ["in `one`, not yet started, `revoke`, for step 1: `why` is missing"]

    bank.migrate(run)
    driver.cancel(run.id)

    assert (reasons(driver), driver.advance(run.id).id, bank.log) == ([], run.id, ["grant A", "revoke A"])


def test_a_clean_up_that_is_added_is_owed(bank, driver):
    bank.spec("top", "Grant.", ASK)
    run = bank.run()
    bank.spec("top", "Grant.", ASK, **REVOKE)
    bank.migrate(run)
    driver.cancel(run.id)
    driver.advance(run.id)
    assert bank.log == ["grant A", "revoke A"]


def test_a_clean_up_that_has_begun_is_left_alone(bank, driver):
    asked = ["Must ask finance before they call `revoke`."]
    bank.spec("top", "Grant.", rules=asked, **REVOKE)
    run = bank.run()
    bank.spec("top", "Grant.", "Pay.", rules=asked, **REVOKE)
    refused(bank, run, "its clean-up has begun")


def test_a_branch_that_was_not_taken_strands_nothing_and_stays_untaken(bank, driver):
    bank.spec("top", "If `size(due) == 0`, ask desk to check.", "Otherwise, pay.")
    run = bank.run()
    bank.deploy("tools.py", "def pay(account: str, amount: float)", "def pay(account: str, amount: int | None, x: str)")
    assert reasons(driver) == []
    bank.edit("tools.py", ", x: str)", ")")
    bank.spec("top", "If `size(due) == 0`, ask desk to check.", "Otherwise, grant.", "Tell.")

    assert (driver.decide(bank.migrate(run), "approve", "lea").exit, bank.log) == ("complete", ["tell Dec"])


def test_the_organisations_rules_are_checked_and_still_bind(bank, driver):
    bank.set("company.spec", "# Ours", "Permissions:", "- Must ask finance before they call `pay`.")
    bank.edit("remit.yaml", "roles:", "rules: company.spec\nroles:")
    bank.spec("top", ASK, "Pay.")
    run = bank.run()
    bank.deploy("remit.yaml", "finance: [ana, bo]", "finance: [sam]")
    assert "nobody could approve `pay`" in reasons(driver)[0]
    bank.edit("remit.yaml", "finance: [sam]", "finance: [ana]")
    bank.spec("top", ASK, "Pay.", "Tell.")

    run = driver.decide(bank.migrate(run), "approve", "lea")

    assert (driver.decide(run, "approve").exit, bank.log) == ("complete", ["pay A 100", "tell Dec"])
