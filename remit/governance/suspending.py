"""The kill switch, as a person uses it."""

import time

from remit.errors import InvalidProject, NotAllowed, NotFound, Unreachable, UsageError
from remit.language.mistakes import suggest
from remit.ledger import contracts, record, suspensions
from remit.ledger.suspensions import EVERYTHING, Suspension
from remit.model import events
from remit.model.progress import Actor
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import check_name, check_text
from remit.runtime.core.published import known_spec, spec_name


def scope_of(spec: str | None, tool: str | None, everything: bool) -> str:
    if [spec is not None, tool is not None, everything].count(True) != 1:
        raise UsageError("name exactly one of a spec, a tool or everything", help="give SPEC, --tool NAME or --all")
    if tool is not None and not tool.isprintable():
        raise NotFound(f"there is no tool {tool[:200]!r}")
    return EVERYTHING if everything else f"tool {tool}" if spec is None else f"spec {spec_name(spec)}"


def suspend(deps: Dependencies, scope: str, actor: Actor, reason: str = "") -> Suspension:
    """Suspending what is suspended is recorded, and leaves the first suspension in force."""
    check_name(actor.name)
    check_text(reason)
    kind, _, name = scope.partition(" ")
    if kind == "spec":
        known_spec(deps, name)
    elif kind == "tool":
        _check_tool(deps, name)
    with deps.ledger.writing() as db:
        suspension = Suspension(scope=scope, by=actor.name, reason=reason, at=time.time())
        suspensions.add_new(db, suspension)
        record.append_to_project(db, deps.ledger.signer, events.Suspended(**dict(suspension), person=actor))
        return suspensions.get(db, scope) or suspension


def resume(deps: Dependencies, scope: str, actor: Actor, reason: str = "") -> list[Suspension]:
    """Returns the suspensions that remain. No approval given until now can be used under this scope."""
    check_name(actor.name)
    check_text(reason)
    with deps.ledger.writing() as db:
        lifted = suspensions.lift(db, scope, time.time())
        remaining = suspensions.in_force(db)
        if not lifted:
            help = "; ".join(map(str, remaining)) or "nothing is"
            raise NotAllowed(f"{scope} is not suspended{' by itself' if remaining else ''}", help=help)
        record.append_to_project(db, deps.ledger.signer, events.Resumed(scope=scope, person=actor, reason=reason))
        return remaining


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
