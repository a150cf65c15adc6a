"""The kill switch, as a person uses it."""

import time
from typing import NamedTuple

from remit.errors import InvalidProject, NotAllowed, NotFound, Unreachable, UsageError
from remit.language.mistakes import suggest
from remit.ledger import contracts, record, runs, suspensions, wakeups
from remit.ledger.suspensions import EVERYTHING, Suspension
from remit.model import events
from remit.model.people import check_text
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.published import known_spec, spec_name
from remit.service.caller import Caller
from remit.service.specs import check_owner


class SuspensionView(Suspension):
    """Its `scope` is `spec NAME`, `tool NAME` or `everything`."""


def scope_of(spec: str | None, tool: str | None, everything: bool) -> str:
    if [spec is not None, tool is not None, everything].count(True) != 1:
        raise UsageError("name exactly one of a spec, a tool or everything", help="give SPEC, --tool NAME or --all")
    if tool is not None and not tool.isprintable():
        raise NotFound(f"there is no tool {tool[:200]!r}")
    return EVERYTHING if everything else f"tool {tool}" if spec is None else f"spec {spec_name(spec)}"


def suspend(caller: Caller, spec: str | None, tool: str | None, everything: bool, reason: str) -> SuspensionView:
    """Stopping is easier than starting again: any role that the spec names may.

    Suspending what is suspended is recorded, and leaves the first suspension in force.
    """
    if not caller.operator and not (spec and caller.is_named_by(caller.family(spec)[0])):
        raise NotAllowed("only an operator, or someone in a role that the spec names, may suspend it")
    deps, actor, scope = caller.deps, caller.actor, scope_of(spec, tool, everything)
    check_text(reason)
    if spec is not None:
        known_spec(deps, spec_name(spec))
    elif tool is not None:
        _check_tool(deps, tool)
    with deps.ledger.writing() as db:
        suspension = Suspension(scope=scope, by=actor.name, reason=reason, at=time.time())
        suspensions.add_new(db, suspension)
        record.append_to_project(db, deps.ledger.signer, events.Suspended(**dict(suspension), person=actor))
        return SuspensionView(**dict(suspensions.get(db, scope) or suspension))


def resume(caller: Caller, spec: str | None, tool: str | None, everything: bool, reason: str) -> list[SuspensionView]:
    """Returns the suspensions that remain. No approval given until now can be used under this scope."""
    check_owner(caller, spec)
    deps, actor, scope = caller.deps, caller.actor, scope_of(spec, tool, everything)
    check_text(reason)
    with deps.ledger.writing() as db:
        if lifted := suspensions.lift(db, scope, time.time()):
            record.append_to_project(db, deps.ledger.signer, events.Resumed(scope=scope, person=actor, reason=reason))
            wakeups.add(db, *runs.awaiting_resume(db))
    remaining = in_force(caller)
    if not lifted:
        help = "; ".join(map(str, remaining)) or "nothing is"
        raise NotAllowed(f"{scope} is not suspended{' by itself' if remaining else ''}", help=help)
    return remaining


def in_force(caller: Caller) -> list[SuspensionView]:
    with caller.reading() as db:
        found = suspensions.in_force(db)
    return [SuspensionView(**dict(one)) for one in found if _is_visible(caller, one.scope)]


class Switched(NamedTuple):
    scope: str
    is_resume: bool
    by: str
    reason: str
    at: float


def history(caller: Caller) -> list[Switched]:
    """Each suspension and resume, newest first. One that came on top of another is only here."""
    with caller.reading() as db:
        entries = record.entries(db, record.PROJECT, kinds=[events.Suspended.KIND, events.Resumed.KIND])
    found = []
    for entry in reversed(entries):
        event = entry.event()
        if isinstance(event, events.Suspended):
            found.append(Switched(event.scope, False, event.by, event.reason, event.at))
        elif isinstance(event, events.Resumed):
            found.append(Switched(event.scope, True, event.person.name, event.reason, entry.at))
    visible = {scope for scope in {one.scope for one in found} if _is_visible(caller, scope)}
    return [one for one in found if one.scope in visible]


def _is_visible(caller: Caller, scope: str) -> bool:
    kind, _, name = scope.partition(" ")
    try:
        return caller.operator or bool(caller.family(name) if kind == "spec" else caller.roles)
    except (NotFound, InvalidProject):
        return False


def _check_tool(deps: Dependencies, name: str) -> None:
    """A misspelt name would stop nothing. But the switch must work when the tools themselves are what is broken."""
    with deps.ledger.reading() as db:
        newest = contracts.newest(db, 200)
    tools: dict[str, str] = {name: tool.kind for contract in newest for name, tool in contract.tools.items()}
    if name not in tools:
        try:
            deps.project.vocabulary  # noqa: B018  # raises if remit.yaml is broken
            tools |= dict.fromkeys(deps.tools.specs, "read") | dict.fromkeys(deps.tools.effects, "effect")
        except (InvalidProject, Unreachable):
            return
    if name not in tools:
        raise NotFound(f"there is no tool `{name}`", help=suggest(name, tools, "`remit explain SPEC` lists a spec's"))
    if tools[name] == "read":
        raise UsageError(f"`{name}` only reads, and a suspension stops effects", help="suspend the spec instead")
