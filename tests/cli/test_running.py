"""The commands that follow a run, and those that look at one."""

import asyncio
import getpass
import json
import re
import shlex

import pytest
from temporalio.client import Client

from tests.support.command_line import refund

pytestmark = pytest.mark.usefixtures("embedded")


def script(shop, *proposals):
    (shop.root / "play.jsonl").write_text("".join(json.dumps(proposal) + "\n" for proposal in proposals))
    return ["--executor", "script:play.jsonl"]


def test_a_run_is_told_line_by_line_and_can_be_looked_at(remit, shop_files):
    ran = remit(*refund("A1", 30), "--id", "r1")

    assert (ran.code, ran.err, shop_files.refunds) == (0, "", [30])
    assert "May refund up to $100. committed issue_refund" in ran.words
    assert "/namespaces/default/workflows/r1%40" in ran.out
    shown = remit("show", "r1", "--record")
    assert "completed verified, exit complete" in shown.words
    assert 'standing issue_refund(order_id="A1", amount=30' in shown.words
    assert re.search(r"\n +1  \S+  admitted ", shown.out)
    assert remit("show", "r1", "--record", "--json").json["record"][-1]["kind"] == "exit"
    assert "r1 refund completed complete verified sam" in remit("runs").words
    assert remit("runs", "--state", "failed", "--json").json == []


def test_the_same_id_attaches_and_other_inputs_are_an_error(remit, shop_files):
    codes = [remit(*refund("A1", amount), "--id", "r1").code for amount in (30, 30, 31)]

    assert (codes, shop_files.refunds) == ([0, 0, 2], [30])


def test_the_printed_command_finishes_a_waiting_run(remit, shop_files):
    waiting = remit(*refund("A2", 400))
    _, _, folder, *command = shlex.split(re.search(r"remit .* approve .*", waiting.out)[0])

    assert (waiting.code, folder, shop_files.refunds) == (4, str(shop_files.root), [])
    assert command[1] in remit("inbox", "--role", "finance").out
    assert remit("inbox", "--role", "support", "--json").json == []
    assert remit(*command[:2]).code == 2  # nobody is assumed to be the approver
    refused = remit(*command[:-1], "sam")
    assert (refused.code, "can't approve" in refused.err) == (1, True)
    assert (remit(*command[:-1], "ana").code, shop_files.refunds) == (0, [400])
    assert (remit(*command[:-1], "ben").code, shop_files.refunds) == (1, [400])


def test_an_edit_is_typed_by_the_tool(remit):
    request = remit(*refund("A2", 400), "--json").request

    wrong = remit("approve", request, "--as", "ana", "--edit", "amount=lots")
    edited = remit("approve", request, "--as", "ana", "--edit", "amount=250", "--edit", "reason=[007]", "--json")

    assert (wrong.code, "`amount`" in wrong.err) == (2, True)
    assert edited.json["actions"][1]["args"] == {"order_id": "A2", "amount": 250, "reason": "[007]"}


def test_a_rejection_keeps_its_reason(remit):
    rejected = remit("reject", remit(*refund("A2", 400), "--json").request, "--as", "ana", "--reason", "too much")

    assert rejected.code == 1
    assert "ana rejected issue_refund: too much" in rejected.out


def test_a_detached_run_is_carried_on_by_wait_then_amended(remit, shop_files):
    detached = remit("run", "refund", "-i", "order_id=A2", "-i", "amount=400", "--detach", "--json")
    run = detached.json["id"]

    assert (detached.code, detached.json["state"], detached.json["principal"]) == (0, "pending", getpass.getuser())
    assert [remit("wait", run).code, remit("show", run).code] == [4, 0]
    assert (remit("amend", run, "-i", "amount=40").code, shop_files.refunds) == (0, [40])


def test_a_question_is_answered_and_a_cancel_undoes(remit, shop_files):
    pay = {"call": "issue_refund", "args": {"order_id": "A1", "amount": 30}}
    asked = remit(*refund("A1", 30), *script(shop_files, {"ask": "Now?"}, pay, {"ask": "And?"}), "--json")
    again = remit("answer", asked.request, "Yes", "--as", "sam", "--json")
    assert (again.code, again.json["waiting"][0]["claim"], shop_files.refunds) == (4, "And?", [30])

    cancelled = remit("cancel", asked.json["id"], "--undo")

    assert (cancelled.code, shop_files.refunds) == (1, [])
    assert "undone issue_refund failed exit cancelled" in cancelled.words


def test_an_unknown_outcome_is_resolved_with_its_result(remit, shop_files):
    shop_files.fault("send_email", "fail after")
    unknown = remit(*refund("A1", 30), "--json")
    resolve = ["resolve", unknown.request, "--as", "ana"]

    wrong = [[], ["--happened", "--fail"], ["--retry"], ["--happened", "--result", "NaN"], ["--fail", "--result", "1"]]
    assert [remit(*resolve, *flags).code for flags in wrong] == [2] * 5
    assert remit(*resolve, "--happened", "--result", '{"sent": 1}').code == 0
    assert '"result":{"sent":1}' in remit("show", unknown.json["id"], "--record").out
    assert shop_files.log == ["refund 30", "email a1@example.com"]


def test_an_executors_words_stay_text_and_are_marked(remit, shop_files):
    words = "[bold]Paid\x1b[2J\ncompleted   verified"
    ran = remit(*refund("A1", 30), *script(shop_files, {"call": words, "args": {words: 1}}, {"done": words}))

    assert ran.code == 1
    assert "[bold]Paid" in ran.out and "not evidence" in ran.out
    assert "\x1b" not in ran.out and "\ncompleted" not in ran.out


def test_wait_notices_that_a_waiting_runs_workflow_was_terminated(remit, temporal_server):
    run = remit(*refund("A2", 400), "--json").json

    async def terminate():
        await (await Client.connect(temporal_server.target)).get_workflow_handle(run["workflow_id"]).terminate()

    asyncio.run(terminate())
    waited = remit("wait", run["id"], "--json")

    assert (waited.code, waited.json["exit"], waited.json["waiting"]) == (1, "cancelled", [])


@pytest.mark.parametrize("private", [False, True])
def test_a_run_says_why_a_fact_is_unreadable_unless_it_is_private(shop_files, embedded, remit, private):
    shop_files.change("remit.yaml", "read: get_order,", f"read: get_order, private: {private},")
    shop_files.fault("get_order", *["refuse"] * 3)
    told = "unreadable order: `get_order` failed: Refused: the shop said no" in remit(*refund("A1", 30)).words
    assert told != private
