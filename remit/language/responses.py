"""Remit's own causes and responses, and which go together."""

from collections.abc import Iterable
from typing import cast, get_args

from remit.language.mistakes import Mistake, one_of, quote
from remit.language.words import count, form, key
from remit.model.failure import Action, Cause, Response

ANY_OTHER = "any other failure"
CAUSES: tuple[str, ...] = (*get_args(Cause), ANY_OTHER)
ACTIONS: tuple[str, ...] = tuple(action for action in get_args(Action) if action != "wait")

ESCALATE = form(r"escalate to (.+)")
RETRY = form(r"retry (?:(once|twice)|(\S+) times?)")

CAN_CONTINUE = (
    "denied action",
    "approval refused",
    "approval expired",
    "tool failure",
    "forbidden action",
    "missing information",
    "failed step",
)


def built_in_response(text: str) -> Response | None:
    """Its role is as typed, not yet checked."""
    if key(text) in ACTIONS:
        return Response(action=cast(Action, key(text)))
    if match := ESCALATE.fullmatch(text):
        return Response(action="escalate", role=match[1])
    if match := RETRY.fullmatch(text):
        return Response(action="retry", times=count(match[1] or match[2]))
    return None


def unknown_response(text: str, own_words: Iterable[str]) -> Mistake:
    known = [*ACTIONS, "escalate to ROLE", "retry N times", *own_words]
    return Mistake("unknown-response", f"{quote(text)} is not a response", one_of(text, known))


def actions_for(cause: str) -> list[str]:
    """The responses that make sense after `cause` and keep every promise."""
    if cause == "unknown outcome":
        return ["escalate", "stop", "fail", "suspend"]
    if cause == "cancelled":
        return ["fail", "undo", "stop", "escalate"]
    actions = ["fail", "undo", "stop", "escalate", "suspend"]
    if cause not in ("limit reached", "suspended"):
        actions += ["retry", "request clarification"]
    if cause in CAN_CONTINUE:
        actions.append("continue")
    if cause in ("unmet precondition", "failed step"):
        actions.append("skip")
    return actions
