"""A contract as a process: rows of boxes, which `graph_mermaid` and `graph_svg` draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from remit.model.contract import Contract, approvers_for
from remit.model.steps import AskRole, Callee, ForEach, Repeat, Step, Wait, Work, callees_of

Shape = Literal["end", "work", "spec", "person", "wait"]


@dataclass(frozen=True)
class Mark:
    kind: Literal["approval", "irreversible"]
    text: str

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.text}"


@dataclass(frozen=True)
class Box:
    shape: Shape
    title: str
    notes: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Row:
    """One step, or the start or the end. Several boxes run side by side."""

    boxes: tuple[Box, ...]
    position: int | None = None
    guard: str | None = None
    loops: bool = False


def rows(contract: Contract, contracts: Mapping[str, Contract]) -> list[Row]:
    """The organisation's rules, if they are among `contracts`, get a box and add their approvals."""
    binding = _rules_in(contracts)
    of_rules = [Row((Box("end", f"Bound by {one.file}", _sentences(one)),)) for one in binding]
    if contract.is_rules:
        return of_rules
    needs = tuple(condition.text for condition in (*contract.preconditions, *contract.assumptions))
    found = [*of_rules, Row((Box("end", contract.title or contract.name, needs),))]
    for position, step in enumerate(contract.steps, 1):
        boxes = _boxes(contract, position, step, contracts)
        guard = step.guard.text if step.guard else None
        found.append(Row(boxes, position, guard, loops=isinstance(step, Repeat | ForEach)))
    if contract.rules and _executor_chooses(contract):
        rules = tuple(rule.text for rule in contract.rules)
        marks = _marks(contract, contract.permitted, binding)
        found.append(Row((Box("work", "What the executor may do", rules, marks),)))
    marks = _judges(contract) + _marks(contract, contract.closing_tools, binding)
    return [*found, Row((Box("end", "Verify the goals", tuple(goal.text for goal in contract.goals), marks),))]


def _rules_in(contracts: Mapping[str, Contract]) -> list[Contract]:
    return [one for one in contracts.values() if one.is_rules]


def _sentences(rules: Contract) -> tuple[str, ...]:
    return tuple(one.text for one in (*rules.rules, *rules.limits, *rules.budgets.stated.values()))


def _executor_chooses(contract: Contract) -> bool:
    """Whether some work names no calls, so that only the permissions say what can happen."""
    return not contract.steps or any(isinstance(step, Work) and step.calls is None for step in contract.steps)


def _boxes(contract: Contract, position: int, step: Step, contracts: Mapping[str, Contract]) -> tuple[Box, ...]:
    title = f"{position}. {step.text}"
    if isinstance(step, Work):
        tools = [call.tool for call in step.calls or ()]
        return (
            Box("work", title, tuple(f"Calls {tool}" for tool in tools), _marks(contract, tools, _rules_in(contracts))),
        )
    if isinstance(step, AskRole):
        return (Box("person", title, ("A task for " + " and ".join(one.label for one in approvers_for(step.seats)),)),)
    if isinstance(step, Wait):
        return (Box("wait", title),)
    callees = callees_of(step)
    titles = [title] if len(callees) == 1 else [f"{position}. In parallel: {callee.spec}" for callee in callees]
    return tuple(_child(name, callee, contract, contracts) for name, callee in zip(titles, callees, strict=True))


def _child(title: str, callee: Callee, parent: Contract, contracts: Mapping[str, Contract]) -> Box:
    """A child's box carries the marks of every spec below it, and the approvals that their ancestors add."""
    marks: list[Mark] = []
    seen: set[tuple[str, frozenset[str]]] = set()
    pending = [(callee.spec, [parent, *_rules_in(contracts)])]
    while pending:
        name, above = pending.pop(0)
        key = (name, frozenset(ancestor.name for ancestor in above))
        if key in seen or name not in contracts:
            continue
        seen.add(key)
        child = contracts[name]
        marks += _marks(child, [*child.permitted, *child.closing_tools], above) + _judges(child)
        ruling = [ancestor for ancestor in (child, *above) if any(rule.approver for rule in ancestor.rules)]
        pending += [(below.spec, ruling) for below in child.callees]
    below = sorted({name for name, _ in seen} - {callee.spec})
    notes = (f"Spec: {callee.spec}", *([f"Which runs: {', '.join(below)}"] if below else []))
    return Box("spec", title, notes, _unique(marks))


def _marks(contract: Contract, tools: Iterable[str], above: Sequence[Contract] = ()) -> tuple[Mark, ...]:
    marks = []
    for tool in tools:
        for rule in (rule for ruler in (contract, *above) for rule in ruler.rules):
            if rule.approver and tool in rule.tools:
                marks.append(Mark("approval", f"{rule.approver.label}, for {tool}"))
        if tool in contract.tools and contract.tools[tool].irreversible:
            marks.append(Mark("irreversible", tool))
    return _unique(marks)


def _judges(contract: Contract) -> tuple[Mark, ...]:
    return _unique(Mark("approval", f"{goal.judge} judges a goal") for goal in contract.goals if goal.judge)


def _unique(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    return tuple(dict.fromkeys(marks))
