"""In a real browser: what an approver does, on a phone."""

import re

import httpx
import pytest
from playwright.async_api import expect

from remit.model.decisions import Abstain, Ask
from tests.support.browser import press, words_on
from tests.support.shop_project import call, until
from tests.support.web import post, published, text_of


def page_of(run):
    return f"/requests/{run.waiting[0].id}"


@pytest.mark.postgres
async def test_an_approver_signs_in_edits_approves_and_sees_it_verified(shop, browse):
    browser = await browse()
    bearer = {"authorization": f"Bearer {browser.web.token('sam')}"}
    async with httpx.AsyncClient(base_url=browser.url, headers=bearer, trust_env=False, timeout=90) as sam:
        order = {"spec": "refund", "inputs": {"order_id": "A2", "amount": 400}, "executor": "human", "id": "r1"}
        (await sam.post("/api/runs?wait=60", json=order)).raise_for_status()
        for proposal in [
            call("issue_refund", order_id="A2", amount=900, reason="<b>goodwill</b>"),
            call("send_email", order_id="A2", to="a2@example.com", body="Refunded."),
        ]:
            await sam.post("/api/runs/r1/proposals?wait=60", json={"proposal": proposal.model_dump()})

        page = await browser.open("ana", is_mobile=True, has_touch=True)
        await page.get_by_role("link", name="Issue refund: $900, order A2").tap()
        await expect(page.get_by_role("button", name="Approve", exact=True)).to_be_in_viewport()
        await expect(page.locator(".action .pairs")).to_contain_text("<b>goodwill</b>")
        await page.get_by_label("A note").fill("Only what was paid")
        await page.get_by_text("Edit before approving").tap()
        await page.get_by_label("Amount").fill("400")
        await page.keyboard.press("Enter")
        await expect(page.get_by_label("A note")).to_have_value("Only what was paid")
        await expect(page.get_by_role("button", name="Approve", exact=True)).to_be_hidden()
        await page.get_by_role("button", name="Approve as edited").tap()
        await expect(page.get_by_role("status")).to_contain_text("You approved")

        # The run ends only now, so the page has to learn of it by itself.
        await sam.post("/api/runs/r1/proposals", json={"proposal": {"kind": "done"}})
        await expect(page.locator("#heading")).to_contain_text("Verified")
    assert (shop.refunds, [one["text"] for one in shop.entries("r1", "person")]) == ([400], ["Only what was paid"])


async def test_a_note_outlasts_a_sign_in_that_lapses_and_enter_approves_nothing(shop, browse):
    browser = await browse()
    run = await shop.run("A2", 400)
    page = await browser.open("ana", page_of(run))
    await press(page, "Edit before approving")
    await page.get_by_label("Amount").press("Enter")
    await press(page, "Drop my changes")
    await page.get_by_label("A note").fill("Checked with the carrier")
    await page.context.clear_cookies()
    await press(page, "Approve")
    await page.get_by_label("Personal token").fill(browser.web.token("ana"))
    await page.keyboard.press("Enter")

    await expect(page.get_by_label("A note")).to_have_value("Checked with the carrier")
    assert shop.entries(run.id, "person") == []


async def test_a_wrong_edit_gives_the_reason_and_the_form_again_and_a_cleared_field_is_left_out(shop, browse):
    shop.change("tools.py", 'reason: str = "goodwill", *', "pay_on: date | None = None, *")
    shop.change("tools.py", "import time\n", "import time\nfrom datetime import date\n")
    browser = await browse()
    run = await shop.run("A4", 400, script=[call("issue_refund", order_id="A4", amount=400, pay_on="2040-01-31")])
    page = await browser.open("ana", page_of(run))
    await page.get_by_label("A note").fill("Mine")
    await press(page, "Edit before approving")

    for field, wrong, reason, right in [
        ("Amount", "4000", "The amount is $4,000, which is over $1,000", "400"),
        ("Pay on", "31/02/2040", "pay_on", ""),
    ]:
        await page.get_by_label(field).fill(wrong)
        await press(page, "Approve as edited")
        await expect(page.get_by_role("alert")).to_contain_text(reason)
        assert [await page.get_by_label(name).input_value() for name in (field, "A note")] == [wrong, "Mine"]
        await page.get_by_label(field).fill(right)
    assert (await shop.client.show(run.id)).waiting[0].id == run.waiting[0].id

    await press(page, "Approve as edited")
    assert await until(lambda: shop.refunds) == [400]
    assert shop.entries(run.id, "person")[0]["edited"].get("pay_on") is None


