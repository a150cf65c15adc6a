"""Changing a spec on the pages, and bringing the change back to its file."""

import re
import shutil
from html import unescape

import pytest

from remit import NotAllowed
from remit.service import editing
from tests.support.web import post, published, text_of

EDIT = "/specs/refund/edit"
WIDER = ("May refund up to $100.", "May refund up to $500.")
NARROWER = ("- May tag the order.\n", "")


@pytest.fixture
async def web(shop, door):
    return await published(shop, door)


async def opened(browser):
    """Gives what sends the editor's form, with one piece of its text replaced."""
    page = (await browser.get(EDIT)).text
    text = unescape(re.search(r'name="text"[^>]*>\n(.*?)</textarea>', page, re.S)[1])
    base = re.search(r'name="base" value="(\w+)"', page)[1]

    async def send(old, new, verb="send"):
        assert old in text
        return await post(browser, EDIT, text=text.replace(old, new).replace("\n", "\r\n"), base=base, verb=verb)

    return send


async def changed(web, old, new):
    page = await (await opened(await web.browser("sue")))(old, new)
    await post(await web.browser("ben"), page.url.path, verb="approve")


def pull(shop, **options):
    return [(one.file, one.outcome) for one in editing.pull(shop.backend.operator("cli"), **options)]


async def test_a_change_is_tried_on_past_runs_sent_approved_and_then_in_force(shop, web):
    past = await shop.decide(await shop.run("A2", 400), "reject")
    sue, ben = await web.browser("sue"), await web.browser("ben")
    send = await opened(sue)

    tried = await send(*WIDER, verb="check")
    assert "it needs approval" in text_of(tried) and "Wider" in text_of(tried)
    assert "1 would go without approval" in text_of(tried) and f"/runs/{past.id}" in tried.text
    assert len(await shop.client.versions("refund")) == 1

    request = (await send(*WIDER)).url.path
    assert (await post(sue, request, verb="approve")).status_code == 403
    assert "+- May refund up to $500." in text_of(await ben.get(request))
    await post(ben, request, verb="approve", text="Fine for the sale")

    assert (await shop.run("A2", 400)).exit == "complete"
    shown = text_of(await sue.get("/specs/refund"))
    assert "Approved by ben: Fine for the sale" in shown and "Approved by ana: The first" in shown


async def test_past_runs_are_held_against_the_active_version_and_not_their_own(shop, web):
    await shop.decide(await shop.run("A2", 400), "reject")
    await changed(web, *WIDER)
    send = await opened(await web.browser("sue"))
    unrelated, back = text_of(await send(*NARROWER, verb="check")), text_of(await send(*reversed(WIDER), verb="check"))
    assert (
        "1 decided the same way" in unrelated
        and "0 would go without" in unrelated
        and "-- May tag the order." in unrelated
    )
    assert "0 decided the same way, 1 would now need approval" in back


async def test_a_change_of_approvers_is_not_called_a_new_approval_and_a_new_ban_is_named(shop, web):
    await shop.run("A2", 400)
    send = await opened(await web.browser("sue"))
    tried = await send("approval from finance.", "approval from legal.\n- May not refund up to $5.", verb="check")
    shown = text_of(tried)
    assert "0 would now need approval, 1 would have a change of approvers" in shown and re.search(
        "Now needs .*legal", shown
    )
    assert "New rule: May not refund up to $5." in shown and "such as" not in shown


async def test_a_mistake_is_shown_with_its_line_and_nothing_is_sent(shop, web):
    page = await (await opened(await web.browser("sue")))("The order is delivered", "The order is deliverd")
    assert re.search(r"Line \d+- The order is deliverd\. .*Did you mean", text_of(page, 422))
    assert len(await shop.client.versions("refund")) == 1


async def test_two_editors_never_overwrite_each_other(shop, web):
    sue, sam = await opened(await web.browser("sue")), await opened(await web.browser("sam"))
    assert "active already" in text_of(await sue(*NARROWER))

    refused = await sam(*WIDER)

    assert "-- May tag the order." in text_of(refused, 409) and WIDER[1] in refused.text
    assert [one.author for one in await shop.client.versions("refund")] == ["sue", "olga"]


