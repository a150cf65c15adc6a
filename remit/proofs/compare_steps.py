"""How two versions' steps compare. Any step may be what holds back the next, so few changes to them are harmless."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import z3

from remit.expressions import parse
from remit.expressions.readings import exit_is_read, needs_a_yes
from remit.expressions.tree import Literal
from remit.model.conditions import Condition, Expr
from remit.model.contract import Contract
from remit.model.durations import Duration, scaled
from remit.model.steps import AskRole, CallTemplate, Finish, ForEach, Repeat, Step, Timer, Wait, Work, callees_of
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding, Way, if_so, of_length
from remit.proofs.values import FALSE, TRUE, Term
from remit.proofs.wording import plain_words, quoted
from remit.proofs.world import Place, reached

HOLDING_BACK = AskRole | Wait | Timer


def findings(before: Place, after: Place) -> Iterator[Finding]:
    old, new = before.contract.steps, after.contract.steps
    was, now = [_identity(step) for step in old], [_identity(step) for step in new]
    if was != now and sorted(was) == sorted(now):
        yield Finding("unknown", "its steps come in another order")
        return
    for tag, start, end, new_start, new_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if tag == "equal":
            for at, index in zip(range(start, end), range(new_start, new_end), strict=True):
                for found in _details(before, at, after, index):
                    is_held = found.way == "narrower" and (isinstance(new[index], HOLDING_BACK) or new[index].cleanup)
                    yield replace(found, delays=True, position=index + 1) if is_held else found
            continue
        for step in old[start:end]:
            way: Way = "wider" if isinstance(step, HOLDING_BACK) or step.cleanup else "unknown"
            yield Finding(way, f"{_name(step)} is gone")
        for index in range(new_start, new_end):
            yield _added(after.contract, index + 1, before.contract, old[end:])


def same_call(before: Place, old: CallTemplate, after: Place, new: CallTemplate) -> bool:
    return old.tool == new.tool and _same_values(before, old.args, after, new.args)


def same_outcome(before: Place, old: Condition | None, after: Place, new: Condition | None) -> bool:
    """A condition that is false skips a step, and one that can't be worked out fails it. Those are not the same."""
    if meaning(old) == meaning(new):
        return True  # a fact that is read differently is reported as such
    was, now = _outcome(before, old), _outcome(after, new)
    alike = z3.And((was == TRUE) == (now == TRUE), (was == FALSE) == (now == FALSE))
    return was.eq(now) or after.theory.proves([], alike)


def _outcome(place: Place, condition: Condition | None) -> Term:
    return TRUE if condition is None else place.outcome(condition)


def _same_values(before: Place, old: Mapping[str, Expr], after: Place, new: Mapping[str, Expr]) -> bool:
    return old.keys() == new.keys() and all(before.value(old[name]).eq(after.value(new[name])) for name in old)


def _identity(step: Step) -> tuple[str, ...]:
    if isinstance(step, AskRole):
        return step.kind, step.role
    if isinstance(step, Work):
        guidance = step.calls is None
        return ("guidance", plain_words(step.text)) if guidance else (step.kind, *(c.tool for c in step.calls or ()))
    return step.kind, *sorted(callee.spec for callee in callees_of(step))


def _name(step: Step) -> str:
    return f"the {'clean-up step' if step.cleanup else 'step'} {quoted(step)}"


def _only_holds_back(contract: Contract, position: int) -> bool:
    """Whether taking it decides nothing about which other steps are taken."""
    outline = contract.outline
    decides = outline.choice(position)[-1] != position or outline.waited_on(position) or outline.fallbacks(position)
    return isinstance(contract.steps[position - 1], HOLDING_BACK) and not decides


