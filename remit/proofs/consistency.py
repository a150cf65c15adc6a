"""Checks of a contract against itself: contradictions, useless rules, invariants at risk, and races."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import z3

from remit.expressions import parse
from remit.expressions.readings import overlap
from remit.expressions.tree import Loop, nodes_in
from remit.model.conditions import Condition
from remit.model.contract import Contract, Rule
from remit.model.diagnostics import Diagnostic
from remit.model.steps import Parallel
from remit.model.tools import ToolSpec
from remit.proofs import dead_rules, kinds
from remit.proofs.calls import Gate
from remit.proofs.family import Family
from remit.proofs.mismatches import Flaw
from remit.proofs.search import find_example
from remit.proofs.values import FAIL, Formula
from remit.proofs.wording import error, listed, quoted, situation, warning
from remit.proofs.world import WAITING, Place, Reach, reached

Claim = tuple[Condition, Formula]
WIDE = re.compile(r"int64|[0-9]{16}")
CONVERSIONS = {"string": ("text", "string"), "integer": ("integer", "int")}  # the input type, and the CEL function


def rule_out(contract: Contract, others: Sequence[Condition], precondition: Condition) -> bool:
    place = Place.entry(contract)
    hold, ask = place.all_hold(others), place.theory.ask
    # A child's condition can't hold here at all if it reads a fact that this contract lacks.
    return ask(place.holds(precondition), hold) == "impossible" and ask(hold) != "impossible"


def contradictions(contract: Contract, family: Family) -> list[Diagnostic]:
    """The start and the end are different states, but for the facts that nothing in the run can change."""
    start = Place.entry(contract)
    reach = Reach({WAITING: None}) if family.involves_a_person(contract) else family.reach(contract)
    middle, end = (start.at(start.state.changed(reach).later()) for _ in range(2))
    is_process = bool(contract.callees)  # whose assumptions may come true on the way

    def at(place: Place, conditions: Sequence[Condition]) -> list[Claim]:
        return [(condition, place.holds(condition)) for condition in conditions]

    first = at(start, [*contract.invariants, *contract.preconditions])
    first += at(middle if is_process else start, contract.assumptions)
    last = at(end, [*family.final_invariants(contract), *contract.goal_conditions])
    if not (together := _clash(start, first + last)):
        return []
    if mistyped := [found for condition, _ in together for found in _mistyped(start, condition)]:
        return list(dict.fromkeys(mistyped))
    alone = [(clash, when) for claims, when in ((first, "start"), (last, "finish")) if (clash := _clash(start, claims))]
    found = []
    for clash, when in alone or [(together, "finish")]:
        sentences = sorted({condition.line: condition for condition, _ in clash}.values(), key=lambda each: each.line)
        phrases = listed(map(quoted, sentences))
        message = f"{phrases} can never hold" + (" together" if len(sentences) > 1 else "") + f", so no run can {when}"
        help = "change or remove one of them" if len(sentences) > 1 else "check the expression behind it"
        if not alone:
            message += ": nothing that this spec may do changes what they are about"
            help = "permit a tool that changes it, or add the fact to that tool's `changes`; or " + help
        found.append(error("contradiction", contract, sentences[-1], message, help))
    return list(dict.fromkeys(found))


def _mistyped(place: Place, condition: Condition) -> Iterator[Diagnostic]:
    """The arguments that keep one of its facts from ever being read."""
    contract, theory = place.contract, place.theory
    for fact in reached(contract, condition.expressions):
        for name, expr in () if fact.for_each else fact.args.items():
            schema = contract.tools[fact.tool].parameters.get("properties", {}).get(name)
            kind, value = str(schema.get("type")) if isinstance(schema, dict) else "", place.value(expr)
            refused = theory.ask(kinds.as_argument(theory, kind, value) != FAIL) == "impossible"
            if refused and theory.ask(value != FAIL) == "possible":
                wanted, convert = CONVERSIONS.get(kind, (kind, "double"))
                message = (
                    f"{quoted(condition)} needs the fact `{fact.name}`, which can never be read: the `{name}` of "
                    f"`{fact.tool}` is of type {wanted}, and `{expr.source}` is not"
                )
                help = f"under the fact's `with:`, write `{name}: {convert}({expr.source})`"
                help += f"; or declare `{expr.inputs[0]}: {wanted}` under `Inputs:`" if expr.inputs else ""
                yield error("bad-argument", contract, condition, message, help)


def _clash(place: Place, claims: list[Claim]) -> list[Claim]:
    """Some of them that can't all hold, none needlessly; or none."""

    def is_impossible(some: list[Claim]) -> bool:
        return place.theory.ask(*(formula for _, formula in some)) == "impossible"

    claims = [claims[position] for position in place.theory.conflict([formula for _, formula in claims])]
    for claim in claims:
        if is_impossible(fewer := [other for other in claims if other is not claim]):
            claims = fewer
    return claims


