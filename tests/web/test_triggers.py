"""Signed webhooks that start runs, or wake them."""

import asyncio
import hmac
import json
import time
from base64 import b64encode

import httpx
import pytest

from remit import Client, Unreachable
from remit.audit import archive
from remit.client.backend import backend_of
from remit.project import Project
from remit.web.app import create_app
from remit.worker import working
from tests.support.driver import person
from tests.support.payments import paid, payments
from tests.support.shop_project import until

KEY = b"thirty-two bytes that are secret"
OPENED = {"action": "opened", "id": 7, "amount": 19.99, "sender": "ana"}
WAITS = "## Where We Need to Be\n\n- `paid > 0`\n\n## How We Get There\n\n1. Wait until `paid > 0`, at most 90 days.\n"


def signed(scheme, body, *, key=KEY, age=0, id="msg-1"):
    at = int(time.time()) - age
    if scheme == "github":
        return {"x-hub-signature-256": "sha256=" + hmac.digest(key, body, "sha256").hex(), "x-github-delivery": id}
    if scheme == "stripe":
        return {"stripe-signature": f"t={at},v1=old,v1={hmac.digest(key, b'%d.' % at + body, 'sha256').hex()}"}
    signature = b64encode(hmac.digest(key, f"{id}.{at}.".encode() + body, "sha256")).decode()
    return {"webhook-id": id, "webhook-timestamp": str(at), "webhook-signature": f"v1,b2xk v1,{signature}"}


class Hooks:
    def __init__(self, root, client):
        self.root, self.client, self.scheme = root, client, "github"
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(backend_of(client))), base_url="http://localhost"
        )

    def change(self, old, new, file="remit.yaml"):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new, 1))

    def use(self, scheme):
        self.scheme = scheme
        self.change(
            'github, secret: "${HOOK', f'{scheme}, secret: "${{' + ("STANDARD" if scheme == "standard" else "HOOK")
        )

    async def send(self, event=OPENED, name="new-invoice", scheme=None, **how):
        body = event if isinstance(event, bytes) else json.dumps(event).encode()
        return await self.http.post(f"/hooks/{name}", content=body, headers=signed(scheme or self.scheme, body, **how))


@pytest.fixture
async def hooks(tmp_path, temporal, monkeypatch):
    for name in ("HOOK_SECRET", "STRIPE_SECRET"):
        monkeypatch.setenv(name, KEY.decode())
    monkeypatch.setenv("STANDARD_SECRET", "whsec_" + b64encode(KEY).decode())
    async with Client(payments(tmp_path)) as client:
        yield Hooks(tmp_path, client)


@pytest.mark.parametrize("scheme", ["github", "stripe", "standard"])
@pytest.mark.parametrize("has_id", [True, False])
async def test_an_event_starts_one_run_however_often_it_comes(hooks, scheme, has_id):
    hooks.use(scheme)
    if not has_id:
        hooks.change("    id: ", "    # id: ")
    ids = ["msg-1"] * 4 if scheme == "standard" else "abcd"
    answers = await asyncio.gather(*(hooks.send(age=age, id=id) for age, id in enumerate(ids)))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    async with working(hooks.client):
        (run,) = await hooks.client.runs()
        assert ((await hooks.client.wait(run.id)).verification, run.principal) == ("verified", "trigger:new-invoice")
    assert paid(hooks.root) == {"7": [19.99]} and (run.id == "invoice-7") == has_id


async def test_an_event_whose_run_was_archived_is_acknowledged_and_starts_nothing(hooks):
    await hooks.send()
    async with working(hooks.client):
        await hooks.client.wait("invoice-7")
    ledger = backend_of(hooks.client).deps.ledger
    assert archive(ledger, time.time(), hooks.root / "old", person("olga")).runs == 1
    assert ((await hooks.send()).json()["outcome"], await hooks.client.runs()) == ("already started", [])


@pytest.mark.parametrize("scheme", ["github", "stripe", "standard"])
async def test_a_bad_or_stale_signature_starts_nothing(hooks, scheme):
    hooks.use(scheme)
    body = json.dumps(OPENED).encode()
    wrong = [{}, signed(scheme, body, key=b"another"), signed(scheme, body + b" ")]
    wrong += [signed(scheme, body, age=age) for age in (400, -400) if scheme != "github"]
    wrong.append(dict.fromkeys(signed(scheme, body), "é".encode()))
    for headers in wrong:
        assert (await hooks.http.post("/hooks/new-invoice", content=body, headers=headers)).status_code == 401
    assert await hooks.client.runs() == []


