"""Which facts, inputs, outputs and calls of a process are made from a private fact. It is read off the contracts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from remit.expressions.parser import parse
from remit.expressions.readings import arguments, overlap
from remit.expressions.tree import Call, Literal, Name, Node, Select, constant_paths
from remit.model.conditions import Expr, Fact
from remit.model.contract import CallLimit, Contract, Rule, values_in
from remit.model.executor import ExecutorRef
from remit.model.steps import CallTemplate, ForEach, Step, Work, callees_of

Path = tuple[object, ...]


@dataclass(eq=False)
class Member:
    """One contract as its parent runs it, with the names in it that are made from a private fact."""

    contract: Contract
    executor: ExecutorRef
    inputs: frozenset[str] = frozenset()
    facts: set[str] = field(default_factory=set)
    outputs: set[str] = field(default_factory=set)
    steps: dict[int, set[Path]] = field(default_factory=dict)  # by number: such as ("outputs", "iban")
    below: dict[int, list["Member"]] = field(default_factory=dict)  # by position

    def is_private(self, expr: Expr | None, item: str | None = None) -> bool:
        """`item` names the variable of a `For each` over a private list."""
        if expr is None or not (self.facts or self.inputs or self.steps):
            return False
        if not self.facts.isdisjoint(expr.facts):
            return True
        return any(path[0] == item or self._reaches(*path) for path in constant_paths(parse(expr.source)))

    def private_arguments(self, call: CallTemplate) -> set[str]:
        return {name for name, expr in call.args.items() if self.is_private(expr)}

    def _reaches(self, name: object, *path: object) -> bool:
        if name == "inputs":
            return path[0] in self.inputs if path else bool(self.inputs)
        if name != "steps":
            return False
        if not path or type(path[0]) is not int:
            return bool(self.steps)
        fields = tuple(part for part in path[1:] if isinstance(part, str))  # a number picks one child of the step
        return any(fields[: len(one)] == one[: len(fields)] for one in self.steps.get(path[0], ()))


class PrivateFlow:
    """Of a contract and all below it. `contract_at` gives a contract by its edition."""

    def __init__(self, top: Contract, executor: ExecutorRef, contract_at: Callable[[str], Contract]) -> None:
        self._contract_at = contract_at
        self._known: dict[tuple[str, ExecutorRef, frozenset[str]], Member] = {}
        self._family = _family(top, contract_at)
        self._facts = {name: fact for contract in self._family for name, fact in contract.facts.items()}
        marked = [_reading(fact) for fact in self._facts.values() if fact.private]
        # Facts that are private whatever they are read with. Another name for a private reading is one too.
        self.sources = {name: fact for name, fact in self._facts.items() if marked and _reading(fact) in marked}
        self.calls: dict[str, set[str]] = {}  # tool -> its private arguments, where Remit makes a private call of it
        self.top = self._member(top, executor, frozenset())
        while written := self._written():
            self.sources |= written
            self._known.clear()
            self.top = self._member(top, executor, frozenset())
        self.members = [self.top]
        for member in self.members:  # grows as it is walked
            below = dict.fromkeys(child for step in member.below.values() for child in step)
            self.members += [child for child in below if child not in self.members]

    @property
    def limits(self) -> list[CallLimit]:
        """Those that add up a private argument."""
        limits = (limit for contract in self._family for limit in contract.limits)
        return [limit for limit in limits if limit.argument in self.calls.get(limit.tool, ())]

    def exposures(self, member: Member, facts: Iterable[Fact]) -> Iterator[tuple[Rule, Fact]]:
        """Each permission by which its executor could read one of the facts, with that fact."""
        rules = member.contract.rules
        banned = {tool for rule in rules if rule.kind == "may not" and not rule.when for tool in rule.tools}
        for fact in facts:
            for rule in rules if fact.tool not in banned else ():
                if rule.kind == "may" and fact.tool in rule.tools and not self._keeps_clear(member, rule, fact):
                    yield rule, fact

    def private_reads(self, member: Member) -> set[str]:
        """The tools whose answers its executor may not see."""
        contract = member.contract
        # The gate lets these be read without a permission, since they are not marked themselves.
        unmarked = {fact.tool for fact in contract.facts.values() if fact.name in member.facts and not fact.private}
        return unmarked.difference(contract.permitted) | {
            fact.tool for _, fact in self.exposures(member, self.sources.values())
        }

    def _written(self) -> dict[str, Fact]:
        """Further facts that a tool says it changes, and that would show its private arguments again."""
        tools = (tool for contract in self._family for name, tool in contract.tools.items() if self.calls.get(name))
        names = {name for tool in tools for name in (*(tool.changes or ()), *tool.predicts)}
        return {name: fact for name, fact in self._facts.items() if name in names and name not in self.sources}

    def _member(self, contract: Contract, executor: ExecutorRef, inputs: frozenset[str]) -> Member:
        key = (contract.edition, executor, inputs)
        if key in self._known:
            return self._known[key]
        member = self._known[key] = Member(contract, executor, inputs)
        # A fact can read a step's result, and a later step that fact.
        while self._follow(member):
            pass
        member.outputs = {one.name for one in contract.outputs if member.is_private(one.value)}
        return member

    def _follow(self, member: Member) -> bool:
        """One pass over its facts and steps. Whether a step's result became private."""
        before = dict(member.steps)
        for name, fact in member.contract.facts.items() if self.sources else ():
            # The executor can point one that is read with a call's arguments, or with a result, at a private reading.
            is_steered = any("args" in expr.uses or expr.results for expr in arguments(fact)) and self._may_read(fact)
            if name in self.sources or is_steered or any(map(member.is_private, (*arguments(fact), fact.as_of))):
                member.facts.add(name)
        for position, step in enumerate(member.contract.steps, 1):
            calls = (
                step.calls or () if isinstance(step, Work) and (step.cleanup or member.executor.follows_steps) else ()
            )
            paths: set[Path] = {("result",) for call in calls if self._note_call(member, call)}
            member.below[position] = self._children(member, step)
            for child in member.below[position]:
                paths |= {("inputs", name) for name in child.inputs} | {("outputs", name) for name in child.outputs}
            number = member.contract.outline.number(position)
            if paths:
                member.steps[number] = paths | member.steps.get(number, set())
        for goal in member.contract.goals:
            if goal.closing:
                self._note_call(member, goal.closing)
        return member.steps != before

    def _children(self, member: Member, step: Step) -> list[Member]:
        item = step.each.name if isinstance(step, ForEach) and member.is_private(step.each.of) else None
        found = []
        for callee in callees_of(step):
            contract = self._contract_at(callee.edition)
            given = frozenset(name for name, expr in callee.inputs.items() if member.is_private(expr, item))
            found.append(self._member(contract, member.executor.for_child(contract.executor), given))
        return found

    def _note_call(self, member: Member, call: CallTemplate) -> bool:
        """Whether what it is given or what it answers is private."""
        if not self.sources:
            return False
        names, reading = member.private_arguments(call), Fact(name="", tool=call.tool, args=call.args)
        if is_private := bool(names) or self._may_read(reading):
            self.calls.setdefault(call.tool, set()).update(names)
        return is_private

    def _may_read(self, reading: Fact) -> bool:
        return any(overlap(reading, fact) for fact in self.sources.values())

    def _keeps_clear(self, member: Member, rule: Rule, fact: Fact) -> bool:
        """Whether the rule says that an argument is not the fact's own, or is some other constant."""
        # Anything but a constant may have another value in another run of the process.
        is_only_run = member is self.top and not member.contract.callees and fact.for_each is None
        for name, expr in fact.args.items():
            own = parse(expr.source)
            for operator, other in _comparisons(rule, Select(Name("args"), name)):
                if operator == "!=" and other == own and (is_only_run or isinstance(own, Literal)):
                    return True
                if operator == "==" and _is_another_constant(own, other):
                    return True
        return False


