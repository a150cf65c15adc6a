"""Calls into the CEL project's own implementation of a standard function."""

import threading
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from remit.expressions.budget import Budget
from remit.expressions.errors import Misfit
from remit.expressions.values import UNFIT_TEXT, Maybe, instant, kind_of, to_json

MOST_ARGUMENTS = 4
CALL_STEPS = 80

_lock = threading.Lock()


def call(budget: Budget, function: str, *values: Any, method: bool = False, doubles: bool = False) -> Any:
    """Whole numbers go in as ints, unless the function wants `doubles`."""
    budget.spend(CALL_STEPS)
    budget.require_room(budget.read(list(values)))
    terms = tuple(_term(f"a{position}", value) for position, value in enumerate(values))
    data = {f"a{position}": value if doubles else _plain(value) for position, value in enumerate(values)}
    try:
        with _lock:
            outcome = _program(function, terms, method).eval(data=data)
            if outcome.type().name() != "ERROR":
                result = outcome.plain_value()
                return bytes(result) if isinstance(result, bytearray) else result
    except (RuntimeError, ValueError, OverflowError):
        pass  # reported below, since the library's own message may quote the values
    raise Misfit(f"it fails on this {' and '.join(kind_of(value) for value in values)}")


def _term(name: str, value: Any) -> str:
    if isinstance(value, datetime):
        return f"timestamp({name})"
    return f"duration({name})" if isinstance(value, timedelta) else name


def _plain(value: Any) -> Any:
    match value:
        case str() if UNFIT_TEXT.search(value):
            # The library would silently cut the text at a NUL.
            raise Misfit("the text holds a NUL or half of a surrogate pair")
        case bytes() if b"\0" in value:
            raise Misfit("the bytes hold a NUL")
        case bytes():
            return value
        case list():
            return [_plain(item) for item in to_json(value)]
        case dict():
            return {_plain(key): _plain(item) for key, item in to_json(value).items()}
        case datetime():
            return to_json(instant(value))
        case timedelta():
            return f"{value.total_seconds():f}s"
        case Maybe():
            return _plain(to_json(value))
    return to_json(value)


@cache
def _program(function: str, terms: tuple[str, ...], method: bool) -> Any:
    source = f"{terms[0]}.{function}({', '.join(terms[1:])})" if method else f"{function}({', '.join(terms)})"
    return _environment().compile(source)


@cache
def _environment() -> Any:
    from cel_expr_python import cel  # type: ignore[import-untyped]
    from cel_expr_python.ext import ext_encoders, ext_math, ext_strings  # type: ignore[import-untyped]

    return cel.NewEnv(
        variables={f"a{position}": cel.Type.DYN for position in range(MOST_ARGUMENTS)},
        extensions=[ext_strings.ExtStrings(), ext_math.ExtMath(), ext_encoders.ExtEncoders()],
    )
