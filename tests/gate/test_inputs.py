import pytest

from remit.errors import UsageError
from remit.gate import parse_inputs
from remit.model.contract import Input, InputType
from tests.support.contracts import contract


def declared(name, kind, presence="required", default=None):
    item = InputType(kind="number") if kind == "list" else None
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
