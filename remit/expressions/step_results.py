"""What a contract's expressions read of `steps[N]`."""

from remit.expressions.parser import parse
from remit.expressions.tree import Call, Literal, Name, Select, nodes_in
from remit.model.conditions import Expr
from remit.model.contract import Contract, values_in


def reads_step(expr: Expr, position: int) -> bool:
    return "steps" in expr.uses and _result(position) in nodes_in(parse(expr.source))


def exit_is_read(contract: Contract, position: int) -> bool:
    """Whether a later step, a goal, an output or a permission says `steps[position].exit`."""
    result = _result(position)
    spellings = (Select(result, "exit"), Call("[?]", (result, Literal("exit"))))
    later = values_in((contract.steps[position:], contract.goals, contract.outputs, contract.rules))
    sources = {part.source for part in later if isinstance(part, Expr) and "steps" in part.uses}
    return any(node in spellings for source in sources for node in nodes_in(parse(source)))


def _result(position: int) -> Call:
    return Call("[]", (Name("steps"), Literal(position)))
