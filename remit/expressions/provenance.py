"""`comes_from`: whether a value can be traced to a source that the spec trusts."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from remit.expressions.values import NUMBERS, Maybe, to_json

# A token runs on through letters and digits, and through any of these marks when a letter or digit follows.
# A comma joins only digits.
JOINERS = r"[-.@+/:'’=?&#%~\\]"  # noqa: RUF001
STARTS = rf"(?<![\w@])(?<!\w{JOINERS})(?<!\w{JOINERS}{{2}})(?<!\w{JOINERS}{{3}})(?!(?<=\d,)\d)"
ENDS = rf"(?![\u0300-\u036f]|{JOINERS}*\w|(?<=\d),\d)"
NUMBER = re.compile(rf"{STARTS}(?<![-.])-?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?{ENDS}")


def comes_from(value: Any, *sources: Any) -> bool:
    """Every leaf of `value` equals a leaf of a source, or stands in a source's text as a whole token."""
    wanted = list(_leaves(value))
    # To many tools, naming nobody means everybody.
    if all(leaf is None or (type(leaf) is str and not leaf.strip()) for leaf in wanted):
        return False
    leaves = list(_leaves(list(sources)))
    texts = [leaf for leaf in leaves if type(leaf) is str]
    return all(_traced(leaf, leaves, texts) for leaf in wanted)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif isinstance(value, Maybe):
        yield from _leaves(value.value)
    else:
        yield to_json(value) if isinstance(value, datetime) else value


def _traced(value: Any, leaves: list[Any], texts: list[str]) -> bool:
    if type(value) in NUMBERS:
        written = (Decimal(token.replace(",", "")) for text in texts for token in NUMBER.findall(text))
        return any(type(leaf) in NUMBERS and leaf == value for leaf in leaves) or Decimal(repr(value)) in written
    if type(value) is not str:
        return any(type(leaf) is type(value) and leaf == value for leaf in leaves)
    if value in texts:
        return True
    # Spaces or punctuation alone occur in any text.
    if not re.search(r"\w", value):
        return False
    candidates = [text for text in texts if value in text]
    return any(re.search(STARTS + re.escape(value) + ENDS, text) for text in candidates)
