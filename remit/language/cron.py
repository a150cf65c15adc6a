"""Reading a schedule's cron line, as cron does."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from cronsim.cronsim import CronSimError, Field

from remit.language.mistakes import Mistake, quote
from remit.language.strict_yaml import Node

SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
EVERY = re.compile(r"@every ([1-9][0-9]{0,5})([smhd])")
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
FIELDS = (
    (Field.MINUTE, "minute", 0, 59),
    (Field.HOUR, "hour", 0, 23),
    (Field.DAY, "day of the month", 1, 31),
    (Field.MONTH, "month", 1, 12),
    (Field.DOW, "day of the week", 0, 7),
)


@dataclass(frozen=True)
class Cron:
    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]  # Sunday is 0
    either_day: bool  # whether matching one of the two day fields is enough
    fixed_time: bool  # whether it starts once for a time that the clocks skip or repeat

    def falls_on(self, day: date) -> bool:
        matches = (day.day in self.days, day.isoweekday() % 7 in self.weekdays)
        return day.month in self.months and (any(matches) if self.either_day else all(matches))


def check_cron(node: Node) -> str:
    cron = " ".join(node.text().casefold().split())
    if cron in SHORTHANDS or EVERY.fullmatch(cron):
        return cron
    if len(cron.split()) != len(FIELDS):
        help = 'give minute, hour, day of the month, month and day of the week, like "0 9 1 * *"'
        raise Mistake("bad-schedule", f"{quote(cron)} does not have five fields", help, node.place)
    for text, (field, name, least, most) in zip(cron.split(), FIELDS, strict=True):
        if not _values(field, text):
            help = f"use `*`, a value from {least} to {most}, a range, a list, or a step such as `*/2`"
            raise Mistake("bad-schedule", f"{quote(text)} is not a cron {name}", help, node.place)
    return cron


def read_cron(line: str) -> Cron | timedelta:
    """A line that `check_cron` gave. `@every` is an interval."""
    if every := EVERY.fullmatch(line):
        return timedelta(seconds=int(every[1]) * SECONDS[every[2]])
    texts = SHORTHANDS.get(line, line).split()
    minutes, hours, days, months, weekdays = (
        _values(field, text) for text, (field, *_) in zip(texts, FIELDS, strict=True)
    )
    any_minute, any_hour, any_day, _, any_weekday = (text.startswith("*") for text in texts)
    return Cron(
        minutes,
        hours,
        days,
        months,
        frozenset(weekday % 7 for weekday in weekdays),
        either_day=not (any_day or any_weekday),
        fixed_time=not (any_minute or any_hour),
    )


def _values(field: Field, text: str) -> frozenset[int]:
    """Empty for what is not cron, which includes cronsim's `L`, `W` and `#`: Temporal's calendars have none of them."""
    if re.search(r"[0-9]{3}", text):  # `*/120` would not mean what it seems to
        return frozenset()
    try:
        items = field.parse(text.upper())
    except CronSimError:
        return frozenset()
    values = frozenset(item for item in items if isinstance(item, int) and item >= 0)
    return values if values == items else frozenset()
