import json

import pytest

from remit.errors import NotAllowed
from remit.ledger import record
from remit.runtime.commands import deciding
from tests.support.driver import person
from tests.support.governed import SPEC, cap, remit
from tests.support.shop_project import call

SCOPES = [["refund"], ["--tool", "issue_refund"], ["--all"]]


def switch(shop, verb, scope=("refund",)):
    done = remit(shop, verb, *scope, "--as", "olga", "--reason", "a drill")
    assert done.code == 0, done.err


def approve_only(driver, run, by="ana"):
    """The decision is written, and no worker has acted on it yet."""
    deciding.decide(driver.deps, run.waiting[0].id, person(by), deciding.Choice(verb="approve"))


@pytest.fixture
def asking(shop_files):
    cap(shop_files, 100, 10)
    return shop_files


@pytest.mark.parametrize("scope", SCOPES, ids=["spec", "tool", "all"])
def test_suspending_during_an_open_approval_means_that_it_sends_nothing(asking, driver, scope):
    run = driver.run()
    switch(asking, "suspend", scope)
    run = driver.decide(run, "approve")
    assert (run.needs_person, asking.log) == (True, [])
    assert "suspended by olga: a drill" in run.suspended
    switch(asking, "resume", scope)
    assert driver.decide(driver.advance(run.id), "approve").state == "completed"


@pytest.mark.parametrize("approved", ["before", "during", "before, and already allowed"])
def test_an_approval_does_not_outlive_a_suspension(asking, driver, approved):
    run = driver.run()
    if approved.startswith("before"):
        approve_only(driver, run)
    if approved.endswith("allowed"):
        driver.advance(run.id, to="dispatch")
    switch(asking, "suspend")
    if approved == "during":
        approve_only(driver, run)
    switch(asking, "resume")

    again = driver.advance(run.id)
    assert asking.log == []
    assert (again.waiting[0].kind, again.waiting[0].approved_by) == ("approval", ())
    assert (driver.decide(again, "approve").state, asking.refunds) == ("completed", [30])


def test_the_first_of_two_votes_does_not_outlive_a_suspension(asking, driver):
    asking.change(SPEC, "from finance", "from 2 of finance")
    run = driver.decide(driver.run(), "approve")
    switch(asking, "suspend")
    switch(asking, "resume")
    run = driver.decide(run, "approve", by="ben")
    assert (run.waiting[0].approved_by, asking.log) == (("ben",), [])


def test_suspending_and_resuming_are_listed_and_recorded(shop_files, driver):
    switch(shop_files, "suspend", [SPEC])
    switch(shop_files, "suspend", ["--all"])
    assert {found["scope"] for found in remit(shop_files, "suspensions", "--json").json} == {
        "spec refund",
        "everything",
    }
    assert "Still in force: everything" in remit(shop_files, "resume", "refund", "--as", "ana").err
    assert remit(shop_files, "resume", "refund", "--as", "ana").code == 1
    with pytest.raises(NotAllowed, match="everything was suspended"):
        driver.start()
    entries = driver.read(record.entries, record.PROJECT)
    assert [(one.kind, json.loads(one.body)["person"]["name"]) for one in entries] == [
        ("suspended", "olga"),
        ("suspended", "olga"),
        ("resumed", "ana"),
    ]


@pytest.mark.parametrize("scope", [[], ["refnud"], ["--tool", "refund"], ["--tool", "get_order"], ["refund", "--all"]])
def test_a_suspension_that_would_stop_nothing_is_refused(shop_files, scope):
    assert remit(shop_files, "suspend", *scope, "--as", "olga").code == 2
    assert remit(shop_files, "suspensions", "--json").json == []


def test_the_switch_works_when_the_project_is_broken(shop_files):
    shop_files.add("remit.yaml", "\n: [")
    for scope in SCOPES:
        switch(shop_files, "suspend", scope)
    assert len(remit(shop_files, "suspensions", "--json").json) == 3


@pytest.mark.postgres
def test_an_incident_goes_to_the_owner_and_can_suspend_its_spec(shop_files, driver):
    shop_files.change(SPEC, "# Give", "---\nowner: support\n---\n# Give")
    shop_files.add("remit.yaml", "\nsuspend_on: [forbidden action]\n")
    driver.run(script=[call("change_address", order_id="A1", address="x"), call("add_tag", order_id="A1", tag="x")])
    assert shop_files.log == []

    (incident,) = remit(shop_files, "incidents", "--role", "Support", "--json").json
    assert (incident["kind"], incident["owner"]) == ("forbidden action", "support")
    assert remit(shop_files, "incidents", "--role", "finance", "--json").json == []
    assert [remit(shop_files, "acknowledge", incident["id"], "--as", "sue").code for _ in range(2)] == [0, 1]
    assert remit(shop_files, "incidents", "--json").json == []
    assert "sue" in remit(shop_files, "incidents", "--all").out
    assert "spec refund" in remit(shop_files, "suspensions").out
