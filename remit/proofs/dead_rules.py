"""Each `May not` and `Must ask` that can never match, where its expressions and the schemas show that without Z3."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from remit.expressions import parse
from remit.expressions.operands import Operand, Operands
from remit.expressions.tree import Bind, Call, Literal, Loop, Node, nodes_in, render
from remit.expressions.values import NUMBERS
from remit.model.base import Json
from remit.model.conditions import Expr
from remit.model.contract import Contract, Rule
from remit.model.diagnostics import Diagnostic
from remit.model.tools import ToolSpec
from remit.proofs.mismatches import Flaw, LoadedTools, Mismatches, Roles, choices_of

CODE = "dead-rule"
COMPARE: dict[str, Callable[[Json, Json], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, among: item in among,
}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
BOUNDS = {"minimum": ">=", "maximum": "<=", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}
MOST_DEMANDS = 100  # on one value; more are left to the prover


class Term(NamedTuple):
    """A part of a rule, and what it must be for the rule to match."""

    node: Node
    wanted: bool
    operands: Operands
    expr: Expr


class Demand(NamedTuple):
    compare: str
    constant: Json
    wanted: bool = True


def dead_rules(
    contract: Contract, loaded: LoadedTools | None = None, roles: Roles | None = None
) -> Iterator[Diagnostic]:
    """With `loaded`, text is also put through a tool's own validators."""
    for rule in contract.rules:
        if rule.kind == "may" or not rule.when:
            continue
        flaws = [_Search(contract, contract.tools[name], rule, loaded, roles or {}).flaw() for name in rule.tools]
        if all(flaws) and (flaw := flaws[0]):
            yield diagnostic(contract, rule, flaw)


def diagnostic(contract: Contract, rule: Rule, flaw: Flaw) -> Diagnostic:
    outcome = "can never be worked out" if flaw.always_fails else "can never match"
    outcome = f"has a part that {outcome}" if flaw.is_partial else outcome
    message = f"this `{rule.kind.capitalize()}` {outcome}: {flaw.why}"
    return Diagnostic(code=CODE, file=contract.file, line=rule.line, message=message, help=flaw.help)


class _Search:
    def __init__(
        self, contract: Contract, tool: ToolSpec, rule: Rule, loaded: LoadedTools | None, roles: Roles
    ) -> None:
        self._terms = [Term(parse(one.source), True, Operands.of_rule(contract, tool, one), one) for one in rule.when]
        written = [node.value for term in self._terms for node in nodes_in(term.node) if isinstance(node, Literal)]
        written += [value for expr in rule.when for value in expr.bound.values()]
        self._mismatches = Mismatches(tool, ZoneInfo(contract.timezone), written, loaded, roles)

    def flaw(self) -> Flaw | None:
        return self._of_all(self._terms)

    def _of_all(self, terms: list[Term]) -> Flaw | None:
        terms = [part for term in terms for part in _parts(term, "&&")]
        flaws = list(filter(None, map(self._of_one, terms)))
        return next((flaw for flaw in flaws if not flaw.is_partial), None) or _clash(terms) or next(iter(flaws), None)

    def _of_one(self, term: Term) -> Flaw | None:
        node, wanted, operands, expr = term
        match node, wanted:
            case (Call("||"), True) | (Call("&&"), False):
                return Flaw.of_any([self._of_all([part]) for part in _parts(term, "||")])
            case (Loop("exists" | "exists_one"), True) | (Loop("all"), False) | (Bind(), _):
                assert isinstance(node, Loop | Bind)
                return self._of_all([Term(node.body, wanted, operands.within(node), expr)])
            case (Call("==", (left, right)), True) | (Call("!=", (left, right)), False):
                return self._mismatches.between(left, operands.of(left), right, operands.of(right), expr)
            case Call("<" | "<=" | ">" | ">=", (left, right)), _:
                one, other = operands.of(left), operands.of(right)
                return self._mismatches.in_order(left, one, other) or self._mismatches.in_order(right, other, one)
            case Call("in", (left, right)), True:
                return self._mismatches.among(left, operands.of(left), right, operands, expr)
            case Call("startsWith" | "endsWith" | "contains" as method, (text, part), True), True:
                return self._mismatches.within(text, operands.of(text), method, operands.of(part))
            case Literal(value), _ if value is (not wanted):
                return Flaw(f"its condition holds `{render(node)}`", "correct the condition, or remove the rule")
        return None


