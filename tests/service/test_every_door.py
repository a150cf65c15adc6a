"""Every door gives the same answer, and what is withheld depends only on what the caller may do."""

import asyncio
import re
from pathlib import Path
from unittest import mock

import pytest

import remit
from remit.errors import NotAllowed, NotFound
from remit.ledger import runs as ledger_runs
from remit.model.decisions import Abstain
from remit.model.people import Actor
from remit.model.tools import ToolSpec
from remit.service import handoffs, inbox, reports, runs, specs, suspensions, tokens
from tests.support import command_line
from tests.support.shop_project import call
from tests.support.web import Web, give_roles, post


async def printed(shop, *arguments):
    return await asyncio.to_thread(command_line.call, shop.root, *arguments)


def test_no_door_names_the_ledger():
    """The import contract sees neither an attribute nor an import that is only for types."""
    files = [file for door in ("cli", "web", "agents") for file in Path(remit.__file__).parent.glob(f"{door}/**/*.py")]
    assert files
    assert [file for file in files if re.search(r"\.ledger\b|\.reading\(|deps\.contract\(", file.read_text())] == []


async def test_the_command_line_python_and_http_give_the_same_answers(shop):
    give_roles(shop)
    failed = await shop.run(script=[call("change_address", order_id="A1", email="x"), Abstain(text="no")])
    await shop.run("A2", 400)
    client, web = shop.client, Web(shop)
    await client.suspend(tool="add_tag", by="olga")
    questions = [
        ("olga", f"/runs/{failed.id}", ["show", failed.id], client.show(failed.id)),
        ("olga", "/runs", ["runs"], client.runs()),
        ("ana", "/requests", ["inbox", "--as", "ana"], client.inbox(by="ana")),
        ("sue", "/handoffs", ["handoffs", "--as", "sue"], client.handoffs(by="sue")),
        ("olga", "/suspensions", ["suspensions"], client.suspensions()),
        ("olga", "/incidents", ["incidents"], client.incidents()),
    ]

    def comparable(found):
        """A code from a sign-in is good only for as long as that is, so only their verbs are alike."""
        listed = (
            found
            if isinstance(found, list)
            else found["items"]
            if isinstance(found, dict) and "items" in found
            else [found]
        )
        dumped = [one if isinstance(one, dict) else one.model_dump(mode="json") for one in listed]
        return [one | {"codes": list(one.get("codes", ()))} for one in dumped]

    for person, path, arguments, in_python in questions:
        over_http = comparable((await web.api(person).get(f"/api{path}")).json())
        assert over_http, path
        assert over_http == comparable(await in_python) == comparable((await printed(shop, *arguments, "--json")).json)


async def test_what_a_private_fact_made_is_shown_to_whoever_has_the_ledger_and_not_to_its_executor(shop):
    shop.change("remit.yaml", "  orders: {read: list_orders}", "  orders: {read: list_orders, private: true}")
    shop.change("specs/refund.spec", "heard.\n", "heard.\n\nOutputs:\n- last: `orders[4].email`\n")
    run = await shop.start(executor="human")
    await shop.client.wait(run)
    refund, email = (
        call("issue_refund", order_id="A1", amount=30),
        call("send_email", order_id="A1", to="a1@example.com", body="Hi"),
    )
    for proposal in (refund, email, {"kind": "done"}):
        await shop.client.submit(run, proposal, by="sam")
    await shop.ended(run)

    signed_in = shop.backend.signed_in(Actor(name="sam", door="cli", operator=True))
    assert runs.get(signed_in, run).outputs == {"last": "(private)"}
    assert runs.get(shop.backend.operator("web", "sam"), run).outputs == {"last": "a5@example.com"}


async def test_an_agent_has_none_of_its_persons_rights_and_a_signed_in_operator_has_no_files(shop):
    give_roles(shop)
    run = await shop.run("A2", 400)
    for person in ("sam", "ana", "olga"):
        agent = shop.backend.agent(run.id, person)
        assert (inbox.page(agent, limit=10).items, handoffs.waiting(agent, 10)) == ([], [])
        with pytest.raises(NotFound):
            await inbox.decide(agent, run.waiting[0].id, "approve")
        with pytest.raises(NotFound):
            await runs.cancel(agent, run.id)
        with pytest.raises(NotFound):
            suspensions.suspend(agent, "refund", None, False, "")

    olga = shop.backend.signed_in(Actor(name="olga", door="web", operator=True))
    for use_case, *arguments in [
        (specs.publish, "refund"),
        (runs.entries, run.id),
        (tokens.create, "ana", 60, ""),
        (reports.advise, "refund", {}),
    ]:
        with pytest.raises(NotAllowed, match="the project's files"):
            use_case(olga, *arguments)


async def test_the_terminal_and_the_page_spell_out_the_same_invisible_characters(shop):
    give_roles(shop)
    hidden = "a\u200bb\u200fc\u2060d\ufeffe\U000e0041"
    run = await shop.run("A2", 400, script=[call("issue_refund", order_id="A2", amount=400, reason=hidden)])

    page = await (await Web(shop).browser("ana")).get(f"/requests/{run.waiting[0].id}")
    for shown in (page.text, (await printed(shop, "inbox")).out):
        assert ascii(hidden)[1:-1] in shown
        assert not set(hidden) - set("abcde") & set(shown)


async def test_an_edit_on_the_page_is_typed_as_on_the_command_line(shop):
    give_roles(shop)
    run = await shop.run("A2", 400, script=[call("issue_refund", order_id="A2", amount=400, reason="Late")])

    edits = {"amount": "300", "reason": "12"}
    await post(await Web(shop).browser("ana"), f"/requests/{run.waiting[0].id}", edits, verb="approve")

    assert shop.entries(run.id, "person")[0]["edited"] == {"order_id": "A2", "amount": 300, "reason": "12"}


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("tags", '["a"]', ["a"]), ("size", "", None), ("id", "", ""), ("labels", '{"a": 1, "a": 2}', '{"a": 1, "a": 2}')],
)
def test_text_for_a_new_call_is_typed_though_its_other_arguments_are_missing(name, text, value):
    types = {"id": "string", "tags": "array", "size": ["integer", "null"], "labels": "object"}
    parameters = {"type": "object", "properties": {key: {"type": kind} for key, kind in types.items()}}
    tool = ToolSpec(name="tool", kind="effect", parameters=parameters | {"required": ["id", "tags"]})

    assert inbox.typed_value(tool, {}, name, text) == value


async def test_a_refusal_to_resume_names_no_suspension_that_the_caller_may_not_see(shop):
    give_roles(shop)
    private = (shop.root / "specs/refund.spec").read_text().replace("support", "legal")
    shop.add("specs/dispute.spec", private)
    await (await shop.open(worker=False)).suspend("dispute", reason="Under investigation")

    refused = await Web(shop).api("sam").post("/api/resume", json={"spec": "refund"})

    assert (refused.status_code, "dispute" in refused.text) == (403, False)
    assert "Under investigation" in (await printed(shop, "resume", "refund", "--as", "sam")).err


async def test_a_list_of_requests_reads_each_run_once(shop):
    waiting = [(await shop.run(order, 400)).id for order in ("A2", "A5")]
    await shop.stop_worker()

    with mock.patch.object(ledger_runs, "get", wraps=ledger_runs.get) as get:
        listed = await shop.client.inbox()

    assert [item.run for item in listed] == [read.args[1] for read in get.call_args_list] == waiting
