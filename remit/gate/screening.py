"""Whether a value is JSON that can be gated, hashed, recorded and sent without changing on the way."""

import math
from itertools import islice

from remit.expressions.values import EXACT, UNFIT_TEXT
from remit.model.base import Json

MAX_DEPTH = 32
MAX_SIZE = 1_000_000  # characters of text, and `ITEM_SIZE` for each key and item
ITEM_SIZE = 8


def flaw(value: Json, *, largest: int = EXACT) -> str | None:
    """What is wrong, worded to follow "holds". `largest` bounds whole numbers."""
    size, depth, level = 0, 0, [value]
    while level:
        if depth > MAX_DEPTH:
            return f"values nested more than {MAX_DEPTH} deep"
        below: list[Json] = []
        for item in level:
            kind = type(item)
            if kind is str:
                size += len(item)
                if size <= MAX_SIZE and not item.isprintable() and UNFIT_TEXT.search(item):
                    return "text with a NUL or half of a surrogate pair"
            elif kind is dict:
                size += 2 * ITEM_SIZE * len(item)
                for key in item:
                    if type(key) is not str:
                        return "a key that is not text"
                below += item
                below += item.values()
            elif kind is list:
                size += ITEM_SIZE * len(item)
                below += item
            elif kind is float:
                if not math.isfinite(item):
                    return "a number that is not finite"
            elif kind is int:
                if abs(item) > largest:
                    return "a whole number too large for JSON to keep exact"
            elif item is not None and kind is not bool:
                return "a value that is not JSON"
            if size > MAX_SIZE:
                return f"more than {MAX_SIZE:,} characters"
        depth, level = depth + 1, below
    return None


def recordable(value: Json) -> Json:
    """The value itself if it is sound, or else a short likeness of it that is."""
    return value if flaw(value) is None else _likeness(value, 2)


def _likeness(value: Json, depth: int) -> Json:
    if isinstance(value, str):
        shown = UNFIT_TEXT.sub(lambda found: ascii(found[0])[1:-1], value[:200])
        return shown + "..." if len(value) > 200 else shown
    if isinstance(value, dict) and depth:
        entries = islice(value.items(), 30)
        return {str(_likeness(key, 0)): _likeness(item, depth - 1) for key, item in entries}
    if isinstance(value, list) and depth:
        return [_likeness(item, depth - 1) for item in value[:30]]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return "..." if isinstance(value, dict | list) or flaw(value) else value
