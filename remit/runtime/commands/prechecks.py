"""Trying a start or a correction before it is made, so that a wrong one changes nothing. The run checks again."""

from collections.abc import Sequence
from datetime import UTC, datetime

from remit.expressions import Failure
from remit.expressions.private_flow import PrivateFlow
from remit.gate import arguments_from
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.cleanup import CleanUp
from remit.model.contract import Contract
from remit.model.decisions import Call, Context
from remit.model.plain_words import label
from remit.model.steps import Work
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, Throttled, expressions_of
from remit.runtime.core.denials import explain
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import observe, reached
from remit.runtime.core.privacy import executors_screen
from remit.runtime.handlers.foreseen_ruling import foreseen_ruling
from remit.runtime.lifecycle import conditions
from remit.runtime.lifecycle.dependence import Change, has_inputs_for
from remit.runtime.lifecycle.foresight import certain_failure
from remit.runtime.lifecycle.items import differing
from remit.runtime.lifecycle.voiding import begun, change_of

BUSY = "it can't be checked now, since a service has asked for a pause"


def why_not_amend(deps: Dependencies, run: Run, inputs: JsonObject) -> str | None:
    """Only what reads a changed input is tried, so that one mistake can be mended at a time."""
    change = change_of(deps, run, differing(run.inputs, inputs))
    if not change.inputs:
        return None
    # A clean-up that is running would have the old values read.
    amended = run.model_copy(
        update={"inputs": inputs, "progress": run.progress.model_copy(update={"cleanup": CleanUp()})}
    )
    try:
        return (
            _unmet(deps, amended, change) or _pending_call(deps, amended, change) or certain_failure(deps, run, inputs)
        )
    except Throttled:
        return BUSY


def why_denied(deps: Dependencies, run: Run, call: Call) -> str | None:
    """What the gate says of the call, on facts read now."""
    attempt = MoveAttempt(deps, run)
    lineage = [(run, attempt.contract), *attempt.ancestors]
    prepared = deps.tools.prepare(attempt.contract.tools[call.tool], call)
    if prepared.args is None:
        return str(prepared.notes["unfit"])
    try:
        decision, grounds, _ = foreseen_ruling(attempt, lineage, prepared, {})
    except Throttled:
        return BUSY
    if decision.decision != "deny":
        return None
    # A refusal goes on the record, where an erasure might not know a marked value in these words.
    told = [] if run.head.seed else explain(decision, grounds, executors_screen(deps, [one for one, _ in lineage]))
    return ". ".join(
        ["; ".join(decision.because).removesuffix("." * bool(told)), *(one.removesuffix(".") for one in told)]
    )


def why_not_start(deps: Dependencies, run: Run, family: Sequence[Contract]) -> str | None:
    """The first precondition that does not hold now. Nothing is recorded, so no private fact is read."""
    contract = family[0]
    private = PrivateFlow(contract, run.executor, {one.edition: one for one in family}.__getitem__).top
    known = (one for one in contract.preconditions if has_inputs_for(one.expressions, run.inputs))
    checked = [one for one in known if not any(map(private.is_private, one.expressions))]
    context = Context(inputs=run.inputs, now=datetime.now(UTC), principal=run.principal)
    facts = observe(contract, deps.tools, context, expressions_of(checked), run=run.id)
    snapshot = FactSnapshot(run, contract, facts, context)
    for condition in (one for one in checked if snapshot.scope.holds(one) is not True):
        for fact in reached(contract, condition.expressions):
            seen = facts.get(fact.name)
            if seen and seen.value is None and not fact.sensitive:
                found = "could not be read" if seen.error else "was not found"
                given = ", ".join(f"“{run.inputs.get(name)}”"[:80] for one in fact.args.values() for name in one.inputs)
                return f"the {label(fact.name)} {f'for {given} ' * bool(given)}{found}"
        return conditions.fault(snapshot, condition)
    return None


def _unmet(deps: Dependencies, run: Run, change: Change) -> str | None:
    contract = change.contract
    stated = [*contract.preconditions, *contract.invariants, *(() if contract.callees else contract.assumptions)]
    known = (one for one in stated if has_inputs_for(one.expressions, run.inputs))
    checked = [one for one in known if change.reaches(one.expressions)]
    snapshot = MoveAttempt(deps, run).read_facts(expressions_of(checked), insist=False)
    return next(filter(None, (conditions.fault(snapshot, one) for one in checked)), None)


def _pending_call(deps: Dependencies, run: Run, change: Change) -> str | None:
    """The call that a step is about to make, unless something must be done again before it."""
    place, steps = run.progress.place, change.contract.steps
    void = change.voids(begun(run, change.contract))
    if not run.executor.follows_steps or place.assigned_until is None or min(void, default=0) != place.position + 1:
        return None
    step = steps[place.position]
    if (
        not isinstance(step, Work)
        or not step.calls
        or step.is_conditional
        or step.depth
        or place.call
        or run.progress.sending.operation
    ):
        return None
    template = step.calls[0]
    if not has_inputs_for(template.args.values(), run.inputs):
        return None
    snapshot = MoveAttempt(deps, run).read_facts(list(template.args.values()), insist=False)
    args = arguments_from(template.args, change.contract.tools[template.tool], snapshot.scope)
    failure = next((value.reason for value in args.values() if isinstance(value, Failure)), None)
    reason = failure or why_denied(deps, run, Call(tool=template.tool, args=args))
    return reason and f"{template.tool} would be denied: {reason}"
