"""In a real browser: starting runs, following them, and what a spec's owner is told."""

import re

import pytest
from playwright.async_api import expect

from remit.ledger import incidents
from remit.model.decisions import Abstain, Done
from tests.support.browser import press, words_on
from tests.support.shop_project import call, until
from tests.support.web import post, published

EACH = """---
owner: support
expires: 2090-06-30
---
# Refund several

## Where We Are

Inputs:
- orders: list of text

## Where We Need to Be

- `true`

## How We Get There

1. For each id in `inputs.orders` where `id != 'A3'`, run [Refund](refund.spec) with order_id = `id` and amount = `150`.
"""


@pytest.fixture
def several(shop):
    (shop.root / "specs/several.spec").write_text(EACH)
    return lambda *orders: shop.run(spec="several", inputs={"orders": list(orders)})


async def start(page, order, amount="30", by=None):
    await page.get_by_text("Start a run").click()
    await page.get_by_label("Order").fill(order)
    await page.get_by_label("Amount").fill(amount)
    if by:
        await page.get_by_label("Who does the work").select_option(label=by)
    await press(page, "Start")


async def test_an_unknown_order_is_told_before_a_run_is_made_and_a_space_is_dropped(shop, browse):
    page = await (await browse()).open("sam", "/specs/refund")
    await start(page, "A77")
    await expect(page.get_by_role("alert")).to_contain_text("No run was made: the order for “A77” was not found")
    await page.get_by_label("Order").fill("A3")
    await press(page, "Start")
    await expect(page.get_by_role("alert")).to_contain_text("“The order is delivered.” does not hold")
    assert await shop.client.runs() == []

    await page.get_by_label("Order").fill(" A1 ")
    await press(page, "Start")
    (run,) = await shop.client.runs()
    assert ((await shop.ended(run.id)).exit, shop.refunds) == ("complete", [30])

    await page.goto("/specs/refund")
    await start(page, "A3")
    await press(page, "Start it anyway")
    assert len(await shop.client.runs()) == 2


async def test_a_second_tap_on_start_finds_the_run_whose_work_has_ended_its_precondition(shop, web):
    sam, order = await web.browser("sam"), {"order_id": "A1", "amount": "30"}
    first = await post(sam, "/specs/refund", order, key="k")
    await shop.ended(first.url.path.removeprefix("/runs/"))
    assert (await post(sam, "/specs/refund", order, key="k")).url == first.url


async def test_no_private_fact_is_read_to_say_that_a_run_cant_start(shop, door):
    shop.change("remit.yaml", "{read: list_orders}", "{read: list_orders, private: true}")
    shop.change("specs/refund.spec", "- The order is on file.", "- `orders[4].total < inputs.amount`")
    page = await post(await (await door()).browser("sam"), "/specs/refund", {"order_id": "A1", "amount": "30"}, key="k")
    assert page.url.path.startswith("/runs/")


async def test_with_a_person_as_executor_nothing_is_sent_unless_they_send_it(shop, browse, several):
    shop.change("specs/refund.spec", "- The amount has gone back.\n- The customer has heard.", "- The case is closed.")
    shop.change("specs/refund.spec", "owner:", "executor: steps\nowner:")
    browser = await browse()
    page = await browser.open("sue", "/specs/refund")
    await start(page, "A1", by="A person")
    await expect(page.locator("[data-state=waiting]")).to_have_count(2)
    await page.get_by_role("link", name="Do the work", exact=True).click()
    await expect(page.get_by_role("main")).to_contain_text("finishing also sends: Add tag")
    assert shop.log == []
    await press(page, "Done: verify it, and send that")
    assert await until(lambda: shop.log) == ["tag closed"]

    await page.goto("/specs/several")  # whose children would follow their own steps
    assert await page.get_by_label("Who does the work").locator("option").count() == 1
    refused = await post(await browser.web.browser("sue"), "/specs/several", {"orders": "A2"}, executor="human")
    assert (refused.status_code, len(await shop.client.runs())) == (422, 1)


