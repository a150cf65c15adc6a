"""From a spec's text to its contract."""

from collections.abc import Iterable, Mapping, Sequence

from remit.language import conversations
from remit.language.catalogue import Catalogue
from remit.language.children import Children, Compiled, Resolver
from remit.language.conditions import at_entry, goal, output
from remit.language.document import GOALS, PRECONDITIONS, SECTIONS, STEPS, Document, read_document
from remit.language.draft import Draft, Setting
from remit.language.failure import read_failure
from remit.language.field_wording import with_built_in_wording
from remit.language.front_matter import read_front_matter
from remit.language.inputs import declare_inputs
from remit.language.limits import read_limits, warn_of_one_runs_calendar
from remit.language.lost_rules import find_lost_rules
from remit.language.mistakes import Place, Report, in_order, quote
from remit.language.permissions import permission
from remit.language.prose import check_prose
from remit.language.results import check_results, declare_results
from remit.language.steps import read_steps
from remit.language.version import version_of
from remit.language.wording import Wording
from remit.language.words import LONGEST_DURATION
from remit.model.conditions import Expr
from remit.model.contract import Budgets, Contract, Output
from remit.model.durations import room_for, scaled
from remit.model.executor import STEPS_EXECUTOR
from remit.model.failure import FailureRule
from remit.model.steps import AskRole, Repeat, Step, Wait, Work, callees_of


def compile_spec(text: str, *, name: str, file: str, catalogue: Catalogue, resolve: Resolver) -> Compiled:
    """Never raises for a bad spec: every mistake is a diagnostic."""
    report = Report()
    with report.at(Place(file, 1)):
        document = read_document(text, file, report)
        draft = Draft(catalogue, report, sum(not step.depth for step in document.lists[STEPS]))
        children = Children(draft, name, resolve)
        contract = _contract(draft, document, children, text, file)
        if not report.failed:
            check_results(contract, draft)
        if not report.failed:
            _warn_of_unpermitted_steps(contract, report)
            warn_of_one_runs_calendar(contract, report)
            contract = contract.model_copy(update={"version": version_of(contract)})
            return Compiled(contract, tuple(in_order(report.diagnostics)), children.below, children.height + 1)
    return Compiled(None, tuple(in_order(report.diagnostics)))


def _contract(draft: Draft, document: Document, children: Children, text: str, file: str) -> Contract:
    lists, report = document.lists, draft.report
    lacks_goal = not lists[GOALS] and not (report.failed and document.headings.keys() & set(SECTIONS))
    find_lost_rules(draft, document)
    declare_inputs(draft, lists["Inputs"], text)
    declare_results(draft, lists["Results"])
    draft.vocabulary = with_built_in_wording(draft)
    preconditions = draft.each(lists[PRECONDITIONS], at_entry)
    draft.broken_preconditions |= len(preconditions) < len(lists[PRECONDITIONS])
    assumptions = draft.each(lists["Assume"], at_entry)
    invariants = draft.each(lists["Always"], at_entry)
    goals = draft.each(lists[GOALS], goal)
    outputs = draft.each(lists["Outputs"], output)
    _refuse_repeated_outputs(outputs, file, report)
    rules = [rule for rules in draft.each(lists["Permissions"], permission) for rule in rules]
    budgets, limits = read_limits(draft, lists["Limits"])
    failure = read_failure(draft, lists["Failure"], preconditions)
    steps = read_steps(draft, lists[STEPS], children)

    usable = [tool for rule in rules if rule.kind == "may" for tool in rule.tools]
    usable += [goal.closing.tool for goal in goals if goal.closing]
    effects = {tool for tool in usable if draft.tools[tool].kind == "effect"}
    effects |= {tool.name for child in children.below.values() for tool in child.effects}
    predictions = predictions_of(draft, effects)
    # A broken sentence may be the one that would have brought an input in.
    for index, step in enumerate([] if report.failed else steps):
        with report.at(Place(file, step.line)):
            steps[index] = children.pass_inputs_down(step)
    front_matter = read_front_matter(draft, document, file)
    if front_matter.get("kind") == "conversation":
        budgets, failure = conversations.with_defaults(budgets, failure)
    else:
        conversations.refuse_idle_limit(budgets, file, report)
        if lacks_goal:
            message = "this spec has no goal, so nothing could show that a run is complete"
            help = f"add at least one bullet under `## {GOALS}`"
            report.error(Place(file, document.headings.get(GOALS, 1)), "no-goal", message, help)
    if front_matter.get("executor") == STEPS_EXECUTOR:
        _require_calls(draft, steps, file)
    wording = Wording(draft.settings.askable, effects, unread=front_matter.get("executor") == STEPS_EXECUTOR)
    check_prose(document, steps, wording, draft.settings, report)

    declared = [given for given in draft.inputs.values() if given.line]
    undeclared = sorted((given for given in draft.inputs.values() if not given.line), key=lambda given: given.name)
    return Contract(
        name=children.name,
        version="",
        file=file,
        title=document.title or children.name,
        text=text,
        timezone=draft.settings.timezone,
        **front_matter,
        inputs=(*declared, *undeclared),
        outputs=tuple(outputs),
        results=tuple(draft.results.values()),
        preconditions=tuple(preconditions),
        assumptions=tuple(assumptions),
        goals=tuple(goals),
        steps=tuple(steps),
        rules=tuple(rules),
        invariants=tuple(invariants),
        limits=tuple(limits),
        budgets=_with_room_for(steps, failure, budgets, children.below),
        failure=tuple(failure),
        people=dict(sorted(draft.people.items())),
        facts=draft.catalogue.reach(draft.facts),
        tools=dict(sorted(draft.tools.items())),
        predictions=predictions,
    )


