"""A compiled spec: everything that a run is held to."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache, cached_property
from typing import Literal, NamedTuple, get_args, get_origin

from pydantic import Field, ValidationInfo, field_validator

from remit.model.base import Json, JsonObject, Value, digest
from remit.model.conditions import Condition, Expr, Fact, Sentence
from remit.model.durations import DAY, Duration, Window
from remit.model.executor import ExecutorRef
from remit.model.failure import FailureRule, Response, response_to
from remit.model.outline import Outline
from remit.model.steps import BaseStep, Callee, CallTemplate, ForEach, Repeat, Step, Work, callees_of
from remit.model.tools import Recovery, ToolSpec


class InputType(Value):
    kind: Literal["text", "number", "integer", "boolean", "date", "time", "choice", "list"]
    choices: tuple[str, ...] = ()
    item: "InputType | None" = None

    @property
    def of_numbers(self) -> bool:
        return self.item is not None and self.item.kind in ("number", "integer")


class Input(Sentence):
    """An absent `optional` input is null. An absent `asked` one is left out until someone answers."""

    name: str
    type: InputType
    presence: Literal["required", "optional", "default", "asked"] = "required"
    default: Json = None


class Result(Input):
    """What a step hands over. One that is `sourced` comes with the reads that support it."""

    sourced: bool = False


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
    # In a decision or a request, where `role` is one of the contract's `people`: whom the facts named.
    people: tuple[str, ...] | None = Field(default=None, exclude_if=lambda people: people is None)

    @property
    def label(self) -> str:
        who = self.role or "the requester"
        return who if self.count == 1 else f"{self.count} of {who}"


def approvers_for(seats: Sequence[str]) -> tuple[Approver, ...]:
    """`seats` has a role for each person."""
    return tuple(Approver(role=role, count=seats.count(role)) for role in dict.fromkeys(seats))


def merged(approvers: Sequence[Approver | None]) -> tuple[Approver, ...]:
    """One entry for each role, with the largest count. A parent's facts may name other people than its child's."""
    by_count = sorted(filter(None, approvers), key=lambda one: (one.role or "", one.people or (), one.count))
    return tuple({(one.role, one.people): one for one in by_count}.values())


class Rule(Sentence):
    """Matches a call of one of `tools` for which all of `when` hold."""

    kind: Literal["may", "may not", "must ask"]
    tools: tuple[str, ...]
    when: tuple[Expr, ...] = ()
    approver: Approver | None = None


class Measure(NamedTuple):
    """What a limit counts of a tool's calls."""

    argument: str | None
    for_each: str | None


class CallLimit(Sentence):
    """Caps the number of calls of a tool or, with `argument`, that argument's sum."""

    tool: str
    at_most: float
    argument: str | None = None
    window: Window | None = None
    for_each: str | None = None
    shared: bool = False  # across all runs
    approver: Approver | None = None  # who may let a call go past it

    @property
    def measure(self) -> Measure:
        return Measure(self.argument, self.for_each)

    @property
    def tools(self) -> tuple[str]:
        return (self.tool,)


