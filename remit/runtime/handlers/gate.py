"""Putting the pending call before the gate, on fresh facts, and reserving what an allow needs."""

import time
from collections.abc import Mapping, Sequence
from decimal import Decimal

from remit.expressions import Failure
from remit.gate import REVISION, Ground, decide_on, with_defaults
from remit.gate.naming import UNKNOWN
from remit.ledger import leases, meters, operations, suspensions
from remit.ledger.operations import Operation
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.decisions import Call, Decision
from remit.model.durations import ends
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.model.people import Vote
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback
from remit.runtime.core import budgets
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.people import is_among
from remit.runtime.core.seats import still_needed
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.core.usage import Usage, hold_meters
from remit.runtime.handlers.extra_approvers import approvers_needed, why_one_more
from remit.runtime.handlers.grounds import Grounds, read_grounds, refilled, take_leases
from remit.runtime.handlers.obstacles import obstacle_to
from remit.runtime.handlers.step_order import Checkpoint, is_due, next_checkpoint
from remit.runtime.lifecycle import conditions, moves, suspended
from remit.runtime.lifecycle.asking import approval_digest, ask, awaiting, usable_until
from remit.runtime.lifecycle.batches import call_digest
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.named_people import nobody_to_ask
from remit.runtime.lifecycle.outcomes import after_outcome, await_person
from remit.runtime.lifecycle.repeats import cleaned_already, taken_as_made, what_stands, would_repeat
from remit.runtime.lifecycle.reservations import operation_id, release_reservations
from remit.runtime.lifecycle.steps import last_step
from remit.tools.toolbox import Prepared

ALLOW_SECONDS = 30


def gate(attempt: MoveAttempt) -> None:
    pending = attempt.progress.turns.pending
    assert pending is not None and isinstance(pending.proposal, Call)
    call, tool = pending.proposal, attempt.contract.tools.get(pending.proposal.tool)
    prepared = attempt.deps.tools.prepare(tool, call)
    args = prepared.args
    read = None if tool is None or args is None else with_defaults(tool, args)
    is_effect = tool is not None and args is not None and tool.kind == "effect"
    if tool and args is not None and is_effect and _stands_already(attempt, tool, args):
        return
    checkpoint = next_checkpoint(attempt, call.tool) if is_effect else None
    grounds = read_grounds(attempt, pending, tool, read, checkpoint.expressions if checkpoint else ())
    if grounds is None:
        return
    current = refilled(attempt, pending, tool, grounds.snapshots[0]) if tool and is_effect else call

    read_at = time.time()
    with attempt.transaction() as tx:
        pending, unsafe = tx.progress.turns.pending, grounds.unleased
        assert pending is not None
        if grounds.to_lease and not take_leases(attempt, tx, pending, grounds.to_lease):
            return
        if isinstance(current, Failure):
            unsafe = unsafe or f"its arguments can't be worked out again: {current.reason}"
        elif current != call and not pending.refilled:
            # Once is enough: what differs again under the lease is no other run's doing.
            pending.proposal, pending.refilled = current, True
            tx.record(events.Proposed(serial=pending.serial, by=tx.run.executor, proposal=current))
            tx.set_next_move(attempt.move.after(0))
            return
        pending.refilled = current != call
        tx.progress.sending.stop_waiting()
        if checkpoint and tool and is_due(tx, checkpoint, tool, args or {}, grounds.snapshots[0]):
            checkpoint = None
        tx.set_next_move(_Ruling(tx, tool, prepared, grounds, checkpoint, read_at).conclude(attempt, unsafe))


