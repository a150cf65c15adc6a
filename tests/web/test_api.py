import asyncio
import json

import httpx

from remit.model.decisions import Abstain
from remit.service import runs as runs_service
from remit.service import tokens
from tests.support.audited import mark_email
from tests.support.shop_project import until
from tests.support.web import serving

WAIT = {"wait": 60}


def refund(order="A2", amount=400, **more):
    return {"spec": "refund", "inputs": {"order_id": order, "amount": amount}, **more}


async def test_a_start_can_be_repeated_by_id_or_by_key(door):
    web = await door(worker=False)
    sam, sue, key = web.api("sam"), web.api("sue"), {"idempotency-key": "ticket 7"}

    by_id = [await sam.post("/api/runs", json=refund(amount=amount, id="r1")) for amount in (400, 400, 5)]
    by_key = [await who.post("/api/runs", json=refund(), headers=key) for who in (sam, sam, sue)]

    assert [response.status_code for response in by_id + by_key] == [201, 200, 409, 201, 200, 201]
    assert by_key[0].json()["id"] == by_key[1].json()["id"] != by_key[2].json()["id"]


async def test_the_network_names_no_file_and_chooses_no_model(shop, door):
    shop.add("calls.jsonl", '{"done": ""}\n')
    web = await door(worker=False)
    sam = web.api("sam")
    orders = [
        (refund(spec="specs/refund.spec"), 404),
        (refund(spec=str(shop.root / "specs/refund.spec")), 404),
        (refund(executor="script:calls.jsonl"), 422),
        (refund(executor="model:openai:any"), 403),
        (refund(amount="lots"), 422),
        (refund(amount=[[[]]], id="a/b"), 422),
    ]

    assert [(await sam.post("/api/runs", json=order)).status_code for order, _ in orders] == [s for _, s in orders]
    for body in ('{"spec": "\\ud800"}', '{"spec": "refund", "inputs": {"amount": NaN}}', "[" * 100_000, "{"):
        response = await sam.post("/api/runs", content=body, headers={"content-type": "application/json"})
        assert response.status_code in (400, 422)
    assert (await web.api("ana").post("/api/runs", json=refund())).status_code == 403
    assert await shop.client.runs() == []


async def test_seeing_a_run_is_not_enough_to_decide_or_steer_it(shop, web):
    sam, ana = web.api("sam"), web.api("ana")
    run = (await sam.post("/api/runs", json=refund(id="r1"), params=WAIT)).json()
    decision = f"/api/requests/{run['waiting'][0]['id']}/decision"

    refused = [await web.api(name).post(decision, json={"verb": "approve"}) for name in ("sam", "sue", "olga")]
    refused += [
        await ana.post("/api/runs/r1/cancel"),
        await ana.post("/api/runs/r1/amend", json={"inputs": {"amount": 1}}),
    ]
    assert [response.status_code for response in refused] == [403] * 5

    run = (await sam.post("/api/runs/r1/amend", json={"inputs": {"amount": 300}}, params=WAIT)).json()
    assert (await ana.post(decision, json={"verb": "approve"})).status_code == 409
    run = await ana.post(f"/api/requests/{run['waiting'][0]['id']}/decision", json={"verb": "approve"}, params=WAIT)

    assert (run.json()["verification"], shop.refunds) == ("verified", [300])
    assert shop.entries("r1", "person")[0]["person"] == {"name": "ana", "door": "api", "operator": False}


async def test_paging_reaches_every_run_that_one_may_see_and_no_other(shop, door, monkeypatch):
    shop.add("specs/other.spec", (shop.root / "specs/refund.spec").read_text().replace("support", "legal"))
    web = await door(worker=False)
    monkeypatch.setattr(runs_service, "SCANNED", 2)
    for number, mark in enumerate("sSSSSSSSsssSs"):
        await shop.start(id=f"{mark}{number}", **({"spec": "other", "by": "lee"} if mark == "S" else {}))

    sue, seen, query = web.api("sue"), [], {"limit": 2}
    while query.get("cursor", "") is not None:
        page = await sue.get("/api/runs", params=query)
        assert "_S" not in page.text
        seen += [run["id"] for run in page.json()["items"]]
        query["cursor"] = page.json()["next"]

    assert seen == ["s12", "s10", "s9", "s8", "s0"]
    assert (await sue.post("/api/runs", json=refund("A1", 30, id="S1"))).json()["error"] == "that id is taken"


async def test_the_inbox_is_riskiest_then_oldest_and_opens_to_a_fallback_when_late(shop, door):
    shop.add("specs/risky.spec", (shop.root / "specs/refund.spec").read_text().replace("---\n", "---\nrisk: high\n", 1))
    shop.change("remit.yaml", "[ana, ben, cy]", "{members: [ana], respond_within: 1s, fallback: legal, queue_limit: 3}")
    web = await door()
    for name, spec, order in [("old", "refund", "A2"), ("new", "refund", "A4"), ("risky", "risky", "A5")]:
        await shop.run(order, 400, spec=spec, id=name)
    ana, lee = web.api("ana"), web.api("lee")

    first = (await ana.get("/api/requests", params={"limit": 2})).json()
    second = (await ana.get("/api/requests", params={"limit": 2, "cursor": first["next"]})).json()
    assert ([item["run"] for item in first["items"] + second["items"]], second["next"]) == (
        ["risky", "old", "new"],
        None,
    )
    assert (await web.api("sam").get("/api/requests?mine=true")).json()["items"] == []
    assert "new runs wait" in (await ana.get("/")).text

    async def late_ones():
        return (await lee.get("/api/requests?mine=true")).json()["items"]

    late = (await until(late_ones))[0]
    approved = await lee.post(f"/api/requests/{late['id']}/decision", json={"verb": "approve"}, params=WAIT)
    assert (late["late"], approved.json()["state"]) == (True, "completed")