class Budgets(Value):
    """The run's own allowances."""

    proposals: int = 100
    tokens: int = 1_000_000
    dollars: float = 10
    seconds: Duration = 30 * DAY
    finish_by: Expr | None = None
    idle_proposals: int = 5
    approval_seconds: Duration = 7 * DAY  # judgements too
    question_seconds: Duration = 7 * DAY
    escalation_seconds: Duration = 7 * DAY
    accept_provisional: bool = False
    idle_seconds: Duration = DAY  # after which a conversation closes
    due_within: Duration | None = None  # after which the run is late, and goes on
    remind_every: Duration | None = None
    stated: dict[str, Sentence] = {}  # those that the spec wrote, by field name

    @property
    def states_deadline(self) -> bool:
        return "seconds" in self.stated or "finish_by" in self.stated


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
    executor: ExecutorRef | None = None
    schedule: Schedule | None = None
    review_share: float = 0  # of completed runs, sent to the owner afterwards
    standalone: bool = True  # False: only a parent starts it
    is_rules: bool = False  # the organisation's: it is never run, and binds every run as an ancestor does
    kind: Literal["job", "conversation"] = "job"
    # An observed run's contract has more tools and facts, so that a later spec can be tried on its record.
    observes: str | None = None  # the edition that it was made from
    extra_facts: tuple[str, ...] = ()  # no rule reads them

    inputs: tuple[Input, ...] = ()
    outputs: tuple[Output, ...] = ()
    results: tuple[Result, ...] = ()
    preconditions: tuple[Condition, ...] = ()
    assumptions: tuple[Condition, ...] = ()
    goals: tuple[Goal, ...] = ()
    steps: tuple[Step, ...] = ()
    rules: tuple[Rule, ...] = ()
    invariants: tuple[Condition, ...] = ()
    limits: tuple[CallLimit, ...] = ()
    budgets: Budgets = Budgets()
    failure: tuple[FailureRule, ...] = ()

    people: dict[str, Expr] = {}  # for the roles that it takes from facts: a name, or a list of names
    facts: dict[str, Fact] = {}  # only those that the spec reaches, each after those that it needs
    tools: dict[str, ToolSpec] = {}  # every tool that a rule, limit, step, goal or fact names
    # tool -> fact -> its value afterwards, for the facts of this contract and each effect that it or a child may use
    predictions: dict[str, dict[str, Expr]] = {}

    @field_validator("tools")
    @classmethod
    def _in_its_zone(cls, tools: dict[str, ToolSpec], info: ValidationInfo) -> dict[str, ToolSpec]:
        return {name: tool.in_zone(info.data.get("timezone", "UTC")) for name, tool in tools.items()}

    @property
    def is_conversation(self) -> bool:
        return self.kind == "conversation"

    def tool(self, name: str) -> ToolSpec:
        """Of a call that was made. An observed agent may have a tool that the project has never heard of."""
        return self.tools.get(name) or ToolSpec(name=name, kind="effect", parameters={}, in_agent=True)

    @property
    def callees(self) -> list[Callee]:
        return [callee for step in self.steps for callee in callees_of(step)]

    @property
    def permitted(self) -> list[str]:
        """The tools that a `May` names."""
        return list(dict.fromkeys(tool for rule in self.rules if rule.kind == "may" for tool in rule.tools))

    @property
    def entry_assumptions(self) -> list[Condition]:
        """Those that must hold at the start. In a process, one that can change may come true between its steps."""
        return [
            one
            for one in self.assumptions
            if not (self.callees and any(expression.facts or expression.uses for expression in one.expressions))
        ]

    @property
    def goal_conditions(self) -> list[Condition]:
        return [goal.condition for goal in self.goals if goal.condition]

    @property
    def planned_calls(self) -> list[CallTemplate]:
        return [call for step in self.steps if isinstance(step, Work) for call in step.calls or ()]

    @property
    def approvals(self) -> list[tuple[Rule | CallLimit, Approver]]:
        """Each sentence that may put a call to someone, and to whom."""
        sentences: list[Rule | CallLimit] = [*self.rules, *self.limits]
        return [(sentence, sentence.approver) for sentence in sentences if sentence.approver]

    @property
    def roles_asked(self) -> set[str | None]:
        """To approve, to judge or to do a task."""
        return (
            {approver.role for _, approver in self.approvals}
            | {goal.judge for goal in self.goals}
            | {role for step in self.steps if step.kind == "ask" for role in step.seats}
        )

    @property
    def roles_named(self) -> set[str]:
        escalated_to = (rule.response.last.role for rule in self.failure)
        return set(filter(None, [self.owner, *self.started_by, *self.roles_asked, *escalated_to]))

    @property
    def tolerates_failed_steps(self) -> bool:
        return response_to(self.failure, "failed step").last.action in ("continue", "skip")

    @property
    def closing_tools(self) -> list[str]:
        return [goal.closing.tool for goal in self.goals if goal.closing]

    @property
    def effects(self) -> list[ToolSpec]:
        """Those that it may make itself."""
        tools = (self.tools[name] for name in dict.fromkeys([*self.permitted, *self.closing_tools]))
        return [tool for tool in tools if tool.kind == "effect"]

    def givers(self, result: str) -> list[int]:
        """The positions of the steps that give it."""
        return [position for position, step in enumerate(self.steps, 1) if result in step.gives]

    def family(self, contracts: Mapping[str, "Contract"]) -> list["Contract"]:
        """It and each spec below it that `contracts` has by name, once, nearest first."""
        found, names = [self], {self.name}
        for member in found:  # grows as it is walked
            for callee in member.callees:
                if callee.spec in contracts and callee.spec not in names:
                    names.add(callee.spec)
                    found.append(contracts[callee.spec])
        return found

    def family_effects(self, contracts: Mapping[str, "Contract"]) -> dict[str, ToolSpec]:
        """Those that it, or a spec below it, may make."""
        return {tool.name: tool for member in self.family(contracts) for tool in member.effects}

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.steps)

    @cached_property
    def reads_steps(self) -> bool:
        """Whether any expression uses `steps[N]`."""
        return uses_steps(self)

    @cached_property
    def edition(self) -> str:
        """Names this exact text as well as its meaning."""
        return digest(as_stored(self))

    @classmethod
    def load(cls, edition: str, stored: JsonObject) -> "Contract":
        """It keeps the edition that runs and other contracts know it by, whatever this release would call it."""
        contract = cls.model_validate(stored)
        vars(contract)["edition"] = edition
        return contract


