"""Whether a proposed binding may join a draft: it must compile, and check something real."""

from collections.abc import Iterator, Sequence

from remit.authoring.draft_lines import StepLine, alone, fits, reworded
from remit.authoring.draft_source import Requirement
from remit.authoring.draft_text import PARTS, Binding, Section, lists_text, vocabulary_of, vocabulary_text
from remit.language import Compiled, compile_spec
from remit.language.mistakes import Mistake, Place, Report, quote
from remit.language.strict_yaml import read_yaml
from remit.model.contract import Contract
from remit.model.steps import Work
from remit.project import Project
from remit.project.configuration import Configuration

STAND_IN_GOAL = "`true`"  # a spec without a goal doesn't compile; this one never reaches the draft


def objections(
    project: Project,
    accepted: Sequence[Binding],
    binding: Binding,
    requirement: Requirement,
    drafted: Sequence[StepLine],
) -> list[str]:
    """Why it can't join those already accepted. Nothing is written, and no tool is called.

    `drafted` are the steps that its requirement has without a model.
    """
    if found := list(_malformed(project, accepted, binding)):
        return found
    if not fits(drafted, binding.steps_written):
        return ["give one step for each of its `steps`, in order, and keep each `If`, `Otherwise` and closing colon"]
    lines = reworded(drafted, {requirement: binding.steps_written}) if binding.steps_written else []
    steps = [StepLine(requirement, text, is_clean_up=line.is_clean_up) for line in lines if (text := alone(line))]
    bindings = sorted([*accepted, binding], key=lambda each: each.requirement)
    contract, errors = _compile(project, bindings, steps)
    return errors if errors or not contract else list(_hollow(contract, binding, is_step=bool(drafted)))


def _malformed(project: Project, accepted: Sequence[Binding], binding: Binding) -> Iterator[str]:
    for bullet in binding.bullets:
        if not bullet.text.isprintable() or "<!--" in bullet.text or not bullet.text.strip():
            yield f"{quote(bullet.text)} must be one line, with no comment"
        if bullet.text == STAND_IN_GOAL:
            yield "`true` checks nothing"
    drafted = vocabulary_of(accepted)
    for part in PARTS:
        for name, entry in getattr(binding, part).items():
            # An exact phrase beats a pattern, so a new one could change what other specs mean.
            if name in getattr(project.vocabulary, part) or drafted.get(part, {}).get(name, entry) != entry:
                yield f"{quote(name)} already has a meaning: use it as it is, or choose other words"


def _compile(
    project: Project, bindings: Sequence[Binding], steps: Sequence[StepLine]
) -> tuple[Contract | None, list[str]]:
    report, compiled = Report(), None
    sections: dict[Section, dict[str, list[str]]] = {"goal": {STAND_IN_GOAL: []}}
    for bullet in (bullet for binding in bindings for bullet in binding.bullets if bullet.section != "step"):
        sections.setdefault(bullet.section, {})[bullet.text] = []
    with report.at(Place("draft", 1)):
        added = read_yaml(vocabulary_text(bindings), "draft", report).entries()
        configuration = Configuration(project.root, added)
        catalogue = project.catalogue_of(configuration.vocabulary)
        compiled = compile_spec(
            lists_text(sections, steps), name="draft", file="draft", catalogue=catalogue, resolve=_no_child
        )
        report.diagnostics += configuration.report.diagnostics + catalogue.report.diagnostics
        report.diagnostics += [each for each in catalogue.check_phrases().diagnostics if each.file == "draft"]
        report.diagnostics += compiled.diagnostics
    errors = [f"{each.message} ({each.help})" for each in report.diagnostics if each.severity == "error"]
    return compiled.contract if compiled else None, list(dict.fromkeys(errors))


def _no_child(target: str) -> Compiled:
    raise Mistake("unknown-spec", f"a draft can't run {quote(target)}", "bind the requirement to tools, or leave it")


def _hollow(contract: Contract, binding: Binding, *, is_step: bool) -> Iterator[str]:
    """What compiles but would let a requirement pass unchecked."""
    for goal in contract.goals[1:]:
        if goal.condition is None:
            yield f"{quote(goal.text)} is judged, not checked; only a person may choose that"
        elif not goal.condition.check.facts:
            yield f"the goal {quote(goal.text)} reads no fact, so it shows nothing about the real systems"
    guards = (step.guard for step in contract.steps if step.guard)
    for condition in (*contract.preconditions, *contract.invariants, *guards):
        if not (condition.check.facts or condition.check.inputs):
            yield f"{quote(condition.text)} reads no fact and no input, so it checks nothing"
    is_real = any(not isinstance(step, Work) or step.guard or (is_step and step.calls) for step in contract.steps)
    if not is_real and all(bullet.section in ("input", "step") for bullet in binding.bullets):
        yield "steps and inputs enforce nothing by themselves: add a goal that shows the step was done"
