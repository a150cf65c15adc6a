"""Putting the call in hand before the gate, on fresh facts, and reserving what an allow needs."""

import time
from decimal import Decimal
from functools import partial

from remit.expressions import Failure
from remit.gate import REVISION, InvalidArguments, decide, normalise, restrict, with_defaults
from remit.ledger import leases, meters, operations, suspensions
from remit.ledger.operations import Operation
from remit.model.base import JsonObject
from remit.model.decisions import Call, Decision
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback
from remit.runtime.core.attempt import Tick
from remit.runtime.core.people import still_needed, still_standing
from remit.runtime.core.transaction import Edit
from remit.runtime.core.usage import Usage, hold_meters
from remit.runtime.handlers.grounds import Grounds, read_grounds, refilled
from remit.runtime.handlers.obstacles import obstacle_to
from remit.runtime.handlers.repeats import standing_twin, what_stands
from remit.runtime.handlers.seats import about_spares, seats
from remit.runtime.handlers.step_order import Checkpoint, is_due, next_checkpoint
from remit.runtime.lifecycle import conditions
from remit.runtime.lifecycle.asking import approval_digest, ask, awaiting
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.holds import let_go, operation_id
from remit.runtime.lifecycle.outcomes import after_outcome, await_person

ALLOW_SECONDS = 30


def gate(tick: Tick) -> None:
    action = tick.progress.action
    assert action is not None and isinstance(action.proposal, Call)
    call, tool = action.proposal, tick.contract.tools.get(action.proposal.tool)
    args = _valid_arguments(tool, call)
    read = None if tool is None or args is None else with_defaults(tool, args)
    is_effect = tool is not None and args is not None and tool.kind == "effect"
    checkpoint = next_checkpoint(tick, call.tool) if is_effect else None
    grounds = read_grounds(tick, action, tool, read, checkpoint.expressions if checkpoint else ())
    if grounds is None:
        return
    current = refilled(tick, action, tool, grounds.sights[0]) if tool and is_effect else call

    read_at = time.time()
    with tick.edit() as edit:
        action, doubt = edit.progress.action, grounds.unleased
        assert action is not None
        if isinstance(current, Failure):
            doubt = doubt or f"its arguments can't be worked out again: {current.reason}"
        elif current != call and not action.refilled:
            # Once is enough: what differs again under the lease is no other run's doing.
            action.proposal, action.refilled = current, True
            edit.record("proposal", serial=action.serial, by=edit.run.executor, proposal=current)
            edit.then(tick.move.model_copy(update={"wait": 0}))
            return
        action.refilled, edit.progress.lease_since = current != call, None
        if checkpoint and tool and is_due(edit, checkpoint, tool, args or {}, grounds.sights[0]):
            checkpoint = None
        edit.then(_Ruling(edit, tool, args, grounds, checkpoint, read_at).conclude(doubt))


def _valid_arguments(tool: ToolSpec | None, call: Call) -> JsonObject | None:
    try:
        return normalise(tool, call.args) if tool else None
    except InvalidArguments:
        return None  # the gate denies the call, and says why


