"""How two versions' responses to failure compare."""

from collections.abc import Iterator
from itertools import product
from typing import get_args

import z3

from remit.model.contract import Contract
from remit.model.failure import Cause, Response, response_to
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding, Way, by_length, in_seconds
from remit.proofs.values import FALSE, Formula
from remit.proofs.wording import listed, quoted
from remit.proofs.world import Place

# Those that end a run, or leave it to a person who answers for it, and how far each lets it go.
ENDING = {"suspend": 0, "fail": 1, "stop": 2, "escalate": 2}
GOING_ON = ("request clarification", "retry", "skip", "continue")
UNMET = "unmet precondition"


def findings(before: Place, after: Place, *, is_child: bool) -> Iterator[Finding]:
    old, new = before.contract, after.contract
    changed: dict[tuple[Response, Response], list[str]] = {}
    for cause in get_args(Cause):
        changed.setdefault((response_to(old.failure, cause), response_to(new.failure, cause)), []).append(f"`{cause}`")
    for pair, cause in _of_preconditions(before, after):
        changed.setdefault(pair, []).append(cause)
    for (was, now), causes in changed.items():
        if was != now:
            text = f"the response to {listed(dict.fromkeys(causes))} was `{_said(was)}` and is `{_said(now)}`"
            yield Finding(way_of(was, now), text, spares_steps=True, delays=may_hold_up(was, now))
    if is_child and _skips_more(before, after):
        yield Finding("wider", "it may be skipped in more cases, and the spec that runs it then goes on without it")


def way_of(was: Response, now: Response) -> Way:
    """Of two that differ."""
    if was.action == now.action == "retry":
        return _of_retries(was, now)
    if was.then and now.action in ENDING:  # it no longer retries, and ends as it did at last or in another way
        return "narrower" if now == was.then else way_of(was.then, now)
    if "undo" in (was.last.action, now.last.action):
        return "wider" if now.last.action == "undo" else "unknown"
    if now.action in ENDING and was.action in ENDING:
        further = ENDING[now.action] - ENDING[was.action]
        return "unknown" if further == 0 else "wider" if further > 0 else "narrower"
    if now.action in ENDING:
        return "narrower"
    # Of two ways to go on, neither is the lesser: a retry makes calls, and starts children, that `continue` does not.
    return "wider" if was.action in ENDING else "unknown"


def may_hold_up(was: Response, now: Response) -> bool:
    """Whether a run may now wait for a person where it did not, or pause for another time between tries."""
    return now.last.action == "escalate" or was.every != now.every


def _of_retries(was: Response, now: Response) -> Way:
    ways: set[Way] = set()
    if (was.lasting is None) != (now.lasting is None):
        ways.add("unknown")
    elif (tried := was.lasting or was.times) != (tries := now.lasting or now.times):
        # One that gives up sooner, and then goes on, does so without the work.
        ends = now.then is None or now.then.action in ENDING
        ways.add(by_length(tried, tries, "wider", "narrower" if ends else "unknown"))
    if was.every != now.every:  # a later try finds another world
        ways.add(by_length(was.every, now.every, "unknown", "wider") if was.every and now.every else "unknown")
    if was.then != now.then:
        ways.add(way_of(was.then, now.then) if was.then and now.then else "unknown")
    return "wider" if "wider" in ways else "narrower" if ways == {"narrower"} else "unknown"


def _of_preconditions(before: Place, after: Place) -> Iterator[tuple[tuple[Response, Response], str]]:
    """The first that is unmet decides, so each old one is paired with the new ones that may decide in its place."""
    old, new, theory = before.contract, after.contract, after.theory
    if not any(rule.precondition is not None for rule in (*old.failure, *new.failure)):
        return
    general = (response_to(old.failure, UNMET), response_to(new.failure, UNMET))
    for (at, one), (index, other) in product(enumerate(old.preconditions), enumerate(new.preconditions)):
        pair = (response_to(old.failure, UNMET, at), response_to(new.failure, UNMET, index))
        if pair[0] == pair[1] or pair == general:
            continue
        if theory.ask(_is_first_unmet(before, at), _is_first_unmet(after, index)) == "impossible":
            continue
        # One that only comes first lets nothing through, since the old one must still hold afterwards.
        successors = [each for each in new.preconditions if theory.proves([after.holds(each)], before.holds(one))]
        if other in successors or not successors or way_of(*pair) == "narrower" or pair[0].last.action == "suspend":
            yield pair, f"an unmet {quoted(other)}"


def _is_first_unmet(place: Place, index: int) -> Formula:
    conditions = place.contract.preconditions
    return z3.And(place.all_hold(conditions[:index]), z3.Not(place.holds(conditions[index])))


def _skips_more(before: Place, after: Place) -> bool:
    old, new = before.contract, after.contract
    # An assumption may be found false at a later step, where nothing is known of the preconditions.
    if _is_skipped_on(new, None) and meaning(old.assumptions) != meaning(new.assumptions):
        return True
    return not after.theory.proves([_skips(after)], _skips(before))


def _skips(place: Place) -> Formula:
    return z3.Or(
        *(
            z3.And(_is_first_unmet(place, index), place.outcome(condition) == FALSE)
            for index, condition in enumerate(place.contract.preconditions)
            if _is_skipped_on(place.contract, index)
        )
    )


def _is_skipped_on(contract: Contract, precondition: int | None) -> bool:
    return response_to(contract.failure, UNMET, precondition).action == "skip"


def _said(response: Response) -> str:
    if response.action == "retry":
        every = f" every {in_seconds(response.every)}" if response.every else ""
        tries = f"{every} for {in_seconds(response.lasting)}" if response.lasting else f" {response.times} times{every}"
        return f"retry{tries}" + (f", then {_said(response.then)}" if response.then else "")
    return response.action + (f" to {response.role}" if response.role else "")