def permissions(contract: Contract) -> Iterator[Diagnostic]:
    """Preconditions can be spent, so a permission is judged without them."""
    gates = {tool: Gate(Place.entry(contract), contract.tools[tool]) for tool in contract.permitted}
    for rule in contract.rules:
        if rule.kind == "may":
            yield from _useless(rule, [gates[tool] for tool in rule.tools])
    for gate in gates.values():
        for invariant in gate.invariants:
            yield from _at_risk(gate, invariant)


def restrictions(contract: Contract) -> list[Diagnostic]:
    """Each `May not` and `Must ask` that can never match, other than those that every start of a run finds."""
    known = {found.line for found in dead_rules.dead_rules(contract)}
    flaw = Flaw("no valid call meets its condition", "correct the condition, or remove the rule")
    rules = (rule for rule in contract.rules if rule.kind != "may" and rule.when and rule.line not in known)
    return [dead_rules.diagnostic(contract, rule, flaw) for rule in rules if _never_matches(contract, rule)]


def _never_matches(contract: Contract, rule: Rule) -> bool:
    tools = [contract.tools[name] for name in rule.tools]
    # A loop takes the solver seconds, and the theory does not know that a 64-bit integer equals its digits.
    has_loop = any(isinstance(node, Loop) for expr in rule.when for node in nodes_in(parse(expr.source)))
    if has_loop or WIDE.search(repr([rule.when, tools])):
        return False
    gates = (Gate(Place.entry(contract), tool) for tool in tools)
    return all(gate.theory.ask(gate.valid, gate.matches(rule)) == "impossible" for gate in gates)


def _useless(rule: Rule, gates: list[Gate]) -> Iterator[Diagnostic]:
    def never(*, despite_bans: bool) -> bool:
        return all(
            gate.theory.ask(gate.valid, gate.matches(rule), despite_bans or z3.Not(gate.forbids)) == "impossible"
            for gate in gates
        )

    if not never(despite_bans=False):
        return
    bans = dict.fromkeys(quoted(ban) for gate in gates for ban in gate.rules("may not"))
    reason = "no valid call meets its condition" if never(despite_bans=True) else f"{listed(bans)} always wins over it"
    message = f"{quoted(rule)} can never apply: {reason}"
    yield warning("unusable-permission", gates[0].contract, rule, message, "correct it, or remove it")


def _at_risk(gate: Gate, invariant: Condition) -> Iterator[Diagnostic]:
    """Reported only with a confirmed example, since the gate denies such a call in any case."""
    place, contract = gate.place, gate.contract
    permitted = z3.And(gate.valid, z3.Or(*map(gate.matches, gate.rules("may"))), z3.Not(gate.forbids))
    breaks = [permitted, place.all_hold(contract.invariants), z3.Not(gate.keeps(invariant))]
    breaks += map(gate.gets_past, gate.limits)
    if gate.theory.ask(*breaks) != "possible":
        return
    if example := find_example(gate.theory, breaks, [place.holds(each) for each in contract.preconditions]):
        call = f"{gate.tool.name} {json.dumps(example.json(gate.args), ensure_ascii=False, sort_keys=True)}"
        found = listed(situation(example, place, invariant.expressions))
        message = (
            f"a permitted call could break {quoted(invariant)}, and will be denied: for example {call} when {found}"
        )
        help = "nothing needs doing; to tell the executor in advance, add the same condition to the permission"
        yield warning("invariant-at-risk", contract, invariant, message, help)


def races(contract: Contract, family: Family) -> Iterator[Diagnostic]:
    for position, step in enumerate(contract.steps, 1):
        if not isinstance(step, Parallel):
            continue
        for one, other in combinations((family.contracts[callee.spec] for callee in step.callees), 2):
            pairs = product(*(child.family_effects(family.contracts).values() for child in (one, other)))
            if race := next(((a, b, what) for a, b in pairs if (what := _both_change(family, a, b))), None):
                a, b, what = race
                message = (
                    f"in step {contract.outline.label(position)}, `{one.name}` (with `{a.name}`) "
                    f"and `{other.name}` (with `{b.name}`) may change {what} in either order"
                )
                help = "if the order matters, run the two one after the other; if they can't meet, narrow the `changes`"
                yield warning("parallel-conflict", contract, step, message, help)


def _both_change(family: Family, a: ToolSpec, b: ToolSpec) -> str | None:
    if a.resource and b.resource:
        return None
    first, second = (family.reach_of_tools([tool]).tools[tool.name] for tool in (a, b))
    if first is None or second is None:
        return None if () in (first, second) else "the same thing"
    return next((f"`{fact.name}`" for fact in first for other in second if overlap(fact, other)), None)
