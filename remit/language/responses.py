"""Remit's own causes and responses, and which go together."""

from collections.abc import Callable, Iterable
from typing import cast, get_args

from remit.language.mistakes import Mistake, one_of, quote
from remit.language.words import count, duration, form, key
from remit.model.calendar import Calendar
from remit.model.durations import nominal
from remit.model.failure import Action, Cause, Response

ANY_OTHER = "any other failure"
CAUSES: tuple[str, ...] = (*get_args(Cause), ANY_OTHER)
ACTIONS: tuple[str, ...] = tuple(action for action in get_args(Action) if action != "wait")

SHORTEST_PAUSE = 1  # second
ESCALATE = form(r"escalate to (.+)")
RETRY = form(
    r"retry(?: (?:up to )?(?:(once|twice)|(\S+) times?))?(?:,? every (.+?)|,? (.+?) apart)?"
    r"(?:,? for (?:up to |at most )?(.+?))?(?:[,;]? (?:and )?then (.+))?"
)

CAN_CONTINUE = (
    "denied action",
    "approval refused",
    "approval expired",
    "tool failure",
    "forbidden action",
    "missing information",
    "failed step",
)


def is_built_in(text: str) -> bool:
    return built_in_response(text, Calendar()) is not None


def built_in_response(text: str, calendar: Calendar) -> Response | None:
    """Its role is as typed, not yet checked."""
    if key(text) in ACTIONS:
        return Response(action=cast(Action, key(text)))
    if match := ESCALATE.fullmatch(text):
        return Response(action="escalate", role=match[1])
    if match := RETRY.fullmatch(text):
        return _retry(match[1] or match[2], match[3] or match[4], match[5], match[6], calendar)
    return None


def with_role(response: Response, known: Callable[[str], str]) -> Response:
    then = response.then and with_role(response.then, known)
    return response.model_copy(update={"role": response.role and known(response.role), "then": then})


def _retry(times: str | None, every: str | None, lasting: str | None, then: str | None, calendar: Calendar) -> Response:
    if (times and lasting) or (every and not (times or lasting)):
        help = "write `retry 3 times, every 30 seconds`, or `retry every 30 seconds for 4 hours`"
        raise Mistake("bad-failure-rule", "a retry says either how many times or for how long", help)
    after = built_in_response(then, calendar) if then and not key(then).startswith("retry") else None
    if then and (after is None or after.action == "skip"):
        known = [*(action for action in ACTIONS if action not in ("retry", "skip")), "escalate to ROLE"]
        raise Mistake("unknown-response", f"{quote(then)} can't follow a retry", one_of(then, known))
    if every and nominal(duration(every, calendar)) < SHORTEST_PAUSE:
        raise Mistake("bad-duration", f"a retry every {every} is too often", "wait at least a second between tries")
    return Response(
        action="retry",
        times=count(times or "once"),
        every=duration(every, calendar) if every else None,
        lasting=duration(lasting, calendar) if lasting else None,
        then=after,
    )


def unknown_response(text: str, own_words: Iterable[str]) -> Mistake:
    known = [*ACTIONS, "escalate to ROLE", "retry N times", "retry every DURATION for DURATION", *own_words]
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
