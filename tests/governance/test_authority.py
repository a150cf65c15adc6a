"""Who chooses a run's executor, and what a run may still do once its authority has gone."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from remit import NotAllowed
from remit.client.backend import Backend
from remit.model.durations import DAY
from remit.service import runs
from tests.support.audited import findings
from tests.support.governed import SPEC
from tests.support.shop_project import call
from tests.support.web import Web, give_roles, post

INPUTS = {"order_id": "A1", "amount": 30}
PARENT = """---
{}
---
# Above

## Where We Are

Inputs:
- order_id: text
- amount: number

## Where We Need to Be

- The customer has heard.

## How We Get There

1. Run [Refund](refund.spec).
"""


def front(shop, lines):
    shop.change(SPEC, "# Give", f"---\n{lines}\n---\n# Give")


def leaves(driver):
    driver.shop.change("remit.yaml", "[sam, sue]", "[sue]")
    driver.reopen()


def tomorrow():
    return f"expires: {datetime.now(UTC).date() + timedelta(days=1)}"


@pytest.fixture
def stated(shop):
    """legal starts it, and support owns it."""
    give_roles(shop)
    shop.change(SPEC, "started_by: support", "started_by: [legal, support, operators]\nexecutor: steps")
    return shop


@pytest.mark.parametrize(
    ("person", "executor", "status"),
    [("lee", "mcp", 403), ("lee", "human", 403), ("lee", "steps", 201), ("sam", "mcp", 201), ("olga", "human", 201)],
)
async def test_over_the_api_only_an_owner_or_operator_overrides_a_stated_executor(stated, person, executor, status):
    client = await stated.open(worker=False)
    order = {"spec": "refund", "inputs": INPUTS, "executor": executor}
    answer = await Web(stated).api(person).post("/api/runs", json=order)
    assert answer.status_code == status
    assert [run.executor for run in [await client.show(one.id) for one in await client.runs()]] == [executor] * (
        status == 201
    )


async def test_the_page_neither_offers_nor_takes_another_executor_from_a_starter(stated):
    client = await stated.open(worker=False)
    starter, owner = [await Web(stated).browser(person) for person in ("lee", "sam")]
    assert ['value="human"' in (await one.get("/specs/refund")).text for one in (starter, owner)] == [False, True]
    refused = await post(starter, "/specs/refund", INPUTS, executor="human")
    assert refused.status_code == 403 and "only support or an operator" in refused.text
    assert await client.runs() == []


@pytest.mark.parametrize("script", [None, [call("list_orders")]])
async def test_the_service_holds_a_person_who_is_no_operator_to_the_stated_executor(stated, script):
    with closing(Backend(stated.root)) as backend, pytest.raises(NotAllowed, match="states the executor `steps`"):
        lee = replace(backend.operator("app", "lee"), operator=False)
        await runs.start(lee, "refund", INPUTS, executor=stated.script(script) if script else "mcp")


def test_a_child_keeps_its_stated_executor(shop_files, driver):
    front(shop_files, "executor: steps")
    shop_files.add("specs/above.spec", PARENT.format("owner: support"))
    run = driver.run(spec="above", executor="mcp")
    assert (run.state, driver.show(f"{run.id}~1").executor) == ("completed", "steps")


def test_an_approved_call_is_not_sent_after_its_starter_lost_the_role(shop_files, driver):
    front(shop_files, "started_by: support")
    waiting = driver.run("A2", 400)
    leaves(driver)
    run = driver.decide(waiting, "approve")
    assert (run.state, run.handoff.cause, shop_files.log) == ("failed", "lost authority", [])
    assert "sam started `refund`, and is no longer in support" in run.handoff.reason


def test_an_allow_lapses_with_the_role(shop_files, driver):
    front(shop_files, "started_by: support")
    run = driver.advance(driver.start(), to="dispatch")
    leaves(driver)
    assert (driver.advance(run.id).handoff.cause, shop_files.log) == ("lost authority", [])


@pytest.mark.parametrize(("verb", "refunds", "state"), [("undo", [], "failed"), ("retry", [30], "completed")])
def test_with_an_effect_standing_a_person_undoes_it_or_restores_the_role(shop_files, driver, verb, refunds, state):
    front(shop_files, "started_by: support")
    run = driver.advance(driver.start(), to="check")
    leaves(driver)
    run = driver.advance(run.id)
    assert (run.state, len(shop_files.log)) == ("escalated", 1)
    if verb == "retry":
        shop_files.change("remit.yaml", "[sue]", "[sam, sue]")
        driver.reopen()
    assert (driver.decide(run, verb).state, shop_files.refunds) == (state, refunds)


def test_nothing_is_sent_after_the_version_expired(shop_files, driver):
    front(shop_files, tomorrow())
    waiting = driver.run("A2", 400)
    driver.skip(3 * DAY)
    run = driver.decide(waiting, "approve")
    assert (run.handoff.cause, shop_files.log) == ("lost authority", [])
    assert "this version of `refund` expired on" in run.handoff.reason


@pytest.mark.parametrize("lost", ["role", "version"])
def test_a_child_acts_on_its_parents_authority(shop_files, driver, lost):
    shop_files.add("specs/above.spec", PARENT.format(f"started_by: support\n{tomorrow()}"))
    parent = driver.run("A2", 400, spec="above")
    leaves(driver) if lost == "role" else driver.skip(3 * DAY)
    child = driver.decide(driver.show(f"{parent.id}~1"), "approve")
    assert (child.handoff.cause, shop_files.log) == ("lost authority", [])
    assert "`above`" in child.handoff.reason


def test_a_yes_stops_counting_when_its_giver_leaves_the_role(shop_files, driver):
    shop_files.change(SPEC, "approval from finance", "approval from 2 of finance")
    run = driver.decide(driver.run("A2", 400), "approve", by="ben")
    shop_files.change("remit.yaml", "[ana, ben, cy]", "[ana, cy]")
    driver.reopen()

    run = driver.decide(run, "approve", by="cy")

    assert (run.waiting[0].approved_by, shop_files.refunds) == (("cy",), [])
    assert (driver.decide(run, "approve", by="ana").state, findings(driver)) == ("completed", [])