async def test_a_slip_in_a_persons_call_is_no_proposal_and_enter_sends_nothing(shop, browse):
    browser = await browse()
    run = await shop.run("A4", 50, executor="human")
    page = await browser.open("sue", f"/runs/{run.id}/work")
    await page.get_by_text("Issue refund").click()
    form = page.get_by_role("form", name="issue_refund")
    for typed in ("1,5", "$50"):
        assert shop.entries(run.id, "submitted") == []
        await form.get_by_label("Amount").fill(typed)
        await form.get_by_label("Amount").press("Enter")
        await form.get_by_label("Reason").fill("typed after Enter")
        async with page.expect_navigation():
            await form.get_by_role("button", name="Send it").click()
    assert await until(lambda: shop.refunds) == [50]
    assert shop.entries(run.id, "proposal")[0]["proposal"]["args"]["reason"] == "typed after Enter"


async def test_each_branch_names_all_whom_it_waits_for_and_nobody_else(shop, door):
    shop.change(
        "specs/refund.spec",
        "- May tag",
        "- Must ask legal before they call issue_refund when `args.amount > 500`.\n- May tag",
    )
    branch = "[Refund](refund.spec) with order_id = `'{}'` and amount = `{}`".format
    step = f"In parallel, run {branch('A2', 200)} and {branch('A4', 600)}."
    (shop.root / "specs/both.spec").write_text(EACH.partition("1. For")[0] + f"1. {step}\n")
    web, run = await door(), await shop.run(spec="both", inputs={"orders": []})
    page = (await (await web.browser("sue")).get(f"/runs/{run.id}")).text
    drawn = " ".join(re.findall(r"<text[^>]*>([^<]*)", page))
    assert re.findall(r"Waiting for (finance(?:, legal)?)", drawn) == ["finance", "finance, legal"]
    assert "For finance and legal" in (await (await web.browser("lee")).get("/")).text


async def test_the_picture_says_where_each_item_stands_and_who_is_awaited(shop, browse, several):
    shop.respond("Missing order: skip.")
    browser = await browse()
    run = await several("A2", "nothing", "A3", "A4")
    page = await browser.open("sue", f"/runs/{run.id}")

    step = page.locator("svg [data-step='1']")
    await expect(step).to_contain_text("Waiting for finance")
    assert await step.locator("rect title").all_text_contents() == ["waiting", "skipped", "waiting", "left out"]
    shown = await words_on(page)
    assert "order nothing amount 150 Skipped" in shown and re.search("Item 3 A3 .* does not hold Left out", shown)
    assert "Failed" not in shown and "Verif" not in await page.locator("#heading").inner_text()

    await shop.client.decide(next(one.id for one in run.waiting if one.args["order_id"] == "A2"), "approve", by="ana")
    await page.reload()
    await expect(step).to_contain_text("1 done, 1 skipped, 1 waiting")


async def test_children_are_found_by_state_and_one_that_fails_is_named_in_one_handoff(shop, browse, several):
    browser = await browse()
    failed = await shop.ended((await several("nothing")).id)
    waiting = await several("A2")
    page = await browser.open("sue")
    inbox = await words_on(page)
    assert inbox.count("Handoff ·") == 1 and "A part that failed: order nothing" in inbox

    await page.goto("/runs")
    for tab, run in (("Failed", failed), ("Waiting", waiting)):
        await press(page, tab, "link")
        assert await page.locator("#runs a").count() == 2 and f"part of {run.id}" in await words_on(page)


async def test_a_cancelled_run_has_a_handoff_only_if_something_stands(shop, browse):
    page = await (await browse()).open("sue")
    clean = await shop.run("A2", 400)
    half_done = await shop.run(script=[call("issue_refund", order_id="A1", amount=30), Abstain(text="No more")])
    for run in (clean, half_done):
        await page.goto(f"/runs/{run.id}")
        await page.get_by_text("Cancel the run").click()
        await press(page, "Cancel; effects stand")
        await expect(page.locator("#heading .badges")).to_have_text("Cancelled")

    assert [one.run_id for one in await shop.client.handoffs()] == [half_done.id]
    await page.goto("/runs")
    for tab, number in (("Failed", 0), ("Cancelled", 2)):
        await press(page, tab, "link")
        assert await page.locator("#runs a.card").count() == number


async def test_a_run_that_has_not_been_verified_has_no_verdict(shop, browse):
    browser = await browse()
    run = await shop.run(executor="human")
    await (await shop.client.submit(run.id, Done(text="Too early"), by="sue"))
    page = await browser.open("sue", f"/runs/{run.id}")
    assert (await shop.client.show(run.id)).verification == "rejected"
    assert await page.locator("#heading .badges").inner_text() == "Waiting" and "rejected" not in await words_on(page)


