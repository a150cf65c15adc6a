"""Who a run that was started through Temporal is taken to be from."""

import json

import pytest
from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowFailureError
from temporalio.common import RawValue

from remit.client.schedules import offer_by_name
from remit.errors import NotAllowed, UsageError
from remit.model.moves import AdmitInput
from remit.runtime import engine
from remit.runtime.lifecycle import start_codes
from tests.support import command_line
from tests.support.web import Web, give_roles

LARGE = {"order_id": "A2", "amount": 400}
TITLE = "# Give money back"
SCHEDULE = 'schedule: {cron: "0 9 1 * *", inputs: {order_id: A2, amount: 400}}'
PARENT = """# Refund one
## Where We Are
## Where We Need to Be
- `true`
## How We Get There
1. Run [Refund](refund.spec) with order_id = `'A2'`, amount = `400`.
"""


def by_name(driver, *arguments, spec="refund", workflow_id="w", origin="client"):
    offer_by_name(driver.deps, driver.deps.project.family(spec))
    data = tuple(one if isinstance(one, bytes) else json.dumps(one).encode() for one in arguments)
    arrival = AdmitInput(spec=spec, workflow_id=workflow_id, arguments=data, origin=origin)
    run_id = engine.admit(driver.deps, arrival, "first").ticket.run
    driver.admit(run_id)
    return driver.advance(run_id)


def start_code(driver, name, inputs=LARGE, workflow_id="w", spec="refund"):
    return start_codes.issue(driver.deps, driver.deps.project.family(spec)[0], inputs, workflow_id, name).code


@pytest.mark.parametrize("way", ["by name", "as a child", "--as temporal", "a schedule with other inputs"])
def test_an_unknown_starter_cannot_be_the_only_approver(driver, way):
    driver.shop.add("specs/one.spec", PARENT)
    driver.shop.change("specs/refund.spec", TITLE, f"---\n{SCHEDULE.replace('400', '300')}\n---\n{TITLE}")
    run = {
        "by name": lambda: by_name(driver, LARGE),
        "as a child": lambda: by_name(driver, spec="one"),
        "--as temporal": lambda: driver.run("A2", 400, by="Temporal"),
        "a schedule with other inputs": lambda: by_name(driver, LARGE, origin="schedule"),
    }[way]()
    assert "Nobody knows who started this run through Temporal, so it needs one more of finance." in run.waiting[0].text

    run = driver.decide(run, "approve", by="ana")
    assert (run.waiting[0].approved_by, driver.shop.log) == (("ana",), [])

    assert (driver.decide(run, "approve", by="ben").state, driver.shop.refunds) == ("completed", [400])
    assert command_line.call(driver.shop.root, "audit", "verify").code == 0


def test_a_childs_step_that_its_executor_cannot_do_refuses_the_start(driver):
    driver.shop.add("specs/one.spec", PARENT)
    driver.shop.change("specs/refund.spec", "2. Write to the customer.", "2. Apologise nicely.")
    with pytest.raises(UsageError, match="has no call for `Apologise nicely"):
        by_name(driver, spec="one")


def test_each_role_needs_one_more_and_one_that_is_too_small_is_named(driver):
    driver.shop.change("remit.yaml", "[sam, sue]", "[sam]")
    driver.shop.change(
        "specs/refund.spec", "- May tag", "- Must ask support before they refund up to $1,000.\n- May tag"
    )
    (request,) = by_name(driver, LARGE).waiting
    assert {seat.role: seat.count for seat in request.approvers} == {"finance": 2, "support": 2}
    assert "That makes 2, and support has only 1. Reject it, and start it again with `remit run`" in request.text


def test_a_scheduled_run_passes_started_by_and_has_no_hidden_starter(driver):
    driver.shop.change("specs/refund.spec", TITLE, f"---\nstarted_by: support\n{SCHEDULE}\n---\n{TITLE}")
    with pytest.raises(NotAllowed, match="temporal may not start"):
        by_name(driver, LARGE)
    with pytest.raises(NotAllowed, match="temporal may not start"):
        driver.start("A2", 400, by="temporal")
    assert driver.decide(by_name(driver, LARGE, origin="schedule"), "approve").state == "completed"


