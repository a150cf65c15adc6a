"""Results, typed by their declarations, whether they came as JSON or as a person's answer."""

import json
import re
from collections.abc import Mapping, Sequence

from remit.errors import UsageError
from remit.gate.inputs import parse_values, summary_of
from remit.model.base import Json, JsonObject, read_json
from remit.model.contract import Contract, Result
from remit.model.people import LONGEST_ANSWER


def parse_results(contract: Contract, wanted: Sequence[Result], given: Mapping[str, Json]) -> JsonObject:
    """Raises UsageError."""
    is_blank = {name for name, value in given.items() if isinstance(value, str) and not value.strip()}
    values, problems = parse_values(contract, wanted, {**given, **dict.fromkeys(is_blank, "")}, "result")
    too_long = (name for name, value in values.items() if len(json.dumps(value, ensure_ascii=False)) > LONGEST_ANSWER)
    problems += [f"the result `{name}` is longer than {LONGEST_ANSWER:,} characters" for name in too_long]
    if problems:
        raise UsageError("; ".join(problems[:20]), help=_what_is_wanted(wanted))
    return values


def named_in(text: str, wanted: Sequence[Result]) -> JsonObject:
    """From an answer: the one result's value, `NAME=VALUE` for each, or a JSON object."""
    text, names = text.strip(), {one.name.casefold(): one.name for one in wanted}
    if not text:
        return {}
    if (whole := _json_object(text)) is not None and (len(wanted) > 1 or whole.keys() == set(names.values())):
        return whole
    before, *rest = re.split(rf"(?i)(?:^|(?<=[\s,;]))({'|'.join(names)}) ?=", text)
    if before and len(wanted) == 1:
        return {wanted[0].name: text}
    if before:
        example = " ".join(f"{one.name}=VALUE" for one in wanted)
        raise UsageError(f"this step gives several results, so name each: {example}", help=_what_is_wanted(wanted))
    given: JsonObject = {}
    for typed, value in zip(rest[::2], rest[1::2], strict=True):
        if (name := names[typed.casefold()]) in given:
            raise UsageError(f"the result `{name}` is given twice", help="give it once")
        given[name] = _unquoted(value.strip().rstrip(",;").rstrip())
    return given


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" and text[0] not in text[1:-1]
    return text[1:-1] if is_quoted else text


def _json_object(text: str) -> JsonObject | None:
    try:
        value = read_json(text.encode())
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _what_is_wanted(wanted: Sequence[Result]) -> str:
    return "this step gives " + ("; ".join(map(summary_of, wanted)) or "no results")