def _added(new: Contract, position: int, old: Contract, later: Sequence[Step]) -> Finding:
    """`later` are the old steps that now come after it."""
    step = new.steps[position - 1]
    text = f"{_name(step)} is new"
    if not isinstance(step, HOLDING_BACK):
        return Finding("wider" if callees_of(step) or step.cleanup else "unknown", text)
    if not _only_holds_back(new, position):
        return Finding("unknown", f"{text}, and has a say in which branch is taken")
    if (later or step.depth) and old.reads_steps:
        return Finding("unknown", f"{text}, so `steps[N]` may name another step")
    # An agent's call that may belong to guidance is put to the first role that signs off before it.
    guided = [index for index, each in enumerate(later) if isinstance(each, Work) and each.calls is None]
    if isinstance(step, AskRole) and any(not isinstance(each, Work) for each in later[: max(guided, default=0)]):
        return Finding("unknown", f"{text}, and {step.role} may be asked about an early call in place of someone else")
    return Finding("narrower", text, delays=True, position=position)


def _details(before: Place, at: int, after: Place, index: int) -> Iterator[Finding]:
    old, new = before.contract.steps[at], after.contract.steps[index]
    name = _name(new)
    if old.cleanup != new.cleanup:
        yield Finding(
            "wider", f"the step {quoted(new)} is {'now' if new.cleanup else 'no longer'} part of the clean-up"
        )
    elif (old.depth, old.otherwise) != (new.depth, new.otherwise):
        yield Finding("unknown", f"{name} is on another branch")

    def covers(was: Condition | None, now: Condition | None, what: str, more: Way, fewer: Way) -> Iterator[Finding]:
        if same_outcome(before, was, after, now):
            return
        held, holds = _outcome(before, was), _outcome(after, now)
        grows, shrinks = (not after.theory.proves([a == TRUE], b == TRUE) for a, b in ((holds, held), (held, holds)))
        if grows:
            yield Finding(more, f"{name} may {what} in more cases")
        if shrinks:
            yield Finding(fewer, f"{name} may {what} in fewer cases")
        # Where the old one could not be worked out the step failed, and so must the new.
        if not (grows or shrinks) or not after.theory.proves([_fails(held)], _fails(holds)):
            yield Finding("unknown", f"{name} may go another way where its condition can't be worked out")

    if _only_holds_back(after.contract, index + 1):
        yield from covers(old.guard, new.guard, "be taken", "narrower", "wider")
    elif isinstance(new, Finish):
        yield from covers(old.guard, new.guard, "be taken", "unknown", "wider")
    else:
        yield from covers(old.guard, new.guard, "be taken", "wider", "unknown")
    if isinstance(old, ForEach) and isinstance(new, ForEach):
        if not before.value(old.each.of).eq(after.value(new.each.of)):
            yield Finding("unknown", f"{name} goes over another collection")
        item = after.theory.json("item")
        before, after = before.with_(**{old.each.name: item}), after.with_(**{new.each.name: item})
        yield from covers(old.where, new.where, "take an item", "wider", "unknown")
        if old.together != new.together:
            how = (
                "in one approval, before any item starts" if new.together else "one at a time, as each item gets there"
            )
            yield Finding("wider" if new.together else "unknown", f"{name} now has its calls approved {how}")
        if old.at_a_time != new.at_a_time:
            more = new.at_a_time > old.at_a_time
            # An item that starts later has a later deadline, and finds what the earlier ones have done.
            yield Finding("wider" if more else "unknown", f"{name} runs {'more' if more else 'fewer'} at a time")
    elif isinstance(old, Repeat) and isinstance(new, Repeat):
        yield from covers(old.until, new.until, "stop early", "unknown", "wider")
        yield from _rounds(name, old, new, _goes_on(before.contract, at + 1), _goes_on(after.contract, index + 1))
    elif isinstance(old, Wait) and isinstance(new, Wait):
        yield from _wait(name, before, old, after, new, has_fallback=bool(after.contract.outline.fallbacks(index + 1)))
    elif isinstance(old, Timer) and isinstance(new, Timer):
        yield from _timer(name, before, old, after, new)
    elif isinstance(old, AskRole) and isinstance(new, AskRole) and plain_words(old.task) != plain_words(new.task):
        yield Finding("unknown", f"{name} asks for something else, or has been reworded")
    elif isinstance(old, Work) and isinstance(new, Work):
        calls = zip(old.calls or (), new.calls or (), strict=True)
        if not all(same_call(before, one, after, other) for one, other in calls):
            yield Finding("unknown", f"{name} makes its calls with other arguments")
    if after.contract.tolerates_failed_steps and needs_a_yes(before.contract, at + 1) > needs_a_yes(
        after.contract, index + 1
    ):
        yield Finding("wider", f"{name} now lets the run go on without a yes")
    ran, runs = (sorted(callees_of(step), key=lambda callee: callee.spec) for step in (old, new))
    if not all(_same_values(before, one.inputs, after, other.inputs) for one, other in zip(ran, runs, strict=True)):
        yield Finding("unknown", f"{name} passes other inputs")
    if after.contract.reads_steps and [each.spec for each in callees_of(old)] != [
        each.spec for each in callees_of(new)
    ]:
        yield Finding("unknown", f"{name} gives its results in another order")