def test_a_start_code_names_the_starter_who_then_cannot_approve(driver):
    driver.shop.change("specs/refund.spec", TITLE, f"---\nstarted_by: finance\n---\n{TITLE}")
    with pytest.raises(NotAllowed, match="sam may not start"):
        by_name(driver, LARGE, start_code(driver, "sam"))
    code = start_code(driver, "ana", {"order_id": "A2", "amount": "400"})
    run = by_name(driver, LARGE, code)

    with pytest.raises(NotAllowed, match="ana started the run"):
        driver.decide(run, "approve", by="ana")
    assert (run.principal, driver.decide(run, "approve", by="ben").state) == ("ana", "completed")
    assert (by_name(driver, LARGE, code).id, driver.shop.refunds) == (run.id, [400])


def test_a_start_code_is_for_one_spec_id_and_set_of_inputs_and_expires(driver):
    driver.shop.add("specs/twin.spec", (driver.shop.root / "specs/refund.spec").read_text())
    good = start_code(driver, "ana")
    wrong = [start_code(driver, "ana", **other) for other in ({"spec": "twin"}, {"workflow_id": "x"})]
    for code in [*wrong, start_code(driver, "ana", LARGE | {"amount": 401}), good[:-2], "ana", 1]:
        with pytest.raises(NotAllowed, match="not a start code for this"):
            by_name(driver, LARGE, code)
    driver.skip(start_codes.LIFETIME)
    with pytest.raises(NotAllowed, match="expired"):
        by_name(driver, LARGE, good)


@pytest.mark.parametrize(
    "data",
    [
        b'{"order_id": "A\xff", "amount": 1}',
        b'{"order_id": "\\ud800", "amount": 1}',
        b'{"order_id": "A1", "amount": NaN}',
        b'{"order_id": "A1", "amount": 1e999}',
        b'{"order_id": "A1", "amount": 1, "amount": 90}',
        b"order_id=A1",
    ],
)
def test_inputs_that_cannot_be_read_start_nothing(driver, data):
    with pytest.raises(UsageError, match=r"can't be read as JSON in UTF-8|`amount`"):
        by_name(driver, data)


async def test_an_undecodable_start_fails_its_workflow_with_the_reason(shop):
    await shop.run()
    temporal, queue = await shop.backend.connection.temporal(), shop.backend.deps.task_queue
    data = b'{"amount": 30, "order_id": "A4' + b" " * 2_000_000 + b'\xff"}'
    with pytest.raises(WorkflowFailureError) as failure:
        await temporal.execute_workflow("refund", RawValue(Payload(data=data)), id=f"bad {queue}", task_queue=queue)
    assert ("can't be read as JSON in UTF-8" in str(failure.value.cause), len(await shop.client.runs())) == (True, 1)


async def test_a_signed_in_person_gets_a_start_code_if_they_may_start(shop):
    give_roles(shop)
    await shop.run()
    web, temporal = Web(shop), await shop.backend.connection.temporal()
    order = {
        "spec": "refund",
        "workflow_id": shop.backend.deps.task_queue,
        "inputs": {"order_id": "A4", "amount": 5},
    }
    assert (await web.api("ana").post("/api/start-codes", json=order)).status_code == 403

    made = (await web.api("sue").post("/api/start-codes", json=order)).json()
    arguments = [made["inputs"], made["code"]]
    result = await temporal.execute_workflow(
        made["spec"], args=arguments, id=made["workflow_id"], task_queue=made["task_queue"]
    )
    assert (await shop.client.show(result["id"])).principal == "sue"


def test_a_workflow_id_gives_its_runs_result_only_for_the_same_work(driver):
    driver.shop.add("specs/one.spec", PARENT)
    first = by_name(driver, {"order_id": "A1", "amount": 30})

    for arguments, spec in [([json.dumps(LARGE).encode()], "refund"), ([], "refund"), ([], "one")]:
        with pytest.raises(UsageError):
            engine.admit(driver.deps, AdmitInput(spec=spec, workflow_id="w", arguments=arguments), "second")

    again = AdmitInput(spec="refund", workflow_id="w", arguments=(b'{"amount": "30", "order_id": "A1"}',))
    assert (engine.admit(driver.deps, again, "second").ticket.run, driver.shop.refunds) == (first.id, [30])
