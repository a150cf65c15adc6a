"""Amending, retrying and resuming as people do, on a real server."""

import asyncio
import re
import shlex
from pathlib import Path

import pytest

from remit.errors import NotAllowed
from tests.support.command_line import finish, spawn
from tests.support.web import Web, post

PAGE = (Path(__file__).parents[2] / "docs" / "corrections.md").read_text()
EACH = "For each who in `due`, run [One](one.spec) with account = `who`."


async def remit(bank, *arguments):
    return await asyncio.to_thread(finish, spawn(bank.root, *arguments))


async def test_the_page_on_corrections(bank, shop):
    rules = ["Must ask finance before they call `pay` when `args.account == 'C'`."]
    bank.spec("one", "Pay.", may=["May call `pay` when `args.amount <= 500`, without approval."], rules=rules)
    shop.add("specs/payroll.spec", re.search(r"```markdown payroll.spec\n(.*?)```", PAGE, re.DOTALL)[1])
    bank.set("refused", "pay D 100")
    client = await shop.open()
    commands = re.findall(r"^remit (.*?) +# exit (\d)$", PAGE, re.MULTILINE)
    assert len(commands) == 7

    for command, code in commands:
        if command.startswith("retry"):
            bank.set("refused")
        if "REQUEST" in command:
            command = command.replace("REQUEST", (await client.inbox())[0].id)
        done = await remit(bank, *shlex.split(command))
        assert done.code == int(code), done

    assert ("retry of dec" in done.words, sorted(bank.log)) == (True, ["pay A 100", "pay B 100", "pay D 100"])


async def test_thirty_payments_with_three_failures_are_finished_while_the_run_is_open(bank, shop):
    bank.set("due", *range(30))
    bank.set("refused", "pay 3 100", "pay 17 100", "pay 29 100")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH)
    waiting = await shop.run(spec="top", inputs={})
    bank.set("refused")

    done = await remit(bank, "retry", waiting.id, "--as", "ana", "--json")

    assert (done.code, done.json["id"], len(bank.log), len(set(bank.log))) == (0, waiting.id, 30, 30)


@pytest.mark.parametrize("door", ["page", "api", "client"])
async def test_an_accepted_handoff_is_finished_by_a_retry(door, bank, shop):
    bank.set("refused", "tell Dec")
    bank.spec("top", "Pay.", "Tell.", front="owner: finance", Failure=["Tool failure: fail."])
    failed, web = await shop.run(spec="top", inputs={}), Web(shop)
    await shop.client.handoff(failed.id, "pass", to="desk", by="ana")
    await shop.client.handoff(failed.id, "accept", by="lea")
    bank.set("refused")

    if door == "page":
        browser = await web.browser("lea")
        assert f'action="/runs/{failed.id}/retry"' in (await browser.get(f"/runs/{failed.id}")).text
        assert f'goes on from <a href="/runs/{failed.id}">' in (await post(browser, f"/runs/{failed.id}/retry")).text
    elif door == "api":
        other = await web.api("lea").post(f"/api/runs/{failed.id}/retry", json={"inputs": {"memo": "mine"}})
        assert other.status_code == 403
        assert (await web.api("lea").post(f"/api/runs/{failed.id}/retry")).json()["retry_of"] == failed.id
    else:
        assert await shop.client.retry(failed.id, by="lea") == f"{failed.id}@2"

    assert ((await shop.ended(f"{failed.id}@2")).exit, bank.log) == ("complete", ["pay A 100", "tell Dec"])


async def test_a_retry_does_not_answer_the_question_after_an_amend(bank, shop):
    bank.spec("top", "Pay.", "Ask desk to file it.")
    run = await shop.run(spec="top", inputs={})
    await shop.client.amend(run.id, {"amount": 90})
    [request] = (await shop.client.wait(run.id)).waiting

    with pytest.raises(NotAllowed, match="no failure to try again"):
        await shop.client.retry(run.id)

    assert (await remit(bank, "resolve", request.id, "--keep", "--as", "ana")).code == 4
    assert ((await shop.client.wait(run.id)).waiting[0].kind, bank.log) == ("task", ["pay A 100"])


async def test_a_resume_wakes_the_run_and_its_approvers_are_asked_again(bank, shop):
    bank.spec("one", "Pay.", rules=["Must ask finance before they call `pay`."])
    bank.spec("top", "Run [One](one.spec).")
    run = await shop.run(spec="top", inputs={})
    await shop.client.suspend("top", by="olga")
    await shop.decide(run, "approve")
    waited = await remit(bank, "wait", run.id)
    assert (waited.code, "spec top was suspended by olga" in waited.words) == (4, True)

    await shop.client.resume("top")
    asked = await shop.client.wait(run.id)

    assert (asked.waiting[0].kind, bank.log) == ("approval", [])
    assert ((await shop.decide(asked, "approve")).exit, bank.log) == ("complete", ["pay A 100"])
