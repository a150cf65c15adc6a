import re
from html import unescape

from remit.model.decisions import Abstain, Ask
from tests.support.shop_project import call
from tests.support.web import post, text_of

MARKUP = "<img src=x onerror=alert(1)>\"'</textarea>{{7*7}}"
NASTY = MARKUP + "\x1b[2J\x9b\u202e"


async def test_an_approval_shows_what_is_needed_to_decide_it(shop, web):
    run = await shop.run("A2", 400)
    ana, path = await web.browser("ana"), f"/requests/{run.waiting[0].id}"

    assert path in (await ana.get("/")).text
    shown = text_of(await ana.get(path))
    for part in (
        "issue_refund",
        "amount 400",
        "with approval from finance",
        "Can be undone",
        "refunds read",
        "Expires",
    ):
        assert part in shown
    starters = await (await web.browser("sam")).get(path)
    assert "sam started the run" in text_of(starters)
    assert 'value="approve"' not in starters.text

    mistyped = await post(ana, path, {"amount": "4oo"}, verb="approve", transaction="yes")
    assert (mistyped.status_code, "must be a number" in mistyped.text, "4oo" in mistyped.text) == (422, True, True)
    await post(ana, path, verb="reject", text="Too much")
    await shop.ended(run.id)
    assert "Ana rejected “Issue refund”: Too much" in text_of(await ana.get(f"/runs/{run.id}"))


async def test_an_edit_leaves_untouched_arguments_exactly_as_they_were(shop, web):
    reason = "\ntwo\r\nlines\x1b"
    run = await shop.run("A2", 400, script=[call("issue_refund", order_id="A2", amount=400, reason=reason)])
    ana, path = await web.browser("ana"), f"/requests/{run.waiting[0].id}"
    form = await post(ana, path, verb="edit")
    shown = re.search(r'name="value:reason"[^>]*>\n(.*?)</textarea>', form.text, re.S)[1]

    await post(ana, path, {"amount": "350", "reason": shown.replace("\n", "\r\n")}, verb="approve")

    assert shop.entries(run.id, "person")[0]["edited"] == {"order_id": "A2", "amount": 350, "reason": reason}


async def test_the_run_page_and_the_spec_page_tell_the_whole_story(shop, web, monkeypatch):
    monkeypatch.setenv("REMIT_TEMPORAL_UI", "http://localhost:8233")
    calls = [call("change_address", order_id="A1", email="x"), call("issue_refund", order_id="A1", amount=30)]
    run = await shop.run(script=[*calls, Abstain(text="All is well")])
    sue = await web.browser("sue")
    await post(sue, f"/requests/{run.waiting[0].id}", verb="fail")
    await shop.ended(run.id)

    page = await post(sue, f"/runs/{run.id}/handoff", verb="accept", note="Mine")

    for part in (
        *(f"version {run.version[:12]}", "The order is delivered. Held", "May not change the address"),
        *("Proposals 3 of", "The amount has gone back. Met", "The customer has heard. Not met"),
        *("Denied: “Change address”", "Committed: “Issue refund”", "Stands", "Forbidden action", "Gave up"),
        *("which Remit has not checkedAll is well", "Accepted by sue", "scripted"),
    ):
        assert part in text_of(page)
    assert 'data-step="1" data-state=' in page.text
    assert "http://localhost:8233/namespaces/" in page.text
    for path in ("/specs/refund", f"/runs/{run.id}/spec"):
        assert "May not change the address.Deny change_address" in text_of(await sue.get(path))


