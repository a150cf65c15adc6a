"""How two versions' steps compare. The executor's own steps grant nothing: each of its calls goes through the gate."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import z3

from remit.expressions.readings import exit_is_read
from remit.model.conditions import Condition, Expr
from remit.model.steps import AskRole, ForEach, Repeat, Step, Wait, Work, callees_of
from remit.proofs.compare_conditions import plain_words
from remit.proofs.difference import Finding, Way
from remit.proofs.wording import quoted
from remit.proofs.world import Place

THE_WORK = Work(text="The executor's work")


def findings(before: Place, after: Place) -> Iterator[Finding]:
    old, new = _outline(before), _outline(after)
    was, now = [_identity(step) for step in old], [_identity(step) for step in new]
    if was != now and sorted(was) == sorted(now):
        yield Finding("unknown", "its steps come in another order")
        return
    for tag, start, end, new_start, new_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if tag == "equal":
            for one, other in zip(old[start:end], new[new_start:new_end], strict=True):
                yield from _details(before, one, after, other, is_last=other is new[-1])
            continue
        for step in old[start:end]:
            yield Finding(_with_less_of(step, is_last=end == len(old)), f"the step {quoted(step)} is gone")
        for step in new[new_start:new_end]:
            yield Finding(_with_more_of(step), f"the step {quoted(step)} is new")
    if _planned(before) != _planned(after):
        yield Finding("note", "the calls that its steps plan have changed; each still has to pass the gate")


def _outline(place: Place) -> list[Step]:
    """With each stretch of the executor's steps as one."""
    outline: list[Step] = []
    for step in place.contract.steps or [THE_WORK]:
        if not isinstance(step, Work) or step.guard is not None:
            outline.append(step)
        elif not outline or outline[-1] is not THE_WORK:
            outline.append(THE_WORK)
    return outline


def _identity(step: Step) -> tuple[str, ...]:
    if isinstance(step, AskRole):
        return step.kind, step.role
    return step.kind, *sorted(callee.spec for callee in callees_of(step))


def _planned(place: Place) -> list[tuple[str, dict[str, int]]]:
    return [(call.tool, _terms(place, call.args)) for call in place.contract.planned_calls]


def _terms(place: Place, expressions: dict[str, Expr]) -> dict[str, int]:
    return {name: place.value(expr).get_id() for name, expr in expressions.items()}


def _with_more_of(step: Step) -> Way:
    return "narrower" if isinstance(step, AskRole | Wait) else "wider"


def _with_less_of(step: Step, *, is_last: bool) -> Way:
    """A spec that runs before others may have been what held them back."""
    if isinstance(step, AskRole | Wait):
        return "wider"
    return "narrower" if is_last or isinstance(step, Work) else "unknown"


def _goes_on(place: Place, step: Repeat) -> bool:
    return exit_is_read(place.contract, place.contract.steps.index(step) + 1)


def _details(before: Place, old: Step, after: Place, new: Step, *, is_last: bool) -> Iterator[Finding]:
    name = f"the step {quoted(new)}"
    more, less = _with_more_of(new), _with_less_of(new, is_last=is_last)

    def covers(was: Condition | None, now: Condition | None, grown: Way, shrunk: Way, what: str) -> Iterator[Finding]:
        held, holds = before.all_hold([was] if was else []), after.all_hold([now] if now else [])
        if after.theory.ask(z3.And(holds, z3.Not(held))) != "impossible":
            yield Finding(grown, f"{name} may {what} in more cases")
        if after.theory.ask(z3.And(held, z3.Not(holds))) != "impossible":
            yield Finding(shrunk, f"{name} may {what} in fewer cases")

    def grows(was: float, now: float, what: str) -> Iterator[Finding]:
        if was != now:
            yield Finding("wider" if now > was else "narrower", f"{name} may {what} {'more' if now > was else 'less'}")

    yield from covers(old.guard, new.guard, more, less, "be taken")
    if isinstance(old, ForEach) and isinstance(new, ForEach):
        if not before.value(old.each.of).eq(after.value(new.each.of)):
            yield Finding("unknown", f"{name} goes over another collection")
        item = after.theory.json("item")
        before, after = before.with_(**{old.each.name: item}), after.with_(**{new.each.name: item})
        yield from covers(old.where, new.where, more, less, "take an item")
        yield from grows(old.at_a_time, new.at_a_time, "run side by side")
    elif isinstance(old, Repeat) and isinstance(new, Repeat):
        yield from covers(old.until, new.until, less, more, "stop early")
        yield from grows(old.times, new.times, "repeat")
        if (goes_on := _goes_on(after, new)) != _goes_on(before, old):
            outcome = "lets the run go on" if goes_on else "fails"
            yield Finding("wider" if goes_on else "narrower", f"{name} now {outcome} when its rounds run out")
        yield from grows(-old.apart, -new.apart, "hurry its rounds")
    elif isinstance(old, Wait) and isinstance(new, Wait):
        yield from covers(old.until, new.until, "wider", "narrower", "let the run go on")
        yield from grows(old.at_most, new.at_most, "wait")
    elif isinstance(old, AskRole) and isinstance(new, AskRole) and plain_words(old.task) != plain_words(new.task):
        yield Finding("unknown", f"{name} asks for something else, or has been reworded")
    given, gives = (
        sorted((callee.spec, sorted(_terms(place, callee.inputs).items())) for callee in callees_of(step))
        for place, step in ((before, old), (after, new))
    )
    if given != gives:
        yield Finding("unknown", f"{name} passes other inputs")
