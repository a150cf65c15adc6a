"""Functions that read a compared value as an argument is read. The gate puts them into a rule; a spec can't call them.

`how` is a list of words: changes such as `lower`, formats such as `uuid`, and `numerals`. `written` maps text as it was
proposed to what a validator made of it.
"""

import math
import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from remit.expressions.budget import TIME_STEPS, Budget
from remit.expressions.errors import Misfit
from remit.expressions.functions import Function
from remit.expressions.values import NUMBERS, Maybe, Numeral, is_wide, moment, to_json
from remit.model.formats import parsed_as, spellings

NUMERALS = "numerals"
DATES = ("date", "date-time")
ORDERED = {
    "date": "a date, such as '2026-03-31'",
    "date-time": "a date and time, such as '2026-03-31T14:00:00'",
    "time": "a time of day, such as '09:00'",
    "duration": "a duration, such as 'P2D' or 'PT90M'",
}
_CHANGES: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper, "strip": str.strip}
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
_STARTS_WITH_A_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MAY_BE_A_NUMBER = re.compile(r"\s*[-+.\d]")


def spelt(text: str, how: str, zone: tzinfo) -> str:
    for word in how.split():
        if word in _CHANGES:
            text = _CHANGES[word](text)
        elif word == "custom":  # a validator may do anything, and these are the likely things
            text = text if _STARTS_WITH_A_DAY.match(text) else core(text)
        else:
            text = next(iter(spellings(word, text, zone)), text)
    return text


def core(text: str) -> str:
    return _NOT_A_LETTER_OR_DIGIT.sub("", text).casefold()


def numeral(text: str) -> Numeral | None:
    if (word := text.strip().lower()) in ("true", "false"):
        return Numeral(text, word == "true")
    try:
        is_number = _MAY_BE_A_NUMBER.match(text) and not is_wide(text) and math.isfinite(float(text))
    except ValueError:
        return None
    return Numeral(text, float(text)) if is_number else None


def in_order_of(name: str, text: str, zone: tzinfo) -> datetime | timedelta | None:
    """What to compare in place of text of one of the `ORDERED` formats. None if it is not of that format."""
    try:
        if name in DATES:
            return moment(text, zone)
        if name == "duration":
            return parsed_as(timedelta, text)
        clock = datetime.combine(day := date(2000, 1, 2), parsed_as(time, text))
    except (Misfit, ValueError, OverflowError):
        return None
    if clock.tzinfo is None:
        return clock - datetime.combine(day, time())
    # Of another kind, so that it has no order with a time that has no offset.
    return datetime.combine(day, clock.astimezone(UTC).timetz())


def _read(budget: Budget, value: Any, how: str, written: Mapping[str, str] | None = None) -> Any:
    kind = type(value)
    if kind is str:
        value = written.get(value, value) if written else value
        if how != NUMERALS:
            budget.spend(TIME_STEPS)
            value = spelt(value, how, budget.zone)
        return (how.endswith(NUMERALS) and numeral(value)) or value
    if kind is list:
        return [_read(budget, item, how, written) for item in value]
    if kind is dict:
        rekeyed = _keyed(budget, value, how.removesuffix(NUMERALS), written)
        return {key: _read(budget, item, how, written) for key, item in rekeyed.items()}
    return Maybe(value.present, _read(budget, value.value, how, written)) if kind is Maybe else value


def _among(budget: Budget, value: Any, how: str, written: Mapping[str, str] | None = None) -> Any:
    """The right side of `in`."""
    if type(value) is dict and not how.endswith(NUMERALS):
        return _keyed(budget, value, how, written)
    return _read(budget, list(value) if type(value) is dict else value, how, written)


def _keyed(budget: Budget, value: Any, how: str, written: Mapping[str, str] | None = None) -> Any:
    """A map with its keys read. Where two become one, a key that was spelt so already keeps its value."""
    if type(value) is Maybe:
        return Maybe(value.present, _keyed(budget, value.value, how, written))
    if type(value) is not dict:
        return value
    found: dict[Any, Any] = {}
    for key in sorted(value, key=repr):
        read = _read(budget, key, how, written)
        names = [read.text, read.value] if type(read) is Numeral else [read]
        names += [str(to_json(key))] if type(key) in NUMBERS and how.endswith(NUMERALS) else []
        found |= {name: value[key] for name in names if name == key or name not in found}
    return found


def _ordered(budget: Budget, value: Any, how: str) -> Any:
    """Text that is of none of the formats stays text, which has no order with what is."""
    if type(value) is list:
        return [_ordered(budget, item, how) for item in value]
    if type(value) is not str:
        return value
    budget.spend(TIME_STEPS)
    found = (in_order_of(name, value, budget.zone) for name in how.split())
    return next((one for one in found if one is not None), value)


def _strictly_ordered(budget: Budget, value: Any, how: str) -> Any:
    if type(found := _ordered(budget, value, how)) is str:
        raise Misfit(f"the text is not {ORDERED[how]}")
    return found


READERS = {
    apply.__name__: Function(apply, 2, 3, budgeted=True)
    for apply in (_read, _among, _keyed, _ordered, _strictly_ordered)
}
