"""What one child costs does not grow with the number of its siblings."""

import asyncio

import pytest
from temporalio.api.enums.v1 import EventType

from remit.ledger import requests
from remit.runtime.commands import deciding
from remit.service import watch
from remit.workflows import spec_run
from tests.support import payroll
from tests.support.audited import sql
from tests.support.driver import person

ASKS = "Must ask finance before they call `pay`."


@pytest.mark.parametrize(
    "project",
    [
        {"rule": ASKS, "pace": ", 500 at a time", "premise": "- Listed: `size(inputs.lines) > 0`"},
        {"child": "middle"},
    ],
)
def test_five_times_the_children_ask_five_times_as_much_of_the_ledger(project, driver):
    payroll.write(driver.shop, **project)

    def work_for(count):
        run_id = payroll.start(driver, count)
        with payroll.sqlite_work(driver) as work:
            for request in payroll.finish(driver, run_id).waiting:
                deciding.decide(driver.deps, request.id, person("ana"), deciding.Choice(verb="approve"))
            assert payroll.finish(driver, run_id).state == "completed"
        return work

    few, many = work_for(10), work_for(50)

    assert many.instructions < 5.5 * few.instructions


def test_the_inbox_is_read_a_page_at_a_time(driver):
    payroll.write(driver.shop, rule=ASKS, pace=", 500 at a time")
    waiting = payroll.finish(driver, payroll.start(driver, 9)).waiting
    sql(
        driver, "update remit_requests set opened_at = 1, risk = case when id < :id then 2 else 0 end", id=waiting[0].id
    )

    pages = [driver.read(requests.inbox, 2)]
    while pages[-1]:
        pages.append(driver.read(requests.inbox, 2, pages[-1][-1]))

    assert [len(page) for page in pages] == [2, 2, 2, 2, 1, 0]
    assert [one.id for page in pages for one in page] == sorted(one.id for one in waiting)


def test_a_costly_reading_is_repeated_less_often(monkeypatch):
    pauses, readings = [], iter([False, False, True])

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(watch, "_timed", lambda read: (read(), 2))
    monkeypatch.setattr(asyncio, "sleep", sleep)

    assert (asyncio.run(watch.wait_until(lambda: next(readings))), pauses) == (True, [18, 18])


async def earlier_histories(shop, run_id):
    """The kinds of event in each execution that was continued as new, the latest first."""
    workflow, temporal, found = await shop.workflow(run_id), await shop.backend.connection.temporal(), []
    events = (await workflow.fetch_history()).events
    while earlier := events[0].workflow_execution_started_event_attributes.continued_execution_run_id:
        events = (await temporal.get_workflow_handle(workflow.id, run_id=earlier).fetch_history()).events
        found.append([EventType.Name(event.event_type).removeprefix("EVENT_TYPE_") for event in events])
    return found


async def test_a_parent_lets_its_children_end_before_it_continues_as_new(shop, monkeypatch):
    monkeypatch.setattr(spec_run, "LONGEST_HISTORY", 40)
    monkeypatch.setattr(spec_run, "LONGEST_LULL", 600)
    payroll.write(shop, pace=", 4 at a time")

    run = await shop.run(spec="all", inputs={"lines": payroll.lines(12)})

    histories = await earlier_histories(shop, run.id)
    assert run.state == "completed" and histories
    for kinds in histories:
        assert kinds.count("CHILD_WORKFLOW_EXECUTION_STARTED") == kinds.count("CHILD_WORKFLOW_EXECUTION_COMPLETED")


async def test_a_child_that_waits_does_not_keep_its_parent_from_continuing_as_new(shop, monkeypatch):
    monkeypatch.setattr(spec_run, "LONGEST_HISTORY", 25)
    monkeypatch.setattr(spec_run, "LONGEST_LULL", 0.1)
    payroll.write(shop, pace=", 3 at a time", rule=ASKS[:-1] + " when `args.account == 'acct0'`.")

    run = await shop.run(spec="all", inputs={"lines": payroll.lines(8)})

    assert run.steps[0].children == {"completed": 7, "escalated": 1}
    assert await earlier_histories(shop, run.id)
    await shop.client.decide(run.waiting[0].id, "approve", by="ana")
    assert (await shop.ended(run.id)).state == "completed"
