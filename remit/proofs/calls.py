"""What the gate says to a call of one tool, as formulas over its arguments and the facts."""

from functools import cached_property
from typing import Any

import z3

from remit.expressions.readings import lightness, open_facts
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import CallLimit, Rule
from remit.model.durations import contains
from remit.model.tools import ToolSpec
from remit.proofs import kinds, respelt, values
from remit.proofs.theory import Theory, Wish
from remit.proofs.values import FAIL, FALSE, TRUE, Formula, Term, V
from remit.proofs.world import Place

SCALARS = ("string", "number", "integer", "boolean")
Approval = tuple[Rule | CallLimit, Formula]


class Gate:
    """In one theory, all gates are asked about the same call: the run's own, or one that a child makes."""

    def __init__(self, place: Place, tool: ToolSpec) -> None:
        self.theory, self.contract, self.tool = place.theory, place.contract, tool
        self.args = self.theory.json("args")
        self.place = place.with_(args=self.args)
        self.valid = z3.And(
            V.is_Map(self.args), kinds.conforms(self.theory, self.args, tool.parameters, tool.parameters)
        )
        self.limits = [limit for limit in self.contract.limits if limit.tool == tool.name]
        self.open_facts = [fact for fact in open_facts(self.contract) if fact.tool == tool.name]
        self._outcomes: dict[int, tuple[Expr, Term]] = {}

    def rules(self, kind: str) -> list[Rule]:
        return [rule for rule in self.contract.rules if rule.kind == kind and self.tool.name in rule.tools]

    def matches(self, rule: Rule) -> Formula:
        """Doubt makes a rule match if it restricts, and not if it permits."""
        if rule.kind == "may":
            return z3.And(*(self._outcome(expr) == TRUE for expr in rule.when))
        return self.may_match(rule)

    def may_match(self, rule: Rule) -> Formula:
        return z3.And(*(self._outcome(expr) != FALSE for expr in rule.when))

    def _outcome(self, expr: Expr) -> Term:
        if id(expr) not in self._outcomes:
            self._outcomes[id(expr)] = expr, respelt.outcome(self.place, self.tool, expr)
        return self._outcomes[id(expr)][1]

    @cached_property
    def forbids(self) -> Formula:
        return z3.Or(*map(self.matches, self.rules("may not")))

    @cached_property
    def tolerates(self) -> Formula:
        """Nothing in the contract stands against it. That is all that a child's call needs."""
        kept = [self.keeps(invariant) for invariant in self.invariants]
        return z3.And(z3.Not(self.forbids), *kept, *map(self.gets_past, self.limits))

    def passes(self) -> Formula:
        """It is allowed, or put to a person."""
        permitted = z3.Or(*map(self.matches, self.rules("may")), *map(self.reads, self.open_facts))
        return z3.And(self.tolerates, permitted)

    def approvals(self) -> list[Approval]:
        """Each sentence that may ask for an approval, and when it does."""
        free = [self.matches(rule) for rule in self.rules("may") if rule.approver is None]
        lighter = [*free, *map(self.reads, self.open_facts)]
        tiers = sorted((rule for rule in self.rules("may") if rule.approver), key=lightness)
        asked = self.restrictions()
        for rule in tiers:
            asked.append((rule, z3.And(self.matches(rule), z3.Not(z3.Or(*lighter)))))
            lighter.append(self.matches(rule))
        return asked

    def restrictions(self) -> list[Approval]:
        """Those of them that ask whatever permits the call."""
        asks: list[Approval] = [(rule, self.matches(rule)) for rule in self.rules("must ask")]
        return asks + [(limit, z3.Not(self.stays_within(limit))) for limit in self.limits if limit.approver]

    @cached_property
    def invariants(self) -> list[Condition]:
        """Those that are checked before the call, on predicted facts."""
        return [invariant for invariant in self.contract.invariants if self._predicted_in(invariant)]

    def keeps(self, invariant: Condition) -> Formula:
        predicted = {name: self._afterwards[name] for name in self._predicted_in(invariant)}
        return z3.And(*(value != FAIL for value in predicted.values()), self.place.with_(**predicted).holds(invariant))

    def stays_within(self, limit: CallLimit) -> Formula:
        total = V.number(self._amount(limit)) + used(self.theory, limit)
        return z3.And(self._is_countable(limit), total <= values.real(limit.at_most))

    def gets_past(self, limit: CallLimit) -> Formula:
        """The limit does not deny it."""
        return self._is_countable(limit) if limit.approver else self.stays_within(limit)

    def _is_countable(self, limit: CallLimit) -> Formula:
        return z3.And(V.is_Num(self._amount(limit)), V.number(self._amount(limit)) >= 0)

    def _amount(self, limit: CallLimit) -> Term:
        theory, name = self.theory, limit.argument
        return theory.constant(1) if name is None else theory.field(self.args, theory.constant(name))

    def reads(self, fact: Fact) -> Formula:
        """The call is the very read that gives this fact."""
        theory, schemas = self.theory, self.tool.parameters.get("properties", {})
        if fact.for_each is not None:
            each = fact.for_each
            needs = [self.place.value(each.of), self.place.inputs]
            needs += [self.place.name(name) for expr in fact.args.values() for name in expr.facts]
            unsure = theory.unknown(f"among {each.name} {sorted(fact.args.items())}", self.args, *needs)
            theory.wish(Wish.REAL, unsure, lambda: z3.Not(V.is_List(needs[0])) & (unsure != TRUE))
            return unsure == TRUE
        given = {name: self.place.value(expr) for name, expr in sorted(fact.args.items())}
        same = [theory.field(self.args, theory.constant(name)) == value for name, value in given.items()]
        types = [schemas.get(name, {}).get("type") for name in given]
        unsure = theory.unknown(f"reads {list(given)}", self.args, *given.values())
        if given.keys() != schemas.keys() or not all(kind in SCALARS for kind in types):
            theory.wish(Wish.REAL, unsure, lambda: (unsure == TRUE) == z3.And(*same))
            return unsure == TRUE
        as_given = z3.And(*(kinds.TYPES[kind](value) for kind, value in zip(types, given.values(), strict=True)))
        theory.wish(Wish.REAL, unsure, lambda: z3.Or(as_given, unsure != TRUE))
        return z3.If(as_given, z3.And(*same), unsure == TRUE)

    def _predicted_in(self, invariant: Condition) -> list[str]:
        predictions = self.contract.predictions.get(self.tool.name, {})
        return [name for expr in invariant.expressions for name in expr.facts if name in predictions]

    @cached_property
    def _afterwards(self) -> dict[str, Term]:
        predictions = self.contract.predictions.get(self.tool.name, {}).items()
        return {name: _merged(self.theory, self.place.name(name), self.place.value(expr)) for name, expr in predictions}


