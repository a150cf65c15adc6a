"""Checking a schedule's cron line before Temporal sees it."""

import re

from remit.language.mistakes import Mistake, quote
from remit.language.strict_yaml import Node

SHORTHANDS = re.compile(r"@(?:yearly|annually|monthly|weekly|daily|midnight|hourly)|@every [1-9][0-9]{0,5}[smhd]")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
FIELDS = (
    ("minute", 0, 59, ()),
    ("hour", 0, 23, ()),
    ("day of the month", 1, 31, ()),
    ("month", 1, 12, MONTHS),
    ("day of the week", 0, 7, DAYS),
)
PART = re.compile(r"(?:\*|([0-9]{1,2}|[a-z]{3})(?:-([0-9]{1,2}|[a-z]{3}))?)(?:/[1-9][0-9]?)?")


def check_cron(node: Node) -> str:
    cron = " ".join(node.text().casefold().split())
    if SHORTHANDS.fullmatch(cron):
        return cron
    if len(cron.split()) != len(FIELDS):
        help = 'give minute, hour, day of the month, month and day of the week, like "0 9 1 * *"'
        raise Mistake("bad-schedule", f"{quote(cron)} does not have five fields", help, node.place)
    for text, (name, least, most, names) in zip(cron.split(), FIELDS, strict=True):
        if not all(_fits(part, least, most, names) for part in text.split(",")):
            help = f"use `*`, a value from {least} to {most}, a range, a list, or a step such as `*/2`"
            raise Mistake("bad-schedule", f"{quote(text)} is not a cron {name}", help, node.place)
    return cron


def _fits(part: str, least: int, most: int, names: tuple[str, ...]) -> bool:
    match = PART.fullmatch(part)
    if not match:
        return False
    ends = [end for end in match.groups() if end]
    values = [int(end) if end.isdigit() else names.index(end) + least if end in names else -1 for end in ends]
    return values == sorted(values) and all(least <= value <= most for value in values)
