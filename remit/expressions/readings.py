"""What a fact is read with, and when two facts may be one."""

from remit.expressions.parser import parse
from remit.expressions.tree import Literal
from remit.model.conditions import Expr, Fact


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
