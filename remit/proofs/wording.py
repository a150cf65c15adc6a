"""Putting a finding or an example into a user's own words."""

import json
from collections.abc import Iterable
from typing import Any

from remit.expressions import references
from remit.expressions.values import to_json
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.proofs.translate import FAILED
from remit.proofs.witness import Witness
from remit.proofs.world import Place

LONGEST_VALUE = 120


def quoted(sentence: Sentence) -> str:
    text = sentence.text.removesuffix(".")
    return f'"{text}"' if "`" in text else f"`{text}`"


def plain_words(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def listed(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def error(code: str, contract: Contract, at: Sentence, message: str, help: str) -> Diagnostic:
    return Diagnostic(code=code, file=contract.file, line=at.line, message=message, help=help)


def warning(code: str, contract: Contract, at: Sentence, message: str, help: str) -> Diagnostic:
    return Diagnostic(severity="warning", code=code, file=contract.file, line=at.line, message=message, help=help)


def situation(witness: Witness, place: Place, expressions: Iterable[Expr]) -> list[str]:
    """What each value that the expressions look at is, in the example."""
    paths = sorted({path for expr in expressions for path in references(expr.source) if path[0] not in expr.bound})
    deepest = [path for path in paths if not any(other != path and other[: len(path)] == path for other in paths)]
    return list(dict.fromkeys(_describe(witness.shown(place.name(path[0])), path) for path in deepest))


def _describe(value: Any, path: tuple[str, ...]) -> str:
    name = path[0]
    for key in path[1:]:
        if not isinstance(value, dict):
            break
        if key not in value:
            return f"`{name}` has no `{key}`"
        value, name = value[key], f"{name}.{key}"
    if value is FAILED:
        return f"`{name}` can't be read"
    if value is None:
        return f"there is no `{name}`"
    if value == [] or value == {}:
        return f"`{name}` is empty"
    text = json.dumps(to_json(value), ensure_ascii=False)
    return f"`{name}` is {text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + '...'}"
