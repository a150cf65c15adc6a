"""How two versions' inputs, outputs, facts and tools compare."""

from collections.abc import Iterator

from remit.expressions import canonical
from remit.expressions.readings import open_facts, overlap
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract, Input, InputType
from remit.model.tools import ToolSpec
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding, Way, by_length, changed, if_so
from remit.proofs.world import Place, reached

MARKS = ("private", "sensitive")
# The parts of a tool that have a rule of their own. `shows_defaults` changes only what a person is shown.
TOLD_APART = {
    *("kind", "parameters", "description", "returns", "recovery", "undo"),
    *("resource", "changes", "sensitive", "predicts", "shows_defaults"),
}


def findings(before: Place, after: Place, *, is_child: bool) -> Iterator[Finding]:
    old, new = before.contract, after.contract
    yield from _inputs(old, new, is_child=is_child)
    yield from people(old, new)
    yield from _outputs(before, after, is_child=is_child)
    for name in sorted(old.facts.keys() | new.facts.keys()):
        if name not in old.facts:
            yield from _new_fact(old, new, new.facts[name])
        elif name not in new.facts:
            yield _lost_fact(new, old.facts[name])
        else:
            yield from _fact(old.facts[name], new.facts[name])
    for name in sorted(old.tools.keys() & new.tools.keys()):
        yield from _tool(old.tools[name], new.tools[name])


def people(old: Contract, new: Contract) -> Iterator[Finding]:
    """Where only one version names the role, the sentence that does is compared."""
    for role in sorted((old.people.keys() | new.people.keys()) & old.roles_named & new.roles_named):
        was, now = (f"`{canonical(one.people[role].source)}`" if role in one.people else "a role" for one in (old, new))
        if was != now:
            yield Finding("unknown", f"{role} was {was} and is {now}")


def _inputs(old: Contract, new: Contract, *, is_child: bool) -> Iterator[Finding]:
    was, now = ({given.name: given for given in each.inputs} for each in (old, new))
    for name in sorted(was.keys() | now.keys()):
        if name in was and name in now:
            yield from _input(was[name], now[name], is_child=is_child)
        else:
            yield Finding("unknown", f"the input `{name}` is {'new' if name in now else 'gone'}")


def _input(was: Input, now: Input, *, is_child: bool) -> Iterator[Finding]:
    name = f"the input `{now.name}`"
    if not _accepts(was.type, now.type):
        yield Finding(
            "wider" if _accepts(now.type, was.type) or was.type.choices else "unknown", f"{name} takes new values"
        )
    elif not _accepts(now.type, was.type):
        # What a parent passes is converted to the type, so the same value may arrive as another.
        converts = is_child and not (was.type.choices and now.type.choices)
        yield Finding("unknown" if converts else "narrower", f"{name} takes fewer values")
    if meaning([was.presence, was.default]) != meaning([now.presence, now.default]):
        way: Way = "narrower" if now.presence == "required" else "wider" if was.presence == "required" else "unknown"
        yield Finding(way, f"what happens when {name} is left out has changed")


def _accepts(kind: InputType, other: InputType) -> bool:
    """Whether every value of `other` is one of `kind`."""
    if kind.item and other.item:
        return _accepts(kind.item, other.item)
    if kind.kind == other.kind:
        return set(other.choices) <= set(kind.choices)
    return (kind.kind, other.kind) in (("text", "choice"), ("number", "integer"))


def _outputs(before: Place, after: Place, *, is_child: bool) -> Iterator[Finding]:
    was, now = ({each.name: each.value for each in place.contract.outputs} for place in (before, after))
    for name, value in now.items():
        marked = _marked_behind(after.contract, value)
        if name in was and marked <= _marked_behind(before.contract, was[name]):
            if not before.value(was[name]).eq(after.value(value)):
                yield Finding("unknown", f"the output `{name}` has changed")
        elif marked:
            yield Finding("wider", f"the output `{name}` now gives out the private or sensitive fact `{min(marked)}`")
        else:
            # A step's result or an earlier call may hold what some spec keeps private.
            uses = {"steps", "history"} & set(value.uses)
            yield Finding("unknown" if is_child or uses else "note", f"the output `{name}` is new")
    for name in sorted(was.keys() - now.keys()):  # one that can't be worked out goes to a person
        yield Finding("unknown", f"the output `{name}` is gone")


def _marked_behind(contract: Contract, expr: Expr) -> set[str]:
    return {fact.name for fact in reached(contract, [expr]) if fact.private or fact.sensitive}


