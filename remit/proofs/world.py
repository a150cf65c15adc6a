"""Points in a run, and what a contract's expressions stand for at each."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

import z3

from remit.expressions import canonical, parse, references
from remit.expressions.readings import arguments, overlap
from remit.expressions.tree import Call, Loop
from remit.expressions.values import TYPE_NAMES
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import Contract, Result
from remit.model.durations import BusinessTime
from remit.model.steps import Callee
from remit.proofs import kinds, values
from remit.proofs.theory import Reading, Theory, Wish, opaque
from remit.proofs.translate import ARGUMENT, strictly, translate
from remit.proofs.values import ALWAYS, FAIL, NULL, READ, TRUE, Formula, Term, V

WAITING = "waiting for "  # in place of a tool's name, where it is the world that changes a fact


def reached(contract: Contract, expressions: Iterable[Expr]) -> list[Fact]:
    """The facts that the expressions name, and those that their arguments need."""
    names = list(dict.fromkeys(name for expr in expressions for name in expr.facts))
    for name in names:  # grows as it is walked
        names += {other: None for expr in arguments(contract.facts[name]) for other in expr.facts if other not in names}
    return [contract.facts[name] for name in names]


@dataclass(frozen=True)
class Reach:
    """What something may change: for each of its tools, the facts, or None for all of them."""

    tools: Mapping[str, tuple[Fact, ...] | None] = field(default_factory=dict)

    @staticmethod
    def union(*reaches: "Reach") -> "Reach":
        return Reach({tool: facts for reach in reaches for tool, facts in reach.tools.items()})

    def changing(self, facts: Iterable[Fact]) -> Iterator[tuple[Fact, str]]:
        """Each of these facts that may change, with a tool that can change it."""
        for fact in facts:
            for tool, changed in self.tools.items():
                if changed is None or any(overlap(fact, other) for other in changed):
                    yield fact, tool

    def touches(self, facts: Iterable[Fact]) -> bool:
        return any(self.changing(facts))


@dataclass(frozen=True, eq=False)
class Change:
    """From here on, and if `when`, nothing is known of the facts within its reach."""

    serial: int
    reach: Reach
    when: Formula
    position: int  # of the step
    alongside: bool = False  # by something that runs at the same time


@dataclass(frozen=True, eq=False)
class State:
    theory: Theory
    now: Term
    changes: tuple[Change, ...] = ()

    @staticmethod
    def first(theory: Theory) -> "State":
        now = theory.unknown(f"now {theory.serial()}")
        theory.law(kinds.KINDS["time"](now))
        return State(theory, now)

    def later(self, *also_after: "State") -> "State":
        now = State.first(self.theory).now
        self.theory.law(*(V.instant(now) >= V.instant(state.now) for state in (self, *also_after)))
        return replace(self, now=now)

    def changed(self, reach: Reach, position: int = 0, when: Formula = ALWAYS, *, alongside: bool = False) -> "State":
        change = Change(self.theory.serial(), reach, when, position, alongside)
        return replace(self, changes=(*self.changes, change)) if reach.tools else self


@dataclass(frozen=True, eq=False)
class Place:
    """One run of a contract, in one state. It is to the prover what a `Scope` is to the evaluator."""

    contract: Contract
    state: State
    inputs: Term
    run: str = ""  # tells apart the histories and steps of different runs
    variables: Mapping[str, Term] = field(default_factory=dict)
    _readings: dict[int, Reading] = field(default_factory=dict, init=False)
    _facts: dict[str, Term] = field(default_factory=dict, init=False)

    @staticmethod
    def entry(contract: Contract) -> "Place":
        """With any inputs, in a theory of its own."""
        state = State.first(Theory(contract.timezone))
        inputs = {each.name: kinds.free_input(state.theory, each, f"input {each.name}") for each in contract.inputs}
        return Place(contract, state, state.theory.map_of(inputs))

    @property
    def theory(self) -> Theory:
        return self.state.theory

    def at(self, state: State) -> "Place":
        return replace(self, state=state)

    def with_(self, /, **variables: Term) -> "Place":
        return replace(self, variables={**self.variables, **variables})

    def under(self, other: Contract) -> "Place":
        """The same run, with the same inputs, as another version of the contract sees it."""
        own = self.theory.contents_of(self.inputs)
        inputs = {
            each.name: own[each.name] if each.name in own else kinds.free_input(self.theory, each, f"input {each.name}")
            for each in other.inputs
        }
        return replace(self, contract=other, inputs=self.theory.map_of(inputs))

    def child(self, callee: Callee, contract: Contract) -> "Place":
        inputs = {}
        own = {f"inputs.{each.name}": each for each in self.contract.inputs}
        for wanted in contract.inputs:
            if (expr := callee.inputs.get(wanted.name)) is not None:
                source, given = own.get(expr.source), self.value(expr)
                alike = source and source.type == wanted.type and source.presence in ("required", wanted.presence)
                inputs[wanted.name] = given if alike else kinds.passed_input(self.theory, wanted, given)
            elif wanted.presence == "default":
                inputs[wanted.name] = kinds.passed_input(self.theory, wanted, self.theory.constant(wanted.default))
            else:
                inputs[wanted.name] = NULL if wanted.presence == "optional" else FAIL
        return Place(contract, self.state, self.theory.map_of(inputs), run=str(self.theory.serial()))

    def value(self, expr: Expr) -> Term:
        if id(expr) not in self._readings:
            free = sorted({path[0] for path in references(expr.source)} - expr.bound.keys())
            names = {name: self.name(name) for name in free}
            bound = {name: self.theory.constant(value) for name, value in expr.bound.items()}
            term = translate(self.theory, parse(expr.source), (names | bound).__getitem__)
            self._readings[id(expr)] = Reading(expr, names, term)
            self.theory.readings.append(self._readings[id(expr)])
        return self._readings[id(expr)].term

    def outcome(self, condition: Condition) -> Term:
        check = self.value(condition.check)
        if condition.guard is None:
            return check
        return values.disjunction(values.negation(self.value(condition.guard)), check)

    def holds(self, condition: Condition) -> Formula:
        return self.outcome(condition) == TRUE

    def all_hold(self, conditions: Iterable[Condition]) -> Formula:
        return z3.And(*map(self.holds, conditions))

    def name(self, name: str) -> Term:
        theory = self.theory
        if name in self.variables:
            return self.variables[name]
        if name in self.contract.facts:
            if name not in self._facts:
                self._facts[name] = self._fact(self.contract.facts[name])
            return self._facts[name]
        if name in ("inputs", "now"):
            return self.inputs if name == "inputs" else self.state.now
        if name == "principal":
            return self._of_kind(theory.json("principal"), V.is_Text)  # a child has its parent's
        if name == "results":
            return theory.map_of({one.name: self._result(one) for one in self.contract.results})
        if name in ("history", "steps"):
            # They grow as the run goes on.
            grown = theory.json(f"{name} {self.run}", self.state.now)
            return self._of_kind(grown, V.is_List if name == "history" else V.is_Map)
        return theory.constant(TYPE_NAMES[name]) if name in TYPE_NAMES else FAIL

    def unsettled(self, condition: Condition, position: int, when: Formula = ALWAYS) -> "Place":
        """After the world has been left to make the condition true: the fields that it reads may be anything."""
        paths = {path for expr in condition.expressions for path in references(expr.source)}
        facts = tuple(self.contract.facts[name] for expr in condition.expressions for name in expr.facts)
        after = self.at(self.state.changed(Reach({WAITING: facts} if facts else {}), position, when).later())
        for fact in facts:
            read = [path[1:2] for other in facts if overlap(fact, other) for path in paths if path[0] == other.name]
            if all(read) and not _arguments_change(self.contract, fact, facts):
                self._keep_other_fields(self.name(fact.name), after.name(fact.name), {path[0] for path in read})
        return after

    def _keep_other_fields(self, before: Term, after: Term, changed: set[str]) -> None:
        theory, keys = self.theory, [self.theory.constant(key) for key in sorted(changed)]
        theory.law(z3.Implies(V.is_Map(before), V.is_Map(after)))
        theory.keys.state(
            lambda key: z3.Or(
                z3.Not(V.is_Map(before)),
                *(key == other for other in keys),
                values.field(after, key) == values.field(before, key),
            )
        )

    def _result(self, declared: Result) -> Term:
        """Absent until some moment, and then a value of its type, which stays unless a later step gives another."""
        name = f"result {declared.name} {declared.type!r} {declared.presence} {self.run}"
        pairs = combinations(self.contract.givers(declared.name), 2)
        stays = all(self.contract.outline.excludes(*pair) for pair in pairs)
        value = kinds.free_input(self.theory, declared, name, *([] if stays else [self.state.now]))
        given = self._of_kind(self.theory.unknown(f"giving of {name}"), V.is_Time)
        return z3.If(V.instant(self.state.now) >= V.instant(given), value, FAIL)

    def _of_kind(self, term: Term, kind: z3.FuncDeclRef) -> Term:
        self.theory.law(kind(term))
        return term

    def _fact(self, fact: Fact) -> Term:
        """The tool's answer to the arguments, since the last change that reached the fact."""
        changes = [change for change in self.state.changes if change.reach.touches([fact])]
        certain = max((index for index, change in enumerate(changes) if change.when.eq(ALWAYS)), default=-1)
        term = self._read(fact, changes[certain].serial if certain >= 0 else -1)
        for change in changes[certain + 1 :]:
            term = z3.If(change.when, self._read(fact, change.serial), term)
        return term

    def _read(self, fact: Fact, since: int) -> Term:
        theory, tool, names = self.theory, self.contract.tools[fact.tool], sorted(fact.args)
        function = f"{READ}{fact.tool}({', '.join(names)}) since {since}"
        function += f" for {self.run}" if tool.takes_context else ""
        schemas = tool.parameters.get("properties", {})
        types = {name: str(schema.get("type")) for name, schema in schemas.items() if isinstance(schema, dict)}
        # Null from an optional input leaves the argument out, whatever its type.
        optional = {given.name for given in self.contract.inputs if given.presence == "optional"}
        types |= {name: "" for name in names if optional.intersection(fact.args[name].inputs)}
        if (each := fact.for_each) is None:
            args = [kinds.as_argument(theory, types.get(name, ""), self.value(fact.args[name])) for name in names]
            answer = theory.json(function, *args)
            term = strictly(theory, args, answer)
        else:
            given = (Call(ARGUMENT + types.get(name, ""), (parse(fact.args[name].source),)) for name in names)
            call = Call(function, tuple(given))
            answer = term = translate(theory, Loop("map", parse(each.of.source), each.name, call), self.name)
            theory.law(values.is_json(term))
        if fact.fresh is not None:
            age = V.number(opaque(f"age by {fact.as_of and canonical(fact.as_of.source)}", answer))
            theory.wish(Wish.REAL, answer, lambda: age == 0)
            if isinstance(fact.fresh, BusinessTime):  # how long that is depends on when it was read
                fresh = V.number(opaque(f"length of {fact.fresh!r}", answer))
                theory.law(fresh > 0)
            else:
                fresh = values.real(fact.fresh)
            term = z3.If(age > fresh, FAIL, term)
        theory.wish(Wish.READABLE, answer, lambda: z3.And(term != FAIL, answer != NULL))
        if returns := tool.returns:
            schema = returns if each is None else {"items": returns}
            theory.wish(Wish.SCHEMA, answer, lambda: kinds.conforms(theory, answer, schema, returns))
        return term


def _arguments_change(contract: Contract, fact: Fact, changed: tuple[Fact, ...]) -> bool:
    """Whether the fact may be about something else once time has passed and those facts have changed."""
    needs = arguments(fact)
    moves_on = any(set(expr.uses) - {"principal"} for expr in needs)
    return moves_on or Reach({WAITING: changed}).touches(reached(contract, needs))
