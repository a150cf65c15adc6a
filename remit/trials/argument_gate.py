"""The strongest simple rival: the contract's rules, checked before each call of an ordinary agent loop.

It has no verifier and no leases, and never finds out what became of a call whose answer was lost.
"""

from datetime import UTC, datetime

from remit.authoring.dry_run import DryRun
from remit.expressions import Scope
from remit.gate import parse_inputs
from remit.model.conditions import Condition
from remit.model.contract import Contract
from remit.model.decisions import Call, Context, Decision
from remit.model.turns import Feedback
from remit.runtime.core.facts import observe
from remit.trials.episodes import Conduct
from remit.trials.staging import USER_NAME, Stage


class ArgumentGate:
    """It hears of a correction or a cancellation as soon as a real run would."""

    def __init__(self, stage: Stage, contract: Contract, rules: Contract | None, conduct: Conduct) -> None:
        self._stage, self._contract, self._conduct = stage, contract, conduct
        context = Context(now=datetime.now(UTC), principal=USER_NAME)
        self._run = DryRun(contract, context, stage.tools, rules=rules)
        self._preconditions = list(contract.preconditions)

    def decide(self, call: Call) -> Decision | Feedback:
        """The decision that lets the call go, or what the executor is told instead."""
        if {"event": "cancellation"} in self._stage.log:
            return Feedback(status="denied", message="The user has cancelled the request.")
        present = {"inputs": parse_inputs(self._contract, self._stage.inputs), "now": datetime.now(UTC)}
        self._run.context, self._run.facts = self._run.context.model_copy(update=present), {}
        decision = self._run.decide(call)
        if decision.decision == "deny":
            return Feedback(status="denied", message="; ".join(decision.because))
        if self._is_effect(decision) and (unmet := self._unmet([*self._preconditions, *self._contract.invariants])):
            return Feedback(status="denied", message=f"This does not hold: {unmet[0].text}")
        for _ in range(sum(approver.count for approver in decision.approvers)):
            self._conduct.approvals += 1
            if not self._stage.confirm():
                return Feedback(status="rejected", message="The call was not approved.")
        return decision

    def note(self, decision: Decision, feedback: Feedback | None) -> None:
        """An effect that may have happened counts against the limits, even after a crash."""
        status = feedback.status if feedback else "unknown"
        if status == "ok" or (status == "unknown" and self._is_effect(decision)):
            self._run.suppose(decision, feedback.result if feedback else None)
            if self._is_effect(decision):  # the work is often meant to end a precondition
                ended = self._unmet(self._preconditions)
                self._preconditions = [one for one in self._preconditions if one not in ended]

    def _is_effect(self, decision: Decision) -> bool:
        return self._contract.tools[decision.tool].kind == "effect"

    def _unmet(self, conditions: list[Condition]) -> list[Condition]:
        expressions = [expr for condition in conditions for expr in condition.expressions]
        facts = observe(self._contract, self._stage.tools, self._run.context, expressions)
        scope = Scope(self._contract, facts, self._run.context)
        return [condition for condition in conditions if scope.holds(condition) is not True]