def inputs_read(contract: Contract) -> set[str]:
    """Those that some expression of the contract reads."""
    return {name for part in values_in(contract) if isinstance(part, Expr) for name in part.inputs}


def _family(top: Contract, contract_at: Callable[[str], Contract]) -> list[Contract]:
    family, editions = [top], set()
    for contract in family:  # grows as it is walked
        new = [one for one in dict.fromkeys(callee.edition for callee in contract.callees) if one not in editions]
        editions.update(new)
        family += map(contract_at, new)
    return family


def _reading(fact: Fact) -> object:
    each = fact.for_each and (fact.for_each.name, parse(fact.for_each.of.source))
    return fact.tool, each, {name: parse(expr.source) for name, expr in fact.args.items()}


def _comparisons(rule: Rule, subject: Node) -> Iterator[tuple[str, Node]]:
    """Each `==` or `!=` with `subject` on one side that holds whenever the rule matches, and its other side."""
    for expr in rule.when:
        waiting = [parse(expr.source)]
        while waiting:
            match waiting.pop():
                case Call("&&", parts):
                    waiting += parts
                case Call("==" | "!=" as operator, sides) if subject in sides:
                    other = sides[1 - sides.index(subject)]
                    if isinstance(other, Name) and isinstance(value := expr.bound.get(other.name), str):
                        other = Literal(value)
                    yield operator, other


def _is_another_constant(own: Node, other: Node) -> bool:
    both = isinstance(own, Literal) and isinstance(other, Literal) and type(own.value) is type(other.value)
    return both and own != other
