import socket
import time
from functools import partial
from types import SimpleNamespace

import httpx
import pytest
from typer.testing import CliRunner

from remit import UsageError
from remit.cli.app import build
from remit.service import tokens
from remit.web import logins, oidc
from remit.web import serving as serving_module
from remit.web.settings import WebSettings
from tests.support.oidc_provider import CLIENT, SECRET, Provider, new_key
from tests.support.shop_project import until
from tests.support.web import Web, csrf_of, post, serving

PROXY = {"REMIT_PROXY_HEADER": "X-Forwarded-User", "REMIT_PROXY_ADDRESSES": "10.0.0.0/24, 10.1.1.1"}


async def test_a_token_is_kept_hashed_and_revoking_it_ends_its_sessions(shop, door):
    web = await door(worker=False)

    def remit(*arguments):
        return CliRunner().invoke(build(), ["-C", str(shop.root), "token", *arguments], catch_exceptions=False).stdout

    secret = remit("create", "ana", "--expires", "2h", "--label", "phone").strip()
    api, browser = web.nobody(authorization=f"Bearer {secret}"), await web.browser(token=secret)
    assert (await api.get("/api/me")).json() == {"name": "ana", "roles": ["finance"], "operator": False}
    assert secret.encode() not in b"".join(file.read_bytes() for file in (shop.root / ".remit").glob("ledger*"))
    token_id, status, *_, person, label = remit("list").split()
    assert (status, person, label) == ("live", "ana", "phone")

    remit("revoke", token_id)

    assert [(await client.get("/api/me")).status_code for client in (api, browser)] == [401, 401]
    assert "revoked" in remit("list")
    with pytest.raises(UsageError, match="not a duration"):
        remit("create", "ana", "--expires", "soon")


async def test_a_session_ends_when_its_token_expires_or_it_signs_out(door, monkeypatch):
    web = await door(worker=False)
    leaving, staying = await web.browser("ana"), await web.browser(token=web.token("ben", lifetime=60))
    copied = web.nobody()
    copied.cookies.update(leaving.cookies)

    await post(leaving, "/sign-out")
    assert [(await client.get("/api/me")).status_code for client in (copied, staying)] == [401, 200]

    later = time.time() + 61
    monkeypatch.setattr(tokens, "time", type("Clock", (), {"time": lambda: later}))
    assert (await staying.get("/api/me")).status_code == 401


async def test_the_announced_link_signs_an_operator_in_once_on_a_free_port(shop, door, monkeypatch):
    await door(worker=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match="can't listen"):
            await serving_module.serve(shop.client, port=port, announce=print)
        monkeypatch.setattr(serving_module, "DEFAULT_PORT", port)

        async with (
            serving(shop.backend, port=port, sign_in_as="zed") as (url, link),
            httpx.AsyncClient(base_url=url, trust_env=False) as http,
        ):
            as_bearer = await http.get("/api/me", headers={"authorization": f"Bearer {link.partition('=')[2]}"})
            first, me, again = await http.get(link), await http.get("/api/me"), await http.get(link)
            renamed = await http.get("/api/me", headers={"host": "other.example"})

    assert not url.endswith(f":{port}")
    assert [found.status_code for found in (as_bearer, first, again, renamed)] == [401, 303, 401, 400]
    assert "HttpOnly" in first.headers["set-cookie"]
    assert me.json() == {"name": "zed", "roles": [], "operator": True}


async def test_signing_in_leads_only_to_this_site(door):
    web = await door(worker=False)
    elsewhere = ["//other.example", "https://other.example", "/\\other.example", "/\t/other.example"]
    for target, expected in {"/runs/r1": "/runs/r1", **dict.fromkeys(elsewhere, "/")}.items():
        response = await web.nobody().post("/sign-in", data={"token": web.token("ana"), "next": target})
        assert response.headers["location"] == expected


async def test_a_proxys_header_counts_only_from_its_own_address(shop, door):
    web = await door(worker=False, **PROXY)
    ana = {"x-forwarded-user": "ana"}

    assert (await web.nobody("10.0.0.7", **ana).get("/api/me")).json()["roles"] == ["finance"]
    refused = [
        await web.nobody("10.0.1.7", **ana, **{"x-forwarded-for": "10.0.0.7"}).get("/api/me"),
        await web.nobody("10.0.0.7").get("/api/me", headers=[("x-forwarded-user", name) for name in ("olga", "ana")]),
        await web.nobody("10.0.0.7").get("/api/me", headers={"x-forwarded-user": "Temporal"}),
        await Web(shop).nobody("10.0.0.7", **ana).get("/api/me"),
    ]
    assert [response.status_code for response in refused] == [401] * 4

    sam = web.nobody("10.1.1.1", **{"x-forwarded-user": "sam"})
    order = {"spec": "refund", "inputs": {"order_id": "A1", "amount": 5}}
    csrf = {"x-csrf-token": csrf_of(await sam.get("/specs/refund"))}
    assert (await sam.post("/api/runs", json=order)).status_code == 403
    assert (await sam.post("/api/runs", json=order, headers=csrf)).status_code == 201


