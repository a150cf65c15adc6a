"""How two versions' front matter, budgets, inputs, facts and tools compare. These need no solver."""

from collections.abc import Iterator
from datetime import date
from math import inf

from remit.expressions import canonical
from remit.model.base import Json
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract, Input, InputType
from remit.model.tools import ToolSpec
from remit.proofs.difference import Finding, Way
from remit.proofs.wording import listed

BUDGETS = {
    "proposals": "the budget of proposals",
    "tokens": "the budget of tokens",
    "dollars": "the budget of dollars of model spend",
    "seconds": "the time to finish, in seconds,",
    "idle_proposals": "the number of proposals without progress",
    "approval_seconds": "the life of an approval, in seconds,",
    "question_seconds": "the life of a question, in seconds,",
    "escalation_seconds": "the life of an escalation, in seconds,",
}
NOTES = ("title", "description", "examples")
NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
DATA = ("default", "const", "enum")


def findings(old: Contract, new: Contract) -> Iterator[Finding]:
    yield from _front_matter(old, new)
    yield from _budgets(old, new)
    declared = {each.name: each for each in old.inputs}
    for each in new.inputs:
        yield from _input(declared[each.name], each) if each.name in declared else ()
    for name in sorted(old.facts.keys() & new.facts.keys()):
        yield from _fact(old.facts[name], new.facts[name])
    for name in sorted(old.tools.keys() & new.tools.keys()):
        yield from _tool(old.tools[name], new.tools[name])
    for name in sorted(old.facts.keys() - new.facts.keys()):
        yield Finding("note", f"the fact `{name}` is no longer read")


def _if_so(is_wider: bool) -> Way:
    return "wider" if is_wider else "narrower"


def _changed(what: str, was: object, now: object, way: Way) -> Iterator[Finding]:
    """`way` counts only if they differ."""
    if was != now:
        yield Finding(way, f"{what} was {_shown(was)} and is {_shown(now)}")


def _shown(value: object) -> str:
    return f"{value:,.15g}" if isinstance(value, int | float) else "not set" if value is None else f"`{value}`"


def _front_matter(old: Contract, new: Contract) -> Iterator[Finding]:
    if set(old.started_by) != set(new.started_by):
        opened = bool(old.started_by) and not (new.started_by and set(new.started_by) <= set(old.started_by))
        was, now = (listed(each.started_by or ["anyone"]) for each in (old, new))
        yield Finding(_if_so(opened), f"it could be started by {was}, and now can by {now}")
    later = (new.expires or date.max) > (old.expires or date.max)
    yield from _changed("`expires`", old.expires, new.expires, _if_so(later))
    fewer = new.review_share < old.review_share
    yield from _changed("the share of runs that are reviewed", old.review_share, new.review_share, _if_so(fewer))
    if old.schedule != new.schedule:
        way = "unknown" if old.schedule and new.schedule else _if_so(new.schedule is not None)
        yield Finding(way, "its schedule has changed" if new.schedule else "it no longer has a schedule")
    for name in ("owner", "executor", "timezone", "language", "risk"):
        way = "note" if name == "risk" else "unknown"
        yield from _changed(f"`{name}`", getattr(old, name), getattr(new, name), way)


def _budgets(old: Contract, new: Contract) -> Iterator[Finding]:
    was, now = old.budgets, new.budgets
    for name, words in BUDGETS.items():
        before, after = getattr(was, name), getattr(now, name)
        yield from _changed(words, before, after, _if_so(after > before))
        # Only a stated budget binds children, or stands beside `Finish by`.
        if name in was.stated and name not in now.stated and (new.callees or (name == "seconds" and now.finish_by)):
            yield Finding("wider", f"{words} is no longer stated")
    if _meaning(was.finish_by) != _meaning(now.finish_by):
        way: Way = "narrower" if was.finish_by is None and "seconds" in now.stated else "unknown"
        before, after = (_shown(each.finish_by and each.finish_by.source) for each in (was, now))
        yield Finding(way if now.finish_by else "wider", f"`Finish by` was {before} and is {after}")