async def test_the_second_approver_sees_the_firsts_change_and_note_and_an_approval_can_be_withdrawn(shop, browse):
    shop.change("specs/refund.spec", "with approval from finance", "with approval from 2 of finance")
    browser = await browse()
    run = await shop.run("A2", 400)
    ana, ben = await browser.open("ana", page_of(run)), await browser.open("ben", page_of(run))
    await ben.get_by_label("A note").fill("Looks right")
    await press(ben, "Approve")
    await ana.reload()
    assert "1 of 2. Approved by ben" in (shown := await words_on(ana)) and "Looks right" in shown
    await ben.goto(page_of(run))
    await press(ben, "Withdraw my approval")
    assert (await shop.client.wait(run.id)).waiting[0].approved_by == ()

    await press(ana, "Edit before approving")
    await ana.get_by_label("Amount").fill("350")
    await press(ana, "Approve as edited")
    for path in (page_of(await shop.client.wait(run.id)), page_of(run)):
        await ben.goto(path)
        shown = await words_on(ben)
        assert "ana approved, and changed the call amount: from 400 to 350" in shown
        assert "Issue refund: $350, order A2" in shown and "issue_refund order_id A2 amount 350" in shown


async def test_a_double_tap_is_one_approval_and_an_address_makes_no_banner(shop, browse):
    browser = await browse()
    run = await shop.run("A2", 400)
    page = await browser.open("ana", page_of(run))
    await page.evaluate("""() => {
        const button = document.querySelector("[value=approve]");
        button.click();
        setTimeout(() => button.click(), 30);
    }""")
    await expect(page.get_by_role("status")).to_contain_text("You approved: Issue refund: $400, order A2")
    assert len(shop.entries(run.id, "person")) == 1
    await page.goto("/?done=Your+account+is+locked")
    assert await page.get_by_role("status").count() == 0 and "locked" not in await words_on(page)


async def test_a_question_is_in_plain_words_and_an_empty_answer_is_refused(shop, browse):
    browser = await browse()
    run = await shop.run(script=[Ask(text="Which order?")])
    page = await browser.open("sam")
    await page.get_by_role("link", name="A question from a script Which order?").click()
    await page.get_by_label("Your answer").fill(" \n")
    await press(page, "Send the answer")
    assert "The answer is empty" in await words_on(page) and shop.entries(run.id, "person") == []


async def test_an_undo_and_giving_up_say_what_follows_and_wait_for_a_yes(shop, browse):
    browser = await browse()
    calls = [
        call("issue_refund", order_id="A1", amount=30),
        call("send_email", order_id="A1", to="a1@example.com", body=""),
    ]
    run, by_hand = await shop.run(script=[*calls, Abstain(text="No more")]), await shop.run("A4", executor="human")
    page = await browser.open("sue", page_of(run))
    await press(page, "Undo its effects")
    assert re.search("Will be undone Issue refund: .*order A1.* will stand Send email", await words_on(page))
    assert shop.entries(run.id, "person") == []
    await press(page, "Yes, undo")
    assert ((await shop.ended(run.id)).state, shop.refunds) == ("failed", [])

    await page.goto(f"/runs/{by_hand.id}/work")
    await press(page, "Give up")
    assert "Give up on this work?" in await words_on(page) and shop.entries(by_hand.id, "submitted") == []
    await press(page, "Yes, give up")
    assert (await shop.ended(by_hand.id)).exit == "abstain"


@pytest.mark.parametrize(("step", "buttons"), [("sign off", "Approve Decline"), ("ring them", "Mark as done Decline")])
async def test_a_task_has_one_button_for_yes(shop, door, step, buttons):
    shop.change("specs/refund.spec", "1. Pay", f"1. Ask finance to {step}.\n1. Pay")
    web, run = await door(), await shop.run()
    assert text_of(await (await web.browser("ana")).get(page_of(run))).endswith(f"' {buttons}")


async def test_an_owner_adds_a_rule_with_the_words_that_are_offered(shop, door, browse):
    page = await (await browse(await published(shop, door))).open("sue", "/specs/refund")
    await press(page, "Change it", "link")
    text = page.get_by_label("The spec")
    await text.fill(await text.input_value() + "\nPermissions:\n- May not tag the order when the amount ")
    await page.get_by_role("button", name="is over").click()
    await press(page, "Check it")
    await page.get_by_role("alert").get_by_role("link", name="Line").click()
    assert await text.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)") == (
        "- May not tag the order when the amount is over"
    )
    await page.keyboard.press("ArrowRight")
    await page.keyboard.type(" $500.")
    await press(page, "Check it")
    await page.get_by_role("button", name=re.compile("Publish|Send")).click()
    await expect(page.get_by_role("main")).to_contain_text("+- May not tag the order when the amount is over $500.")