async def test_bodies_and_rates_have_limits(door):
    web = await door(worker=False, REMIT_WEB_RATE="3", REMIT_WEB_ANONYMOUS_RATE="2", REMIT_WEB_MAX_BODY="1000")
    sam, nobody = web.api("sam"), web.nobody()

    async def chunks():
        for _ in range(20):
            yield b" " * 100

    assert (await sam.post("/api/runs", json={"spec": "x" * 1000})).status_code == 413
    assert (await sam.post("/api/runs", content=chunks())).status_code == 413
    # Twice the limit is past it wherever a minute's boundary falls.
    for client, first in ((sam, 200), (nobody, 401)):
        responses = [await client.get("/api/me") for _ in range(6)]
        assert (responses[0].status_code, responses[-1].status_code) == (first, 429)
        assert int(responses[-1].headers["retry-after"]) > 0
    assert (await web.api("ana").get("/api/me")).status_code == 200


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"REMIT_PROXY_HEADER": "X-User"}, "go together"),
        (PROXY | {"REMIT_PROXY_ADDRESSES": "everyone"}, "REMIT_PROXY_ADDRESSES is not valid"),
        ({"REMIT_WEB_RATE": "0"}, "REMIT_WEB_RATE is not valid"),
        ({"REMIT_WEB_URL": "https://example.com/remit"}, "root of a host"),
        ({"REMIT_OIDC_ISSUER": "http://id.example", "REMIT_OIDC_CLIENT_ID": "a"}, "needs https"),
    ],
)
def test_a_wrong_setting_is_named(environment, message):
    with pytest.raises(UsageError, match=message):
        WebSettings.from_environment(environment)


@pytest.fixture
def provider():
    with Provider() as running:
        running.settings = {
            "REMIT_OIDC_ISSUER": running.url,
            "REMIT_OIDC_CLIENT_ID": CLIENT,
            "REMIT_OIDC_CLIENT_SECRET": SECRET,
            "REMIT_WEB_URL": "https://remit.test",
        }
        yield running
        running.shutdown()


async def test_oidc_signs_in_only_whom_the_provider_vouches_for(shop, door, provider):
    shop.change("remit.yaml", "[ana,", "[ana@example.com,")
    web = await door(worker=False, **provider.settings)
    ana = {"email": "ana@example.com", "email_verified": True}

    async def sign_in(claims, *, in_another_browser=False):
        provider.claims, browser = claims, web.nobody(base_url="https://remit.test")
        leaving = await browser.get("/sign-in/oidc", params={"next": "/runs"})
        callback = (await http.get(leaving.headers["location"])).headers["location"]
        if in_another_browser:
            browser.cookies.clear()
        return await browser.get(callback), await browser.get("/api/me")

    async with httpx.AsyncClient(trust_env=False) as http:
        back, me = await sign_in(ana)
        flaws = [{"email_verified": False}, {"aud": "other"}, {"iss": "https://id.example"}, {"nonce": "x"}, {"exp": 1}]
        refused = [await sign_in(ana | flaw) for flaw in flaws]
        refused += [await sign_in({}), await sign_in(ana, in_another_browser=True)]
        provider.signing_key = new_key()
        refused.append(await sign_in(ana))

    assert (back.headers["location"], me.json()["roles"]) == ("/runs", ["finance"])
    assert any(line.startswith("__Host-") and "Secure" in line for line in back.headers.get_list("set-cookie"))
    assert [(back.status_code, me.status_code) for back, me in refused] == [(403, 401)] * 8


async def signed_in_as(web, provider, claims, userinfo=None, status=200):
    """The person's name, or else the status and text of the refusal."""
    provider.claims, provider.userinfo = claims, (status, {"sub": "1"} | (userinfo or {}))
    browser = web.nobody(base_url="https://remit.test")
    page = await browser.get("/sign-in/oidc")
    if page.is_redirect:
        async with httpx.AsyncClient(trust_env=False) as http:
            page = await browser.get((await http.get(page.headers["location"])).headers["location"])
    me = await browser.get("/api/me")
    return me.json()["name"] if me.status_code == 200 else f"{page.status_code} {page.text}"


ANA = {"email": "ana@example.com"}
VERIFIED = ANA | {"email_verified": True}
ENTRA = ANA | {"tid": "ours", "preferred_username": "ana@example.com"}
GUEST = ENTRA | {"idp": "https://sts.windows.net/theirs/"}


async def test_userinfo_can_vouch_only_for_the_same_person_and_address(door, provider):
    attempt = partial(signed_in_as, await door(worker=False, **provider.settings), provider)
    assert [await attempt(claims, VERIFIED) for claims in (ANA, {})] == ["ana@example.com"] * 2
    for claims, userinfo in [
        (ANA, ANA),
        (ANA, ANA | {"email_verified": False}),
        (ANA, ANA | {"email_verified": "false"}),
        (ANA, {"email_verified": True}),
        (ANA, VERIFIED | {"email": "eve@example.com"}),
        (ANA, VERIFIED | {"sub": "2"}),
        (ANA, VERIFIED | {"sub": None}),
        (ANA | {"email_verified": False}, VERIFIED),
        ({"email_verified": True}, ANA),
    ]:
        assert (await attempt(claims, userinfo)).startswith("403 "), (claims, userinfo)
    assert (await attempt(ANA, VERIFIED, 401)).startswith("403 ")
    assert "does not answer" in await attempt(ANA, VERIFIED, 503)


