"""Words, numbers and durations as people type them."""

import re
import unicodedata
from decimal import Decimal

from remit.language.mistakes import Mistake, quote
from remit.model.calendar import Calendar
from remit.model.durations import BusinessTime, Duration, nominal, room_for
from remit.model.numbers import FEWER_DIGITS, Inexact, exact_float
from remit.model.typed_text import Ambiguous, check_amount

LARGEST_NUMBER = 2**53 - 1  # the largest that JSON carries exactly
LONGEST_DURATION = 100 * 365 * 86_400

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
NUMBER = r"-?[$€£¥]? ?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"
COUNTS = {"a": 1, "an": 1, "once": 1, "twice": 2} | {
    word: value
    for value, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1)
}
UNITS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
UNIT_SPELLINGS = {
    **{spelling: seconds for unit, seconds in UNITS.items() for spelling in (unit, unit + "s", unit[0])},
    **{"hr": 3_600, "hrs": 3_600, "min": 60, "mins": 60, "sec": 1, "secs": 1, "ms": 0.001},
}
DURATION_PART = re.compile(rf"(?:({NUMBER}) ?|({'|'.join(COUNTS)}) )?([a-z]+)(?:,? and |,? |(?=[0-9])|$)")

BUSINESS = r"(?:business|working)"
BUSINESS_UNIT = re.compile(rf"(?<![a-z]){BUSINESS}[ -](?=[a-z])")
DURATION_HELP = "use seconds, minutes, hours, days or weeks, as in `2 days`; for a month write `30 days`"

INVISIBLE = "\u00ad\u200b\u2060\ufeff"
TYPOGRAPHY = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2011", "'''\"\"\"--", INVISIBLE)
STRING_OR_SPACE = re.compile(
    r"""("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)"""
    r"|[\u201c\u201d]([^\u201c\u201d]*)[\u201c\u201d]|[\u2018\u2019]([^\u2018\u2019]*)[\u2018\u2019]|[^\S\n]"
)


def tidy(text: str) -> str:
    """Straight quotes and single spaces."""
    if not text.isascii():
        # A word at a time, since normalising sorts a run of accents in quadratic time.
        text = re.sub(r"\S{1,500}", lambda word: unicodedata.normalize("NFC", word[0]), text).translate(TYPOGRAPHY)
    spaced = " ".join(text.split())
    return re.sub(r" (?=[,:;]|\.$)", "", spaced)


def without_stop(text: str) -> str:
    return text.rstrip(".; ")


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def key(text: str) -> str:
    """The same for every way of typing the same words."""
    return re.sub(r", ?", ", ", without_stop(tidy(text.replace("`", "")))).casefold()


def straighten_code(code: str) -> str:
    """Undo what a word processor did to CEL, leaving the insides of its strings alone."""

    def straight(match: re.Match[str]) -> str:
        if match[2] is not None:
            return f'"{match[2]}"'
        return f"'{match[3]}'" if match[3] is not None else match[1] or " "

    return STRING_OR_SPACE.sub(straight, code).strip()


def number(text: str) -> int | float:
    if not re.fullmatch(NUMBER, text):
        raise Mistake("bad-number", f"{quote(text)} is not a number", "write it like `1000`, `1,000` or `$1,000.50`")
    try:
        check_amount(text)
    except Ambiguous as error:
        raise Mistake("bad-number", f"{quote(text)} can be read in two ways", str(error)) from None
    value = Decimal(re.sub(r"[^-0-9.]", "", text))
    if abs(value) > LARGEST_NUMBER:
        raise Mistake("bad-number", f"{quote(text)} is too large", f"the largest number is {LARGEST_NUMBER:,}")
    try:
        return int(value) if value == int(value) else exact_float(str(value))
    except Inexact as error:
        raise Mistake("bad-number", str(error), FEWER_DIGITS) from None


def count(text: str, least: int = 1) -> int:
    value = COUNTS.get(text.casefold()) or number(text)
    if not isinstance(value, int) or value < least:
        raise Mistake("bad-number", f"{quote(text)} can't be a count here", f"use a whole number, {least} or more")
    return value


def seconds_in(text: str) -> float:
    """From `2 days`, `an hour`, `day`, `30s` or `1 hour 30 minutes`."""
    if BUSINESS_UNIT.search(text.casefold()):
        raise Mistake("bad-duration", f"{quote(text)} depends on the calendar, and this can't", DURATION_HELP)
    words = re.sub(r"(?<= )calendar (?=day|week)", "", tidy(text).casefold())
    return _in_range(text, sum((amount * unit for amount, unit in _parts(text, words)), 0.0))


def duration(text: str, calendar: Calendar) -> Duration:
    """As `seconds_in`, or from `3 business days` or `4 business hours`."""
    words, marked = BUSINESS_UNIT.subn("", tidy(text).casefold())
    if not marked:
        return seconds_in(text)
    parts = _parts(text, words)
    if marked < len(parts) or any(unit > UNITS["day"] for _, unit in parts):
        help = "count business days, hours or minutes, and say so in each part: `1 business day 4 business hours`"
        raise Mistake("bad-duration", f"{quote(text)} can be read in two ways", help)
    days = sum(amount for amount, unit in parts if unit == UNITS["day"])
    seconds = sum(amount * unit for amount, unit in parts if unit != UNITS["day"])
    found = BusinessTime(days=days, seconds=seconds, calendar=calendar)
    _in_range(text, nominal(found) and room_for(found))
    return found


def _parts(text: str, words: str) -> list[tuple[float, float]]:
    """Each amount, with the seconds in its unit."""
    at, parts = 0, []
    while at < len(words):
        part = DURATION_PART.match(words, at)
        if not part or part[3] not in UNIT_SPELLINGS or not (part[1] or part[2] or words in UNITS):
            raise Mistake("bad-duration", f"{quote(text)} is not a duration", DURATION_HELP)
        parts.append((number(part[1]) if part[1] else COUNTS.get(part[2], 1), UNIT_SPELLINGS[part[3]]))
        at = part.end()
    if any(amount < 0 for amount, _ in parts):
        _in_range(text, 0)
    return parts


def _in_range(text: str, seconds: float) -> float:
    if not 0 < seconds <= LONGEST_DURATION:
        raise Mistake("bad-duration", f"{quote(text)} is out of range", "use more than zero and at most 100 years")
    return seconds


def spell_duration(length: Duration) -> str:
    if not isinstance(length, BusinessTime):
        return _spelt(length, ("day", "hour", "minute"))
    parts = [_spelt(length.days * UNITS["day"], (), "day")] if length.days else []
    parts += [_spelt(length.seconds, ("hour", "minute"))] if length.seconds else []
    return " ".join(part.replace(" ", " business ") for part in parts)


def _spelt(seconds: float, units: tuple[str, ...], otherwise: str = "second") -> str:
    unit = next((unit for unit in units if seconds % UNITS[unit] == 0), otherwise)
    amount = seconds / UNITS[unit]
    return f"{spell_number(amount)} {unit}{'' if amount == 1 else 's'}"


def spell_number(value: float) -> str:
    return f"{int(value) if value == int(value) else value:,}"


def any_of(listed: str) -> str:
    """A pattern for any of these words, which have commas between them."""
    return f"(?:{listed.replace(', ', '|')})"


def form(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
