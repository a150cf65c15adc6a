"""Whether a past run would have started under a changed spec, and met its goals, as far as its record can say."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from remit.audit.chain import Chain, typed_answer
from remit.expressions import Scope
from remit.gate import Ground
from remit.model.base import JsonObject, Value
from remit.model.conditions import Condition
from remit.model.contract import Contract, Goal
from remit.model.decisions import Context
from remit.model.events import Admitted, Amended, EntryChecked, GoalsVerified, Migrated, PersonDecided, Requested
from remit.model.turns import GoalState
from remit.reports.replay_grounds import recorded_facts, with_default_inputs
from remit.runtime.core.attempt import expressions_of
from remit.runtime.core.facts import reached

Outcome = Literal["met", "unmet", "unknown"]
ERASED = ("values that were erased",)


class Rechecked(Value):
    run: str
    entry: int
    was: Outcome
    now: Outcome
    because: tuple[str, ...] = ()  # the sentences that don't hold, and no value
    missing: tuple[str, ...] = ()  # what the spec now needs, and the record doesn't have


class Rechecks(Value):
    checked: int  # runs that got as far as this check
    same: int
    now_unmet: int
    now_met: int
    unknown: int
    differences: tuple[Rechecked, ...]

    @staticmethod
    def of(found: Sequence[Rechecked]) -> "Rechecks":
        differences = tuple(each for each in found if each.now != each.was or each.now == "unknown")
        counts = Counter(each.now for each in differences)
        return Rechecks(
            checked=len(found),
            same=len(found) - len(differences),
            now_unmet=counts["unmet"],
            now_met=counts["met"],
            unknown=counts["unknown"],
            differences=differences,
        )


class Doubts(NamedTuple):
    unmet: list[str]
    missing: list[str]

    @property
    def outcome(self) -> Outcome:
        """One that does not hold decides, whatever else is unknown."""
        return "unmet" if self.unmet else "unknown" if self.missing else "met"

    def rechecked(self, run: str, entry: int, was: Outcome) -> Rechecked:
        missing = tuple(dict.fromkeys(self.missing))
        return Rechecked(run=run, entry=entry, was=was, now=self.outcome, because=tuple(self.unmet), missing=missing)


def at_entry(chain: Chain, stored: Callable[[str], Contract], new: Contract) -> Iterator[Rechecked]:
    """On the check that let the run start, or else on its last."""
    checks = chain.of(EntryChecked)
    passed = [check for check in checks if check.event.state == "ready"]
    for number, at, event in passed[:1] or checks[-1:]:
        admitted, old = chain.of(Admitted)[0], stored(chain.edition_at(number) or "")
        if chain.resolved[number].gone or chain.resolved[admitted.number].gone:
            yield Rechecked(run=chain.run_id, entry=number, was=_met(bool(passed)), now="unknown", missing=ERASED)
            continue
        inputs, now = _inputs_at(chain, old, number), datetime.fromtimestamp(at, UTC)
        past = Ground(old, event.facts, Context(inputs=inputs, now=now, principal=admitted.event.principal))
        was = "met" if passed else _tested(past, old, _on_entry(old)).outcome
        yield _tested(past, new, _on_entry(new)).rechecked(chain.run_id, number, was)


def at_verification(chain: Chain, stored: Callable[[str], Contract], new: Contract) -> Iterator[Rechecked]:
    """On the run's last verification."""
    for number, _, event in chain.of(GoalsVerified)[-1:]:
        if chain.resolved[number].gone:
            was = _met(event.result in ("verified", "provisional"))
            yield Rechecked(run=chain.run_id, entry=number, was=was, now="unknown", missing=ERASED)
            continue
        old = stored(chain.edition_at(number) or "")
        past = Ground(old, event.facts, event.context)
        before, after = (_goals(past, event.goals, contract) for contract in (old, new))
        yield after.rechecked(chain.run_id, number, before.outcome)


def _met(holds: bool) -> Outcome:
    return "met" if holds else "unmet"


def _on_entry(contract: Contract) -> list[Condition]:
    """The assumptions of a process may come true later."""
    return [*contract.preconditions, *contract.invariants, *(() if contract.callees else contract.assumptions)]


def _inputs_at(chain: Chain, contract: Contract, number: int) -> JsonObject:
    inputs: JsonObject = {}
    asked: dict[str, str] = {}
    for _, _, event in (entry for entry in chain.events if entry.number < number):
        if isinstance(event, Admitted | Amended | Migrated):
            inputs = event.inputs
        elif isinstance(event, Requested) and event.input:
            asked[event.id] = event.input
        elif isinstance(event, PersonDecided) and (name := asked.get(event.request)):
            answer = typed_answer(contract, name, event.text)
            inputs = inputs if answer is None else inputs | {name: answer}
    return inputs


def _goals(past: Ground, states: Sequence[GoalState], contract: Contract) -> Doubts:
    doubts = _tested(past, contract, contract.goal_conditions)
    judged = {_question(goal): state.status for goal, state in zip(past.contract.goals, states, strict=True)}
    for goal in (goal for goal in contract.goals if goal.condition is None):
        status = judged.get(_question(goal), "unjudged")
        if status == "unmet":
            doubts.unmet.append(f"{goal.text} (judged not to be so)")
        elif status == "unjudged":
            doubts.missing.append(f"a judgement of `{goal.text}`")
    return doubts


def _question(goal: Goal) -> tuple[str, str | None]:
    return goal.text.casefold().removesuffix("."), goal.judge


def _tested(past: Ground, contract: Contract, conditions: Sequence[Condition]) -> Doubts:
    context = past.context.model_copy(update={"inputs": with_default_inputs(contract, past.context.inputs)})
    facts, lacking = recorded_facts(past, contract, context, expressions_of(conditions))
    scope, doubts = Scope(contract, facts, context), Doubts([], [])
    was_used = {name for expr in expressions_of(past.contract.goal_conditions) for name in expr.uses}
    for condition in conditions:
        expressions = condition.expressions
        unrecorded = {"steps", "history"} & {name for expr in expressions for name in expr.uses} - was_used
        missing = [f"its `{name}`" for name in sorted(unrecorded) if not getattr(context, name)]
        missing += [f"the input `{name}`" for expr in expressions for name in expr.inputs if name not in context.inputs]
        known = {one.name for one in past.contract.results} if "results" in was_used else context.results.keys()
        missing += [f"the result `{name}`" for expr in expressions for name in expr.results if name not in known]
        holds = scope.holds(condition)
        if not isinstance(holds, bool):  # an answer that was reached without a fact stands, whatever the fact was
            missing += [f"the fact `{fact.name}`" for fact in reached(contract, expressions) if fact.name in lacking]
        if missing:
            doubts.missing.extend(missing)
        elif holds is not True:
            doubts.unmet.append(f"{condition.text} ({'does not hold' if holds is False else 'could not be checked'})")
    return doubts
