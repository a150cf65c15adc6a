import json
import re
from pathlib import Path

import pytest

from remit.errors import UsageError
from remit.gate import parse_inputs
from remit.model.contract import Input, InputType
from tests.support.contracts import contract


def declared(name, kind, presence="required", default=None):
    kind, _, of = kind.partition(" of ")
    item = InputType(kind=of or "number") if kind == "list" else None
    shape = InputType(kind=kind, item=item, choices=("Gold", "basic") if kind == "choice" else ())
    return Input(text=name, name=name, type=shape, presence=presence, default=default)


def parse(kind, value):
    return parse_inputs(contract(inputs=(declared("x", kind),), timezone="Europe/Paris"), {"x": value})["x"]


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("text", "007", "007"),
        ("text", 7, "7"),
        ("number", " $1,200.50", 1200.5),
        ("number", 30.0, 30),
        ("integer", "9007199254740991", 2**53 - 1),
        ("boolean", "No", False),
        ("date", "2026-03-31", "2026-03-31"),
        ("time", "2026-03-31 14:00", "2026-03-31T12:00:00Z"),
        ("choice", "gold", "Gold"),
        ("list", "1, 2.5", [1, 2.5]),
        ("list", "[1, 2]", [1, 2]),
    ],
)
def test_an_input_is_typed_and_then_stays_as_it_is(kind, given, expected):
    assert repr(parse(kind, given)) == repr(parse(kind, expected)) == repr(expected)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        *(("number", bad) for bad in ("1,5", "nan", "1e999", ".", True, "", float("inf"))),
        *(("integer", bad) for bad in ("1.5", "9" * 80)),
        ("number", "9007199254740993"),
        *(("text", bad) for bad in ("", "a\x00", "x" * 1_000_001, {}, None)),
        *(("date", bad) for bad in ("03/04/2026", "2026-02-30")),
        *(("list", bad) for bad in ("1,x", "[1,", "[" * 100_000, 5)),
        ("boolean", "maybe"),
        ("time", "14:00"),
        ("choice", "silver"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_wrong_input_is_named(kind, given):
    with pytest.raises(UsageError, match="the input `x`"):
        parse(kind, given)


def test_absent_inputs_follow_their_declarations():
    inputs = declared("a", "text", "optional"), declared("b", "number", "default", 5), declared("c", "text", "asked")
    assert parse_inputs(contract(inputs=inputs), {}) == {"a": None, "b": 5}
    assert parse_inputs(contract(inputs=(*inputs, declared("d", "text"))), {"c": "x"}, partial=True) == {"c": "x"}


def test_every_problem_is_reported_at_once():
    with pytest.raises(UsageError, match=r"no input `amont` \(did you mean `amount`\?\).*`amount` is missing"):
        parse_inputs(contract(inputs=(declared("amount", "number"),)), {"amont": "1"})


@pytest.mark.parametrize("given", [2**63 - 1, str(2**63 - 1)])
def test_a_64_bit_integer_is_kept_as_its_digits(given):
    assert parse("integer", given) == parse("text", given) == "9223372036854775807"


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("list of number", "$1,200.50,$300", [1200.5, 300]),
        ("list of number", "$1,200", [1200]),
        ("list of number", '"1,200.50", 300', [1200.5, 300]),
        ("list of integer", "1,2,30", [1, 2, 30]),
        ("list of integer", "1001,1002,", [1001, 1002]),
        ("list of number", ["$1,200", "300"], [1200, 300]),
        ("list of text", "'Lee, Ann' , \u201cDoe, Jo\u201d", ["Lee, Ann", "Doe, Jo"]),
        ("list of text", "O'Brien, D'Arcy", ["O'Brien", "D'Arcy"]),
        ("list of text", '12" pipe, 14" pipe', ['12" pipe', '14" pipe']),
        ("list of text", '"say ""hi, you""",101,102', ['say "hi, you"', "101", "102"]),
        ("list of text", '["a", ""]', ["a", ""]),
        ("number", "$0.125", 0.125),
    ],
)
def test_commas_and_quotes_are_read_as_they_were_meant(kind, given, expected):
    assert parse(kind, given) == expected


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        *(("list", text) for text in ("1,200", "1,200.50, 300", "$1,200, 300", "12,50, 13,75", "1.200,50", "5,$6,7")),
        *(("list", items) for items in (["$1", "200.50", "$300"], [1, "000"], "$1.000, $2", "[1,200.50, 300]")),
        *(("list of text", text) for text in ('"Lee, Ann" <ann@example.com>, bo', 'Ann "the, boss"', "a\nb")),
        ("number", "$1.000"),
        ("integer", "-$12.000"),
    ],
)
def test_what_can_be_read_in_two_ways_is_refused(kind, given):
    with pytest.raises(UsageError, match="the input `x` can be read in two ways"):
        parse(kind, given)


def test_the_manuals_typed_inputs_are_read_as_it_says():
    manual = (Path(__file__).parents[2] / "docs/language.md").read_text()
    rows = re.findall(r"^\| `((?:list of )?(?:text|number))` \| `(.+)` \| `?(.+?)`? \|$", manual, re.MULTILINE)
    assert len(rows) == 7
    for kind, given, expected in rows:
        if expected == "refused":
            with pytest.raises(UsageError, match="two ways"):
                parse(kind, given)
        else:
            assert parse(kind, given) == json.loads(expected)
