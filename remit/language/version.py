"""Naming a contract by what it means."""

import json

from remit.expressions import canonical
from remit.language.words import key
from remit.model.base import Json, Value, digest
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Budgets, Contract, Goal, InputType, Rule, as_stored, hashed_fields
from remit.model.steps import AskRole, Callee, Work
from remit.model.tools import ToolSpec

NOT_MEANING = ("name", "version", "file", "title", "text")
EXPR_FIELDS = ("source", "bound", "facts", "inputs", "uses", "results")  # the last four follow from the first
ORDER_FREE = ("started_by", "inputs", "outputs", "assumptions", "goals", "rules", "invariants", "limits", "failure")


def version_of(contract: Contract) -> str:
    meaning = {name: _meaning(getattr(contract, name)) for name in hashed_fields(contract) if name not in NOT_MEANING}
    meaning["closing"] = [_meaning(goal.closing) for goal in contract.goals if goal.closing]
    # The first unmet precondition decides the response, so their order counts where responses differ.
    ordered = any(rule.precondition is not None for rule in contract.failure)
    for name in ORDER_FREE if ordered else (*ORDER_FREE, "preconditions"):
        meaning[name] = _unordered(meaning[name])
    if contract.results:
        meaning["results"] = _unordered(meaning["results"])
    return digest(meaning)


def _unordered(items: list[Json]) -> list[str]:
    return sorted({json.dumps(item, sort_keys=True) for item in items})


def _meaning(value: object) -> Json:
    if isinstance(value, Expr):
        later = {name: _meaning(getattr(value, name)) for name in hashed_fields(value) if name not in EXPR_FIELDS}
        return [canonical(value.source), value.bound, *([later] if later else [])]
    if isinstance(value, ToolSpec):
        declared = as_stored(value) | {"changes": value.changes and sorted(value.changes)}
        declared.pop("shows_defaults", None)  # it changes what a person sees, and nothing that a rule or the tool does
        declared.pop("converts", None)  # it describes the tool's code, which is no part of a version
        declared.pop("takes_context", None)  # as do these
        declared.pop("decimals", None)
        declared["resource"] = value.resource and canonical(value.resource)
        declared["predicts"] = {fact: canonical(source) for fact, source in value.predicts.items()}
        return json.dumps(declared, sort_keys=True)
    if isinstance(value, Value):
        return _model_meaning(value)
    if isinstance(value, dict):
        return {name: _meaning(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_meaning(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _model_meaning(value: Value) -> Json:
    left_out = ("text", "line") if isinstance(value, Sentence) else ("edition",) if isinstance(value, Callee) else ()
    meaning = {name: _meaning(getattr(value, name)) for name in hashed_fields(value) if name not in left_out}
    if (isinstance(value, Goal) and value.condition is None) or (isinstance(value, Work) and value.calls is None):
        meaning["words"] = key(value.text).replace(" (", "(")
    elif isinstance(value, AskRole):
        meaning["task"] = key(value.task)
    elif isinstance(value, Rule):
        meaning["tools"] = sorted(value.tools)
    elif isinstance(value, InputType):
        meaning["choices"] = sorted(value.choices)
    elif isinstance(value, Budgets):
        meaning["stated"] = sorted(value.stated)
    return meaning
