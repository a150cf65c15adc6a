"""What a real Temporal server makes of each cron line, against cronsim's own account of Debian's cron."""

import random
from datetime import UTC, date, datetime, timedelta
from itertools import takewhile
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim
from temporalio.api.workflowservice.v1 import ListScheduleMatchingTimesRequest
from temporalio.client import Client, Schedule, ScheduleActionStartWorkflow, ScheduleState

from remit.client.schedule_times import schedule_spec
from remit.language.cron import SHORTHANDS

DAY = timedelta(days=1)
ZONES = [
    *("Europe/Oslo", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "America/Havana"),
    *("America/Nuuk", "Africa/Cairo", "Africa/Casablanca", "Pacific/Chatham", "Antarctica/Troll", "Asia/Kolkata"),
]
FIELDS = [
    ["0", "30", "15,45", "59", "10-50/20", "*/30"],
    ["0", "1", "2", "3", "23", "0-3", "9", "1,2,14", "22/1", "*", "*/2"],
    ["*", "*", "*", "1-7", "25-31", "*/2", "13,31"],
    ["*", "*", "*", "mar-nov", "*/3", "3,4,9,10"],
    ["*", "*", "sun", "7", "mon-fri", "6-7", "*/2", "fri,sat"],
]


@pytest.fixture
async def scheduled(temporal):
    """Makes a paused schedule, and gives the function that lists its starts between two moments."""
    client, handles = await Client.connect(temporal.target), []

    async def create(spec):
        action = ScheduleActionStartWorkflow("nothing", id="nothing", task_queue="nobody")
        handle = await client.create_schedule(uuid4().hex, Schedule(action, spec, state=ScheduleState(paused=True)))
        handles.append(handle)

        async def starts(after, until):
            asked = ListScheduleMatchingTimesRequest(namespace=client.namespace, schedule_id=handle.id)
            asked.start_time.FromDatetime(after)
            asked.end_time.FromDatetime(until)
            found = await client.workflow_service.list_schedule_matching_times(asked, retry=True)
            return [each.ToDatetime(UTC) for each in found.start_time]

        return starts

    yield create
    for handle in handles:
        await handle.delete()


def by_cronsim(line, zone, after, until):
    times = (each.astimezone(UTC) for each in CronSim(SHORTHANDS.get(line, line), after.astimezone(ZoneInfo(zone))))
    return list(takewhile(lambda each: each <= until, times))


def windows(zone, year):
    """Some days around each change of the clocks, and around the new year."""
    noons = [datetime(year, 1, 1, 12, 0, 30, tzinfo=UTC) + number * DAY for number in range(365)]
    offset = lambda moment: moment.astimezone(ZoneInfo(zone)).utcoffset()  # noqa: E731
    return [
        (noon - 3 * DAY, noon + 4 * DAY) for noon in noons if offset(noon) != offset(noon + DAY) or noon is noons[0]
    ]


@pytest.mark.parametrize("zone", ZONES)
async def test_temporal_starts_a_line_when_cron_would(scheduled, zone):
    chance = random.Random(zone)
    drawn = [" ".join(map(chance.choice, FIELDS)) for _ in range(2)]
    for line in ["0,30 0-2,23 * * *", "0 9 13 * sun", *drawn]:
        starts = await scheduled(schedule_spec(line, zone))
        for window in windows(zone, 2027) + windows(zone, chance.randrange(2028, 2100)):
            assert await starts(*window) == by_cronsim(line, zone, *window), line


@pytest.mark.parametrize(
    ("line", "zone", "day", "expected"),
    [
        ("30 2 * * *", "Europe/Oslo", "2027-03-28", ["03:00+02:00"]),
        ("30 2 * * *", "Europe/Oslo", "2027-10-31", ["02:30+02:00"]),
        ("15 2 * * *", "Australia/Lord_Howe", "2027-10-03", ["02:30+11:00"]),
        ("@daily", "America/Santiago", "2027-09-05", ["01:00-03:00"]),
        ("@daily", "America/Havana", "2027-11-07", ["00:00-04:00"]),
        ("*/60 2 * * *", "Europe/Oslo", "2027-03-28", []),
        ("*/60 2 * * *", "Europe/Oslo", "2027-10-31", ["02:00+02:00", "02:00+01:00"]),
        ("0 0 30 2 *", "UTC", "2027-03-02", []),
        ("0 2 31 2 *", "Europe/Oslo", "2027-03-03", []),
        ("@every 12h", "Europe/Oslo", "2027-03-28", ["01:00+01:00", "14:00+02:00"]),
    ],
)
async def test_the_starts_on_one_day(scheduled, line, zone, day, expected):
    starts, noon = await scheduled(schedule_spec(line, zone)), datetime.fromisoformat(f"{day}T12:00Z")
    local = [each.astimezone(ZoneInfo(zone)) for each in await starts(noon - 2 * DAY, noon + 2 * DAY)]
    assert [each.isoformat("T", "minutes")[11:] for each in local if each.date() == date.fromisoformat(day)] == expected


async def test_a_nightly_job_starts_once_on_each_day_of_a_leap_year(scheduled):
    starts = await scheduled(schedule_spec("30 1 * * *", "Europe/London"))
    found = await starts(datetime(2040, 1, 1, tzinfo=UTC), datetime(2041, 1, 1, tzinfo=UTC))
    assert [each.astimezone(ZoneInfo("Europe/London")).timetuple().tm_yday for each in found] == list(range(1, 367))


def test_a_line_far_from_any_change_keeps_its_zone_and_so_follows_new_rules():
    assert schedule_spec("0 9 * * *", "Europe/Oslo").time_zone_name == "Europe/Oslo"
