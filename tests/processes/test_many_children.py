"""What one child costs does not grow with the number of its siblings."""

import asyncio

import pytest

from remit.ledger import requests
from remit.runtime.commands import deciding
from remit.service import watch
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