def _stands_already(attempt: MoveAttempt, tool: ToolSpec, args: JsonObject) -> bool:
    """A step that is done again does not send what stands from the last time. If so, the next move is chosen."""
    is_cleaning = attempt.progress.cleanup.is_running
    if not (attempt.progress.redo.earlier or is_cleaning) or attempt.progress.sending.in_doubt:
        return False
    with attempt.deps.ledger.glancing() as db:
        if is_cleaning:
            same = cleaned_already(attempt.deps, db, attempt.run, tool, args)
        else:
            same = taken_as_made(attempt.deps, db, attempt.run, tool, args)
    if same is not None:
        with attempt.transaction() as tx:
            release_reservations(tx)
            tx.progress.redo.account_for(same.id)
            chosen = is_cleaning or tx.progress.place.position + 1 in tx.progress.redo.kept
            tx.record(events.Kept(operation=same.id, of_run=same.run_id, tool=same.tool, args=args, chosen=chosen))
            tx.set_next_move(after_outcome(tx, same))
    return same is not None


class _Ruling:
    """One decision and its consequences, inside the transaction that holds the meters."""

    def __init__(
        self,
        tx: RunTransaction,
        tool: ToolSpec | None,
        prepared: Prepared,
        grounds: Grounds,
        checkpoint: Checkpoint | None,  # that the call must not get ahead of
        read_at: float,
    ) -> None:
        pending = tx.progress.turns.pending
        assert pending is not None and isinstance(pending.proposal, Call)
        self.tx, self.tool, self.checkpoint = tx, tool, checkpoint
        self.snapshots, self.resource = grounds.snapshots, grounds.resource
        self.call, args, self.notes = prepared
        self.pending, self.args, self.read_at = pending, args, read_at
        self.id = operation_id(tx.deps, tx.run.id, pending.serial)
        tx.progress.sending.take(self.id)
        self.earlier = operations.get(tx.db, self.id) if pending.gated else None
        self.usages = [Usage(s.run, s.contract, self.call.tool, args) for s in self.snapshots if args is not None]
        self.amounts: dict[str, Decimal] = {}

    def conclude(self, attempt: MoveAttempt, unsafe: str | None) -> Move:
        tx, earlier = self.tx, self.earlier
        if earlier is not None and earlier.outcome in ("committed", "refused"):
            leases.release(tx.db, self.id)
            return after_outcome(tx, earlier)  # its receipt came while it was being gated for a resend
        if self.tool is not None and self.args is not None:
            self.amounts = hold_meters(tx.db, self.tool, self.args, self.usages)
        if earlier is not None:
            meters.refund(tx.db, self.id, earlier.tool)

        closing = self.pending.closing and not self.pending.edited_by
        ruled, grounds = decided(tx, self.call, self.snapshots, self.usages, self.notes, closing=closing)
        failure = None
        if self.tool is not None and self.args is not None and not ruled.forbidden:
            failure = obstacle_to(tx, self.tool, self.args, self.snapshots, self.checkpoint, unsafe)
        decision = ruled.model_copy(update={"decision": "deny", "because": (failure.reason,)}) if failure else ruled

        # A person is asked, though the contract needs none, about a call that may be early or is a repeat.
        ahead_of, duplicate = None, None
        if self.tool and decision.decision != "deny":
            ahead_of = self.checkpoint.sign_off(self.snapshots[0]) if self.checkpoint else None
            duplicate = would_repeat(tx, self.tool, decision.args) if self.tool.kind == "effect" else None
        starter_unknown = self.snapshots[-1].run.progress.people.starter_unknown
        approvers = approvers_needed(decision.approvers, ahead_of, starter_unknown)
        asks = {"decision": "escalate"} if ahead_of or duplicate else {}
        decision = decision.model_copy(update={"approvers": approvers, **asks})

        bound = approval_digest(tx, ruled.tool, ruled.args)
        is_asking = decision.decision == "escalate" and not asks
        batch = self._take_from_batch(decision, bound) if is_asking and attempt.has_sender else None
        lapsed = self._drop_lapsed_votes(decision)
        valid = self.pending.votes_digest == bound and tx.now < self.pending.votes_expire
        votes = self.pending.votes if valid and (duplicate is None or self.pending.repeats == duplicate.id) else ()
        approved = decision.decision == "escalate" and bool(votes) and not still_needed(approvers, votes)
        if approved:
            decision = decision.model_copy(update={"decision": "allow"})
        if decision.decision == "allow" and not attempt.has_sender:
            return self._withhold(attempt)
        operation = self._store(decision, tuple(vote.person for vote in votes) if approved else ())
        tx.record(
            events.Decided(
                operation=self.id,
                call=self.call,
                gate=ruled,
                revision=REVISION,
                grounds=grounds,
                obstacle=failure.reason if failure else None,
                votes=votes if approved else (),
                starter_unknown=starter_unknown,
                ahead_of=ahead_of,
                lapsed_votes=lapsed,
                batch=batch,
                cleanup=tx.cleaning is not None,
                decision=decision.decision,
            )
        )

        if decision.decision == "allow":
            if tx.cleaning != 0:
                tx.progress.checks.rely_on(conditions.unspent(tx.contract, tx.progress))
            return moves.dispatch(decision.tool)
        if operation.outcome == "unknown":
            return await_person(tx, operation)
        if decision.decision == "escalate":
            if nobody := nobody_to_ask(tx, approvers, [one for one in decision.because if one.startswith(UNKNOWN)]):
                return apply_failure_policy(tx, nobody)
            return self._ask_approval(decision, bound, votes, duplicate)
        reason = f"{shown_name(decision.tool)} was denied: {'; '.join(decision.because)}"
        denial = RunFailure(cause="forbidden action" if decision.forbidden else "denied action", reason=reason)
        advice = f" You may: {' '.join(decision.instead)}" if decision.instead and not failure else ""
        told = Feedback(status="denied", message=" ".join(decision.because) + advice)
        return apply_failure_policy(tx, failure or denial, told)

    def _withhold(self, attempt: MoveAttempt) -> Move:
        """An allow is only for a call that is made at once."""
        tx, earlier = self.tx, self.earlier
        if earlier is not None and earlier.outcome == "unknown":
            meters.charge(tx.db, self.id, self.amounts, tx.now)
            return await_person(tx, earlier)
        release_reservations(tx)
        if attempt.agent is not None and attempt.agent.asks_for(self.pending):
            attempt.agent.is_allowed = True
        return moves.gate(self.call.tool)

    def _take_from_batch(self, decision: Decision, bound: str) -> events.FromBatch | None:
        """The votes that a run above got for this very call. From here on they count as any others do."""
        tx, pending = self.tx, self.pending
        if not tx.progress.batch.grants or self.tool is None or pending.votes:
            return None
        if (grant := tx.progress.batch.take(call_digest(self.tool, decision.args))) is None:
            return None
        pending.votes = tuple(vote for vote in grant.votes if not is_among(vote.person, tx.progress.people.involved))
        pending.votes_digest, pending.votes_expire = bound, usable_until(tx, grant.decided_at)
        return events.FromBatch(requests=grant.requests, votes=tuple(vote.person for vote in pending.votes))

    def _drop_lapsed_votes(self, decision: Decision) -> list[str]:
        """A yes from before a suspension was lifted, or from someone who has left the role, is no yes."""
        if not (votes := self.pending.votes):
            return []
        lifted = suspensions.last_lifted(self.tx.db, suspended.specs_of(self.tx), decision.tool)
        standing = self.tx.deps.staff.standing(decision.approvers, votes)
        self.pending.votes = tuple(vote for vote in standing if vote.at > lifted)
        return [vote.person for vote in votes if vote not in self.pending.votes]

    def _store(self, decision: Decision, approved_by: tuple[str, ...]) -> Operation:
        tx, allowed = self.tx, decision.decision == "allow"
        operation = self.earlier or Operation(
            id=self.id,
            run_id=tx.run.id,
            root_id=tx.run.root_id,
            serial=self.pending.serial,
            turn=self.pending.turn,
            step=tx.progress.place.position + 1 if tx.progress.place.position < last_step(tx) else 0,
            edition=tx.run.edition,
            kind=self.tool.kind if self.tool else "effect",
            tool=shown_name(decision.tool),
            args=decision.args,
            reversible=self.tool is not None and self.tool.undo is not None and tx.cleaning is None,
            created_at=tx.now,
            decision=decision.decision,
            because=decision.because,
        )
        if allowed or operation.outcome is None:  # a refused resend doesn't rewrite the allow of the first send
            operation.decision, operation.because = decision.decision, decision.because
            operation.approved_by = approved_by
        if operation.outcome is None:  # an earlier release may have normalised them otherwise
            operation.args = decision.args
        operation.resource = self.resource
        operation.allowed_until = self._allowed_until() if allowed else None
        operation.charged = bool(self.amounts) and (allowed or operation.outcome == "unknown")
        if operation.charged:
            meters.charge(tx.db, self.id, self.amounts, tx.now)
        (operations.save if self.earlier else operations.add)(tx.db, operation)
        self.pending.gated = True
        return operation

    def _allowed_until(self) -> float:
        """An allow lasts no longer than the facts behind it stay fresh."""
        stale_at = [
            ends(fresh, seen.at.timestamp())
            for snapshot in self.snapshots
            for name, seen in snapshot.facts.items()
            if (fresh := snapshot.contract.facts[name].fresh) is not None and snapshot.scope.knows(name)
        ]
        return min([self.read_at + ALLOW_SECONDS, *stale_at])

    def _ask_approval(
        self, decision: Decision, bound: str, votes: tuple[Vote, ...], duplicate: Operation | None
    ) -> Move:
        tx = self.tx
        release_reservations(tx)
        needed, self.pending.repeats = still_needed(decision.approvers, votes), duplicate.id if duplicate else None
        stands = duplicate and self.tool and what_stands(self.tool, duplicate, decision.args)
        if stands and duplicate and duplicate.id in tx.progress.redo.taken_back:
            stands += " A clean-up may since have reversed it."
        question = f"Approve {decision.tool}" + (f" again? {stands}" if stands else "?")
        question += f" {self.checkpoint.question}" if self.checkpoint else ""
        request = ask(
            tx,
            "approval",
            f"{question} {why_one_more(tx, self.snapshots[-1].run, decision.approvers)}".strip(),
            role=needed[0].role if needed else tx.contract.owner,
            within=budgets.expiry(tx, "approval_seconds"),
            operation_id=self.id,
            tool=decision.tool,
            args=decision.args,
            reversible=self.tool is not None and not self.tool.irreversible,
            digest=bound,
            because=decision.because,
            facts=self.snapshots[0].public_facts,
            approvers=decision.approvers,
            votes=votes,
        )
        return awaiting(tx, request)


def decided(
    tx: RunTransaction,
    call: Call,
    snapshots: Sequence[FactSnapshot],
    usages: Sequence[Usage],
    notes: Mapping[str, Json],
    *,
    closing: bool = False,
) -> tuple[Decision, list[events.RecordedGround]]:
    """The decision, and all that is needed to compute it again."""
    grounds, recorded = [], []
    for index, snapshot in enumerate(snapshots):
        usage = usages[index].so_far(tx.db, tx.now) if usages else {}
        context = snapshot.context.model_copy(update={"usage": usage, "closing": closing and index == 0, **notes})
        grounds.append(Ground(snapshot.contract, snapshot.facts, context))
        recorded.append(events.RecordedGround(edition=snapshot.contract.edition, facts=snapshot.facts, context=context))
    return decide_on(call, grounds), recorded


def shown_name(tool: str) -> str:
    """An executor can name any tool that it likes, in any characters."""
    return tool[:200] if tool.isprintable() else ascii(tool[:200])
