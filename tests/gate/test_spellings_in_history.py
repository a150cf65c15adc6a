"""A long history is searched for other spellings a segment at a time, and the decisions are the same."""

import random

import pytest

from remit.expressions import long_history, respelling
from remit.gate import decide
from remit.model.decisions import Call
from remit.model.tools import ToolSpec
from tests.support.contracts import context, contract, rule

VALUES = ["v1", "V1", " v1", "v-1", "v2", "42", "42.0", 42, 7, "true", True, 1, "other"]
RULES = [
    "history.exists(c, c.args.to == args.to)",
    "args.to in history.map(c, c.result)",
    "history.exists(c, c.result == 42 && c.args.to == args.to)",
]


def paying(*changes):
    parameters = {"type": "object", "properties": {"to": {}}}
    return ToolSpec(name="pay", kind="effect", parameters=parameters, converts={"to": changes} if changes else {})


@pytest.mark.parametrize("changes", [(), ("lower", "strip"), ("custom",)])
@pytest.mark.parametrize("when", RULES)
def test_it_decides_as_if_it_searched_them_all(when, changes, monkeypatch):
    rng, spec = random.Random(when), contract(rule("may"), rule("may not", when), tools=[paying(*changes)])
    seen = set()
    for _ in range(40):
        few = [*rng.sample(VALUES, 2), "nobody"]
        calls = tuple({"tool": "pay", "args": {"to": rng.choice(few)}, "result": rng.choice(few)} for _ in range(40))
        call = Call(tool="pay", args={"to": rng.choice(VALUES)})
        known = context(history=calls, written=rng.choice([{}, {"to": rng.choice(VALUES)}]))

        decision = decide(spec, call, {}, known)

        with monkeypatch.context() as patch:
            patch.setattr(long_history, "LONG", 10**9)
            assert decide(spec, call, {}, known) == decision
        seen.add(decision.decision)
    assert seen == {"allow", "deny"}


def test_each_earlier_value_is_looked_at_a_few_times(monkeypatch):
    looked, numeral = [], respelling.numeral
    monkeypatch.setattr(respelling, "numeral", lambda text: looked.append(text) or numeral(text))
    spec, calls = contract(rule("may"), rule("may not", RULES[0]), tools=[paying()]), ()

    for number in range(600):
        known = context().model_copy(update={"history": calls})
        assert decide(spec, Call(tool="pay", args={"to": f"v{number}"}), {}, known).decision == "allow"
        calls += ({"tool": "pay", "args": {"to": f"v{number}"}, "result": None},)

    assert 600 < len(looked) < 600 * 30
