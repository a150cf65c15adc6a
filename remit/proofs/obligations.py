"""Proving that a condition follows from what is known, and saying why when it doesn't."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import z3

from remit.model.conditions import Condition, Fact
from remit.model.diagnostics import Diagnostic
from remit.model.steps import AskRole, Callee, ForEach, Step, callees_of
from remit.proofs.family import Family
from remit.proofs.paths import leads_to
from remit.proofs.search import find_example
from remit.proofs.theory import Answer
from remit.proofs.values import ALWAYS, Formula, bearing_on
from remit.proofs.witness import Witness
from remit.proofs.wording import error, listed, quoted, situation, warning
from remit.proofs.world import WAITING, Change, Place, Reach, reached

ANY_POINT = 0  # in place of the position of a change, where it is all that may come before the clean-up
MOST_PHRASES = 3
# Each question takes time in proportion to the spec, so the number of them must not grow with the spec too.
MOST_REPORTED = 10  # unproved conditions of one spec
MOST_EXPLAINED = 3  # of those, with an example and the step at fault
MOST_SUSPECTS = 6  # steps that are tried as the cause, or as the cure
EFFORT_TO_EXPLAIN = 6_000_000  # that is left for questions once the spec has an error
ONE_BY_ONE = 8  # conditions, past which they are first tried together


@dataclass(frozen=True)
class Need:
    """A child's precondition as step `position` starts it or, one past the last step, a goal."""

    place: Place
    condition: Condition
    parent: Place
    position: int
    given: Formula = ALWAYS

    @property
    def is_goal(self) -> bool:
        return self.position > len(self.parent.contract.steps)

    @property
    def is_in_cleanup(self) -> bool:
        return self.position in self.parent.contract.outline.cleanup

    @property
    def claim(self) -> Formula:
        return self.place.holds(self.condition)

    @property
    def facts(self) -> list[Fact]:
        return reached(self.place.contract, self.condition.expressions)


