"""Which changes to a tool an open run can bear. Sending, reading facts and `check --open-runs` all ask here."""

from collections.abc import Iterable, Mapping
from typing import Literal

from remit.expressions import canonical
from remit.gate import InvalidArguments, with_defaults
from remit.gate.changed_schemas import in_zone_of, misreading, without_parameters
from remit.language.threats import threat_to
from remit.model.base import JsonObject
from remit.model.conditions import Fact
from remit.model.contract import Contract
from remit.model.tools import Recovery, ToolSpec
from remit.tools import Toolbox

Use = Literal["call", "lookup", "undo", "fact"]


def is_unchanged(tool: ToolSpec, pinned: ToolSpec) -> bool:
    return vars(tool) == vars(pinned)


def why_unfit(tools: Toolbox, pinned: ToolSpec, use: Use, args: JsonObject | None = None) -> str | None:
    """Why the loaded tool can't stand in for the pinned one. Without `args`, only its declarations are looked at."""
    tool = tools.get(pinned.name)
    if tool is None:
        return "it is gone"
    reason = _broken_promise(tool.spec, pinned, use)
    return reason or (None if args is None else why_misread(tool.spec, pinned, use, args))


def why_misread(tool: ToolSpec, pinned: ToolSpec, use: Use, args: JsonObject) -> str | None:
    """An undo or a lookup is given the old defaults, and no rule judges those of a fact's read."""
    if use in ("undo", "lookup"):
        return misreading(_for(use, tool, pinned), pinned, with_defaults(pinned, args), defaults=False)
    return misreading(tool, pinned, args, defaults=use == "call")


def why_converted_anew(tools: Toolbox, pinned: ToolSpec, args: JsonObject) -> str | None:
    """For arguments that were converted when they were judged, perhaps by other code than is loaded now."""
    tool = tools.get(pinned.name)
    if tool is None or not (tool.spec.converts or tool.spec.parameters != pinned.parameters):
        return None
    try:
        is_same = with_defaults(pinned, tools.convert(pinned, args)) == with_defaults(pinned, args)
    except InvalidArguments as error:
        return str(error)
    return None if is_same else "it would convert the arguments that were judged into others"


def why_unguarded(tool: ToolSpec, pinned: ToolSpec, line: Iterable[Contract], facts: Mapping[str, Fact]) -> str | None:
    """An invariant of the run, or of one above it, that the tool could now break for good and unforeseen."""
    for contract in line if pinned.irreversible and tool.changes != pinned.changes else ():
        for invariant in contract.invariants:
            was, now = (set(threat_to(invariant, contract, one, facts).unpredicted) for one in (pinned, tool))
            if now - was:
                return f"it may now change `{min(now - was)}`, which an invariant of `{contract.name}` reads"
    return None


def with_new_defaults(tool: ToolSpec, pinned: ToolSpec, args: JsonObject, use: Use = "call") -> JsonObject:
    """The tool's undo, lookup and `resource` may read a parameter that is newer than the call."""
    if tool.parameters == pinned.parameters:
        return args
    return with_defaults(in_zone_of(_for(use, tool, pinned), pinned), args)


def as_leased(tools: Toolbox, pinned: ToolSpec, args: JsonObject) -> tuple[ToolSpec, JsonObject]:
    """Runs of any version keep out of each other's way only if they all lease what the tool declares now."""
    tool = tools.get(pinned.name)
    if tool is None or is_unchanged(now := tool.spec, pinned):
        return pinned, args
    changes = None if now.changes is None or pinned.changes is None else tuple({*now.changes, *pinned.changes})
    leased = pinned.model_copy(update={"changes": changes, "resource": now.resource or pinned.resource})
    return leased, with_new_defaults(now, pinned, args)


def common_recovery(was: Recovery, now: Recovery | None) -> Recovery:
    """An attempt may have been made by either, so Remit relies only on what both declare."""
    now = now or Recovery()
    return Recovery(
        timeout=was.timeout,
        idempotent=was.idempotent and now.idempotent,
        lookup=was.lookup and now.lookup,
        settle=None if was.settle is None or now.settle is None else max(was.settle, now.settle),
    )


def _broken_promise(tool: ToolSpec, pinned: ToolSpec, use: Use) -> str | None:
    """What the gate, or a person who approved the call, relied on."""
    if tool.kind != pinned.kind:
        return "it is now a read" if tool.kind == "read" else "it is now an effect"
    if use in ("call", "undo") and pinned.undo and not tool.undo:
        return "it has lost its undo"
    for fact, source in pinned.predicts.items() if use == "call" else ():
        if fact not in tool.predicts or canonical(tool.predicts[fact]) != canonical(source):
            return f"what it predicts of `{fact}` has changed"
    return None


def _for(use: Use, tool: ToolSpec, pinned: ToolSpec) -> ToolSpec:
    """An undo is still tried when its effect has gained a required parameter: one that needs it fails, to a person.

    A lookup is not, since one that looked in the wrong place would have the effect sent again.
    """
    if use != "undo":
        return tool
    known = pinned.parameters.get("properties", {})
    return without_parameters(tool, [name for name in tool.parameters.get("required", ()) if name not in known])
