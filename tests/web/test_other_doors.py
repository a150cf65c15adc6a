"""The pages, for people who come through a provider or a proxy, and for runs that models and outside agents work on."""

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.async_api import expect

from remit.web import guard
from tests.support import model_server
from tests.support.browser import press, words_on
from tests.support.oidc_provider import CLIENT, SECRET, Provider

pytestmark = pytest.mark.postgres
EMAIL = {"order_id": "A2", "to": "a2@example.com", "body": "Refunded."}


async def test_a_sign_in_through_a_provider_that_falls_due_over_a_form_is_confirmed_without_a_tap(
    shop, browse, monkeypatch
):
    shop.change("remit.yaml", "[ana,", "[ana@example.com,")
    with Provider() as provider:
        provider.claims = {"email": "ana@example.com", "email_verified": True}
        for name, value in {"ISSUER": provider.url, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}.items():
            monkeypatch.setenv(f"REMIT_OIDC_{name}", value)
        page = await (await browse()).page()
        run = await shop.run("A2", 400)
        await page.goto(f"/requests/{run.waiting[0].id}")
        await page.get_by_role("link", name="Sign in with your organisation").click()
        await page.get_by_role("button", name="Approve", exact=True).wait_for()
        first = provider.asked["state"]

        monkeypatch.setattr(guard, "DUE_AFTER", 0)
        page.on("request", lambda sent: "/authorize" in sent.url and monkeypatch.setattr(guard, "DUE_AFTER", 300))
        await page.get_by_role("button", name="Approve", exact=True).click()

        await expect(page.get_by_role("status")).to_contain_text("You approved")
        provider.shutdown()
    assert provider.asked["state"] != first


async def test_behind_a_proxy_its_header_is_who_approves(shop, browse, monkeypatch):
    monkeypatch.setenv("REMIT_PROXY_HEADER", "X-Forwarded-User")
    monkeypatch.setenv("REMIT_PROXY_ADDRESSES", "127.0.0.1")
    page = await (await browse()).page(extra_http_headers={"X-Forwarded-User": "ben"})
    run = await shop.run("A2", 400)
    await page.goto("/")
    await page.get_by_role("link", name="Issue refund: $400").click()
    await press(page, "Approve")
    assert ((await shop.ended(run.id)).exit, shop.entries(run.id, "person")[0]["person"]["name"]) == ("complete", "ben")


async def approve_and_follow(browser, proposer):
    page = await browser.open("ana")
    await page.get_by_role("link", name="Issue refund: $400, order A2").click()
    await expect(page.get_by_role("main")).to_contain_text(f"proposed by {proposer}")
    await press(page, "Approve")
    return page


async def test_a_scripted_models_run_is_approved_and_followed(shop, browse, provider):
    refund, too_much = (model_server.call("issue_refund", order_id="A2", amount=amount) for amount in (400, 4000))
    provider.script(too_much, refund, model_server.call("send_email", **EMAIL), "All <b>done</b>.")
    browser = await browse()
    await shop.run("A2", 400, executor="model:openai:scripted")

    page = await approve_and_follow(browser, "model:openai:scripted")

    await expect(page.locator("#heading")).to_contain_text("Verified")
    shown = await words_on(page)
    for part in ("The amount is $4,000, which is over $1,000.", "not checked All <b>done</b>.", "Tokens 480 of"):
        assert part in shown


async def test_an_outside_agents_run_is_approved_and_followed(shop, browse):
    browser = await browse()
    run = await shop.run("A2", 400, executor="mcp")
    issued = await browser.web.api("sue").post(f"/api/runs/{run.id}/token")
    bearer = {"authorization": f"Bearer {issued.json()['token']}"}
    async with (
        httpx2.AsyncClient(headers=bearer, trust_env=False, timeout=90) as http,
        Client(streamable_http_client(f"{browser.url}/mcp", http_client=http)) as agent,
    ):
        sue = await browser.open("sue", f"/runs/{run.id}")
        await expect(sue.locator("[data-step='1']")).to_contain_text("Waiting for an outside agent")
        await agent.call_tool("issue_refund", {"order_id": "A2", "amount": 400})
        page = await approve_and_follow(browser, "an outside agent")
        await agent.call_tool("send_email", EMAIL)
        await agent.call_tool("finish", {})

    await expect(page.locator("#heading")).to_contain_text("Verified")
    assert "Issue refund: $400, order A2" in await page.locator("#effects").inner_text()
