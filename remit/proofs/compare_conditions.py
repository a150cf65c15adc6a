"""How two versions' preconditions, assumptions, invariants and goals compare."""

import re
from collections.abc import Callable, Iterator, Sequence

import z3

from remit.model.base import Json
from remit.model.conditions import Condition
from remit.model.contract import Contract, Goal
from remit.proofs.compare_checks import Checks
from remit.proofs.compare_fields import meaning
from remit.proofs.compare_steps import same_call, same_outcome
from remit.proofs.difference import Finding, Way
from remit.proofs.search import find_example
from remit.proofs.wording import listed, plain_words, quoted, situation
from remit.proofs.world import Place, reached

AUTHORITY: tuple[Way, Way, Way] = ("wider", "unknown", "narrower")
GOALS: tuple[Way, Way, Way] = ("weaker", "unknown goals", "stronger")
# Whether an old condition, which the new ones imply, is also checked for as long and as early as it was.
Lasts = Callable[[Place, Condition, Place], bool]


def findings(before: Place, after: Place, checks: Checks) -> Iterator[Finding]:
    lasts: dict[str, Lasts] = {
        "precondition": checks.keep_precondition,
        "assumption": _keeps_assumption,
        "invariant": lambda *_: True,
        "goal": _keeps_goal,
    }
    for noun in lasts:
        yield from _conditions(before, after, noun, lasts[noun])
    yield from _judged(before.contract, after.contract)
    yield from _closing(before, after)


def _stated(contract: Contract, noun: str) -> tuple[Sequence[Condition], Sequence[Condition]]:
    """The conditions of one kind, and all that must hold when those are first checked."""
    entry = (*contract.preconditions, *contract.invariants)
    return {
        "precondition": (contract.preconditions, entry),
        "assumption": (contract.assumptions, (*entry, *contract.assumptions)),
        "invariant": (contract.invariants, contract.invariants),
        "goal": (contract.goal_conditions, contract.goal_conditions),
    }[noun]


def _conditions(before: Place, after: Place, noun: str, lasts: Lasts) -> Iterator[Finding]:
    theory = after.theory
    looser, unsure, tighter = GOALS if noun == "goal" else AUTHORITY
    (old, old_enforced), (new, new_enforced) = _stated(before.contract, noun), _stated(after.contract, noun)
    for condition in _not_among(before, old, after, new):
        name = f"the {noun} {quoted(condition)}"
        gap = [after.all_hold(new_enforced), z3.Not(before.holds(condition))]
        if (answer := theory.ask(*gap)) == "impossible":
            if not lasts(before, condition, after):
                yield Finding(
                    unsure, f"{name} is implied by what replaces it, but may not be checked at the same times"
                )
        elif answer == "possible" and (example := find_example(theory, gap)):
            found = situation(example, before, condition.expressions)
            yield Finding(looser, f"{name} need no longer hold" + (f", as when {listed(found)}" if found else ""))
        elif all(any(after.holds(each).eq(before.holds(other)) for other in old) for each in new):
            yield Finding(looser, f"{name} is gone")
        else:
            yield Finding(unsure, f"it could not be proved that {name} must still hold")
    for condition in _not_among(after, new, before, old):
        # Turned round, the same test finds one that is implied, but is now checked for longer.
        implied = theory.proves([before.all_hold(old_enforced)], after.holds(condition))
        if not (implied and lasts(after, condition, before)):
            yield Finding(tighter, f"the {noun} {quoted(condition)} is new or asks more")


def _not_among(place: Place, ones: Sequence[Condition], at: Place, others: Sequence[Condition]) -> list[Condition]:
    """One that is kept as it was needs no proof. A `finally` goal is never the same as a goal without."""

    def said(contract: Contract, condition: Condition) -> Json:
        closes = any(goal.closing and goal.condition is condition for goal in contract.goals)
        return meaning([condition, closes, reached(contract, condition.expressions)])

    kept = [said(at.contract, other) for other in others]
    return [one for one in ones if said(place.contract, one) not in kept]


def _keeps_assumption(before: Place, assumption: Condition, after: Place) -> bool:
    """In a process each need hold only once, so two of them may never hold together."""
    new = after.contract
    entry = after.all_hold((*new.preconditions, *new.invariants))
    grounds = [entry, *map(after.holds, new.assumptions)]
    return not new.callees or any(after.theory.proves([one], before.holds(assumption)) for one in grounds)


def _keeps_goal(before: Place, goal: Condition, after: Place) -> bool:
    """The closing calls are made once the other goals are met, so those must not come to rest on a `finally` goal."""
    if not after.contract.closing_tools or goal not in _met_first(before.contract):
        return True
    return after.theory.proves([after.all_hold(_met_first(after.contract))], before.holds(goal))


def _met_first(contract: Contract) -> list[Condition]:
    return [goal.condition for goal in contract.goals if goal.condition and not goal.closing]


def _judged(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = (
        {(judged_words(goal), goal.judge): goal for goal in each.goals if goal.condition is None} for each in (old, new)
    )
    added = {key: goal for key, goal in now.items() if key not in was}
    for (words, judge), goal in was.items():
        if (words, judge) in now:
            continue
        if successor := next((key for key in added if key[0] == words), None):
            other = added.pop(successor).judge
            way: Way = "weaker" if other is None else "stronger" if judge is None else "unknown goals"
            yield Finding(way, f"{quoted(goal)} is now judged by {other or 'a model'}")
        elif added:
            yield Finding("unknown goals", f"the judged goal {quoted(goal)} is gone, or has been reworded")
        else:
            yield Finding("weaker", f"the judged goal {quoted(goal)} is gone")
    for goal in added.values():
        yield Finding("stronger", f"the judged goal {quoted(goal)} is new")
    if new.budgets.accept_provisional and not old.budgets.accept_provisional:
        yield Finding("weaker", "provisional results are now accepted")
    if old.budgets.accept_provisional and not new.budgets.accept_provisional:
        yield Finding("stronger", "provisional results are no longer accepted")


def judged_words(goal: Goal) -> str:
    return plain_words(re.sub(r"\(\s*judged by [^()]*\)\W*$", "", goal.text, flags=re.IGNORECASE))


def _closing(before: Place, after: Place) -> Iterator[Finding]:
    """A closing call needs no permission, so it is authority in itself. It is made wherever its goal is unmet."""
    was, now = ([goal for goal in place.contract.goals if goal.closing] for place in (before, after))

    def makes_the_same_call(old: Goal, new: Goal) -> bool:
        assert old.closing and new.closing
        return same_call(before, old.closing, after, new.closing)

    for goal in now:
        if goal.closing and not any(makes_the_same_call(old, goal) for old in was):
            tool = goal.closing.tool
            yield Finding("wider", f"Remit itself makes a new call of `{tool}`, to close the goal {quoted(goal)}")
    if len(was) != len(now) or not all(
        makes_the_same_call(old, new) and same_outcome(before, old.condition, after, new.condition)
        for old, new in zip(was, now, strict=True)
    ):
        yield Finding("unknown", "its `finally` goals, or their order, have changed")
