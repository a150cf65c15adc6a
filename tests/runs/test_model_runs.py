"""Whole runs by the model executor. The provider is a scripted stand-in, spoken to over HTTP."""

import json

import pytest

from remit import UsageError
from remit.runtime.core.dependencies import named_model
from tests.support.model_server import INPUT_TOKENS, KEY, OUTPUT_TOKENS, call

REFUND = call("issue_refund", order_id="A1", amount=30)
EMAIL = call("send_email", order_id="A1", to="a1@example.com", body="Refunded.")
MODEL = "model:openai:stand-in"


@pytest.mark.parametrize("executor", [MODEL, "model:anthropic:stand-in"])
async def test_a_model_is_told_why_it_was_denied_and_what_is_unmet(shop, provider, executor):
    provider.script([call("issue_refund", order_id="A1", amount=5000), REFUND], "Done.", EMAIL, "Done now.")

    run = await shop.run(executor=executor)

    assert (run.verification, shop.log) == ("verified", ["refund 30", "email a1@example.com"])
    assert "No permission covers" in json.dumps(provider.requests[1])
    assert "`The customer has heard.` is unmet" in json.dumps(provider.requests[2])
    assert run.used["tokens"] == 4 * (INPUT_TOKENS + OUTPUT_TOKENS)
    assert len(shop.entries(run.id, "model")) == 4


async def test_a_model_that_only_ever_says_done_fails_verification(shop, provider):
    provider.script("Done.", "Really done.")
    run = await shop.run(executor=MODEL)
    assert (run.state, run.handoff.cause, len(provider.requests)) == ("failed", "verification failure", 2)


@pytest.mark.parametrize(
    ("status", "state", "requests"), [(429, "completed", 4), (500, "completed", 4), (400, "escalated", 2)]
)
async def test_a_providers_error_after_a_write_never_repeats_the_write(shop, provider, status, state, requests):
    provider.script(REFUND, status, EMAIL, "Done.")
    run = await shop.run(executor=MODEL)
    assert (run.state, len(provider.requests), shop.refunds) == (state, requests, [30])


async def test_only_the_approved_arguments_run_though_the_model_would_now_say_otherwise(shop, provider):
    provider.script(*(call("issue_refund", order_id="A2", amount=amount) for amount in (400, 450)))
    run = await shop.run("A2", 400, executor=MODEL)
    await shop.stop_worker()
    await shop.start_worker()

    run = await shop.decide(run, "approve")

    assert (shop.refunds, run.waiting[0].args["amount"]) == ([400], 450)


async def test_the_token_budget_stops_a_model(shop, provider):
    shop.limit("At most 200 tokens.")
    provider.script(call("read_page", number=1), REFUND)
    assert ((await shop.run(executor=MODEL)).exit, shop.log) == ("budget", [])


async def test_a_model_sees_no_private_fact_and_no_tool_that_it_may_not_use(shop, provider):
    shop.change("remit.yaml", "order: {read:", "order: {private: true, read:")
    provider.script(call("send_email", order_id="A1", to="guess@example.com", body="Hi"), "Done.", "Done.")
    await shop.run(executor=MODEL)
    assert "a1@example.com" not in json.dumps(provider.requests)
    assert {"get_order", "change_address"}.isdisjoint(
        tool["function"]["name"] for tool in provider.requests[0]["tools"]
    )


async def test_a_model_is_not_shown_a_closing_call_that_was_made_from_a_private_fact(shop, provider):
    shop.change("remit.yaml", "order: {read:", "order: {private: true, read:")
    shop.change("remit.yaml", "tags: {read:", "tags: {private: true, read:")
    shop.change("remit.yaml", """tag: "'closed'"}""", "tag: order.email}")
    shop.change("specs/refund.spec", "- The customer has heard.", "- The case is closed.")
    provider.script(REFUND, "Done.", "Done.")
    await shop.run(executor=MODEL)
    assert (shop.log[-1], len(provider.requests)) == ("tag a1@example.com", 3)
    assert "a1@example.com" not in json.dumps(provider.requests)


async def test_neither_a_key_nor_a_runs_data_reaches_its_history(shop, provider):
    provider.script([REFUND, EMAIL], "Done.")
    run = await shop.run(executor=MODEL)
    workflow = await shop.workflow(run.id)
    await workflow.result()
    history = b"".join(event.SerializeToString() for event in (await workflow.fetch_history()).events)
    assert (b"send_email" in history, KEY.encode() in history, b"a1@example.com" in history) == (True, False, False)


async def test_a_missing_key_is_an_error_before_a_run_exists(shop, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    named_model.cache_clear()
    with pytest.raises(UsageError) as refusal:
        await shop.start(executor="model:anthropic:any")
    assert "ANTHROPIC_API_KEY" in f"{refusal.value.message} {refusal.value.help}"
    assert await shop.client.runs() == []
