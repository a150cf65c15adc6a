import asyncio
import json
import socket

import pytest

from remit.client import connection
from tests.support.command_line import call


def doctor(shop):
    result = call(shop.root, "doctor", "--json")
    assert result.code == (0 if result.json["ok"] else 1)
    assert [each for each in result.json["checks"] if each["status"] in ("warning", "failed") and not each["fix"]] == []
    return {each["check"]: each for each in result.json["checks"]}


def unwell(checks):
    return {name: each["status"] for name, each in checks.items() if each["status"] in ("warning", "failed")}


def test_on_a_new_project_it_starts_and_makes_nothing(shop_files):
    assert unwell(doctor(shop_files)) == {"ledger": "warning", "temporal": "warning"}
    assert (
        "warning temporal the embedded server is not running fix: `remit up`" in call(shop_files.root, "doctor").words
    )
    assert unwell(doctor(shop_files))["ledger"] == "warning"
    assert not (shop_files.root / ".remit").exists()


@pytest.mark.parametrize(
    ("check", "file", "old", "new", "said"),
    [
        ("project", "remit.yaml", "roles:", "rolls:", "remit.yaml:4"),
        ("tools", "tools.py", "import time", "import no_such_module", "no_such_module"),
        ("specs", "specs/refund.spec", "May tag the order", "May paint the order", "refund.spec:"),
        ("model keys", "remit.yaml", "roles:", "judge: anthropic:any\nroles:", "ANTHROPIC_API_KEY"),
    ],
)
def test_a_broken_part_is_named_and_the_others_are_still_checked(shop_files, monkeypatch, check, file, old, new, said):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    shop_files.change(file, old, new)
    checks = doctor(shop_files)
    assert unwell(checks) == {check: "failed", "ledger": "warning", "temporal": "warning"}
    assert said in checks[check]["detail"] + checks[check]["fix"]


def test_servers_that_do_not_answer_fail_without_showing_a_password(shop_files, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("REMIT_DATABASE_URL", f"postgresql://remit:hunter22@{address}/remit")
        monkeypatch.setenv("TEMPORAL_ADDRESS", address)
        checks = doctor(shop_files)
    assert unwell(checks) == {"ledger": "failed", "temporal": "failed"}
    assert "hunter22" not in str(checks)


def test_it_notices_no_worker_a_lost_key_and_a_wrong_namespace(shop_files, temporal, monkeypatch):
    call(shop_files.root, "token", "create", "ana")
    assert unwell(doctor(shop_files)) == {"worker": "failed"}

    key = shop_files.root / ".remit/signing.key"
    key.chmod(0o644)
    assert unwell(doctor(shop_files))["signing key"] == "warning"

    key.unlink()
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "misspelt")
    assert unwell(doctor(shop_files)) == {"signing key": "failed", "temporal": "failed"}
    assert not key.exists()


async def test_it_names_an_unknown_outcome_and_the_lease_that_it_strands(shop):
    shop.change("tools.py", 'changes=["emails"],', 'changes=["emails"], resource="\'mail\'",')
    shop.fault("send_email", "fail after")
    run = await shop.run()
    await shop.client.cancel(run.id, by="sam")
    await shop.ended(run.id)

    checks = await asyncio.to_thread(doctor, shop)
    assert unwell(checks) == {"unknown outcomes": "warning", "leases": "warning"}
    assert run.waiting[0].id in checks["unknown outcomes"]["detail"]

    await shop.client.decide(run.waiting[0].id, "happened", by="sam")
    assert unwell(await asyncio.to_thread(doctor, shop)) == {}


def test_it_fails_on_what_only_the_prover_finds(shop_files):
    shop_files.change(
        "specs/refund.spec", "- The order is delivered.", "- The order is delivered.\n- The order is shipped."
    )
    specs = doctor(shop_files)["specs"]
    assert (specs["status"], "error[contradiction]" in specs["detail"]) == ("failed", True)


def test_it_fails_while_a_tools_token_is_not_set(shop_files, monkeypatch):
    listing = {"operationId": "list_bills", "responses": {"200": {"description": "The bills."}}}
    document = {"openapi": "3.0.0", "info": {"title": "Bills", "version": "1"}, "paths": {"/bills": {"get": listing}}}
    shop_files.add("bills.json", json.dumps(document))
    entry = '{spec: bills.json, url: "http://127.0.0.1", headers: {Authorization: "Bearer ${BILLS_TOKEN}"}}'
    shop_files.change("remit.yaml", "tools:\n", f"tools:\n  - openapi: {entry}\n")
    tools = doctor(shop_files)["tools"]
    assert (tools["status"], "BILLS_TOKEN (remit.yaml:2)" in tools["detail"]) == ("failed", True)

    monkeypatch.setenv("BILLS_TOKEN", "a-token-for-the-bills")
    assert doctor(shop_files)["tools"]["status"] == "ok"
