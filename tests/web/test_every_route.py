"""The routes come from the application, so a new one is held to the same rules until it is listed here."""

from fastapi.routing import iter_route_contexts

from remit.model.decisions import Abstain
from remit.service import tokens
from tests.support.web import HTML, post

PUBLIC = {"/health", "/static/remit.css", "/sign-in", "/sign-in/oidc", "/sign-in/oidc/callback"}
FOR_AGENTS = ("/mcp", "/api/session")
# Anyone who is signed in may open these, and finds in them only what their roles let them see.
FOR_ANYONE = {
    *("GET /", "GET /runs", "GET /specs", "GET /static/remit.js", "POST /sign-out"),
    *("GET /api/me", "GET /api/openapi.json", "GET /api/runs", "GET /api/specs"),
    *("GET /api/requests", "GET /api/handoffs"),
    *("GET /incidents", "GET /api/incidents", "GET /api/suspensions"),
    "GET /together",
    *("GET /away", "POST /away", "GET /api/delegations"),
}
# Sound bodies, so that it is the caller who is refused.
BODIES = {
    "/api/runs": {"spec": "refund", "inputs": {"order_id": "A1", "amount": 5}},
    "/api/start-codes": {"spec": "refund", "workflow_id": "w", "inputs": {"order_id": "A1", "amount": 5}},
    "/api/runs/{run}/amend": {"inputs": {"amount": 5}},
    "/api/runs/{run}/proposals": {"proposal": {"kind": "done"}},
    "/api/runs/{run}/handoff": {"verb": "accept"},
    "/api/requests/{request_id}/decision": {"verb": "approve"},
    "/api/delegations/{person}": {"to": "zed", "until": "2090-01-01"},
}
SIGNED = "/hooks/{name}"  # test_triggers.py holds it to its signatures
FORM = {
    "verb": "approve",
    "kind": "done",
    "value:amount": "5",
    "value:order_id": "A1",
    "to": "sue",
    "until": "2090-01-01",
}


class Places(dict):
    def __missing__(self, name):
        return "1"


def routes(app):
    found = [(method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods or ["GET"]]
    assert len(found) > 30
    closed = [(method, path) for method, path in found if path not in PUBLIC and path != SIGNED]
    return sorted(closed, key=lambda route: route[1] == "/sign-out")


async def send(client, method, path, places):
    url = path.format_map(places)
    if method == "GET":
        return await client.get(url)
    if path.startswith("/api/"):
        headers = {"x-csrf-token": getattr(client, "csrf", "")}
        return await client.request(method, url, json=BODIES.get(path, {}), headers=headers)
    return await client.request(
        method, url, data=FORM | {f"request:{places['request_id']}": "on", "csrf": getattr(client, "csrf", "")}
    )


async def test_every_route_as_nobody_with_a_run_token_and_in_the_wrong_role(shop, door):
    web = await door(REMIT_WEB_ANONYMOUS_RATE="10000")
    failed = await shop.run(script=[Abstain(text="no")], id="hidden-failure")
    run = await shop.run("A2", 400, id="hidden-run")
    places = Places(run=run.id, request_id=run.waiting[0].id, spec="refund")
    run_token = tokens.issue(web.deps, run=run.id, lifetime=600)
    with_cookie = web.nobody()
    with_cookie.cookies.set(web.app.state.logins.cookie, run_token)
    strangers = {"nobody": web.nobody(), "run": web.nobody(authorization=f"Bearer {run_token}"), "cookie": with_cookie}
    outsiders = {"by token": web.api("lee"), "with no role": web.api("zed"), "by session": await web.browser("lee")}
    before = [await shop.client.show(one.id) for one in (run, failed)]

    wrong = []
    for method, path in routes(web.app):
        if path.startswith(FOR_AGENTS):
            for client in (web.nobody(), *outsiders.values()):
                assert (await client.request(method, path)).status_code == 401
            continue
        for who, client in strangers.items():
            if (status := (await send(client, method, path, places)).status_code) != 401:
                wrong.append((who, method, path, status))
        for who, client in outsiders.items():
            response = await send(client, method, path, places)
            expected = (200, 303) if f"{method} {path}" in FOR_ANYONE else (403, 404)
            if response.status_code not in expected or "hidden-" in response.text or "A2" in response.text:
                wrong.append((who, method, path, response.status_code))

    assert wrong == []
    assert [await shop.client.show(one.id) for one in (run, failed)] == before
    assert (len(await shop.client.runs()), shop.log) == (2, [])
    assert (await web.nobody().post("/sign-in", data={"token": run_token})).status_code == 401
    assert (await web.nobody().get("/sign-in", params={"link": run_token})).status_code == 401


async def test_every_change_by_cookie_needs_the_csrf_value_and_the_same_origin(shop, web):
    run = await shop.run("A2", 400)
    places = Places(run=run.id, request_id=run.waiting[0].id, spec="refund")
    olga, other = await web.browser("olga"), await web.browser("olga")
    right = olga.csrf
    changes = [
        (method, path) for method, path in routes(web.app) if method != "GET" and not path.startswith(FOR_AGENTS)
    ]

    for csrf, origin in [("", None), (other.csrf, None), (right, "http://localhost:9999"), (right, "null")]:
        olga.csrf = csrf
        olga.headers.update({"origin": origin} if origin else {})
        for method, path in changes:
            response = await send(olga, method, path, places)
            assert (response.status_code, "another site" in response.text) == (403, True), path

    olga.headers["origin"] = "http://localhost"
    assert (await post(olga, f"/runs/{run.id}/cancel")).status_code == 200
    assert (await shop.ended(run.id)).exit == "cancelled"


async def test_without_a_login_there_is_only_health_and_the_way_in(door):
    nobody = (await door(worker=False)).nobody(**HTML)

    assert (await nobody.get("/health")).json() == {"status": "ok"}
    for path in ("/docs", "/openapi.json", "/runs/r1", "/health/", "/static/remit.js"):
        assert (await nobody.get(path)).headers["location"].startswith("/sign-in?next=/")
    page = await nobody.get("/sign-in")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
