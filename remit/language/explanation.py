"""What each sentence of a spec became, and the defaults that nobody wrote."""

import json
from collections.abc import Iterable, Iterator, Mapping

from remit.expressions import parse
from remit.expressions.tree import Literal
from remit.language.document import CLEANUP, GOALS, PRECONDITIONS, STEPS
from remit.language.inputs import spell_type
from remit.language.responses import ANY_OTHER, CAUSES
from remit.language.threats import threat_to
from remit.language.words import spell_duration, spell_number
from remit.model.base import Value
from remit.model.conditions import Condition, Expr, Fact, Sentence
from remit.model.contract import CallLimit, Contract, Goal, Input, Result, Rule, approvers_for, values_in
from remit.model.durations import BusinessTime, scaled
from remit.model.failure import DEFAULT_ACTIONS, FailureRule, Response
from remit.model.steps import AskRole, Block, Callee, Finish, ForEach, Parallel, Repeat, Run, Step, Timer, Wait
from remit.model.tools import ToolSpec
from remit.model.triggers import Trigger, principal_of

RULES = "The organisation's rules"
RESPONSES = {
    "wait": "wait for the resume",
    "continue": "go on; the executor is told",
    "fail": "fail; effects stand",
    "undo": "undo the run's effects, newest first, then fail",
    "stop": "fail if no effect stands, else escalate",
    "request clarification": "ask a person",
    "skip": "skip it, as having nothing to do",
    "suspend": "suspend this spec, for all runs",
}


class Row(Value):
    section: str
    line: int | None  # None for what the spec does not say itself
    sentence: str
    became: str


def explain(
    contract: Contract, family: Iterable[Contract] = (), triggers: Mapping[str, Trigger] | None = None
) -> list[Row]:
    """With `family`, the contracts below it, an invariant's row covers their effects too.

    The organisation's rules, if they are among those, get a section. `triggers` are those that start it.
    """
    below = {other.name: other for other in family}
    if contract.is_rules:
        return [Row(section=RULES, line=one.line, sentence=one.text, became=became) for one, became in _of(contract)]
    steps: list[tuple[Sentence, str]] = [(step, _placed(contract, at)) for at, step in enumerate(contract.steps, 1)]
    said: dict[str, list[tuple[Sentence, str]]] = {
        "Front matter": list(_front_matter(contract)),
        "Triggers": [_unsaid(name, _trigger(name, one)) for name, one in (triggers or {}).items()],
        "Inputs": [(given if given.line else Sentence(text=given.name), _input(given)) for given in contract.inputs],
        PRECONDITIONS: [
            (c, f"checked at entry and before each effect: {_condition(c)}") for c in contract.preconditions
        ],
        "Assume": [(c, _assumption(c, contract)) for c in contract.assumptions],
        GOALS: [(goal, _goal(goal, contract)) for goal in contract.goals],
        "Outputs": [(out, f"computed at verification: {_expr(out.value)}") for out in contract.outputs],
        "Results": [(result, _result(result, contract)) for result in contract.results],
        STEPS: steps[: contract.outline.work],
        CLEANUP: steps[contract.outline.work :],
        "Permissions": [(rule, _rule(rule, contract)) for rule in contract.rules] + [_unsaid("Any other call", "deny")],
        "Always": [(c, f"{_condition(c)}; {_protection(c, contract, below)}") for c in contract.invariants],
        "Limits": [(limit, _limit(limit, contract.timezone)) for limit in contract.limits] + list(_budgets(contract)),
        RULES: [
            _unsaid(one.text, f"{became} ({rules.file}:{one.line})")
            for rules in below.values()
            if rules.is_rules
            for one, became in _of(rules)
        ],
        "Failure": [(rule, _failure(rule, contract)) for rule in contract.failure] + list(_default_responses(contract)),
        "People": [_unsaid(role, _people(expr, contract)) for role, expr in contract.people.items()],
        "Facts": [_unsaid(name, _fact(fact)) for name, fact in contract.facts.items()],
        "Effects": [_unsaid(name, _effect(tool)) for name, tool in contract.family_effects(below).items()],
    }
    return [
        Row(section=section, line=sentence.line or None, sentence=sentence.text, became=became)
        for section, pairs in said.items()
        for sentence, became in sorted(pairs, key=lambda pair: (not pair[0].line, pair[0].line))
    ]


