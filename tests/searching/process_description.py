"""A process as plain values. The spec files are written from these, and the reference reads nothing else."""

from dataclasses import dataclass, field
from typing import NamedTuple

HOUR, DAY = 3600, 86400
ROLES = {"finance": ("ana", "bo", "cy", "di", "ed"), "risk": ("rita", "rob"), "desk": ("lea",), "clerks": ("sam",)}
IDEMPOTENT = ("mail", "unlock")
TOOLS = ("pay", "mail", "grant", "book")
PICKS = ("left", "right")
PACE = 30  # seconds between the tries of a paced retry


class Input(NamedTuple):
    """Stands for the value of an input, where a constant could stand."""

    name: str


class Condition(NamedTuple):
    """About a call's arguments in a rule, and about the inputs anywhere else."""

    kind: str
    value: object = None

    def holds(self, values, flags=(), history=()):
        match self.kind:
            case "always":
                return True
            case "over":
                return values["amount"] > self.value
            case "up to":
                return values["amount"] <= self.value
            case "account" | "memo":
                return values[self.kind] == self.value
            case "flagged":
                return values["account"] in flags
            case "clear":
                return self.value not in flags
            case "after":
                return len(history) >= self.value
            case "same account":
                return any(call.tool == self.value and call.args["account"] == values["account"] for call in history)
        raise ValueError(self.kind)


ALWAYS = Condition("always")


class Rule(NamedTuple):
    verb: str  # "may", "may not" or "must ask"
    tool: str
    when: Condition = ALWAYS
    role: str | None = None
    people: int = 1


class Limit(NamedTuple):
    tool: str
    most: int
    of: str  # "calls" or "amount"


class Call(NamedTuple):
    site: str  # an argument that no other call has, by which the destination's log shows where a call came from
    tool: str
    args: dict


@dataclass(frozen=True)
class Step:
    kind: str  # "calls", "ask", "wait", "run", "each", "parallel", "repeat", "block", "timer" or "finish"
    name: str
    guard: Condition = ALWAYS
    calls: tuple = ()
    children: tuple = ()
    number: int | Input = 1  # items at a time, rounds, or minutes
    otherwise: bool = False
    depth: int = 0  # under a block
    cleanup: bool = False
    gives: bool = False  # a result that has its name


@dataclass(frozen=True)
class Spec:
    name: str
    inputs: tuple
    steps: tuple
    given: dict = field(default_factory=dict)  # by its parent; the other inputs pass down by name
    scripted: bool = False
    preconditions: tuple = ()
    rules: tuple = ()
    limits: tuple = ()
    proposals: int | None = None
    seconds: int | None = None
    approval_days: int | None = None
    started_by: str | None = None
    failure: dict = field(default_factory=dict)
    closing: Call | None = None
    company: "Spec | None" = None  # of the top: the organisation's rules and limits

    @property
    def family(self):
        return [self, *(spec for step in self.steps for child in step.children for spec in child.family)]

    @property
    def calls(self):
        return [call for step in self.steps for call in step.calls]

    @property
    def goal(self):
        return Condition("clear", f"spoilt {self.name}")


def changes_of(tool):
    return "held" if tool in ("lock", "unlock") else "made"


def filled(values, inputs):
    return {name: inputs[value.name] if isinstance(value, Input) else value for name, value in values.items()}
