"""A cron line's times, as Temporal's calendars.

Given a zone, Temporal skips or doubles starts near a change of the clocks, and mistakes the weekday where they change
at midnight. A line that could meet either fault is given to it in UTC instead, date by date.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import groupby, product
from zoneinfo import ZoneInfo

from temporalio.client import ScheduleCalendarSpec, ScheduleIntervalSpec, ScheduleRange, ScheduleSpec

from remit.language.cron import Cron, read_cron

# Temporal knows no year after 2100. The first is fixed so that one line always gives the same calendars.
FIRST_DAY, LAST_DAY = date(2026, 1, 1), date(2100, 12, 31)
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
DAY_MINUTES = 24 * 60
EVERY_DAY, EVERY_WEEKDAY = range(1, 32), range(7)

Numbers = frozenset[int]


def schedule_spec(line: str, timezone: str) -> ScheduleSpec:
    cron = read_cron(line)
    if isinstance(cron, timedelta):
        return ScheduleSpec(intervals=[ScheduleIntervalSpec(every=cron)], time_zone_name=timezone)
    zone = ZoneInfo(timezone)
    if _meets_a_change(cron, zone):
        return ScheduleSpec(calendars=list(_dated_calendars(_starts_in_utc(cron, zone))), time_zone_name="UTC")
    # All the fields of one calendar must match, so "either day" takes two.
    days = [(cron.days, EVERY_WEEKDAY), (EVERY_DAY, cron.weekdays)] if cron.either_day else [(cron.days, cron.weekdays)]
    calendars = [_calendar(cron.minutes, cron.hours, cron.months, *pair) for pair in days]
    return ScheduleSpec(calendars=calendars, time_zone_name=timezone)


def is_due(line: str, timezone: str, moment: datetime) -> bool:
    """Whether the line has a start at exactly this moment."""
    cron, zone = read_cron(line), ZoneInfo(timezone)
    if isinstance(cron, timedelta):
        return moment.timestamp() % cron.total_seconds() == 0
    today = moment.astimezone(zone).date()
    days = filter(cron.falls_on, (today, today - DAY))  # a start that the clocks skip can fall on the next day
    return any(
        moment in _moments(datetime.combine(day, time(hour, minute), zone), cron)
        for day, hour, minute in product(days, cron.hours, cron.minutes)
    )


def _days() -> Iterator[date]:
    return map(date.fromordinal, range(FIRST_DAY.toordinal(), LAST_DAY.toordinal() + 1))


@cache
def _days_of_change(zone: ZoneInfo) -> frozenset[date]:
    """Those that have a skipped or repeated time."""
    return frozenset(
        day
        for day in _days()
        if datetime.combine(day, time.min, zone).utcoffset()
        != datetime.combine(day, time.max.replace(fold=1), zone).utcoffset()
    )


def _meets_a_change(cron: Cron, zone: ZoneInfo) -> bool:
    for day, hour, minute in product(_days_of_change(zone), range(24), (0, 59)):
        local = datetime.combine(day, time(hour, minute), zone)
        is_skipped_or_repeated = local.utcoffset() != local.replace(fold=1).utcoffset()
        if is_skipped_or_repeated and (hour in (0, 23) or cron.hours & {hour - 1, hour, hour + 1}):
            return True
    return False


def _starts_in_utc(cron: Cron, zone: ZoneInfo) -> dict[date, int]:
    """For each date in UTC, a bit for each of its minutes that has a start."""
    times = [time(hour, minute) for hour, minute in product(cron.hours, cron.minutes)]
    usual = sum(1 << (60 * each.hour + each.minute) for each in times)
    starts: dict[date, int] = defaultdict(int)
    for day in filter(cron.falls_on, _days()):
        origin = datetime.combine(day - DAY, time.min, UTC)  # a local day lies within three of UTC's
        if day in _days_of_change(zone):
            moments = {moment for each in times for moment in _moments(datetime.combine(day, each, zone), cron)}
            bits = sum(1 << (moment - origin) // MINUTE for moment in moments)
        else:
            bits = usual << (datetime.combine(day, time.min, zone) - origin) // MINUTE
        for index in range(3):
            starts[origin.date() + index * DAY] |= (bits >> index * DAY_MINUTES) % (1 << DAY_MINUTES)
    return {day: bits for day, bits in starts.items() if bits and FIRST_DAY <= day <= LAST_DAY}


def _moments(local: datetime, cron: Cron) -> list[datetime]:
    """When cron starts a job for this reading of the clock."""
    first, second = local.astimezone(UTC), local.replace(fold=1).astimezone(UTC)
    if first <= second:
        return [first] if cron.fixed_time else [first, second]
    # The clocks skip it. A job with a fixed time starts as soon as they have.
    return _moments(local + MINUTE, cron) if cron.fixed_time else []


def _dated_calendars(starts: dict[date, int]) -> Iterator[ScheduleCalendarSpec]:
    """Dates that have the same times share calendars, so that 75 years take about as few as 28."""
    dates: dict[tuple[Numbers, Numbers], list[date]] = defaultdict(list)
    split = cache(_minutes_and_hours)
    for day, bits in sorted(starts.items()):
        for times in split(bits):
            dates[times].append(day)
    for (minutes, hours), found in dates.items():
        years: dict[tuple[Numbers, int], list[int]] = defaultdict(list)
        for (year, month), group in groupby(found, lambda day: (day.year, day.month)):
            within = list(group)
            # Days that the month lacks never match, and counting them in makes months of any length alike.
            beyond = range(within[-1].day, 32) if (within[-1] + DAY).day == 1 else ()
            years[frozenset([*(day.day for day in within), *beyond]), month].append(year)
        months: dict[tuple[Numbers, Numbers], list[int]] = defaultdict(list)
        for (days, month), listed in years.items():
            months[days, frozenset(listed)].append(month)
        for (days, in_years), listed in months.items():
            yield _calendar(minutes, hours, listed, days, EVERY_WEEKDAY, in_years)


def _minutes_and_hours(bits: int) -> list[tuple[Numbers, Numbers]]:
    hours: dict[Numbers, list[int]] = defaultdict(list)
    for hour in range(24):
        hours[frozenset(minute for minute in range(60) if bits >> (60 * hour + minute) & 1)].append(hour)
    return [(minutes, frozenset(listed)) for minutes, listed in hours.items() if minutes]


def _calendar(
    minutes: Collection[int],
    hours: Collection[int],
    months: Collection[int],
    days: Collection[int],
    weekdays: Collection[int],
    years: Collection[int] = (),  # none: every year
) -> ScheduleCalendarSpec:
    return ScheduleCalendarSpec(
        minute=_ranges(minutes),
        hour=_ranges(hours),
        month=_ranges(months),
        day_of_month=_ranges(days),
        day_of_week=_ranges(weekdays),
        year=_ranges(years),
    )


def _ranges(values: Iterable[int]) -> tuple[ScheduleRange, ...]:
    runs = (list(run) for _, run in groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0]))
    return tuple(ScheduleRange(run[0][1], run[-1][1]) for run in runs)
