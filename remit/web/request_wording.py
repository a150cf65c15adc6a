"""What a request asks, in one line."""

import re
from collections.abc import Collection

from remit.model.base import Json
from remit.model.plain_words import in_words, label, with_tools_named
from remit.service.inbox import InboxItem

MISSING_INPUT = re.compile(r"what is `(\w+)`\?", re.IGNORECASE)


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
    return with_tools_named(item.text, tools)
