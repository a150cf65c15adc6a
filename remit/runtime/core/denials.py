"""Saying what a denial turned on, with nothing that is private or marked."""

from collections.abc import Sequence

from remit.gate import Ground, with_defaults
from remit.gate.comparisons import comparisons
from remit.ledger.parts import ERASED, REDACTED, canonical
from remit.model.base import Json, JsonObject
from remit.model.decisions import Context, Decision
from remit.runtime.core.privacy import WITHHELD, Screen


def explain(decision: Decision, grounds: Sequence[Ground], screen: Screen) -> list[str]:
    """The run's own ground comes first. Of the others, which the reader may not see, only the contracts are used."""
    (contract, facts, context), *above = grounds
    tool = contract.tools.get(decision.tool)
    if decision.decision != "deny" or tool is None or not isinstance(decision.args, dict):
        return []
    args, seen = with_defaults(tool, decision.args), {name: one for name, one in facts.items() if _is_whole(one.value)}
    shown: JsonObject = screen.over({"tool": tool.name, "args": args, "facts": seen, "inputs": context.inputs})
    bare = Context(now=context.now, principal=context.principal)
    own = Ground(contract, shown["facts"], bare.model_copy(update={"inputs": _whole(shown["inputs"])}))
    call = decision.model_copy(update={"args": _whole(shown["args"])})
    return comparisons(call, [own, *(Ground(one.contract, {}, bare) for one in above)])


def _whole(values: JsonObject) -> JsonObject:
    return {name: value for name, value in values.items() if _is_whole(value)}


def _is_whole(value: Json) -> bool:
    text = canonical(value)
    return not any(mark in text for mark in (WITHHELD, REDACTED, ERASED))
