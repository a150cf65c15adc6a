"""Erasure reaches Temporal, on a real embedded server."""

import asyncio
import socket
from contextlib import AsyncExitStack

import pytest
from temporalio.service import RPCError

from remit.client.backend import backend_of
from remit.embedded import EmbeddedServer
from tests.support.audited import PROCESS, mark_email, sql
from tests.support.shop_project import until

SECRET = "4111-2222-Quill"


def holders(folder):
    return sorted(file.name for file in folder.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes())


@pytest.fixture
async def shop(shop_files):
    """On a server of its own, whose files can be read."""
    server = EmbeddedServer(shop_files.root / ".remit", first_ports=(0, 0))
    await asyncio.to_thread(server.start)
    async with AsyncExitStack() as shop_files.stack:
        yield shop_files
        await shop_files.stop_worker()
    server.stop()


async def test_no_byte_of_it_is_left_in_any_execution_or_file(shop, remit, monkeypatch):
    monkeypatch.setattr("remit.workflows.spec_run.LONGEST_HISTORY", 8)
    mark_email(shop, "body")
    shop.change("remit.yaml", "body: \"'Refunded.'\"", "body: inputs.note")
    shop.change("specs/refund.spec", "- amount: number", "- amount: number\n- note: text")
    shop.respond("unmet precondition: skip")
    (shop.root / "specs/settle.spec").write_text(PROCESS.replace("- amount: number", "- amount: number\n- note: text"))
    published = await asyncio.to_thread(remit, "publish", "settle", "--as", "sam")
    assert published.code == 0, published.err
    client = await shop.open()
    temporal, inputs = await backend_of(client).connection.temporal(), {"order_id": "A1", "amount": 30, "note": SECRET}
    await temporal.start_workflow("settle", inputs, id='by "name"', task_queue=backend_of(client).deps.task_queue)
    (request,) = await until(lambda: client.inbox(by="ana"))
    child = await shop.workflow(request.run)
    await child.signal("note", f"about {SECRET}")
    await client.cancel(request.run.partition("~")[0], by="sam")
    run = await shop.ended(request.run.partition("~")[0])
    other = await shop.run(inputs={"order_id": "A4", "amount": 5, "note": "innocent"})
    assert any(name.startswith("temporal.db") for name in holders(shop.root / ".remit"))

    erased = await asyncio.to_thread(remit, "audit", "erase", run.id, "--as", "olga", "--json")

    assert (erased.code, erased.json["runs"], erased.json["histories"] > 2) == (0, 2, True), erased
    assert holders(shop.root / ".remit") == []
    with pytest.raises(RPCError):
        await child.fetch_history()
    assert (await (await shop.workflow(other.id)).fetch_history()).events
    assert (await shop.run(inputs={"order_id": "A2", "amount": 1, "note": "later"})).exit is not None
    assert (await asyncio.to_thread(remit, "audit", "verify")).code == 0


def test_it_says_so_when_temporal_cannot_be_reached_and_finishes_when_it_can(driver, remit, temporal, monkeypatch):
    mark_email(driver.shop, "body")
    run = driver.run()
    sql(driver, "update remit_runs set execution = '3f2b8f0e-5a54-4f0b-9d53-0c8f6f1f7a11'")

    def erase(**variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"TEMPORAL_{name}", value)
            return remit("audit", "erase", run.id, "--as", "olga")

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failures = [erase(ADDRESS=f"127.0.0.1:{closed.getsockname()[1]}"), erase(ADDRESS=""), erase(NAMESPACE="other")]
    for failed in failures:
        assert (failed.code, failed.out, "Temporal may still hold the values" in failed.err) == (5, "", True)
    assert erase().code == 0
