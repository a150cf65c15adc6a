"""An outside event has waiting runs read their facts, and does nothing else."""

import time

import pytest

from remit.ledger import wakeups
from remit.runtime.commands import waking
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle import waiting
from tests.support import command_line
from tests.support.shop_project import until
from tests.support.web import Web

SPEC = """# Wait
## Where We Are
Inputs:
- order_id: text
- amount: number
## Where We Need to Be
- The order is on file.
## How We Get There
1. {}
"""


@pytest.fixture(autouse=True)
def specs(shop_files):
    shop_files.add("specs/waits.spec", SPEC.format("Wait until the order is shipped, at most 1 hour."))
    shop_files.add("specs/outer.spec", SPEC.format("Run [Wait](waits.spec)."))


def wake(driver, run_id):
    return waking.wake(driver.deps, driver.read(find_run, run_id))


def until_it_waits(driver, run_id):
    while not (move := driver.step(run_id)).wait:
        pass
    driver.skip(2)
    return move


def test_a_flood_is_one_signal_now_and_one_after_the_reading(driver):
    until_it_waits(driver, run := driver.start(spec="waits"))
    assert [wake(driver, run) for _ in range(50)] == [(1, [run]), *[(1, [])] * 49]
    assert len(driver.read(wakeups.rows.where)) == 2

    assert driver.step(run).do == "plan"  # the event itself proves nothing
    driver.skip(2)
    with driver.deps.ledger.writing() as db:
        assert wakeups.postpone_overdue(db, time.time() - 1, time.time() + 5) == {run}
    driver.step(run)
    assert driver.read(wakeups.rows.where) == []


def test_it_leaves_alone_a_pause_before_a_retry_and_a_wait_for_a_person(driver):
    driver.shop.add("specs/waits.spec", "\nFailure:\n- Failed step: retry 2 times.\n")
    until_it_waits(driver, run := driver.start(spec="waits"))
    driver.skip(3600)
    assert until_it_waits(driver, run).do == "plan"
    assert (wake(driver, run), wake(driver, driver.run("A2", 101).id)) == ((0, []), (0, []))


def test_the_command_answers_for_an_ended_run_and_an_unknown_one(driver):
    ended = command_line.call(driver.shop.root, "wake", driver.run().id)
    unknown = command_line.call(driver.shop.root, "wake", "nothing")
    assert (ended.code, "has ended" in ended.out) == (0, True)
    assert (unknown.code, "there is no run `nothing`" in unknown.err) == (2, True)


async def test_a_token_with_no_role_wakes_a_child_and_sees_nothing(shop, monkeypatch):
    monkeypatch.setattr(waiting, "POLL", (3000, 3000))
    shop.add("remit.yaml", "\nmay_wake: [courier]\n")
    run = await shop.start(spec="outer")
    await until(lambda: shop.entries(f"{run}~1", "step"))
    shop.sql("update orders set status = 'shipped'")

    web = Web(shop)
    courier, stranger = web.api("courier"), web.api("zed")
    refused = [await stranger.post(f"/api/runs/{run}/wake"), await courier.get(f"/api/runs/{run}")]
    assert [one.status_code for one in (*refused, await courier.post("/api/runs/nothing/wake"))] == [404] * 3
    woken = await courier.post(f"/api/runs/{run}/wake", json={"status": "lost"})
    assert woken.json() == {"run": run, "ended": False, "woken": 1}
    assert (await shop.ended(run)).exit == "complete"
    assert (await shop.client.wake(run)).ended
