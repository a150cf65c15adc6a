"""A timer is one sleep, and ends on time."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from remit.model.decisions import Call

HOUR = 3600
HOURS = ["hours: number, default 8"]


def asleep(driver, run_id):
    """For how long its next sleep is."""
    return driver.go_on(run_id, lambda move: move.wait > 0).wait


@pytest.mark.parametrize(
    "step",
    [
        "Wait 8 hours.",
        "Wait for 7 hours and 60 minutes.",
        "Wait `inputs.hours` hours.",
        "Wait until `now + duration('8h')`.",
    ],
)
def test_it_sleeps_once_and_a_wake_does_not_end_it(step, bank, driver):
    bank.spec("top", step, "Pay.", inputs=HOURS)
    run = driver.start(spec="top", inputs={})
    assert asleep(driver, run) == pytest.approx(8 * HOUR, abs=5)
    driver.skip(HOUR)
    assert (asleep(driver, run), bank.log) == (pytest.approx(7 * HOUR, abs=5), [])
    assert (driver.advance(run).exit, bank.log) == ("complete", ["pay A 100"])


@pytest.mark.parametrize(
    "step", ["Wait until `inputs.ends_at`.", "Wait until `now >= inputs.ends_at`, at most 2 days."]
)
def test_a_wait_for_a_moment_sleeps_until_then(step, bank, driver):
    bank.spec("top", step, inputs=["ends_at: time"])
    run = driver.start(spec="top", inputs={"ends_at": (datetime.now(UTC) + timedelta(hours=30)).isoformat()})
    assert asleep(driver, run) == pytest.approx(30 * HOUR, abs=5)


def test_a_moment_that_is_past_does_not_wait(bank, driver):
    bank.spec("top", "Wait until `inputs.ends_at`.", inputs=["ends_at: date"])
    run = driver.start(spec="top", inputs={"ends_at": "2020-01-01"})
    assert driver.go_on(run, lambda move: move.wait > 0) is None


def test_a_moment_from_a_fact_moves_with_it_and_outlasts_its_loss(bank, driver):
    bank.spec("top", "Wait until `due[0]`.")
    bank.set("due", (datetime.now(UTC) + timedelta(hours=1)).isoformat())
    run = driver.start(spec="top", inputs={})
    asleep(driver, run)
    bank.set("due", (datetime.now(UTC) + timedelta(hours=3)).isoformat())
    assert asleep(driver, run) == pytest.approx(3 * HOUR, abs=5)
    bank.set("due")
    assert asleep(driver, run) == pytest.approx(3 * HOUR, abs=5)


@pytest.mark.parametrize("hours", [-1, 10**9])
def test_a_length_that_makes_no_sense_fails_the_step(hours, bank, driver):
    bank.spec("top", "Wait `inputs.hours` hours.", "Pay.", inputs=HOURS)
    run = driver.run(spec="top", inputs={"hours": hours})
    assert (run.handoff.cause, bank.log) == ("failed step", [])


@pytest.mark.parametrize(("limits", "exit"), [([], "complete"), (["Finish within 1 day."], "timeout")])
def test_only_a_stated_deadline_cuts_it_short(limits, exit, bank, driver):
    bank.spec("top", "Wait 90 days.", Limits=limits)
    assert driver.run(spec="top", inputs={}).exit == exit


def test_an_amended_length_counts_from_the_start(bank, driver):
    bank.spec("top", "Grant.", "Wait `inputs.hours` hours.", inputs=HOURS)
    run = driver.start(spec="top", inputs={})
    asleep(driver, run)
    driver.skip(HOUR)
    driver.amend(run, hours=3)
    assert asleep(driver, run) == pytest.approx(2 * HOUR, abs=5)


def test_it_starts_again_after_an_earlier_step_has_a_new_effect(bank, driver):
    bank.spec("top", "If `inputs.amount < 50`, tell.", "Wait 8 hours.")
    run = driver.start(spec="top", inputs={})
    asleep(driver, run)
    driver.skip(HOUR)
    driver.amend(run, amount=5)
    assert (asleep(driver, run), bank.log) == (pytest.approx(8 * HOUR, abs=5), ["tell Dec"])


def test_an_agent_cannot_make_the_call_that_lies_behind_it(bank, driver):
    bank.spec("top", "Grant.", "Wait 8 hours.", "Pay.")
    run = driver.start(spec="top", inputs={}, script=[Call(tool="pay", args={"account": "A", "amount": 100})])
    asleep(driver, run)
    assert bank.log == []


PACED = ["Tool failure: retry every 30 seconds for 1 hour, then escalate to desk."]


def test_a_paced_retry_goes_on_for_as_long_as_it_says(bank, driver):
    bank.spec("top", "Pay.", Failure=PACED)
    bank.set("refused", "pay A 100")
    began, run = time.time(), driver.run(spec="top", inputs={})
    assert time.time() - began == pytest.approx(HOUR, abs=60)
    assert (run.waiting[0].role, len(driver.operations(run.id))) == ("desk", pytest.approx(121, abs=3))


def test_a_wake_does_not_hurry_a_paced_retry(bank, driver):
    bank.spec("top", "Pay.", Failure=PACED)
    bank.set("refused", "pay A 100")
    run = driver.start(spec="top", inputs={})
    asleep(driver, run)
    bank.set("refused")
    assert (asleep(driver, run), bank.log) == (pytest.approx(30, abs=5), [])
    assert (driver.advance(run).exit, bank.log) == ("complete", ["pay A 100"])