def _parts(term: Term, joiner: str) -> Iterator[Term]:
    """With each `!` moved inwards."""
    node = term.node
    if isinstance(node, Call) and node.function == "!":
        yield from _parts(term._replace(node=node.args[0], wanted=not term.wanted), joiner)
    elif isinstance(node, Call) and node.function in ("&&", "||") and (node.function == joiner) == term.wanted:
        for part in node.args:
            yield from _parts(term._replace(node=part), joiner)
    else:
        yield term


def _clash(terms: list[Term]) -> Flaw | None:
    """A value that is compared with constants, where no value of its type passes all the comparisons."""
    demands: dict[tuple[Node, str], list[tuple[Term, Operand, Demand]]] = defaultdict(list)
    for term in terms:
        subject, demand = _demand(term)
        is_placeholder = any(getattr(node, "name", None) in term.expr.bound for node in nodes_in(subject))
        key = subject, repr(term.expr.bound) if is_placeholder else ""
        demands[key].append((term, term.operands.of(subject), demand))
    for (subject, _), found in demands.items():
        if len(found) <= MOST_DEMANDS and not _can_meet(found[0][1], [demand for _, _, demand in found]):
            tests = [render(term.node if term.wanted else Call("!", (term.node,))) for term, _, _ in found]
            if len(tests) == 1:
                why = f"the schema of `{render(subject)}` allows no value for which `{tests[0]}`"
                return Flaw(why, "correct the comparison, or remove the rule, since the schema refuses such a call")
            why = f"no value of `{render(subject)}` meets " + " and ".join(f"`{test}`" for test in tests)
            return Flaw(why, "if either is enough, join them with `||` or write a rule for each; or correct one")
    return None


def _demand(term: Term) -> tuple[Node, Demand]:
    node = term.node
    if isinstance(node, Call) and node.function in COMPARE:
        left, right = node.args
        for subject, other, compare in ((left, right, node.function), (right, left, MIRRORED.get(node.function))):
            constant = term.operands.of(other)
            if compare and constant.is_constant and len(constant.constants) == 1:
                value = constant.constants[0]
                kinds = {"==": (str, bool, *NUMBERS), "!=": (str, bool, *NUMBERS), "in": (list,)}.get(compare, NUMBERS)
                if type(value) in kinds:
                    return subject, Demand(compare, value, term.wanted)
    return node, Demand("==", True, term.wanted)


def _can_meet(operand: Operand, demands: list[Demand]) -> bool:
    """Tries the constants, and a value on each side of each."""
    forms = operand.shape or () if operand.path[:1] in ((), ("args",), ("inputs",)) else ()
    schema = forms[0].schema if len(forms) == 1 and not operand.constants else {}
    bounds = [Demand(sign, schema[key]) for key, sign in BOUNDS.items() if type(schema.get(key)) in NUMBERS]
    demands = [*demands, *(bounds if schema.get("type") in ("number", "integer") else ())]
    named = [one for demand in demands for one in (demand.constant if demand.compare == "in" else [demand.constant])]
    if len(named) > MOST_DEMANDS:
        return True
    numbers = sorted({one for one in named if type(one) in NUMBERS})
    near = [whole for one in numbers for whole in range(math.floor(one) - 1, math.ceil(one) + 2)]
    values: list[Json] = [*named, *near, *((low + high) / 2 for low, high in pairwise(numbers)), object()]
    if schema and (choices := choices_of(operand)):
        values = [*choices, None]
    elif schema.get("type") == "integer":
        values = [one for one in values if type(one) not in NUMBERS or one == int(one)]

    def meets(value: Json, demand: Demand) -> bool:
        is_ordered = demand.compare not in ("==", "!=", "in")
        if is_ordered and type(value) not in NUMBERS:
            return False
        return COMPARE[demand.compare](value, demand.constant) == demand.wanted

    if any(demand.compare not in ("==", "!=", "in") for demand in demands) and operand.kinds not in (
        None,
        {"a number"},
    ):
        return True  # such a comparison fails, and a rule in doubt matches
    return any(all(meets(value, demand) for demand in demands) for value in values)
