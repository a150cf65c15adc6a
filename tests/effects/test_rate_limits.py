"""A service that asks for a pause gets it, and then the work goes on."""

import time

import pytest

from remit.audit import verify_ledger
from remit.model.calls import MOST_WAITS
from tests.support.shop_project import call, until

pytestmark = pytest.mark.postgres


def waiting(driver, run):
    """Makes moves until one is the pause."""
    while (move := driver.step(run)).summary != "Waiting, as a service asked":
        driver.skip(move.wait)
    return move


@pytest.mark.parametrize("tool", ["get_order", "issue_refund", "send_email"])
def test_nothing_is_tried_until_the_time_is_up_however_often_the_run_is_woken(driver, tool):
    driver.shop.fault(tool, "busy 600", "refuse")
    run = driver.start()
    assert waiting(driver, run).wait == 600

    driver.skip(590)
    driver.reopen()
    assert [round(driver.step(run).wait, -1) for _ in range(3)] == [10] * 3
    assert (len(driver.shop.sql("delete from faults returning kind")), driver.leases) == (1, [])

    assert (driver.advance(run).verification, driver.shop.refunds) == ("verified", [30])
    assert (verify_ledger(driver.deps.ledger).findings, driver.incidents) == ([], [])


def test_an_effect_is_gated_again_after_the_wait(driver):
    driver.shop.fault("issue_refund", "busy 600")
    run = driver.start()
    waiting(driver, run)
    driver.shop.sql("update orders set status = 'lost'")
    assert (driver.advance(run).exit, driver.shop.log) == ("conflict", [])


def test_it_is_the_same_operation_under_the_same_approval_and_is_counted_once(driver):
    driver.shop.limit("At most 1 call of issue_refund.")
    driver.shop.fault("issue_refund", "busy 600", "busy 600")
    run = driver.decide(driver.run("A2", 400), "approve")
    intents = [(intent["operation"], intent["attempt"]) for intent in driver.entries(run.id, "intent")][:3]
    assert (run.verification, intents) == ("verified", [(intents[0][0], attempt) for attempt in (1, 2, 3)])


@pytest.mark.parametrize("faults", [["busy 1"] * (MOST_WAITS + 1), ["busy 90000"]])
@pytest.mark.parametrize(("tool", "cause"), [("get_order", "unmet precondition"), ("issue_refund", "tool failure")])
def test_a_service_that_asks_too_often_or_for_too_long_has_failed(driver, tool, cause, faults):
    driver.shop.fault(tool, *faults)
    run = driver.run()
    assert (run.state, run.handoff.cause, driver.shop.log) == ("failed", cause, [])
    assert verify_ledger(driver.deps.ledger).findings == []


def test_a_cancel_ends_the_wait(driver):
    driver.shop.fault("issue_refund", "busy 600")
    run = driver.start()
    waiting(driver, run)
    driver.cancel(run)
    assert (driver.step(run).do, driver.advance(run).exit, driver.shop.log) == ("finish", "cancelled", [])


def test_a_lookup_and_an_undo_wait_too(driver):
    driver.shop.respond("Tool failure: undo.")
    driver.shop.fault("issue_refund", "fail after")
    driver.shop.fault("find_refund", "busy 600")
    driver.shop.fault("send_email", "refuse")
    driver.shop.fault("void_refund", "busy 300")
    run = driver.start()
    assert waiting(driver, run).wait == 600
    driver.skip(600)
    assert waiting(driver, run).wait == 300
    assert (driver.advance(run).state, driver.shop.log) == ("failed", ["refund 30", "void 30"])
    assert verify_ledger(driver.deps.ledger).findings == []


def test_a_refused_resend_does_not_prove_that_the_first_attempt_failed(driver):
    driver.shop.fault("add_tag", "fail after", "busy 30")
    run = driver.start(script=[call("add_tag", order_id="A1", tag="x")])
    assert waiting(driver, run).do == "reconcile"
    assert [operation.outcome for operation in driver.operations(run)] == ["unknown"]


@pytest.mark.parametrize(("seconds", "log"), [(600, ["tag x"]), (90_000, [])])
def test_an_unknown_outcome_is_resent_after_the_wait_or_else_put_to_a_person(driver, seconds, log):
    driver.shop.fault("add_tag", f"down {seconds}")
    began = time.time()
    run = driver.run(script=[call("add_tag", order_id="A1", tag="x")])
    assert (driver.shop.log, time.time() - began > 600) == (log, bool(log))
    assert (run.waiting[0].kind == "unknown-outcome") == (not log)


async def test_the_wait_is_a_timer_that_outlives_its_worker(shop):
    shop.fault("issue_refund", "busy 2")
    run = await shop.start()
    await until(lambda: shop.entries(run, "absent"))
    await shop.stop_worker()
    await shop.start_worker()
    assert ((await shop.ended(run)).verification, shop.refunds) == ("verified", [30])
    history = await (await shop.workflow(run)).fetch_history()
    assert any(event.HasField("timer_started_event_attributes") for event in history.events)
