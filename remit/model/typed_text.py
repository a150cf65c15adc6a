"""Amounts and lists as a person types them on one line. What can be read in two ways is refused."""

import re
from collections.abc import Sequence
from itertools import pairwise

CURRENCY = "[$€£¥]"
QUOTES = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}

# Atomic groups, since Python before 3.11.5 matches a possessive one wrongly.
_QUOTED = "|".join(f"{left}(?>(?:[^{left}{right}]|{right}{right})*){right}" for left, right in QUOTES.items())
_TEXT_ITEM = re.compile(rf"\s*+(?:({_QUOTED})\s*+|([^,]*+))(?:,|\Z)")
_NUMBER_ITEM = re.compile(rf"\s*+(?:({_QUOTED})\s*+|((?>(?:[^,]|(?<=\d),(?=\d))*)))(?:,|\Z)")
_OPEN_QUOTE = re.compile("|".join(rf"(?<!\w){left}[^{left}{right}]*+\Z" for left, right in QUOTES.items()))
_AMOUNT = re.compile(rf"[-+]?{CURRENCY}")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:,\d{3}(?!\d)|\.\d{3},\d)")
_COMMAS = "a comma may part two items or be inside a number; write the numbers without commas, with `, ` between them"


class Ambiguous(ValueError):
    """Its text says why, and what to write."""


def check_amount(text: str) -> None:
    """Much of the world writes a thousand as 1.000, and money seldom has three decimals."""
    if found := re.fullmatch(rf"([-+]?){CURRENCY} ?([1-9]\d{{0,2}})\.(\d{{3}})", text):
        sign, whole, rest = found.groups()
        raise Ambiguous(f"write `{sign}{whole}{rest}` for thousands, or `{sign}{whole}.{rest}` for decimals")


def split_list(text: str, *, of_numbers: bool = False) -> list[str]:
    """The items between commas. Quotes keep an item whole, and are doubled inside it."""
    items, bare = [], []
    last_closed = {left: text.rfind(right) for left, right in QUOTES.items()}
    for found in (_NUMBER_ITEM if of_numbers else _TEXT_ITEM).finditer(text):
        if quoted := found[1]:
            items.append(quoted[1:-1].replace(quoted[-1] * 2, quoted[-1]))
        elif item := found[2].strip():
            opened = _OPEN_QUOTE.search(item)
            if opened and last_closed[opened[0][0]] >= found.end():
                raise Ambiguous("a comma may be inside quotes; put the quotes around the whole of that item")
            if "\n" in item:
                raise Ambiguous("a line break may part two items or be inside one; put commas between the items")
            items.append(item)
            bare.append(item)
    if not any("," in item for item in bare) or all(map(_AMOUNT.match, bare)):
        return items
    if len(items) > 1 or _THOUSANDS.search(text) or re.search(CURRENCY, text):
        raise Ambiguous(_COMMAS)
    return items[0].split(",")


def check_numbers(items: Sequence[str]) -> None:
    """For a list that was split elsewhere: YAML takes `[$1,200]` and `[1,000]` for two items."""
    for one, other in pairwise(items):
        head = re.fullmatch(rf"[-+]?({CURRENCY})?[1-9]\d{{0,2}}", one)
        if head and re.fullmatch(r"\d{3}(?:\.\d+)?", other) and (head[1] or other[0] == "0"):
            raise Ambiguous(_COMMAS)