def _refuse_repeated_outputs(outputs: Iterable[Output], file: str, report: Report) -> None:
    first: dict[str, Output] = {}
    for declared in outputs:
        if first.setdefault(declared.name, declared) is not declared:
            message = f"the output `{declared.name}` is already declared on line {first[declared.name].line}"
            report.error(Place(file, declared.line), "repeated-name", message, "keep one of the two")


def predictions_of(draft: Draft, effects: Iterable[str]) -> dict[str, dict[str, Expr]]:
    """A prediction may need further facts, which may have predictions of their own."""
    found: dict[str, dict[str, Expr]] = {}
    in_a_rule = Setting(draft.at_end.steps_done, {"args": None})
    known = -1
    while known < len(draft.facts):
        known = len(draft.facts)
        for tool in sorted(effects):
            for fact, predicted in draft.catalogue.predictions.get(tool, {}).items():
                if fact in draft.facts:
                    found.setdefault(tool, {})[fact] = predicted
                    draft.include(predicted, in_a_rule)
    return found


def _with_room_for(
    steps: Sequence[Step], failure: Sequence[FailureRule], budgets: Budgets, below: Mapping[str, Contract]
) -> Budgets:
    """An unstated budget never ends a run for doing just what its steps say. A timer makes its room as it starts."""
    seconds, proposals = room_for(budgets.seconds) + room_for(budgets.due_within or 0), budgets.proposals
    retries = (rule.response for rule in failure)
    seconds += sum(room_for(one.lasting or scaled(one.every or 0, one.times)) for one in retries)
    for step in steps:
        longest = max((room_for(below[callee.spec].budgets.seconds) for callee in callees_of(step)), default=0)
        seconds += step.times * (longest + room_for(step.apart)) if isinstance(step, Repeat) else longest
        if isinstance(step, Wait):
            seconds += room_for(step.at_most)
        elif isinstance(step, AskRole):
            seconds += room_for(budgets.question_seconds)
        elif isinstance(step, Work):
            proposals += len(step.calls or ())
    roomy = {"seconds": float(min(seconds, LONGEST_DURATION)), "proposals": proposals}
    return budgets.model_copy(update={name: value for name, value in roomy.items() if name not in budgets.stated})


def _require_calls(draft: Draft, steps: Iterable[Step], file: str) -> None:
    draft.report.diagnostics = [
        earlier for earlier in draft.report.diagnostics if (earlier.file, earlier.code) != (file, "unresolved-step")
    ]
    for step in steps:
        if isinstance(step, Work) and step.calls is None and not step.gives:
            text = step.text.rstrip(".")
            message = f"the `steps` executor has no call for {quote(text)}"
            help = draft.vocabulary.steps.help(text, "steps")
            draft.report.error(Place(file, step.line), "unresolved-step", message, help)


def _warn_of_unpermitted_steps(contract: Contract, report: Report) -> None:
    allowed = {*contract.permitted, *(fact.tool for fact in contract.facts.values() if not fact.private)}
    for step in contract.steps:
        for call in step.calls or () if isinstance(step, Work) else ():
            if call.tool not in allowed:
                message = f"this step calls `{call.tool}`, which no permission allows, so it would be denied"
                help = "add a `May` for it under `Permissions:`"
                report.warn(Place(contract.file, step.line), "unpermitted-step", message, help)
