"""Plays a spec's scenarios against the real gate and verifier, with no server and no tool."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path

from remit.authoring.dry_run import DryRun, with_readings_of
from remit.authoring.scenarios_file import ExpectedCall, GivenFacts, Scenario, entry_conditions, read_scenarios
from remit.errors import InvalidProject, UsageError
from remit.expressions import Scope
from remit.expressions.operators import equal
from remit.gate.decision import INVALID
from remit.language.mistakes import Place, Report, in_order, suggest
from remit.language.words import key
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Contract
from remit.model.decisions import Decision
from remit.model.executor import STEPS_EXECUTOR
from remit.model.people import folded
from remit.project import Project
from remit.project.files import find_specs, is_stray, shown
from remit.tools import Toolbox
from remit.verifier import goal_expressions, verify
from remit.verifier.claims import ClaimFlow, agents_results

SUFFIXES = (".test.yaml", ".test.yml")


@dataclass(frozen=True)
class Outcome:
    name: str
    place: Place
    failure: str | None


@dataclass(frozen=True)
class Suite:
    contract: Contract
    outcomes: list[Outcome]
    unexercised: list[Sentence]


class Unexpected(Exception):
    """Ends a scenario: whatever followed would rest on something that did not happen."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(f"{place}: {message}")


def run_suites(project: Project, names: Sequence[str] = ()) -> list[Suite]:
    """For the named specs, or for every spec that has scenarios."""
    report, planned, rules = Report(), [], project.rules()
    for contract in map(project.contract, names or _specs_with_scenarios(project, report)):
        spec = project.root / contract.file
        if not (files := scenario_files(spec)):
            raise UsageError(f"{contract.file} has no scenarios", help=f"write {spec.stem}{SUFFIXES[0]} beside it")
        whole = with_readings_of(contract, rules)
        scenarios = [s for file in files for s in read_scenarios(file, shown(file, project.root), whole, report)]
        planned.append((contract, _with_claims(project, contract, scenarios)))
    if report.failed:
        raise InvalidProject(in_order(report.diagnostics))
    if not planned:
        raise UsageError("no spec has scenarios", help=f"write NAME{SUFFIXES[0]} beside NAME.spec")
    return [_suite(contract, scenarios, project.tools, rules) for contract, scenarios in planned]


def _with_claims(project: Project, contract: Contract, scenarios: list[Scenario]) -> list[Scenario]:
    """A result that an agent may give is taken to be an agent's."""
    below = {one.edition: one for one in project.family(project.root / contract.file)}
    executor = contract.executor or STEPS_EXECUTOR
    claims = ClaimFlow(below.__getitem__).within(contract, executor, agents_results(contract, executor))
    return [replace(one, context=one.context.model_copy(update={"claims": tuple(claims)})) for one in scenarios]


def scenario_files(spec: Path) -> list[Path]:
    return [file for suffix in SUFFIXES if (file := spec.with_name(spec.stem + suffix)).exists()]


def _specs_with_scenarios(project: Project, report: Report) -> list[Path]:
    specs = [spec for same in find_specs(project.root).values() for spec in same]
    claimed = {file for spec in specs for file in scenario_files(spec)}
    for folder in {project.root, *(spec.parent for spec in specs)}:
        for file in folder.iterdir():
            if file.name.endswith(SUFFIXES) and not is_stray(file.name) and file not in claimed:
                help = suggest(file.name, [spec.stem + SUFFIXES[0] for spec in specs], "keep it beside its spec")
                place = Place(shown(file, project.root), 1)
                report.error(place, "unknown-spec", "no spec of this name is beside these scenarios", help)
    return [spec for spec in specs if scenario_files(spec)]


def _suite(contract: Contract, scenarios: list[Scenario], tools: Toolbox, rules: Contract | None) -> Suite:
    outcomes, exercised = [], set()
    for scenario in scenarios:
        failure = None
        try:
            exercised |= Play(contract, scenario, tools, rules).through()
        except Unexpected as unexpected:
            failure = str(unexpected)
        outcomes.append(Outcome(scenario.name, scenario.place, failure))
    sentences = (*entry_conditions(contract), *contract.goals, *contract.rules, *contract.limits)
    unexercised = {sentence.line: sentence for sentence in sentences if sentence.line not in exercised}
    return Suite(contract, outcomes, [unexercised[line] for line in sorted(unexercised)])


