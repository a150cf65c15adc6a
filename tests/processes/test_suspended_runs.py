"""An open run waits for the resume."""

import time

import pytest

from remit.ledger import suspensions
from remit.ledger.suspensions import Suspension

HOLD = "Ask desk to sign off."


def suspend(driver, scope):
    with driver.deps.ledger.writing() as db:
        suspensions.add_new(db, Suspension(scope=scope, by="olga", reason="a drill", at=time.time()))


def resume(driver, scope):
    with driver.deps.ledger.writing() as db:
        suspensions.lift(db, scope, time.time())


def held(driver, scope):
    waiting = driver.run(spec="top", inputs={})
    suspend(driver, scope)
    return driver.decide(waiting, "answer", "lea")


@pytest.mark.parametrize("scope", ["spec top", "spec one", "tool pay", "everything"])
def test_it_waits_and_then_goes_on(scope, bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("top", "Grant.", HOLD, "Run [One](one.spec).", "Tell.", Failure=["Any other failure: undo."])
    waiting = held(driver, scope)
    driver.skip(1000)

    waiting = driver.advance(waiting.id)
    assert (waiting.needs_person, waiting.waiting, bank.log) == (True, (), ["grant A"])
    assert waiting.suspended == f"{scope} was suspended by olga: a drill"

    resume(driver, scope)
    assert not driver.show(waiting.id).needs_person
    assert (driver.advance(waiting.id).exit, bank.log) == ("complete", ["grant A", "pay A 100", "tell Dec"])


@pytest.mark.parametrize("step", ["Pay.", "Run [One](one.spec)."])
def test_a_spec_that_says_stop_ends_with_its_children(step, bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("top", HOLD, step, Failure=["Suspended: stop."])
    assert (held(driver, "spec top").state, bank.log) == ("failed", [])


def test_its_deadline_still_counts(bank, driver):
    bank.spec("top", HOLD, "Pay.", Limits=["Finish within 1 hour."])
    waiting = held(driver, "spec top")
    driver.skip(3601)
    assert driver.advance(waiting.id).exit == "timeout"


def test_an_undo_waits_too_and_a_cancel_ends_that(bank, driver):
    bank.spec("top", "Grant.", HOLD, "Pay.")
    waiting = held(driver, "spec top")
    driver.cancel(waiting.id, undo=True)
    assert (bool(driver.advance(waiting.id).suspended), bank.log) == (True, ["grant A"])

    driver.cancel(waiting.id)

    assert (driver.advance(waiting.id).exit, bank.log) == ("cancelled", ["grant A"])


def test_a_childs_time_runs_while_it_waits_to_enter(bank, driver):
    bank.spec("one", "Pay.", Limits=["Finish within 1 hour."])
    bank.spec("top", HOLD, "Run [One](one.spec).")
    waiting = held(driver, "spec one")
    driver.skip(7200)
    resume(driver, "spec one")
    assert (driver.advance(waiting.id).state, bank.log) == ("failed", [])
