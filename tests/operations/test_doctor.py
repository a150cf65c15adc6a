import asyncio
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
