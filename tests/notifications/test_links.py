"""With a real worker and a real browser: a notification leads to the page on which it is dealt with."""

import socket

from tests.support.browser import browsing, press, words_on
from tests.support.shop_project import call, until
from tests.support.web import Web


async def test_a_version_and_an_incident_are_announced_with_links_to_their_pages(
    shop, notifying, hook, mailbox, program, monkeypatch
):
    shop.change("specs/refund.spec", "# Give", "---\nowner: support\n---\n# Give")
    shop.add("remit.yaml", "\npublishing: {approver: finance}\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("REMIT_WEB_URL", f"http://127.0.0.1:{port}")

    async def link(kind):
        told = await until(lambda: next((one.remit for one in hook.calls if one.remit["kind"] == kind), None))
        return told["url"]

    client = await shop.open()
    async with browsing(Web(shop), program("chromium"), port) as browser:
        await client.publish("refund", by="sam")
        ana = await browser.open("ana", await link("publication"))
        assert "Publish sam\u2019s change to “Give money back”?" in await words_on(ana)
        await press(ana, "Approve")

        await shop.run(script=[call("change_address", order_id="A1", email="x@example.com")])
        sue = await browser.open("sue", await link("forbidden action"))
        assert "“Change address” was denied: May not change the address." in await words_on(sue)
    await until(lambda: {"finance@example.com", "support@example.com"} <= set(mailbox.recipients))