async def test_a_person_as_executor_meets_the_gate_and_the_verifier_and_no_private_fact(shop, door):
    shop.change("remit.yaml", "  orders: {read: list_orders}", "  orders: {read: list_orders, private: true}")
    shop.change("remit.yaml", "{read: order_tags,", "{read: order_tags, private: true,")
    shop.change("remit.yaml", "tag: \"'closed'\"", "tag: 'orders[4].email'")
    shop.change("remit.yaml", "\"'closed' in tags\"", "size(tags) > 0")
    shop.change("specs/refund.spec", "- The order is on file.", "- The order is on file.\n- `size(orders) > 0`")
    shop.change(
        "specs/refund.spec", "heard.\n", "heard.\n- The case is closed.\n\nOutputs:\n- last: `orders[4].email`\n"
    )
    web = await door()
    sue, order, seen = await web.browser("sue"), {"order_id": "A2", "amount": "400"}, []

    started = [await post(await web.browser("sam"), "/specs/refund", order, executor="human", key="k") for _ in "12"]
    (run,) = await shop.client.runs()
    assert [page.url.path for page in started] == [f"/runs/{run.id}"] * 2
    task = (await shop.client.wait(run.id)).waiting[0]
    assert task.id in (await sue.get("/")).text

    async def work(values=(), **fields):
        await post(sue, f"/runs/{run.id}/work", values, **fields)
        await shop.client.wait(run.id)
        seen.append(await sue.get(f"/runs/{run.id}/work", follow_redirects=True))
        return text_of(seen[-1])

    assert "Denied" in await work(order | {"amount": "5000"}, tool="issue_refund")
    assert "Unmet" in await work(kind="done", text="Trust me")
    assert "Waiting" in await work(order, tool="issue_refund")
    assert (await post(await web.browser("ana"), f"/runs/{run.id}/work", kind="done")).status_code == 403
    approval = next(one for one in (await shop.client.show(run.id)).waiting if one.kind == "approval")
    seen += [await sue.get(path) for path in (f"/requests/{approval.id}", f"/api/runs/{run.id}/briefing")]
    await shop.client.decide(approval.id, "approve", by="ana")
    await work(order, tool="issue_refund")  # a second tap
    await work({"order_id": "A2", "to": "a2@example.com", "body": "Sorry"}, tool="send_email")
    assert "Verified" in await work(kind="done")

    assert shop.log == ["refund 400", "email a2@example.com", "tag a5@example.com"]
    seen += [await sue.get(f"/api/runs/{run.id}{part}") for part in ("", "/record", "/events")]
    assert [(page.url.path, page.status_code) for page in seen if "a5@" in page.text or page.is_error] == []
    assert (await web.api("olga").get(f"/api/runs/{run.id}")).json()["outputs"] == {"last": "a5@example.com"}


async def test_markup_and_terminal_escapes_come_out_as_text(shop, door):
    name = "<b onclick=x>eve</b>"
    shop.change("remit.yaml", "[sam, sue]", f"[sam, '{name}']")
    shop.change("specs/refund.spec", "# Give money back", f"# Give `{MARKUP}` back")
    shop.sql("update orders set note = ?", NASTY)
    web = await door()
    script = [
        call(NASTY, **{NASTY: NASTY}),
        call("add_tag", order_id="A2", tag=NASTY),
        Ask(text=NASTY),
        call("issue_refund", order_id="A2", amount=400, reason=NASTY),
    ]
    run = await shop.run("A2", 400, script=script, by=name)
    eve, question = await web.browser(name), f"/requests/{run.waiting[0].id}"
    await post(eve, question, verb="answer", text=NASTY)
    run = await shop.client.wait(run.id)
    ana, approval = await web.browser("ana"), f"/requests/{run.waiting[0].id}"

    quoting = [await eve.get(path) for path in (question, f"/runs/{run.id}")]
    quoting += [await ana.get(approval), await post(ana, approval, {"amount": NASTY}, verb="approve")]
    others = [
        await eve.get(path) for path in ("/?others=true", "/runs", "/specs", "/specs/refund", f"/runs?spec={MARKUP}")
    ]
    bodies = [await eve.get(f"/api{path}") for path in (approval, f"/runs/{run.id}", f"/runs/{run.id}/record")]

    for page in quoting + others:
        assert not re.search("<img|<b onclick|[\x1b\x9b\u202e]", page.text), page.url
    for page in quoting:
        assert MARKUP + r"\x1b[2J\x9b\u202e" in unescape(page.text), page.url
    assert all(body.text.isascii() and body.text.isprintable() for body in bodies)
    assert bodies[0].json()["args"]["reason"] == NASTY


async def test_a_runs_page_does_not_show_an_unknown_cost_as_zero(shop, web, provider):
    provider.usage = None
    provider.script("Done.", "Done.")
    run = await shop.run(executor="model:openai:stand-in")
    shown = text_of(await (await web.browser("sam")).get(f"/runs/{run.id}"))
    assert re.search(r"Tokens \(estimated\) [\d,]+ of .* Model spend unknown", shown)
