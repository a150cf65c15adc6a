"""Recording an observed agent's calls, each with what the gate would have said. Nothing is leased, and nobody asked."""

from remit.gate import REVISION, in_play, with_defaults
from remit.ledger import meters, operations, turns
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import JsonObject
from remit.model.calls import MOST_WAITS, Backoff
from remit.model.conditions import Expr
from remit.model.decisions import Call
from remit.model.moves import Receipt
from remit.model.people import Actor
from remit.model.turns import Feedback
from remit.runtime.core import organisation
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import arguments_of, reached
from remit.runtime.core.transaction import RunTransaction, transaction
from remit.runtime.core.usage import Usage, hold_meters
from remit.runtime.handlers.dispatch import commit_intent
from remit.runtime.handlers.enter import preconditions_ended
from remit.runtime.handlers.gate import decided, shown_name
from remit.runtime.handlers.obstacles import obstacle_to
from remit.runtime.lifecycle import conditions, moves
from remit.runtime.lifecycle.aside import UNKNOWN
from remit.runtime.lifecycle.outcomes import apply_receipt, end_attempt, told_of
from remit.runtime.lifecycle.reservations import operation_id
from remit.runtime.lifecycle.staleness import changes_of


def is_observed(tx: RunTransaction, operation: Operation) -> bool:
    return operation.kind != "undo" and tx.run.executor.observes(tx.contract.tool(operation.tool))


def observe(
    deps: Dependencies, run: Run, actor: Actor, proposed: Call, key: str, sender: str, missed: int
) -> Operation:
    """Commits its intent, whatever is decided, and even if the run has ended."""
    attempt = _reader(deps, run)
    tool = attempt.contract.tools.get(proposed.tool)
    call, args, notes = deps.tools.prepare(tool, proposed)
    snapshots = _grounds(attempt, call.tool, with_defaults(tool, args) if tool and args is not None else None)
    with transaction(deps, run.id) as tx:
        progress = tx.progress
        number, serial = turns.enqueue(tx.db, run.id, [proposed], key), progress.turns.next_serial()
        turns.tell(tx.db, run.id, number, UNKNOWN)  # so that it is never taken from the queue
        progress.people.involve(actor.name)
        progress.aside.note_activity(tx.now)
        if missed:
            tx.record(events.CallsMissed(calls=missed))
        tx.record(events.Proposed(serial=serial, by=run.executor, proposal=proposed))
        usages = [Usage(one.run, one.contract, call.tool, args) for one in snapshots if args is not None]
        amounts = hold_meters(tx.db, tool, args, usages) if tool and args is not None else {}
        ruled, grounds = decided(tx, call, snapshots, usages, notes)
        obstacle = _obstacle(tx, call.tool, args, snapshots) if not ruled.forbidden else None
        operation = Operation(
            id=operation_id(deps, run.id, serial),
            run_id=run.id,
            root_id=run.root_id,
            serial=serial,
            turn=number,
            step=0,
            edition=tx.run.edition,
            kind=tool.kind if tool else "effect",
            tool=shown_name(ruled.tool),
            args=ruled.args,
            created_at=tx.now,
            decision="deny" if obstacle else ruled.decision,
            because=(obstacle,) if obstacle else ruled.because,
            charged=bool(amounts),
        )
        operations.add(tx.db, operation)
        meters.charge(tx.db, operation.id, amounts, tx.now)
        said = {"gate": ruled, "grounds": grounds, "obstacle": obstacle, "decision": operation.decision}
        tx.record(events.Decided(operation=operation.id, call=call, revision=REVISION, votes=(), observed=True, **said))
        commit_intent(tx, operation, sender)
        if operation.kind == "effect":
            unspent = conditions.unspent(tx.contract, progress).items()
            progress.checks.rely_on(at for at, one in unspent if snapshots[0].scope.holds(one) is True)
    return operation


def take_receipt(tx: RunTransaction, receipt: Receipt) -> None:
    end_attempt(tx, receipt)
    operation = apply_receipt(tx, receipt, source="tool")
    assert operation.turn is not None
    if operation.outcome == "committed":
        turns.tell(tx.db, tx.run.id, operation.turn, told_of(operation))
        if operation.kind == "effect":
            tx.progress.goals.void_judgements()
            tx.progress.idling.forget_warning()
    elif operation.outcome == "refused":
        turns.tell(tx.db, tx.run.id, operation.turn, Feedback(status="failed", message=operation.error or ""))


def check_preconditions(deps: Dependencies, run: Run, operation: Operation) -> None:
    """One that this effect was meant to end stands in the way of no later call."""
    if operation.kind != "effect" or not run.progress.checks.held or run.ended:
        return
    attempt = _reader(deps, run)
    preconditions = attempt.contract.preconditions
    snapshot = attempt.read_facts(expressions_of(preconditions[at] for at in run.progress.checks.held), insist=False)
    ended, spent = preconditions_ended(attempt, snapshot, changes_of(attempt.contract.tool(operation.tool)))
    with transaction(deps, run.id) as tx:
        tx.record(events.EffectChecked(facts=snapshot.facts, spent=[preconditions[at].text for at in spent]))
        tx.progress.checks.note_check(ended, spent, passed=False, undecided=False)


def _reader(deps: Dependencies, run: Run) -> MoveAttempt:
    """It reads each fact once, and waits for none."""
    progress = run.progress.model_copy(update={"backoff": Backoff(throttles=MOST_WAITS)})
    return MoveAttempt(deps, run.model_copy(update={"move": moves.gate(None), "progress": progress}))


def _grounds(attempt: MoveAttempt, tool: str, args: JsonObject | None) -> list[FactSnapshot]:
    contract, deps = attempt.contract, attempt.deps
    held = expressions_of([*conditions.unspent(contract, attempt.progress).values(), *contract.invariants])
    kept = [Expr(source=name, facts=(name,)) for name in contract.facts if _can_read(attempt, name, args)]
    own = attempt.read_facts([*in_play(contract, tool), *held, *kept], args=args, insist=False)
    above = organisation.above(deps.project, deps.ledger, [(attempt.run, contract)])
    return [own, *(attempt.read_facts(in_play(one[1], tool), args=args, through=one, insist=False) for one in above)]


def _can_read(attempt: MoveAttempt, name: str, args: JsonObject | None) -> bool:
    """Whether it is no secret, and the call has each argument that it is read with."""
    behind = reached(attempt.contract, [Expr(source=name, facts=(name,))])
    return not any(fact.private for fact in behind) and arguments_of(behind) <= (args or {}).keys()


def _obstacle(tx: RunTransaction, name: str, args: JsonObject | None, snapshots: list[FactSnapshot]) -> str | None:
    if tx.run.handoff is not None:
        return f"the run has ended: {tx.run.handoff.reason}"
    if failure := tx.progress.failures.ending or tx.progress.failures.asked_about:
        return f"the run has stopped: {failure.reason}"
    own = snapshots[0]
    facts = {name: seen for name, seen in own.facts.items() if name not in own.contract.extra_facts}
    bound = [FactSnapshot(own.run, own.contract, facts, own.context), *snapshots[1:]]
    found = None if args is None else obstacle_to(tx, tx.contract.tools[name], args, bound, None, None)
    return found.reason if found else None
