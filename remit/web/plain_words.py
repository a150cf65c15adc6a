"""Names and calls as a person would say them."""

import re
from typing import Any

from remit.model.base import Json

MOST_ARGUMENTS = 3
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
    short = [(name, _short(value)) for name, value in args.items()] if isinstance(args, dict) else []
    told = [f"{label(name)} {text}" for name, text in short if text]
    listed = ", ".join(told[:MOST_ARGUMENTS])
    return (
        label(tool).capitalize()
        + (f": {listed}" if listed else "")
        + ", …" * (len(short) > len(told[:MOST_ARGUMENTS]) > 0)
    )


def _short(value: Any) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0")
    return value if isinstance(value, str) and len(value) <= LONGEST_VALUE and "\n" not in value else None