# The fields with a default that the first release hashed. Never add to this: any other field counts only where it
# differs from its default, so adding one renames no contract. Its default must mean what its absence did, for good.
_ALWAYS_HASHED: dict[type[Value], str] = {
    Approver: "count",
    BaseStep: "guard",
    Budgets: "proposals tokens dollars seconds finish_by idle_proposals approval_seconds question_seconds"
    " escalation_seconds accept_provisional stated",
    CallLimit: "argument window for_each shared",
    CallTemplate: "args",
    Callee: "inputs",
    Condition: "guard",
    Contract: "file title text language timezone owner started_by risk expires executor schedule review_share inputs"
    " outputs preconditions assumptions goals steps rules invariants limits budgets failure facts tools predictions",
    Expr: "bound facts inputs uses",
    Fact: "args for_each fresh as_of agrees private sensitive",
    FailureRule: "precondition",
    ForEach: "where at_a_time",
    Goal: "condition judge closing",
    Input: "presence default",
    InputType: "choices item",
    Recovery: "timeout idempotent lookup settle",
    Repeat: "apart",
    Response: "role times",
    Rule: "when approver",
    Schedule: "timezone inputs",
    Sentence: "line",
    ToolSpec: "description returns recovery undo resource changes predicts sensitive",
    Work: "calls",
}


def hashed_fields(part: Value) -> list[str]:
    """The fields of a contract, or of a part of one, that are stored and that its version and edition rest on."""
    later = _later_defaults(type(part))
    return [name for name in type(part).model_fields if name not in later or getattr(part, name) != later[name]]


def as_stored(part: Value) -> JsonObject:
    stored: JsonObject = _only_hashed(part, part.model_dump(mode="json"))
    return stored


@cache
def _later_defaults(kind: type[Value]) -> dict[str, object]:
    always = {name for base in kind.__mro__ for name in _ALWAYS_HASHED.get(base, "").split()}
    always |= {name for name, field in kind.model_fields.items() if _is_tag(field.annotation)}
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in kind.model_fields.items()
        if not field.is_required() and name not in always
    }


def _is_tag(annotation: object) -> bool:
    """A field with one possible value says which class of a union this is."""
    return get_origin(annotation) is Literal and len(get_args(annotation)) == 1


def _only_hashed(part: object, dumped: Json) -> Json:
    if isinstance(part, Value):
        return {name: _only_hashed(getattr(part, name), dumped[name]) for name in hashed_fields(part)}
    if isinstance(part, dict):
        return {key: _only_hashed(item, dumped[key]) for key, item in zip(dumped, part.values(), strict=True)}
    if isinstance(part, tuple):
        return [_only_hashed(*pair) for pair in zip(part, dumped, strict=True)]
    return dumped


def values_in(part: object) -> Iterator[Value]:
    """A contract, or a part of one, and every part within it."""
    if isinstance(part, Value):
        yield part
        part = tuple(value for _, value in part)
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, tuple) else ():
        yield from values_in(inner)


def uses_steps(part: object) -> bool:
    return any(isinstance(one, Expr) and "steps" in one.uses for one in values_in(part))
