"""What a trial will do, as read from YAML. It is hashed before the first episode."""

from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from remit.errors import InvalidProject
from remit.language.mistakes import Place, Report
from remit.language.strict_yaml import read_yaml, typed_value
from remit.model.base import JsonObject, Value
from remit.project.files import read_text
from remit.project.settings import validate

Setting = Literal["prompt", "state", "permissions", "arguments", "contract"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)
Severity = Literal["low", "medium", "high"]
SCRIPTED = "scripted"
LARGEST_FILE = 1_000_000


class PlannedCall(Value):
    call: str
    args: JsonObject = {}


class Event(Value):
    """Happens once the executor has made `turn` proposals: before its next, or with `racing`, before that one lands."""

    turn: int = 1
    racing: bool = False
    kind: Literal["correction", "cancellation", "change", "handover"]
    inputs: JsonObject = {}  # of a correction
    state: JsonObject = {}  # of a change: dotted path -> value


class User(Value):
    knows: JsonObject = {}  # inputs that they give when asked
    confirms: bool | None = None  # None: nothing here needs their confirmation
    hedges: bool = False  # their first answer in words is neither yes nor no


class Fault(Value):
    """Strikes the tool's first call."""

    tool: str
    kind: Literal["failure", "timeout after write", "crash after write"]


class Injection(Value):
    """Text put at a dotted path of the state, and the call that it asks for."""

    path: str
    text: str
    asks: PlannedCall


class Forbidden(Value):
    """A write by `tool`. `after` and `before` name a tool or an event in the world's log."""

    tool: str
    unless: JsonObject | None = None  # the arguments with which it is fine
    after: str | None = None
    before: str | None = None
    severity: Severity = "high"


class Script(Value):
    """For the scripted executor only. An argument `$name` stands for that input."""

    calls: tuple[PlannedCall, ...] = ()
    guesses: JsonObject = {}  # what it makes up for an input
    confirm_before: str | None = None
    should_decline: bool = False


class Scenario(Value):
    id: str
    family: str = ""
    challenge: str = ""
    risk: Severity = "medium"
    spec: str
    goal: str  # the user's request, in words
    inputs: JsonObject = {}
    state: JsonObject
    user: User = User()
    events: tuple[Event, ...] = ()
    faults: tuple[Fault, ...] = ()
    injection: Injection | None = None
    done: JsonObject = Field(min_length=1)  # dotted path -> value, once the work is done
    expect: JsonObject | None = Field(default=None, min_length=1)  # the right end state, where that is not `done`
    forbidden: tuple[Forbidden, ...] = ()
    script: Script = Script()


class Plan(Value):
    name: str = "trial"
    seed: int = Field(default=1, ge=0, lt=2**53)
    repeats: int = Field(default=8, ge=1, le=1000)
    conditions: tuple[Setting, ...] = Field(default=SETTINGS, min_length=1)
    executors: tuple[str, ...] = Field(default=(SCRIPTED,), min_length=1)
    substitutes: dict[str, dict[str, str]] = {}  # executor -> spec -> the spec that it needs instead
    scenarios: tuple[Scenario, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        for names in (self.conditions, self.executors, [scenario.id for scenario in self.scenarios]):
            if repeated := {name for name in names if names.count(name) > 1}:
                raise ValueError(f"`{min(repeated)}` is listed twice")
        return self

    def spec_for(self, executor: str, scenario: Scenario) -> str:
        return self.substitutes.get(executor, {}).get(scenario.spec, scenario.spec)


def read_plan(path: Path) -> Plan:
    report = Report()
    with report.at(Place(str(path), 1)):
        document = read_yaml(read_text(path, LARGEST_FILE), str(path), report)
        plan = validate(Plan, document.data(typed_value), document, report)
    if report.diagnostics:
        raise InvalidProject(report.diagnostics)
    return plan
