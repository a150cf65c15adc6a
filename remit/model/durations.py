"""A length of time: plain seconds, or time that passes only while a business is open."""

import math
from itertools import islice

from remit.model.base import Value
from remit.model.calendar import Calendar, Period, start_of

DAY = 86_400.0
WEEK = 7 * DAY
DAYS_IN: dict[Period, int] = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}


class BusinessTime(Value):
    days: float = 0
    seconds: float = 0
    calendar: Calendar

    @property
    def day_length(self) -> float:
        return 60 * (self.calendar.closes - self.calendar.opens)

    @property
    def rest(self) -> float:
        """The seconds besides its whole days."""
        return self.days % 1 * self.day_length + self.seconds


Duration = float | BusinessTime
Window = Duration | Period  # of a limit: one that slides, or the present day, week, month, quarter or year


def ends(duration: Duration, start: float) -> float:
    return _moved(duration, start, 1) if isinstance(duration, BusinessTime) else start + duration


def seconds_from(duration: Duration, start: float) -> float:
    return ends(duration, start) - start if isinstance(duration, BusinessTime) else duration


def counted_after(window: Window, now: float, timezone: str) -> float:
    """The last moment that is outside the window."""
    if isinstance(window, str):
        return math.nextafter(start_of(window, now, timezone), 0)
    return _moved(window, now, -1) if isinstance(window, BusinessTime) else now - window


def scaled(duration: Duration, by: float) -> Duration:
    if isinstance(duration, BusinessTime):
        return duration.model_copy(update={"days": duration.days * by, "seconds": duration.seconds * by})
    return duration * by


def nominal(duration: Duration) -> float:
    """Its seconds if the business never closed between its days."""
    return duration.days * duration.day_length + duration.seconds if isinstance(duration, BusinessTime) else duration


def room_for(duration: Duration) -> float:
    """Seconds that are ample for it, whenever it begins."""
    if not isinstance(duration, BusinessTime):
        return duration
    calendar = duration.calendar
    days = 1.25 * nominal(duration) / duration.day_length + len(calendar.closed)  # a fifth may be holidays
    return (math.ceil(days / len(calendar.days)) + 2) * WEEK


def is_longer(one: Duration, other: Duration) -> bool | None:
    """Of two that differ. None where that depends on when they begin."""
    if isinstance(one, BusinessTime) and isinstance(other, BusinessTime):
        gains = int(one.days) - int(other.days), one.rest - other.rest
        return max(gains) > 0 if one.calendar == other.calendar and gains[0] * gains[1] >= 0 else None
    return None if isinstance(one, BusinessTime) or isinstance(other, BusinessTime) else one > other


def contains(one: Window, other: Window) -> bool:
    """Whether, at every moment, all that is in the `other` window is in this one."""
    if one == other:
        return True
    if isinstance(one, str):
        return isinstance(other, str) and other != "week" and DAYS_IN[one] > DAYS_IN[other]
    if isinstance(other, str):
        return not isinstance(one, BusinessTime) and one >= (DAYS_IN[other] + 1) * DAY  # a clock change can add to it
    return is_longer(one, other) is True


def _moved(duration: BusinessTime, start: float, step: int) -> float:
    """Whole days keep the time on the wall clock, within the opening hours. The rest counts only open time."""
    calendar, at, left = duration.calendar, start, duration.rest
    if whole := int(duration.days):
        today, minutes = calendar.wall_clock(start)
        is_open = calendar.is_open(today)
        day = next(islice(calendar.open_days(today, step), whole - 1 + is_open, None))
        minutes = minutes if is_open else math.inf * step
        at = calendar.moment(day, min(max(minutes, calendar.opens), calendar.closes))
    days = calendar.open_days(calendar.wall_clock(at)[0], step)
    while left > 0:
        day = next(days)
        near, far = (calendar.moment(day, minutes) for minutes in (calendar.opens, calendar.closes)[::step])
        at = near if (near - at) * step > 0 else at
        taken = min(left, max((far - at) * step, 0))
        at, left = at + taken * step, left - taken
    return at
