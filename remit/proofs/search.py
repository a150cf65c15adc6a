"""The search for an example: values that make formulas true, and that a person finds easy to follow."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

import z3

from remit.expressions.values import instant, start_of
from remit.proofs import values
from remit.proofs.loops import SHORT
from remit.proofs.theory import Reading, Theory, Wish
from remit.proofs.values import FAIL, NULL, READ, Formula, Term, V
from remit.proofs.witness import Unreal, Witness

ATTEMPTS = 5
PATIENCE = 4_000_000  # of Z3's effort for one example, after which any will do
MOST_TIDIED = 24
THESE_YEARS = (1_767_225_600, 2_082_758_400)  # 2026 to 2035


def find_example(theory: Theory, formulas: Sequence[Formula], wanted: Sequence[Formula] = ()) -> Witness | None:
    """Values that make the formulas true, and if they can the `wanted` ones too. None: none could be confirmed."""
    if theory.for_examples.is_spent:
        return None
    for index in range(SHORT):
        theory.indices.include(z3.IntVal(index))
    relevant = _subterms([*formulas, *wanted])
    wishes = [(Wish.READABLE, formula) for formula in wanted]
    wishes += [(rank, build()) for rank, about, build in list(theory.wishes) if about.get_id() in relevant]
    theory.settle()
    wishes += _ordinary(theory, lambda term: theory.reads(term) <= relevant)
    readings = [reading for reading in theory.readings if reading.term.get_id() in relevant]
    calls = [each for each in theory.applications.values() if READ not in each.source]
    calls = [each for each in calls if each.result.get_id() in relevant]
    required = [*formulas, *(wish for rank, wish in wishes if rank is Wish.REAL)]
    hurry_at = theory.for_examples.left - PATIENCE
    for _ in range(ATTEMPTS):
        optional = [(rank, wish) for rank, wish in wishes if rank is not Wish.REAL]
        model = _best_model(theory, required, optional, hurry_at)
        if model is None:
            return None
        try:
            witness = Witness(theory, model)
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


def _best_model(theory: Theory, required: list[Formula], wishes: Sequence[tuple[Wish, Formula]], hurry_at: int) -> Any:
    """Gives up the least important wishes that stand in the way, until the rest can be met."""
    solver = theory.solver
    theory.settle()
    solver.push()
    try:
        kept = {f"wish {index}": rank for index, (rank, _) in enumerate(wishes)}
        flags = {name: z3.Bool(name) for name in kept}
        solver.add(*required, *(z3.Implies(flag, wish) for flag, (_, wish) in zip(flags.values(), wishes, strict=True)))
        while (answer := theory.for_examples.check(*(flags[name] for name in kept))) != z3.sat:
            blamed = [each.decl().name() for each in solver.unsat_core()] if answer == z3.unsat else list(kept)
            if not blamed:
                return None
            least = max(kept[name] for name in blamed)
            weakest = [name for name in kept if name in blamed and kept[name] == least]
            for name in weakest[-1:] if answer == z3.unsat else weakest:
                del kept[name]
            if theory.for_examples.left < hurry_at:
                kept.clear()
        model = solver.model()
        solver.add(*(flags[name] for name in kept))
        return _tidied(theory, model, hurry_at)
    finally:
        solver.pop()


def _tidied(theory: Theory, model: Any, hurry_at: int) -> Any:
    """Moves each number and time to a round one. Asking Z3 for whole numbers outright can take it very long."""
    times = [values.moment(term) for term, when in theory.read_as_times if z3.is_true(model.eval(when, True))]
    terms = [
        term for term in (*theory.leaves.values(), *times) if model.eval(term, True).decl().name() in ("Num", "Time")
    ]
    for term in terms[:MOST_TIDIED]:
        for pin in _rounder(theory, term, model.eval(term, True)):
            if not z3.is_true(model.eval(pin, True)):
                if theory.for_examples.left < hurry_at or theory.for_examples.check(pin) != z3.sat:
                    continue
                model = theory.solver.model()
            theory.solver.add(pin)
            break
    return model


def _rounder(theory: Theory, term: Term, found: Term) -> Iterator[Formula]:
    if found.num_args() == 0 or not z3.is_rational_value(found.arg(0)):
        return
    near = found.arg(0).as_fraction()
    if abs(near) >= values.LARGEST:
        return
    if found.decl().name() == "Num":
        small = [near] if near in (0, 1) else [1, *(power for power in (100, 1000, 10_000) if power < near / 2)]
        doubles = [float(near), *(math.nextafter(near, towards) for towards in (math.inf, -math.inf))]
        for number in dict.fromkeys(map(float, [*small, math.ceil(near), math.floor(near), round(near, 2), *doubles])):
            yield term == theory.constant(number)
    elif found.decl().name() == "Time" and THESE_YEARS[0] <= near <= THESE_YEARS[1]:
        then = datetime.fromtimestamp(math.floor(near), theory.zone)
        for moved in (start_of(then, theory.zone), start_of(then + timedelta(days=1), theory.zone), instant(then)):
            yield z3.And(V.is_Time(term), V.instant(term) == int(moved.timestamp()))


def _ordinary(theory: Theory, matters: Callable[[Term], bool]) -> list[tuple[Wish, Formula]]:
    """Fields that are there, short lists, round numbers and times of these years."""
    wishes = []
    for term_id, term in theory.leaves.items():
        if term_id in theory.contents or not matters(term):
            continue
        wishes += [(Wish.ORDINARY, _plain(term)), (Wish.TIDY, _not_negative(term))]
        if term_id in theory.fields:
            wishes += [(Wish.READABLE, term != FAIL), (Wish.ORDINARY, term != NULL)]
        if term_id in theory.fields or term_id in theory.items:
            wishes.append((Wish.TIDY, z3.Not(values.is_container(term))))
    for term, when in (pair for pair in theory.read_as_times if matters(pair[0])):
        wishes.append((Wish.TIDY, z3.Implies(when, _plain(values.moment(term)))))
    wishes += [(Wish.TIDY, wish) for wish in _familiar_words(theory)]
    for each in (each for each in theory.applications.values() if matters(each.result)):
        wishes.append((Wish.READABLE, z3.Not(z3.Or(each.result == FAIL, V.is_Other(each.result)))))
        if each.source == "p0 == p1":
            wishes.append((Wish.ORDINARY, _comparable(*each.args)))
    return wishes


def _familiar_words(theory: Theory) -> Iterator[Formula]:
    """A field that is compared with constant text had best be one of the texts that any such field is compared with."""
    by_key: dict[int, list[tuple[Term, ...]]] = {}
    for each in theory.applications.values():
        if each.source == "p0 == p1" and isinstance(theory.literal_of(each.args[1]), str):
            subject = each.args[0]
            selected = subject.arg(1).get_id() if z3.is_app_of(subject, z3.Z3_OP_ITE) else None
            if selected in theory.fields:
                by_key.setdefault(theory.fields[selected][1].get_id(), []).append(each.args)
    for pairs in by_key.values():
        yield from (z3.Or(*(subject == word for _, word in pairs)) for subject, _ in pairs)


@values.template
def _comparable(a: Term, b: Term) -> Formula:
    kinds = (V.is_Text, V.is_Num, V.is_Bool, V.is_List, V.is_Map)
    return z3.Or(values.either(V.is_Null, a, b), values.either(V.is_Time, a, b), *(values.both(k, a, b) for k in kinds))


@values.template
def _plain(a: Term) -> Formula:
    return z3.And(
        z3.Not(V.is_Other(a)),
        z3.Implies(V.is_Num(a), values.within(V.number(a), 10**12)),
        z3.Implies(V.is_List(a), values.length(a) <= SHORT),
        z3.Implies(V.is_Time(a), z3.And(V.instant(a) >= THESE_YEARS[0], V.instant(a) <= THESE_YEARS[1])),
    )


@values.template
def _not_negative(a: Term) -> Formula:
    return z3.Implies(V.is_Num(a), V.number(a) >= 0)


def _subterms(formulas: Sequence[Formula]) -> set[int]:
    seen: set[int] = set()
    pending = list(formulas)
    while pending:
        term = pending.pop()
        if term.get_id() not in seen:
            seen.add(term.get_id())
            pending += term.children()
    return seen
