"""Examples: real values for which a formula is true, confirmed by the real evaluator."""

from collections.abc import Sequence
from datetime import timedelta
from fractions import Fraction
from typing import Any

import z3

from remit.expressions.values import EXACT, start_of, to_json
from remit.proofs import values
from remit.proofs.loops import SHORT
from remit.proofs.theory import EPOCH, Application, Reading, Theory, Wish
from remit.proofs.translate import FAILED, READ, evaluate
from remit.proofs.values import DAY, FAIL, NULL, Formula, Term, V

ATTEMPTS = 5
LONGEST_LIST, DEEPEST = 2_000, 8
THESE_YEARS = (1_767_225_600, 2_082_758_400)  # 2026 to 2035


class Unreal(Exception):
    """Z3's model holds something that no real value matches."""


class Witness:
    """One model, read as real values. `FAILED` stands for a failure."""

    def __init__(self, theory: Theory, model: Any, *, rename: bool) -> None:
        self._theory, self._model = theory, model
        self._parts: dict[str, dict[Any, Term]] = {}
        for term_id, (of, key) in theory.fields.items():
            if (name := self._eval(key)).decl().name() in ("Text", "Num"):
                self._parts.setdefault(self._eval(of).sexpr(), {})[name] = theory.leaves[term_id]
        self._items: dict[str, dict[int, Term]] = {}
        for term_id, (of, index) in theory.items.items():
            self._items.setdefault(self._eval(of).sexpr(), {})[self._eval(index).as_long()] = theory.leaves[term_id]
        self._rename = rename
        self._texts = {text: text for text in theory.texts}
        for term, when in theory.read_as_times:
            if self.is_true(z3.And(when, V.is_Text(term), V.is_Time(values.moment(term)))):
                self._name_time(term)

    def is_true(self, formula: Formula) -> bool:
        return bool(z3.is_true(self._eval(formula)))

    def number(self, term: Any) -> int | float:
        exact = self._fraction(self._eval(term))
        return int(exact) if exact.denominator == 1 and abs(exact) <= EXACT else float(exact)

    def value(self, term: Term, depth: int = 0) -> Any:
        theory = self._theory
        if term.get_id() in theory.literals:
            return theory.literals[term.get_id()][1]
        found = self._eval(term)
        match found.decl().name():
            case "Fail":
                return FAILED
            case "Bool":
                return bool(z3.is_true(found.arg(0)))
            case "Num":
                return self.number(found.arg(0))
            case "Text":
                return self._text(_characters(found))
            case "Span":
                return timedelta(seconds=float(self._fraction(found.arg(0))))
            case "Time":
                time = EPOCH + timedelta(seconds=float(self._fraction(found.arg(0))))
                return start_of(time.astimezone(theory.zone), theory.zone) if z3.is_true(found.arg(1)) else time
            case "Map" if depth < DEEPEST:
                parts = self._parts.get(found.sexpr(), {}).items()
                entries = {self.value(key): self.value(part, depth + 1) for key, part in parts}
                return {key: part for key, part in entries.items() if part is not FAILED}
            case "List" if depth < DEEPEST:
                return self._list(found, depth + 1)
            case "Other":
                raise Unreal
        return None

    def json(self, term: Term) -> Any:
        value = self.value(term)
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

    def _text(self, text: str) -> str:
        """Z3 makes up texts such as `!0!`. Where only their being different matters, words read better."""
        if self._rename and text not in self._texts:
            made_up = sum(name.startswith("other") for name in self._texts.values())
            self._texts[text] = f"other-{made_up + 1}" if made_up else "other"
        return self._texts.get(text, text)

    def _name_time(self, term: Term) -> None:
        self._texts.setdefault(_characters(self._eval(term)), to_json(self.value(values.moment(term))))


def find(theory: Theory, formulas: Sequence[Formula], wanted: Sequence[Formula] = ()) -> Witness | None:
    """Values that make the formulas true, and if they can the `wanted` ones too. None: none could be confirmed."""
    for index in range(SHORT):
        theory.indices.include(z3.IntVal(index))
    relevant = _subterms([*formulas, *wanted])
    wishes = [(Wish.READABLE, formula) for formula in wanted]
    wishes += [(rank, build()) for rank, about, build in list(theory.wishes) if about.get_id() in relevant]
    theory.settle()
    wishes += _ordinary(theory)
    readings = [reading for reading in theory.readings if reading.term.get_id() in relevant]
    calls = [each for each in theory.applications.values() if READ not in each.source]
    calls = [each for each in calls if each.result.get_id() in relevant]
    required = [*formulas, *(wish for rank, wish in wishes if rank is Wish.REAL)]
    for _ in range(ATTEMPTS):
        model = _best_model(theory, required, [(rank, wish) for rank, wish in wishes if rank is not Wish.REAL])
        if model is None:
            return None
        try:
            for rename in (True, False):
                witness = Witness(theory, model, rename=rename)
                if _confirmed(witness, readings):
                    return witness
            corrections = [found for each in calls if (found := witness.correction(each))]
        except (Unreal, OverflowError):
            return None
        if not corrections:
            return None
        required += [z3.Implies(pinned, result) for pinned, result in corrections]
        wishes += [(Wish.SCHEMA, pinned) for pinned, _ in corrections]
    return None