async def test_only_what_was_kept_or_is_not_wanted_is_acknowledged(hooks, monkeypatch):
    assert (await hooks.send(OPENED | {"action": "closed"})).json()["outcome"] == "ignored"
    for event in (b"payload=1", b'{"id": 1, "id": 2}', {"id": 7}, OPENED | {"amount": "lots"}, OPENED | {"id": "a b"}):
        assert (await hooks.send(event)).status_code == 422
    assert (await hooks.send(b'{"action": "opened", "id": 7, "amount": 0.12345678901234567891}')).status_code == 422
    assert (await hooks.send(b" " * 2_000_001)).status_code == 413
    assert (await hooks.send(name="other")).status_code == 404
    with monkeypatch.context() as unset:
        unset.setenv("HOOK_SECRET", "")
        assert (await hooks.send(key=b"")).status_code == 503
    await hooks.client.suspend("pay", reason="an audit", by="ana")
    assert (refused := await hooks.send()).status_code == 503 and "audit" not in refused.text
    await hooks.client.resume("pay", by="ana")
    assert await hooks.client.runs() == [] and (await hooks.send()).status_code == 201
    await hooks.client.suspend("pay", by="ana")
    assert [(await hooks.send(event)).status_code for event in (OPENED, OPENED | {"amount": 5})] == [200, 409]


async def test_an_event_that_came_while_temporal_was_down_is_not_lost(hooks, monkeypatch):
    async def down(*_):
        raise Unreachable("down")

    with monkeypatch.context() as outage:
        outage.setattr(type(backend_of(hooks.client).connection), "start", down)
        assert (await hooks.send()).status_code == 201
    async with working(hooks.client):
        assert (await hooks.client.wait("invoice-7")).verification == "verified"


async def test_the_body_names_no_starter_and_approves_nothing(hooks):
    hooks.change("# Pay", "---\nstarted_by: finance\n---\n# Pay", "pay.spec")
    assert [found.code for found in Project.find(hooks.root).check()[1]] == ["bad-trigger"]
    assert (await hooks.send()).status_code == 503
    hooks.change("[ana]", '[ana, "trigger:new-invoice"]')
    await hooks.send(OPENED | {"amount": 20000, "approved_by": "ana", "principal": "ana"})
    async with working(hooks.client):
        assert (await hooks.client.wait("invoice-7")).waiting[0].kind == "approval" and paid(hooks.root) == {}


async def test_an_event_wakes_a_waiting_run(hooks, monkeypatch):
    (hooks.root / "waits.spec").write_text(WAITS)
    event = {"data": {"object": {"id": "9"}}}
    assert (await hooks.send(event, "invoice-paid", "stripe")).json()["outcome"] == "ignored"
    async with working(hooks.client):
        await hooks.client.start("waits", {"invoice_id": "9"}, id="invoice-9")
        await until(lambda: is_waiting(hooks.client))
        woken = []
        monkeypatch.setattr("remit.runtime.commands.waking.APART", 0)
        monkeypatch.setattr("remit.service.runs.wake", lambda _, ids: asyncio.sleep(0, woken.extend(ids)))
        (hooks.root / "paid.jsonl").write_text('["9", 1]\n')
        assert (await hooks.send(event, "invoice-paid", "stripe")).json() == {"outcome": "woken", "run": "invoice-9"}
        assert (await hooks.client.wait("invoice-9")).verification == "verified" and woken == ["invoice-9"]


async def is_waiting(client):
    return (await client.show("invoice-9")).steps[0].state == "running"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("by: github", "by: gitlab", "not a way of signing"),
        ('"${HOOK_SECRET}"', "hunter2", "does not belong in this file"),
        ("body.action", "boddy.action", "boddy"),
        ("spec: pay", "spec: pai", "no spec"),
        ("spec: pay", "wakes: body.id", "either starts a run or wakes one"),
        ("amount: body", "amont: body", "has no input"),
        (", amount: body.amount", "", "needs the input `amount`"),
        ("new-invoice:", "new invoice:", "can't be a trigger's name"),
    ],
)
def test_a_mistake_in_a_trigger_is_named_with_its_place(tmp_path, old, new, said):
    settings = payments(tmp_path) / "remit.yaml"
    assert Project(tmp_path).check()[1] == []
    settings.write_text(settings.read_text().replace(old, new))
    found = Project(tmp_path).check()[1]
    assert any(said in one.message and one.line > 9 for one in found) and "hunter2" not in str(found)