async def test_versions_can_be_read_by_the_owner_keep_their_notes_and_are_listed_at_once(shop, door, browse):
    browser = await browse(await published(shop, door))
    sue, ana = await browser.open("sue", "/specs"), await browser.open("ana")
    shop.change("remit.yaml", "size(emails) > 0", "size(emails) >= 0")
    (shop.root / "specs/again.spec").write_text((shop.root / "specs/refund.spec").read_text().replace("Give", "Send"))
    wider, new = [f"/requests/{(await shop.client.publish(name, by='olga')).id}" for name in ("refund", "again")]

    await sue.goto(wider)  # only its vocabulary has changed
    assert re.search(
        r"-The customer has heard.*size\(emails\) > 0.*\+The customer has heard.*>= 0", await words_on(sue)
    )
    for path, note, verb in ((wider, "Too loose", "Reject"), (new, "Welcome", "Approve")):
        await ana.goto(path)
        await ana.get_by_label("A note").fill(note)
        await press(ana, verb)

    await sue.goto("/specs")
    await sue.get_by_role("link", name="Send money back").click()
    await expect(sue.get_by_role("main")).to_contain_text("Approved by ana: Welcome")
    await sue.goto("/specs/refund")
    assert re.search("Rejected by ana: Too loose.*Approved by ana: The first", await words_on(sue))


class TestTogether:
    @pytest.fixture
    def orders(self, shop):
        for number in range(11):
            shop.sql("insert into orders values (?, 'delivered', 900, 'b@example.com', '')", f"B{number}")
        return [(f"B{number}", 200 + number) for number in range(11)]

    @pytest.mark.postgres
    @pytest.mark.parametrize("has_javascript", [True, False])
    async def test_ten_approvals_take_three_taps_and_cover_only_what_was_shown(
        self, shop, browse, orders, has_javascript
    ):
        browser = await browse()
        started = [await shop.start(*order) for order in orders[:10]]
        asked = [(await shop.client.wait(run)).waiting[0].id for run in started]
        page = await browser.open("ana", java_script_enabled=has_javascript)

        await page.get_by_role("link", name="Decide together").click()
        await page.get_by_role("button", name="Tick all 10").click()
        await expect(page.get_by_role("checkbox", checked=True)).to_have_count(10)
        late = await shop.run(*orders[10])
        await shop.client.decide(asked[0], "approve", by="ben", edits={"amount": 150})
        await press(page, "Approve ticked")

        await expect(page.get_by_role("status")).to_contain_text("You approved 9 requests")
        await expect(page.get_by_role("alert")).to_contain_text(re.compile(r"\$200, order B0.*decided by ben"))
        await until(lambda: len(shop.refunds) == 10)
        assert sorted(shop.refunds) == [150, *range(201, 210)] and shop.entries(late.id, "person") == []
        assert {one["person"]["name"] for run in started[1:] for one in shop.entries(run, "person")} == {"ana"}

    async def test_it_decides_only_what_each_could_be_decided_by_itself(self, shop, door, orders):
        shop.change("remit.yaml", "[sam, sue]", "[sam, sue, ana]")
        web = await door()
        own, other, unticked = (
            await shop.run(*orders[0], by="ana"),
            await shop.run(*orders[1]),
            await shop.run(*orders[2]),
        )
        question = await shop.run(script=[Ask(text="Which?")], by="ana")
        ana, lee = await web.browser("ana"), await web.browser("lee")

        def send(browser, verb, *runs):
            return post(
                browser, "/together", verb=verb, text="No", **{f"request:{run.waiting[0].id}": "on" for run in runs}
            )

        refused = [
            await send(lee, "approve", other),
            await send(ana, "approve", other, question),
            await send(ana, "approve"),
            await send(ana, "undo", other),
        ]
        assert [page.status_code for page in refused] == [404, 422, 422, 422]
        for _ in "12":
            shown = text_of(await send(ana, "reject", own, other))
            assert "You rejected 1 request." in shown and "was not rejected: ana started the run" in shown
        assert [len(shop.entries(run.id, "person")) for run in (own, other, unticked)] == [0, 1, 0]