def _of(rules: Contract) -> list[tuple[Sentence, str]]:
    said: list[tuple[Sentence, str]] = [
        *((given, f"{spell_type(given.type)}, of the run that calls") for given in rules.inputs if given.line),
        *((rule, _rule(rule, rules)) for rule in rules.rules),
        *((limit, _limit(limit, rules.timezone, "in each run with those below it")) for limit in rules.limits),
        *((one, became) for one, became in _budgets(rules) if one.line),
    ]
    return sorted(said, key=lambda pair: pair[0].line)


def _unsaid(subject: str, became: str) -> tuple[Sentence, str]:
    return Sentence(text=subject), became


def _expr(expr: Expr) -> str:
    values = ", ".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in expr.bound.items())
    return f"`{' '.join(expr.source.splitlines())}`" + (f" with {values}" if values else "")


def _condition(condition: Condition) -> str:
    return (f"if {_expr(condition.guard)}, " if condition.guard else "") + _expr(condition.check)


def _assumption(assumption: Condition, contract: Contract) -> str:
    when = "only at entry" if assumption in contract.entry_assumptions else "only until it has held once"
    return f"taken as true by proofs, checked {when}: {_condition(assumption)}"


def _call(name: str, args: Mapping[str, Expr]) -> str:
    return name + "(" + ", ".join(f"{argument} = {_expr(expr)}" for argument, expr in args.items()) + ")"


def _callee(callee: Callee) -> str:
    return f"{_call(callee.spec, callee.inputs)}, version {callee.version[:12]}"


def _front_matter(contract: Contract) -> Iterator[tuple[Sentence, str]]:
    yield _unsaid("owner", contract.owner or "none: an escalation goes to any operator")
    yield _unsaid("started_by", ", ".join(contract.started_by) or "anyone")
    yield _unsaid("risk", contract.risk)
    if contract.is_conversation:
        yield _unsaid("kind", "conversation: it may repeat itself, and needs no goal")
    if not contract.standalone:
        yield _unsaid("standalone", "false: only a parent starts it")
    if contract.expires:
        yield _unsaid("expires", f"no new runs after {contract.expires}")
    if contract.executor:
        yield _unsaid("executor", contract.executor)
    if schedule := contract.schedule:
        yield _unsaid("schedule", f"`{schedule.cron}` in {schedule.timezone or contract.timezone}")
    if business := next((one for one in values_in(contract) if isinstance(one, BusinessTime)), None):
        yield _unsaid("calendar", f"business time is {business.calendar}")
    if contract.review_share:
        yield _unsaid("review", f"{contract.review_share * 100:g}% of completed runs go to the owner afterwards")


def _trigger(name: str, trigger: Trigger) -> str:
    when = f" where `{trigger.when}`" if trigger.when else ""
    given = "".join(f", with {one} = `{source}`" for one, source in trigger.inputs.items())
    return (
        f"each event at /hooks/{name} that is signed ({trigger.scheme}){when} starts it, as {principal_of(name)}{given}"
    )


def _input(given: Input) -> str:
    presence = {
        "required": "required",
        "optional": "null if not given",
        "default": f"{json.dumps(given.default, ensure_ascii=False)} if not given",
        "asked": "asked for when needed",
    }[given.presence]
    return f"{spell_type(given.type)}, {presence}" + ("" if given.line else " (used, but not declared)")


def _result(result: Result, contract: Contract) -> str:
    givers = (
        f"step {contract.outline.label(at)} ({'people' if contract.steps[at - 1].kind == 'ask' else 'the executor'})"
        for at in contract.givers(result.name)
    )
    sources = ", with the reads that support it" * result.sourced
    return f"{_input(result)}{sources}; a claim, handed over at {' or '.join(givers)}"


