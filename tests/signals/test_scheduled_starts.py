"""Only a spec's schedule starts it in the schedule's name, and none of its runs is lost in silence."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from temporalio.client import (
    ScheduleBackfill,
    ScheduleIntervalSpec,
    ScheduleOverlapPolicy,
    ScheduleSpec,
    ScheduleUpdate,
    WorkflowFailureError,
)

from remit.client import schedule_starts
from remit.client.backend import backend_of
from remit.client.schedule_times import is_due
from remit.client.schedules import Schedules, offer_by_name
from remit.project import Project
from remit.worker.sweeping import Sweeper
from tests.support import command_line
from tests.support.shop_project import until
from tests.support.web import Web

TITLE = "# Give money back"
INPUTS = {"order_id": "A2", "amount": 400}
YEAR = datetime.now(UTC).year


@pytest.fixture
async def scheduled(shop):
    """Gives the refund a schedule, which only support may otherwise start, and returns Temporal's handle of it."""
    made = []

    async def make(cron, *, started_by="started_by: support", worker=True):
        front = f'owner: support\n{started_by}\nschedule: {{cron: "{cron}", inputs: {INPUTS}}}'
        shop.change("specs/refund.spec", TITLE, f"---\n{front}\n---\n{TITLE}")
        client = await shop.open(worker=worker)
        await Schedules(backend_of(client)).sync()
        made.append(
            (await backend_of(client).connection.temporal()).get_schedule_handle(
                backend_of(client).deps.schedule_id("refund")
            )
        )
        return made[0]

    yield make
    await made[0].delete()


async def change(handle, **parts):
    await handle.update(lambda now: ScheduleUpdate(replace(now.description.schedule, **parts)))


async def first_failure(shop, handle):
    async def actions():
        return (await handle.describe()).info.recent_actions

    temporal = await shop.backend.connection.temporal()
    with pytest.raises(WorkflowFailureError) as failure:
        await temporal.get_workflow_handle((await until(actions))[0].action.workflow_id).result()
    return str(failure.value.cause)


@pytest.mark.parametrize("as_released", [False, True])
async def test_the_schedule_passes_started_by_and_its_run_needs_no_more_approvers(shop, scheduled, as_released):
    handle = await scheduled("@every 1d" if as_released else "@every 2s", worker=False)
    if as_released:  # which left Temporal to read the line
        shop.change("specs/refund.spec", "@every 1d", "@every 2s")
        offer_by_name(shop.backend.deps, Project.find(shop.root).family("refund"))
        await change(handle, spec=ScheduleSpec(cron_expressions=["@every 2s"], time_zone_name="UTC"))
    await shop.start_worker()

    (request,) = await until(shop.client.inbox)
    await handle.pause()

    run = await shop.decide(await shop.client.wait(request.run), "approve")
    assert (run.principal, run.state, shop.refunds) == ("temporal", "completed", [400])


@pytest.mark.parametrize("way", ["trigger", "backfill", "backfill ahead", "edit"])
async def test_no_other_use_of_the_schedule_passes_started_by(shop, scheduled, way):
    handle = await scheduled("0 7 1 6 *")
    if way == "trigger":
        await handle.trigger()
    elif way == "edit":
        await change(handle, spec=ScheduleSpec(intervals=[ScheduleIntervalSpec(timedelta(seconds=1))]))
    else:
        start = datetime(YEAR + (1 if way == "backfill ahead" else -1), 1, 1, tzinfo=UTC)
        await handle.backfill(ScheduleBackfill(start, start + timedelta(days=300), ScheduleOverlapPolicy.ALLOW_ALL))

    assert "temporal may not start `refund`" in await first_failure(shop, handle)
    (incident,) = await shop.client.incidents()
    assert (incident.kind, incident.owner, await shop.client.runs()) == ("refused start", "support", [])


