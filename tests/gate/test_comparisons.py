"""What a denial says that it turned on."""

import pytest

from remit.gate import Ground, decide_on
from remit.gate.comparisons import comparisons
from remit.gate.currencies import currencies
from remit.model.contract import Rule
from remit.model.decisions import Call
from remit.model.plain_words import in_words
from tests.support.contracts import PAY, context, contract, expr, fact, observed, rule

OPEN = rule("may")


def up_to(text, limit):
    return Rule(text=f"May pay up to {text}.", kind="may", tools=("pay",), when=(expr("args.amount <= n", n=limit),))


def told(*rules, above=None, **args):
    facts, given = observed(order={"total": 80, "email": "a@b.c"}), context(inputs={"payee": "ann"})
    grounds = [Ground(contract(*rules, facts=[fact("order")]), facts, given)]
    grounds += [Ground(contract(above, name="top"), {}, context())] if above else []
    decision = decide_on(Call(tool="pay", args={"amount": 900.5, "to": "bob"} | args), grounds)
    assert decision.decision == "deny"
    return " ".join(comparisons(decision, grounds))


@pytest.mark.parametrize(
    ("rules", "sentence"),
    [
        ([up_to("$100", 100), up_to("$500", 500), up_to("$50", 50)], "The amount is $900.50, and may be at most $500."),
        ([rule("may", "100 > args.amount")], "The amount is 900.5, and must be under 100."),
        ([rule("may", "!(args.amount >= 100)")], "The amount is 900.5, and must be under 100."),
        (
            [rule("may", "args.amount > 0 && args.to == inputs.payee")],
            "The to is bob, and must be the run\u2019s payee, ann.",
        ),
        (
            [rule("may", "order.total >= args.amount")],
            "The amount is 900.5, and may be at most the total of the order, 80.",
        ),
        ([rule("may", "args.to in ['x', 'y z']")], 'The to is bob, and must be one of x, "y z".'),
        (
            [OPEN, rule("may not", "args.amount > 500 || args.to == 'eve'")],
            "The amount is 900.5, and may be at most 500.",
        ),
        ([OPEN, rule("may not", "args.to == 'bob'")], "The to is bob, which is not permitted."),
        ([OPEN, rule("may not", "args.amount > unread.total")], ""),
        ([rule("may", "size(history) > 0")], ""),
    ],
)
def test_it_names_the_value_and_the_limit(rules, sentence):
    assert told(*rules) == sentence


def test_a_parents_ban_is_explained_too():
    assert told(OPEN, above=rule("may not", "args.amount >= 10")) == "The amount is 900.5, and must be under 10."


def test_an_argument_is_money_only_where_the_spec_leaves_no_doubt_of_its_currency():
    named = PAY.model_copy(update={"parameters": {"properties": {"amount": {}, "currency": {}}}})
    in_cents = up_to("$100", 100).model_copy(update={"when": (expr("args.amount <= n * 100", n=100),)})
    doubtful = [
        contract(up_to("$100", 100), up_to("€500", 500)),
        contract(up_to("$100", 100), tools=[named]),
        contract(up_to("$1", 100)),
        contract(in_cents),
    ]
    assert [currencies(one, "pay") for one in doubtful] == [{}] * 4
    signs = currencies(contract(up_to("£1,000", 1000)), "pay")
    assert (
        in_words("pay", {"to": "bob", "year": 2040, "amount": 1234.005}, signs) == "Pay: £1,234.005, to bob, year 2040"
    )