async def test_a_denial_names_the_value_and_the_limit(shop, browse):
    browser = await browse()
    run = await shop.run("A4", 1250.5)
    page = await browser.open("sue")
    said = "“Issue refund” was denied The amount is $1,250.50, which is over $1,000."
    assert said in await words_on(page)
    await page.goto(f"/runs/{run.id}")
    assert said in await words_on(page)


async def test_a_spec_reads_as_a_document_with_its_expressions_folded_away(shop, browse):
    shop.change(
        "specs/refund.spec",
        "Permissions:",
        "<!-- - May refund up to $9. -->\nSee [the\nwiki](https://example.com).\n\nPermissions:",
    )
    page = await (await browse()).open("sue", "/specs/refund")
    document = " ".join((await page.get_by_role("article").inner_text()).split())
    assert (
        "1. Pay the amount back. 2. Write to the customer. See the wiki. Permissions • May refund up to $100."
        in document
    )
    assert (
        not re.search(r"args\.|\$9|#|---", document)
        and await page.get_by_role("article").get_by_role("link").count() == 0
    )
    await page.get_by_role("article").get_by_text("May refund up to $100.").click()
    assert "args.amount <= " in await words_on(page)


async def test_each_suspension_keeps_its_reason_and_marks_the_specs_that_it_stops(browse):
    browser = await browse()
    olga, sue = await browser.open("olga", "/incidents"), await browser.open("sue")
    for reason in ("The bank is down", "And the rates are wrong"):
        await olga.get_by_text("Suspend: stop effects now").click()
        await olga.get_by_role("combobox", name="What").select_option("tool issue_refund")
        await olga.get_by_label("it goes on the record").fill(reason)
        await press(olga, "Suspend")

    await sue.goto("/incidents")
    assert re.search("The bank is down.*And by olga: And the rates are wrong", await words_on(sue))
    for path in ("/specs/refund", "/specs"):
        await sue.goto(path)
        assert "Suspended: tool issue_refund" in await words_on(sue)

    await olga.get_by_label("Why it can go on").fill("Mended")
    await press(olga, "Resume")
    await olga.get_by_text("Suspensions so far").click()
    assert re.search("olga resumed tool issue_refund Mended.*rates are wrong.*bank is down", await words_on(olga))
    await sue.reload()
    assert "Suspended:" not in await words_on(sue)


async def test_the_report_counts_every_run_for_the_published_owner(shop, door, browse):
    browser = await browse(await published(shop, door))
    orders = [("A1", 30), ("A2", 400), ("A4", 400), *[("nothing", 5)] * 27]
    started = [await shop.start(*order) for order in orders]
    await shop.client.cancel(started[2], by="sam")
    await shop.ended(started[0])
    shop.change("specs/refund.spec", "owner: support", "owner: legal")

    sue, lee = await browser.open("sue", "/report"), await browser.open("lee", "/report")
    assert re.search(r"30 runs in this period, of which \d+ ended and 1 completed", await words_on(sue))
    assert "ask an operator: olga" in await words_on(lee)
    await shop.client.retire("refund", by="olga")
    await sue.reload()
    assert "30 runs in this period" in await words_on(sue)


async def test_a_docket_says_what_the_children_may_do_and_when_it_is_to_be_reviewed(browse, several):
    shown = await words_on(await (await browse()).open("sue", "/specs/several/docket"))
    assert "Below it, refund may call: issue_refund" in shown and "Review by 2090-06-30" in shown


async def test_every_incident_can_be_reached_or_searched_for(browse):
    browser = await browse()
    with browser.web.deps.ledger.writing() as db:
        for number in range(130):
            fields = {"run_id": "", "spec": "refund", "kind": "long wait", "owner": "support", "at": 1 + number // 7}
            incidents.add(db, incidents.Incident(id=f"inc-x{number}", text=f"Number {number}.", **fields))
    page = await browser.open("sue", "/incidents")
    seen = re.findall(r"Number (\d+)\.", await words_on(page))
    while await page.get_by_role("link", name="Older").count():
        await press(page, "Older", "link")
        seen += re.findall(r"Number (\d+)\.", await words_on(page))
    assert sorted(map(int, seen)) == list(range(130))

    await page.get_by_label("Search incidents").fill("numb 12")
    await press(page, "Search")
    assert re.findall(r"Number (\d+)\.", await words_on(page)) == ["12"]
