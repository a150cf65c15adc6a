"""A workflow that a release left open replays in this one."""

import asyncio
import json
import re
from base64 import b64decode

import pytest
from temporalio.client import WorkflowFailureError, WorkflowHistory
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

from remit.ledger import LedgerUnavailable
from remit.runtime.handlers import dispatch
from remit.workflows import SpecRun
from tests.support.shop_project import call, until
from tests.upgrades.recordings import HERE, RELEASE, keep, load
from tests.upgrades.situations import EMAIL, MODEL, MODELS_WORK, PROCESS, REFUND, VERDICT, add_judged_goal

HISTORIES = sorted(HERE.glob("histories/*.json*"))
# A server hands a worker these by name. The rest are local: a worker runs them itself.
REGULAR = {"consult", "dispatch", "judge", "reconcile"}
LOCAL = {"admit", "notice", "enter", "propose", "gate", "record", "check", "collect"}
LOCAL |= {"plan", "gather", "verify", "undo", "finish"}


@pytest.mark.parametrize("path", HISTORIES, ids=lambda path: path.name.partition(".json")[0])
async def test_a_recorded_history_replays_with_no_project_and_no_tools(path):
    replayer = Replayer(workflows=[SpecRun], workflow_runner=UnsandboxedWorkflowRunner())
    result = await replayer.replay_workflow(WorkflowHistory.from_json(path.stem, load(path)))
    assert result.replay_failure is None


def test_the_histories_reach_every_activity_a_reset_and_continue_as_new():
    events = [event for path in HISTORIES for event in load(path)["events"]]

    def each(kind):
        return [event[f"{kind}EventAttributes"] for event in events if f"{kind}EventAttributes" in event]

    markers = [
        json.loads(b64decode(found["details"]["data"]["payloads"][0]["data"])) for found in each("markerRecorded")
    ]
    assert {marker["activity_type"] for marker in markers} >= LOCAL
    assert {found["activityType"]["name"] for found in each("activityTaskScheduled")} >= REGULAR
    assert "WORKFLOW_TASK_FAILED_CAUSE_RESET_WORKFLOW" in [found["cause"] for found in each("workflowTaskFailed")]
    assert each("workflowExecutionContinuedAsNew")
    assert any("continuedExecutionRunId" in found for found in each("workflowExecutionStarted"))


async def keep_history(shop, name, run_id, *, fails=False, execution=None):
    workflow = await shop.workflow(run_id)
    ended = await asyncio.gather(workflow.result(), return_exceptions=True)
    assert isinstance(ended[0], WorkflowFailureError) == fails
    handle = (await shop.backend.connection.temporal()).get_workflow_handle(workflow.id, run_id=execution)
    history = json.dumps(json.loads((await handle.fetch_history()).to_json()), separators=(",", ":"))
    # Nothing of the machine that recorded it is kept.
    history = re.sub(r'"\d+@[\w.-]+', '"worker', history)
    history = re.sub(r'"stackTrace":"(\\.|[^"\\])*"', '"stackTrace":""', history)
    if not any(HERE.glob(f"histories/{RELEASE}-{name}.json")):
        keep(HERE / f"histories/{RELEASE}-{name}.json.xz", history)


async def test_record_a_process_an_approval_and_a_cancel(recording, shop):
    (shop.root / "specs/process.spec").write_text(PROCESS)
    await keep_history(shop, "process", (await shop.run(spec="process", inputs={})).id)

    approved = await shop.run("A4", 400)
    await (await shop.workflow(approved.id)).signal("decision", "yes")
    await until(lambda: shop.entries(approved.id, "signal"))
    shop.fault("issue_refund", "fail after")
    await shop.decide(approved, "approve")
    await keep_history(shop, "approved", approved.id)

    cancelled = await shop.run("A5", 400)
    await (await shop.workflow(cancelled.id)).cancel()
    await keep_history(shop, "cancelled", cancelled.id, fails=True)


async def test_record_a_model_and_a_judge(recording, shop, provider):
    add_judged_goal(shop)
    provider.script(429, MODELS_WORK, "Done.", VERDICT)
    await keep_history(shop, "model", await shop.start(executor=MODEL))


async def test_record_facts_that_are_read_again_and_an_undo(recording, shop):
    """`enter` and `check` are activities of their own only when they have had to wait."""
    shop.respond("Tool failure: undo.")
    shop.fault("get_order", "fail before")
    shop.fault("issue_refund", "hang after")
    shop.fault("send_email", "refuse")
    run_id = await shop.start()
    await until(lambda: "hanging" in shop.log)
    shop.fault("refund_summary", "fail before")
    shop.release()
    await keep_history(shop, "undone", run_id, fails=True)


async def test_record_a_receipt_that_the_workflow_carries(recording, shop, monkeypatch):
    record_receipt, outages = dispatch.record_receipt, [LedgerUnavailable("down")]

    def flaky(*arguments):
        if outages:
            raise outages.pop()
        return record_receipt(*arguments)

    monkeypatch.setattr(dispatch, "record_receipt", flaky)
    await keep_history(shop, "carried", await shop.start())


async def test_record_a_reset(recording, shop):
    run_id = (await shop.run("A2", 400)).id
    await shop.reset(run_id)
    await until(lambda: [asked for asked in shop.entries(run_id, "request") if asked["kind"] == "escalation"])
    await shop.decide(await shop.decide(await shop.client.wait(run_id), "retry"), "approve")
    await keep_history(shop, "reset", run_id)


async def test_record_continue_as_new(recording, shop):
    shop.limit("At most 300 proposals.")
    run_id = await shop.start(script=[*(call("read_page", number=number) for number in range(290)), REFUND, EMAIL])
    await keep_history(shop, "continued", run_id)
    started = (await (await shop.workflow(run_id)).fetch_history()).events[0]
    first = started.workflow_execution_started_event_attributes.continued_execution_run_id
    assert first
    await keep_history(shop, "long", run_id, execution=first)
