"""What an open run may still do, as far as its place and its inputs say. What facts decide is taken as possible."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from remit.expressions import Failure, Scope
from remit.gate import arguments_from
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract, Rule
from remit.model.decisions import Call
from remit.model.executor import ExecutorRef
from remit.model.progress import Progress
from remit.model.steps import Callee, Repeat, Step, Work, callees_of, expressions_in
from remit.runtime.core.attempt import expressions_of
from remit.runtime.lifecycle import conditions
from remit.runtime.lifecycle.dependence import has_inputs_for, is_foreseeable
from remit.runtime.lifecycle.voiding import on_inputs


class Foreseen(NamedTuple):
    """A call to come."""

    tool: str
    where: str
    args: JsonObject  # those whose values are known
    unknown: frozenset[str] | None = frozenset()  # the others; None where an agent chooses them all


@dataclass
class ToCome:
    """Of one run, or of a child that has not been started, which has the progress of a new run."""

    contract: Contract
    executor: ExecutorRef
    principal: str
    inputs: JsonObject  # those that are known
    progress: Progress = field(default_factory=Progress)
    script: Sequence[Call] | None = None  # what is left of it, where it is in the run's queue
    is_stopping: bool = False

    @cached_property
    def steps(self) -> dict[int, Step]:
        """By position. A run that is stopping has only its clean-up."""
        outline, place = self.contract.outline, self.progress.place
        found: dict[int, Step] = {}
        ruled_out: set[int] = set()
        for at, step in enumerate(self.contract.steps, 1):
            state = place.step_states.get(at)
            holds = self._holds(step)
            if at in ruled_out or state == "skipped" or holds is False:
                ruled_out.update(outline.extent(at))
                continue
            if holds or state in ("running", "done", "failed"):
                ruled_out.update(other for other in outline.choice(at) if other > at)
            if state == "done":
                ruled_out.update(outline.fallbacks(at))
            if not place.is_finished(at) and (step.cleanup or not self.is_stopping):
                found[at] = step
        return found

    @cached_property
    def calls(self) -> list[Foreseen]:
        contract, place, pending = self.contract, self.progress.place, self.progress.turns.pending
        found = []
        if pending and isinstance(pending.proposal, Call):
            found.append(Foreseen(pending.proposal.tool, "its pending call", pending.proposal.args))
        work = {at: step for at, step in self.steps.items() if isinstance(step, Work)}
        for at, step in work.items():
            is_pending = pending is not None and pending.turn is None and not pending.closing
            made = place.call + is_pending if at == place.position + 1 else 0
            own = (step.calls or ())[made:] if self.executor.follows_steps or step.cleanup else ()
            found += [self.foresee(call.tool, call.args, f"step {contract.outline.label(at)}") for call in own]
        if not self.is_stopping:
            closing = (goal.closing for at, goal in enumerate(contract.goals) if at not in self.progress.goals.closed)
            found += [self.foresee(call.tool, call.args, "a closing call") for call in closing if call]
        if self.needs_executor and self.script is not None:
            found += [Foreseen(call.tool, "its script", call.args) for call in self.script]
        elif self.needs_executor:
            found += [Foreseen(tool, "its executor's calls", {}, None) for tool in contract.permitted]
        return [call for call in found if call.tool in contract.tools and isinstance(call.args, dict)]

    @property
    def needs_executor(self) -> bool:
        """Other than the spec's own steps."""
        has_work = any(isinstance(step, Work) and not step.cleanup for step in self.steps.values())
        is_assigned = self.progress.place.assigned_until is not None or not self.contract.steps
        return not (self.executor.follows_steps or self.is_stopping) and (has_work or is_assigned)

    @property
    def expressions(self) -> list[Expr]:
        """Apart from those of the rules."""
        contract, progress = self.contract, self.progress
        found = [expr for step in self.steps.values() for expr in expressions_in(step)]
        if self.is_stopping:
            return found
        held = [*conditions.unspent(contract, progress).values(), *contract.invariants, *contract.goal_conditions]
        found += expressions_of([*held, *conditions.unseen_assumptions(contract, progress).values()])
        found += [expr for goal in contract.goals if goal.closing for expr in goal.closing.args.values()]
        return [*found, *(output.value for output in contract.outputs), *filter(None, [contract.budgets.finish_by])]

    def callees(self) -> Iterator[tuple[Callee, JsonObject]]:
        """With the inputs that are known. The children that a step has made already are open runs themselves."""
        place = self.progress.place
        for at, step in self.steps.items():
            is_made = at == place.position + 1 and place.rounds and not self.progress.failures.escalated
            for callee in callees_of(step) if isinstance(step, Repeat) or not is_made else ():
                values = {name: self._scope.evaluate(expr) for name, expr in self._known(callee.inputs).items()}
                yield callee, {name: value for name, value in values.items() if not isinstance(value, Failure)}

    def foresee(self, tool: str, template: Mapping[str, Expr], where: str) -> Foreseen:
        known = self._known(template)
        values = arguments_from(known, self.contract.tools[tool], self._scope)
        failed = {name for name, value in values.items() if isinstance(value, Failure)}
        args = {name: value for name, value in values.items() if name not in failed}
        return Foreseen(tool, where, args, frozenset(template.keys() - known.keys() | failed))

    def rules_that_may_ask(self, call: Foreseen) -> list[Rule]:
        """Of this contract, about a call of its own or of a run below it."""
        scope = self._scope.with_(args=call.args)

        def answers(rule: Rule) -> list[object]:
            is_whole = call.unknown == frozenset()
            return [scope.test(expr) if is_whole and self._is_known([expr]) else None for expr in rule.when]

        rules = [(rule, answers(rule)) for rule in self.contract.rules if call.tool in rule.tools]
        outright = (found for rule, found in rules if rule.kind == "may" and not rule.approver)
        is_free = any(all(answer is True for answer in found) for found in outright)
        asking = (rule for rule, found in rules if rule.approver and False not in found)
        return [rule for rule in asking if rule.kind != "may" or not is_free]

    @cached_property
    def _scope(self) -> Scope:
        return on_inputs(self.contract, self.inputs, self.principal)

    def _holds(self, step: Step) -> bool | None:
        if step.guard is None or not self._is_known(step.guard.expressions):
            return None
        holds = self._scope.holds(step.guard)
        return holds if isinstance(holds, bool) else None

    def _known(self, template: Mapping[str, Expr]) -> dict[str, Expr]:
        return {name: expr for name, expr in template.items() if self._is_known([expr]) and "args" not in expr.uses}

    def _is_known(self, expressions: Iterable[Expr]) -> bool:
        return all(is_foreseeable([expr]) and has_inputs_for([expr], self.inputs) for expr in expressions)
