"""One conversation with Z3: the terms made so far, what is true of them in every world, and questions about them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, Literal
from zoneinfo import ZoneInfo

import z3

from remit.expressions.errors import Misfit
from remit.expressions.values import EXACT, Day, moment
from remit.model.conditions import Expr
from remit.proofs import values
from remit.proofs.values import FAIL, FALSE, NULL, TRUE, Formula, Reads, Term, V, is_json

EFFORT = 3_000_000  # for one question, by Z3's own count of work, which is the same on every machine
TOTAL_EFFORT = 60_000_000  # for all the questions of one theory
EXAMPLES_EFFORT = 20_000_000  # for all its examples, so that they take nothing from its proofs
SECONDS = 10  # for the rare case in which Z3 fails to count
MOST_INSTANCES = 400  # of one kind of universal statement
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)

Answer = Literal["possible", "impossible", "unknown"]
Topic = frozenset[int] | None


class Wish(IntEnum):
    """What makes an example a good one. The last is given up first. No proof rests on any."""

    REAL = 0
    SCHEMA = 1
    READABLE = 2
    ORDINARY = 3
    TIDY = 4


@dataclass(frozen=True)
class Application:
    """`result` is the CEL `source` worked out on `args`, which it names p0, p1 and so on."""

    source: str
    args: tuple[Term, ...]
    result: Term


@dataclass(frozen=True)
class Reading:
    """`term` stands for the expression where its names are `names`."""

    expr: Expr
    names: Mapping[str, Term]
    term: Term


@dataclass(frozen=True)
class TextTest:
    """`subject.function(part)`, for `contains`, `startsWith` or `endsWith`."""

    function: str
    subject: Term
    part: str
    passes: Formula


class Universal:
    """Statements about every index, key or compared value, applied to just those that occur. So no quantifier.

    A `topic` is the reads behind a list: an index into one list says nothing useful of an unrelated one.
    """

    def __init__(self) -> None:
        self._statements: list[tuple[Callable[[Term], Formula], Topic]] = []
        self._subjects: dict[int, tuple[Term, Topic]] = {}
        self._pending: list[tuple[Callable[[Term], Formula], Term]] = []
        self._made = 0

    @property
    def is_full(self) -> bool:
        return self._made + len(self._pending) >= MOST_INSTANCES

    def state(self, statement: Callable[[Term], Formula], topic: Topic = None) -> None:
        if self.is_full:
            return
        self._statements.append((statement, topic))
        self._pending += [(statement, subject) for subject, other in self._subjects.values() if _meet(topic, other)]

    def include(self, subject: Term, topic: Topic = None) -> None:
        if not self.is_full and subject.get_id() not in self._subjects:
            self._subjects[subject.get_id()] = (subject, topic)
            self._pending += [(statement, subject) for statement, other in self._statements if _meet(topic, other)]

    def instances(self) -> list[Formula]:
        pending, self._pending = self._pending[: MOST_INSTANCES - self._made], []
        self._made += len(pending)
        return [statement(subject) for statement, subject in pending]


def _meet(one: Topic, other: Topic) -> bool:
    return one is None or other is None or one == other or bool(one & other)


class Allowance:
    """Work that a solver may still do. Once it is spent, every answer is "unknown", at once."""

    def __init__(self, solver: Any, effort: int) -> None:
        self._solver, self.left = solver, effort

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def cut_to(self, effort: int) -> None:
        self.left = min(self.left, effort)

    def check(self, *assumed: Formula) -> Any:
        if self.is_spent:
            return z3.unknown
        before, effort = self._count(), min(EFFORT, self.left)
        self._solver.set(rlimit=effort)
        answer = self._solver.check(*assumed)
        # Z3 gives its count in 32 bits. A question that the clock ended has had all of its effort.
        self.left -= effort if answer == z3.unknown else (self._count() - before) % 2**32
        return answer

    def _count(self) -> int:
        statistics = self._solver.statistics()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118


class Theory:
    def __init__(self, timezone: str) -> None:
        self.zone = ZoneInfo(timezone)
        self.solver = z3.SimpleSolver()
        self.solver.set(timeout=SECONDS * 1000)
        self.for_proofs, self.for_examples = (
            Allowance(self.solver, TOTAL_EFFORT),
            Allowance(self.solver, EXAMPLES_EFFORT),
        )
        self.indices, self.keys, self.compared = Universal(), Universal(), Universal()
        # By a term's id. Each table also holds the term, since Z3 reuses the id of one that is freed.
        self.leaves: dict[int, Term] = {}
        self.literals: dict[int, tuple[Term, Any]] = {}
        self.contents: dict[int, tuple[Term, Any]] = {}  # a list's or a map's terms, where all are known
        self.texts: dict[str, Term] = {}
        self.applications: dict[tuple[str | int, ...], Application] = {}
        self.fields: dict[int, tuple[Term, Term]] = {}
        self.items: dict[int, tuple[Term, Any]] = {}
        # For examples only.
        self.readings: list[Reading] = []
        self.wishes: list[tuple[Wish, Term, Callable[[], Formula]]] = []
        self.read_as_times: list[tuple[Term, Formula]] = []
        self.formatted: list[tuple[Term, str]] = []
        self.measured: list[Term] = []
        self.text_tests: list[TextTest] = []
        self.reads = Reads()
        self._serial = count()

    @property
    def is_at_a_limit(self) -> bool:
        """Whether it has left something out for size."""
        is_full = any(each.is_full for each in (self.indices, self.keys, self.compared))
        return is_full or self.for_proofs.is_spent or self.for_examples.is_spent

    def ask(self, *formulas: Formula) -> Answer:
        """Whether they can all be true."""
        if self.for_proofs.is_spent:
            return "unknown"
        self.settle()
        self.solver.push()
        try:
            self.solver.add(*formulas)
            answer = self.for_proofs.check()
        finally:
            self.solver.pop()
        return "impossible" if answer == z3.unsat else "possible" if answer == z3.sat else "unknown"

    def proves(self, known: Sequence[Formula], claim: Formula) -> bool:
        return self.ask(*known, z3.Not(claim)) == "impossible"

    def conflict(self, formulas: Sequence[Formula]) -> list[int]:
        """The positions of some of them that can't all be true; or none, if that is not proved."""
        self.settle()
        self.solver.push()
        try:
            flags = [z3.Bool(f"claim {position}") for position in range(len(formulas))]
            self.solver.add(*map(z3.Implies, flags, formulas))
            if self.for_proofs.check(*flags) != z3.unsat:
                return []
            return sorted(int(flag.decl().name().removeprefix("claim ")) for flag in self.solver.unsat_core())
        finally:
            self.solver.pop()

    def with_possible(self, known: list[Formula], others: Sequence[Formula]) -> list[Formula]:
        """`known`, and in turn each of the others that can be true with all before it. By halves, to ask less."""
        if not others or self.ask(*known, *others) == "possible":
            return [*known, *others]
        half = len(others) // 2
        return self.with_possible(self.with_possible(known, others[:half]), others[half:]) if half else known

    def settle(self) -> None:
        for _ in range(2):  # a loop within a loop
            for universal in (self.indices, self.keys, self.compared):
                self.solver.add(*universal.instances())

    def law(self, *formulas: Formula) -> None:
        self.solver.add(*formulas)

    def wish(self, rank: Wish, about: Term, build: Callable[[], Formula]) -> None:
        self.wishes.append((rank, about, build))

    def serial(self) -> int:
        return next(self._serial)

    def index(self, into: Term) -> Any:
        index = z3.Int(f"index {self.serial()}")
        self.indices.include(index, self.reads(into))
        return index

    def unknown(self, name: str, *args: Term) -> Term:
        """An opaque value that is worth looking into."""
        term = opaque(name, *args)
        self._admit(term)
        return term

    def json(self, name: str, *args: Term) -> Term:
        """The same, for a value from outside."""
        term = opaque(name, *args)
        if self._admit(term):
            self.law(is_json(term))
        return term

    def _admit(self, term: Term) -> bool:
        if term.get_id() in self.leaves:
            return False
        self.leaves[term.get_id()] = term
        self.law(values.well_formed(term))
        return True

    def field(self, of: Term, key: Term) -> Term:
        """Meaningful where `of` is a map."""
        term = values.field(of, key)
        if self._admit(term):
            self.fields[term.get_id()] = (of, key)
            self.keys.include(key)
            self.law(_field_laws(of, term))
        return term

    def item(self, of: Term, index: Any) -> Term:
        """Meaningful where the index is in range."""
        term = values.item(of, index)
        if self._admit(term):
            self.items[term.get_id()] = (of, index)
            self.law(_item_laws(of, term))
        return term

    def map_of(self, entries: Mapping[Any, Term]) -> Term:
        """It has no other key, nor one whose value is a failure."""
        entries = dict(sorted(entries.items()))
        term = V.Map(z3.Function(f"map {list(entries)!a}", *[V] * len(entries), values.Ref)(*entries.values()))
        if self._admit(term):
            self.contents[term.get_id()] = (term, dict(entries))
            keys = [self.constant(key) for key in entries]
            self.law(*(self.field(term, key) == value for key, value in zip(keys, entries.values(), strict=True)))
            self.law(values.only_json(term) == z3.And(*map(is_json, entries.values())))
            self.law(values.length(term) == z3.Sum(0, *(z3.If(value == FAIL, 0, 1) for value in entries.values())))
        return term

    def list_of(self, items: Sequence[Term]) -> Term:
        """Meaningful where no item is a failure."""
        term = V.List(z3.Function(f"list {len(items)}", *[V] * len(items), values.Ref)(*items))
        if self._admit(term):
            self.contents[term.get_id()] = (term, list(items))
            self.law(values.length(term) == len(items), values.only_json(term) == z3.And(*map(is_json, items)))
            for index, value in enumerate(items):
                self.law(z3.Or(value == FAIL, self.item(term, z3.IntVal(index)) == value))
        return term

    def contents_of(self, term: Term) -> Any:
        return self.contents.get(term.get_id(), (term, None))[1]

    def literal_of(self, term: Term) -> Any:
        return self.literals.get(term.get_id(), (term, None))[1]

    def constant(self, value: Any) -> Term:
        term = self._constant(value)
        self.literals[term.get_id()] = (term, value)
        return term

    def _constant(self, value: Any) -> Term:
        match value:
            case None:
                return NULL
            case bool():
                return TRUE if value else FALSE
            case int() | float() | Fraction() if not isinstance(value, int) or abs(value) <= EXACT:
                return V.Num(values.real(value))
            case str():
                return self._text(value)
            case datetime():
                return V.Time(_seconds(value - EPOCH), isinstance(value, Day))
            case timedelta():
                return V.Span(_seconds(value))
            case list() if len(value) <= MOST_INSTANCES:
                return self.list_of([self.constant(each) for each in value])
            case dict() if all(isinstance(key, str) for key in value):
                return self.map_of({key: self.constant(each) for key, each in value.items()})
        return self.unknown(f"constant {value!a}")

    def _text(self, text: str) -> Term:
        if text not in self.texts:
            term = self.texts[text] = V.Text(z3.Const(f"text {len(self.texts)}", values.Words))
            try:
                time = self._constant(moment(text, self.zone))
            except Misfit:
                time = FAIL
            self.law(_text_laws(term, z3.IntVal(len(self.texts)), z3.IntVal(len(text)), time))
        return self.texts[text]


def opaque(name: str, *args: Term) -> Term:
    """A value of which all that is known is that it depends only on the name and the arguments."""
    return _function(name, len(args))(*args)


@lru_cache(maxsize=4096)
def _function(name: str, arity: int) -> Any:
    return z3.Function(ascii(name), *[V] * (arity + 1))


def _seconds(span: timedelta) -> Any:
    return values.real(Fraction(span // MICROSECOND, 10**6))


@values.template
def _field_laws(of: Term, value: Term) -> Formula:
    counted = z3.Implies(z3.And(V.is_Map(of), value != FAIL), values.length(of) > 0)
    return z3.And(z3.Implies(values.only_json(of), is_json(value)), counted)


@values.template
def _item_laws(of: Term, value: Term) -> Formula:
    return z3.And(z3.Implies(values.only_json(of), is_json(value)), value != FAIL)


@values.template
def _text_laws(text: Term, serial: Any, size: Any, time: Term) -> Formula:
    which = z3.Function("which text", V, z3.IntSort())  # so that no two are equal
    return z3.And(which(text) == serial, values.length(text) == size, values.parsed(V.text(text)) == time)
