"""On a real server: the workflow takes a migration up, whichever door it came through."""

import asyncio

from remit.audit import verify_ledger
from tests.support.command_line import call as remit
from tests.support.web import HTML, post
from tests.web.conftest import door  # noqa: F401


async def test_runs_are_migrated_by_the_api_a_page_and_the_command_line(shop, door):  # noqa: F811
    web = await door()
    first, second = await shop.run("A2", 400), await shop.run("A2", 401)
    sam = await web.browser("sam")
    assert "Migrate the run" not in (await sam.get(f"/runs/{first.id}", headers=HTML)).text
    shop.change("specs/refund.spec", "Limits:\n", "Limits:\n- At most 7 calls of issue_refund.\n")
    assert "Migrate the run" in (await sam.get(f"/runs/{first.id}", headers=HTML)).text

    assert "sam migrated the run" in (await post(sam, f"/runs/{first.id}/migrate")).text
    told = await asyncio.to_thread(remit, shop.root, "migrate", "--spec", "refund", "--as", "sam", "--json")
    moved = (await web.api("sam").post(f"/api/runs/{second.id}/migrate?wait=30")).json()

    assert [(one["run"], one["outcome"]) for one in told.json] == [(first.id, "current"), (second.id, "migrated")]
    assert moved["migrated_from"] == [second.version]
    assert moved["waiting"][0]["id"] != second.waiting[0].id
    assert [one.outcome for one in await shop.client.migrate(first.id)] == ["current"]
    await shop.client.decide((await shop.client.wait(first.id)).waiting[0].id, "approve", by="ana")
    assert ((await shop.client.wait(first.id)).exit, shop.log.count("refund 400")) == ("complete", 1)
    shown = await asyncio.to_thread(remit, shop.root, "show", first.id)
    assert f"migrated from version {first.version[:12]}" in shown.words
    assert "migrated by sam" in (await asyncio.to_thread(remit, shop.root, "wait", first.id)).words
    shop.change("specs/refund.spec", "At most 7", "At most 8")
    told = await asyncio.to_thread(remit, shop.root, "migrate", second.id, "--as", "sam", "--detach", "--json")
    assert (told.code, len(told.json["migrated_from"])) == (0, 2)
    assert verify_ledger(web.deps.ledger).findings == []
