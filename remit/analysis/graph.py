"""A contract as a process: rows of boxes and the arrows between them, which `graph_mermaid` and `graph_svg` draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from remit.expressions.readings import exit_is_read
from remit.model.contract import Contract, approvers_for
from remit.model.steps import AskRole, Block, Callee, Finish, ForEach, Repeat, Step, Timer, Wait, Work, callees_of

Shape = Literal["end", "work", "spec", "person", "wait", "choice"]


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


WHATEVER_HAPPENS = Box("end", "Whatever happens", ("Also after a failure, a timeout or a cancel",))


@dataclass(frozen=True)
class Row:
    """One step, a step's condition, the start or the end. Several boxes run side by side."""

    name: str
    boxes: tuple[Box, ...]
    position: int | None = None
    loops: bool = False
    depth: int = 0
    cleanup: bool = False


class Way(NamedTuple):
    """Out of a row, by its index."""

    source: int
    label: str = ""


class Arrow(NamedTuple):
    """It always points to a later row."""

    source: int
    label: str
    target: int


class Process:
    """The organisation's rules, if they are among `contracts`, get a box and add their approvals."""

    def __init__(self, contract: Contract, contracts: Mapping[str, Contract]) -> None:
        self._contract, self._contracts, self._outline = contract, contracts, contract.outline
        self.rows: list[Row] = []
        self.arrows: list[Arrow] = []
        self._finishes: list[Way] = []
        ways: list[Way] = []
        for index, one in enumerate(binding := _rules_in(contracts)):
            ways = self._add(Row(f"bound{index}", (Box("end", f"Bound by {one.file}", _sentences(one)),)), ways)
        if contract.is_rules:
            return
        needs = tuple(condition.text for condition in (*contract.preconditions, *contract.assumptions))
        ways = self._add(Row("n0", (Box("end", contract.title or contract.name, needs),)), ways)
        ways = self._sequence(range(1, self._outline.work + 1), None, ways)
        if contract.rules and _executor_chooses(contract):
            rules, marks = tuple(rule.text for rule in contract.rules), _marks(contract, contract.permitted, binding)
            ways = self._add(Row("rules", (Box("work", "What the executor may do", rules, marks),)), ways)
        ways = [*ways, *self._finishes]
        if self._outline.cleanup:
            ways = self._add(Row("always", (WHATEVER_HAPPENS,), cleanup=True), ways)
            ways = self._sequence(self._outline.cleanup, None, ways)
        goals = tuple(goal.text for goal in contract.goals)
        marks = _judges(contract) + _marks(contract, contract.closing_tools, binding)
        self._add(Row(f"n{len(contract.steps) + 1}", (Box("end", "Verify the goals", goals, marks),)), ways)

    def _add(self, row: Row, ways: list[Way]) -> list[Way]:
        self.arrows += [Arrow(*way, len(self.rows)) for way in ways]
        self.rows.append(row)
        return [Way(len(self.rows) - 1)]

    def _sequence(self, positions: range, block: int | None, ways: list[Way]) -> list[Way]:
        """Adds those that are directly under the block. Returns the ways on from them."""
        for position in positions:
            if self._outline.enclosing(position) == block and not self._contract.steps[position - 1].otherwise:
                taken, none = self._choice(self._outline.choice(position), ways)
                ways = [*taken, *none]
        return ways

    def _choice(self, positions: Sequence[int], ways: list[Way]) -> tuple[list[Way], list[Way]]:
        """The ways on from its alternatives, and from where none of them is taken."""
        taken = []
        for position in positions:
            step = self._contract.steps[position - 1]
            into, ways = ways, []
            if step.guard:
                is_block = isinstance(step, Block)
                box = Box("choice", _title(self._contract, position) if is_block else step.guard.text)
                row = Row(f"if{position}", (box,), position if is_block else None, False, step.depth, step.cleanup)
                asked = self._add(row, into)[0].source
                into, ways = [Way(asked, "yes")], [Way(asked, "no")]
            taken += self._step(position, step, into)
        return taken, ways

    def _step(self, position: int, step: Step, ways: list[Way]) -> list[Way]:
        if not (isinstance(step, Block) and step.guard):  # which its condition stands for
            boxes, loops = _boxes(self._contract, position, self._contracts), isinstance(step, Repeat | ForEach)
            ways = self._add(Row(f"n{position}", boxes, position, loops, step.depth, step.cleanup), ways)
        if isinstance(step, Block):
            return self._sequence(self._outline.extent(position), position, ways)
        if isinstance(step, Finish):
            self._finishes += ways
            return []
        if not (fallbacks := self._outline.fallbacks(position)):
            return ways
        taken, none = self._choice(fallbacks, [ways[0]._replace(label="runs out")])
        goes_on = self._contract.tolerates_failed_steps and not step.cleanup
        if none and not (goes_on or (isinstance(step, Repeat) and exit_is_read(self._contract, position))):
            failure = Box("end", f"Step {self._outline.label(position)} fails")
            self._add(Row(f"fails{position}", (failure,), depth=step.depth, cleanup=step.cleanup), none)
            none = []
        return [ways[0]._replace(label="in time"), *taken, *none]


