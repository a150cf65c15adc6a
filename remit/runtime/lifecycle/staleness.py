"""Telling a condition that a run was meant to end from one that has gone stale."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from remit.expressions import Failure
from remit.expressions.analysis import changeable_fields
from remit.expressions.readings import arguments
from remit.language.threats import changed_by
from remit.model.conditions import Condition, Fact
from remit.model.contract import Contract
from remit.model.failure import RunFailure
from remit.model.progress import Progress
from remit.model.steps import Repeat, Step, Wait
from remit.model.tools import ToolSpec
from remit.proofs import rule_out
from remit.runtime.core.attempt import FactSnapshot
from remit.runtime.core.facts import reached
from remit.runtime.lifecycle.conditions import fault, unmet_precondition, unspent

ANY_FACT = "*"  # among the changes of a tool that declares none


def changes_of(tool: ToolSpec) -> list[str]:
    return [ANY_FACT] if tool.changes is None else list(tool.changes)


def stale_state(snapshot: FactSnapshot, progress: Progress) -> RunFailure | None:
    found = unmet_precondition(snapshot, progress)
    hint = "; if this run's own effect ended it, name its fact in that tool's `changes`"
    is_own = found is not None and found.precondition in progress.checks.ended
    return found and RunFailure(
        cause="stale state", reason=f"{found.reason}, though it held at the start{hint * is_own}"
    )


def stale_before_children(
    snapshot: FactSnapshot, progress: Progress, children: Iterable[Contract]
) -> RunFailure | None:
    """A person may have been left to end one: where a child, the step's `If` or an earlier `until` rules it out."""
    contract, position = snapshot.contract, progress.place.position
    aims = [condition for child in children for condition in (*child.preconditions, *child.assumptions)]
    aims += [step.until for step in contract.steps[:position] if isinstance(step, Wait | Repeat)]
    aims += filter(None, (contract.steps[at - 1].guard for at in (*progress.place.opened, position + 1)))
    for condition in _apart_from(contract, progress, ()):
        if (reason := fault(snapshot, condition)) is None:
            continue
        fields = changeable_fields(contract, [condition])
        related = (aim for aim in aims if not fields.isdisjoint(changeable_fields(contract, [aim])))
        if not any(rule_out(contract, [aim], condition) for aim in related):
            return RunFailure(cause="stale state", reason=f"{reason}, though it held at the start")
    return None


def stale_at_exit(snapshot: FactSnapshot, progress: Progress) -> RunFailure | None:
    for condition in lasting(snapshot.contract, progress):
        reason = fault(snapshot, condition)
        if reason and _is_unreadable(snapshot, condition):
            return RunFailure.escalate("unverifiable", f"at the exit, {reason}")
        if reason and not _goals_rule_out(snapshot.contract, condition):
            return RunFailure(cause="stale state", reason=f"at the exit, {reason}, though it held at the start")
    return None


def lasting(contract: Contract, progress: Progress) -> list[Condition]:
    """The preconditions that must still hold at the exit: those that the run was not there to change."""
    awaited = [step.until for step in contract.steps if isinstance(step, Wait | Repeat)]
    return _apart_from(contract, progress, [*contract.goal_conditions, *awaited])


def step_guards(contract: Contract, progress: Progress) -> list[Condition]:
    """The `If`s that let the current step begin. The step's first effect rests on them, as on a precondition."""
    place = progress.place
    guards = (
        contract.steps[at - 1].guard for at in place.opened + [place.position + 1] * (place.guarded == place.position)
    )
    return [guard for guard in guards if guard and not any("history" in expr.uses for expr in guard.expressions)]


def premises(contract: Contract, progress: Progress) -> list[Condition]:
    """What a parent began its present step on, and so what its children's effects rest on."""
    present = () if progress.place.is_last_round else contract.steps[progress.place.position :][:1]
    own = [*step_guards(contract, progress), *map(_not_yet, present)]
    return [*(contract.preconditions[index] for index in progress.checks.held), *filter(None, own)]