def used(theory: Theory, limit: CallLimit) -> Any:
    """How much of the limit is gone before the call. Limits that count the same things share it."""
    gone = z3.Real(f"used {limit.argument!a} {limit.window!a} {limit.for_each!a} {limit.shared}")
    theory.law(gone >= 0, z3.IsInt(gone) if limit.argument is None else True)
    return gone


def counts_more(one: CallLimit, other: CallLimit) -> bool:
    """Whether everything that counts towards `other` counts towards `one`."""
    longer = one.window is None or (other.window is not None and contains(one.window, other.window))
    broader = one.shared >= other.shared and one.for_each in (None, other.for_each)
    return one.argument == other.argument and longer and broader


def _merged(theory: Theory, current: Term, predicted: Term) -> Term:
    """A prediction is JSON, and the keys that it leaves out stay as they are."""
    as_json = theory.json("as json", predicted)
    theory.wish(Wish.REAL, as_json, lambda: values.is_json(predicted))
    new = z3.If(values.is_json(predicted), predicted, as_json)
    merged = theory.json("merged", current, new)
    theory.law(V.is_Map(merged))

    def overlaid(key: Term) -> Formula:
        value = values.field(new, key)
        return values.field(merged, key) == z3.If(value == FAIL, values.field(current, key), value)

    theory.keys.state(overlaid)
    keeps = values.cases((current == FAIL, FAIL), (V.is_Map(current), merged), otherwise=new)
    return z3.If(V.is_Map(new), keeps, new)
