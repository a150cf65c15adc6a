"""What a denial says that it turned on."""

from pathlib import Path

import pytest

from remit.gate import Ground, decide_on
from remit.gate.comparisons import comparisons
from remit.gate.currencies import currencies
from remit.ledger import runs
from remit.model.contract import Rule
from remit.model.decisions import Call
from remit.model.plain_words import in_words
from remit.project import Project
from remit.runtime.commands.prechecks import why_denied
from tests.support.contracts import PAY, context, contract, expr, fact, observed, rule

OPEN = rule("may")
OF_AN_ACTION = rule("may not").model_copy(
    update={"when": (expr("args.amount > 0 && args.to != inputs.payee"), expr("args.amount > 500"))}
)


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
        ([up_to("$100", 100), up_to("$500", 500), up_to("$50", 50)], "The amount is $900.50, which is over $500."),
        ([rule("may", "100 > args.amount")], "The amount is 900.5, which is at least 100."),
        ([rule("may", "!(args.amount >= 100)")], "The amount is 900.5, which is at least 100."),
        (
            [rule("may", "args.amount > 0 && args.to == inputs.payee")],
            "The to is bob, which is not the run\u2019s payee, ann.",
        ),
        (
            [rule("may", "order.total >= args.amount")],
            "The amount is 900.5, which is over the total of the order, 80.",
        ),
        ([rule("may", "args.to in ['x', 'y z']")], 'The to is bob, which is not one of x, "y z".'),
        (
            [OPEN, rule("may not", "args.amount > 500 || args.to == 'eve'")],
            "The amount is 900.5, which is over 500.",
        ),
        ([OPEN, rule("may not", "args.to == 'bob'")], "The to is bob."),
        ([OPEN, rule("may not", "args.amount > unread.total")], ""),
        ([rule("may", "size(history) > 0")], ""),
        (
            [rule("may", "args.amount < 900"), rule("may", "args.amount > 1000")],
            "The amount is 900.5, which is at least 900. The amount is 900.5, which is at most 1000.",
        ),
        (
            [OPEN, rule("may not", "args.amount > 900 && args.amount < 901")],
            "The amount is 900.5, which is over 900. The amount is 900.5, which is under 901.",
        ),
        ([rule("may", "args.amount <= 100 || args.amount <= unread.cap")], "The amount is 900.5, which is over 100."),
        ([OPEN, OF_AN_ACTION], "The amount is 900.5, which is over 500."),
    ],
)
def test_it_names_the_value_and_the_limit(rules, sentence):
    assert told(*rules) == sentence


def test_a_parents_ban_is_explained_too():
    assert told(OPEN, above=rule("may not", "args.amount >= 10")) == "The amount is 900.5, which is at least 10."


def test_an_argument_is_money_only_where_the_spec_leaves_no_doubt_of_its_currency():
    named = PAY.model_copy(update={"parameters": {"properties": {"amount": {}, "currency": {}}}})
    in_cents = up_to("$100", 100).model_copy(update={"when": (expr("args.amount <= n * 100", n=100),)})
    doubtful = [
        contract(up_to("$100", 100), up_to("€500", 500)),
        contract(up_to("$100", 100), tools=[named]),
        contract(up_to("$1", 100)),
        contract(in_cents),
        contract(up_to("€100", 100), text="May pay up to €100. At most $900 amount in pay."),
    ]
    assert [currencies(one, "pay") for one in doubtful] == [{}] * 5
    signs = currencies(contract(up_to("£1,000", 1000)), "pay")
    assert (
        in_words("pay", {"to": "bob", "year": 2040, "amount": 1234.005}, signs) == "Pay: £1,234.005, to bob, year 2040"
    )


def test_the_payables_example_pays_in_dollars():
    spec = Project(Path(__file__).parents[2] / "specs/payables").contract("pay-invoice")
    assert currencies(spec, "send_payment") == {"amount": "$"}


def test_a_date_is_before_or_after(driver):
    driver.shop.change("tools.py", 'reason: str = "goodwill", *', "pay_on: date | None = None, *")
    driver.shop.change("tools.py", "import time\n", "import time\nfrom datetime import date\n")
    driver.shop.change(
        "specs/refund.spec",
        "- May tag",
        "- May not call issue_refund when the call's pay_on is before 2040-01-31.\n- May tag",
    )
    driver.reopen()
    run = driver.read(runs.get, driver.start(executor="human"))
    proposed = Call(tool="issue_refund", args={"order_id": "A1", "amount": 5, "pay_on": "2039-12-01"})
    assert why_denied(driver.deps, run, proposed).endswith("The pay on is 2039-12-01, which is before 2040-01-31")


def test_a_summary_always_has_the_currency_that_a_call_names():
    args = {"payee": "bob", "amount": 5, "fee": 0, "quantity": 1, "days": 2, "currency": "JPY"}
    assert in_words("wire", args) == "Wire: amount 5, fee 0, quantity 1, currency JPY, …"
