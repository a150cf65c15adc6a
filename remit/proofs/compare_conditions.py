"""How two versions' preconditions, invariants, goals and responses to failure compare."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

import z3

from remit.model.conditions import Condition
from remit.model.contract import Contract, Goal
from remit.model.failure import Cause, Response, response_to
from remit.proofs.difference import Finding, Way
from remit.proofs.search import find_example
from remit.proofs.wording import listed, quoted, situation
from remit.proofs.world import Place

# How far each response lets a run go on. `undo` is apart: it brings effects of its own.
LATITUDE = {
    "suspend": 0,
    "fail": 1,
    **dict.fromkeys(("stop", "escalate"), 2),
    **dict.fromkeys(("request clarification", "retry"), 3),
    **dict.fromkeys(("skip", "continue"), 4),
}
AUTHORITY: tuple[Way, Way, Way] = ("wider", "unknown", "narrower")
GOALS: tuple[Way, Way, Way] = ("weaker", "unknown goals", "stronger")


def findings(before: Place, after: Place) -> Iterator[Finding]:
    for noun in ("precondition", "assumption", "invariant", "goal"):
        yield from _conditions(before, after, noun)
    yield from _judged(before.contract, after.contract)
    yield from _closing(before, after)
    yield from _responses(before, after)
    if outputs_differ(before.contract, after.contract):
        yield Finding("note", "its outputs have changed")


def outputs_differ(old: Contract, new: Contract) -> bool:
    after = Place.entry(new)
    was, now = ({each.name: at.value(each.value) for each in at.contract.outputs} for at in (after.under(old), after))
    return was.keys() != now.keys() or not all(was[name].eq(now[name]) for name in was)


def _stated(contract: Contract, noun: str) -> tuple[Sequence[Condition], Sequence[Condition]]:
    """The conditions of one kind, and all that are enforced at least as strictly as those."""
    entry = (*contract.preconditions, *contract.invariants)
    return {
        "precondition": (contract.preconditions, entry),
        "assumption": (contract.assumptions, (*entry, *contract.assumptions)),
        "invariant": (contract.invariants, contract.invariants),
        "goal": (contract.goal_conditions, contract.goal_conditions),
    }[noun]


def _conditions(before: Place, after: Place, noun: str) -> Iterator[Finding]:
    theory = after.theory
    looser, unsure, tighter = GOALS if noun == "goal" else AUTHORITY
    (old, old_enforced), (new, new_enforced) = _stated(before.contract, noun), _stated(after.contract, noun)
    for condition in old:
        gap = [after.all_hold(new_enforced), z3.Not(before.holds(condition))]
        if (answer := theory.ask(*gap)) == "impossible":
            continue
        name = f"the {noun} {quoted(condition)}"
        if answer == "possible" and (example := find_example(theory, gap)):
            found = situation(example, before, condition.expressions)
            yield Finding(looser, f"{name} need no longer hold" + (f", as when {listed(found)}" if found else ""))
        elif all(any(after.holds(each).eq(before.holds(other)) for other in old) for each in new):
            yield Finding(looser, f"{name} is gone")
        else:
            yield Finding(unsure, f"it could not be proved that {name} must still hold")
    for condition in new:
        if not theory.proves([before.all_hold(old_enforced)], after.holds(condition)):
            yield Finding(tighter, f"the {noun} {quoted(condition)} is new or asks more")


def _judged(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = ({_words(goal): goal for goal in each.goals if goal.condition is None} for each in (old, new))
    added = [goal for words, goal in now.items() if words not in was]
    for words, goal in was.items():
        if words not in now and added:
            yield Finding("unknown goals", f"the judged goal {quoted(goal)} is gone, or has been reworded")
        elif words not in now:
            yield Finding("weaker", f"the judged goal {quoted(goal)} is gone")
        elif (judge := now[words].judge) != goal.judge:
            way: Way = "weaker" if judge is None else "stronger" if goal.judge is None else "unknown goals"
            yield Finding(way, f"{quoted(goal)} is now judged by {judge or 'a model'}")
    for goal in added:
        yield Finding("stronger", f"the judged goal {quoted(goal)} is new")
    if new.budgets.accept_provisional and not old.budgets.accept_provisional:
        yield Finding("weaker", "provisional results are now accepted")
    if old.budgets.accept_provisional and not new.budgets.accept_provisional:
        yield Finding("stronger", "provisional results are no longer accepted")


def _words(goal: Goal) -> str:
    return plain_words(re.sub(r"\(\s*judged by [^()]*\)\W*$", "", goal.text, flags=re.IGNORECASE))


def plain_words(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def _closing(before: Place, after: Place) -> Iterator[Finding]:
    """A closing call needs no permission, so it is authority in itself."""
    was, now = (
        {
            (call.tool, *((name, place.value(expr).get_id()) for name, expr in sorted(call.args.items()))): goal
            for goal in place.contract.goals
            if (call := goal.closing)
        }
        for place in (before, after)
    )
    for key in now.keys() - was.keys():
        yield Finding("wider", f"Remit itself makes a new call of `{key[0]}`, to close the goal {quoted(now[key])}")
    for key in was.keys() - now.keys():
        yield Finding("narrower", f"the call of `{key[0]}` that closed the goal {quoted(was[key])} is gone")


def _responses(before: Place, after: Place) -> Iterator[Finding]:
    old, new = before.contract, after.contract
    changed: dict[tuple[Response, Response], list[str]] = {}
    for cause in get_args(Cause):
        changed.setdefault((response_to(old.failure, cause), response_to(new.failure, cause)), []).append(f"`{cause}`")
    general = (response_to(old.failure, "unmet precondition"), response_to(new.failure, "unmet precondition"))
    for index, condition in enumerate(new.preconditions):
        now = response_to(new.failure, "unmet precondition", index)
        same = [
            at
            for at, other in enumerate(old.preconditions)
            if before.holds(other).eq(after.holds(condition)) or plain_words(other.text) == plain_words(condition.text)
        ]
        # A new precondition stops runs that went on before, whatever its response; but it may stand for an old one.
        for at in same or (range(len(old.preconditions)) if now.action == "skip" and _any_gone(before, after) else ()):
            if (pair := (response_to(old.failure, "unmet precondition", at), now)) != general:
                changed.setdefault(pair, []).append(f"an unmet {quoted(condition)}")
    for (was, now), causes in changed.items():
        if was != now:
            yield Finding(_way(was, now), f"the response to {listed(causes)} was `{_said(was)}` and is `{_said(now)}`")


def _any_gone(before: Place, after: Place) -> bool:
    kept = [after.holds(condition) for condition in after.contract.preconditions]
    return not all(any(map(before.holds(condition).eq, kept)) for condition in before.contract.preconditions)


def _way(was: Response, now: Response) -> Way:
    if was.action == now.action == "retry":
        return "wider" if now.times > was.times else "narrower"
    if "undo" in (was.action, now.action):
        return "wider" if now.action == "undo" else "unknown"
    further = LATITUDE[now.action] - LATITUDE[was.action]
    return "unknown" if further == 0 else "wider" if further > 0 else "narrower"


def _said(response: Response) -> str:
    if response.action == "retry":
        return f"retry {response.times} times"
    return response.action + (f" to {response.role}" if response.role else "")
