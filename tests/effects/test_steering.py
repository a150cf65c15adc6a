"""A cancel, an amend or a reset, at each point of a run."""

from itertools import count

import pytest

from remit import NotAllowed
from remit.runtime import engine
from remit.runtime.core.attempt import StaleAttempt
from tests.support.shop_project import call


def at_each_move(driver):
    """A new run for each number of moves short of a whole run, with its order and what it had written by then."""
    for made in count():
        order = f"B{made}"
        driver.shop.sql("insert into orders values (?, 'delivered', 100, 'b@example.com', '')", order)
        driver.shop.sql("delete from log")
        run = driver.start(order)
        if not all(driver.step(run) for _ in range(made)):
            assert driver.shop.log == ["refund 30", "email b@example.com"]
            return
        yield run, driver.shop.log


@pytest.mark.parametrize("undo", [False, True])
def test_no_effect_starts_after_a_cancel(driver, undo):
    for run, before in at_each_move(driver):
        driver.cancel(run, undo=undo)

        assert driver.advance(run).exit == "cancelled"
        assert driver.shop.log == before + ["void 30"] * (undo and bool(before))
        assert (driver.leases, driver.inbox) == ([], [])


def test_after_an_amend_nothing_is_sent_on_the_old_inputs_or_sent_again(driver):
    for run, before in at_each_move(driver):
        driver.amend(run, amount=40)

        completed = driver.advance(run).state == "completed"

        refunds = [what for what in driver.shop.log if what.startswith("refund")]
        assert (refunds, completed) == ((["refund 30"], False) if before else (["refund 40"], True))
        assert driver.leases == []


def test_a_reset_workflow_sends_nothing_until_a_person_has_looked(driver):
    for run, before in at_each_move(driver):
        straggler = driver.results[run].ticket
        driver.admit(run, "second")

        waiting = driver.advance(run)

        assert (waiting.waiting[0].text[:5], driver.shop.log, driver.leases) == ("Reset", before, [])
        with pytest.raises(StaleAttempt):
            engine.perform(driver.deps, straggler, "first")
        assert driver.decide(waiting, "retry").state == "completed"
        assert driver.shop.log == ["refund 30", "email b@example.com"]


@pytest.mark.parametrize("steer", ["cancel", "amend", "reset"])
def test_an_idempotent_call_is_not_resent_once_its_run_is_overtaken(driver, steer):
    driver.shop.fault("add_tag", "fail before")
    run = driver.advance(driver.start(script=[call("add_tag", order_id="A1", tag="vip")]), to="reconcile").id
    if steer == "cancel":
        driver.cancel(run)
    elif steer == "amend":
        driver.amend(run, order_id="A2")
    else:
        driver.admit(run, "second")

    assert ([request.kind for request in driver.advance(run).waiting], driver.shop.log) == (["unknown-outcome"], [])


def test_a_cancel_ends_a_run_whose_outcome_is_unknown_and_the_receipt_is_still_kept(driver):
    driver.shop.fault("issue_refund", "hang before")
    run = driver.run()
    driver.cancel(run.id)
    assert (driver.advance(run.id).exit, driver.leases, len(driver.inbox)) == (
        "cancelled",
        ["order:A1", "refund_summary"],
        1,
    )

    driver.release(run.id)

    assert (driver.show(run.id).actions[0].outcome, driver.leases, driver.inbox) == ("committed", [], [])


def test_an_amend_does_not_repeat_an_effect_whose_receipt_came_after_an_absence(driver):
    driver.shop.fault("send_email", "hang before")
    run = driver.run()
    driver.lose_worker()
    run = driver.decide(run, "did-not-happen", to="gate")
    driver.release(run.id)

    driver.amend(run.id, amount=30.001)

    assert driver.decide(driver.advance(run.id), "keep", "sue").state == "completed"
    assert driver.shop.log.count("email a1@example.com") == 1


def test_a_cancel_voids_an_open_approval(driver):
    run = driver.run("A2", 400)
    driver.cancel(run.id)

    with pytest.raises(NotAllowed, match="void"):
        driver.decide(run, "approve")
    assert (driver.advance(run.id).exit, driver.shop.log, driver.inbox) == ("cancelled", [], [])


@pytest.mark.parametrize("approved", [False, True])
def test_an_amend_needs_a_new_approval(driver, approved):
    run = driver.run("A2", 400)
    if approved:
        driver.decide(run, "approve", to="dispatch")
    driver.amend(run.id, amount=500)

    run = driver.advance(run.id)

    assert ([request.args["amount"] for request in run.waiting], driver.shop.log, driver.leases) == ([500], [], [])
    assert (driver.decide(run, "approve").state, driver.shop.refunds) == ("completed", [500])
