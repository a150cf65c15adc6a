"""A compiled spec: everything that a run is held to."""

from datetime import date
from functools import cached_property
from typing import Literal

from remit.model.base import Json, JsonObject, Value, digest
from remit.model.conditions import Condition, Expr, Fact, Sentence
from remit.model.failure import FailureRule
from remit.model.steps import CallTemplate, Step
from remit.model.tools import ToolSpec

DAY = 86_400.0


class InputType(Value):
    kind: Literal["text", "number", "integer", "boolean", "date", "time", "choice", "list"]
    choices: tuple[str, ...] = ()
    item: "InputType | None" = None


class Input(Sentence):
    """An absent `optional` input is null. An absent `asked` one is left out until someone answers."""

    name: str
    type: InputType
    presence: Literal["required", "optional", "default", "asked"] = "required"
    default: Json = None


class Output(Sentence):
    name: str
    value: Expr


class Goal(Sentence):
    """Checked by `condition`, or else judged: by the role `judge`, or by a model when that is None."""

    condition: Condition | None = None
    judge: str | None = None
    closing: CallTemplate | None = None  # `finally`: Remit's own last call


class Approver(Value):
    """`count` distinct members of `role`. With no role: the person who started the run."""

    role: str | None
    count: int = 1


class Rule(Sentence):
    """Matches a call of one of `tools` for which all of `when` hold."""

    kind: Literal["may", "may not", "must ask"]
    tools: tuple[str, ...]
    when: tuple[Expr, ...] = ()
    approver: Approver | None = None


class CallLimit(Sentence):
    """Caps the number of calls of a tool or, with `argument`, that argument's sum."""

    tool: str
    at_most: float
    argument: str | None = None
    window: float | None = None  # seconds, sliding
    for_each: str | None = None
    shared: bool = False  # across all runs


class Budgets(Value):
    """The run's own allowances."""

    proposals: int = 100
    tokens: int = 1_000_000
    dollars: float = 10
    seconds: float = 30 * DAY
    finish_by: Expr | None = None
    idle_proposals: int = 5
    approval_seconds: float = 7 * DAY  # judgements too
    question_seconds: float = 7 * DAY
    escalation_seconds: float = 7 * DAY
    accept_provisional: bool = False
    stated: dict[str, Sentence] = {}  # those that the spec wrote, by field name


class Schedule(Value):
    cron: str
    timezone: str | None = None
    inputs: JsonObject = {}


class Contract(Value):
    name: str
    version: str  # the hash of what it means: wording, layout and line numbers don't count
    file: str = ""
    title: str = ""
    text: str = ""  # the whole spec, as written
    language: int = 1
    timezone: str = "UTC"

    owner: str | None = None
    started_by: tuple[str, ...] = ()
    risk: Literal["low", "medium", "high"] = "medium"
    expires: date | None = None
    executor: str | None = None
    schedule: Schedule | None = None
    review_share: float = 0  # of completed runs, sent to the owner afterwards

    inputs: tuple[Input, ...] = ()
    outputs: tuple[Output, ...] = ()
    preconditions: tuple[Condition, ...] = ()
    assumptions: tuple[Condition, ...] = ()
    goals: tuple[Goal, ...] = ()
    steps: tuple[Step, ...] = ()
    rules: tuple[Rule, ...] = ()
    invariants: tuple[Condition, ...] = ()
    limits: tuple[CallLimit, ...] = ()
    budgets: Budgets = Budgets()
    failure: tuple[FailureRule, ...] = ()

    facts: dict[str, Fact] = {}  # only those that the spec reaches, each after those that it needs
    tools: dict[str, ToolSpec] = {}  # every tool that a rule, limit, step, goal or fact names
    # tool -> fact -> its value afterwards, for the facts of this contract and each effect that it or a child may use
    predictions: dict[str, dict[str, Expr]] = {}

    @cached_property
    def reads_steps(self) -> bool:
        """Whether any expression uses `steps[N]`."""
        return _uses_steps(self)

    @cached_property
    def edition(self) -> str:
        """Names this exact text as well as its meaning."""
        return digest(self.model_dump(mode="json"))


def _uses_steps(part: object) -> bool:
    if isinstance(part, Expr):
        return "steps" in part.uses
    if isinstance(part, Value):
        return any(_uses_steps(value) for _, value in part)
    if isinstance(part, dict):
        return any(map(_uses_steps, part.values()))
    return isinstance(part, tuple) and any(map(_uses_steps, part))
