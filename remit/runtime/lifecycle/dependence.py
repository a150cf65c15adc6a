"""Which of a contract's steps a change bears on. An agent, a judge and a person who signs off see every input."""

from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from remit.expressions.readings import reads_step
from remit.gate import in_play
from remit.language.threats import changed_by
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract, values_in
from remit.model.executor import ExecutorRef
from remit.model.failure import response_to
from remit.model.steps import AskRole, Callee, CallTemplate, Timer, Work, callees_of, choosing
from remit.model.tools import ToolSpec
from remit.runtime.core.attempt import expressions_of
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import reached
from remit.runtime.lifecycle.staleness import ANY_FACT, changes_of


@dataclass(frozen=True)
class Change:
    """Some inputs of a run have new values. The position after its last step is that of its closing calls."""

    deps: Dependencies
    contract: Contract
    executor: ExecutorRef
    inputs: frozenset[str]
    facts: frozenset[str] = frozenset()  # the `changes` of tools whose steps come earlier, and are done again

    def voids(self, begun: Iterable[int], *, already: Set[int] = frozenset()) -> set[int]:
        """Of the positions that were begun, those that read a changed input, or what a void step gave or may change."""
        void = set(already)
        for position in sorted(begun):
            if self.at(position, void)._bears_on(position, void):
                void.add(position)
        return void

    def at(self, position: int, void: Set[int]) -> "Change":
        """As a step sees it, after the void steps before it."""
        first = self.contract.outline.choice(position)[0] if position <= len(self.contract.steps) else position
        tools = (tool for earlier in void if earlier < first for tool in self.effects_of(earlier))
        return replace(self, facts=self.facts.union(*map(changes_of, tools)))

    def effects_of(self, position: int) -> list[ToolSpec]:
        step = self.contract.steps[position - 1]
        if isinstance(step, Work):
            named = {call.tool for call in step.calls or ()}
            return [tool for tool in self.contract.effects if tool.name in named or not self.executor.follows_steps]
        return [tool for callee in callees_of(step) for one in self.deps.family(callee.edition) for tool in one.effects]

    def reaches(self, expressions: Iterable[Expr], void: Set[int] = frozenset()) -> bool:
        return any(not self.inputs.isdisjoint(expr.inputs) or self._reads_any(expr, void) for expr in expressions)

    def decides(self, position: int, void: Set[int]) -> bool:
        """Whether it bears on the step's being taken, on which children it has, or on the rules for their calls."""
        return self.chooses(position, void) or self.reaches_rules(position, void)

    def chooses(self, position: int, void: Set[int]) -> bool:
        return self._alters(choosing(self.contract.steps[position - 1]), void) or self.reroutes(position, void)

    def reroutes(self, position: int, void: Set[int]) -> bool:
        """Whether an earlier step that has a say in this one's being reached may now go another way."""
        outline, steps = self.contract.outline, self.contract.steps
        return any(
            at not in outline.choice(position) or self._alters(expressions_of([steps[at - 1].guard]), void)
            for at in outline.deciders(position)
            if at in void
        )

    def reaches_rules(self, position: int, void: Set[int] = frozenset()) -> bool:
        rules = [expr for tool in self.effects_of(position) for expr in in_play(self.contract, tool.name)]
        return self.reaches(rules) or any(self._results_of(void).intersection(expr.results) for expr in rules)

    def below(self, callee: Callee, void: Set[int]) -> "Change":
        contract = self.deps.contract(callee.edition)
        inputs = frozenset(name for name, expr in callee.inputs.items() if self._alters([expr], void))
        return Change(self.deps, contract, self.executor.for_child(contract.executor), inputs, self.facts)

    @property
    def is_read(self) -> bool:
        """By anything at all. An input that is only declared, or only passed down to be declared, is not."""
        if not (self.inputs or self.facts):
            return False
        return _is_read(self.deps, self.contract.edition, self.executor, self.inputs, self.facts)

    def stirs(self, expressions: Iterable[Expr]) -> bool:
        """Whether they read a fact that may be about to change."""
        if not self.facts:
            return False
        changed = changed_by(None if ANY_FACT in self.facts else self.facts, self.contract, self.deps.project.readings)
        return any(fact.name in changed for fact in reached(self.contract, expressions))

    def _alters(self, expressions: Collection[Expr], void: Set[int]) -> bool:
        return self.reaches(expressions, void) or self.stirs(expressions)

    def _bears_on(self, position: int, void: Set[int]) -> bool:
        steps, sees_all = self.contract.steps, bool(self.inputs) and not self.executor.follows_steps
        if position > len(steps):
            return sees_all or self._bears_on_calls([g.closing for g in self.contract.goals if g.closing], void)
        step = steps[position - 1]
        if isinstance(step, Work) and (sees_all or self._bears_on_calls(step.calls or (), void)):
            return True
        if (isinstance(step, AskRole) and self.inputs) or (
            isinstance(step, Timer) and min(void, default=position) < position
        ):
            return True
        is_shown_results = isinstance(step, AskRole) or (isinstance(step, Work) and not self.executor.follows_steps)
        if is_shown_results and self._results_of(at for at in void if at < position):
            return True
        return self.decides(position, void) or any(self.below(callee, void).is_read for callee in callees_of(step))

    def _bears_on_calls(self, calls: Iterable[CallTemplate], void: Set[int]) -> bool:
        return any(
            self._alters(call.args.values(), void) or self.reaches(in_play(self.contract, call.tool)) for call in calls
        )

    def _results_of(self, positions: Iterable[int]) -> set[str]:
        return {name for at in positions for step in self.contract.steps[at - 1 : at] for name in step.gives}

    def _reads_any(self, expr: Expr, void: Set[int]) -> bool:
        if expr.results and not self._results_of(void).isdisjoint(expr.results):
            return True
        if not void or "steps" not in expr.uses:
            return bool(void) and "history" in expr.uses
        named = {
            position for position in range(1, len(self.contract.steps) + 1) if reads_step(self.contract, expr, position)
        }
        return bool(expr.facts) or not named or not named.isdisjoint(void)


def is_foreseeable(expressions: Iterable[Expr]) -> bool:
    """Whether they can be worked out now, from the inputs alone, as they will be when their turn comes."""
    return all(not expr.facts and set(expr.uses) <= {"principal", "args"} for expr in expressions)


def has_inputs_for(expressions: Iterable[Expr], inputs: JsonObject) -> bool:
    """Not if one is still to be asked for."""
    return all(name in inputs for expr in expressions for name in expr.inputs)


@lru_cache(maxsize=256)  # many steps may run one spec, and each item of a long list asks
def _is_read(
    deps: Dependencies, edition: str, executor: ExecutorRef, inputs: frozenset[str], facts: frozenset[str]
) -> bool:
    contract = deps.contract(edition)
    change = Change(deps, contract, executor, inputs, facts)
    outside_steps = tuple(value for name, value in contract if name not in ("steps", "facts"))
    is_seen = any(goal.condition is None for goal in contract.goals) or not (
        contract.outline.work or executor.follows_steps
    )
    skipped_on = (
        expr
        for at, condition in enumerate(contract.preconditions)
        if response_to(contract.failure, "unmet precondition", at).action == "skip"
        for expr in condition.expressions
    )
    return (
        (is_seen and bool(inputs))
        or change.reaches(part for part in values_in(outside_steps) if isinstance(part, Expr))
        or change.stirs([*skipped_on, *(output.value for output in contract.outputs)])
        or bool(change.voids(range(1, len(contract.steps) + 1)))
    )