class Knowledge:
    def __init__(self, entry: Place, family: Family) -> None:
        self.entry, self.family = entry, family
        self.contract, self.theory = entry.contract, entry.theory
        self.label = entry.contract.outline.label
        self.formulas: list[Formula] = []
        self.diagnostics: list[Diagnostic] = []
        self._phrases: list[tuple[Place, Condition]] = []

    @property
    def has_errors(self) -> bool:
        return self._errors > 0

    @property
    def _errors(self) -> int:
        return sum(found.severity == "error" for found in self.diagnostics)

    @property
    def has_given_up(self) -> bool:
        """Only ever with an error to show for it."""
        return self._errors >= (1 if self.theory.for_proofs.is_spent else MOST_REPORTED)

    def has_failed(self, step: Step) -> bool:
        return any(found.line == step.line for found in self.diagnostics)

    def add(self, formula: Formula) -> None:
        self.formulas.append(formula)

    def learn(self, place: Place, conditions: Iterable[Condition], when: Formula = ALWAYS) -> None:
        for condition in conditions:
            self.add(z3.Implies(when, place.holds(condition)))
            self._phrases.append((place, condition))

    def person_before(self, position: int) -> int:
        """The position of the latest `Ask` on the way to this one, or 0. The clean-up may come before any other."""
        contract, outline = self.contract, self.contract.outline
        earlier = range(outline.work + 1 if position in outline.cleanup else 1, position)
        asks = (at for at in earlier if isinstance(contract.steps[at - 1], AskRole))
        return max((at for at in asks if leads_to(contract, at, position)), default=0)

    def leading(self, place: Place, conditions: Sequence[Condition], given: Formula = ALWAYS) -> int:
        """How many at the start of a long list are proved together, and so need no question each."""

        def is_doubtful(last: int) -> bool:
            return not self.theory.proves([*self.formulas, given], place.all_hold(conditions[: last + 1]))

        if len(conditions) <= ONE_BY_ONE or self.has_given_up:
            return 0
        last = len(conditions) - 1
        return bisect_left(range(last), True, key=is_doubtful) if is_doubtful(last) else len(conditions)

    def meet(self, need: Need) -> bool:
        """Whether it is proved. If not, it is reported."""
        known = [*self.formulas, need.given]
        answer = self.theory.ask(*known, z3.Not(need.claim))
        if answer != "impossible" and self.contract.assumptions and not need.is_in_cleanup:
            known, answer = self._with_assumptions(known, need)
        if answer == "impossible":
            return True
        later = self._established_later(need)
        if later is None and (person := self._person_for(need)):
            self.diagnostics += [] if need.is_goal else [self._left_to_a_person(need, person)]
            return False
        example, help = None, self._help(need, later)
        if answer == "unknown" and self.has_errors:
            return False  # it may be only that little effort is left
        self.theory.for_proofs.cut_to(EFFORT_TO_EXPLAIN)
        if answer == "unknown":
            why, help = "the proof reached its limit of effort.", f"{help}; if it does follow, split this spec"
        elif self._errors >= MOST_EXPLAINED:
            why = "mend the errors above to see why."
        else:
            example = find_example(self.theory, [*bearing_on(need.claim, known), z3.Not(need.claim)])
            why = f"{self._cause(need, known)}." + (self._example(need, example) if example else "")
        verdict = "may not hold" if example else "could not be proved"
        if need.is_goal:
            message = f"the goal {quoted(need.condition)} {verdict} after the last step: {why}"
            self.diagnostics.append(error("unproved-goal", self.contract, need.condition, message, help))
        else:
            step = self.contract.steps[need.position - 1]
            message = f"{self._needs(need)}, and that {verdict} when it starts: {why}"
            self.diagnostics.append(error("unproved-precondition", self.contract, step, message, help))
        return False

    def _with_assumptions(self, known: list[Formula], need: Need) -> tuple[list[Formula], Answer]:
        """An assumption that is known to be false at this point would prove anything, so it is not used."""
        assumed = [place.holds(each) for place in (need.parent, self.entry) for each in self.contract.assumptions]
        answer = self.theory.ask(*known, *assumed, z3.Not(need.claim))
        if answer != "impossible":  # then fewer of them won't prove it either
            return [*known, *assumed], answer
        known = self.theory.with_possible(known, assumed)
        return known, self.theory.ask(*known, z3.Not(need.claim))

    def _changes(self, need: Need) -> list[Change]:
        changes = (change for change in need.place.state.changes if change.reach.touches(need.facts))
        return [
            change
            for change in changes
            if change.position == ANY_POINT or leads_to(self.contract, change.position, need.position)
        ]

    def _person_for(self, need: Need) -> int:
        """An `Ask` that could see to it: no tool may change its facts afterwards."""
        person = self.person_before(need.position)
        after = (change for change in self._changes(need) if change.position > person)
        return person if need.facts and all(WAITING in change.reach.tools for change in after) else 0

    def _established_later(self, need: Need) -> int | None:
        """A later step whose own goals imply it."""
        state = need.place.state.changed(Reach({WAITING: None}))
        claim, parent = need.place.at(state).holds(need.condition), need.parent.at(state)
        for position, callee in islice(self._later_changers(need), MOST_SUSPECTS):
            contract = self.family.contracts[callee.spec]
            promised = parent.child(callee, contract).all_hold(contract.goal_conditions)
            if self.theory.proves([promised], claim) and self.theory.ask(promised) == "possible":
                return position
        return None

    def _later_changers(self, need: Need) -> Iterator[tuple[int, Callee]]:
        seen = set()
        for position, step in enumerate(self.contract.steps[need.position :], need.position + 1):
            if step.cleanup != need.is_in_cleanup or not leads_to(self.contract, need.position, position):
                continue
            for callee in () if isinstance(step, ForEach) else callees_of(step):
                if (call := (callee.spec, *(each.source for each in callee.inputs.values()))) not in seen:
                    seen.add(call)
                    if self.family.reach(self.family.contracts[callee.spec]).touches(need.facts):
                        yield position, callee

    def _suspects(self, need: Need, changes: list[Change]) -> list[Change]:
        """Latest first. Of many: the last two, the first, and those that came just after it was last spoken of."""
        if len(changes) <= MOST_SUSPECTS:
            return changes[::-1]
        about, order = Reach({WAITING: tuple(need.facts)}), [change.serial for change in changes]
        chosen = {len(changes) - 1, len(changes) - 2, 0}
        for place, condition in reversed(self._phrases):
            if len(chosen) < MOST_SUSPECTS and about.touches(reached(place.contract, condition.expressions)):
                since = place.state.changes[-1].serial if place.state.changes else -1
                chosen.add(min(bisect_left(order, since + 1), len(changes) - 1))
        return [changes[index] for index in sorted(chosen, reverse=True)]

    def _needs(self, need: Need) -> str:
        child, condition = need.place.contract, need.condition
        who = "the clean-up" if need.is_in_cleanup else f"step {self.label(need.position)}"
        return f"{who} runs `{child.name}`, which needs {quoted(condition)} ({child.file}:{condition.line})"

    def _cause(self, need: Need, known: list[Formula]) -> str:
        """Names the change before which it still held, or else the last one that bears on it."""
        state, changes = need.place.state, self._changes(need)
        for change in self._suspects(need, changes):
            if change.position == ANY_POINT:
                return "the clean-up may begin at any point of the run"
            before = replace(state, changes=state.changes[: state.changes.index(change)])
            if self.theory.proves(known, need.place.at(before).holds(need.condition)):
                return f"it holds earlier, but {self._may_change(change, need)}"
        reason = "no step ensures it" if need.is_goal else "nothing before it establishes that"
        if self.theory.for_proofs.is_spent:
            reason = "it does not follow from what is known by then"
        by_tools = [change for change in changes if WAITING not in change.reach.tools]
        return f"{reason}, and {self._may_change(by_tools[-1], need)}" if by_tools else reason

    def _may_change(self, change: Change, need: Need) -> str:
        fact, tool = next(change.reach.changing(need.facts))
        step, label = self.contract.steps[change.position - 1], self.label(change.position)
        who = f"step {label}, {quoted(step)},"
        if change.alongside:
            who = f"another run in step {label}"
        elif change.position == need.position:
            who = f"an earlier round of step {label}"
        if tool.startswith(WAITING):
            return f"{who} waits for `{fact.name}` to change"
        undeclared = "" if change.reach.tools[tool] is not None else " (it declares no `changes`)"
        return f"{who} may change `{fact.name}` with the tool `{tool}`{undeclared}"

    def _example(self, need: Need, example: Witness) -> str:
        current = {need.place.name(fact.name).get_id() for fact in need.facts}
        phrases = {
            quoted(condition): None
            for place, condition in self._phrases
            if any(place.name(name).get_id() in current for expr in condition.expressions for name in expr.facts)
            and example.is_true(place.holds(condition))
        }
        found = situation(example, need.place, need.condition.expressions)
        shown = list(phrases)[-MOST_PHRASES:]
        though = f", while {listed(shown)} {'holds' if len(shown) == 1 else 'hold'}" if shown else ""
        return f" For example, {listed(found)}{though}." if found else ""

    def _help(self, need: Need, later: int | None) -> str:
        """The fixes that keep every check come first."""
        phrase, here, child = quoted(need.condition), self.contract.file, need.place.contract.file
        move = []
        if later is not None:
            step = self.contract.steps[later - 1]
            move = [f"step {self.label(later)}, {quoted(step)}, establishes it: move that step earlier"]
        establish = [] if move else [f"add a step that establishes {phrase} (`Wait until` does)"]
        ask = "have a person see to it, with a step `Ask ROLE to ...`"
        if need.is_goal:
            return "; ".join(
                [*move, *establish, "write it under `Assume:`, to have it checked at run time", f"or {ask}"]
            )
        skip = (
            f"in {child}, add `Unmet precondition: skip` under `Failure:`. That spec is then skipped when this is "
            "false, and still checks it before each effect"
        )
        if need.is_in_cleanup:
            return ". Or ".join([*move, skip, f"in {here}, begin the step with `If`, and the condition {phrase}"])
        ways = [*establish, ask]
        if not isinstance(self.contract.steps[need.position - 1], ForEach):  # whose items an assumption can't name
            ways.append("write it under `Assume:` as well, if it reads the same facts there")
        assume = (
            f"in {child}, move it under `Assume:`. That gives up the check before each effect: if it stops being true "
            "after the start, such as while an approval waits, the effect still happens"
        )
        return ". Or ".join([*move, skip, f"in {here}, {', or '.join(ways)}", assume])

    def _left_to_a_person(self, need: Need, person: int) -> Diagnostic:
        message = f"{self._needs(need)}; only the person asked in step {self.label(person)} can see to that"
        help = "it is checked when the step starts; to wait for it instead, add a step `Wait until` before this one"
        return warning("left-to-a-person", self.contract, self.contract.steps[need.position - 1], message, help)