def _new_fact(old: Contract, new: Contract, fact: Fact) -> Iterator[Finding]:
    """Whether the executor may read it is compared with the calls."""
    name = f"the fact `{fact.name}`"
    for other in (other for other in old.facts.values() if overlap(fact, other)):
        if other.name not in new.facts:
            yield Finding("unknown", f"{name} may stand for `{other.name}`, which is gone")
        elif lacking := [mark for mark in MARKS if getattr(other, mark) > getattr(fact, mark)]:
            yield Finding("unknown", f"{name} may read the same as `{other.name}`, and is not {lacking[0]}")
    if not fact.private and (fact not in open_facts(new) or _marked_behind(new, _naming(fact)) - {fact.name}):
        yield Finding("unknown", f"{name} is new, and the executor may be shown it")
    if fact.agrees:
        yield Finding("narrower", f"{name} is new, and must agree with another source")


def _naming(fact: Fact) -> Expr:
    return Expr(source=fact.name, facts=(fact.name,))


def _lost_fact(new: Contract, fact: Fact) -> Finding:
    text = f"the fact `{fact.name}` is no longer read"
    if fact.agrees:
        return Finding("wider", f"{text}, so its `agrees` is not checked")
    if (fact.private or fact.sensitive) and (fact.tool in new.tools or new.callees):
        return Finding("unknown", f"{text}, so nothing marks what `{fact.tool}` gives as private or sensitive")
    return Finding("note", text, tool=None if fact.private else fact.tool, spares_steps=True)


def _fact(was: Fact, now: Fact) -> Iterator[Finding]:
    name = f"the fact `{now.name}`"
    if meaning([was.tool, was.args, was.for_each]) != meaning([now.tool, now.args, now.for_each]):
        yield Finding("unknown", f"{name} is read differently")
    for mark in MARKS:
        if (was_marked := getattr(was, mark)) != getattr(now, mark):
            yield Finding(if_so(was_marked), f"{name} is {'no longer' if was_marked else 'now'} {mark}")
    way = by_length(was.fresh, now.fresh, "wider", "narrower")
    yield from changed(f"the age in seconds at which {name} is stale", was.fresh, now.fresh, way)
    for check in ("as_of", "agrees"):
        sources = (expr and expr.source for expr in (getattr(was, check), getattr(now, check)))
        yield from _safeguard(f"`{check}` of {name}", *sources)


def _safeguard(what: str, was: str | None, now: str | None) -> Iterator[Finding]:
    was, now = (source and canonical(source) for source in (was, now))
    return changed(what, was, now, "unknown" if was and now else if_so(now is None))


def _tool(was: ToolSpec, now: ToolSpec) -> Iterator[Finding]:
    name = f"the tool `{now.name}`"
    yield from changed(f"the kind of {name}", was.kind, now.kind, "wider" if now.kind == "read" else "unknown")
    if meaning(was.parameters) != meaning(now.parameters):
        yield Finding("unknown", f"{name} has another schema for its arguments")
    if meaning([was.description, was.returns]) != meaning([now.description, now.returns]):
        yield Finding("unknown", f"{name} has another description, or another schema for its result")
    if was.irreversible != now.irreversible:
        undone = "can no longer be undone" if now.irreversible else "can now be undone"
        yield Finding("wider" if now.irreversible else "unknown", f"{name} {undone}")
    for what, before, after in ((name, was.recovery, now.recovery), (f"the undo of {name}", was.undo, now.undo)):
        if before and after and before != after:
            way: Way = "wider" if after.idempotent > before.idempotent else "unknown"
            yield Finding(way, f"{what} declares something else of its `timeout`, `idempotent`, `lookup` or `settle`")
    yield from _safeguard(f"`resource` of {name}", was.resource, now.resource)
    before_changes, after_changes = (each.changes and sorted(each.changes) for each in (was, now))
    if before_changes != after_changes:
        yield Finding("unknown", f"{name} declares other `changes`, which decide when a precondition is spent")
    if set(was.sensitive) != set(now.sensitive):
        yield Finding(if_so(not set(was.sensitive) <= set(now.sensitive)), f"{name} has other sensitive arguments")
    predicted, predicts = ({fact: canonical(it) for fact, it in each.predicts.items()} for each in (was, now))
    if predicted != predicts:
        yield Finding("unknown", f"{name} declares other `predicts`")
    for field in sorted(ToolSpec.model_fields.keys() - TOLD_APART):
        if meaning(getattr(was, field)) != meaning(getattr(now, field)):
            yield Finding("unknown", f"`{field}` of {name} has changed")
