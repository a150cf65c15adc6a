"""What `check` says of a spec in the light of the organisation's rules."""

from collections.abc import Iterator
from datetime import UTC, datetime

from remit.expressions import Scope
from remit.gate import arguments_from, with_defaults
from remit.gate.arguments import as_read
from remit.gate.call_scope import CallScope
from remit.language.catalogue import expressions_of
from remit.language.inputs import spell_type
from remit.language.mistakes import quote
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Contract, InputType, Rule
from remit.model.decisions import Context
from remit.model.diagnostics import Diagnostic
from remit.model.steps import CallTemplate, Work


def under_rules(contract: Contract, rules: Contract) -> Iterator[Diagnostic]:
    yield from _inputs(contract, rules)
    planned: list[tuple[Sentence, CallTemplate]] = [
        (step, call) for step in contract.steps if isinstance(step, Work) for call in step.calls or ()
    ]
    for sentence, call in [*planned, *((goal, goal.closing) for goal in contract.goals if goal.closing)]:
        if ban := _ban_on(call, contract, rules):
            yield Diagnostic(
                code="forbidden-step",
                severity="warning",
                file=contract.file,
                line=sentence.line,
                message=f"this calls `{call.tool}`, which {_cited(ban, rules)} forbids, so it would be denied",
                help="take the call out, or have the rule changed",
            )


def _ban_on(call: CallTemplate, contract: Contract, rules: Contract) -> Sentence | None:
    """A sentence that denies it in every run. Only arguments that are constants are known."""
    tool, context = contract.tools[call.tool], Context(now=datetime.now(UTC))
    is_constant = not any(expr.facts or expr.inputs or expr.uses for expr in call.args.values())
    args = as_read(tool, arguments_from(call.args, tool, Scope(contract, {}, context))) if is_constant else None

    def holds(expr: Expr) -> bool:
        if args is None or expr.facts or expr.inputs or set(expr.uses) - {"args"}:
            return False
        return CallScope(rules, {}, context, tool, with_defaults(tool, args)).test(expr) is True

    bans: list[Sentence] = [
        *(one for one in rules.rules if one.kind == "may not" and call.tool in one.tools and all(map(holds, one.when))),
        *(
            one
            for one in rules.limits
            if (one.tool, one.argument, one.at_most, one.approver) == (call.tool, None, 0, None)
        ),
    ]
    return next(iter(bans), None)


def _inputs(contract: Contract, rules: Contract) -> Iterator[Diagnostic]:
    """A rule reads the inputs of the run that calls, so each spec that it bears on needs them, of the same type."""
    own, wanted = ({given.name: given for given in each.inputs} for each in (contract, rules))
    called = {*contract.permitted, *contract.closing_tools}
    for rule in (rule for rule in rules.rules if called.intersection(rule.tools)):
        for name in _inputs_of(rule, rules):
            reads = f"{_cited(rule, rules)} reads the input `{name}`"
            if name not in own:
                yield Diagnostic(
                    code="missing-input",
                    severity="warning",
                    file=contract.file,
                    line=1,
                    message=f"{reads}, which this spec lacks, so the rule is taken to apply whenever it needs that",
                    help=f"add `{name}` under `Inputs:`, or write the rule with `args`",
                )
            elif _sort(own[name].type) != _sort(wanted[name].type):
                yield Diagnostic(
                    code="bad-input",
                    file=contract.file,
                    line=own[name].line or 1,
                    message=f"{reads} as {spell_type(wanted[name].type)}, and here it is {spell_type(own[name].type)}",
                    help=f"give it one type under `Inputs:` in both this spec and {rules.file}",
                )


def _inputs_of(rule: Rule, rules: Contract) -> list[str]:
    asked = rules.people.get(rule.approver.role or "") if rule.approver else None
    reached, facts = [*rule.when, *filter(None, [asked])], set[str]()
    for expr in reached:  # grows as it is walked
        new = [name for name in expr.facts if name not in facts]
        facts.update(new)
        reached += [part for name in new for part in expressions_of(rules.facts[name])]
    return sorted({name for expr in reached for name in expr.inputs})


def _sort(kind: InputType) -> object:
    """Alike for two types whose values can be equal."""
    return {"integer": "number", "choice": "text"}.get(kind.kind, kind.kind), kind.item and _sort(kind.item)


def _cited(sentence: Sentence, rules: Contract) -> str:
    return f"{quote(sentence.text.rstrip('.'))} ({rules.file}:{sentence.line})"