def ended_by(
    snapshot: FactSnapshot, held: Iterable[int], changes: Collection[str], facts: Mapping[str, Fact]
) -> list[int]:
    """Of the preconditions that held just before the run's own effect, those that it may have ended."""
    return [
        index
        for index in held
        if snapshot.scope.holds(condition := snapshot.contract.preconditions[index]) is not True
        and not _is_unreadable(snapshot, condition)
        and may_change(snapshot, condition, changes, facts)
    ]


def spent_by(snapshot: FactSnapshot, ended: Iterable[int], changes: Collection[str]) -> list[int]:
    """Of those, the ones that it was meant to end. The rest bar another effect, but not the exit."""
    spent = []
    for index in ended:
        condition = snapshot.contract.preconditions[index]
        names = [fact.name for fact in _read_by(snapshot, condition)]
        is_known = bool(names) and all(map(snapshot.scope.knows, names))
        if any(name in changes for name in names) or (is_known and _goals_rule_out(snapshot.contract, condition)):
            spent.append(index)
    return spent


def undecided(snapshot: FactSnapshot, held: Iterable[int], changes: Iterable[str]) -> RunFailure | None:
    """Where nobody can tell whether the run's own effect ended a precondition, it is neither spent nor stale."""
    for condition in (snapshot.contract.preconditions[index] for index in held):
        changed = any(fact.name in changes for fact in reached(snapshot.contract, condition.expressions))
        if changed and _is_unreadable(snapshot, condition):
            reason = f"after an effect, {fault(snapshot, condition)}"
            return RunFailure.escalate("unverifiable", reason)
    return None


def may_change(
    snapshot: FactSnapshot, condition: Condition, changes: Collection[str], facts: Mapping[str, Fact]
) -> bool:
    """`facts` says what the names in `changes` are."""
    changed = changed_by(changes, snapshot.contract, facts)
    return ANY_FACT in changes or any(fact.name in changed for fact in _read_by(snapshot, condition))


def is_meant_to_end(
    snapshot: FactSnapshot, precondition: Condition, changes: Collection[str], line: Iterable[Contract]
) -> bool:
    """Whether these changes name its facts, or a goal of one of these contracts is about them."""
    goals = ((contract, goal.condition) for contract in line for goal in contract.goals if goal.condition)
    meant = {field for contract, goal in goals for field in changeable_fields(contract, [goal])}
    named = any(fact.name in changes for fact in _read_by(snapshot, precondition))
    return named or not meant.isdisjoint(changeable_fields(snapshot.contract, [precondition]))


def _goals_rule_out(contract: Contract, precondition: Condition) -> bool:
    return rule_out(contract, contract.goal_conditions, precondition)


def _not_yet(step: Step) -> Condition | None:
    """A round of a `Repeat` is for as long as its `until` is false."""
    if not isinstance(step, Repeat) or step.until.guard or {"steps", "history"} & set(step.until.check.uses):
        return None
    check = step.until.check.model_copy(update={"source": f"!({step.until.check.source}\n)"})
    return Condition(text=f"not yet: {step.until.text}", check=check)


def _apart_from(contract: Contract, progress: Progress, aims: Iterable[Condition]) -> list[Condition]:
    meant = changeable_fields(contract, aims) | {("history",), ("steps",)}
    return [
        condition
        for index, condition in unspent(contract, progress).items()
        if index not in progress.checks.ended and meant.isdisjoint(changeable_fields(contract, [condition]))
    ]


def _read_by(snapshot: FactSnapshot, condition: Condition) -> Iterator[Fact]:
    """Not a fact that only gives an argument: a change to an invoice doesn't explain that its supplier is barred."""
    for fact in (snapshot.contract.facts[name] for expression in condition.expressions for name in expression.facts):
        yield fact
        if fact.for_each is not None or snapshot.facts[fact.name].args is None:
            yield from reached(snapshot.contract, arguments(fact))


def _is_unreadable(snapshot: FactSnapshot, condition: Condition) -> bool:
    """A fact whose arguments have gone, as when an effect deletes what they come from, was never asked for."""
    behind = [fact.name for fact in reached(snapshot.contract, condition.expressions)]
    asked = (name for name in behind if name in snapshot.facts and snapshot.facts[name].args is not None)
    return isinstance(snapshot.scope.holds(condition), Failure) and not all(map(snapshot.scope.knows, asked))