async def test_a_handoff_is_passed_rejected_and_accepted_on_the_record(shop, web):
    run = await shop.run(script=[Abstain(text="no")])
    path = f"/api/runs/{run.id}/handoff"

    async def respond(person, verb, **more):
        response = await web.api(person).post(path, json={"verb": verb, **more})
        waiting = [name for name in ("sue", "lee", "olga") if (await web.api(name).get("/api/handoffs")).json()]
        return response.status_code, waiting

    assert await respond("ana", "accept") == (403, ["sue"])
    assert await respond("sue", "pass", to="nowhere") == (422, ["sue"])
    assert await respond("sue", "pass", to="legal") == (200, ["lee"])
    assert await respond("lee", "reject") == (422, ["lee"])
    assert await respond("lee", "reject", note="Not ours") == (200, ["olga"])
    assert await respond("olga", "accept") == (200, [])
    assert await respond("olga", "pass", to="legal") == (403, [])
    recorded = [(entry["person"]["name"], entry["verb"]) for entry in shop.entries(run.id, "handoff")]
    assert recorded == [("sue", "pass"), ("lee", "reject"), ("olga", "accept")]


async def test_the_event_stream_is_live_resumes_and_ends_with_its_token(shop, web):
    run = await shop.run("A2", 400)
    path, secret = f"/api/runs/{run.id}/events", web.token("sam")
    so_far = (await web.api("sam").get(f"/api/runs/{run.id}/record")).json()["items"]

    async def data(response):
        return [json.loads(line[6:]) async for line in response.aiter_lines() if line.startswith("data: ")]

    async with serving(shop.backend) as (url,), httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http:
        async with http.stream("GET", path, headers={"authorization": f"Bearer {secret}"}) as response:
            await asyncio.to_thread(tokens.end, web.deps, tokens.identify(web.deps, secret).id)
            cut_short = await data(response)
        headers = {"authorization": f"Bearer {web.token('sam')}", "last-event-id": "2"}
        async with http.stream("GET", path, headers=headers) as response:
            await shop.client.decide(run.waiting[0].id, "approve", by="ana")
            *events, end = await data(response)

    assert cut_short in ([], so_far)
    assert events[: len(so_far) - 2] == so_far[2:]
    assert [event["number"] for event in events] == list(range(3, len(events) + 3))
    assert (events[-1]["kind"], end) == ("exit", {"exit": "complete"})


async def test_the_event_stream_ends_when_its_reader_loses_the_role_that_showed_the_run(shop, web):
    run, headers = await shop.run("A2", 400), {"authorization": f"Bearer {web.token('sue')}"}

    async with (
        serving(shop.backend) as (url,),
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http,
        http.stream("GET", f"/api/runs/{run.id}/events", headers=headers) as response,
    ):
        shop.change("remit.yaml", "support: [sam, sue]", "support: [sam]")
        after = await web.api("sue").get(f"/api/runs/{run.id}")
        streamed = await asyncio.wait_for(response.aread(), 10)

    assert (response.status_code, after.status_code, b"event: end" in streamed) == (200, 404, False)


async def test_the_record_and_its_stream_leave_out_sensitive_values(shop, door):
    mark_email(shop, "to")
    web = await door()
    run = await shop.run()
    for part in ("record", "events"):
        text = (await web.api("sam").get(f"/api/runs/{run.id}/{part}")).text
        assert ("a1@example.com" in text, "[redacted]" in text, "Refunded." in text) == (False, True, True)


async def test_a_request_that_can_be_read_in_two_ways_is_refused(shop, door):
    web = await door(worker=False)
    sam, as_json = web.api("sam"), {"content-type": "application/json"}
    twice = '{"spec": "refund", "inputs": {"order_id": "A1", "amount": 5, "amount": 500}}'
    agent = await sam.post("/api/runs", json=refund(executor="mcp", id="r1"))
    key = (await sam.post("/api/runs/r1/token")).json()["token"]
    browser = await web.browser("sam")

    refused = [
        await sam.post("/api/runs", content=twice, headers=as_json),
        await sam.post("/api/runs", content=json.dumps(refund()).encode("utf-16"), headers=as_json),
        await web.nobody(authorization=f"Bearer {key}").post("/mcp", content=twice, headers=as_json),
        await sam.get("/api/runs?status=failed"),
        await sam.post("/api/runs", json=refund(), headers=[("idempotency-key", "a"), ("idempotency-key", "b")]),
        await sam.get("/api/runs?state=failed&state=pending"),
        await sam.post("/api/runs/r1/cancel?undo=true"),
        await browser.post(
            "/specs/refund", data={"csrf": browser.csrf, "value:order_id": "A1", "value:amount": ["5", "500"]}
        ),
    ]

    assert [agent.status_code, *(response.status_code for response in refused)] == [201] + [422] * 8
    assert refused[3].json()["help"] == "it takes spec, state, q, cursor, limit"
    assert [(run["id"], run["state"]) for run in (await sam.get("/api/runs?limit=5")).json()["items"]] == [
        ("r1", "pending")
    ]
