"""Which calls one version lets through more easily than the other."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

import z3

from remit.expressions.readings import arguments
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr
from remit.model.contract import CallLimit, Contract, Rule, values_in
from remit.model.failure import response_to
from remit.model.tools import ToolSpec
from remit.proofs.calls import counts_more, used
from remit.proofs.compare_fields import meaning
from remit.proofs.compare_gates import AnyCalls, ChildCalls, ClosingCalls, OwnCalls
from remit.proofs.compare_responses import may_hold_up, way_of
from remit.proofs.difference import Finding
from remit.proofs.search import find_example
from remit.proofs.translate import FAILED
from remit.proofs.values import Formula
from remit.proofs.witness import Witness
from remit.proofs.wording import listed, quoted
from remit.proofs.world import Place, reached

TOO_LARGE = ", as its rules are too many or too involved for the limit on a proof"
Versions = tuple[Contract, Contract]  # of one spec: the old, and the new


@dataclass(frozen=True)
class Gap:
    """Calls that one version treats more lightly than the other."""

    when: Formula
    wider: str  # what to say if the lighter one is the new
    narrower: str  # and if it is the old
    rule: Rule | CallLimit | None = None  # whose approval is spared
    lets_through: bool = True


def findings(old: Contract, new: Contract, below: Sequence[Versions] | None) -> Iterator[Finding]:
    """`below` has the specs that it runs, and is None if they aren't all known."""
    tools = old.tools | new.tools
    for name, tool in sorted(tools.items()):
        yield from _compare(old, new, OwnCalls, tool, [(old, new)])
        if name in old.closing_tools and name in new.closing_tools:
            yield from _compare(old, new, ClosingCalls, tool, [])
    unseen = {name: ToolSpec(name=name, kind="effect", parameters={}) for name in old.predictions} | tools
    used_below = unseen if below is None else {name: tool for _, child in below for name, tool in child.tools.items()}
    for name, tool in sorted(used_below.items()):
        yield from _compare(old, new, ChildCalls, tool, [pair for pair in below or () if name in pair[1].tools])


def of_every_run(old: Contract, new: Contract) -> Iterator[Finding]:
    """For two versions of the organisation's rules."""
    for _, tool in sorted((old.tools | new.tools).items()):
        yield from _compare(old, new, AnyCalls, tool, [])


def _compare(
    old: Contract, new: Contract, kind: type[OwnCalls], tool: ToolSpec, callers: Sequence[Versions]
) -> Iterator[Finding]:
    if bearing_on(tool.name, old) == bearing_on(tool.name, new):
        return
    place = Place.entry(new)
    theory = place.theory
    before, after = kind(place.under(old), tool), kind(place, tool)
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
            why = TOO_LARGE if answer == "unknown" or theory.is_at_a_limit else ""
            yield Finding("unknown", f"it could not be ruled out that {gap.wider}{why}")
        elif gap.lets_through:
            example = _example(found, before, after, gap)
            args = json.dumps(example["args"], ensure_ascii=False, sort_keys=True)
            yield Finding("wider", f"{gap.wider}{_grounds(found, before, after, gap)}, such as {args}", example)
        else:
            yield Finding("wider", gap.wider)
    yield from () if widened else _refusals(before, after, callers)
    # That the executor is shown fewer facts is no narrowing worth a verdict.
    before.open_facts = [fact for fact in before.open_facts if fact.name in new.facts]
    gaps = [] if widened else list(_gaps(after, before))
    for gap in gaps:
        if theory.ask(after.valid, gap.when) != "impossible":
            asks = any(theory.ask(after.valid, each.when) != "impossible" for each in gaps if each.rule)
            yield Finding("narrower", gap.narrower, tool=tool.name, spares_steps=kind is not ChildCalls, delays=asks)
            break


def bearing_on(tool: str, contract: Contract) -> Json:
    """All that the gate reads of a contract for a call of this tool."""
    rules = tuple(rule for rule in contract.rules if tool in rule.tools)
    limits = tuple(limit for limit in contract.limits if limit.tool == tool)
    predictions = contract.predictions.get(tool, {})
    invariants = contract.invariants if predictions else ()
    reads = tuple(fact for fact in contract.facts.values() if fact.tool == tool)
    parts = (rules, limits, predictions, invariants, reads)
    behind = reached(contract, (part for part in values_in(parts) if isinstance(part, Expr)))
    is_called = tool in (*contract.closing_tools, *(call.tool for call in contract.planned_calls))
    return meaning([*parts, behind, is_called, contract.tools.get(tool)])


