import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from remit.gate import InvalidArguments, normalise, with_defaults, with_integers
from remit.model.tools import ToolSpec


class Card(BaseModel):
    kind: Literal["card"]
    fee: float = 1


class Bank(BaseModel):
    kind: Literal["bank"]
    days: int = 3


class Part(BaseModel):
    parts: list["Part"] = []
    count: int = 1


class Payment(BaseModel):
    amount: float = Field(gt=0)
    times: int = 1
    note: str | None = None
    code: int | str = 0
    by: Card | Bank | None = None
    tagged: Card | Bank = Field(default=Card(kind="card"), discriminator="kind")
    part: Part | None = None
    rates: dict[str, float] = {}
    pair: tuple[int, float] = (1, 2)


def tool(parameters):
    return ToolSpec(name="t", kind="effect", parameters=parameters)


PAY = tool(Payment.model_json_schema())


def nested(depth):
    return {"parts": [nested(depth - 1)]} if depth else {}


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("amount", 50, 50.0),
        ("amount", "50", 50.0),
        ("times", 2.0, 2),
        ("code", "50", "50"),
        ("by", {"kind": "bank"}, {"kind": "bank", "days": 3}),
        ("tagged", {"kind": "card", "fee": "2"}, {"kind": "card", "fee": 2.0}),
        ("part", {"parts": [{"count": 2.0}]}, {"parts": [{"count": 2, "parts": []}], "count": 1}),
        ("rates", {"eur": 1}, {"eur": 1.0}),
        ("pair", [3.0, 4], [3, 4.0]),
    ],
)
def test_a_value_takes_its_schemas_type_and_defaults_once(name, given, expected):
    sent = normalise(PAY, {"amount": 1, name: given})
    args = with_defaults(PAY, sent)
    assert sent.keys() == {"amount", name}
    assert json.dumps(args[name]) == json.dumps(expected)
    assert args.keys() == Payment.model_fields.keys()
    assert json.dumps(normalise(PAY, args)) == json.dumps(args)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ({"amount": True}, "`amount` must be a number"),
        ({"amount": "1e999"}, "`amount` must be a number"),
        ({"amount": "5\n"}, "`amount` must be a number"),
        ({"amount": 0}, "`amount` must meet `exclusiveMinimum: 0`"),
        ({"amount": float("inf")}, "not finite"),
        ({"times": 1.5}, "`times` must be a whole number"),
        ({"amount": 2**53}, "too large"),
        ({"amount": str(2**53)}, "too large"),
        ({"times": 2**300}, "too large"),
        ({"times": 1e300}, "`times` must be a whole number"),
        ({"note": 5}, "`note` must be text, or must be null"),
        ({"note": "a@x\x00evil"}, "NUL"),
        ({"note": "\ud800"}, "surrogate"),
        ({"note": "x" * 1_000_001}, "more than 1,000,000"),
        ({"nots": ""}, "`nots` is not known; did you mean `note`?"),
        ({"part": {"parts": [{"extra": 1}]}}, "`part.parts[0].extra` is not known"),
        ({"part": nested(100)}, "nested more than 32"),
        ({"by": {"kind": "cash"}}, "`by.kind` must meet"),
        ({"pair": [1, 2, 3]}, "maxItems"),
    ],
)
def test_bad_arguments_are_refused_by_name(args, message):
    with pytest.raises(InvalidArguments) as refusal:
        normalise(PAY, {"amount": 1, **args})
    assert message in str(refusal.value)


@pytest.mark.parametrize("args", [None, [], "{}", {}])
def test_arguments_must_be_an_object_with_what_is_required(args):
    with pytest.raises(InvalidArguments):
        normalise(PAY, args)


def test_the_result_shares_nothing_with_the_schema_or_the_proposal():
    free = tool({"properties": {"a": {"default": [[]]}, "b": {}}})
    proposed = {"b": {"c": []}}
    args = with_defaults(free, normalise(free, proposed))
    args["a"][0].append(1)
    args["b"]["c"].append(1)
    assert with_defaults(free, normalise(free, proposed)) == {"a": [[]], "b": {"c": []}}


def test_a_default_that_breaks_its_own_schema_is_left_out():
    assert with_defaults(tool({"properties": {"a": {"type": "string", "default": None}}}), {}) == {}


def test_a_tool_without_parameters_takes_none():
    with pytest.raises(InvalidArguments, match="`a` is not known"):
        normalise(tool({"type": "object", "properties": {}}), {"a": 1})


def test_all_of_joins_its_parts():
    base = {"type": "object", "properties": {"a": {"type": "number", "maximum": 5}}, "required": ["a"]}
    joined = tool({"$defs": {"B": base}, "allOf": [{"$ref": "#/$defs/B"}, {"properties": {"b": {"default": 1}}}]})
    assert with_defaults(joined, normalise(joined, {"a": 2})) == {"a": 2.0, "b": 1}
    for args in ({}, {"a": 6}, {"a": 2, "c": 1}):
        with pytest.raises(InvalidArguments):
            normalise(joined, args)


@pytest.mark.parametrize("wrap", [lambda ref: ref, lambda ref: {"not": ref}])
def test_a_reference_outside_the_schema_is_never_fetched(tmp_path, wrap):
    (tmp_path / "a.json").write_text(json.dumps(wrap({"type": "number"})))  # fetched, it would accept the call
    outside = tool({"properties": {"a": wrap({"$ref": (tmp_path / "a.json").as_uri()})}})
    with pytest.raises(InvalidArguments, match="schema is unusable"):
        normalise(outside, {"a": 1})


@pytest.mark.parametrize("given", [2**53, -(2**63), str(2**64 - 1)])
def test_a_64_bit_integer_is_gated_as_its_digits_and_given_to_the_tool_as_itself(given):
    args = normalise(PAY, {"amount": 1, "times": given})
    assert (args["times"], normalise(PAY, args), with_integers(PAY, args)["times"]) == (str(given), args, int(given))


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"type": "integer", "enum": [str(2**60)]}, 2**60, 2**60 + 1),
        ({"type": "integer", "minimum": 0}, str(2**60), str(-(2**60))),
        ({}, str(2**60), 2**60),
        ({"multipleOf": 0.01}, 19.99, 1.005),
        ({"multipleOf": 0.05}, 1234567.85, 1234567.851),
        ({"multipleOf": 1e-8}, 0.00000029, 0.000000291),
        ({"pattern": r"^\p{L}+$"}, "Åse", "p{L}"),
        ({"pattern": r"^(?<year>\d{4})$"}, "2027", "٢٠٢٧"),
        ({"pattern": "^a$"}, "a", "a\n"),
        ({"pattern": r"^\p{L}\_\-$"}, "é_-", "é"),
        ({"pattern": r"^[\w-.]+$"}, "a-b.c", "a b"),
        ({"pattern": r"(?i)\Aabc\z"}, "ABC", "Aabcz"),
        ({"patternProperties": {r"^\p{Lu}": {"minimum": 1}}, "additionalProperties": False}, {"É": 1}, {"é": 1}),
    ],
)
@pytest.mark.parametrize("dialect", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
def test_a_keyword_means_what_json_schema_says(schema, valid, invalid, dialect):
    checked = tool({"properties": {"a": schema}, "minProperties": 1} | dialect)
    normalise(checked, {"a": valid})
    with pytest.raises(InvalidArguments, match="`a"):
        normalise(checked, {"a": invalid})
