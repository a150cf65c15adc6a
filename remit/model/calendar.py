"""When a business is open, and when its days, weeks, months, quarters and years begin."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo

from remit.model.base import Value

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
Period = Literal["day", "week", "month", "quarter", "year"]


class Calendar(Value):
    days: tuple[str, ...] = WEEKDAYS[:5]
    opens: int = 9 * 60  # minutes after midnight, on the wall clock
    closes: int = 17 * 60
    holidays: str | None = None  # a country, and perhaps a part of it: `US`, `GB-ENG`
    closed: tuple[date, ...] = ()
    timezone: str = "UTC"

    def __str__(self) -> str:
        hours = "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (self.opens, self.closes))
        shut = [f"{self.holidays} holidays"] * bool(self.holidays) + [str(day) for day in self.closed]
        return f"{' '.join(self.days)}, {hours} {self.timezone}" + (f", except {', '.join(shut)}" if shut else "")

    def is_open(self, day: date) -> bool:
        is_holiday = self.holidays is not None and day in holidays_of(self.holidays, day.year)
        return WEEKDAYS[day.weekday()] in self.days and day not in self.closed and not is_holiday

    def open_days(self, first: date, step: int) -> Iterator[date]:
        """From that day on: forwards with a `step` of 1, and backwards with -1."""
        day = first
        while True:
            if self.is_open(day):
                yield day
            day += timedelta(days=step)

    def wall_clock(self, moment: float) -> tuple[date, float]:
        """Its day, and the minutes after midnight."""
        local = datetime.fromtimestamp(moment, ZoneInfo(self.timezone)).replace(tzinfo=None)
        return local.date(), (local - datetime.combine(local.date(), time())) / timedelta(minutes=1)

    def moment(self, day: date, minutes: float) -> float:
        return (datetime.combine(day, time(), ZoneInfo(self.timezone)) + timedelta(minutes=minutes)).timestamp()


@lru_cache(maxsize=256)
def holidays_of(place: str, year: int) -> frozenset[date]:
    import holidays

    country, _, part = place.partition("-")
    return frozenset(holidays.country_holidays(country, subdiv=part or None, years=year))


def start_of(period: Period, moment: float, timezone: str) -> float:
    """A week begins on Monday."""
    today = datetime.fromtimestamp(moment, ZoneInfo(timezone)).date()
    first = {
        "day": today,
        "week": today - timedelta(days=today.weekday()),
        "month": today.replace(day=1),
        "quarter": date(today.year, (today.month - 1) // 3 * 3 + 1, 1),
        "year": date(today.year, 1, 1),
    }[period]
    return datetime.combine(first, time(), ZoneInfo(timezone)).timestamp()
