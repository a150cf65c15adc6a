"""Business time, calendar windows, limits that ask, due dates and reminders."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from remit import NotAllowed
from remit.language.words import duration
from remit.model.calendar import Calendar
from remit.model.durations import BusinessTime, contains, counted_after, ends, is_longer, room_for
from tests.support.command_line import call
from tests.support.firm import MAIL, world

ZONE = "America/New_York"
US = Calendar(holidays="US", closed=(date(2040, 12, 24),), timezone=ZONE)
ALWAYS = Calendar(days=("mon", "tue", "wed", "thu", "fri", "sat", "sun"), opens=0, closes=1440, timezone=ZONE)
FRIDAY = "2040-03-09 15:00"  # the clocks go forward on the Sunday


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE))


@pytest.fixture
def firm(firm):
    firm.add("remit.yaml", f"timezone: {ZONE}\ncalendar: {{holidays: US, closed: [2040-12-24]}}\n")
    return firm


@pytest.fixture
def friday():
    with time_machine.travel(at(FRIDAY).timestamp(), tick=True):
        yield


def minute(moment):
    return moment.astimezone(ZoneInfo(ZONE)).strftime("%Y-%m-%d %H:%M")


@pytest.mark.parametrize(
    ("calendar", "start", "length", "end"),
    [
        (US, FRIDAY, "1 business day", "2040-03-12 15:00"),
        (US, FRIDAY, "4 business hours", "2040-03-12 11:00"),
        (US, FRIDAY, "two working hours", "2040-03-09 17:00"),
        (US, FRIDAY, "1.5 business days", "2040-03-13 11:00"),
        (US, FRIDAY, "1 business day and 30 business minutes", "2040-03-12 15:30"),
        (US, FRIDAY, "1 calendar day", "2040-03-10 15:00"),
        (US, "2040-03-10 11:00", "1 business day", "2040-03-12 17:00"),
        (US, "2040-03-12 07:00", "1 business day", "2040-03-13 09:00"),
        (US, "2040-03-12 22:00", "1 business hour", "2040-03-13 10:00"),
        (US, "2040-12-21 10:00", "3 business days", "2040-12-28 10:00"),
        (US, "2037-07-02 10:00", "1 business day", "2037-07-06 10:00"),  # the 4th is a Saturday, and kept on the 3rd
        (US, "2032-12-30 10:00", "1 business day", "2033-01-03 10:00"),  # and so is New Year's Day
        (ALWAYS, "2040-03-10 12:00", "1 business day", "2040-03-11 12:00"),
        (ALWAYS, "2040-03-10 12:00", "24 business hours", "2040-03-11 13:00"),
        (ALWAYS, "2040-11-03 12:00", "24 business hours", "2040-11-04 11:00"),
    ],
)
def test_when_a_duration_ends(calendar, start, length, end):
    assert ends(duration(length, calendar), at(start).timestamp()) == at(end).timestamp()


MOMENTS = st.integers(0, 366 * 48).map(lambda halves: at("2040-01-01 00:00").timestamp() + 1800 * halves)
LENGTHS = st.builds(
    BusinessTime, days=st.integers(0, 9), seconds=st.integers(1, 20).map(lambda n: 1800 * n), calendar=st.just(US)
)


def open_seconds(start, end):
    halves = (datetime.fromtimestamp(one, ZoneInfo(ZONE)) for one in range(int(start), int(end), 1800))
    return 1800 * sum(US.is_open(one.date()) and 9 <= one.hour < 17 for one in halves)


@given(MOMENTS, LENGTHS, LENGTHS)
def test_business_time_agrees_with_counting_half_hours(start, one, other):
    wanted = one.days * 8 * 3600 + one.seconds
    assert open_seconds(start, ends(one, start)) == open_seconds(counted_after(one, start, ZONE), start) == wanted
    assert ends(one, start) <= min(ends(one, start + 1800), start + room_for(one))
    assert not is_longer(one, other) or ends(one, start) >= ends(other, start)


WINDOWS = st.sampled_from(["day", "week", "month", "quarter", "year", 86_400.0, 2 * 86_400.0, 32 * 86_400.0]) | LENGTHS


@given(MOMENTS, WINDOWS, WINDOWS)
def test_a_window_that_is_said_to_contain_another_does(now, one, other):
    assert not contains(one, other) or counted_after(one, now, ZONE) <= counted_after(other, now, ZONE)


@pytest.mark.parametrize("step", ["Wait 1 business day.", "Wait `4 * 2` business hours."])
async def test_a_timer_ends_by_the_wall_clock_after_a_restart_and_a_clock_change(firm, friday, step):
    firm.ask_nobody()
    firm.change("bill.spec", "1. Pay it.", f"1. {step}\n2. Pay it.")
    async with firm.open() as client:
        run = await client.start("bill", {"id": "B1"}, by="sam")
        await client.advance("1 second")
        assert minute((await client.show(run)).steps[0].ends_at) == "2040-03-12 15:00"
    async with firm.open() as client:
        await client.advance(timedelta(hours=70, minutes=59))
        assert world.paid == []
        await client.advance("2 minutes")
        assert world.paid == [("B1", 10)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Failure:", "Limits:\n- Approvals expire after 4 business hours.\n\nFailure:"),
        ("Failure:", "Limits:\n- Finish within 4 business hours.\n\nFailure:"),
        ("1. Pay it.", "1. Wait until `bill.amount < 0`, at most 4 business hours.\n2. Pay it."),
        ("- `bill.paid == 0`", "- `bill.paid < 0`"),
    ],
)
async def test_any_duration_can_be_business_time(firm, friday, old, new):
    firm.change("bill.spec", old, new)
    firm.change("bill.spec", ": skip", ": retry every 1 business hour for 4 business hours")
    async with firm.open() as client:
        run = await client.start("bill", {"id": "B1"}, by="sam")
        await client.advance("239 business minutes")
        assert (await client.show(run)).exit is None
        await client.advance("2 minutes")
        assert minute((await client.wait(run)).ended_at) == "2040-03-12 11:00"


async def test_a_fallback_may_decide_after_business_time(firm, friday):
    role = "{members: [ana], respond_within: 4 business hours, fallback: controller}"
    firm.change("remit.yaml", "[ana, ben, cy]", role)
    async with firm.open() as client:
        run = await firm.run()
        await client.advance("2 days")
        with pytest.raises(NotAllowed):
            await firm.decide(run, "cora")
        await client.advance("121 business minutes")
        assert (await firm.decide(run, "cora")).exit == "complete"


@pytest.mark.parametrize(("read_at", "exit"), [("2040-03-08 16:00", "complete"), ("2040-03-08 14:00", "failure")])
async def test_a_fact_is_fresh_for_business_time(firm, friday, read_at, exit):
    firm.ask_nobody()
    firm.change("remit.yaml", "{id: inputs.id}}", "{id: inputs.id}, fresh: 1 business day, as_of: bill.at}")
    world.bills["B1"]["at"] = at(read_at).isoformat()
    async with firm.open():
        assert (await firm.run()).exit == exit


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("day", "2040-11-04 00:01", "2040-11-04 23:58"),  # of 25 hours
        ("week", "2040-03-05 00:01", "2040-03-11 23:58"),
        ("month", "2040-02-01 00:01", "2040-02-29 23:58"),
        ("quarter", "2040-04-01 00:01", "2040-06-30 23:58"),
        ("year", "2040-01-01 00:01", "2040-12-31 23:58"),
    ],
)
async def test_a_calendar_window_begins_at_local_midnight(firm, period, first, last):
    firm.ask_nobody()
    firm.limit(f"At most 1 call of pay per calendar {period} across all runs")
    with time_machine.travel(at(first).timestamp(), tick=True):
        async with firm.open() as client:
            await firm.run()
            await client.advance(timedelta(seconds=at(last).timestamp() - at(first).timestamp()))
            await firm.run(id="B2")
            await client.advance("3 minutes")
            await firm.run(id="B3")
    assert world.paid == [("B1", 10), ("B3", 30)]


@pytest.mark.parametrize("where", ["bill.spec", "company.spec"])
async def test_past_a_limit_that_can_be_lifted_it_asks(firm, where):
    firm.ask_nobody()
    if where == "company.spec":
        firm.add("remit.yaml", "rules: company.spec\n")
        (firm.root / where).write_text("# Rules\n")
    firm.limit("At most $30 amount in pay across all runs, unless approved by the controller", file=where)
    world.bills["B4"] = {"amount": -5}
    async with firm.open():
        assert [(await firm.run(id=id)).exit for id in ("B1", "B2", "B4")] == ["complete", "complete", "failure"]
        run = await firm.run(id="B3")
        assert (run.waiting[0].role, "unless approved" in run.waiting[0].because[-1]) == ("controller", True)
        assert (await firm.decide(run, "cora")).exit == "complete"


async def test_an_approval_given_under_the_limit_does_not_lift_it(firm):
    firm.limit("At most 1 call of pay across all runs, unless approved by controller")
    async with firm.open():
        one, other = await firm.run(), await firm.run(id="B2")
        await firm.decide(one, "ana")
        other = await firm.decide(other, "ana")
        assert (world.paid, other.waiting[0].role, other.waiting[0].approved_by) == (
            [("B1", 10)],
            "controller",
            ("ana",),
        )


async def test_a_late_run_is_marked_its_owner_is_told_once_and_it_goes_on(firm, friday):
    firm.limit("Due within 1 business day")
    firm.add("remit.yaml", MAIL)
    async with firm.open() as client:
        run, early = await firm.run(), await firm.decide(await firm.run(id="B2"), "ana")
        await client.advance("479 business minutes")
        assert (minute(run.due_at), (await client.show(run.id)).late) == ("2040-03-12 15:00", False)
        await client.advance("2 days")
        (incident,) = await client.incidents()
        assert (incident.kind, incident.owner, incident.run_id) == ("late run", "clerks", run.id)
        assert [one.kind for one in firm.mail() if one.event == "incident"] == ["late run"]
        assert (await client.inbox())[0].subject.late
        assert ">Late<" in (await firm.web("sam").get("/runs")).text
        run = await firm.decide(run, "ana")
        assert (run.exit, run.late, (await client.show(early.id)).late) == ("complete", True, False)
        assert firm.kinds(run).count("late") == 1


async def test_a_retry_keeps_the_due_date(firm, friday):
    firm.limit("Due within 1 hour")
    async with firm.open() as client:
        failed = await firm.decide(await firm.run(), "ana", "reject")
        await client.advance("2 hours")
        again = await client.wait(await client.retry(failed.id, by="sam"))
        assert (again.due_at, again.late, len(await client.incidents())) == (failed.due_at, True, 1)


@pytest.mark.parametrize("spec", ["bill", "bills"])
async def test_an_open_request_is_reminded_of_until_it_is_decided(firm, friday, spec):
    firm.limit("Remind every 4 business hours", file=f"{spec}.spec")
    firm.change("bills.spec", ", approved together", "")
    firm.add("remit.yaml", MAIL)
    world.bills = {"B1": world.bills["B1"]}
    async with firm.open() as client:
        run = await firm.run(spec)
        await client.advance("2 days")
        assert [one.event for one in firm.mail()] == ["request"]
        await client.advance("11 business hours")
        await firm.decide(run, "ana")
        await client.advance("5 days")
        assert [one.event for one in firm.mail()].count("reminder") == 3


async def test_reminders_do_not_hide_a_task_that_nobody_works_on(firm):
    firm.limit("Remind every 1 day")
    async with firm.open() as client:
        await client.wait(await client.start("bill", {"id": "B1"}, by="sam", executor="human"))
        await client.advance("8 days")
        assert [one.kind for one in await client.incidents()] == ["long wait"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{days: [mon-fri]}", "list each day"),
        ("{days: []}", "at least one day"),
        ("{hours: 9-5}", "24-hour clock"),
        ('{hours: "22:00-06:00"}', "within one day"),
        ("{holidays: Narnia}", "no holidays"),
        ("{holidays: US-ZZ}", "not a part of `US`"),
        ("{closed: [24/12/2040]}", "year-month-day"),
        ("{holiday: US}", "did you mean `holidays`"),
        ("{}\nlease_wait: 1 business hour", "depends on the calendar"),
        ('{days: [Monday, Tues], hours: "8:30 - 24:00", holidays: gb-eng, closed: 2040-12-24}', None),
    ],
)
def test_a_calendar_as_people_type_it(firm, text, words):
    firm.change("remit.yaml", "{holidays: US, closed: [2040-12-24]}", text)
    result = call(firm.root, "check")
    assert (result.code, (words or "0 errors") in result.out + result.err) == (3 if words else 0, True)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("Due within 1 business day 2 hours", "in each part"),
        ("Due within 2 business weeks", "business days, hours"),
        ("Due within 90,000 business days", "out of range"),
        ("Remind every 10 ms", "too often"),
        ("At most 2 calls of pay per month", "per calendar month"),
        ("At most 2 calls of pay per calendar fortnight", "use one of `calendar day`"),
        ("At most 2 calls of pay, unless approved by nobody", "no role"),
        ("At most 2 calls of pay, unless approved by 2 of controller", "2 different people"),
    ],
)
def test_mistakes_in_limits(firm, limit, words):
    firm.limit(limit)
    result = call(firm.root, "check")
    assert (result.code, words in result.out + result.err) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1. Pay it.", "1. Ask finance to sign off by the next business day.\n2. Pay it.", "Due within"),
        ("1. Pay it.", "1. Ask finance to sign off, and remind them every 2 days.\n2. Pay it.", "Remind every"),
        ("Failure:", "Limits:\n- At most $9 amount in pay per calendar month.\n\nFailure:", "add `across all runs`"),
    ],
)
def test_what_would_do_nothing_is_pointed_out(firm, old, new, words):
    firm.change("bill.spec", old, new)
    result = call(firm.root, "check")
    assert words in result.out + result.err
