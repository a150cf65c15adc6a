"""Which of a tool's arguments are money, going by the amounts that a spec's sentences compare them with."""

import re
from collections.abc import Iterator

from remit.expressions.parser import parse
from remit.expressions.tree import Call, Literal, Name, Select, nodes_in
from remit.model.contract import Contract, Rule

AMOUNT = re.compile(r"([$€£¥])(\d[\d,]*(?:\.\d+)?)")


def currencies(contract: Contract, tool: str) -> dict[str, str]:
    """The sign of each, by its name. There is none where the sentences differ, or the call names its own currency."""
    names = contract.tools[tool].parameters.get("properties", ()) if tool in contract.tools else ()
    if any("currency" in name.casefold() for name in names):
        return {}
    found = {pair for rule in contract.rules if tool in rule.tools for pair in _compared_with_money(rule)}
    return {name: sign for name, sign in found if all(other == sign for same, other in found if same == name)}


def _compared_with_money(rule: Rule) -> Iterator[tuple[str, str]]:
    signs = {float(digits.replace(",", "")): sign for sign, digits in AMOUNT.findall(rule.text)}
    for expr in rule.when if signs else ():
        for node in nodes_in(parse(expr.source)):
            sides = node.args if isinstance(node, Call) and node.function in ("<", "<=", ">", ">=") else ()
            for one, other in zip(sides, reversed(sides), strict=True):
                value = other.value if isinstance(other, Literal) else expr.bound.get(getattr(other, "name", ""))
                if isinstance(one, Select) and one.operand == Name("args") and isinstance(value, int | float):
                    yield from [(one.field, signs[value])] if value in signs else []