def _confirmed(witness: Witness, readings: list[Reading]) -> bool:
    try:
        return all(map(witness.confirms, readings))
    except Unreal:
        return False


def _best_model(theory: Theory, required: list[Formula], wishes: list[tuple[Wish, Formula]]) -> Any:
    """Gives up the least important wishes that stand in the way, until the rest can be met."""
    solver = theory.solver
    theory.settle()
    solver.push()
    try:
        kept = {f"wish {index}": rank for index, (rank, _) in enumerate(wishes)}
        flags = {name: z3.Bool(name) for name in kept}
        solver.add(*required, *(z3.Implies(flag, wish) for flag, (_, wish) in zip(flags.values(), wishes, strict=True)))
        while (answer := solver.check(*(flags[name] for name in kept))) != z3.sat:
            blamed = [each.decl().name() for each in solver.unsat_core()] if answer == z3.unsat else list(kept)
            if not blamed:
                return None
            least = max(kept[name] for name in blamed)
            weakest = [name for name in kept if name in blamed and kept[name] == least]
            for name in weakest[-1:] if answer == z3.unsat else weakest:
                del kept[name]
        return solver.model()
    finally:
        solver.pop()


def _ordinary(theory: Theory) -> list[tuple[Wish, Formula]]:
    """Fields that are there, short lists, round numbers and times of these years."""
    wishes = []
    for term_id, term in theory.leaves.items():
        if term_id in theory.applications or term_id in theory.contents:
            continue
        wishes += [(Wish.ORDINARY, _plain(term)), (Wish.TIDY, _tidy(term))]
        if term_id in theory.fields:
            wishes += [(Wish.READABLE, term != FAIL), (Wish.ORDINARY, term != NULL)]
        if term_id in theory.fields or term_id in theory.items:
            wishes.append((Wish.TIDY, z3.Not(values.is_container(term))))
    for term, when in theory.read_as_times:
        wishes.append((Wish.TIDY, z3.Implies(when, z3.And(_plain(values.moment(term)), _tidy(values.moment(term))))))
    for each in theory.applications.values():
        wishes.append((Wish.READABLE, each.result != FAIL))
        if each.source == "p0 == p1":
            wishes.append((Wish.ORDINARY, _comparable(*each.args)))
    return wishes


@values.template
def _comparable(a: Term, b: Term) -> Formula:
    kinds = (V.is_Text, V.is_Num, V.is_Bool, V.is_List, V.is_Map)
    return z3.Or(values.either(V.is_Null, a, b), values.either(V.is_Time, a, b), *(values.both(k, a, b) for k in kinds))


@values.template
def _plain(a: Term) -> Formula:
    return z3.And(
        z3.Not(V.is_Other(a)),
        z3.Implies(V.is_Num(a), z3.And(values.within(V.number(a), 10**12), z3.IsInt(V.number(a) * 100))),
        z3.Implies(V.is_List(a), values.length(a) <= SHORT),
        z3.Implies(V.is_Time(a), z3.And(V.instant(a) >= THESE_YEARS[0], V.instant(a) <= THESE_YEARS[1])),
    )


@values.template
def _tidy(a: Term) -> Formula:
    return z3.And(
        z3.Implies(V.is_Num(a), z3.And(z3.IsInt(V.number(a)), V.number(a) >= 0)),
        z3.Implies(V.is_Time(a), z3.IsInt(V.instant(a) / DAY)),
    )


def _characters(found: Term) -> str:
    string = found.arg(0)
    size = z3.Z3_get_string_length(string.ctx_ref(), string.as_ast())
    codes = (z3.ctypes.c_uint * size)()
    z3.Z3_get_string_contents(string.ctx_ref(), string.as_ast(), size, codes)
    return "".join(map(chr, codes))


def _same(real: Any, modelled: Any) -> bool:
    if isinstance(real, list | dict) and type(real) is type(modelled):
        return bool(to_json(real) == to_json(modelled))
    return isinstance(real, bool) == isinstance(modelled, bool) and bool(real == modelled)


def _subterms(formulas: Sequence[Formula]) -> set[int]:
    seen: set[int] = set()
    pending = list(formulas)
    while pending:
        term = pending.pop()
        if term.get_id() not in seen:
            seen.add(term.get_id())
            pending += term.children()
    return seen
