"""Every page in a real browser. The screenshots are left in the test's folder: see them with `--basetemp`."""

import re

import pytest
from axe_playwright_python.async_playwright import Axe
from fastapi.routing import iter_route_contexts

from remit.model.decisions import Abstain, Ask
from tests.support import model_server
from tests.support.browser import DESKTOP, PHONE, press
from tests.support.shop_project import call
from tests.support.web import published

NOT_PAGES = re.compile(r"/(api/|static/|health|metrics|report\.csv|sign-in/|mcp)")
RECALL = """---
owner: support
risk: high
expires: 2090-06-30
---
# Refund a recalled product

Customers who bought it get their money back, whether or not they ask.

## Where We Are

Inputs:
- product: text
- orders: list of text

## Where We Need to Be

- Every customer was refunded: `size(steps[2]) > 0`

## How We Get There

1. Ask support to confirm the recall.
2. For each id in `inputs.orders` where `id != 'A3'`, run [Refund](refund.spec) with order_id = `id` and amount = `120`.
3. If `size(inputs.orders) > 3`, ask legal to tell the regulator.
4. Otherwise, wait 2 days.

Limits:
- Finish within 30 days.
"""


async def stage(shop, provider):
    """Work of every kind, and for each page who opens it, and where."""
    shop.sql("update orders set total = 950")
    shop.sql("insert into orders select 'B' || substr(id, 2), status, total, email, note from orders")
    client, pages = shop.client, {}

    def asked(run):
        return f"/requests/{run.waiting[0].id}"

    done = await shop.run("A1", 30)
    approval = await shop.run("A2", 400)
    await shop.run("B2", 725.5)
    denied = await shop.run("B1", 5000)
    question = await shop.run("B4", 20, script=[Ask(text="Is the postage to be refunded too?")])
    await shop.run("B4", 20, script=[call("change_address", order_id="B4", email="me@example.com")])
    by_hand = await shop.run("B4", 60, executor="human")
    await (await client.submit(by_hand.id, call("issue_refund", order_id="B4", amount=6000), by="sue"))
    by_agent = await shop.run("B4", 60, executor="mcp")
    provider.script(model_server.call("issue_refund", order_id="B1", amount=300))
    by_model = await shop.run("B1", 300, spec="goodwill")
    missing = await shop.run(spec="goodwill", inputs={"order_id": "B4"}, executor="steps", by="sue")
    shop.fault("send_email", "fail after")
    in_doubt = await shop.run("A4", 30)
    recall = await shop.run(spec="recall", inputs={"product": "Kettle K2", "orders": ["A1", "A2", "A3", "B2"]})
    pages["task"] = ("sue", asked(await shop.run(spec="recall", inputs={"product": "Toaster", "orders": ["A2"]})))
    recall = await shop.decide(recall, "approve", by="sue")
    batch = await shop.run(spec="batch", inputs={"product": "Lamp L1", "orders": ["A5", "B5"]})
    pages["batch"] = ("ana", asked(await shop.decide(batch, "approve", by="sue")))
    stuck = await shop.run(
        "B5", 20, script=[call("issue_refund", order_id="B5", amount=20), Abstain(text="No address")]
    )
    pages["escalation"] = ("sue", asked(stuck))
    shop.change("specs/refund.spec", "up to $100.", "up to $250.")
    version = await client.publish("refund", by="sue")
    await client.suspend(tool="add_tag", reason="Tags are being renamed", by="olga")
    return pages | {
        "inbox": ("ana", "/"),
        "inbox-of-an-owner": ("sue", "/"),
        "inbox-empty": ("lee", "/"),
        "inbox-search": ("ana", "/?q=nothing&risk=high"),
        "together": ("ana", "/together?spec=refund&tool=issue_refund"),
        "approval": ("ana", asked(approval)),
        "edit": ("ana", asked(approval), "Edit before approving"),
        "missing-input": ("sue", asked(missing)),
        "question": ("sam", asked(question)),
        "unknown-outcome": ("sue", asked(in_doubt)),
        "version": ("ana", f"/requests/{version.id}"),
        "away": ("ana", "/away"),
        "runs": ("sue", "/runs"),
        "run-done": ("sue", f"/runs/{done.id}"),
        "run-denied": ("sue", f"/runs/{denied.id}"),
        "run-process": ("sue", f"/runs/{recall.id}"),
        "run-model": ("sue", f"/runs/{by_model.id}"),
        "run-mcp": ("sue", f"/runs/{by_agent.id}"),
        "work": ("sue", f"/runs/{by_hand.id}/work"),
        "confirm": ("sue", f"/runs/{by_hand.id}/work", "Give up"),
        "specs": ("sue", "/specs"),
        "spec": ("sue", "/specs/recall"),
        "spec-of-a-run": ("ana", f"/runs/{approval.id}/spec"),
        "editor": ("sue", "/specs/refund/edit", "Check it"),
        "docket": ("sue", "/specs/refund/docket"),
        "incidents": ("olga", "/incidents"),
        "report": ("olga", "/report"),
        "forbidden": ("lee", "/report"),
        "sign-in": (None, "/sign-in"),
    }


async def faults_of(page):
    found = (await Axe().run(page)).response["violations"]
    serious = [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]
    overflow = await page.evaluate("document.documentElement.scrollWidth - innerWidth")
    return serious + [("scrolls sideways", overflow)] * (overflow > 0)


@pytest.mark.postgres
async def test_no_page_has_a_serious_fault_or_scrolls_sideways(shop, door, browse, provider, tmp_path):
    (shop.root / "specs/recall.spec").write_text(RECALL)
    (shop.root / "specs/batch.spec").write_text(RECALL.replace("`120`", "`120`, approved together"))
    shop.respond("Unmet precondition: skip.")
    refund = (
        (shop.root / "specs/refund.spec").read_text().replace("amount: number", "amount: number, asked when needed")
    )
    (shop.root / "specs/goodwill.spec").write_text(refund.replace("Give money back", "Make a goodwill refund"))
    shop.change("specs/goodwill.spec", "---", "---\nexecutor: model:openai:scripted")
    web = await published(shop, door)
    for spec in ("recall", "goodwill", "batch"):
        await shop.client.decide((await shop.client.publish(spec, by="olga")).id, "approve", by="ana")
    pages, browser = await stage(shop, provider), await browse(web)
    people = {
        person: await browser.open(person) if person else await browser.page()
        for person, *_ in {one[:1] for one in pages.values()}
    }
    faults = {}
    for name, (person, path, *buttons) in pages.items():
        page = people[person]
        assert (await page.goto(path)).status == (403 if name == "forbidden" else 200), name
        for button in buttons:
            await press(page, button)
        await page.set_viewport_size(DESKTOP)
        await page.screenshot(path=tmp_path / f"{name}-desktop.png", full_page=True)
        await page.emulate_media(color_scheme="dark")
        faults[name] = await faults_of(page)
        await page.emulate_media(color_scheme="light")
        await page.set_viewport_size(PHONE)
        await page.screenshot(path=tmp_path / f"{name}-phone.png", full_page=True)
        await page.evaluate("document.querySelectorAll('main details').forEach(one => one.open = true)")
        faults[name] += await faults_of(page)

    assert {name: found for name, found in faults.items() if found} == {}
    paths = [path.partition("?")[0] for _, path, *_ in pages.values()]
    routes = {one.path for one in iter_route_contexts(web.app.routes) if "GET" in (one.methods or ())}
    seen = {route for route in routes for path in paths if re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), path)}
    assert [route for route in routes - seen if not NOT_PAGES.match(route)] == []
