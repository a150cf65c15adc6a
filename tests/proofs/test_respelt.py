"""The diff calls no change harmless that the spelling of a value could tell apart."""

import pytest

from remit.analysis.diff import difference
from remit.model.tools import ToolSpec
from remit.proofs import theory
from tests.support.contracts import LOOK, contract, fact, rule

FORMATS = {"to": "uuid", "at": "date-time", "hold": "duration"}
FIELDS = {name: {"type": "string", "format": form} for name, form in FORMATS.items()} | {"amount": {"type": "number"}}
PAY = ToolSpec(name="pay", kind="effect", parameters={"properties": FIELDS, "required": list(FIELDS)})


def forbidding(when, **parts):
    rules = [rule("may"), *([rule("may not", when)] if when else [])]
    return [contract(*rules, tools=[PAY, LOOK], facts=[fact("known")], **parts)]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("args.to == known", "[args.to].exists(x, x == known)", "unknown"),
        ("args.to == known", "[args.to] == [known]", "unknown"),
        ("args.to != known", "!([args.to].exists(x, x == known))", "unknown"),
        ("args.to == known && args.amount > 9", "args.amount > 9 && args.to == known", "same"),
        ("args.to == known && args.amount > 9", "args.to == known && args.amount > 5", "narrower"),
        ("args.at >= '2030-01-01T14:00:00Z'", "args.at >= '2030-01-01T09:00:00-05:00'", "same"),
        ("args.at >= '2030-01-01T14:00:00Z'", "args.at >= '2030-01-01T10:00:00-05:00'", "wider"),
        ("args.hold > days(2)", "args.hold > days(3)", "unknown"),
    ],
)
def test_a_rewrite_is_harmless_only_in_every_spelling(old, new, verdict):
    assert difference(forbidding(old), forbidding(new)).authority == verdict


def test_an_example_has_values_of_the_right_format():
    found = difference(forbidding("args.to == known"), forbidding(None))
    assert found.authority == "wider"
    assert len(found.examples) == 1
    assert "some-" not in str(found.examples[0]["args"])


def test_it_says_when_it_gives_up_for_size(monkeypatch):
    monkeypatch.setattr(theory, "TOTAL_EFFORT", 0)
    found = difference(forbidding("args.amount > 1"), forbidding("1 < args.amount"))
    assert "the limit on a proof" in found.changes[0]


def test_changed_prose_is_quoted_as_it_is_written():
    found = difference(forbidding(None, text="Pay."), forbidding(None, text="Pay.\n\n<!-- reviewed in March -->"))
    assert "`<!-- reviewed in March -->`" in found.changes[0]