class _Ruling:
    """One decision and its consequences, inside the transaction that holds the meters."""

    def __init__(
        self,
        edit: Edit,
        tool: ToolSpec | None,
        args: JsonObject | None,
        grounds: Grounds,
        checkpoint: Checkpoint | None,  # that the call must not get ahead of
        read_at: float,
    ) -> None:
        action = edit.progress.action
        assert action is not None and isinstance(action.proposal, Call)
        self.edit, self.tool, self.checkpoint = edit, tool, checkpoint
        self.sights, self.resource = grounds.sights, grounds.resource
        self.action, self.call, self.args, self.read_at = action, action.proposal, args, read_at
        self.id = edit.progress.operation = operation_id(edit.services, edit.run.id, action.serial)
        self.earlier = operations.get(edit.db, self.id) if action.gated else None
        self.usages = [Usage(s.run, s.contract, self.call.tool, args) for s in self.sights] if args is not None else []
        self.amounts: dict[str, Decimal] = {}

    def conclude(self, doubt: str | None) -> Move:
        edit, earlier = self.edit, self.earlier
        if earlier is not None and earlier.outcome in ("committed", "refused"):
            leases.release(edit.db, self.id)
            return after_outcome(edit, earlier)  # its receipt came while it was being gated for a resend
        if self.tool is not None and self.args is not None:
            self.amounts = hold_meters(edit.db, self.tool, self.args, self.usages)
        if earlier is not None:
            meters.refund(edit.db, self.id, earlier.tool)

        ruled, grounds = self._decide()
        trouble = None
        if self.tool is not None and self.args is not None and not ruled.forbidden:
            trouble = obstacle_to(edit, self.tool, self.args, self.sights, self.checkpoint, doubt)
        decision = ruled
        if trouble is not None:
            decision = ruled.model_copy(update={"decision": "deny", "because": (trouble.reason,)})
        causes: JsonObject = {"starter_unknown": True} if self.sights[-1].run.progress.starter_unknown else {}
        if self.checkpoint and decision.decision != "deny":
            causes["ahead_of"] = {"position": self.checkpoint.position, "role": self.checkpoint.role}
            decision = decision.model_copy(update={"decision": "escalate"})
        decision = decision.model_copy(update={"approvers": seats(decision.approvers, causes)})
        twin = standing_twin(edit, self.tool, decision.args) if self.tool and decision.decision != "deny" else None
        if twin is not None:
            decision = decision.model_copy(update={"decision": "escalate"})
        bound = approval_digest(edit, ruled.tool, ruled.args)
        valid = self.action.votes_digest == bound and edit.now < self.action.votes_expire
        valid &= twin is None or self.action.repeats == twin.id
        if self.action.votes:  # a yes from before a suspension was lifted, or from someone who has left, is no yes
            lifted = suspensions.last_lifted(edit.db, [sight.run.spec for sight in self.sights], ruled.tool)
            standing = partial(still_standing, edit.services.settings, decision.approvers)
            if lapsed := [vote.person for vote in self.action.votes if vote.at <= lifted or not standing(vote)]:
                self.action.votes = tuple(vote for vote in self.action.votes if vote.person not in lapsed)
                causes["lapsed_votes"] = lapsed
        votes = self.action.votes if valid else ()
        approved = decision.decision == "escalate" and bool(votes) and not still_needed(decision.approvers, votes)
        if approved:
            decision = decision.model_copy(update={"decision": "allow"})
        operation = self._store(decision, tuple(vote.person for vote in votes) if approved else ())
        edit.record(
            "decision",
            operation=self.id,
            call=self.call,
            gate=ruled,
            revision=REVISION,
            grounds=grounds,
            obstacle=trouble and trouble.reason,
            votes=votes if approved else (),
            **causes,
            decision=decision.decision,
        )

        if decision.decision == "allow":
            edit.progress.held = list(conditions.unspent(edit.contract, edit.progress))
            return Move(do="dispatch", summary=f"Call {decision.tool}")
        if operation.outcome == "unknown":
            return await_person(edit, operation)
        if decision.decision == "escalate":
            return self._ask_approval(decision, bound, valid, twin)
        reason = f"{_shown(decision.tool)} was denied: {'; '.join(decision.because)}"
        denial = Trouble(cause="forbidden action" if decision.forbidden else "denied action", reason=reason)
        advice = f" You may: {' '.join(decision.instead)}" if decision.instead and not trouble else ""
        return respond(edit, trouble or denial, Feedback(status="denied", message=" ".join(decision.because) + advice))

    def _decide(self) -> tuple[Decision, list[JsonObject]]:
        """The decision, and all that is needed to compute it again."""
        grounds = []
        for index, sight in enumerate(self.sights):
            usage = self.usages[index].so_far(self.edit.db, self.edit.now) if self.usages else {}
            context = sight.context.model_copy(update={"usage": usage, "closing": self.action.closing and index == 0})
            if index == 0:
                decision = decide(sight.contract, self.call, sight.facts, context)
            elif self.tool is not None and decision.decision != "deny":
                decision = restrict(sight.contract, decision, self.tool, sight.facts, context)
            grounds.append({"edition": sight.run.edition, "facts": sight.facts, "context": context})
        return decision, grounds

    def _store(self, decision: Decision, approved_by: tuple[str, ...]) -> Operation:
        edit, allowed = self.edit, decision.decision == "allow"
        operation = self.earlier or Operation(
            id=self.id,
            run_id=edit.run.id,
            root_id=edit.run.root_id,
            serial=self.action.serial,
            turn=self.action.turn,
            edition=edit.run.edition,
            kind=self.tool.kind if self.tool else "effect",
            tool=_shown(decision.tool),
            args=decision.args,
            reversible=self.tool is not None and self.tool.undo is not None,
            created_at=edit.now,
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
            meters.charge(edit.db, self.id, self.amounts, edit.now)
        (operations.save if self.earlier else operations.add)(edit.db, operation)
        self.action.gated = True
        return operation

    def _allowed_until(self) -> float:
        """An allow lasts no longer than the facts behind it stay fresh."""
        stale_at = [
            seen.at.timestamp() + fresh
            for sight in self.sights
            for name, seen in sight.facts.items()
            if (fresh := sight.contract.facts[name].fresh) is not None and sight.scope.knows(name)
        ]
        return min([self.read_at + ALLOW_SECONDS, *stale_at])

    def _ask_approval(self, decision: Decision, bound: str, keep_votes: bool, twin: Operation | None) -> Move:
        edit = self.edit
        let_go(edit)
        votes = self.action.votes if keep_votes else ()
        needed, self.action.repeats = still_needed(decision.approvers, votes), twin.id if twin else None
        question = f"Approve {decision.tool} again? {what_stands(twin)}" if twin else f"Approve {decision.tool}?"
        question += f" {self.checkpoint.question}" if self.checkpoint else ""
        request = ask(
            edit,
            "approval",
            f"{question} {about_spares(edit, self.sights[-1].run, decision.approvers)}".strip(),
            role=needed[0].role if needed else edit.contract.owner,
            within=min(sight.contract.budgets.approval_seconds for sight in self.sights),
            operation_id=self.id,
            tool=decision.tool,
            args=decision.args,
            reversible=self.tool is not None and not self.tool.irreversible,
            digest=bound,
            because=decision.because,
            facts=self.sights[0].public_facts,
            approvers=decision.approvers,
            votes=votes,
        )
        return awaiting(edit, request)


def _shown(tool: str) -> str:
    """An executor can name any tool that it likes, in any characters."""
    return tool[:200] if tool.isprintable() else ascii(tool[:200])