def _rules_in(contracts: Mapping[str, Contract]) -> list[Contract]:
    return [one for one in contracts.values() if one.is_rules]


def _sentences(rules: Contract) -> tuple[str, ...]:
    return tuple(one.text for one in (*rules.rules, *rules.limits, *rules.budgets.stated.values()))


def _executor_chooses(contract: Contract) -> bool:
    """Whether some work names no calls, so that only the permissions say what can happen."""
    return not contract.steps or any(isinstance(step, Work) and step.calls is None for step in contract.steps)


def _title(contract: Contract, position: int, text: str | None = None) -> str:
    return f"{contract.outline.label(position)}. {text or contract.steps[position - 1].text}"


def _boxes(contract: Contract, position: int, contracts: Mapping[str, Contract]) -> tuple[Box, ...]:
    step, title = contract.steps[position - 1], _title(contract, position)
    if isinstance(step, Work):
        tools = [call.tool for call in step.calls or ()]
        return (
            Box("work", title, tuple(f"Calls {tool}" for tool in tools), _marks(contract, tools, _rules_in(contracts))),
        )
    if isinstance(step, AskRole):
        return (Box("person", title, ("A task for " + " and ".join(one.label for one in approvers_for(step.seats)),)),)
    if isinstance(step, Wait | Timer):
        return (Box("wait", title),)
    if isinstance(step, Block | Finish):
        return (Box("end", title),)
    callees = callees_of(step)
    if len(callees) == 1:
        return (_child(title, callees[0], contract, contracts),)
    titles = (_title(contract, position, f"In parallel: {callee.spec}") for callee in callees)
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
        ruling = [ancestor for ancestor in (child, *above) if ancestor.approvals]
        pending += [(below.spec, ruling) for below in child.callees]
    below = sorted({name for name, _ in seen} - {callee.spec})
    notes = (f"Spec: {callee.spec}", *([f"Which runs: {', '.join(below)}"] if below else []))
    return Box("spec", title, notes, _unique(marks))


def _marks(contract: Contract, tools: Iterable[str], above: Sequence[Contract] = ()) -> tuple[Mark, ...]:
    marks = []
    for tool in tools:
        for sentence, approver in (pair for ruler in (contract, *above) for pair in ruler.approvals):
            if tool in sentence.tools:
                marks.append(Mark("approval", f"{approver.label}, for {tool}"))
        if tool in contract.tools and contract.tools[tool].irreversible:
            marks.append(Mark("irreversible", tool))
    return _unique(marks)


def _judges(contract: Contract) -> tuple[Mark, ...]:
    return _unique(Mark("approval", f"{goal.judge} judges a goal") for goal in contract.goals if goal.judge)


def _unique(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    return tuple(dict.fromkeys(marks))
