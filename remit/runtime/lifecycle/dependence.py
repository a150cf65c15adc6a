"""Which of a contract's steps read which of its inputs. An agent, a judge and a person who signs off see them all."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import lru_cache

from remit.expressions.readings import reads_step
from remit.gate import in_play
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract, values_in
from remit.model.executor import ExecutorRef
from remit.model.steps import AskRole, Callee, CallTemplate, Step, Work, callees_of, choosing
from remit.runtime.core.dependencies import Dependencies


@dataclass(frozen=True)
class Change:
    """Some inputs of a run have new values. The position after its last step is that of its closing calls."""

    deps: Dependencies
    contract: Contract
    executor: ExecutorRef
    inputs: frozenset[str]

    def voids(self, begun: Iterable[int], *, already: Set[int] = frozenset()) -> set[int]:
        """Of the positions that were begun, those that read a changed input, or the result of a void step."""
        void = set(already)
        for position in sorted(begun):
            if self._bears_on(position, void):
                void.add(position)
        return void

    def reaches(self, expressions: Iterable[Expr], void: Set[int] = frozenset()) -> bool:
        return any(not self.inputs.isdisjoint(expr.inputs) or self._reads_any(expr, void) for expr in expressions)

    def decides(self, step: Step, void: Set[int]) -> bool:
        """Whether it bears on which children the step has, or on whether their calls are allowed."""
        return self.reaches(choosing(step), void) or self.reaches_rules(self.tools_below(step))

    def tools_below(self, step: Step) -> set[str]:
        below = (member for callee in callees_of(step) for member in self.deps.family(callee.edition))
        return {tool.name for member in below for tool in member.effects}

    def reaches_rules(self, tools: Iterable[str]) -> bool:
        return self.reaches(expr for tool in set(tools) for expr in in_play(self.contract, tool))

    def below(self, callee: Callee, void: Set[int]) -> "Change":
        contract = self.deps.contract(callee.edition)
        inputs = frozenset(name for name, expr in callee.inputs.items() if self.reaches([expr], void))
        return Change(self.deps, contract, self.executor.for_child(contract.executor), inputs)

    @property
    def is_read(self) -> bool:
        """By anything at all. An input that is only declared, or only passed down to be declared, is not."""
        return bool(self.inputs) and _is_read(self.deps, self.contract.edition, self.executor, self.inputs)

    def _bears_on(self, position: int, void: Set[int]) -> bool:
        steps, sees_all = self.contract.steps, bool(self.inputs) and not self.executor.follows_steps
        if position > len(steps):
            return sees_all or self._bears_on_calls([g.closing for g in self.contract.goals if g.closing], void)
        step = steps[position - 1]
        if isinstance(step, Work) and (sees_all or self._bears_on_calls(step.calls or (), void)):
            return True
        if isinstance(step, AskRole) and self.inputs:
            return True
        return self.decides(step, void) or any(self.below(callee, void).is_read for callee in callees_of(step))

    def _bears_on_calls(self, calls: Iterable[CallTemplate], void: Set[int]) -> bool:
        return any(self.reaches(call.args.values(), void) or self.reaches_rules([call.tool]) for call in calls)

    def _reads_any(self, expr: Expr, void: Set[int]) -> bool:
        if not void or "steps" not in expr.uses:
            return bool(void) and "history" in expr.uses
        named = {position for position in range(1, len(self.contract.steps) + 1) if reads_step(expr, position)}
        return bool(expr.facts) or not named or not named.isdisjoint(void)


def is_foreseeable(expressions: Iterable[Expr]) -> bool:
    """Whether they can be worked out now, from the inputs alone, as they will be when their turn comes."""
    return all(not expr.facts and set(expr.uses) <= {"principal", "args"} for expr in expressions)


def has_inputs_for(expressions: Iterable[Expr], inputs: JsonObject) -> bool:
    """Not if one is still to be asked for."""
    return all(name in inputs for expr in expressions for name in expr.inputs)


@lru_cache(maxsize=256)  # many steps may run one spec, and each item of a long list asks
def _is_read(deps: Dependencies, edition: str, executor: ExecutorRef, inputs: frozenset[str]) -> bool:
    contract = deps.contract(edition)
    change = Change(deps, contract, executor, inputs)
    outside_steps = tuple(value for name, value in contract if name not in ("steps", "facts"))
    return (
        change.reaches(part for part in values_in(outside_steps) if isinstance(part, Expr))
        or any(goal.condition is None for goal in contract.goals)
        or bool(change.voids(range(1, len(contract.steps) + 1)))
        or (not contract.steps and not executor.follows_steps)
    )
