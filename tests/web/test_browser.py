import re

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from remit.web import guard
from tests.support.oidc_provider import CLIENT, SECRET, Provider
from tests.support.shop_project import call
from tests.support.web import published, serving

PHONE = {"width": 375, "height": 667}


@pytest.fixture
def chromium(program):
    return program("chromium")


async def test_an_approver_on_a_phone_signs_in_edits_approves_and_sees_it_verified(chromium, shop, web):
    expect.set_options(timeout=60_000)
    async with serving(shop.backend) as (url,), async_playwright() as playwright:
        bearer = {"authorization": f"Bearer {web.token('sam')}"}
        async with httpx.AsyncClient(base_url=url, headers=bearer, trust_env=False, timeout=90) as sam:
            order = {"spec": "refund", "inputs": {"order_id": "A2", "amount": 400}, "executor": "human", "id": "r1"}
            (await sam.post("/api/runs?wait=60", json=order)).raise_for_status()
            for proposal in [
                call("issue_refund", order_id="A2", amount=900, reason="<b>goodwill</b>"),
                call("send_email", order_id="A2", to="a2@example.com", body="Refunded."),
            ]:
                await sam.post("/api/runs/r1/proposals?wait=60", json={"proposal": proposal.model_dump()})

            browser = await playwright.chromium.launch(executable_path=chromium)
            page = await browser.new_page(viewport=PHONE, is_mobile=True, has_touch=True)
            complaints = []
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(error))

            await page.goto(url)
            await page.get_by_label("Personal token").fill(web.token("ana"))
            await page.keyboard.press("Enter")
            await page.get_by_role("link", name="Issue refund: order A2, amount 900").tap()
            await expect(page.get_by_role("button", name="Approve", exact=True)).to_be_in_viewport()
            await expect(page.locator(".action .pairs")).to_contain_text("<b>goodwill</b>")
            await page.get_by_label("A note").fill("Only what was paid")
            await page.get_by_text("Edit before approving").tap()
            await page.get_by_label("amount").fill("400")
            await page.keyboard.press("Enter")
            await expect(page.get_by_label("A note")).to_have_value("Only what was paid")
            await expect(page.get_by_role("button", name="Approve", exact=True)).to_be_hidden()
            widths = [await page.evaluate("document.documentElement.scrollWidth")]
            await page.get_by_role("button", name="Approve as edited").tap()
            await expect(page.get_by_role("status")).to_contain_text("You approved")

            # The run ends only now, so the page has to learn of it by itself.
            await sam.post("/api/runs/r1/proposals", json={"proposal": {"kind": "done"}})
            await expect(page.locator("#heading")).to_contain_text("Verified")
            widths.append(await page.evaluate("document.documentElement.scrollWidth"))
            await browser.close()

    assert (shop.refunds, widths, complaints) == ([400], [PHONE["width"]] * 2, [])
    assert [one["text"] for one in shop.entries("r1", "person")] == ["Only what was paid"]


async def signed_in(playwright, chromium, url, token):
    page = await (await playwright.chromium.launch(executable_path=chromium)).new_page(viewport=PHONE)
    await page.goto(url)
    await page.get_by_label("Personal token").fill(token)
    await page.keyboard.press("Enter")
    return page


async def test_a_note_outlasts_a_sign_in_that_lapses_and_enter_approves_nothing(chromium, shop, web):
    run = await shop.run("A2", 400)
    async with serving(shop.backend) as (url,), async_playwright() as playwright:
        page = await signed_in(playwright, chromium, f"{url}/requests/{run.waiting[0].id}", web.token("ana"))
        await page.get_by_text("Edit before approving").click()
        await page.get_by_label("amount").press("Enter")
        await page.get_by_role("button", name="Drop my changes").click()
        await page.get_by_label("A note").fill("Checked with the carrier")
        await page.context.clear_cookies()
        await page.get_by_role("button", name="Approve", exact=True).click()
        await page.get_by_label("Personal token").fill(web.token("ana"))
        await page.keyboard.press("Enter")

        await expect(page.get_by_label("A note")).to_have_value("Checked with the carrier")
        assert shop.entries(run.id, "person") == []


async def test_an_owner_on_a_phone_adds_a_rule_with_the_words_that_are_offered(chromium, shop, door):
    web = await published(shop, door)
    async with serving(shop.backend) as (url,), async_playwright() as playwright:
        page = await signed_in(playwright, chromium, f"{url}/specs/refund", web.token("sue"))
        await page.get_by_role("link", name="Change it").click()
        text = page.get_by_label("The spec")
        await text.fill(await text.input_value() + "\nPermissions:\n- May not tag the order when the amount ")
        await page.get_by_role("button", name="is over").click()
        await page.get_by_role("button", name="Check it").click()
        await page.get_by_role("alert").get_by_role("link", name="Line").click()
        assert await text.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)") == (
            "- May not tag the order when the amount is over"
        )
        await page.keyboard.press("ArrowRight")
        await page.keyboard.type(" $500.")
        await page.get_by_role("button", name="Check it").click()
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        await page.get_by_role("button", name=re.compile("Publish|Send")).click()
        await expect(page.get_by_role("main")).to_contain_text("+- May not tag the order when the amount is over $500.")


async def test_a_sign_in_that_falls_due_over_a_form_is_confirmed_without_a_tap(chromium, shop, door, monkeypatch):
    shop.change("remit.yaml", "[ana,", "[ana@example.com,")
    await door()
    run = await shop.run("A2", 400)
    with Provider() as provider:
        provider.claims = {"email": "ana@example.com", "email_verified": True}
        for name, value in {"ISSUER": provider.url, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}.items():
            monkeypatch.setenv(f"REMIT_OIDC_{name}", value)
        async with serving(shop.backend) as (url,), async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=chromium)).new_page()
            await page.goto(f"{url}/requests/{run.waiting[0].id}")
            await page.get_by_role("link", name="Sign in with your organisation").click()
            await page.get_by_role("button", name="Approve", exact=True).wait_for()
            first = provider.asked["state"]

            monkeypatch.setattr(guard, "DUE_AFTER", 0)
            page.on("request", lambda sent: "/authorize" in sent.url and monkeypatch.setattr(guard, "DUE_AFTER", 300))
            await page.get_by_role("button", name="Approve", exact=True).click()

            await expect(page.get_by_role("status")).to_contain_text("You approved", timeout=60_000)
        provider.shutdown()
    assert provider.asked["state"] != first
