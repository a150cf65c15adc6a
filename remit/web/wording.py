"""Remit's own messages, as the pages put them."""

import json
import re
from collections.abc import Collection, Sequence

from remit.model.base import Json
from remit.model.plain_words import in_short, in_words, label, with_tools_named
from remit.service.inbox import InboxItem, is_to_publish

MISSING_INPUT = re.compile(r"what is `(\w+)`\?", re.IGNORECASE)
ASKING = re.compile(r"Ask [^`,]{1,80}? to (?!sign off\.?$|approve\.?$)(.+)", re.DOTALL)


def headline(item: InboxItem, tools: Collection[str], args: Json = None) -> str:
    """`args` take the place of the request's own, after an edit."""
    call = in_words(item.tool, args or item.args, item.currencies) if item.tool else ""
    if call and item.kind == "approval":
        return call + " (again)" * item.text.partition("? ")[0].endswith(" again")
    if call and item.kind == "unknown-outcome":
        return f"Did {'the undo of ' * item.text.startswith('Did the undo')}this happen? {call}"
    if item.kind == "question" and (missing := MISSING_INPUT.search(item.text)):
        return f"What is the {label(missing[1])}?"
    if item.kind == "question" and item.claim:
        return f"A question from {'the model' if item.executor.model else item.executor.label}"
    if item.kind == "task" and (asked := ASKING.fullmatch(item.text)):
        return asked[1][0].upper() + asked[1][1:]
    if item.kind == "task" and item.text.endswith(" to do the work"):
        return "Do the work" if item.executor.submitter == "person" else f"Waiting for {item.executor.label}"
    if is_to_publish(item.id):
        return f"Publish {item.principal}\u2019s change to “{item.title}”?"
    return with_tools_named(gist(item.text, item.compared), tools)


def gist(reason: str, compared: Sequence[str]) -> str:
    """Where a denial's values and limits are shown, its sentences can wait."""
    return "".join(reason.partition(" was denied")[:2]) if compared else reason


def without_example(change: str) -> str:
    """The example has only a call's arguments, and misleads where the rule turns on an input or a fact."""
    return re.sub(r", such as \{.*\}(?=\.$)", "", change)


def without_json(text: str) -> str:
    """`{"amount": 101, "note": "some-note"}` is `(amount 101)`: the prover makes such a value up where any would do."""

    def spelt(found: re.Match[str]) -> str:
        try:
            args = json.loads(found[0])
        except ValueError:
            return found[0]
        told = [
            f"{label(name)} {in_short(value)}" for name, value in args.items() if not str(value).startswith("some-")
        ]
        return f"({', '.join(told) or 'any call'})"

    return re.sub(r'\{"[^{}]*\}', spelt, text)