async def test_a_client_cannot_take_the_id_of_a_scheduled_run(shop, scheduled, monkeypatch):
    monkeypatch.setattr(schedule_starts, "PAUSES", (0,))
    handle = await scheduled("@every 1s", started_by="", worker=False)
    await handle.pause()
    temporal, queue = await shop.backend.connection.temporal(), shop.backend.deps.task_queue
    due = f"{handle.id}-{datetime.now(UTC) + timedelta(seconds=2):%Y-%m-%dT%H:%M:%SZ}"
    workflow = await temporal.start_workflow("refund", INPUTS, id=due, task_queue=queue)
    await shop.start_worker()
    with pytest.raises(WorkflowFailureError) as failure:
        await workflow.result()
    assert "only the spec's schedule may use" in str(failure.value.cause)


async def test_a_start_that_waited_for_the_run_before_counts_however_late_and_drops_are_reported(
    shop, scheduled, monkeypatch
):
    monkeypatch.setattr(schedule_starts, "CATCH_UP", timedelta(seconds=4))
    handle = await scheduled("@every 1s")
    (first,) = await until(shop.client.inbox)

    async def dropped():
        return (await handle.describe()).info.num_actions_skipped_overlap

    async def dropped_more_than(count):
        return await dropped() > count

    await until(lambda: dropped_more_than(6))
    for _ in range(2):
        await Sweeper(shop.backend).check_schedules()
    (incident,) = [one for one in await shop.client.incidents() if one.kind == "dropped run"]
    assert (incident.owner, "since the run before was still open" in incident.text) == ("support", True)
    assert incident.text.capitalize() in (await (await Web(shop).browser("sue")).get("/incidents")).text

    async def next_run():
        return [request for request in await shop.client.inbox() if request.run != first.run]

    await shop.client.cancel(first.run)
    (second,) = await until(next_run)
    times = [datetime.fromisoformat(request.workflow_id[-20:]) for request in (first, second)]
    assert times[1] - times[0] == timedelta(seconds=1)

    await handle.pause()
    told = []
    for _ in range(3):
        for one in await shop.client.incidents():
            await shop.client.acknowledge(one.id)
            told += [int(one.text.split()[4])] if one.kind == "dropped run" else []
        await Sweeper(shop.backend).check_schedules()
    assert sum(told) == await dropped()
    assert (await asyncio.to_thread(command_line.call, shop.root, "audit", "verify")).code == 0


async def test_a_worker_reports_drops_unasked_and_a_suspended_specs_start(shop, scheduled):
    handle = await scheduled("@every 1s", worker=False)
    await shop.client.suspend("refund")

    async def dropped():
        return (await handle.describe()).info.num_actions_skipped_overlap

    async def both():
        found = {one.kind: one.text for one in await shop.client.incidents()}
        return len(found) == 2 and found

    await until(dropped)
    await shop.start_worker()
    assert "no run can start" in (await until(both))["refused start"]


@pytest.mark.parametrize(
    ("line", "moment", "due"),
    [
        ("0 9 13 * fri", "2027-01-08T08:00:00Z", True),
        ("0 9 13 * fri", "2027-01-08T09:00:00Z", False),
        ("0 9 13 * fri", "2027-01-08T08:00:01Z", False),
        ("0 9 13 * fri", "2027-01-09T08:00:00Z", False),
        ("30 0 1 * *", "2027-01-31T23:30:00Z", True),
        ("30 2 * * *", "2027-03-28T01:00:00Z", True),  # the clocks skip 02:30
        ("30 2 * * *", "2027-10-31T00:30:00Z", True),
        ("30 2 * * *", "2027-10-31T01:30:00Z", False),  # and here they repeat it
        ("@every 90m", "2027-01-01T01:30:00Z", True),
        ("@every 90m", "2027-01-01T01:00:00Z", False),
    ],
)
def test_which_moments_a_line_names(line, moment, due):
    assert is_due(line, "Europe/Paris", datetime.fromisoformat(moment)) == due
