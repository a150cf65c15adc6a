"""`calendar:` in remit.yaml."""

import re
from calendar import day_name
from datetime import date
from typing import Any

from remit.language.front_matter import a_date
from remit.language.mistakes import Mistake, one_of, quote, suggest
from remit.language.strict_yaml import Node
from remit.language.words import key
from remit.model.calendar import WEEKDAYS, Calendar

HOURS = re.compile(r"([0-9]{1,2}):([0-5][0-9]) ?(?:[-\u2013\u2014]|to) ?([0-9]{1,2}):([0-5][0-9])")


def read_calendar(node: Node) -> Calendar:
    fields = node.fields(("days", "hours", "holidays", "closed"))
    values: dict[str, Any] = {}
    if "days" in fields:
        values["days"] = _days(fields["days"])
    if "hours" in fields:
        values["opens"], values["closes"] = _hours(fields["hours"])
    if "holidays" in fields:
        values["holidays"] = _place(fields["holidays"])
    closed: set[date] = set(map(a_date, fields["closed"].items())) if "closed" in fields else set()
    return Calendar(**values, closed=tuple(sorted(closed)))


def _days(node: Node) -> tuple[str, ...]:
    named = set()
    for item in node.items():
        word = key(item.text())
        if len(word) < 3 or not any(name.casefold().startswith(word) for name in day_name):
            help = "list each day, like `[mon, tue, wed, thu, fri]`" if len(word) > 3 else one_of(word, WEEKDAYS)
            raise Mistake("bad-value", f"{quote(item.text())} is not a day of the week", help, item.place)
        named.add(word[:3])
    if not named:
        raise node.wrong("at least one day", "write it like `days: [mon, tue, wed, thu, fri]`")
    return tuple(day for day in WEEKDAYS if day in named)


def _hours(node: Node) -> tuple[int, int]:
    if not (match := HOURS.fullmatch(key(node.text()))):
        raise node.wrong("opening hours", 'use the 24-hour clock, like `hours: "09:00-17:00"`')
    opens, closes = (int(match[at]) * 60 + int(match[at + 1]) for at in (1, 3))
    if not opens < closes <= 24 * 60:
        raise node.wrong("hours within one day", "use the 24-hour clock, and close after opening, by `24:00`")
    return opens, closes


def _place(node: Node) -> str:
    import holidays

    countries = holidays.list_supported_countries()
    country, _, part = (word.strip() for word in node.text().upper().partition("-"))
    if country not in countries:
        help = suggest(country, countries, "give a country's ISO code, like `US`, or a part of it, like `GB-ENG`")
        raise Mistake("bad-value", f"there are no holidays for {quote(node.text())}", help, node.place)
    parts = {name.upper(): name for name in countries[country]}
    if part and part not in parts:
        help = one_of(part, parts) if parts else f"write only `{country}`"
        raise Mistake("bad-value", f"{quote(part)} is not a part of `{country}`", help, node.place)
    return f"{country}-{parts[part]}" if part else country
