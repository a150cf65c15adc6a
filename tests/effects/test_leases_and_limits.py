from concurrent.futures import ThreadPoolExecutor

import pytest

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
    assert (driver.shop.log, driver.leases) == (["hanging"], ["order:A1"])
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

    assert driver.decide(first, "did-not-happen").state == "completed"

    assert driver.run("A2", 40).state == "completed"


def test_an_undone_effect_keeps_its_share(driver):
    driver.shop.limit(DAILY)
    first = driver.advance(driver.start("A1", 60), to="verify")
    driver.cancel(first.id, undo=True)
    driver.advance(first.id)

    assert (driver.run("A2", 41).state, driver.shop.refunds) == ("failed", [])
