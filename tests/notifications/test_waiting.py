"""What people are told of a request's subject, of a run's end, and of anything that waits too long."""

from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from remit.audit import verify_ledger
from remit.client.backend import Backend
from remit.ledger import incidents
from remit.model.durations import DAY
from remit.model.failure import RunFailure
from remit.runtime import engine
from remit.runtime.commands import handoffs
from remit.runtime.lifecycle import long_waits
from remit.runtime.lifecycle.custody import is_with
from remit.runtime.lifecycle.long_waits import OverdueSweep
from tests.notifications.test_events import SPEC, told
from tests.support import command_line
from tests.support.driver import person
from tests.support.web import Web, post

OUTER = """---
risk: high
---
# Close the complaint
## Where We Are
Inputs:
- order_id: text
- amount: number
- complaint: text
## Where We Need to Be
- The order is on file.
## How We Get There
1. Run [Refund](refund.spec).
"""


@pytest.fixture
def remit(driver):
    return partial(command_line.call, driver.shop.root)


@pytest.fixture
def outer(driver):
    driver.shop.add("specs/outer.spec", OUTER)
    return lambda order="A1", amount=30, complaint="late again": driver.run(
        spec="outer", inputs={"order_id": order, "amount": amount, "complaint": complaint}
    )


@pytest.fixture
def after(driver):
    """The kinds of open incident, once that much time has passed and two workers have looked."""

    def look(seconds):
        driver.skip(seconds)
        for _ in range(2):
            OverdueSweep(driver.deps).report_next()
        return [one.kind for one in driver.read(partial(incidents.newest, only_open=True))]

    return look


def listed(remit, *options):
    return [(one["run_id"], one["status"], one["age"]) for one in remit("handoffs", *options, "--json").json]


def owned_by_finance(driver):
    driver.shop.change(SPEC, "# Give", "---\nowner: finance\n---\n# Give")


def test_a_childs_request_shows_the_top_run_and_its_risk_and_comes_first(driver, outer, remit, deliver, hook):
    alone, run = driver.run("A2", 101), outer("A2", 102)
    deliver()

    first, second = remit("inbox", "--json").json
    inputs = {"order_id": "A2", "amount": 102, "complaint": "late again"}
    subject = {"run": run.id, "spec": "outer", "title": "Close the complaint", "inputs": inputs}
    assert first["subject"] == subject | {"due_at": None, "late": False}
    assert (first["risk"], second["risk"], second["run"]) == ("high", "medium", alone.id)
    assert remit("show", run.id, "--json").json["waiting"][0]["subject"] == first["subject"]
    assert f'part of Close the complaint (run {run.id}): order_id="A2"' in remit("inbox").words
    assert f"About: Close the complaint (run {run.id})\nRisk: high" in hook.calls[1].text
    assert b"late again" not in hook.calls[1].body


def test_a_subject_leaves_out_marked_inputs_and_cuts_long_ones(driver, outer, remit):
    driver.shop.change("tools.py", '(changes=["emails"],', '(changes=["emails"], sensitive=["order_id"],')
    outer("A2", 102, "x" * 5000)
    inputs = remit("inbox", "--json").json[0]["subject"]["inputs"]
    assert inputs == {"order_id": "[redacted]", "amount": 102, "complaint": "x" * 200 + "..."}


def test_the_requester_is_told_once_of_each_top_runs_end(driver, outer, deliver, hook):
    outer()
    driver.run("missing")
    driver.cancel(cancelled := driver.run("A2", 101).id)
    driver.advance(cancelled)
    abandoned = driver.run("A2", 101).id
    for _ in range(2):
        engine.abandon(driver.deps, abandoned, RunFailure(cause="abandoned", reason="its workflow is gone"))
        deliver()

    assert [one.text.splitlines()[0] for one in hook.calls if one.remit["event"] == "ended"] == [
        "sam's run of outer completed (verified)",
        "sam's run of refund failed (failure)",
        *["sam's run of refund was cancelled"] * 2,
    ]


def test_mail_goes_to_the_nearest_address_that_is_known(driver, deliver, mailbox):
    driver.shop.change("remit.yaml", "[finance@example.com]", "[ben@example.com, ana@example.com]")
    driver.shop.change("remit.yaml", "    operators:", "    events: [ended]\n    operators:")
    for name in ("sam", "Sue", "ana", "eve@example.com", "zed"):
        driver.run("missing", by=name)
    deliver()
    assert mailbox.recipients == [f"{name}@example.com" for name in ("support", "sue", "ana", "eve")]


def test_a_handoff_ages_is_reminded_of_and_becomes_one_incident_with_no_option(driver, remit, after, deliver, hook):
    run = driver.run("missing")
    assert (after(DAY - 60), listed(remit)) == ([], [(run.id, "open", "new")])
    deliver()
    assert (after(120), listed(remit)) == ([], [(run.id, "open", "late")])
    deliver()
    assert told(hook)[2:] == [("reminder", "handoff", None)]
    assert (after(6 * DAY), listed(remit)) == (["unattended handoff"], [(run.id, "open", "overdue")])
    assert "(overdue)" in remit("handoffs").out
    assert after(30 * DAY) == ["unattended handoff"]


@pytest.mark.parametrize(("limit", "hours"), [(None, 2), ("Escalations expire after 5 hours.", 5)])
def test_the_fallback_is_reminded_and_may_take_it(driver, remit, after, deliver, hook, limit, hours):
    owned_by_finance(driver)
    if limit:
        driver.shop.limit(limit)
    run = driver.run("missing")
    assert listed(remit, "--as", "sue") == []
    after(3601)
    deliver()
    assert ("reminder", "handoff", "support") in told(hook)
    assert listed(remit, "--as", "sue") == [(run.id, "open", "late")]
    assert (after((hours - 1) * 3600 - 60), after(60)) == ([], ["unattended handoff"])

    taken = handoffs.respond(driver.deps, run.id, person("sue").model_copy(update={"operator": False}), "accept")
    assert [is_with(driver.deps.settings, taken, name) for name in ("ana", "sue", "sam")] == [True, True, False]


