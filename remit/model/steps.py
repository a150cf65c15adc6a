"""The numbered steps of a contract."""

import re
from typing import Annotated, Literal

from pydantic import Field

from remit.model.base import Value
from remit.model.conditions import Condition, Each, Expr, Sentence
from remit.model.durations import Duration

SIGNS_OFF = re.compile(
    r"(?:^|\b(?:and|then|or) |, )(?:please |also )?(?:(?:pre-?|decide whether to )?approve"
    r"|(?:counter|co)?-?sign(?! (?:\w+ ){0,3}(?:in|out|up)\b)|authori[sz]e|okay|ok|agree|consent|endorse|ratify"
    r"|(?:give|grant|do|provide|review\b.{0,40} for)\b.{0,30}\b(?:approval|sign-?off|consent|go-ahead))\b",
    re.IGNORECASE,
)


class CallTemplate(Value):
    tool: str
    args: dict[str, Expr] = {}


class Callee(Value):
    """A spec that a step runs, pinned. `inputs` includes those that pass down by name."""

    spec: str
    version: str
    edition: str
    inputs: dict[str, Expr] = {}


class BaseStep(Sentence):
    guard: Condition | None = None
    otherwise: bool = False  # an alternative to the step before it at its depth, or what follows if that runs out
    depth: int = 0  # how many `Block`s it is under
    cleanup: bool = False  # under `Whatever happens:`; these come last
    gives: tuple[str, ...] = ()  # results; only the executor's step or a task has any

    @property
    def is_conditional(self) -> bool:
        return self.guard is not None or self.otherwise


class Block(BaseStep):
    """An `If` or an `Otherwise` for the deeper steps that follow it."""

    kind: Literal["block"] = "block"


class Finish(BaseStep):
    """Passes over all later steps but the clean-up."""

    kind: Literal["finish"] = "finish"


class Work(BaseStep):
    """The executor's step. `calls` is None for plain guidance, and empty for a step that needs no call."""

    kind: Literal["work"] = "work"
    calls: tuple[CallTemplate, ...] | None = None


class Run(BaseStep):
    kind: Literal["run"] = "run"
    callee: Callee


class Parallel(BaseStep):
    kind: Literal["parallel"] = "parallel"
    callees: tuple[Callee, ...]


class ForEach(BaseStep):
    kind: Literal["for-each"] = "for-each"
    each: Each
    where: Condition | None = None
    callee: Callee
    at_a_time: int = 10
    together: bool = False  # its items' calls are approved before any starts


class Repeat(BaseStep):
    kind: Literal["repeat"] = "repeat"
    callee: Callee
    until: Condition
    times: int
    apart: Duration = 0


class Wait(BaseStep):
    kind: Literal["wait"] = "wait"
    until: Condition
    at_most: Duration


class Timer(BaseStep):
    """Waits for `time` times `unit` or, with no unit, until the moment that `time` gives."""

    kind: Literal["timer"] = "timer"
    time: Expr
    unit: Duration | None = None


class AskRole(BaseStep):
    kind: Literal["ask"] = "ask"
    role: str
    task: str
    also: tuple[str, ...] = ()  # the role of each further person that it needs

    @property
    def seats(self) -> tuple[str, ...]:
        return self.role, *self.also

    @property
    def is_sign_off(self) -> bool:
        """It is answered with a yes or a no."""
        return not self.gives and SIGNS_OFF.search(self.task) is not None


Step = Annotated[
    Work | Run | Parallel | ForEach | Repeat | Wait | Timer | AskRole | Block | Finish, Field(discriminator="kind")
]


def callees_of(step: Step) -> tuple[Callee, ...]:
    if isinstance(step, Parallel):
        return step.callees
    return (step.callee,) if isinstance(step, Run | ForEach | Repeat) else ()


def choosing(step: Step) -> list[Expr]:
    """What decides whether the step is taken, for which items, and when it is over."""
    conditions = (step.guard, getattr(step, "until", None), getattr(step, "where", None))
    found = [expr for condition in conditions if condition for expr in condition.expressions]
    if isinstance(step, Timer):
        return [*found, step.time]
    return [*found, step.each.of] if isinstance(step, ForEach) else found


def expressions_in(step: Step) -> list[Expr]:
    calls = step.calls or () if isinstance(step, Work) else ()
    given = [*(callee.inputs for callee in callees_of(step)), *(call.args for call in calls)]
    return [*choosing(step), *(expr for values in given for expr in values.values())]
