"""What a call of one tool may do to an invariant's facts, and how much of that the gate sees beforehand."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from remit.expressions import parse, references
from remit.expressions.readings import arguments, overlap
from remit.expressions.tree import Literal, MapOf
from remit.model.conditions import Condition, Expr, Fact
from remit.model.contract import Contract
from remit.model.tools import ToolSpec


class Threat(NamedTuple):
    predicted: list[str]
    unpredicted: list[str]


def changed_by(changes: Iterable[str] | None, contract: Contract, facts: Mapping[str, Fact]) -> set[str]:
    """The contract's facts whose reading a tool with these `changes` may alter. `facts` says what the names are."""
    if changes is None:
        return set(contract.facts)
    named = [fact for name in changes if (fact := contract.facts.get(name) or facts.get(name))]
    return {name for name, fact in contract.facts.items() if any(overlap(fact, other) for other in named)}


def threat_to(invariant: Condition, contract: Contract, tool: ToolSpec, facts: Mapping[str, Fact]) -> Threat:
    """The invariant's facts that the tool may change."""
    predictions = contract.predictions.get(tool.name, {})
    changed = changed_by(tool.changes, contract, facts)

    @cache
    def may_change(name: str) -> bool:
        fact = contract.facts[name]
        if name in changed:
            return True
        # It may then be about something else: another customer's balance, once the order has a new customer.
        paths = {path for expr in arguments(fact) for path in references(expr.source) if path[0] in expr.facts}
        return any(may_change(path[0]) and not _keeps(predictions.get(path[0]), path[1:]) for path in paths)

    named = sorted({name for expr in invariant.expressions for name in expr.facts if may_change(name)})
    return Threat([name for name in named if name in predictions], [name for name in named if name not in predictions])


def _keeps(prediction: Expr | None, fields: tuple[str, ...]) -> bool:
    """The keys that a prediction leaves out stay as they are."""
    written = parse(prediction.source) if prediction and fields else None
    return isinstance(written, MapOf) and all(
        isinstance(key, Literal) and key.value != fields[0] for key, _ in written.entries
    )
