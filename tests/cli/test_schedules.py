import asyncio
from dataclasses import replace

import pytest
from temporalio.client import ScheduleSpec, ScheduleUpdate

from remit import Client
from remit.client.backend import backend_of
from remit.client.schedules import Schedules
from tests.support.shop_project import Shop, until

TITLE = "# Give money back"
FRONT = '---\nschedule: {cron: "0 9 1 * *", timezone: Europe/Paris, inputs: {order_id: A1, amount: 30}}\n---\n'


def test_sync_creates_updates_and_removes_and_keeps_a_pause(temporal, remit, shop_files):
    def sync():
        return remit("schedule", "sync").words

    shop_files.change("specs/refund.spec", TITLE, FRONT + TITLE)
    assert remit("schedule", "pause", "refund").code == 2
    assert [sync(), sync()] == ["created refund", "unchanged refund"]
    assert "paused" in remit("schedule", "pause", "refund").out

    shop_files.change("specs/refund.spec", "0 9 1", "30 9 2")
    assert sync() == "updated refund"
    (listed,) = remit("schedule", "list", "--json").json
    assert (listed["cron"], listed["paused"]) == ("30 9 2 * *", True)
    assert remit("schedule", "resume", "refund", "--json").json["next"][8:16] in ("02T07:30", "02T08:30")

    shop_files.change("specs/refund.spec", "is delivered", "is deliverd")
    assert (remit("schedule", "sync").code, "30 9 2" in remit("schedule", "list").out) == (3, True)

    shop_files.change("specs/refund.spec", "is deliverd", "is delivered")
    shop_files.change("specs/refund.spec", "schedule:", "risk: low\n# schedule:")
    assert (sync(), remit("schedule", "list", "--json").json) == ("removed refund", [])


async def test_a_triggered_schedule_completes_a_run_and_belongs_to_its_project(shop, tmp_path, monkeypatch):
    shop.change("specs/refund.spec", TITLE, FRONT + TITLE)
    client = await shop.open()
    await Schedules(backend_of(client)).sync()
    monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)  # the other project has a ledger of its own
    async with Client(Shop(tmp_path / "other").root) as other:
        assert await Schedules(backend_of(other)).sync() == {}
    (schedule,) = await Schedules(backend_of(client)).all()

    await (await backend_of(client).connection.temporal()).get_schedule_handle(schedule.id).trigger()
    (started,) = await until(client.runs)
    run = await asyncio.wait_for(client.wait(started.id), 60)

    assert (run.principal, run.verification, shop.refunds) == ("temporal", "verified", [30])


@pytest.mark.parametrize("line", ["30 2 * * *", "0 9 13 * fri"])
async def test_sync_puts_right_a_line_that_temporal_was_left_to_read(shop, line):
    shop.change("specs/refund.spec", TITLE, FRONT.replace("0 9 1 * *", line) + TITLE)
    schedules = Schedules(backend_of(await shop.open(worker=False)))
    await schedules.sync()
    before = await schedules.pause("refund")
    handle = (await shop.backend.connection.temporal()).get_schedule_handle(before.id)
    right = (await handle.describe()).schedule
    as_released = replace(right, spec=ScheduleSpec(cron_expressions=[line], time_zone_name="Europe/Paris"))
    await handle.update(lambda _: ScheduleUpdate(as_released))

    assert [await schedules.sync(), await schedules.sync()] == [{"refund": "updated"}, {"refund": "unchanged"}]
    assert ((await handle.describe()).schedule.spec, await schedules.all()) == (right.spec, [before])
