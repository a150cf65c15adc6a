"""What an effect leases, so that no two runs act on the same reading of a fact; and waiting for it."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from remit.expressions import Failure, Scope, references
from remit.gate import arguments_from, with_defaults
from remit.language.threats import changed_by
from remit.ledger import leases, requests, wakeups
from remit.ledger.leases import Mode
from remit.model.base import JsonObject, digest
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract
from remit.model.decisions import Call
from remit.model.failure import Response, RunFailure
from remit.model.moves import Move
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback
from remit.project import Project
from remit.runtime.core.attempt import FactSnapshot
from remit.runtime.core.facts import reached
from remit.runtime.core.transaction import RunTransaction, takes_calls_at_once
from remit.runtime.lifecycle import aside, moves
from remit.runtime.lifecycle.failures import apply_failure_policy

LONGEST_POLL = 5
MARK = " #"  # in a lease that Remit names, between what people are shown and the digest of its arguments


def wanted_by(
    tool: ToolSpec,
    args: JsonObject,
    resource: str | None,
    read: Sequence[tuple[FactSnapshot, Sequence[Expr]]],
    project: Project,
) -> dict[str, Mode]:
    """`read` has the run and all that binds it, with what the decision evaluates there and the facts that are known.

    A fact is leased as the read that it makes, so `paid` for one invoice is apart from `paid` for another.
    One whose arguments rest on a fact that is not known yet is left out.
    """
    wanted: dict[str, Mode] = {}

    def want(names: Iterable[str], mode: Mode) -> None:
        for name in names:
            wanted[name] = mode if wanted.get(name, mode) == mode else "exclusive"

    for depth, (snapshot, expressions) in enumerate(read):
        # With a `resource` the engineer has said what its decisions rest on. Only its writes concern other tools.
        decisive = {fact.name for fact in reached(snapshot.contract, expressions)} if resource is None else set()
        scope, altered = snapshot.scope.with_(args=args), changed_by(tool.changes, snapshot.contract, project.readings)
        for fact in snapshot.contract.facts.values():
            changed = fact.name in altered
            if fact.name in decisive:
                mode: Mode = "exclusive" if changed else "read"
            elif changed and (depth == 0 or snapshot.contract.is_rules) and fact.for_each is None:
                mode = "write"
            else:
                continue
            want(_reads(snapshot.contract.tools[fact.tool], fact, scope, project), mode)
        if depth and any("history" in expr.uses for rule in snapshot.contract.rules for expr in rule.when):
            # Runs side by side must each see the other's call in the history that they share.
            is_read = any("history" in expr.uses for expr in expressions)
            want([f"the history of {snapshot.run.tries[-1]}"], "exclusive" if is_read else "write")
    for fact, reader in _changed_for_others(tool, read[0][0].contract, project):
        want(_reads(reader, fact, read[0][0].scope, project), "write")
    guards_a_fact = "exclusive" in wanted.values()
    if takes_calls_at_once(run := read[0][0].run, contract := read[0][0].contract):
        # Where one of its effects may rest on another, they take turns.
        reads_history = any("history" in expr.uses for _, expressions in read for expr in expressions)
        is_bound = reads_history or contract.preconditions or contract.invariants or not contract.is_conversation
        want([f"the effects of {run.tries[-1]}"], "exclusive" if is_bound else "write")
        want([_name(f"the same call of {tool.name} in {run.tries[-1]}", args)], "exclusive")
    if resource is not None:
        wanted[resource] = "exclusive"
    elif guards_a_fact:
        wanted[_name(tool.name, args)] = "exclusive"  # another spec may guard this same call with another fact
    return wanted


def lease_or_wait(tx: RunTransaction, operation: str, wanted: Mapping[str, Mode], retry: Move) -> Move | None:
    """None once the operation holds them all. Otherwise the move that waits for them, or gives up."""
    progress = tx.progress
    progress.sending.take(operation)
    holder = leases.take(tx.db, wanted, operation, tx.run.id, tx.now)
    if holder is None:
        return None
    if not progress.sending.in_doubt:
        leases.release(tx.db, operation)  # two that wait must not hold what the other lacks
    doubt = requests.open_about(tx.db, holder.operation_id) if aside.is_at_agents_call(tx) else None
    if doubt is not None and not progress.sending.in_doubt:  # an agent can't be kept waiting for that person
        reason = f"nobody knows yet whether an earlier call of {doubt.tool} happened, and this one must come after it"
        told = Feedback(status="denied", message=f"Not made: {reason}. A person has been asked.")
        return apply_failure_policy(tx, RunFailure(cause="denied action", reason=reason), told)
    reason = f"`{shown(holder.resource)}` was still held by run {holder.run_id}"
    return wait_for_another(tx, retry, "Waiting for another run's lease", reason)


def wait_for_another(tx: RunTransaction, retry: Move, summary: str, reason: str) -> Move:
    """Tries the move again shortly, until `lease_wait` is over."""
    progress = tx.progress
    waited = progress.sending.wait_for_lease(tx.now)
    if waited < tx.deps.settings.lease_wait:
        wakeups.clear(tx.db, tx.run.id)  # it looks again so soon that any news can wait
        pause = min(0.1 + waited / 4, LONGEST_POLL) * random.uniform(0.5, 1)
        return moves.waiting(retry, pause, summary)
    # The spec's own response could be to undo, which is what is waiting.
    response = Response(action="escalate") if progress.failures.undoing else None
    return apply_failure_policy(
        tx, RunFailure(cause="conflict", reason=f"{reason} after {waited:.0f} s", response=response)
    )


def shown(resource: str) -> str:
    """Without the digest, from which a private argument could be guessed."""
    return resource.partition(MARK)[0]


def _changed_for_others(tool: ToolSpec, contract: Contract, project: Project) -> Iterator[tuple[Fact, ToolSpec]]:
    """Facts that only other specs read. A tool with no `changes` is taken to change those about this run's inputs."""
    for name in project.readings if tool.changes is None else tool.changes:
        if name in contract.facts or (fact := project.readings.get(name)) is None:
            continue
        roots = {path[0] for expr in fact.args.values() for path in references(expr.source)}
        if roots <= {"inputs"} and (roots or tool.changes) and (reader := project.tools.get(fact.tool)):
            yield fact, reader.spec.in_zone(contract.timezone)


def _reads(tool: ToolSpec, fact: Fact, scope: Scope, project: Project) -> Iterator[str]:
    scopes: Iterable[Scope] = [scope]
    if (each := fact.for_each) is not None:
        items = scope.evaluate(each.of)
        scopes = (scope.with_(**{each.name: item}) for item in (items if isinstance(items, list) else []))
    # "Since an hour ago" is the same read for two runs, though no two of them agree on the time.
    timed = {name for name, expr in fact.args.items() if "now" in expr.uses}
    for one in scopes:
        given = arguments_from(fact.args, tool, one)
        is_known = not any(isinstance(value, Failure) for value in given.values())
        if is_known and (args := project.tools.prepare(tool, Call(tool=tool.name, args=given)).args) is not None:
            args = with_defaults(tool, args)
            yield _name(tool.name, {name: value for name, value in args.items() if name not in timed})


def _name(tool: str, args: JsonObject) -> str:
    return f"{tool}{MARK}{digest(args)[:24]}"
