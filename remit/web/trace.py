"""A run's record as events. Only the fields listed here leave it, and no fact is among them."""

import json
from datetime import datetime

from remit.ledger.record import Entry
from remit.model.base import JsonObject, Value
from remit.runtime.views import moment

SHOWN = {
    "admitted": ("spec", "version", "principal", "executor", "inputs"),
    "entry": ("holds",),
    "proposal": ("by",),
    "submitted": ("person", "turn"),
    "decision": ("operation", "decision", "obstacle"),
    "intent": ("operation", "attempt", "tool", "kind"),
    "receipt": ("operation", "attempt", "tool", "outcome", "source", "result", "error"),
    "absent": ("operation", "source"),
    "undo": ("operation", "undoes", "tool"),
    "check": ("spent",),
    "request": ("id", "kind", "role", "text", "deadline"),
    "request-closed": ("id", "status", "why"),
    "person": ("request", "person", "verb", "text"),
    "refused-decision": ("request", "person", "verb", "why"),
    "refused-signal": ("why",),
    "step": ("position", "text", "skipped"),
    "children": ("position", "runs"),
    "left-out": ("position", "reason"),
    "trouble": ("cause", "reason", "response"),
    "incident": ("id", "kind", "text"),
    "model": ("model", "input_tokens", "output_tokens", "estimated", "dollars"),
    "model-failure": ("error",),
    "judgement": ("goal", "met", "reason", "by"),
    "verification": ("result", "goals"),
    "cancel": ("person", "undo"),
    "amend": ("person", "inputs"),
    "exit": ("state", "exit", "verification"),
    "handoff": ("person", "verb", "role", "status", "note"),
}
# What is taken from one level down.
INNER = {
    "proposal": ("proposal", ("kind", "tool", "args", "text")),
    "decision": ("gate", ("tool", "args", "because")),
}


class Event(Value):
    number: int
    at: datetime
    kind: str
    hash: str
    detail: JsonObject


def event_of(entry: Entry) -> Event:
    detail: JsonObject = {}
    if entry.kind in SHOWN:
        body = json.loads(entry.body)
        detail = {name: body.get(name) for name in SHOWN[entry.kind]}
        if entry.kind in INNER:
            part, names = INNER[entry.kind]
            detail |= {name: body[part].get(name) for name in names}
    return Event(number=entry.number, at=moment(entry.at), kind=entry.kind, hash=entry.hash, detail=detail)
