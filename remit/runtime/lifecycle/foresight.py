"""Failures that a run's inputs alone make certain, in the steps still to come and the specs below them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from remit.expressions import Failure
from remit.gate import Ground, arguments_from, decide_on, in_play
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.decisions import Call
from remit.model.executor import ExecutorRef
from remit.model.failure import response_to
from remit.model.steps import CallTemplate, Step, Work, callees_of, expressions_in
from remit.runtime.core import organisation
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.lifecycle.dependence import has_inputs_for, is_foreseeable
from remit.runtime.lifecycle.items import StepFailed, truth, wanted_by
from remit.runtime.lifecycle.voiding import context_of, on_inputs


class _Level(NamedTuple):
    """A run, or one that would be started."""

    contract: Contract
    inputs: JsonObject
    executor: ExecutorRef
    principal: str


def certain_failure(deps: Dependencies, run: Run, inputs: JsonObject) -> str | None:
    """One that these inputs would bring, and that the run's present ones do not."""
    contract, place = deps.contract(run.edition), run.progress.place
    steps = [step for at, step in enumerate(contract.steps, 1) if callees_of(step) or not place.is_finished(at)]
    with deps.ledger.glancing() as db:
        rules = organisation.binding(deps.project, db, run)

    def failures(given: JsonObject) -> list[tuple[str, str]]:
        return list(_failures(deps, [_Level(contract, given, run.executor, run.principal)], steps, rules))

    new = failures(inputs)
    known = set(failures(run.inputs)) if new else set()
    return next((reason for reason, values in new if (reason, values) not in known), None)


def _failures(
    deps: Dependencies, line: Sequence[_Level], steps: Sequence[Step], rules: Sequence[Contract]
) -> Iterator[tuple[str, str]]:
    """Each with the values that it is about. `line` is nearest first."""
    contract, inputs, executor, principal = line[0]
    scope = on_inputs(contract, inputs, principal)
    tolerates = contract.tolerates_failed_steps
    may_be_passed = {step.line for at, step in enumerate(contract.steps, 1) if contract.outline.deciders(at)}
    for step in steps:
        if step.cleanup or step.line in may_be_passed or not _is_known(expressions_in(step), inputs):
            continue
        try:
            if (step.guard and not truth(scope, step.guard)) or (tolerates and callees_of(step)):
                continue
            wanted = wanted_by(deps, step, scope)[0]
        except StepFailed as failure:
            yield from [] if tolerates else [(str(failure), "")]
            continue
        if isinstance(step, Work) and executor.follows_steps:
            bound = [*line, *(line[0]._replace(contract=one) for one in rules)]
            yield from filter(None, (_denial(deps, bound, template) for template in step.calls or ()))
        for child, given in wanted:
            below = _Level(child, given, executor.for_child(child.executor), principal)
            unmet = _unmet_by(below)
            if unmet is None:
                yield from _failures(deps, [below, *line], child.steps, rules)
            elif response_to(child.failure, "unmet precondition", unmet).action != "skip":
                yield f"in `{child.name}`, `{child.preconditions[unmet].text}` would not hold", json.dumps(given)


def _is_known(expressions: Sequence[Expr], inputs: JsonObject) -> bool:
    return is_foreseeable(expressions) and has_inputs_for(expressions, inputs)


def _unmet_by(level: _Level) -> int | None:
    scope = on_inputs(level.contract, level.inputs, level.principal)
    foreseeable = (pair for pair in enumerate(level.contract.preconditions) if is_foreseeable(pair[1].expressions))
    return next((at for at, condition in foreseeable if scope.holds(condition) is False), None)


def _denial(deps: Dependencies, line: Sequence[_Level], template: CallTemplate) -> tuple[str, str] | None:
    own = line[0]
    if not all(_is_known(in_play(level.contract, template.tool), level.inputs) for level in line):
        return None
    scope = on_inputs(own.contract, own.inputs, own.principal)
    args = arguments_from(template.args, own.contract.tools[template.tool], scope)
    if failure := next((value for value in args.values() if isinstance(value, Failure)), None):
        return f"the arguments of {template.tool} could not be worked out: {failure.reason}", ""
    call, _, notes = deps.tools.prepare(own.contract.tools[template.tool], Call(tool=template.tool, args=args))
    contexts = (context_of(level.inputs, level.principal).model_copy(update=notes) for level in line)
    decision = decide_on(call, [Ground(level.contract, {}, one) for level, one in zip(line, contexts, strict=True)])
    if decision.decision != "deny":
        return None
    return f"{template.tool} would be denied: {'; '.join(decision.because)}", json.dumps(args)
