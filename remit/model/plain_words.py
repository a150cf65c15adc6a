"""Names and calls as a person would say them."""

import json
import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from remit.model.base import Json

MOST_ARGUMENTS, MOST_LISTED = 4, 6
LONGEST_VALUE = 40  # characters


def label(name: str) -> str:
    """`order_id` and `orderId` are `order`."""
    words = re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip()
    return re.sub(r"(?<=.) id$", "", words.lower()) or name


def in_words(tool: str, args: Json, currencies: Mapping[str, str] = {}) -> str:
    """`Issue refund: $400, order A2`. It is a summary, so the exact call is shown wherever it is approved."""
    given = args if isinstance(args, dict) else {}
    money = [name for name in currencies if type(given.get(name)) in (int, float)]
    short = [name for name, value in given.items() if _is_short(value)]
    # A currency comes first, and then amounts.
    chosen = sorted(short, key=lambda name: ("currency" not in name.casefold(), isinstance(given[name], str)))
    told = [
        ("" if money == [name] == ["amount"] else f"{label(name)} ") + in_short(given[name], currencies.get(name, ""))
        for name in sorted(short, key=lambda name: name not in money)
        if name in chosen[:MOST_ARGUMENTS]
    ]
    more = ["…"] if len(told) < len(given) else []
    return f"{label(tool).capitalize()}: {', '.join(told + more)}" if told else label(tool).capitalize()


def in_short(value: Json, currency: str = "") -> str:
    """Only money has its digits grouped, since another number may be a year or an id."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        exact = Decimal(repr(value).removesuffix(".0"))
        has_tenths = exact.as_tuple().exponent == -1
        return f"{'-' * (value < 0)}{currency}{exact.copy_abs():,f}{'0' * has_tenths}" if currency else f"{exact:f}"
    if isinstance(value, list) and value:
        return ", ".join([*map(in_short, value[:MOST_LISTED]), *["…"] * (len(value) > MOST_LISTED)])
    if not isinstance(value, str):
        return "nothing" if not value else "…"
    text = value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"
    # In quotes, so that an agent's words can't pass for another argument.
    return text if re.fullmatch(r"[\w@.+/-]+", text) else json.dumps(text, ensure_ascii=False)


def _is_short(value: Json) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and 0 < len(value) <= LONGEST_VALUE)


def with_tools_named(text: str, tools: Collection[str]) -> str:
    """One of Remit's own sentences, with “Issue refund” for `issue_refund`. A tool of one word must be in backticks."""

    def named(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return f"“{label(name).capitalize()}”" if name in tools else found[0]

    return re.sub(r"`([^`]+)`|\b([^\W_]+(?:_[^\W_]+)+)\b", named, text)
