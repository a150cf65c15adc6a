"""How two versions' results compare, and how many people their tasks need."""

from collections import Counter
from collections.abc import Iterator

from remit.model.contract import Contract, Result
from remit.model.steps import AskRole
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding, if_so
from remit.proofs.wording import quoted


def findings(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = ({one.name: one for one in each.results} for each in (old, new))
    for name in sorted(was.keys() | now.keys()):
        if name not in was or name not in now:
            yield Finding("unknown", f"the result `{name}` is {'new' if name in now else 'gone'}")
            continue
        yield from _declaration(was[name], now[name])
        if _givers(old, name) != _givers(new, name):
            yield Finding("unknown", f"the result `{name}` is given by other steps")
    yield from _people(old, new)


def _declaration(was: Result, now: Result) -> Iterator[Finding]:
    """With fewer values to choose from, whoever gives it may take a branch that they would not have."""
    name = f"the result `{now.name}`"
    if set(now.type.choices) > set(was.type.choices) > set():
        yield Finding("wider", f"{name} takes new values")
    elif _type(was) != _type(now):
        yield Finding("unknown", f"{name} takes other values")
    if meaning([was.presence, was.default]) != meaning([now.presence, now.default]):
        yield Finding("unknown", f"what happens when {name} is left out has changed")
    if was.sourced != now.sourced:
        yield Finding(if_so(was.sourced), f"{name} {'no longer' if was.sourced else 'now'} needs sources")


def _type(result: Result) -> object:
    return result.type.kind, set(result.type.choices), result.type.item


def _givers(contract: Contract, name: str) -> list[object]:
    """Each by its place among the steps of its kind, which a step of another kind does not move."""
    kinds = [step.kind for step in contract.steps]
    return [(kinds[at - 1], kinds[:at].count(kinds[at - 1])) for at in contract.givers(name)]


def _people(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = ([step for step in each.steps if isinstance(step, AskRole)] for each in (old, new))
    if [step.role for step in was] != [step.role for step in now]:
        if any(step.also for step in was):
            yield Finding("unknown", "its tasks have changed, and one of them needed several people")
        return
    for before, after in zip(was, now, strict=True):
        if Counter(before.seats) - Counter(after.seats):
            yield Finding("wider", f"the step {quoted(after)} no longer needs all the people that it did")
        elif Counter(after.seats) - Counter(before.seats):
            text, position = f"the step {quoted(after)} needs more people", new.steps.index(after) + 1
            yield Finding("unknown" if after.gives else "narrower", text, delays=True, position=position)
