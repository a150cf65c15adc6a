"""Names and calls as a person would say them."""

import json
import re
from typing import Any

from remit.model.base import Json

MOST_ARGUMENTS = 4
LONGEST_VALUE = 40  # characters
DID = {
    "approve": "approved",
    "reject": "rejected",
    "answer": "answered",
    "withdraw": "withdrew the approval",
    "happened": "said that it happened",
    "did-not-happen": "said that it did not happen",
    "retry": "chose to try again",
    "undo": "chose to undo",
    "keep": "chose to keep what was done",
    "fail": "chose to end the run",
    "accept": "accepted",
    "done": "closed",
    "pass": "passed on",
}


def label(name: str) -> str:
    """`order_id` and `orderId` are `order`."""
    words = re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip()
    return re.sub(r"(?<=.) id$", "", words.lower()) or name


def in_words(tool: str, args: Json) -> str:
    """`Issue refund: order A2, amount 400`. It is a summary, so the exact call is shown wherever it is approved."""
    given = args if isinstance(args, dict) else {}
    short = {name: text for name, value in given.items() if (text := _short(value))}
    chosen = sorted(short, key=lambda name: isinstance(given[name], str))[:MOST_ARGUMENTS]  # amounts come first
    told = [f"{label(name)} {text}" for name, text in short.items() if name in chosen]
    more = ["…"] if len(told) < len(given) else []
    return f"{label(tool).capitalize()}: {', '.join(told + more)}" if told else label(tool).capitalize()


def _short(value: Any) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0")
    if not isinstance(value, str) or len(value) > LONGEST_VALUE:
        return None
    # In quotes, so that an agent's words can't pass for another argument.
    return value if re.fullmatch(r"[\w@.+/-]*", value) else json.dumps(value, ensure_ascii=False)