def test_passing_it_on_starts_its_time_again(driver, after, deliver, hook):
    owned_by_finance(driver)
    run = driver.run("missing")
    driver.skip(3000)
    for role in ("support", "finance"):
        handoffs.respond(driver.deps, run.id, person("olga"), "pass", to=role)
    assert after(3000) == []
    deliver()
    assert [event for event, *_ in told(hook)] == ["ended", "handoff"]


def test_an_accepted_handoff_comes_back_until_it_is_done(driver, outer, remit, after):
    run = outer("missing")
    remit("handoff", run.id, "--accept", "--as", "olga")
    assert run.id not in remit("handoffs").words.split()
    assert (run.id, "accepted", "new") in listed(remit, "--accepted")
    assert after(7 * DAY) == ["unattended handoff"]  # and none for its child
    assert (run.id, "accepted", "overdue") in listed(remit)

    assert remit("handoff", run.id, "--done", "--as", "olga", "--json").json["custody"]["status"] == "done"
    assert (after(30 * DAY), listed(remit, "--accepted")) == ([], [])
    assert remit("handoff", run.id, "--done", "--as", "olga").code == 1
    assert verify_ledger(driver.deps.ledger).findings == []


def test_it_closes_only_when_a_retry_succeeds(driver, remit, after):
    first = driver.run("missing", 101)
    assert after(7 * DAY) == ["unattended handoff"]
    second = driver.retry(first.id)
    assert listed(remit) == [(second.id, "open", "new")]

    third = driver.retry(second.id, order_id="A2")
    assert listed(remit) == [(second.id, "retrying", "new")]
    assert "a retry is under way" in remit("handoff", second.id, "--done", "--as", "olga").err
    assert driver.decide(third, "approve").exit == "complete"
    assert (after(30 * DAY), listed(remit)) == ([], [])
    assert verify_ledger(driver.deps.ledger).findings == []


@pytest.mark.parametrize("skipped", [False, True])
def test_a_retry_that_succeeds_closes_the_childrens_too(driver, outer, remit, skipped):
    driver.shop.change("specs/outer.spec", "1. Run", "1. If `inputs.amount > 0`, run")
    run = outer("missing")
    assert len(listed(remit)) == 2
    assert driver.retry(run.id, order_id="A1", amount=0 if skipped else 30).exit == "complete"
    assert listed(remit) == []


def test_a_failed_child_that_its_parent_went_on_without_is_not_forgotten(driver, outer, after, deliver, hook):
    driver.shop.add("specs/outer.spec", "2. Run [Refund](refund.spec).\n\nFailure:\n- Failed step: continue.\n")
    driver.shop.sql("update orders set status = 'shipped'")
    assert outer().exit == "complete"
    deliver()
    assert sorted(event for event, *_ in told(hook)) == ["ended", "handoff"]
    assert after(7 * DAY) == ["unattended handoff"]


def test_every_page_of_handoffs_is_looked_at(driver, monkeypatch):
    monkeypatch.setattr(long_waits, "PAGE", 2)
    for _ in range(3):
        driver.run("missing")
    driver.skip(7 * DAY)
    sweep, counts = OverdueSweep(driver.deps), []
    for _ in range(3):
        sweep.report_next()
        counts.append(len(driver.incidents))
    assert counts == [2, 3, 3]


def test_a_task_that_nobody_works_on(driver, after, deliver, hook):
    driver.run(executor="human")
    assert after(7 * DAY - 60) == []
    deliver()
    assert (told(hook), after(60)) == ([("request", "task", None), ("reminder", "task", None)], ["long wait"])


def test_runs_that_wait_for_a_resume_make_one_incident(driver, remit, after):
    remit("suspend", "--tool", "issue_refund", "--as", "olga")
    assert all(driver.run(order).suspended for order in ("A1", "A2"))
    assert (after(7 * DAY - 60), after(60)) == ([], ["long wait"])


def test_a_run_that_waits_for_room_in_a_queue(driver, after):
    driver.shop.change("remit.yaml", "fallback: support", "fallback: support, queue_limit: 1")
    driver.run("A2", 101)
    driver.step(driver.start())
    assert (after(7 * DAY - 60), after(60)) == ([], ["long wait"])


def test_an_unknown_outcome_that_outlives_its_run(driver, after):
    driver.shop.respond("Unknown outcome: fail.")
    driver.shop.fault("send_email", "fail after")
    assert driver.run().exit == "failure"
    assert sorted(after(7 * DAY)) == ["long wait", "unattended handoff"]


async def test_the_pages_show_a_subject_and_an_age_and_close_a_handoff(driver, outer):
    failed, waiting = driver.run("missing"), outer("A2", 102)
    driver.skip(2 * DAY)
    with closing(Backend(driver.shop.root)) as backend:
        web = Web(SimpleNamespace(backend=backend))
        ana = await web.browser("ana")
        for path in ("/", f"/requests/{waiting.waiting[0].id}"):
            page = (await ana.get(path)).text
            assert all(words in page for words in ("Close the complaint", "late again", "High risk"))

        handoffs.respond(driver.deps, failed.id, person("olga"), "pass", to="finance")
        driver.skip(3601)
        sue = await web.browser("sue")  # of the fallback
        assert all([">Late<" in (await sue.get(path)).text for path in ("/", f"/runs/{failed.id}")])
        assert "Done by sue" in (await post(sue, f"/runs/{failed.id}/handoff", verb="done")).text
