"""A model of Z3's, read as real values and checked against the real evaluator."""

from datetime import timedelta
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

import z3

from remit.expressions.values import EXACT, start_of, to_json
from remit.model.formats import sample
from remit.proofs import values
from remit.proofs.theory import EPOCH, Application, Reading, Theory
from remit.proofs.translate import FAILED, evaluate
from remit.proofs.values import DAY, FAIL, Formula, Term, V

LONGEST_LIST, DEEPEST = 2_000, 8


class Unreal(Exception):
    """Z3's model holds something that no real value matches."""


class Witness:
    """One model, read as real values. `FAILED` stands for a failure."""

    def __init__(self, theory: Theory, model: Any) -> None:
        self._theory, self._model = theory, model
        self._parts: dict[str, dict[Any, Term]] = {}
        for term_id, (of, key) in theory.fields.items():
            if (name := self._eval(key)).decl().name() in ("Text", "Num"):
                self._parts.setdefault(self._eval(of).sexpr(), {})[name] = theory.leaves[term_id]
        self._items: dict[str, dict[int, Term]] = {}
        for term_id, (of, index) in theory.items.items():
            self._items.setdefault(self._eval(of).sexpr(), {})[self._eval(index).as_long()] = theory.leaves[term_id]
        self._texts = {self._eval(term).sexpr(): text for text, term in theory.texts.items()}
        self._made_up = 0
        for term, when in theory.read_as_times:
            time = values.moment(term)
            inside = z3.And(V.instant(time) > values.FIRST_INSTANT + DAY, V.instant(time) < values.LAST_INSTANT - DAY)
            if self.is_true(z3.And(when, V.is_Text(term), V.is_Time(time), inside)):
                self._texts.setdefault(self._eval(term).sexpr(), to_json(self.value(time)))
        for number, (term, name) in enumerate(theory.formatted, 1):
            is_tested = any(self.is_true(z3.And(test.subject == term, test.passes)) for test in theory.text_tests)
            if not is_tested and self.is_true(V.is_Text(term)) and (text := sample(name, number)):
                self._texts.setdefault(self._eval(term).sexpr(), text)

    def is_true(self, formula: Formula) -> bool:
        return bool(z3.is_true(self._eval(formula)))

    def number(self, term: Any) -> int | float:
        exact = self._fraction(self._eval(term))
        return int(exact) if exact.denominator == 1 and abs(exact) <= EXACT else float(exact)

    def value(self, term: Term, depth: int = 0, name: str = "text") -> Any:
        theory = self._theory
        if term.get_id() in theory.literals:
            return theory.literal_of(term)
        found = self._eval(term)
        match found.decl().name():
            case "Fail":
                return FAILED
            case "Bool":
                return bool(z3.is_true(found.arg(0)))
            case "Num":
                return self.number(found.arg(0))
            case "Text":
                return self._text(found, name)
            case "Span":
                return timedelta(seconds=float(self._fraction(found.arg(0))))
            case "Time":
                time = EPOCH + timedelta(seconds=float(self._fraction(found.arg(0))))
                return start_of(time.astimezone(theory.zone), theory.zone) if z3.is_true(found.arg(1)) else time
            case "Map" if depth < DEEPEST:
                parts = self._parts.get(found.sexpr(), {}).items()
                entries = {self.value(key): self.value(part, depth + 1, str(self.value(key))) for key, part in parts}
                return {key: part for key, part in entries.items() if part is not FAILED}
            case "List" if depth < DEEPEST:
                return self._list(found, depth + 1)
            case "Other":
                raise Unreal
        return None

    def shown(self, term: Term) -> Any:
        """What an example rests on has been confirmed, so a part that no real value matches could be anything."""
        try:
            return self.value(term)
        except (Unreal, OverflowError):
            return {} if self.is_true(V.is_Map(term)) else None

    def json(self, term: Term) -> Any:
        value = self.shown(term)
        return value if value is FAILED else to_json(value)

    def confirms(self, reading: Reading) -> bool:
        names = {name: self.value(term) for name, term in reading.names.items()}
        return _same(evaluate(self._theory, reading.expr.source, names | reading.expr.bound), self.value(reading.term))

    def correction(self, application: Application) -> tuple[Formula, Formula] | None:
        """Where the model has an opaque call wrong: its arguments as they are now, and the true result for those."""
        if any(self.is_true(V.is_Other(term)) for term in (*application.args, application.result)):
            return values.ALWAYS, z3.Not(z3.Or(*map(V.is_Other, (*application.args, application.result))))
        args = [self.value(term) for term in application.args]
        real = evaluate(self._theory, application.source, {f"p{index}": value for index, value in enumerate(args)})
        if _same(real, self.value(application.result)):
            return None
        pinned = z3.And(*(self._is(term, value) for term, value in zip(application.args, args, strict=True)))
        return pinned, self._is(application.result, real)

    def _is(self, term: Term, value: Any) -> Formula:
        theory = self._theory
        if isinstance(value, list):
            items = (self._is(theory.item(term, z3.IntVal(index)), each) for index, each in enumerate(value[:20]))
            return z3.And(V.is_List(term), values.length(term) == len(value), *items)
        if isinstance(value, dict):
            parts = (self._is(theory.field(term, theory.constant(key)), each) for key, each in value.items())
            return z3.And(V.is_Map(term), *parts)
        return term == (FAIL if value is FAILED else theory.constant(value))

    def _eval(self, term: Any) -> Any:
        return self._model.eval(term, model_completion=True)

    def _fraction(self, number: Any) -> Fraction:
        if not z3.is_rational_value(number):
            raise Unreal
        return Fraction(number.numerator_as_long(), number.denominator_as_long())

    def _list(self, found: Term, depth: int) -> list[Any]:
        size = self._eval(values.length(found)).as_long()
        if not 0 <= size <= LONGEST_LIST:
            raise Unreal
        known = {
            at: self.value(item, depth) for at, item in self._items.get(found.sexpr(), {}).items() if 0 <= at < size
        }
        return [known.get(index, next(iter(known.values()), None)) for index in range(size)]

    def _text(self, found: Term, name: str) -> str:
        """Text that is none of the constants is made up, to pass the tests that the model says it passes."""
        if found.sexpr() not in self._texts:
            self._made_up += 1
            passed = [
                test for test in self._theory.text_tests if self.is_true(z3.And(test.subject == found, test.passes))
            ]
            start, end = (
                max((test.part for test in passed if test.function == function), key=len, default="")
                for function in ("startsWith", "endsWith")
            )
            middle = "".join(test.part for test in passed if test.function == "contains")
            filler = f"some-{name.replace('_', '-')}"
            if start + middle + filler + end in self._texts.values():
                filler += f"-{self._made_up}"
            if any(self.is_true(term == found) for term in self._theory.measured):
                room = min(self._eval(values.length(found)).as_long(), LONGEST_LIST) - len(start + middle + end)
                filler = ascii_lowercase[self._made_up % 26] * room
            self._texts[found.sexpr()] = start + middle + filler + end
        return self._texts[found.sexpr()]


def _same(real: Any, modelled: Any) -> bool:
    if isinstance(real, list | dict) and type(real) is type(modelled):
        return bool(to_json(real) == to_json(modelled))
    if isinstance(real, Fraction) and abs(real) <= values.LARGEST:
        real = float(real)  # as a model's numbers are read
    return isinstance(real, bool) == isinstance(modelled, bool) and bool(real == modelled)
