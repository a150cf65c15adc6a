"""Which of a tool's arguments are money, going by the amounts that a spec's sentences compare them with."""

import re
from collections.abc import Iterator

from remit.expressions.parser import parse
from remit.expressions.tree import Call, Literal, Name, Node, Select, nodes_in
from remit.gate.memo import per_object
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Contract, values_in

AMOUNT = re.compile(r"([$€£¥])(\d[\d,]*(?:\.\d+)?)")


def currencies(contract: Contract, tool: str) -> dict[str, str]:
    """The sign of each, by its name. There is none if the spec has two signs, or the call names its own currency."""
    return _by_tool(contract).get(tool, {})


@per_object
def _by_tool(contract: Contract) -> dict[str, dict[str, str]]:
    signs = {sign for sign, _ in AMOUNT.findall(contract.text or " ".join(one.text for one in contract.rules))}
    if len(signs) != 1:
        return {}
    sentences = [one for one in values_in(contract) if isinstance(one, Sentence)]
    in_money = {side for one in sentences for side in _compared_with_money(one)}
    found = {(one.tool, one.argument) for one in contract.limits if one.argument and one.at_most in _amounts(one)}
    for rule in contract.rules:
        sides = (side for side in _compared_with_money(rule) if isinstance(side, Select))
        found |= {(tool, side.field) for side in sides if side.operand == Name("args") for tool in rule.tools}
    for call in contract.planned_calls:
        found |= {(call.tool, name) for name, expr in call.args.items() if parse(expr.source) in in_money}
    (sign,) = signs
    return {
        name: {argument: sign for tool, argument in found if tool == name}
        for name, spec in contract.tools.items()
        if not any("currency" in argument.casefold() for argument in spec.parameters.get("properties", ()))
    }


def _amounts(sentence: Sentence) -> set[float]:
    return {float(digits.replace(",", "")) for _, digits in AMOUNT.findall(sentence.text)}


def _compared_with_money(sentence: Sentence) -> Iterator[Node]:
    amounts = _amounts(sentence)
    for expr in (part for part in values_in(sentence) if isinstance(part, Expr)) if amounts else ():
        for node in nodes_in(parse(expr.source)):
            sides = node.args if isinstance(node, Call) and node.function in ("<", "<=", ">", ">=") else ()
            for one, other in zip(sides, reversed(sides), strict=True):
                value = other.value if isinstance(other, Literal) else expr.bound.get(getattr(other, "name", ""))
                if isinstance(value, int | float) and value in amounts:
                    yield one