async def test_entra_id_vouches_for_an_address_by_its_domain(door, provider):
    attempt = partial(signed_in_as, await door(worker=False, **provider.settings), provider)
    for claims in (ENTRA | {"xms_edov": True}, ENTRA | {"xms_edov": "1"}, GUEST | {"xms_edov": True}):
        assert await attempt(claims, ANA) == "ana@example.com"
    for claims in (ENTRA, GUEST, ENTRA | {"xms_edov": False}, ENTRA | {"xms_edov": "0"}, {"tid": "ours"}):
        refusal = await attempt(claims, ANA)
        assert refusal.startswith("403 ")
        assert "xms_edov" in refusal


async def test_an_entra_guest_cannot_bring_a_members_name(door, provider):
    web = await door(worker=False, REMIT_OIDC_CLAIM="preferred_username", **provider.settings)
    for claims in (ENTRA, ENTRA | {"idp": "https://sts.windows.net/ours/"}, GUEST | {"xms_edov": True}):
        assert await signed_in_as(web, provider, claims) == "ana@example.com"
    for claims in (GUEST, ENTRA | {"acct": 1}, GUEST | {"xms_edov": True, "email": "eve@other.example"}):
        assert (await signed_in_as(web, provider, claims)).startswith("403 ")


async def test_an_entra_account_with_no_address_signs_in_by_its_upn(door, provider):
    web = await door(worker=False, REMIT_OIDC_CLAIM="upn", **provider.settings)
    assert await signed_in_as(web, provider, {"tid": "ours", "upn": "ana@example.com"}) == "ana@example.com"


@pytest.mark.parametrize("endpoint", ["authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri"])
async def test_a_provider_that_names_a_plain_http_address_is_refused(door, provider, endpoint):
    provider.metadata = {endpoint: "http://provider.invalid/"}
    web = await door(worker=False, **provider.settings)
    leaving = await web.nobody(base_url="https://remit.test").get("/sign-in/oidc")
    assert (leaving.status_code, f"{endpoint} would take a sign-in in clear text" in leaving.text) == (403, True)


async def test_an_issuer_for_every_tenant_is_refused_with_what_to_set(door, provider):
    provider.metadata = {"issuer": provider.url + "/{tenantid}/v2.0"}
    web = await door(worker=False, **provider.settings)
    claims = ENTRA | {"xms_edov": True, "iss": provider.url + "/ours/v2.0"}
    assert "TENANT_ID/v2.0" in await signed_in_as(web, provider, claims)


@pytest.fixture
async def at_a_request(shop, door, provider):
    """ana's browser, signed in through the provider, and the page of a request that she can approve."""
    shop.change("remit.yaml", "[ana,", "[ana@example.com,")
    web, provider.claims = await door(**provider.settings), VERIFIED
    run = await shop.run("A2", 400)
    browser = web.nobody(base_url="https://remit.test", accept="text/html")
    await through_provider(browser, "/sign-in/oidc")
    browser.csrf = csrf_of(await browser.get("/"))
    return browser, f"/requests/{run.waiting[0].id}"


async def through_provider(browser, path):
    async with httpx.AsyncClient(trust_env=False) as http:
        callback = (await http.get((await browser.get(path)).headers["location"])).headers["location"]
    return await browser.get(callback)


@pytest.mark.parametrize(("says", "status", "afterwards"), [(401, 401, 401), (429, 503, 200), (500, 503, 200)])
async def test_an_account_that_the_provider_no_longer_vouches_for_decides_nothing(
    shop, provider, at_a_request, says, status, afterwards
):
    browser, page = at_a_request

    provider.userinfo = (says, {})
    refused = await post(browser, page, verb="approve")

    assert (refused.status_code, (await browser.get("/api/me")).status_code) == (status, afterwards)
    assert ([request.kind for request in await shop.client.inbox()], shop.refunds) == (["approval"], [])


async def test_a_session_is_confirmed_again_and_without_that_decides_nothing(shop, at_a_request, monkeypatch):
    browser, page = at_a_request

    def later(minutes):
        monkeypatch.setattr(logins, "time", SimpleNamespace(time=lambda: time.time() + 60 * minutes))

    later(6)
    assert (await browser.get(page, headers={"sec-fetch-mode": "cors"})).status_code == 200
    later(16)
    assert (await post(browser, page, verb="approve")).status_code == 401
    onward = (await browser.get(page, follow_redirects=True)).headers["refresh"].partition("url=")[2]
    monkeypatch.setattr(oidc, "time", logins.time)
    assert (await through_provider(browser, onward)).headers["location"] == page

    assert (await post(browser, page, verb="approve")).status_code == 200  # with the form that it had before
    await until(lambda: shop.refunds == [400])