def _goal(goal: Goal, contract: Contract) -> str:
    if goal.condition:
        became = f"verified on facts read afresh: {_condition(goal.condition)}"
        if any(expr.results for expr in goal.condition.expressions):
            became += "; only provisional where an agent gave the result"
        if goal.closing:
            became += (
                f"; once the other goals are verified, Remit itself calls {_call(goal.closing.tool, goal.closing.args)}"
            )
            became += ", which is irreversible" if contract.tools[goal.closing.tool].irreversible else ""
        return became
    if goal.judge:
        return f"judged by a member of {goal.judge}"
    then = "which this spec accepts" if contract.budgets.accept_provisional else "so a person judges it too"
    return f"judged by a model: provisional, {then}"


def _placed(contract: Contract, position: int) -> str:
    """When the step is taken, what it does, and what follows."""
    outline, step = contract.outline, contract.steps[position - 1]
    block, wait = outline.enclosing(position), outline.waited_on(position)
    rivals = [outline.label(at) for at in outline.choice(position) if at < position]
    needs = [f"step {outline.label(block)} is taken"] if block and not wait else []
    needs += [f"step {outline.label(wait)} runs out"] if wait else []
    if rivals:
        needs.append(f"none of steps {', '.join(rivals)} is taken" if rivals[1:] else f"step {rivals[0]} is not taken")
    needs += [_condition(step.guard)] if step.guard else []
    when = ["at every exit"] * step.cleanup + [f"only if {' and '.join(needs)}"] * bool(needs)
    became = f"{', '.join(when)}: {_step(step)}" if when else _step(step)
    if isinstance(step, Block):
        under = [outline.label(at) for at in outline.extent(position) if outline.enclosing(at) == position]
        became += f" ({', '.join(under)})"
    if outline.choice(position)[0] == position and (others := outline.choice(position)[1:]):
        became += f"; one reading of the facts decides between it and step {' or '.join(map(outline.label, others))}"
    if fallbacks := outline.fallbacks(position):
        became += f"; if that runs out, step {' or '.join(map(outline.label, fallbacks))} follows"
        became += ", or else it fails" if contract.steps[fallbacks[-1] - 1].guard else " in place of a failure"
    if step.cleanup and not isinstance(step, Block):
        became += "; it is tried until it succeeds, also when its spec is suspended"
    return became


def _timer(step: Timer) -> str:
    if step.unit is None:
        return f"until {_expr(step.time)}"
    if isinstance(amount := parse(step.time.source), Literal) and isinstance(amount.value, int | float):
        return spell_duration(scaled(step.unit, amount.value))
    return f"{_expr(step.time)} {spell_duration(step.unit).removeprefix('1 ')}s"


def _step(step: Step) -> str:
    match step:
        case Block():
            return "Remit goes on to the steps under it"
        case Finish():
            return "Remit passes over the later steps, does any clean-up, and verifies the goals"
        case Timer():
            return f"Remit waits {_timer(step)}, on a timer"
        case Run():
            return f"Remit runs {_callee(step.callee)}"
        case Parallel():
            return "Remit runs, at the same time, " + " and ".join(map(_callee, step.callees))
        case ForEach():
            where = f" where {_condition(step.where)}" if step.where else ""
            items = f"for each {step.each.name} in {_expr(step.each.of)}{where}"
            together = "; first, one request for each role lists the calls that need it" * step.together
            return f"{items}, Remit runs {_callee(step.callee)}, {step.at_a_time} at a time{together}"
        case Repeat():
            apart = f", {spell_duration(step.apart)} apart" if step.apart else ""
            return (
                f"Remit runs {_callee(step.callee)} until {_condition(step.until)}, at most {step.times} times{apart}"
            )
        case Wait():
            return f"Remit waits until {_condition(step.until)}, at most {spell_duration(step.at_most)}"
        case AskRole():
            asked = " and ".join(one.label for one in approvers_for(step.seats))
            return f"Remit gives {asked} a task, and waits: {step.task}"
    if step.calls is None:
        return "guidance for a model or a person; not enforced, and the `steps` executor can't do it"
    calls = ", then ".join(_call(call.tool, call.args) for call in step.calls)
    return f"{'Remit' if step.cleanup else 'the `steps` executor'} proposes {calls}" if calls else "no call needed"


