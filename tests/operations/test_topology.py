"""The parts of docker-compose.yml as plain processes: PostgreSQL, Temporal, two workers and the web server."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest

from remit.embedded.binary import temporal_binary
from tests.support.command_line import call, eventually, finish, spawn
from tests.support.shop_project import Shop

DEPLOY = Path(__file__).parents[2] / "deploy"


def address_from(process):
    line = process.stdout.readline()
    assert line, process.stderr.read()
    return line.split()[-1]


def test_temporals_database_account_can_not_open_the_ledger(installed_postgres):
    server = f"127.0.0.1:{installed_postgres.port}"
    script = (DEPLOY / "databases.sql").read_text().replace("role remit", "role ledger")  # the fixture has `remit`
    passwords = {"REMIT_DB_PASSWORD": "it's", "TEMPORAL_DB_PASSWORD": "$other"}
    psql = ["psql", "--set=ON_ERROR_STOP=1", f"postgresql://remit@{server}/postgres"]
    subprocess.run(psql, input=script, text=True, env=os.environ | passwords, check=True)

    psycopg.connect(f"postgresql://temporal@{server}/temporal_visibility").close()
    with pytest.raises(psycopg.OperationalError, match="permission denied"):
        psycopg.connect(f"postgresql://temporal@{server}/remit")


def test_a_team_deployment_verifies_an_approved_run_and_lets_an_effect_finish_on_sigterm(
    installed_postgres, temporal, tmp_path, monkeypatch
):
    shop = Shop(tmp_path / "shop")
    monkeypatch.setenv("REMIT_DATABASE_URL", installed_postgres.new_database())
    monkeypatch.setenv("REMIT_SIGNING_KEY_FILE", str(tmp_path / "signing.key"))
    monkeypatch.setenv("REMIT_LOG_FORMAT", "json")
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "remit")
    with_cli = os.environ | {"PATH": f"{temporal_binary().parent}{os.pathsep}{os.environ['PATH']}"}
    for _ in range(2):
        subprocess.run(["sh", DEPLOY / "temporal-namespace.sh"], env=with_cli, check=True)

    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(spawn(shop.root, *arguments))
            stack.callback(process.kill)
            return process

        def as_person(name):
            token = call(shop.root, "token", "create", name, "--json").json["token"]
            headers = {"authorization": f"Bearer {token}"}
            return stack.enter_context(httpx.Client(base_url=url, headers=headers, timeout=90, trust_env=False))

        def start_run(order, amount, wait):
            body = {"spec": "refund", "id": f"for-{amount}", "inputs": {"order_id": order, "amount": amount}}
            return sam.post("/api/runs", params={"wait": wait}, json=body).raise_for_status().json()

        workers, web = [start("worker", "--metrics-port", "0") for _ in range(2)], start("serve", "--port", "0")
        url, metrics = address_from(web), [address_from(worker) for worker in workers]
        assert all("is polling" in worker.stdout.readline() for worker in workers)
        sam, ana = as_person("sam"), as_person("ana")

        request = start_run("A2", 400, wait=60)["waiting"][0]["id"]
        assert shop.refunds == []
        run = ana.post(f"/api/requests/{request}/decision", params={"wait": 60}, json={"verb": "approve"}).json()
        assert (run["exit"], run["verification"], shop.refunds) == ("complete", "verified", [400])
        scraped = "".join(httpx.get(address, trust_env=False).text for address in metrics)
        assert 'remit_move_seconds_count{move="dispatch",result="ok",spec="refund"}' in scraped
        doctor = call(shop.root, "doctor", "--json").json
        assert [check for check in doctor["checks"] if check["status"] != "ok"] == []

        shop.fault("issue_refund", "hang before")
        start_run("A1", 30, wait=0)
        eventually(lambda: "hanging" in shop.log)
        logs = []
        for worker in workers:
            worker.send_signal(signal.SIGTERM)
            while "Stopping" not in (line := json.loads(worker.stderr.readline()))["message"]:
                logs.append(line)
        assert any(worker.poll() is None for worker in workers)
        shop.release()
        web.send_signal(signal.SIGTERM)
        assert [finish(process).code for process in (*workers, web)] == [0, 0, 0]

    assert shop.refunds == [400, 30]
    shown = call(shop.root, "show", "for-30", "--json").json
    assert (shown["actions"][0]["tool"], shown["actions"][0]["outcome"]) == ("issue_refund", "committed")
    assert call(shop.root, "audit", "verify").code == 0
    assert {("for-400", "dispatch"), ("for-400", "verify")} <= {(line.get("run"), line.get("move")) for line in logs}
    assert not (shop.root / ".remit/signing.key").exists()
