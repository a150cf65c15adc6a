"""What can go wrong in a run, and what a contract says to do about it."""

from typing import Literal, Self

from remit.model.base import Value
from remit.model.conditions import Sentence
from remit.model.durations import Duration
from remit.model.moves import Exit

Cause = Literal[
    "unmet precondition",
    "cancelled",
    "missing information",
    "denied action",
    "approval refused",
    "tool failure",
    "forbidden action",
    "unknown outcome",
    "verification failure",
    "stale state",
    "broken invariant",
    "limit reached",
    "no progress",
    "approval expired",
    "failed step",
    "conflict",
    "suspended",
]
# Besides the causes that a spec can name, those that are Remit's own business.
OwnCause = Literal[
    "abstained", "executor failure", "tool changed", "reset", "failed undo", "unverifiable", "abandoned", "fault",
    "lost authority", "amended", "failed clean-up", "nobody to ask",
]  # fmt: skip
Action = Literal[
    "continue", "fail", "undo", "stop", "escalate", "request clarification", "retry", "skip", "suspend",
    "wait",  # for a resume; only ever a default
]  # fmt: skip

# Every cause that is not listed here stops, and is covered by `any other failure`.
DEFAULT_ACTIONS: dict[str, Action] = {
    "unmet precondition": "fail",
    "cancelled": "fail",
    "missing information": "request clarification",
    "denied action": "continue",
    "approval refused": "continue",
    "tool failure": "continue",
    "forbidden action": "continue",
    "unknown outcome": "escalate",
    "suspended": "wait",
}


class Response(Value):
    action: Action
    role: str | None = None  # of `escalate`
    # Of `retry`. With `lasting`, it tries for that long, however many times that is.
    times: int = 1
    every: Duration | None = None
    lasting: Duration | None = None
    then: "Response | None" = None  # when the tries are used up; by default, the cause's own default

    @property
    def last(self) -> "Response":
        return self.then or self


class RunFailure(Value):
    cause: Cause | OwnCause
    reason: str
    precondition: int | None = None
    input: str | None = None  # the one that is missing
    exit: Exit | None = None  # where the cause alone doesn't decide it
    response: Response | None = None  # where the contract has no say

    @classmethod
    def stop(cls, cause: Cause | OwnCause, reason: str) -> Self:
        return cls(cause=cause, reason=reason, response=Response(action="stop"))

    @classmethod
    def escalate(cls, cause: Cause | OwnCause, reason: str) -> Self:
        return cls(cause=cause, reason=reason, response=Response(action="escalate"))


class FailureRule(Sentence):
    cause: Cause | Literal["any other failure"]
    precondition: int | None = None  # index of the one precondition that it is about
    response: Response


def response_to(rules: tuple[FailureRule, ...], cause: str, precondition: int | None = None) -> Response:
    """The most specific rule decides; without one, the default."""
    wanted: list[tuple[str, int | None]] = [(cause, precondition), (cause, None)]
    if cause not in DEFAULT_ACTIONS:
        wanted.append(("any other failure", None))
    stated = {(str(rule.cause), rule.precondition): rule.response for rule in rules}
    return next((stated[key] for key in wanted if key in stated), Response(action=DEFAULT_ACTIONS.get(cause, "stop")))
