"""Signals on a real server, from the `temporal` command and from the SDK."""

import asyncio
import html
import json
import os
import re
import subprocess
import sys
import time
from datetime import UTC
from pathlib import Path

from temporalio.api.common.v1 import Payload
from temporalio.api.sdk.v1 import WorkflowMetadata
from temporalio.common import RawValue
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

from remit.embedded.binary import temporal_binary
from remit.ledger import requests
from remit.model.decisions import Ask
from remit.service import tokens
from remit.workflows import SpecRun, spec_run
from tests.support.command_line import call, refund
from tests.support.shop_project import until
from tests.support.web import Web, give_roles

PAGE = (Path(__file__).parents[2] / "docs/signals.md").read_text()
SHELL, PYTHON = (re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL) for language in ("sh", "python"))


def shell(script, folder, **variables):
    programs = [str(temporal_binary().parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment = os.environ | variables | {"PATH": os.pathsep.join(programs)}
    return subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=environment, check=True, capture_output=True, text=True
    ).stdout


def printed_command(root, person, name):
    return re.search(f"temporal workflow signal .* --name {name} .*", call(root, "inbox", "--as", person).out)[0]


async def code_of(shop, verb="approve", by="ana"):
    return (await shop.client.inbox(by=by))[0].codes[verb]


async def test_the_history_names_the_request_and_verb_of_a_decision_and_none_of_its_text(shop):
    run = await shop.run("A2", 400)
    await shop.decide(run, "approve", text="A private remark", edits={"amount": 400})

    history = await (await shop.workflow(run.id)).fetch_history()
    signals = [event.workflow_execution_signaled_event_attributes for event in history.events]
    sent = [(one.signal_name, json.loads(payload.data)) for one in signals for payload in one.input.payloads]
    assert sent == [("wake", {"request": run.waiting[0].id, "verb": "approve"})]


def test_two_people_approve_with_the_temporal_command_while_no_worker_is_up(shop_files, embedded):
    root = shop_files.root
    shop_files.change("specs/refund.spec", "approval from finance", "approval from 2 of finance")
    run = call(root, *refund("A2", 400), "--json").json
    (request,) = call(root, "inbox", "--as", "ana", "--json").json
    assert (run["temporal_address"], request["temporal_address"]) == (embedded.target, embedded.target)
    assert f"workflow {run['workflow_id']} address {embedded.target}" in call(root, "show", run["id"]).words
    given = {"ADDRESS": request["temporal_address"], "ID": request["workflow_id"], "CODE": request["codes"]["approve"]}

    for _ in range(2):
        shell(SHELL[1], root, **given)
    waited = call(root, "wait", run["id"])
    assert (waited.code, shop_files.log) == (4, [])
    assert "approved by ana" in waited.words
    assert "nobody counts twice" in waited.words

    shell(printed_command(root, "ben", "approve"), root)
    assert (call(root, "wait", run["id"]).code, shop_files.refunds) == (0, [400])
    assert call(root, "audit", "verify").code == 0


async def test_the_python_example_answers_a_question(shop):
    run = await shop.run(script=[Ask(text="Which courier?")])
    example = {}
    exec(PYTHON[0], example)
    await example["answer_first"](shop.client, "sam", "The usual one")
    await until(lambda: shop.entries(run.id, "person"))
    assert shop.entries(run.id, "person")[0]["text"] == "The usual one"


async def test_the_start_example_names_its_starter(shop):
    await shop.run()
    await asyncio.to_thread(shell, await asyncio.to_thread(shell, SHELL[2], shop.root), shop.root)

    (request,) = await until(shop.client.inbox)
    run = await shop.client.wait(request.run)
    assert (run.principal, run.workflow_id, request.approvers[0].count) == ("sam", "ticket-7", 1)
    assert "temporal workflow signal" in await asyncio.to_thread(shell, SHELL[0], shop.root)


async def test_the_web_ui_is_told_why_a_signal_did_not_count(shop):
    run = await shop.run("A2", 400)
    workflow = await shop.workflow(run.id)
    await workflow.signal("approve", RawValue(Payload(metadata={"encoding": b"json/plain"}, data=b'"\xff"')))
    await workflow.signal("approve", args=[await code_of(shop), "a reason"])
    await workflow.signal("[click](x)", await code_of(shop))

    (request,) = (await shop.client.wait(run.id)).waiting
    assert [signal.name for signal in request.uncounted_signals] == ["approve", None]
    details = (await workflow.query("__temporal_workflow_metadata", result_type=WorkflowMetadata)).current_details
    assert details.split("\n\n") == [
        f"Escalated: Waiting for finance: approval {request.id}",
        r"Signal not counted: its code is for the signal \`approve\`",
        "Signal not counted: its argument can't be read as JSON in UTF-8, or it has more than one",
    ]
    timers = [e for e in (await workflow.fetch_history()).events if e.HasField("timer_started_event_attributes")]
    assert b"Signal not counted: its code is for" in timers[-1].user_metadata.summary.data


async def test_a_decision_among_hundreds_of_junk_signals_counts_and_the_history_replays(shop):
    run = await shop.run("A2", 400)
    workflow, code = await shop.workflow(run.id), await code_of(shop)
    await shop.stop_worker()
    for number in range(320):
        await workflow.signal("approve", code if number == 250 else "junk")

    await shop.start_worker()

    assert ((await workflow.result())["state"], shop.refunds) == ("completed", [400])
    assert [signal.times for signal in (await shop.client.show(run.id)).uncounted_signals] == [319]
    history = await workflow.fetch_history()
    assert len(history.events) < 400
    await Replayer(workflows=[SpecRun], workflow_runner=UnsandboxedWorkflowRunner()).replay_workflow(history)


async def test_a_code_and_the_reasons_outlive_continue_as_new(shop, monkeypatch):
    monkeypatch.setattr(spec_run, "LONGEST_HISTORY", 40)
    run = await shop.run("A2", 400)
    workflow, code = await shop.workflow(run.id), await code_of(shop)
    first, sent = (await workflow.describe()).run_id, 0
    while (await workflow.describe()).run_id == first:
        await workflow.signal("approve", "junk")
        sent += 1

    await workflow.signal("approve", code)

    ended = await shop.ended(run.id)
    assert (ended.state, [signal.times for signal in ended.uncounted_signals]) == ("completed", [sent])


async def test_a_signal_sent_in_time_counts_though_the_worker_comes_after_the_deadline(shop, monkeypatch):

    run = await shop.run("A2", 400)
    workflow, code = await shop.workflow(run.id), await code_of(shop)
    await shop.stop_worker()
    await workflow.signal("wake")
    await workflow.signal("approve", code)
    sent = (await workflow.fetch_history()).events
    sent = [e for e in sent if e.HasField("workflow_execution_signaled_event_attributes")][-1].event_time
    late, real = run.waiting[0].deadline.timestamp() - time.time() + 1, time.time
    monkeypatch.setattr(time, "time", lambda: real() + late)

    await shop.start_worker()

    await until(lambda: shop.entries(run.id, "request-closed"))
    assert shop.entries(run.id, "request-closed")[0]["status"] == "decided"
    with shop.backend.deps.ledger.reading() as db:
        assert requests.get(db, run.waiting[0].id).votes[0].at == sent.ToDatetime(UTC).timestamp()


async def test_a_signed_in_person_gets_their_own_command_and_a_senders_text_stays_text(shop, temporal):
    give_roles(shop)
    shop.add("remit.yaml", "trust_signals: true\n")
    run = await shop.run("A2", 400)
    web, path = Web(shop), f"/requests/{run.waiting[0].id}"
    await (await shop.workflow(run.id)).signal("approve", {"request": run.waiting[0].id, "as": "<b>eve</b>"})
    await shop.client.wait(run.id)

    ana, sam = [(await web.api(name).get(f"/api{path}")).json() for name in ("ana", "sam")]
    assert (list(ana["codes"]), "codes" in sam) == (["approve", "reject"], False)
    assert (ana["temporal_address"], len(sam["uncounted_signals"])) == (temporal.target, 1)
    assert "remitcode_" not in (await web.api("ana").get(f"/api/runs/{run.id}")).text
    agent = web.nobody(authorization=f"Bearer {tokens.issue(web.deps, run=run.id, lifetime=600)}")
    assert (await agent.get(f"/api{path}")).status_code == 401
    assert "remitcode_" not in (await (await web.browser("sam")).get(path)).text

    page = (await (await web.browser("ana")).get(path)).text
    assert ("&lt;b&gt;eve&lt;/b&gt; can" in page, "<b>eve" in page) == (True, False)
    command = html.unescape(re.search("temporal workflow signal [^<]* --name approve [^<]*", page)[0])
    await asyncio.to_thread(shell, command, shop.root)
    assert ((await shop.ended(run.id)).state, shop.entries(run.id, "person")[0]["person"]["name"]) == (
        "completed",
        "ana",
    )
