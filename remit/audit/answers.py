"""The value that a recorded answer gave to an input."""

from remit.errors import UsageError
from remit.gate import parse_inputs
from remit.ledger.parts import ERASED
from remit.model.base import Json
from remit.model.contract import Contract
from remit.model.typed_text import QUOTES


def typed_answer(contract: Contract, name: str, text: str | None) -> Json:
    """None where the text says nothing sure: it was erased, or releases have differed in how they read it."""
    if text is None or text == ERASED:
        return None
    try:
        value = parse_inputs(contract, {name: text}, partial=True)[name]
    except UsageError:
        return None
    return None if isinstance(value, list) and any(mark in text for mark in ("$", *QUOTES)) else value
