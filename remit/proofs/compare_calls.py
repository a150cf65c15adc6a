"""Which calls one version lets through more easily than the other."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations

import z3

from remit.expressions.readings import arguments
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract, Rule
from remit.model.tools import ToolSpec
from remit.proofs.calls import Gate, counts_more, used
from remit.proofs.difference import Finding
from remit.proofs.search import find_example
from remit.proofs.translate import FAILED
from remit.proofs.values import Formula
from remit.proofs.witness import Witness
from remit.proofs.wording import listed, quoted
from remit.proofs.world import Place, reached


@dataclass(frozen=True)
class Gap:
    """Calls that one version treats more lightly than the other."""

    when: Formula
    wider: str  # what to say if the lighter one is the new
    narrower: str  # and if it is the old
    rule: Rule | None = None  # whose approval is spared
    lets_through: bool = True


def findings(old: Contract, new: Contract, used_below: Mapping[str, ToolSpec]) -> Iterator[Finding]:
    for name in sorted(old.tools.keys() | new.tools.keys()):
        yield from _compare(old, new, new.tools.get(name) or old.tools[name], for_a_child=False)
    for name, tool in sorted(used_below.items()):
        if any(name in contract.tools or name in contract.predictions for contract in (old, new)):
            yield from _compare(old, new, tool, for_a_child=True)


def _compare(old: Contract, new: Contract, tool: ToolSpec, *, for_a_child: bool) -> Iterator[Finding]:
    place = Place.entry(new)
    theory = place.theory
    before, after = (Gate(each, tool, for_a_child=for_a_child) for each in (place.under(old), place))
    for one, other in permutations([*before.limits, *after.limits], 2):
        if counts_more(one, other):
            theory.law(used(theory, one) >= used(theory, other))
    ordinary, widened = _ordinary(after), False
    for gap in _gaps(before, after):
        answer = theory.ask(after.valid, gap.when)
        if answer == "impossible" or (widened and not gap.lets_through):
            continue
        widened = True
        found = find_example(theory, [after.valid, gap.when], ordinary) if answer == "possible" else None
        if found is None:
            yield Finding("unknown", f"it could not be ruled out that {gap.wider}")
        elif gap.lets_through:
            example = _example(found, before, after, gap)
            args = json.dumps(example["args"], ensure_ascii=False, sort_keys=True)
            yield Finding("wider", f"{gap.wider}{_grounds(found, before, after, gap)}, such as {args}", example)
        else:
            yield Finding("wider", gap.wider)
    # That the executor is shown fewer facts is no narrowing worth a verdict.
    before.open_facts = [fact for fact in before.open_facts if fact.name in new.facts]
    for gap in () if widened else _gaps(after, before):
        if theory.ask(after.valid, gap.when) != "impossible":
            yield Finding("narrower", gap.narrower)
            break


def _gaps(strict: Gate, light: Gate) -> Iterator[Gap]:
    calls = f"some calls of `{light.tool.name}`" + (" by the specs that it runs" if light.for_a_child else "")
    passes, passed = light.passes(), strict.passes()
    yield Gap(z3.And(passes, z3.Not(passed)), f"{calls} are no longer denied", f"{calls} are now denied")
    asked = light.approvals()
    for rule, applies in strict.approvals():
        still = z3.Or(*(when for other, when in asked if _demands_as_much(other, rule)))
        yield Gap(
            z3.And(passes, passed, applies, z3.Not(still)),
            f"{calls} no longer need the approval in {quoted(rule)}",
            f"{calls} now need the approval in {quoted(rule)}",
            rule,
        )
    # These bind whatever is permitted later, or below, even where nothing is yet.
    for rule in () if light.for_a_child else (*strict.rules("may not"), *strict.rules("must ask")):
        others = [other for other in light.rules("must ask") if rule.approver and _demands_as_much(other, rule)]
        yield Gap(
            z3.And(strict.matches(rule), z3.Not(z3.Or(light.forbids, *map(light.matches, others)))),
            f"{quoted(rule)} is gone or covers less, though nothing permits those calls yet",
            f"{quoted(rule)} is new or covers more",
            lets_through=False,
        )


def _demands_as_much(rule: Rule, than: Rule) -> bool:
    assert rule.approver is not None and than.approver is not None
    return rule.approver.role == than.approver.role and rule.approver.count >= than.approver.count


def _ordinary(gate: Gate) -> list[Formula]:
    """An example is more telling from a run that could have started and has used up nothing, if nobody is asked."""
    unasked = z3.Not(z3.Or(*(when for _, when in gate.approvals())))
    conditions = (*gate.contract.preconditions, *gate.contract.invariants)
    return [*map(gate.place.holds, conditions), *(used(gate.theory, limit) == 0 for limit in gate.limits), unasked]


def _grounds(found: Witness, before: Gate, after: Gate, gap: Gap) -> str:
    if gap.rule is not None:
        return ""
    stopped = [quoted(rule) for rule in before.rules("may not") if found.is_true(before.matches(rule))]
    stopped += [quoted(limit) for limit in before.limits if not found.is_true(before.stays_within(limit))]
    stopped += [quoted(each) for each in before.invariants if not found.is_true(before.keeps(each))]
    if stopped:
        return f" ({listed(stopped)} stopped them)"
    permits = [quoted(rule) for rule in after.rules("may") if found.is_true(after.matches(rule))]
    permits += [f"the fact `{fact.name}`" for fact in after.open_facts if found.is_true(after.reads(fact))]
    return f" (through {permits[0]})" if permits else ""


def _example(found: Witness, before: Gate, after: Gate, gap: Gap) -> JsonObject:
    needs_approval = any(found.is_true(when) for _, when in after.approvals())
    facts, old_facts = _facts(found, after), _facts(found, before)
    uses = {name for gate in (before, after) for expr in _in_play(gate) for name in expr.uses} - {"args"}
    spent = {each.text: found.number(used(after.theory, each)) for gate in (before, after) for each in gate.limits}
    optional = {"used": {text: amount for text, amount in spent.items() if amount}, "by_a_child": after.for_a_child}
    shared = old_facts.keys() & facts.keys()
    redefined = any(repr(old_facts[name]) != repr(facts[name]) for name in shared)
    return {
        "spec": after.contract.name,
        "tool": after.tool.name,
        "args": found.json(after.args),
        "old": "deny" if gap.rule is None else "escalate",
        "new": "escalate" if needs_approval else "allow",
        "inputs": found.json(before.place.inputs) | found.json(after.place.inputs),
        "facts": _readable(facts if redefined else old_facts | facts),
        **({"old_facts": _readable(old_facts)} if redefined else {}),
        **{name: found.json(after.place.name(name)) for name in sorted(uses)},
        **{name: value for name, value in optional.items() if value},
    }


def _facts(found: Witness, gate: Gate) -> JsonObject:
    return {fact.name: found.json(gate.place.name(fact.name)) for fact in reached(gate.contract, _in_play(gate))}


def _readable(facts: JsonObject) -> JsonObject:
    return {name: value for name, value in facts.items() if value is not FAILED}


def _in_play(gate: Gate) -> list[Expr]:
    contract, name = gate.contract, gate.tool.name
    return [
        *(expr for rule in contract.rules if name in rule.tools for expr in rule.when),
        *(expr for invariant in gate.invariants for expr in invariant.expressions),
        *(contract.predictions[name].values() if gate.invariants else ()),
        *(expr for fact in gate.open_facts for expr in arguments(fact)),
    ]