class Play:
    def __init__(self, contract: Contract, scenario: Scenario, tools: Toolbox, rules: Contract | None = None) -> None:
        self.contract = contract
        self.scenario = scenario
        self.run = DryRun(contract, scenario.context, tools, reads=False, rules=rules)
        self.lines: set[int] = set()

    def through(self) -> set[int]:
        """The lines of the sentences that decided something."""
        for facts in self.scenario.facts:
            self._give(facts)
        if self.scenario.ready or self.scenario.unmet:
            self._enter()
        for expected in self.scenario.calls:
            self._give(expected.facts)
            self._call(expected)
        if self.scenario.verdict:
            self._give(self.scenario.afterwards)
            self._verify()
        return self.lines

    def _give(self, facts: GivenFacts) -> None:
        for name, value in facts.items():
            before = self.run.facts[name].value if name in self.run.facts else None
            partial = isinstance(before, dict) and isinstance(value, dict) and value
            self.run.set_fact(name, before | value if partial else value)  # type: ignore[operator]

    def _need(self, expressions: Collection[Expr], place: Place) -> None:
        """A forgotten fact would be unknown, and so would make a denial pass for the wrong reason."""
        if missing := sorted({name for expr in expressions for name in expr.facts} - self.run.facts.keys()):
            raise Unexpected(place, f"give {', '.join(f'`{name}`' for name in missing)} under `facts` or `unreadable`")
        if missing := sorted({name for expr in expressions for name in expr.results}.difference(self.scenario.results)):
            raise Unexpected(place, f"give `{missing[0]}` under `results`, with no value if it was never given")

    def _enter(self) -> None:
        scope, found = Scope(self.contract, self.run.facts, self.run.context), None
        for condition in entry_conditions(self.contract):
            self._need(condition.expressions, self.scenario.place)
            if scope.holds(condition) is not True:
                found = condition
                self.lines.add(condition.line)
                break
        if found != self.scenario.unmet:
            wanted, got = (f"`{one.text}` unmet" if one else "ready" for one in (self.scenario.unmet, found))
            raise Unexpected(self.scenario.place, f"expected {wanted}, but got {got}")

    def _call(self, expected: ExpectedCall) -> None:
        self._need(self.run.in_play(expected.call.tool), expected.place)
        decision = self.run.decide(expected.call)
        if complaint := _complaint(expected, decision):
            raise Unexpected(expected.place, f"{decision.tool}: {complaint}: {' / '.join(decision.because)}")
        self.lines.update(decision.lines)
        if decision.decision == "allow" or expected.approved:
            self.run.suppose(decision, expected.result)

    def _verify(self) -> None:
        scenario = self.scenario
        self._need(goal_expressions(self.contract), scenario.place)
        verdict = verify(self.contract, self.run.facts, self.run.context, scenario.judgements)
        if verdict.result != scenario.verdict:
            goals = [f"{g.text} ({g.status}{g.reason and ': '}{g.reason})" for g in verdict.goals if g.status != "met"]
            why = " / ".join([*goals, *verdict.faults]) or "every goal is met"
            closed = {goal.line for goal in self.contract.goals if goal.closing}
            if any(goal.status == "unmet" and goal.line in closed for goal in verdict.goals):
                why += ". A scenario does not make a goal's `finally` call: give that call's result under `afterwards:`"
            raise Unexpected(scenario.place, f"expected {scenario.verdict}, but got {verdict.result}: {why}")
        self.lines.update(goal.line for goal in verdict.goals if goal.status == "unmet")
        for name, value in scenario.outputs.items():
            if name not in verdict.outputs or not equal(verdict.outputs[name], value, UTC):
                got = json.dumps(verdict.outputs[name]) if name in verdict.outputs else "none"
                raise Unexpected(
                    scenario.place, f"expected the output `{name}` to be {json.dumps(value)}, but got {got}"
                )


def _complaint(expected: ExpectedCall, decision: Decision) -> str | None:
    if decision.decision != expected.decision:
        return f"expected {expected.decision}, but got {decision.decision}"
    for words in expected.because:
        if not any(key(words) in key(reason) for reason in decision.because):
            return f"expected the reason `{words}`, but got"
    # A mistyped argument is denied whatever the rules say, so that test could never fail.
    if not expected.because and any(reason.startswith(INVALID) for reason in decision.because):
        return f"if this is meant, add `because: {INVALID}`"
    asked = sorted(
        (f"{one.count} of " if one.count > 1 else "") + (one.role or "requester") for one in decision.approvers
    )
    if expected.approvers is not None and sorted(expected.approvers) != asked:
        return f"expected to ask {', '.join(expected.approvers)}, but asked {', '.join(asked)}"
    named = {folded(name) for one in decision.approvers for name in one.people or ()}
    if expected.people is not None and set(map(folded, expected.people)) != named:
        wanted, got = (", ".join(names) or "nobody" for names in (expected.people, sorted(named)))
        return f"expected the facts to name {wanted}, but they named {got}"
    return None
