"""The values and the limits behind a denial, in sentences. It explains a decision, and has no part in making one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from remit.expressions import Failure, Scope, parse
from remit.expressions.tree import Call, Literal, Name, Node, Select, constant_paths, render
from remit.expressions.values import NUMBERS
from remit.gate.currencies import currencies
from remit.gate.decision import UNCOVERED, Ground, predict
from remit.gate.policy import policy_for
from remit.model.base import Json
from remit.model.conditions import Expr
from remit.model.decisions import Decision
from remit.model.plain_words import in_short, label

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "in": "not in"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
# Only what is so, and never what would pass: another rule, or one that can't be shown, may have its say.
OF_NUMBERS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
OF_TIMES = {"<": "before", "<=": "not after", ">": "after", ">=": "not before"}
OF_ANY = {"==": "the same as", "!=": "not", "in": "one of", "not in": "not one of"}
MOST_TOLD = 4


class Side(NamedTuple):
    node: Node
    value: Json
    name: str | None  # None: a constant


class Miss(NamedTuple):
    """A comparison that holds, and counted against the call."""

    subject: Side
    operator: str
    limit: Side


def comparisons(decision: Decision, grounds: Iterable[Ground]) -> list[str]:
    """It says only what it is given, so leave out each argument, input and fact that the reader may not see."""
    told: list[str] = []
    for number, (contract, facts, context) in enumerate(grounds):
        policy, signs = policy_for(contract, decision.tool), currencies(contract, decision.tool)
        scope = Scope(contract, facts, context, args=decision.args)
        cited = [why for why in decision.because if "(taken to apply" not in why and "might break" not in why]
        bans = [rule for rule in policy.prohibitions if any(why.startswith(rule.text) for why in cited)]
        # Before a ban's own condition come those that only say which calls its action is.
        misses = [miss for rule in bans for miss in _misses(rule.when[-1:], scope, wanted=False)]
        if number == 0 and any(why.startswith(UNCOVERED) for why in cited):
            misses += _nearest([_misses(rule.when, scope, wanted=True) for rule in policy.permissions])
        of_the_call = [miss for miss in misses if "args" in _roots(miss.subject.node)]
        told += [_sentence(miss, "is", signs) for miss in misses if not _repeats(miss, of_the_call)]
        broken = [one.check for one in policy.invariants if any(why.startswith(one.text) for why in cited)]
        afterwards = scope.with_(**predict(policy.predictions, scope)) if broken else scope
        told += [_sentence(miss, "would be", signs) for miss in _misses(broken, afterwards, wanted=True)]
    return list(dict.fromkeys(told))[:MOST_TOLD]


def _repeats(miss: Miss, others: list[Miss]) -> bool:
    """In a permission, `the amount` is both the input and the argument."""
    said = miss.subject.value, miss.operator, miss.limit
    return miss not in others and any((one.subject.value, one.operator, one.limit) == said for one in others)


def _nearest(by_permission: list[list[Miss]]) -> list[Miss]:
    """Of the permission that the call comes closest to; or of one on each side, where it falls between two tiers."""

    def distance(misses: list[Miss]) -> tuple[int, float]:
        pairs = [(miss.subject.value, miss.limit.value) for miss in misses]
        return len(misses), sum(abs(a - b) for a, b in pairs if type(a) in NUMBERS and type(b) in NUMBERS)

    ranked = sorted(filter(None, by_permission), key=distance)
    sides = {tuple(miss.operator[0] for miss in one): one for one in reversed(ranked) if len(one) == len(ranked[0])}
    return [miss for one in ranked if one in sides.values() for miss in one]


def _misses(expressions: Iterable[Expr], scope: Scope, *, wanted: bool) -> list[Miss]:
    return [miss for expr in expressions for miss in _within(parse(expr.source), expr, scope, wanted)]


def _within(node: Node, expr: Expr, scope: Scope, wanted: bool) -> Iterator[Miss]:
    def value(part: Node) -> Json | Failure:
        return scope.evaluate(expr.model_copy(update={"source": render(part)}), nearest=True)

    if value(node) is wanted:
        return
    match node:
        case Call("&&" | "||", parts):
            yield from (miss for part in parts for miss in _within(part, expr, scope, wanted))
        case Call("!", (inner,)):
            yield from _within(inner, expr, scope, not wanted)
        case Call("?:", (test, yes, no)) if isinstance(chosen := value(test), bool):
            yield from _within(yes if chosen else no, expr, scope, wanted)
        case Call(operator, (_, _) as nodes) if operator in OPPOSITE and value(node) is (not wanted):
            left, right = (Side(one, value(one), _name(one, expr)) for one in nodes)
            if operator in MIRRORED and _rank(right) > _rank(left):
                left, operator, right = right, MIRRORED[operator], left
            is_told = _roots(node).isdisjoint(("history", "steps", "results"))  # those are not screened
            if is_told and left.name and not any(isinstance(one.value, Failure) for one in (left, right)):
                yield Miss(left, OPPOSITE[operator] if wanted else operator, right)


def _roots(node: Node) -> set[object]:
    return {path[0] for path in constant_paths(node)}


def _rank(side: Side) -> tuple[bool, bool]:
    return "args" in _roots(side.node), side.name is not None


def _name(node: Node, expr: Expr) -> str | None:
    match node:
        case _ if _roots(node) <= {*expr.bound, "now"}:
            return None
        case Select(Name("args"), field):
            return f"the {label(field)}"
        case Select(Name("inputs"), field):
            return f"the run\u2019s {label(field)}"
        case Select(Name() | Select() as whole, field):
            return f"the {label(field)} of {_name(whole, expr)}"
        case Name(name):
            return f"the {label(name)}"
        case Call("round" | "double" | "int" | "day" | "timestamp", (inner,) | (inner, Literal())):
            return _name(inner, expr)
    return f"`{render(node)}`"


def _sentence(miss: Miss, verb: str, signs: Mapping[str, str]) -> str:
    subject, limit = miss.subject, miss.limit
    sign = next((sign for name, sign in signs.items() if subject.node == Select(Name("args"), name)), "")
    bound = ", ".join(filter(None, [limit.name, in_short(limit.value, sign)]))
    relation = (OF_ANY | (OF_TIMES if isinstance(subject.value, str) else OF_NUMBERS))[miss.operator]
    said = f"{subject.name} {verb} {in_short(subject.value, sign)}"
    said += "." if miss.operator == "==" and not limit.name else f", which is {relation} {bound}."
    return said[0].upper() + said[1:]
