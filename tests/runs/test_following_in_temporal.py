"""What someone sees who opens a run in Temporal, and what they must not."""

import json
from itertools import groupby
from pathlib import Path

from playwright.async_api import async_playwright, expect
from temporalio.api.sdk.v1 import WorkflowMetadata

from remit.ledger import LedgerUnavailable
from remit.runtime.handlers import dispatch
from tests.support.shop_project import call, until


async def events_of(shop, run_id):
    workflow = await shop.workflow(run_id)
    if (await shop.client.show(run_id)).exit:
        await until(lambda: is_closed(workflow))
    return (await workflow.fetch_history()).events


async def is_closed(workflow):
    return (await workflow.describe()).close_time


def summaries(events):
    return [json.loads(event.user_metadata.summary.data) for event in events[1:] if event.HasField("user_metadata")]


async def waiting_status(workflow, **wanted):
    async def matching():
        status = await workflow.query("status")
        return status["request"] and wanted.items() <= status.items() and status

    return await until(matching)


async def test_a_normal_run_is_pending_ready_executing_completed(shop):
    run = await shop.run()
    events, workflow = await events_of(shop, run.id), await shop.workflow(run.id)

    shown = summaries(events)
    assert [state for state, _ in groupby(line.partition(":")[0] for line in shown)] == [
        "Pending",
        "Ready",
        "Executing",
    ]
    assert {"Executing: May it call issue_refund?", "Executing: Call send_email"} <= set(shown)
    assert (await workflow.result())["state"] == "completed"
    status = await workflow.query("status")
    assert [status[name] for name in ("id", "state", "activity", "exit")] == [run.id, "completed", None, "complete"]

    calls = [event.activity_task_scheduled_event_attributes.input.payloads for event in events]
    given = [json.loads(payloads[0].data) for payloads in calls if payloads]
    assert [(one["state"], one["step"], one["tool"]) for one in given] == [
        ("executing", 1, "issue_refund"),
        ("executing", 2, "send_email"),
    ]


async def test_the_web_ui_shows_what_the_docs_say(shop, temporal, program):
    run = await shop.run("A2", 400, script=[call("issue_refund", order_id="A2", amount=n) for n in (7777, 400)])
    await waiting_status(workflow := await shop.workflow(run.id))
    documented = (Path(__file__).parents[2] / "docs/states.md").read_text().partition("```text\n")[2]
    lines = documented.partition("\n```")[0].replace("req-ID", run.waiting[0].id).splitlines()
    assert summaries(await events_of(shop, run.id)) == lines

    execution = (await workflow.describe()).run_id
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=program("chromium"))).new_page()
        await page.goto(f"{temporal.ui}/namespaces/default/workflows/{workflow.id}/{execution}/history")
        for line in lines:
            await expect(page.get_by_text(line).first).to_be_attached(timeout=60_000)


async def test_it_shows_the_request_that_it_waits_on_and_whose_turn_it_is(shop):
    shop.change("specs/refund.spec", "- May not", "- Must ask support before they refund up to $1,000.\n- May not")
    run = await shop.run("A2", 400, by="olga")
    request, workflow = run.waiting[0], await shop.workflow(run.id)

    status = await waiting_status(workflow)

    assert status == {
        "id": run.id,
        "state": "escalated",
        "activity": "collect",
        "doing": f"Waiting for {request.role}: approval {request.id}",
        "step": 1,
        "tool": "issue_refund",
        "request": request.id,
        "role": request.role,
        "verification": None,
        "exit": None,
    }
    details = await workflow.query("__temporal_workflow_metadata", result_type=WorkflowMetadata)
    assert details.current_details == f"Escalated: {status['doing']}"

    first, other = {"finance": ("ana", "support"), "support": ("sue", "finance")}[request.role]
    await shop.client.decide(request.id, "approve", by=first)
    assert (await waiting_status(workflow, role=other))["request"] == request.id


async def test_the_search_attribute_follows_a_run_out_of_an_approval(shop):
    run = await shop.run("A2", 400)
    shop.fault("issue_refund", "hang after")
    await shop.client.decide(run.waiting[0].id, "approve", by="ana")
    await until(lambda: "hanging" in shop.log)

    described = await (await shop.workflow(run.id)).describe()
    shop.release()

    assert described.search_attributes["RemitState"] == ["executing"]


async def test_a_denial_is_shown_whatever_the_run_does_about_it(shop):
    shop.respond("Forbidden action: escalate to support.")
    run = await shop.run(script=[call("made_up")])
    await waiting_status(await shop.workflow(run.id))
    shop.change("specs/refund.spec", "escalate to support", "fail")
    failed = await shop.run(script=[call("change_address", order_id="A1", email="")])

    last = [summaries(await events_of(shop, one.id))[-1] for one in (run, failed)]

    assert last == [
        f"Escalated: Forbidden action. Waiting for support: escalation {run.waiting[0].id}",
        "Executing: change_address: forbidden action. Hand over",
    ]


async def test_no_input_argument_fact_result_or_answer_is_in_the_history(shop, monkeypatch):
    shop.sql("update orders set id = 'ORDER-SECRET', email = 'secret@example.com' where id = 'A2'")
    shop.respond("Denied action: continue.")
    record_receipt, outages = dispatch.record_receipt, [LedgerUnavailable("down")]

    def flaky(deps, run_id, tick, receipt):
        if outages:
            raise outages.pop()
        return record_receipt(deps, run_id, tick, receipt)

    def with_secret(*arguments):
        return made(*arguments).model_copy(update={"result": {"id": 1, "note": "secret-result"}})

    made = dispatch._receipt
    monkeypatch.setattr(dispatch, "_receipt", with_secret)
    monkeypatch.setattr(dispatch, "record_receipt", flaky)
    script = [
        call("secret_tool"),
        call("send_email", order_id="ORDER-SECRET", to="other-secret@example.com", body="Secret."),
        call("issue_refund", order_id="ORDER-SECRET", amount=400),
        call("send_email", order_id="ORDER-SECRET", to="secret@example.com", body="Secret."),
    ]
    run = await shop.decide(await shop.run("ORDER-SECRET", 400, script=script), "approve", text="A secret reason.")

    events = await events_of(shop, run.id)
    assert (run.state, outages, "Executing: Record a receipt" in summaries(events)) == ("completed", [], True)
    assert b"secret" not in b"".join(event.SerializeToString() for event in events).lower()
