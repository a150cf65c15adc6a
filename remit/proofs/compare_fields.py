"""Which comparison accounts for each field of a contract. While any other field is in use, no change is harmless."""

from collections.abc import Iterator

from remit.expressions import canonical
from remit.model.base import Json, Value
from remit.model.calendar import Calendar
from remit.model.conditions import Condition, Each, Expr, Fact, Sentence
from remit.model.contract import (
    Approver,
    Budgets,
    CallLimit,
    Contract,
    Goal,
    Input,
    InputType,
    Output,
    Result,
    Rule,
    Schedule,
    values_in,
)
from remit.model.durations import BusinessTime
from remit.model.failure import FailureRule, Response
from remit.model.steps import (
    AskRole,
    BaseStep,
    Block,
    Callee,
    CallTemplate,
    Finish,
    ForEach,
    Parallel,
    Repeat,
    Run,
    Timer,
    Wait,
    Work,
)
from remit.model.tools import Recovery, ToolSpec
from remit.proofs.difference import Finding

# For each class, its own fields, by the module that says which changes to them are harmless. Those under `none` change
# nothing that a run does, or follow from other fields. Add a field here only once that module has learnt of it.
ACCOUNTED: dict[type[Value], dict[str, str]] = {
    Contract: {
        "none": "name version file observes extra_facts",
        "guidance": "title text",
        "declarations": "language timezone owner started_by risk expires executor schedule review_share budgets"
        " standalone kind",
        "rules": "is_rules",
        "data": "inputs outputs facts tools people",
        "conditions": "preconditions assumptions invariants goals",
        "responses": "failure",
        "steps": "steps",
        "results": "results",
        "calls": "rules limits predictions",
    },
    Sentence: {"none": "line", "guidance": "text"},
    Expr: {"none": "facts inputs uses results", "conditions": "source bound"},
    Condition: {"conditions": "check guard"},
    Goal: {"conditions": "condition judge closing"},
    Rule: {"calls": "kind tools when approver"},
    Approver: {"calls": "role count", "none": "people"},
    CallLimit: {"calls": "tool at_most argument window for_each shared approver"},
    FailureRule: {"responses": "cause precondition response"},
    Response: {"responses": "action role times every lasting then"},
    Budgets: {
        "declarations": "proposals tokens dollars seconds finish_by idle_proposals approval_seconds question_seconds"
        " escalation_seconds idle_seconds due_within remind_every stated",
        "conditions": "accept_provisional",
    },
    BusinessTime: {"declarations": "days seconds calendar"},  # wherever it stands, by `by_length`
    Calendar: {"declarations": "days opens closes holidays closed timezone"},
    Schedule: {"declarations": "cron timezone inputs"},
    Input: {"data": "name type presence default"},
    Result: {"results": "sourced"},
    InputType: {"data": "kind choices item"},
    Output: {"data": "name value"},
    Fact: {"data": "name tool args for_each fresh as_of agrees private sensitive"},
    Each: {"data": "name of"},
    ToolSpec: {
        "none": "shows_defaults",
        "data": "name kind description parameters returns recovery undo resource changes predicts sensitive converts"
        " decimals takes_context in_agent",
    },
    Recovery: {"data": "timeout idempotent lookup settle"},
    BaseStep: {"steps": "guard otherwise depth cleanup", "results": "gives"},
    Block: {"steps": "kind"},
    Finish: {"steps": "kind"},
    Timer: {"steps": "kind time unit"},
    Work: {"steps": "kind calls"},
    Run: {"steps": "kind callee"},
    Parallel: {"steps": "kind callees"},
    ForEach: {"steps": "kind each where callee at_a_time together"},
    Repeat: {"steps": "kind callee until times apart"},
    Wait: {"steps": "kind until at_most"},
    AskRole: {"steps": "kind role task", "results": "also"},
    CallTemplate: {"steps": "tool args"},
    Callee: {"none": "version edition", "steps": "spec inputs"},  # the spec that it names is compared in turn
}


def findings(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = _in_use(old), _in_use(new)
    if was != now or old.version != new.version:
        for name in dict.fromkeys(name for name, _ in (*was, *now)):
            yield Finding("unknown", f"it uses `{name}`, and Remit can't tell how that bears on this change")


def unaccounted(kind: type[Value]) -> list[str]:
    known = {name for base in kind.__mro__ for names in ACCOUNTED.get(base, {}).values() for name in names.split()}
    return [name for name in kind.model_fields if name not in known]


def meaning(part: object) -> Json:
    """Equal for two parts of contracts that differ only in their words, lines and spacing."""
    if isinstance(part, Value):
        fields = {name: value for name, value in part if not (isinstance(part, Sentence) and name in ("text", "line"))}
        return type(part).__name__, meaning(
            fields | {"source": canonical(part.source)} if isinstance(part, Expr) else fields
        )
    if isinstance(part, dict):
        return {name: meaning(value) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [meaning(item) for item in part]
    return isinstance(part, bool), part  # to Python alone, True is 1


def _in_use(contract: Contract) -> list[tuple[str, Json]]:
    """A field's default means what its absence did, so only other values count."""
    parts = list(values_in(contract))
    others = {kind: unaccounted(kind) for kind in set(map(type, parts))}
    return [
        (name, meaning(getattr(part, name)))
        for part in parts
        for name in others[type(part)]
        if type(part) not in ACCOUNTED
        or getattr(part, name) != type(part).model_fields[name].get_default(call_default_factory=True)
    ]
