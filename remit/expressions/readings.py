"""What a contract reads, and what follows from that alone. The gate, the prover and the runtime share these."""

import math

from remit.expressions.errors import ExpressionError
from remit.expressions.parser import parse
from remit.expressions.tree import Call, Literal, Name, Select, nodes_in
from remit.expressions.values import NUMBERS
from remit.model.base import Json
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract, Rule, values_in


def overlap(one: Fact, other: Fact) -> bool:
    """Whether two facts may be the same reading: they use one tool, and no argument is two different constants."""
    if one.tool != other.tool:
        return False
    pairs = (
        (parse(expr.source), parse(other.args[name].source)) for name, expr in one.args.items() if name in other.args
    )
    return not any(
        isinstance(a, Literal) and isinstance(b, Literal) and type(a.value) is type(b.value) and a != b
        for a, b in pairs
    )


def arguments(fact: Fact) -> list[Expr]:
    return [*fact.args.values(), *([fact.for_each.of] if fact.for_each else [])]


def open_facts(contract: Contract) -> list[Fact]:
    """Those whose read needs no permission. A fact that the executor can steer would match whatever read it liked."""
    shown = (fact for fact in contract.facts.values() if not fact.private)
    return [fact for fact in shown if not any({"args", "history"} & set(expr.uses) for expr in arguments(fact))]


def lightness(rule: Rule) -> tuple[int, bool, float, str]:
    """Ranks permissions that need approval by their meaning alone. Any one of them is enough, so the least is used.

    Fewer people come first, then the requester, then the lower cap: of two tiers, the lower one decides.
    """
    assert rule.approver is not None
    numbers = [value for expr in rule.when for value in _constants(expr) if type(value) in NUMBERS]
    return rule.approver.count, rule.approver.role is not None, max(numbers, default=math.inf), rule.approver.role or ""


def _constants(expr: Expr) -> list[Json]:
    try:
        nodes = nodes_in(parse(expr.source))
    except ExpressionError:
        nodes = []  # it fails when it is evaluated, and the decision says so
    return [*expr.bound.values(), *(node.value for node in nodes if isinstance(node, Literal))]


def reads_step(contract: Contract, expr: Expr, position: int) -> bool:
    return "steps" in expr.uses and _result(contract.outline.number(position)) in nodes_in(parse(expr.source))


def exit_is_read(contract: Contract, position: int) -> bool:
    """Whether a later step, a goal, an output or a permission says `steps[N].exit` of this step."""
    if contract.outline.enclosing(position):
        return False
    result = _result(contract.outline.number(position))
    spellings = (Select(result, "exit"), Call("[?]", (result, Literal("exit"))))
    later = values_in((contract.steps[position:], contract.goals, contract.outputs, contract.rules))
    sources = {part.source for part in later if isinstance(part, Expr) and "steps" in part.uses}
    return any(node in spellings for source in sources for node in nodes_in(parse(source)))


def needs_a_yes(contract: Contract, position: int) -> bool:
    """Whether the step is a sign-off that nothing gets past. A spec that reads its `exit` acts on a no itself."""
    step = contract.steps[position - 1]
    return step.kind == "ask" and step.is_sign_off and not exit_is_read(contract, position)


def _result(number: int) -> Call:
    return Call("[]", (Name("steps"), Literal(number)))
