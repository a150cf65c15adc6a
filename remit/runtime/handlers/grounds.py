"""Reading the facts that a decision rests on. For an effect they are leased first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from remit.expressions import Failure, evaluate
from remit.gate import arguments_from, in_play
from remit.ledger import operations
from remit.ledger.leases import Mode
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.calls import PendingProposal
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.decisions import Call
from remit.model.steps import ForEach, Parallel, Work
from remit.model.tools import ToolSpec
from remit.runtime.core import organisation
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.changed_tools import as_leased
from remit.runtime.core.facts import reached
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.leasing import lease_or_wait, shown, wanted_by
from remit.runtime.lifecycle import conditions, staleness
from remit.runtime.lifecycle.reservations import operation_id

MOST_READINGS = 3


@dataclass(frozen=True)
class Grounds:
    snapshots: list[FactSnapshot]  # of the run, each ancestor, and then the organisation's rules
    resource: str | None = None
    unleased: str | None = None  # why an effect's leases can't be named
    to_lease: Mapping[str, Mode] = field(default_factory=dict)  # no reading rests on these, so the ruling takes them


def read_grounds(
    attempt: MoveAttempt, pending: PendingProposal, tool: ToolSpec | None, args: JsonObject | None, also: Sequence[Expr]
) -> Grounds | None:
    """None while another run holds a lease, in which case the next move is already chosen."""
    assert isinstance(pending.proposal, Call)
    contract, progress, deps = attempt.contract, attempt.progress, attempt.deps
    rules = organisation.above(deps.project, deps.ledger, [(attempt.run, contract), *attempt.ancestors])
    lines = [None, *attempt.ancestors, *rules]
    reaches = [_reach(*line or (attempt.run, contract), pending.proposal.tool) for line in lines]

    def read() -> list[FactSnapshot]:
        return [attempt.read_facts(reach, args=args, through=line) for line, reach in zip(lines, reaches, strict=True)]

    if tool is None or args is None or tool.kind != "effect":
        return Grounds(read())
    held = [
        *conditions.unspent(contract, progress).values(),
        *contract.invariants,
        *staleness.step_guards(contract, progress),
    ]
    reaches[0] += [*expressions_of(held), *_from_facts(attempt, pending).values(), *also]
    leased = [reaches[0]]
    for reach, (parent, above) in zip(reaches[1:], attempt.ancestors, strict=False):
        reach += expressions_of(above.invariants)
        premises = expressions_of(staleness.premises(above, parent.progress))
        leased.append([*reach, *(premises if premises and _has_to_lease(attempt, parent, above) else [])])
        reach += premises
    leased += reaches[len(leased) :]
    tool, leased_args = as_leased(deps.tools, tool, args)
    named = evaluate(tool.resource, {"args": leased_args}, ZoneInfo(contract.timezone)) if tool.resource else None
    if isinstance(named, Failure):
        return Grounds(read(), unleased=f"its resource can't be named: {named.reason}")
    resource = None if named is None else str(named)

    def needed_for(snapshots: list[FactSnapshot]) -> dict[str, Mode]:
        return wanted_by(tool, leased_args, resource, list(zip(snapshots, leased, strict=True)), attempt.deps.project)

    # Where a fact's arguments come from another fact, only a reading shows what to lease, and then it is read again.
    wanted = needed_for([attempt.read_facts([], through=line) for line in lines])
    for _ in range(MOST_READINGS):
        is_taken = not set(wanted.values()) <= {"write"}
        if is_taken and not _take(attempt, pending, wanted):
            return None
        snapshots = read()
        needed = needed_for(snapshots) if any(map(_knows_more, snapshots)) else wanted
        more = {name: mode for name, mode in needed.items() if wanted.get(name) not in (mode, "exclusive")}
        wanted |= more
        if set(more.values()) <= {"write"}:
            return Grounds(snapshots, resource, to_lease=wanted if more or not is_taken else {})
    reason = f"`{shown(min(more))}` is read with other arguments each time; give `{tool.name}` a `resource`"
    return Grounds(snapshots, unleased=reason)


def _knows_more(snapshot: FactSnapshot) -> bool:
    """Than one that was taken with no expressions."""
    return bool(snapshot.facts or snapshot.context.steps or snapshot.context.results or snapshot.context.history)


def _reach(run: Run, contract: Contract, tool: str) -> list[Expr]:
    """A record that began unsealed could never erase a marked fact. So later rules don't read one, and are in doubt."""
    expressions = list(in_play(contract, tool))
    if not contract.is_rules or run.head.seed:
        return expressions
    return [expr for expr in expressions if not any(fact.sensitive for fact in reached(contract, [expr]))]


def _has_to_lease(attempt: MoveAttempt, parent: Run, contract: Contract) -> bool:
    """What its step rests on. Children that run side by side queue for that only until one has made an effect."""
    place = parent.progress.place
    if not any(isinstance(step, ForEach | Parallel) for step in contract.steps[place.position :][:1]):
        return True
    with attempt.deps.ledger.glancing() as db:
        return not operations.has_effect_since(db, parent, place.step_began or 0)


def refilled(attempt: MoveAttempt, pending: PendingProposal, tool: ToolSpec, snapshot: FactSnapshot) -> Call | Failure:
    """A step's call, with the arguments that it takes from facts as those facts are now."""
    call, template = pending.proposal, _from_facts(attempt, pending)
    assert isinstance(call, Call)
    now = arguments_from(template, tool, snapshot.scope)
    failure = next((value for value in now.values() if isinstance(value, Failure)), None)
    return failure or (call.model_copy(update={"args": call.args | now}) if now else call)


def _from_facts(attempt: MoveAttempt, pending: PendingProposal) -> dict[str, Expr]:
    progress = attempt.progress
    if pending.turn is not None or pending.closing or pending.edited_by or progress.sending.in_doubt:
        return {}
    step = attempt.contract.steps[progress.place.position]
    assert isinstance(step, Work) and step.calls
    return {name: expr for name, expr in step.calls[progress.place.call].args.items() if expr.facts}


def _take(attempt: MoveAttempt, pending: PendingProposal, wanted: Mapping[str, Mode]) -> bool:
    with attempt.transaction() as tx:
        return take_leases(attempt, tx, pending, wanted)


def take_leases(attempt: MoveAttempt, tx: RunTransaction, pending: PendingProposal, wanted: Mapping[str, Mode]) -> bool:
    """False while another run holds one, in which case the next move is already chosen."""
    move = lease_or_wait(tx, operation_id(tx.deps, tx.run.id, pending.serial), wanted, attempt.move)
    if move is not None:
        tx.set_next_move(move)
    return move is None
