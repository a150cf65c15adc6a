from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial

import pytest

from remit.gate import measured
from remit.ledger import meta
from remit.model.contract import Measure
from remit.runtime.core.usage import limits_left

pytestmark = pytest.mark.postgres

DAILY = "At most 100 amount in issue_refund per day, across all runs."


def race(driver, runs):
    """Each run on a thread of its own, as on many workers. Nobody's wait moves the others' clock."""

    def finish(run):
        while driver.step(run) is not None:
            pass
        return driver.show(run)

    for run in runs:
        driver.advance(run, to="gate")
    with ThreadPoolExecutor(len(runs)) as threads:
        return list(threads.map(finish, runs))


def orders(driver, count):
    for number in range(count):
        driver.shop.sql("insert into orders values (?, 'delivered', 100, 'b@example.com', '')", f"B{number}")
    return [f"B{number}" for number in range(count)]


def test_ten_runs_on_one_order_pay_once(driver):
    runs = race(driver, [driver.start() for _ in range(10)])

    assert sorted(run.exit for run in runs) == ["complete"] + ["conflict"] * 9
    assert (driver.shop.refunds, driver.leases) == ([30], [])


def test_a_lease_is_kept_while_an_outcome_is_unknown_and_waiting_for_it_has_a_deadline(driver):
    driver.shop.fault("issue_refund", "hang before")
    first = driver.run()

    second = driver.run()

    assert second.exit == "conflict"
    assert f"`order:A1` was still held by run {first.id}" in second.handoff.reason
    assert (driver.shop.log, driver.leases) == (["hanging"], ["order:A1", "refund_summary"])
    assert driver.run("A2").state == "completed"


def test_nothing_is_held_during_an_approval(driver):
    driver.shop.limit("At most 1 call of issue_refund per day, across all runs.")
    waiting = driver.run("A2", 400)

    assert (driver.leases, driver.run("A2", 30).state) == ([], "completed")
    assert (driver.decide(waiting, "approve").exit, driver.shop.refunds) == ("conflict", [30])


@pytest.mark.parametrize(
    ("limit", "count", "amount", "paid"),
    [("At most 4 calls of issue_refund per day, across all runs.", 10, 30, 4), (DAILY, 3, 40, 2)],
)
def test_runs_that_race_never_exceed_a_shared_limit(driver, limit, count, amount, paid):
    driver.shop.limit(limit)

    runs = race(driver, [driver.start(order, amount) for order in orders(driver, count)])

    assert driver.shop.refunds == [amount] * paid
    assert [run.handoff.cause for run in runs].count("denied action") == count - paid


def test_a_window_slides(driver):
    driver.shop.limit(DAILY)
    states = []
    for order, hours in zip(orders(driver, 5), [0, 20, 3, 2, 1], strict=True):
        driver.skip(hours * 3600)
        states.append(driver.run(order, 50).state)

    assert states == ["completed", "completed", "failed", "completed", "failed"]


def test_for_each_counts_each_value_apart(driver):
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    driver.shop.limit("At most 1 call of issue_refund for each order_id, across all runs.")

    assert [driver.run(order).actions[0].decision for order in ("A1", "A2", "A1")] == ["allow", "allow", "deny"]


@pytest.mark.parametrize("faults", [["refuse"], ["fail before"] * 3])
def test_a_call_that_did_nothing_gives_its_share_back(driver, faults):
    driver.shop.limit(DAILY)
    first = driver.advance(driver.start("A1", 60), to="dispatch")
    assert [driver.run(order, 30).state for order in ("A2", "A4")] == ["completed", "failed"]
    driver.shop.fault("issue_refund", *faults)

    driver.advance(first.id)

    assert [driver.run("A4", amount).state for amount in (71, 70)] == ["failed", "completed"]


def test_an_unknown_outcome_keeps_its_share_and_a_resend_takes_no_second_one(driver):
    driver.shop.limit(DAILY)
    driver.shop.fault("issue_refund", "hang before")
    first = driver.run("A1", 60)
    assert driver.run("A2", 41).state == "failed"

    driver.lose_worker()
    assert driver.decide(first, "did-not-happen").state == "completed"

    assert driver.run("A2", 40).state == "completed"