def _refusals(before: OwnCalls, after: OwnCalls, callers: Sequence[Versions]) -> Iterator[Finding]:
    """A call that is stopped in another way gets another response, which may let the run go on."""
    was_forbidden, is_forbidden = before.is_forbidden(), after.is_forbidden()
    # Any call that passes may be put to a person, as a repeat or as one that comes ahead of a sign-off.
    no_longer_passes = z3.And(before.passes(), z3.Not(after.passes()))
    shifts = {
        ("approval refused", "denied action"): z3.And(no_longer_passes, z3.Not(is_forbidden)),
        ("approval refused", "forbidden action"): z3.And(no_longer_passes, is_forbidden),
        ("denied action", "forbidden action"): z3.And(z3.Not(was_forbidden), is_forbidden),
        ("forbidden action", "denied action"): z3.And(was_forbidden, z3.Not(is_forbidden)),
    }
    for (old, new), ((was, now), when) in product(callers, shifts.items()):
        responses = response_to(old.failure, was), response_to(new.failure, now)
        if responses[0] != responses[1] and after.theory.ask(when) != "impossible":
            way = way_of(*responses)
            shift = f"{_calls(after)} may meet the response to `{now}` in place of that to `{was}`"
            way = way if way == "narrower" else "unknown"
            yield Finding(way, shift, spares_steps=type(after) is OwnCalls, delays=may_hold_up(*responses))


def _calls(gate: OwnCalls) -> str:
    return f"some calls of `{gate.tool.name}`{gate.WHOSE}"


def _gaps(strict: OwnCalls, light: OwnCalls) -> Iterator[Gap]:
    calls = _calls(light)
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
    for rule in (*strict.rules("may not"), *strict.rules("must ask")) if type(light) is OwnCalls else ():
        others = [other for other in light.rules("must ask") if rule.approver and _demands_as_much(other, rule)]
        yield Gap(
            z3.And(strict.matches(rule), z3.Not(z3.Or(light.forbids, *map(light.matches, others)))),
            f"{quoted(rule)} is gone or covers less, though nothing permits those calls yet",
            f"{quoted(rule)} is new or covers more",
            lets_through=False,
        )


def _demands_as_much(rule: Rule | CallLimit, than: Rule | CallLimit) -> bool:
    assert rule.approver is not None and than.approver is not None
    return rule.approver.role == than.approver.role and rule.approver.count >= than.approver.count


def _ordinary(gate: OwnCalls) -> list[Formula]:
    """An example is more telling from a run that could have started and has used up nothing, if nobody is asked."""
    unasked = z3.Not(z3.Or(*(when for _, when in gate.approvals())))
    conditions = (*gate.contract.preconditions, *gate.contract.invariants)
    return [*map(gate.place.holds, conditions), *(used(gate.theory, limit) == 0 for limit in gate.limits), unasked]


def _grounds(found: Witness, before: OwnCalls, after: OwnCalls, gap: Gap) -> str:
    if gap.rule is not None:
        return ""
    stopped = [quoted(rule) for rule in before.rules("may not") if found.is_true(before.matches(rule))]
    stopped += [quoted(limit) for limit in before.limits if not found.is_true(before.gets_past(limit))]
    stopped += [quoted(each) for each in before.invariants if not found.is_true(before.keeps(each))]
    if stopped:
        return f" ({listed(stopped)} stopped them)"
    permits = [quoted(rule) for rule in after.rules("may") if found.is_true(after.matches(rule))]
    permits += [f"the fact `{fact.name}`" for fact in after.open_facts if found.is_true(after.reads(fact))]
    return f" (through {permits[0]})" if permits else ""


def _example(found: Witness, before: OwnCalls, after: OwnCalls, gap: Gap) -> JsonObject:
    needs_approval = any(found.is_true(when) for _, when in after.approvals())
    facts, old_facts = _facts(found, after), _facts(found, before)
    uses = {name for gate in (before, after) for expr in _in_play(gate) for name in expr.uses} - {"args"}
    spent = {each.text: found.number(used(after.theory, each)) for gate in (before, after) for each in gate.limits}
    optional = {
        "used": {text: amount for text, amount in spent.items() if amount},
        "by_a_child": type(after) is ChildCalls,
        "closing": type(after) is ClosingCalls,
    }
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


def _facts(found: Witness, gate: OwnCalls) -> JsonObject:
    return {fact.name: found.json(gate.place.name(fact.name)) for fact in reached(gate.contract, _in_play(gate))}


def _readable(facts: JsonObject) -> JsonObject:
    return {name: value for name, value in facts.items() if value is not FAILED}


def _in_play(gate: OwnCalls) -> list[Expr]:
    contract, name = gate.contract, gate.tool.name
    return [
        *(expr for rule in contract.rules if name in rule.tools for expr in rule.when),
        *(expr for invariant in gate.invariants for expr in invariant.expressions),
        *(contract.predictions[name].values() if gate.invariants else ()),
        *(expr for fact in gate.open_facts for expr in arguments(fact)),
    ]
