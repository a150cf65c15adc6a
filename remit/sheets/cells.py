"""Numbers and dates as a spreadsheet shows them. A cell that can be read in two ways goes by its neighbours."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from itertools import product

from remit.model.typed_text import Ambiguous

Readings = dict[str, str]  # by convention: the value as an input is typed

POINT, COMMA, DAY_FIRST, MONTH_FIRST = "point", "comma", "day first", "month first"
SPREADSHEET_ERROR = re.compile(r"#(?:N/?[ABDV]|[¡¿]?[^\Wa-z\d][^\sa-z]{1,20}[!?]|#{2,})")  # in any language
CURRENCY = r"(?:(?:R|US|A|C)?[$€£¥₹₩₪₺₽₫฿]|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
SHORTENED = re.compile(r"-?\d(?:[.,]\d+)?E\+\d\d")
_AMOUNT = re.compile(rf"([-+\u2212]?)(?:{CURRENCY}\s?)?(-?)([\d.,'\u2019\s]+?)\s?{CURRENCY}?")
_NUMBERS = {
    name: re.compile(rf"([1-9]\d{{0,2}}(?:[{group}'\u2019\s]\d{{3}})+|\d*)(?:[{mark}](\d+))?", re.ASCII)
    for name, group, mark in ((POINT, ",\u00a0\u202f", "."), (COMMA, ".\u00a0\u202f", ","))
}
_IN_WORDS = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%A, %B %d, %Y", "%A, %d %B %Y"]
_ANY_WAY = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", *_IN_WORDS]
_DAYS = {DAY_FIRST: ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", *_ANY_WAY], MONTH_FIRST: ["%m/%d/%Y", "%m-%d-%Y", *_ANY_WAY]}
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_SHORT_YEAR = re.compile(r"\d\d?([-/. ])\w{1,9}\1\d\d(?!\d)")


def number_readings(text: str) -> Readings:
    amount = _AMOUNT.fullmatch(text) if len(text) < 100 else None
    if amount is None or (amount[1] and amount[2]):
        return {}
    sign = "-" if amount[2] or amount[1] not in ("", "+") else ""
    found = {name: match for name, form in _NUMBERS.items() if (match := form.fullmatch(amount[3]))}
    digits = {name: f"{sign}0{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}" for name, match in found.items()}
    return {name: f"{Decimal(number):f}".rstrip("0").rstrip(".") for name, number in digits.items()}


def time_readings(text: str) -> Readings:
    """A day is given as its midnight."""
    if _SHORT_YEAR.match(text):
        raise Ambiguous("its year has two digits; format the column as 2026-03-31")
    found: Readings = {}
    for name, days in _DAYS.items():
        for day, time in product(days, _TIMES[1:] if ":" in text else _TIMES[:1]):
            with suppress(ValueError):
                found[name] = datetime.strptime(text, day + time).isoformat()  # noqa: DTZ007 - it is in the project's zone
                break
    return found


def convention_of(cells: Iterable[Readings]) -> str | None:
    """The one that the cells which can be read in only one way agree on."""
    shown = {next(iter(readings)) for readings in cells if len(readings) == 1}
    return shown.pop() if len(shown) == 1 else None


def chosen(readings: Readings, convention: str | None) -> str:
    values = list(dict.fromkeys(readings.values()))
    if len(values) > 1 and convention is None:
        first, second = (value.removesuffix("T00:00:00") for value in values)
        form = "with two decimals and no mark between thousands" if POINT in readings else "as 2026-03-31"
        raise Ambiguous(f"it may be {first} or {second}; format the column {form}")
    return readings[convention] if convention in readings else values[0]