def test_an_undone_effect_keeps_its_share(driver):
    driver.shop.limit(DAILY)
    first = driver.advance(driver.start("A1", 60), to="verify")
    driver.cancel(first.id, undo=True)
    driver.advance(first.id)

    assert (driver.run("A2", 41).state, driver.shop.refunds) == ("failed", [])


@pytest.fixture
def goodwill(driver):
    """Starts a run of a spec that pays as `refund` does, with no limit."""
    text = (driver.shop.root / "specs/refund.spec").read_text()
    driver.shop.add("specs/goodwill.spec", text.partition("Limits:")[0])
    return partial(driver.start, spec="goodwill")


def test_a_shared_limit_counts_the_calls_of_a_spec_without_it_before_and_after_its_own(driver, goodwill):
    driver.shop.limit(DAILY)
    first, second, third, fourth, fifth = orders(driver, 5)
    driver.advance(goodwill(first, 40))
    assert driver.read(limits_left, None, driver.deps.project.contract("refund"))[DAILY] == 60

    assert [driver.run(second, amount).state for amount in (61, 10)] == ["failed", "completed"]
    driver.advance(goodwill(third, 30))
    assert [driver.run(fourth, amount).state for amount in (21, 20)] == ["failed", "completed"]
    assert driver.advance(goodwill(fifth, 5)).state == "completed"


def test_a_new_limit_counts_the_calls_in_its_window_that_may_have_happened(driver, goodwill):
    old, undone, refused, unknown, allowed, last = orders(driver, 6)
    driver.advance(goodwill(old, 1))
    driver.skip(25 * 3600)
    driver.cancel(run := driver.advance(goodwill(undone, 2), to="verify").id, undo=True)
    driver.advance(run)
    driver.shop.fault("issue_refund", "refuse", "hang before")
    driver.advance(goodwill(refused, 4))
    driver.advance(goodwill(unknown, 8))
    unsent = driver.advance(goodwill(allowed, 16), to="dispatch")
    driver.shop.limit(DAILY)
    driver.reopen()

    assert "26 used" in driver.run(last, 75).handoff.reason
    driver.shop.fault("issue_refund", "refuse")
    driver.advance(unsent.id)
    assert "10 used" in driver.run(last, 91).handoff.reason
    driver.shop.change("specs/refund.spec", "amount in issue_refund per day", "amount in issue_refund per 2 days")
    driver.reopen()
    assert "11 used" in driver.run(last, 91).handoff.reason


def test_charges_from_before_an_upgrade_are_not_counted_twice(driver, goodwill):
    driver.shop.limit(DAILY)
    first, second, third = orders(driver, 3)
    driver.advance(goodwill(first, 20))
    driver.run(second, 30)
    with driver.deps.ledger.writing() as db:
        meta.put(db, "measures of issue_refund", "")

    assert "50 used" in driver.run(third, 51).handoff.reason


def test_another_specs_call_counts_under_the_default_of_an_argument(driver, goodwill):
    driver.shop.limit("At most 1 call of issue_refund for each reason, across all runs.")
    driver.advance(goodwill("A1", 20))

    assert (driver.run("A2").state, driver.shop.refunds) == ("failed", [20])


def test_no_call_is_missed_or_counted_twice_while_a_limit_is_first_used(driver, goodwill):
    driver.shop.limit(DAILY)

    race(driver, [(goodwill if int(order[1:]) % 2 else driver.start)(order, 5) for order in orders(driver, 10)])

    assert driver.read(limits_left, None, driver.deps.project.contract("refund"))[DAILY] == 50


@pytest.mark.parametrize(
    ("sent", "counted"), [("19.99", "19.99"), (0.1, "0.1"), (-5, 0), ("NaN", 0), (None, 0), (True, 0)]
)
def test_an_amount_sent_as_text_counts_and_none_buys_back_room(sent, counted):
    assert measured(Measure("amount", None), {"amount": sent}) == ("", Decimal(counted))
