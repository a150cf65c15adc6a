"""The CEL that each piece of built-in wording becomes."""

import json
import re
from contextlib import suppress
from typing import TypeAlias

from remit.language.fields import Field
from remit.language.inputs import read_value, spell_type
from remit.language.mistakes import Mistake, one_of, quote
from remit.language.words import COUNTS, NUMBER, count, form, key, number, unquoted
from remit.model.base import Json
from remit.model.contract import InputType

Compared: TypeAlias = Field | str  # another field, or a value as it was typed

ORDERS = {"over": ">", "more than": ">", "under": "<", "less than": "<", "at least": ">=", "at most": "<="}
DAYS_AWAY = form(r"(\S+) days? (ago|from now)")
# After `is`, these speak of the value. They are seldom the value itself.
ABOUT_A_RESULT = ("given", "set", "known", "missing", "blank")
ABOUT_A_VALUE = (*ABOUT_A_RESULT, "unknown", "present", "null", "none", "nothing", "positive", "negative", "zero")
NAMED_DAYS = {"today": "day(now)", "yesterday": "day(now) - days(1)", "tomorrow": "day(now) + days(1)"}
BOOLEAN = InputType(kind="boolean")


def equal(subject: Field, values: list[Compared], *, negated: bool) -> str:
    if subject.type and subject.type.kind == "list":
        raise _mistake(subject, f"`{_name(subject)}` is a list", "write `includes VALUE`, or `is empty`")
    if any(_is_a_day(subject, value) for value in values):
        days = ", ".join(_moment(value)[1] for value in values)
        return _perhaps_not(f"day({subject.cel}) in [{days}]", negated)
    readings = [reading for value in values for reading in _readings(subject, subject.type, value)]
    if len(readings) == 1:
        return f"{subject.cel} {'!=' if negated else '=='} {readings[0]}"
    return _perhaps_not(f"{subject.cel} in [{', '.join(readings)}]", negated)


def empty(subject: Field, _: list[Compared], *, negated: bool) -> str:
    kind = subject.type.kind if subject.type else None
    if kind is None:
        return _perhaps_not(f'{subject.cel} in [null, "", [], {{}}]', negated)
    nothing = {"text": f' || {subject.cel} == ""', "list": f" || size({subject.cel}) == 0"}.get(kind, "")
    return _perhaps_not(f"{subject.cel} == null{nothing}", negated)


def includes(subject: Field, values: list[Compared], *, negated: bool) -> str:
    kind, (value,) = subject.type.kind if subject.type else None, values
    if kind not in (None, "text", "list"):
        raise _wrong_type(subject, "include anything")
    has_text = f"{subject.cel}.contains({value.cel if isinstance(value, Field) else _literal(unquoted(value))})"
    if kind == "text":
        return _perhaps_not(has_text, negated)
    readings = _readings(subject, subject.type.item if subject.type else None, value)
    has_item = " || ".join(f"{reading} in {subject.cel}" for reading in readings)
    return _perhaps_not(has_item if kind else f"type({subject.cel}) == string ? {has_text} : {has_item}", negated)


def ordered(word: str, subject: Field, values: list[Compared], *, negated: bool) -> str:
    (value,), is_amount = values, word in ORDERS
    kinds = ("number", "integer") if is_amount else ("date", "time", "text")
    for one in (subject, value):
        if isinstance(one, Field) and one.type and one.type.kind not in kinds:
            raise _wrong_type(one, f"be compared by `is {word}`")
    if is_amount:
        other = value.cel if isinstance(value, Field) else _literal(number(value))
        if isinstance(value, Field) and value.type is None and subject.type is None:
            # Two amounts that come as text would be put in the order of the alphabet.
            return _perhaps_not(f"double({subject.cel}) {ORDERS[word]} double({other})", negated)
        return _perhaps_not(f"{subject.cel} {ORDERS[word]} {other}", negated)
    reading, moment = _moment(value)
    return _perhaps_not(f"{reading}({subject.cel}) {'<' if word == 'before' else '>'} {moment}", negated)


def _is_a_day(subject: Field, value: Compared) -> bool:
    kind = subject.type.kind if subject.type else None
    if isinstance(value, Field) or kind not in (None, "text", "date", "time"):
        return False
    is_relative = key(value) in NAMED_DAYS or bool(DAYS_AWAY.fullmatch(value))
    if subject.result:  # its type is declared, so text is only text
        return is_relative and kind != "text"
    return is_relative or bool(re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value))


def _moment(value: Compared) -> tuple[str, str]:
    """With the function that reads the other side, since no time on a day is after that day."""
    if isinstance(value, Field):
        return ("day", value.cel) if value.type and value.type.kind == "date" else ("date", f"date({value.cel})")
    if away := DAYS_AWAY.fullmatch(value):
        return "day", f"day(now) {'-' if key(away[2]) == 'ago' else '+'} days({count(away[1])})"
    if key(value) in (*NAMED_DAYS, "now"):
        return ("date", "now") if key(value) == "now" else ("day", NAMED_DAYS[key(value)])
    for function, kind in (("day", InputType(kind="date")), ("date", InputType(kind="time"))):
        with suppress(Mistake):
            return function, f"date({_literal(read_value(value, kind))})"
    help = "write `2030-01-31`, `2030-01-31T09:00`, `today`, `now`, `30 days ago` or `30 days from now`"
    raise Mistake("bad-value", f"{quote(value)} is not a date or a time", help)


def _readings(subject: Field, wanted: InputType | None, value: Compared) -> list[str]:
    """Where no schema says which kind is meant, `3` is the number or the text, so that a ban holds for both."""
    if isinstance(value, Field):
        return [value.cel]
    doubtful = (
        ABOUT_A_RESULT if subject.result else ABOUT_A_VALUE if wanted else (*ABOUT_A_VALUE, *COUNTS.keys() - {"a"})
    )
    if key(value) in doubtful and (wanted is None or wanted.kind == "text"):
        message = f"this would compare `{_name(subject)}` with the word {quote(value)}"
        raise _mistake(subject, message, "write `is empty`, `is not empty` or a number; or put the word in quotes")
    if wanted is None:
        typed: list[Json] = [number(value)] if re.fullmatch(NUMBER, value) else []
        with suppress(Mistake):
            typed += [read_value(value, BOOLEAN)] if unquoted(value) == value else []
        return [*map(_literal, typed), _literal(unquoted(value))]
    try:
        literal = _literal(read_value(value, wanted))
    except Mistake as mistake:
        help = one_of(value, wanted.choices) if wanted.choices else mistake.help
        noun = "the result " if subject.result else ""
        raise _mistake(subject, f"{noun}`{_name(subject)}` can never be {quote(value)}", help) from None
    return [f"timestamp({literal})" if wanted.kind in ("date", "time") else literal]


def _literal(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _perhaps_not(cel: str, negated: bool) -> str:
    return f"!({cel})" if negated else cel


def _name(field: Field) -> str:
    return field.result or field.cel


def _wrong_type(field: Field, to: str) -> Mistake:
    assert field.type is not None
    help = "`is over` and its like are for numbers, `is before` and `is after` for dates, `includes` for text and lists"
    return _mistake(field, f"`{_name(field)}` has the type {spell_type(field.type)}, so it can't {to}", help)


def _mistake(field: Field, message: str, help: str) -> Mistake:
    return Mistake("bad-result" if field.result else "bad-value", message, help)