def _input(was: Input, now: Input) -> Iterator[Finding]:
    name = f"the input `{now.name}`"
    if not _accepts(was.type, now.type):
        yield Finding(
            "wider" if _accepts(now.type, was.type) or was.type.choices else "unknown", f"{name} takes new values"
        )
    elif not _accepts(now.type, was.type):
        yield Finding("narrower", f"{name} takes fewer values")
    if (was.presence, was.default) != (now.presence, now.default):
        way: Way = "narrower" if now.presence == "required" else "wider" if was.presence == "required" else "unknown"
        yield Finding(way, f"what happens when {name} is left out has changed")


def _accepts(kind: InputType, other: InputType) -> bool:
    """Whether every value of `other` is one of `kind`."""
    if kind.item and other.item:
        return _accepts(kind.item, other.item)
    if kind.kind == other.kind:
        return set(other.choices) <= set(kind.choices)
    return (kind.kind, other.kind) in (("text", "choice"), ("number", "integer"))


def _fact(was: Fact, now: Fact) -> Iterator[Finding]:
    name = f"the fact `{now.name}`"
    if _source(was) != _source(now):
        yield Finding("note", f"{name} is read differently")
    for mark in ("private", "sensitive"):
        if (was_marked := getattr(was, mark)) != getattr(now, mark):
            yield Finding(_if_so(was_marked), f"{name} is {'no longer' if was_marked else 'now'} {mark}")
    before, after = (inf if each.fresh is None else each.fresh for each in (was, now))
    yield from _changed(f"the age in seconds at which {name} is stale", was.fresh, now.fresh, _if_so(after > before))
    for check in ("as_of", "agrees"):
        yield from _safeguard(f"`{check}` of {name}", _meaning(getattr(was, check)), _meaning(getattr(now, check)))


def _source(fact: Fact) -> object:
    each = fact.for_each and (fact.for_each.name, _meaning(fact.for_each.of))
    return fact.tool, each, {name: _meaning(expr) for name, expr in fact.args.items()}


def _meaning(expr: Expr | None) -> str | None:
    return None if expr is None else canonical(expr.source) + (f" with {expr.bound}" if expr.bound else "")


def _safeguard(what: str, was: str | None, now: str | None) -> Iterator[Finding]:
    return _changed(what, was, now, "unknown" if was and now else _if_so(now is None))


def _tool(was: ToolSpec, now: ToolSpec) -> Iterator[Finding]:
    name = f"the tool `{now.name}`"
    yield from _changed(f"the kind of {name}", was.kind, now.kind, "wider" if now.kind == "read" else "unknown")
    if _enforced(was.parameters) != _enforced(now.parameters):
        yield Finding("unknown", f"{name} takes different arguments")
    if was.irreversible != now.irreversible:
        undone = "can no longer be undone" if now.irreversible else "can now be undone"
        yield Finding("wider" if now.irreversible else "unknown", f"{name} {undone}")
    for what, before, after in ((name, was.recovery, now.recovery), (f"the undo of {name}", was.undo, now.undo)):
        if before and after and before != after:
            only_timeout = before.model_copy(update={"timeout": after.timeout}) == after
            way: Way = "wider" if after.idempotent > before.idempotent else "note" if only_timeout else "unknown"
            yield Finding(way, f"{what} declares something else of its `timeout`, `idempotent`, `lookup` or `settle`")
    yield from _safeguard(f"`resource` of {name}", *(each.resource and canonical(each.resource) for each in (was, now)))
    before_changes, after_changes = (each.changes and sorted(each.changes) for each in (was, now))
    if before_changes != after_changes:
        yield Finding("unknown", f"{name} declares other `changes`, which decide when a precondition is spent")
    if set(was.sensitive) != set(now.sensitive):
        yield Finding(_if_so(not set(was.sensitive) <= set(now.sensitive)), f"{name} has other sensitive arguments")
    if any(getattr(was, part) != getattr(now, part) for part in ("description", "returns", "predicts")):
        yield Finding("note", f"the description, result or `predicts` of {name} has changed")


def _enforced(schema: Json) -> Json:
    """Without the parts that are only for reading."""
    if isinstance(schema, list):
        return [_enforced(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: part if key in DATA else _enforced(part) for key, part in schema.items() if key not in NOTES}
    for key in NAMED_SCHEMAS:
        if isinstance(schema.get(key), dict):
            kept[key] = {name: _enforced(part) for name, part in schema[key].items()}
    return kept | {key: sorted(map(repr, kept[key])) for key in ("required", "enum") if isinstance(kept.get(key), list)}