async def test_only_the_owner_edits_and_the_owner_can_read_what_another_puts_forward(shop, web):
    for person, status in (("ana", 403), ("lee", 404)):
        browser = await web.browser(person)
        assert (await browser.get(EDIT)).status_code == status
        assert (await post(browser, EDIT, text="x", verb="send")).status_code == status
    shop.change("specs/refund.spec", "owner: support", "owner: legal")
    path = f"/requests/{(await shop.client.publish('refund', by='olga')).id}"
    sue, lee = await web.browser("sue"), await web.browser("lee")

    assert [(await one.get(page)).status_code for page in (path, "/report") for one in (sue, lee)] == [
        200,
        404,
        200,
        403,
    ]
    await post(await web.browser("ana"), path, verb="reject", text="Not legal's")
    assert "Their note: Not legal's" in text_of(await sue.get(path))


async def test_a_published_spec_is_listed_without_its_file(shop, web):
    (shop.root / "specs/refund.spec").unlink()
    assert "Give money back" in text_of(await (await web.browser("sue")).get("/specs"))


async def test_past_runs_are_not_replayed_on_a_private_fact(shop, web):
    shop.change("remit.yaml", "{read: list_orders}", "{read: list_orders, private: true}")
    await shop.run()
    rule = "- May not tag the order when `orders[0].total > 5`.\n"
    shown = text_of(await (await opened(await web.browser("sue")))(NARROWER[0], NARROWER[0] + rule, verb="check"))
    assert "reads a private fact" in shown and "decided the same way" not in shown


class TestPull:
    async def test_stale_files_are_refused_until_the_change_is_pulled(self, shop, web):
        file = shop.root / "specs/refund.spec"
        before = file.read_text()
        await changed(web, *WIDER)
        with pytest.raises(NotAllowed, match="sue changed `refund` on the pages"):
            await shop.client.publish("refund", by="olga")

        assert (pull(shop), pull(shop)) == ([("specs/refund.spec", "written")], [])

        assert file.read_text() == before.replace(*WIDER)
        shop.change("specs/refund.spec", *NARROWER)
        assert (await shop.client.publish("refund", by="olga")).state == "active"

    async def test_a_checkout_from_before_the_pull_stays_refused(self, shop, web, tmp_path):
        older = shutil.copy(shop.root / "specs/refund.spec", tmp_path / "older")
        await changed(web, *WIDER)
        pull(shop)
        shop.change("specs/refund.spec", *NARROWER)
        await shop.client.publish("refund", by="olga")

        shutil.copy(older, shop.root / "specs/refund.spec")
        (shop.root / "remit.pulled").unlink()

        with pytest.raises(NotAllowed, match="these files don't have that change"):
            await shop.client.publish("refund", by="olga")
        assert pull(shop) == [("specs/refund.spec", "written")]
        assert NARROWER[0] not in (shop.root / "specs/refund.spec").read_text()

    async def test_unpublished_work_in_the_file_is_never_lost(self, shop, web):
        await changed(web, *WIDER)
        shop.change("specs/refund.spec", *NARROWER)
        own = (shop.root / "specs/refund.spec").read_text()

        assert pull(shop) == [("specs/refund.spec", "conflict")]
        assert (shop.root / "specs/refund.spec").read_text() == own and not (shop.root / "remit.pulled").exists()
        assert pull(shop, force=True) == [("specs/refund.spec", "written")]
        assert [kept.read_text() for kept in shop.root.glob("specs/*.orig")] == [own]

    async def test_a_file_whose_change_was_only_put_forward_is_not_replaced(self, shop, web):
        shop.change("specs/refund.spec", *WIDER)
        await shop.client.publish("refund", by="olga")
        await (await opened(await web.browser("sue")))(*NARROWER)
        assert pull(shop) == [("specs/refund.spec", "conflict")]

    async def test_retiring_a_spec_loses_no_change(self, shop, web):
        await (await opened(await web.browser("sue")))(*NARROWER)
        await shop.client.retire("refund", by="olga")
        with pytest.raises(NotAllowed, match="don't have that change"):
            await shop.client.publish("refund", by="olga")
        assert pull(shop) == [("specs/refund.spec", "written")]
