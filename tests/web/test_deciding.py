"""What goes between opening a request and having decided it."""

import asyncio

import pytest

from remit.model.decisions import Abstain
from remit.model.plain_words import in_words
from remit.service import audit
from tests.support.shop_project import call
from tests.support.web import post, text_of


@pytest.fixture
async def for_two(shop, door):
    shop.change("specs/refund.spec", "with approval from finance", "with approval from 2 of finance")
    return await door()


def page_of(run):
    return f"/requests/{run.waiting[0].id}"


async def test_an_approval_can_be_withdrawn_and_then_does_not_count(shop, for_two):
    run = await shop.run("A2", 400)
    ana, ben, path = await for_two.browser("ana"), await for_two.browser("ben"), page_of(run)
    await post(ana, path, verb="approve", text="Looks right")
    assert "1 of 2. Approved by ana" in (shown := text_of(await ben.get(path))) and "Looks right" in shown
    assert "Withdraw" not in shown and (await post(ben, path, verb="withdraw")).status_code == 403

    for _ in "12":
        assert text_of(await post(ana, path, verb="withdraw")).count("ana withdrew the approval") == 1
    await post(ben, path, verb="approve")
    assert ((await shop.client.wait(run.id)).waiting[0].approved_by, shop.refunds) == (("ben",), [])
    assert audit.verify(shop.root, None, ()).findings == []

    await post(ana, path, verb="approve", text="Looks right")
    await shop.ended(run.id)
    assert (shop.refunds, (await post(ana, path, verb="withdraw")).status_code) == ([400], 403)
    assert audit.verify(shop.root, None, ()).findings == []


async def test_a_sign_off_can_be_withdrawn_too(shop, door):
    shop.change("specs/refund.spec", "1. Pay", "1. Ask 2 of finance to sign off.\n1. Pay")
    web, run = await door(), await shop.run()
    for person, verb in (("ana", "approve"), ("ana", "withdraw"), ("ben", "approve")):
        await post(await web.browser(person), page_of(run), verb=verb)
    assert ((await shop.client.wait(run.id)).waiting[0].approved_by, shop.refunds) == (("ben",), [])
    assert audit.verify(shop.root, None, ()).findings == []


@pytest.mark.parametrize("edits", [{}, {"amount": "350"}, {"amount": "350", "reason": ""}])
async def test_two_taps_are_one_approval_and_another_decision_is_still_refused(shop, web, edits):
    run = await shop.run("A2", 400)
    ana, path = await web.browser("ana"), page_of(run)

    taps = [*await asyncio.gather(*(post(ana, path, edits, verb="approve") for _ in "12"))]
    taps.append(await post(ana, path, edits, verb="approve"))

    assert [page.status_code for page in taps] == [200] * 3 and len(shop.entries(run.id, "person")) == 1
    assert f"Issue refund: ${edits.get('amount', 400)}, order A2" in text_of(taps[-1]).partition("Run ·")[0]
    others = [await post(ana, path, verb="reject"), await post(ana, path, {"amount": "300"}, verb="approve")]
    assert [page.status_code for page in others] == [409, 409]


async def test_a_decision_leads_to_the_next_request_and_only_a_real_one_gets_a_banner(shop, web):
    first, second = await shop.run("A2", 400), await shop.run("A4", 150)
    ana, ben = await web.browser("ana"), await web.browser("ben")

    page = await post(ana, page_of(first), verb="approve")

    assert page.url.path == page_of(second) and "You approved: Issue refund: $400, order A2" in text_of(page)
    forged = [str(page.url), "/?done=approve", f"/runs/{first.id}?done=approve", f"/runs/{first.id}?decided=Paid"]
    assert [path for path in forged if 'role="status"' in (await ben.get(path)).text] == []


async def test_an_optional_argument_that_is_cleared_is_not_sent_as_empty_text(shop, web):
    run = await shop.run("A2", 400, script=[call("issue_refund", order_id="A2", amount=400, reason="late")])
    await post(await web.browser("ana"), page_of(run), {"reason": ""}, verb="approve")
    assert shop.entries(run.id, "person")[0]["edited"].get("reason", "goodwill") == "goodwill"


async def test_a_cancel_with_an_undo_says_what_it_will_undo_and_waits_for_a_yes(shop, web):
    run = await shop.run(script=[call("issue_refund", order_id="A1", amount=30), Abstain(text="No more")])
    sue, path = await web.browser("sue"), f"/runs/{run.id}/cancel"

    assert "Will be undone Issue refund: $30, order A1" in text_of(await post(sue, path, undo="yes"))
    assert shop.entries(run.id, "cancel") == []

    await post(sue, path, undo="yes", confirmed="yes")
    assert ((await shop.ended(run.id)).exit, shop.refunds) == ("cancelled", [])


def test_a_summary_keeps_the_amount_and_lets_no_text_pass_for_an_argument():
    args = {"supplierId": "x, amount 5", "number": "P-1", "order": "PO-1", "account": "021", "amount": 9000.5}
    assert in_words("send_payment", args) == (
        'Send payment: supplier "x, amount 5", number P-1, order PO-1, amount 9000.5, …'
    )
