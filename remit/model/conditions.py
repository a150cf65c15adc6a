"""Expressions, the facts that they read, and the sentences that they check."""

from datetime import datetime

from pydantic import Field

from remit.model.base import Json, JsonObject, Value
from remit.model.durations import Duration


class Expr(Value):
    """A CEL expression, the values of its placeholders, and what it reaches."""

    source: str
    bound: JsonObject = {}
    facts: tuple[str, ...] = ()  # named directly; each may need others
    inputs: tuple[str, ...] = ()  # named directly or through its facts
    uses: tuple[str, ...] = ()  # which of now, principal, steps, results, args and history, likewise
    results: tuple[str, ...] = ()  # named directly or through its facts


class Sentence(Value):
    """One bullet or step of a spec, as its author wrote it."""

    text: str
    line: int = 0


class Condition(Sentence):
    """Holds when `check` is exactly true, or when `guard` is exactly false."""

    check: Expr
    guard: Expr | None = None

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (self.check,) if self.guard is None else (self.guard, self.check)


class Each(Value):
    """`name` stands for each item of the list `of` in turn."""

    name: str
    of: Expr


class Fact(Value):
    """How to observe something. With `for_each`, its value is the list of one read per item."""

    name: str
    tool: str
    args: dict[str, Expr] = {}
    for_each: Each | None = None
    fresh: Duration | None = None  # after which an observation is stale
    as_of: Expr | None = None  # the source's own time for the value, where it serves old data
    agrees: Expr | None = None  # false when this source contradicts another
    private: bool = False  # never shown to an executor
    sensitive: bool = False  # can be redacted from the record


class Observation(Value):
    """One reading of a fact. With `error` set the fact is unknown, which is not the same as null."""

    value: Json = None
    error: str | None = None
    tool: str
    args: Json = None
    at: datetime
    retry_after: float | None = Field(default=None, exclude=True)  # seconds, where the service asked for a pause


Facts = dict[str, Observation]
