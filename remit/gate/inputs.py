"""A run's inputs, typed by its contract, whether they came as text from a command line or as JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from remit.errors import UsageError
from remit.expressions.errors import Misfit
from remit.expressions.values import EXACT, ISO_DAY, NUMBERS, WIDEST, instant, is_wide, moment, to_json
from remit.gate.screening import flaw, recordable
from remit.model.base import Json, JsonObject, read_json
from remit.model.contract import Contract, Input, InputType
from remit.model.numbers import Inexact, exact_float
from remit.model.typed_text import Ambiguous, check_amount, check_numbers, split_list

NUMBER = re.compile(r"[-+]?\$?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+|(?=\.))(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?\Z")
BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
WANTED = {
    "text": "text",
    "number": "a number, such as 12.50",
    "integer": "a whole number",
    "boolean": "true or false",
    "date": "a date, such as 2026-03-31",
    "time": "a date and time, such as 2026-03-31T14:00",
}


def parse_inputs(contract: Contract, given: Mapping[str, Json], *, partial: bool = False) -> JsonObject:
    """With `partial`, only the given inputs are wanted: none is missing and no default is filled in."""
    inputs, problems = parse_values(contract, contract.inputs, given, "input", partial=partial)
    if problems:
        takes = "; ".join(summary_of(one) for one in contract.inputs) or "no inputs"
        raise UsageError("; ".join(problems[:20]), help=f"{contract.name} takes {takes}")
    return inputs


def parse_values(
    contract: Contract, wanted: Sequence[Input], given: Mapping[str, Json], noun: str, *, partial: bool = False
) -> tuple[JsonObject, list[str]]:
    """The values, and what is wrong with them."""
    declared = {one.name: one for one in wanted}
    problems = [_unknown(name, declared, noun) for name in given if name not in declared]
    values: JsonObject = {}
    for name, one in declared.items():
        if partial and name not in given:
            continue
        value = given.get(name)
        blank = value is None or (value == "" and (one.type.kind != "text" or one.presence in ("required", "asked")))
        if problem := flaw(value, largest=WIDEST):
            problems.append(f"the {noun} `{name}` holds {problem}")
        elif blank and one.presence == "required":
            problems.append(f"the {noun} `{name}` is {'empty' if name in given else 'missing'}")
        elif blank and one.presence == "optional":
            values[name] = None
        elif not (blank and one.presence == "asked"):
            value = one.default if blank else value
            try:
                values[name] = _typed(value, one.type, ZoneInfo(contract.timezone))
            except Inexact as error:
                problems.append(f"in the {noun} `{name}`, {error}")
            except Ambiguous as error:
                problems.append(f"the {noun} `{name}` can be read in two ways: {error}")
            except (ValueError, Misfit, OverflowError, RecursionError):
                problems.append(f"the {noun} `{name}` must be {_wanted(one.type)}, not {json.dumps(value)[:80]}")
    if not problems and (problem := flaw(values)):
        problems.append(f"the {noun}s hold {problem}")
    return values, problems


def parse_amount(text: str) -> Json:
    """As a number is read in an input, such as `$1,250`. None if it is no number, or can be read in two ways."""
    try:
        return _typed(text, InputType(kind="number"), ZoneInfo("UTC"))
    except ValueError:
        return None


def _unknown(name: str, declared: Mapping[str, Input], noun: str) -> str:
    shown = str(recordable(name))[:80]
    close = get_close_matches(shown, declared, n=1)
    return f"there is no {noun} `{shown}`" + (f" (did you mean `{close[0]}`?)" if close else "")


def summary_of(one: Input) -> str:
    kind = one.type.kind if one.type.kind in WANTED else _wanted(one.type)
    return f"{one.name}: {kind}" + ("" if one.presence == "required" else " (may be left out)")


def _wanted(declared: InputType) -> str:
    if declared.item:
        return f"a list, each item {_wanted(declared.item)}"
    return WANTED.get(declared.kind) or f"one of {', '.join(declared.choices)}"


def _typed(value: Json, declared: InputType, zone: ZoneInfo) -> Json:
    if declared.kind == "text" and type(value) in (str, int):
        return str(value)
    if isinstance(value, str):
        value = value.strip()
    match declared.kind, value:
        case "boolean", bool():
            return value
        case "boolean", str() if value.lower() in BOOLEANS:
            return BOOLEANS[value.lower()]
        case "integer", _ if is_wide(value):
            return str(value)
        case "number" | "integer", str() if NUMBER.match(value):
            check_amount(value)
            return _typed(exact_float(value.replace("$", "").replace(",", "")), declared, zone)
        case "number" | "integer", _ if type(value) in NUMBERS and abs(value) <= EXACT:
            if declared.kind == "number" or value == int(value):
                return to_json(value)
        case "date", str() if ISO_DAY.match(value):
            return date.fromisoformat(value).isoformat()
        case "time", str():
            return to_json(instant(moment(value, zone)))
        case "choice", str() | int() | float():
            text = value if isinstance(value, str) else json.dumps(value)
            for choice in sorted(declared.choices, key=lambda choice: choice != text):
                if choice.casefold() == text.casefold():
                    return choice
        case "list", str() if value.startswith("["):
            if declared.of_numbers and ", " in value:
                split_list(value.strip("[]"), of_numbers=True)  # `[1,200.50, 300]` is JSON only by accident
            return _typed(read_json(value.encode()), declared, zone)
        case "list", str() if declared.item and declared.item.kind != "list":
            return [_typed(item, declared.item, zone) for item in split_list(value, of_numbers=declared.of_numbers)]
        case "list", list() if declared.item:
            if declared.of_numbers:
                check_numbers([str(item) for item in value])
            return [_typed(item, declared.item, zone) for item in value]
    raise ValueError