def _fails(outcome: Term) -> Term:
    return z3.And(outcome != TRUE, outcome != FALSE)


def _goes_on(contract: Contract, position: int) -> bool:
    return bool(contract.outline.fallbacks(position)) or exit_is_read(contract, position)


def _rounds(name: str, old: Repeat, new: Repeat, went_on: bool, goes_on: bool) -> Iterator[Finding]:
    if new.times > old.times:
        yield Finding("wider", f"{name} may repeat more")
    elif new.times < old.times:
        yield Finding("unknown" if goes_on else "narrower", f"{name} runs out of rounds sooner")
    if goes_on != went_on:
        outcome = "lets the run go on" if goes_on else "fails"
        yield Finding(if_so(goes_on), f"{name} now {outcome} when its rounds run out")
    longer: tuple[Way, str] = ("unknown", "waits longer between rounds")
    yield from of_length(name, old.apart, new.apart, longer, ("wider", "waits less between rounds"))


def _wait(name: str, before: Place, old: Wait, after: Place, new: Wait, *, has_fallback: bool) -> Iterator[Finding]:
    held, holds = before.holds(old.until), after.holds(new.until)
    # A fact that must now be fresher, or agree with another, keeps it waiting too.
    read, reads = (meaning(reached(at.contract, step.until.expressions)) for at, step in ((before, old), (after, new)))
    if not after.theory.proves([holds], held):
        yield Finding("wider", f"{name} may let the run go on in more cases")
    elif has_fallback and (read != reads or not after.theory.proves([held], holds)):
        yield Finding("unknown", f"{name} may run out, and so lead to its `Otherwise`, in more cases")
    elif not after.theory.proves([held], holds):
        yield Finding("narrower", f"{name} may let the run go on in fewer cases")
    yield from of_length(name, old.at_most, new.at_most, ("wider", "may wait longer"), ("unknown", "gives up sooner"))


def _timer(name: str, before: Place, old: Timer, after: Place, new: Timer) -> Iterator[Finding]:
    was, now = _length(old), _length(new)
    if (was is None or now is None) and before.value(old.time).eq(after.value(new.time)):
        was, now = old.unit, new.unit
        if was == now:
            return
    if was is None or now is None:
        yield Finding("unknown", f"{name} may end at another time")
    else:
        yield from of_length(name, was, now, ("narrower", "waits longer"), ("wider", "waits less"))


def _length(timer: Timer) -> Duration | None:
    """None unless it is the same in every run."""
    amount = parse(timer.time.source)
    if isinstance(amount, Literal) and isinstance(amount.value, int | float) and timer.unit:
        return scaled(timer.unit, amount.value)
    return None
