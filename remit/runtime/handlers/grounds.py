"""Reading the facts that a decision rests on. For an effect they are leased first."""

from collections.abc import Sequence
from dataclasses import dataclass

from remit.expressions import Failure, evaluate
from remit.gate import arguments_from, in_play
from remit.ledger.leases import Mode
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.decisions import Call
from remit.model.progress import Action
from remit.model.steps import ForEach, Parallel, Work
from remit.model.tools import ToolSpec
from remit.runtime.core.attempt import Sight, Tick, expressions_of
from remit.runtime.handlers.leasing import lease_or_wait, shown, wanted_by
from remit.runtime.lifecycle import conditions, staleness
from remit.runtime.lifecycle.holds import operation_id

MOST_READINGS = 3


@dataclass(frozen=True)
class Grounds:
    sights: list[Sight]  # of the run, and then each ancestor
    resource: str | None = None
    unleased: str | None = None  # why an effect's leases can't be named


def read_grounds(
    tick: Tick, action: Action, tool: ToolSpec | None, args: JsonObject | None, also: Sequence[Expr]
) -> Grounds | None:
    """None while another run holds a lease, in which case the next move is already chosen."""
    assert isinstance(action.proposal, Call)
    contract, progress, lines = tick.contract, tick.progress, [None, *tick.ancestors]
    reaches = [list(in_play(line[1] if line else contract, action.proposal.tool)) for line in lines]

    def read() -> list[Sight]:
        return [tick.look(reach, args=args, through=line) for line, reach in zip(lines, reaches, strict=True)]

    if tool is None or args is None or tool.kind != "effect":
        return Grounds(read())
    held = [
        *conditions.unspent(contract, progress).values(),
        *contract.invariants,
        staleness.step_guard(contract, progress),
    ]
    reaches[0] += [*expressions_of(held), *_from_facts(tick, action).values(), *also]
    leased = [reaches[0]]
    for reach, (parent, above) in zip(reaches[1:], tick.ancestors, strict=True):
        reach += expressions_of(above.invariants)
        premises = expressions_of(staleness.premises(above, parent.progress))
        # Children that run side by side would only queue behind each other for these.
        fans_out = any(isinstance(step, ForEach | Parallel) for step in above.steps[parent.progress.position :][:1])
        leased.append([*reach, *([] if fans_out else premises)])
        reach += premises
    named = evaluate(tool.resource, {"args": args}) if tool.resource else None
    if isinstance(named, Failure):
        return Grounds(read(), unleased=f"its resource can't be named: {named.reason}")
    resource = None if named is None else str(named)

    def needed_for(sights: list[Sight]) -> dict[str, Mode]:
        return wanted_by(tool, args, resource, list(zip(sights, leased, strict=True)), tick.services.project)

    # Where a fact's arguments come from another fact, only a reading shows what to lease, and then it is read again.
    wanted = needed_for([tick.look([], through=line) for line in lines])
    for _ in range(MOST_READINGS):
        if wanted and not _take(tick, action, wanted):
            return None
        sights = read()
        needed = needed_for(sights)
        more = {name: mode for name, mode in needed.items() if wanted.get(name) not in (mode, "exclusive")}
        wanted |= more
        if set(more.values()) <= {"write"}:  # which no reading depends on
            return Grounds(sights, resource) if not more or _take(tick, action, wanted) else None
    reason = f"`{shown(min(more))}` is read with other arguments each time; give `{tool.name}` a `resource`"
    return Grounds(sights, unleased=reason)


def refilled(tick: Tick, action: Action, tool: ToolSpec, sight: Sight) -> Call | Failure:
    """A step's call, with the arguments that it takes from facts as those facts are now."""
    call, template = action.proposal, _from_facts(tick, action)
    assert isinstance(call, Call)
    now = arguments_from(template, tool, sight.scope)
    failure = next((value for value in now.values() if isinstance(value, Failure)), None)
    return failure or (call.model_copy(update={"args": call.args | now}) if now else call)


def _from_facts(tick: Tick, action: Action) -> dict[str, Expr]:
    progress = tick.progress
    if action.turn is not None or action.closing or action.edited_by or progress.in_doubt:
        return {}
    step = tick.contract.steps[progress.position]
    assert isinstance(step, Work) and step.calls
    return {name: expr for name, expr in step.calls[progress.call].args.items() if expr.facts}


def _take(tick: Tick, action: Action, wanted: dict[str, Mode]) -> bool:
    with tick.edit() as edit:
        move = lease_or_wait(edit, operation_id(tick.services, tick.run.id, action.serial), wanted, tick.move)
        if move is not None:
            edit.then(move)
    return move is None