def _rule(rule: Rule, contract: Contract) -> str:
    tools = ", ".join(name + (" (irreversible)" if contract.tools[name].irreversible else "") for name in rule.tools)
    calls = tools + (" when " + " and ".join(map(_expr, rule.when)) if rule.when else "")
    if rule.kind == "may not":
        return f"deny {calls}, whatever else permits it"
    if rule.approver is None:
        return f"allow {calls}"
    words = rule.text.casefold()
    written = words.startswith("must ask") or (
        rule.kind == "may" and ("with approval from" in words or "with confirmation from" in words)
    )
    approval = f"approval from {rule.approver.label}" if rule.approver.role else "the requester's confirmation"
    approval += "" if written else " (set by the action's `approval:` in remit.yaml)"
    return f"allow {calls}, after {approval}" if rule.kind == "may" else f"require {approval} for {calls}"


def breaches(invariant: Condition, contract: Contract, below: Mapping[str, Contract]) -> tuple[list[str], list[str]]:
    """The effects that the gate keeps from breaking it, and those that could break it before Remit knows."""
    facts = {name: fact for member in below.values() for name, fact in member.facts.items()}
    threats = {
        name: threat_to(invariant, contract, tool, facts) for name, tool in contract.family_effects(below).items()
    }
    prevented = [name for name, threat in threats.items() if threat.predicted and not threat.unpredicted]
    detected = [name for name, threat in threats.items() if threat.unpredicted]
    if any(callee.spec not in below for callee in contract.callees):
        detected.append("any other effect of the specs that it runs")
    return prevented, detected


def _protection(invariant: Condition, contract: Contract, below: Mapping[str, Contract]) -> str:
    prevented, detected = breaches(invariant, contract, below)
    findings = []
    if prevented:
        findings.append(f"a breach by {', '.join(prevented)} is prevented, by its `predicts`")
    if detected:
        findings.append(f"a breach by {', '.join(detected)} is only detected, after the effect")
    return "; ".join(findings) or "no permitted effect changes it; a breach from outside is only detected"


def _limit(limit: CallLimit, timezone: str, unshared: str = "in this run") -> str:
    counted = f"the sum of {limit.argument} in {limit.tool}" if limit.argument else f"the calls of {limit.tool}"
    outcome = f"require approval from {limit.approver.label} for" if limit.approver else "deny"
    parts = [f"{outcome} a call that takes {counted} past {spell_number(limit.at_most)}"]
    if isinstance(limit.window, str):
        parts.append(f"since the {limit.window} began in {timezone}" + ", on Monday" * (limit.window == "week"))
    elif limit.window:
        parts.append(f"in any {spell_duration(limit.window)}")
    parts += [f"for each {limit.for_each}"] if limit.for_each else []
    return ", ".join([*parts, "across all runs" if limit.shared else unshared])


def _budgets(contract: Contract) -> Iterator[tuple[Sentence, str]]:
    budgets = contract.budgets
    meanings = {
        "proposals": ("Proposals", f"`limit reached` after {budgets.proposals:,} proposals"),
        "idle_proposals": ("Progress", f"`no progress` after {budgets.idle_proposals:,} proposals without any"),
        "tokens": ("Tokens", f"`limit reached` after {budgets.tokens:,} tokens"),
        "dollars": ("Model spend", f"`limit reached` after ${spell_number(budgets.dollars)} of model spend"),
        "seconds": ("Time", f"`limit reached` after {spell_duration(budgets.seconds)}"),
        "approval_seconds": ("Approvals", f"approvals and judgements wait {spell_duration(budgets.approval_seconds)}"),
        "question_seconds": ("Questions", f"questions wait {spell_duration(budgets.question_seconds)}"),
        "escalation_seconds": ("Escalations", f"escalations wait {spell_duration(budgets.escalation_seconds)}"),
    }
    if contract.is_conversation:
        meanings["idle_seconds"] = ("Idle", f"it closes after {spell_duration(budgets.idle_seconds)} without a call")
        for name in {"idle_proposals", "seconds"} - budgets.stated.keys():
            del meanings[name]
    if budgets.finish_by:
        meanings["finish_by"] = ("Deadline", f"`limit reached` at {_expr(budgets.finish_by)}")
    if budgets.due_within:
        told = contract.owner or "any operator"
        meanings["due_within"] = ("Due", f"late after {spell_duration(budgets.due_within)}: it goes on; {told} is told")
    if budgets.remind_every:
        every = spell_duration(budgets.remind_every)
        meanings["remind_every"] = ("Reminders", f"whoever an open request waits for is told again every {every}")
    if budgets.accept_provisional:
        meanings["accept_provisional"] = ("Provisional results", "a run may complete on a model's judgement")
    for name, (subject, became) in meanings.items():
        yield (budgets.stated[name], became) if name in budgets.stated else _unsaid(subject, f"{became} (default)")


