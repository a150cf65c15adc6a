"""What the pages tell the owner of a spec about its runs, incidents and suspensions."""

import re

from remit.ledger import incidents
from tests.support.web import post, text_of

EACH = """---
owner: support
---
# Refund several

## Where We Are

Inputs:
- orders: list of text

## Where We Need to Be

- `true`

## How We Get There

1. For each one in `inputs.orders`, run [Refund](refund.spec) with order_id = `one` and amount = `30`.
"""


async def test_a_space_around_an_input_is_dropped(shop, web):
    await post(await web.browser("sam"), "/specs/refund", {"order_id": " A1 ", "amount": "30 "}, key="k")
    (run,) = await shop.client.runs()
    assert (await shop.ended(run.id)).exit == "complete"


async def test_a_child_that_fails_is_found_by_the_filter_and_named_in_one_handoff(shop, door):
    (shop.root / "specs/several.spec").write_text(EACH)
    web = await door()
    shop.fault("issue_refund", "refuse")
    run = await shop.ended(await shop.start(spec="several", inputs={"orders": ["A1", "nothing"]}))
    sue = await web.browser("sue")

    inbox, failed = text_of(await sue.get("/")), text_of(await sue.get("/runs?state=failed"))

    assert inbox.count("Handoff ·") == 1 and "A part that failed: order A1" in inbox
    assert "Give money backFailed" in failed and f"part of {run.id}" in failed
    assert "Below it, refund may call: " in text_of(await sue.get("/specs/several/docket"))


async def test_a_child_that_was_not_needed_is_shown_as_skipped(shop, door):
    (shop.root / "specs/several.spec").write_text(EACH)
    shop.respond("Missing order: skip.")
    web = await door()
    run = await shop.ended(await shop.start(spec="several", inputs={"orders": ["nothing"]}))
    shown = text_of(await (await web.browser("sue")).get(f"/runs/{run.id}"))
    assert "amount 30 Skipped" in shown and "Failed" not in shown


async def test_each_suspension_keeps_its_reason_and_marks_the_specs_that_it_stops(web):
    olga, sue = await web.browser("olga"), await web.browser("sue")
    for reason in ("The bank is down", "And the rates are wrong"):
        await post(olga, "/suspend", scope="tool issue_refund", reason=reason)

    in_force = text_of(await sue.get("/incidents")).partition("Suspensions so far")[0]
    assert "The bank is down" in in_force and "And by olga: And the rates are wrong" in in_force
    for path in ("/specs", "/specs/refund"):
        assert "Suspended: tool issue_refund" in text_of(await sue.get(path))

    history = text_of(await post(olga, "/resume", scope="tool issue_refund", reason="Mended"))
    assert re.search("olga resumed tool issue_refundMended.*rates are wrong.*bank is down", history)
    assert "Suspended:" not in text_of(await sue.get("/specs"))


async def test_every_incident_can_be_reached(web):
    with web.deps.ledger.writing() as db:
        for number in range(230):
            fields = {"run_id": "", "spec": "refund", "kind": "long wait", "owner": "support", "at": 1 + number // 7}
            incidents.add(db, incidents.Incident(id=f"inc-{number}", text=f"Number {number}.", **fields))
    sue, path, seen = await web.browser("sue"), "/incidents", []
    while path:
        page = (await sue.get(path)).text
        seen += re.findall(r"Number (\d+)\.", page)
        path = "".join(re.findall(r'href="([^"]+)">Older', page)).replace("&amp;", "&")
    assert sorted(map(int, seen)) == list(range(230))


async def test_a_forbidden_page_says_who_can_help(web):
    assert "ask an operator: olga" in text_of(await (await web.browser("lee")).get("/report"), 403)
