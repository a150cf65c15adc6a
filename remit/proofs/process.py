"""Walks a contract's steps, keeping what is known after each, and has each child's needs and each goal proved."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import z3

from remit.expressions.readings import exit_is_read
from remit.model.conditions import Condition, Expr
from remit.model.contract import Contract, Goal
from remit.model.diagnostics import Diagnostic
from remit.model.failure import response_to
from remit.model.steps import Block, Callee, Finish, ForEach, Parallel, Repeat, Run, Step, Timer, Wait, Work
from remit.proofs import values
from remit.proofs.family import Family
from remit.proofs.obligations import ANY_POINT, Knowledge, Need
from remit.proofs.values import ALWAYS, FAIL, FALSE, Formula, Term, V
from remit.proofs.wording import error, quoted
from remit.proofs.world import WAITING, Place, Reach, reached

HAS_COME = Expr(source="now >= moment")


def check_process(contract: Contract, family: Family) -> list[Diagnostic]:
    if all(isinstance(step, Work | Block | Finish | Timer) for step in contract.steps):
        return []  # the work is the executor's, and the goals are for the verifier
    at_any_exit = Walk(contract, family).check_cleanup() if contract.outline.cleanup else []
    if any(found.severity == "error" for found in at_any_exit):
        return at_any_exit
    return list(dict.fromkeys([*Walk(contract, family).check(), *at_any_exit]))


class Walk:
    """It passes every step once. What a step changes or establishes counts only on the paths that take it."""

    def __init__(self, contract: Contract, family: Family) -> None:
        self.contract, self.family, self.outline = contract, family, contract.outline
        self.here = Place.entry(contract)
        self.theory = self.here.theory
        self.known = Knowledge(self.here, family)
        self.known.learn(self.here, [*contract.preconditions, *contract.invariants])
        self.results: dict[int, Term] = {}
        self.follows_results = contract.reads_steps
        self.taken: dict[int, Formula] = {}  # by position
        self.ran_out: dict[int, Formula] = {}  # of the steps that an `Otherwise` follows
        self.position = 0

    @property
    def is_cleaning_up(self) -> bool:
        return self.position > self.outline.work

    @property
    def tolerant(self) -> bool:
        """A step of the clean-up is tried until it succeeds."""
        return self.contract.tolerates_failed_steps and not self.is_cleaning_up

    def check(self) -> list[Diagnostic]:
        counts = self._walk()
        if self.known.has_errors:
            return self.known.diagnostics
        self._move_on()
        if self.theory.ask(*self.known.formulas) == "impossible":
            return [*self.known.diagnostics, self._dead_end(counts)]
        finishes = (self.taken[at] for at, step in enumerate(self.contract.steps, 1) if isinstance(step, Finish))
        as_planned = _none_of([*finishes, *self.ran_out.values()])
        goals = [(goal, goal.condition) for goal in self.contract.goals if goal.condition]
        conditions = [condition for goal, condition in goals if not self._is_for_the_verifier(goal, condition)]
        for condition in conditions[self.known.leading(self.here, conditions, as_planned) :]:
            if not self.known.has_given_up:
                self.known.meet(Need(self.here, condition, self.here, self.position, as_planned))
        return self.known.diagnostics

    def check_cleanup(self) -> list[Diagnostic]:
        """It may begin at any point, so any fact may have changed, and any step may be without a result."""
        self.position, self.follows_results = self.outline.work, False
        self.here = self.here.at(self.here.state.changed(Reach({WAITING: None}), ANY_POINT))
        self._walk()
        return self.known.diagnostics

    def _walk(self) -> list[int]:
        """To the last step, or the first with an error. Returns how much was known after each."""
        invariants, counts = self.family.lasting_invariants(self.contract), []
        for step in self.contract.steps[self.position :]:
            self._move_on()
            if self.position not in self.taken:
                self._choose()
            self._take(step, self.taken[self.position])
            if self.known.has_errors:
                break  # all that follows would rest on it
            self.known.learn(self.here, () if self.is_cleaning_up else invariants)
            counts.append(len(self.known.formulas))
        return counts

    def _move_on(self) -> None:
        self.position += 1
        self.here = self.here.at(self.here.state.later())
        self._show_results()

    def _show_results(self) -> None:
        if self.follows_results:
            self.here = self.here.with_(
                steps=self.theory.map_of(self.outline.numbered(self.results, self.theory.list_of))
            )

    def _choose(self) -> None:
        """Says when this step is taken, and when each of its alternatives is, from one reading of the facts."""
        outline, position = self.outline, self.position
        block, wait = outline.enclosing(position), outline.waited_on(position)
        reaches = self.ran_out[wait] if wait else self.taken[block] if block else ALWAYS
        reaches = _both(reaches, _none_of([self.taken[at] for at in outline.finishes_before(position)]))
        guards = {at: self.contract.steps[at - 1].guard for at in outline.choice(position)}
        if any(guards.values()) and self.known.person_before(position):
            taken, _ = self._alternatives(guards, reaches)
            if any(self.theory.ask(*self.known.formulas, runs) == "impossible" for runs in taken.values()):
                for guard in filter(None, guards.values()):  # they are there to see what that person did
                    self.here = self.here.unsettled(guard, position, reaches)
        taken, none = self._alternatives(guards, reaches)
        self.taken |= taken
        if not self.tolerant:  # a guard that can't be worked out fails its step, as does running out to no purpose
            may_take_none = not wait or self._goes_on_exhausted(wait)
            self.known.add(z3.Implies(reaches, z3.Or(*taken.values(), z3.And(none, may_take_none))))

    def _alternatives(
        self, guards: Mapping[int, Condition | None], reaches: Formula
    ) -> tuple[dict[int, Formula], Formula]:
        """When each is taken, and when all their guards are false."""
        taken = {}
        for at, guard in guards.items():
            taken[at] = _both(reaches, self.here.holds(guard) if guard else ALWAYS)
            reaches = _both(reaches, self.here.outcome(guard) == FALSE if guard else z3.Not(ALWAYS))
        return taken, reaches

    def _goes_on_exhausted(self, position: int) -> bool:
        return isinstance(self.contract.steps[position - 1], Repeat) and exit_is_read(self.contract, position)

    def _take(self, step: Step, runs: Formula) -> None:
        result = self.results[self.position] = self.theory.json(f"result of step {self.position}")
        self.theory.law(V.is_List(result) if isinstance(step, ForEach | Parallel) else V.is_Map(result))
        if self.outline.fallbacks(self.position):
            self.ran_out[self.position] = z3.And(runs, self._exit_is(result, "exhausted"))
        if isinstance(step, Wait):
            self.here = self.here.unsettled(step.until, self.position, runs)
            self.known.learn(self.here, [step.until], self._completes(result, runs, self.ran_out.get(self.position)))
        elif isinstance(step, Timer):
            self._timer(step, runs, result)
        elif isinstance(step, Repeat):
            self._repeat(step, runs, result)
        elif isinstance(step, ForEach):
            self._for_each(step, runs)
        elif isinstance(step, Parallel):
            self._run(step.callees, runs, [self.theory.item(result, z3.IntVal(at)) for at in range(len(step.callees))])
        elif isinstance(step, Run):
            self._run((step.callee,), runs, [result])
        else:
            self._change(self.family.reach_of_step(self.contract, step), runs)

    def _timer(self, step: Timer, runs: Formula, result: Term) -> None:
        moment = self.here.value(step.time)
        self.here = self.here.at(self.here.state.later())
        if step.unit is None:
            has_come = z3.And(moment != FAIL, self.here.with_(moment=moment).value(HAS_COME) != FALSE)
            self.known.add(z3.Implies(self._completes(result, runs), has_come))

    def _change(self, reach: Reach, when: Formula) -> None:
        self.here = self.here.at(self.here.state.changed(reach, self.position, when))

    def _exit_is(self, result: Term, exit: str) -> Formula:
        return self.theory.field(result, self.theory.constant("exit")) == self.theory.constant(exit)

    def _completes(self, result: Term, runs: Formula, goes_on: Formula | None = None) -> Formula:
        """Whether the step ended well. Where a failure stops the run, only the runs that go on matter."""
        completes = self._exit_is(result, "complete")
        self.known.add(z3.Implies(completes, runs))
        if not self.tolerant:
            self.known.add(z3.Implies(runs, completes if goes_on is None else z3.Or(completes, goes_on)))
        return completes

    def _run(self, callees: tuple[Callee, ...], runs: Formula, results: list[Term]) -> None:
        """Side by side: whatever one of them may change, it may change before, during or after each of the others."""
        reaches = [self.family.reach(self.family.contracts[callee.spec]) for callee in callees]
        others = [Reach.union(*reaches[:index], *reaches[index + 1 :]) for index in range(len(callees))]
        children = [self._start(callee, self.here, reach, runs) for callee, reach in zip(callees, others, strict=True)]
        if self.known.has_errors:
            return  # the walk ends at this step
        outcomes = []
        for child, reach, result in zip(children, reaches, results, strict=True):
            skips, late = self._skips(child, result)
            outcomes.append(self._completes(result, runs, skips))
            self.known.learn(child, child.contract.preconditions, outcomes[-1])
            self._change(reach, runs if skips is None or late else z3.And(runs, z3.Not(skips)))
        ends = []
        for child, reach, result, completes in zip(children, others, results, outcomes, strict=True):
            ends.append(self.here.state.changed(reach, self.position, runs, alongside=True).later(child.state))
            self._finish(child.at(ends[-1]), result, completes)
        self.here = self.here.at(self.here.state.later(*ends))

    def _start(self, callee: Callee, scope: Place, alongside: Reach, given: Formula) -> Place:
        """Has the child's preconditions proved, in order, and returns the child as it begins."""
        contract = self.family.contracts[callee.spec]
        passed = scope.child(callee, contract)

        def child() -> Place:
            return passed.at(self.here.state.changed(alongside, self.position, alongside=True).later())

        entry = child()
        proved = self.known.leading(entry, contract.preconditions, given)
        for index, condition in enumerate(contract.preconditions[proved:], proved):
            if self.known.has_given_up:
                break
            earlier = entry.all_hold(contract.preconditions[:index])
            need = Need(entry, condition, scope.at(entry.state), self.position, z3.And(given, earlier))
            if not _is_skippable(contract, index) and not self.known.meet(need):
                # Go on as if it had been seen to, since the child starts only if it has.
                self.here = self.here.at(passed.at(self.here.state).unsettled(condition, self.position).state)
                entry = child()
        return entry

    def _skips(self, child: Place, result: Term) -> tuple[Formula | None, bool]:
        """Whether the child ends as skipped, if it can; and whether that may be after it has done something."""
        contract, skips = child.contract, self._exit_is(result, "skipped")
        if contract.assumptions and _is_skippable(contract, None):
            return skips, True
        optional = [each for index, each in enumerate(contract.preconditions) if _is_skippable(contract, index)]
        return (z3.And(skips, z3.Not(child.all_hold(optional))) if optional else None), False

    def _finish(self, child: Place, result: Term, completes: Formula) -> None:
        self.known.learn(child, child.contract.goal_conditions, completes)
        self.known.learn(child, self.family.final_invariants(child.contract), completes)
        if not self.contract.reads_steps:
            return
        for part, entries in (
            ("inputs", self.theory.contents_of(child.inputs)),
            ("outputs", {output.name: child.value(output.value) for output in child.contract.outputs}),
        ):
            held = self.theory.field(result, self.theory.constant(part))
            self.known.add(z3.Implies(completes, z3.And(V.is_Map(result), V.is_Map(held))))
            for name, value in entries.items():
                is_plain = z3.And(values.is_json(value), value != FAIL)
                passed = self.theory.field(held, self.theory.constant(name))
                self.known.add(z3.Implies(z3.And(completes, is_plain), passed == value))

    def _for_each(self, step: ForEach, runs: Formula) -> None:
        """One item stands for all. The other items' runs are its siblings, and nothing is established."""
        items = self.here.value(step.each.of)
        index = self.theory.index(items)
        item = self.theory.item(items, index)
        as_json = z3.If(values.is_json(item), item, self.theory.json("as json", item))
        scope = self.here.with_(**{step.each.name: as_json})
        chosen = z3.And(runs, values.in_range(items, index), scope.all_hold([step.where] if step.where else []))
        reach = self.family.reach_of_step(self.contract, step)
        self._start(step.callee, scope, reach, chosen)
        self._change(reach, runs)

    def _repeat(self, step: Repeat, runs: Formula, result: Term) -> None:
        """The first round starts from what is known, and a later one from what the round before it left."""
        reach = self.family.reach_of_step(self.contract, step)
        self._start(step.callee, self.here, Reach(), z3.And(runs, z3.Not(self.here.holds(step.until))))
        if step.times > 1 and not self.known.has_failed(step):
            before, count = self.here, len(self.known.formulas)
            self._change(reach, ALWAYS)
            earlier = self.here.child(step.callee, self.family.contracts[step.callee.spec])
            outcome = self.theory.json(f"a round of step {self.position}")
            skips, late = self._skips(earlier, outcome)
            self._change(reach, ALWAYS if skips is None or late else z3.Not(skips))
            self._finish(earlier.at(self.here.state.later()), outcome, self._completes(outcome, ALWAYS, skips))
            self.known.learn(self.here, () if self.is_cleaning_up else self.family.lasting_invariants(self.contract))
            self.here = self.here.unsettled(step.until, self.position)
            self._start(step.callee, self.here, Reach(), z3.And(runs, z3.Not(self.here.holds(step.until))))
            self.here = before
            del self.known.formulas[count:]
        self._change(reach, runs)
        self.here = self.here.unsettled(step.until, self.position, runs)
        self._show_results()  # its `until` may read its last round
        if self.tolerant:
            ends_well = self._exit_is(result, "complete")
        elif self.position in self.ran_out or self._goes_on_exhausted(self.position):
            ends_well = z3.Not(self._exit_is(result, "exhausted"))
        else:
            ends_well = ALWAYS
        self.known.learn(self.here, [step.until], z3.And(runs, ends_well))

    def _is_for_the_verifier(self, goal: Goal, condition: Condition) -> bool:
        """Whether something that promises nothing could be what establishes the goal."""
        if goal.closing or any({"steps", "history", "results"} & set(expr.uses) for expr in condition.expressions):
            return True
        facts = reached(self.contract, condition.expressions)
        open_ended = (step for step in self.contract.steps if isinstance(step, Work | ForEach))
        return any(self.family.reach_of_step(self.contract, step).touches(facts) for step in open_ended)

    def _dead_end(self, counts: list[int]) -> Diagnostic:
        def is_stuck(count: int) -> bool:
            return self.theory.ask(*self.known.formulas[:count]) == "impossible"

        position = bisect_left(counts[:-1], True, key=is_stuck) + 1
        step = self.contract.steps[position - 1]
        why = "what it must bring about contradicts what is known by then"
        message = f"step {self.outline.label(position)}, {quoted(step)}, can never finish: {why}"
        help = "check this spec's preconditions and invariants against the step's goals, and its tools' `changes`"
        return error("contradiction", self.contract, step, message, help)


def _both(one: Formula, other: Formula) -> Formula:
    """`ALWAYS` is kept as it is, since a change that is certain makes for smaller terms."""
    return other if one.eq(ALWAYS) else one if other.eq(ALWAYS) else z3.And(one, other)


def _none_of(formulas: Sequence[Formula]) -> Formula:
    return z3.Not(z3.Or(*formulas)) if formulas else ALWAYS


def _is_skippable(contract: Contract, precondition: int | None) -> bool:
    return response_to(contract.failure, "unmet precondition", precondition).action == "skip"