def _response(response: Response, cause: str, contract: Contract) -> str:
    if response.action == "continue" and cause != "failed step" and not contract.is_conversation:
        if contract.executor is None:
            return f"{RESPONSES['continue']}; under the `steps` executor, {RESPONSES['stop']}"
        if contract.executor.follows_steps:
            return f"{RESPONSES['stop']}, since the `steps` executor has no other way to try"
    if response.action == "escalate":
        return f"escalate to {response.role or contract.owner or 'any operator'}"
    if response.action == "retry":
        tries = "once" if response.times == 1 else f"up to {response.times} times"
        parts = [f"retry {f'for up to {spell_duration(response.lasting)}' if response.lasting else tries}"]
        parts += [f"every {spell_duration(response.every)}"] if response.every else []
        return ", ".join([*parts, f"then {_response(response.then, cause, contract)}"] if response.then else parts)
    return RESPONSES[response.action]


def _failure(rule: FailureRule, contract: Contract) -> str:
    about = "" if rule.precondition is None else f" ({contract.preconditions[rule.precondition].text.rstrip('.')})"
    became = _response(rule.response, rule.cause, contract)
    return f"on {rule.cause}{about}: {became}" if rule.line else f"{became} (default)"


def _default_responses(contract: Contract) -> Iterator[tuple[Sentence, str]]:
    stated = {rule.cause for rule in contract.failure if rule.precondition is None}
    for cause in CAUSES:
        if cause not in stated and (cause in DEFAULT_ACTIONS or cause == ANY_OTHER):
            response = Response(action=DEFAULT_ACTIONS.get(cause, "stop"))
            yield _unsaid(cause.capitalize(), f"{_response(response, cause, contract)} (default)")


def _people(expr: Expr, contract: Contract) -> str:
    fallback = f"if that is nobody, or only who started the run, escalate to {contract.owner or 'any operator'}"
    return f"whoever {_expr(expr)} names; {fallback}"


def _fact(fact: Fact) -> str:
    parts = [f"read by {_call(fact.tool, fact.args)}"]
    parts += [f"for each {fact.for_each.name} in {_expr(fact.for_each.of)}"] if fact.for_each else []
    parts += [f"stale after {spell_duration(fact.fresh)}"] if fact.fresh else []
    parts += [f"as of {_expr(fact.as_of)}"] if fact.as_of else []
    parts += [f"must agree: {_expr(fact.agrees)}"] if fact.agrees else []
    parts += ["never shown to an executor"] if fact.private else []
    return ", ".join([*parts, "sensitive"] if fact.sensitive else parts)


def _effect(tool: ToolSpec) -> str:
    recovery = tool.recovery
    unknown = "it is resent" if recovery.idempotent else "it is looked up" if recovery.lookup else "a person is asked"
    changes = "any fact" if tool.changes is None else ", ".join(tool.changes) or "no fact"
    undo = "irreversible" if tool.irreversible else "can be undone"
    where = "; runs in the agent's process" * tool.in_agent
    return f"{undo}; changes {changes}; if its outcome is unknown, {unknown}{where}"
