"""Conditions about a field of a fact or an input, with no entry under `conditions:`."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from remit.errors import InvalidProject
from remit.expressions import Failure, Scope
from remit.project import Project
from tests.support.contracts import context, observed
from tests.support.library import write

FILES = {
    "tools.py": """
from typing import Literal
from pydantic import BaseModel
from remit import effect, read

class Customer(BaseModel):
    email: str | None

class Order(BaseModel):
    total: float
    status: str
    channel: Literal["Web", "in store"]
    ship_date: str
    isGift: bool
    tags: list[str]
    customer: Customer

@read
def get_order(order_id: str) -> Order: ...
@read
def list_orders() -> list[Order]: ...
@read
def get_ticket(order_id: str) -> dict: ...
@effect(idempotent=True)
def refund(order_id: str, amount: float) -> None: ...
""",
    "remit.yaml": """
tools: [{python: tools.py}]
roles: {finance: [ana]}
facts:
  order: {read: get_order, with: {order_id: inputs.order_id}}
  orders: {read: list_orders}
  ticket: {read: get_ticket, with: {order_id: inputs.order_id}}
conditions:
  The order's status is finished: order.status in ['sent', 'cancelled']
  The order's total is over $7: "false"
actions:
  refund: {tools: [refund]}
""",
    "one.spec": "## Where We Need to Be\n\n- `true`\n",
}
ORDER = {"total": 500.01, "status": "paid", "channel": "in store", "ship_date": "2030-01-31T10:00:00Z", "isGift": True}
ORDER |= {"tags": ["gift", "rush"], "customer": {"email": None}}
TICKET = {"tier": "3", "count": 3, "vip": True, "open": "yes", "labels": [7, "a"], "note": "call me", "none": []}
TICKET |= {"at": "2030-02-09T23:00:00Z", "cap": "1000"}
INPUTS = {"amount": 400, "wanted_by": "2030-02-01", "reason": None}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.find(write(tmp_path_factory.mktemp("fields"), FILES))


def spec(project, goal="`true`", rest=""):
    inputs = "Inputs:\n- order_id: text\n- amount: number\n- wanted_by: date\n- reason: text, optional\n"
    text = f"## Where We Are\n\n{inputs}\n## Where We Need to Be\n\n- {goal}.\n\n## How We Get There\n\n{rest}\n"
    return project.compile_text(text, "trial")


def value(contract, expr, inputs=None, **variables):
    run = context(inputs=INPUTS | (inputs or {}), now=datetime(2030, 2, 10, 9, tzinfo=UTC))
    return Scope(contract, observed(order=ORDER, ticket=TICKET), run, **variables).evaluate(expr)


def outcome(project, words):
    contract = spec(project, words)
    condition = contract.goals[0].condition
    return (condition.guard and value(contract, condition.guard) is False) or value(contract, condition.check)


def refusal(project, goal):
    with pytest.raises(InvalidProject) as raised:
        spec(project, goal)
    (found,) = raised.value.diagnostics
    return f"{found.code}: {found.message}; {found.help}"


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("The order's total is over $500", "The order's total is over $500.01"),
        ("the Order\u2019s  Total is at least 500.01", "The order's total is at least $1,000"),
        ("The amount is at most $400", "The amount is under $400"),
        ("The amount is not over 400", "The amount is more than the order's total"),
        ("The order's status is paid", "The order's status is Paid"),
        ("The order's status is not 'on hold'", 'The order\'s status is not "paid"'),
        ("The order's channel is In Store", "The order's channel is web"),
        ("The order's status is one of new, paid or sent", 'The order\'s status is one of new, "paid, or not"'),
        ("The order's status is not one of new, sent", "The order's status is not one of new or paid"),
        ("The amount is one of 400, 1,000", "The amount is one of 1,400 or 5"),
        ("The order's ship date is before 2030-02-01", "The order's ship date is after 2030-01-31"),
        ("The order's ship date is after 2030-01-31T09:00", "The order's ship date is after now"),
        ("The order's ship date is after 11 days ago", "The order's ship date is after 10 days ago"),
        ("The order's ship date is 10 days ago", "The order's ship date is today"),
        ("The ticket's at is one of today or yesterday", "The ticket's at is not yesterday"),
        ("The ticket's at is 2030-02-09", "The wanted by is tomorrow"),
        ("The ticket's cap is over the ticket's tier", "The ticket's tier is at least the ticket's cap"),
        ("The wanted by is before today", "The order's ship date is after the wanted by"),
        ("The order's customer's email is empty", "The order's tags are empty"),
        ("The reason is empty", "The ticket's count is empty"),
        ("The ticket's none is empty", "The ticket's note is empty"),
        ("The order's tags include gift", "The order's tags include gif"),
        ("The order's status includes pa", "The order's tags do not include rush"),
        ("The ticket's labels include 7", "The ticket's labels include 8"),
        ('The ticket\'s note includes "all m"', "The ticket's note does not include call"),
        ("The ticket's tier is 3 and the ticket's count is 3", "The ticket's tier is not 3"),
        ("The ticket's vip is yes and the ticket's open is yes", "The ticket's vip is false"),
        ("The order's total is over $8", "The order's total is over $7"),
        (
            "The order's status is one of new, paid and the amount is 400",
            "The order's status is paid and the amount is 5",
        ),
        ("If the order's status is one of new, sent, the amount is 5", "If the amount is under 1,000, the amount is 5"),
    ],
)
def test_a_sentence_holds_just_when_it_is_so(project, holds, fails):
    assert (outcome(project, holds), outcome(project, fails)) == (True, False)


@pytest.mark.parametrize("words", ["tier is over 2", "tier is not over 2", "lost is not 3", "note is not before now"])
def test_what_cannot_be_compared_is_a_failure_whichever_way_it_is_put(project, words):
    assert isinstance(outcome(project, f"The ticket's {words}"), Failure)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("The order's totl is over $5", "did you mean `total`?"),
        ("The order's total is reasonable", "`order.total` can never be `reasonable`"),
        ("The order's channel is phone", "can never be `phone`"),
        ("The order's status is over 5", "has the type text"),
        ("The order's total is before today", "has the type number"),
        ("The order's tags are gift", "write `includes VALUE`"),
        ("The order's status is missing", "write `is empty`"),
        ("The order's customer's email is none", "write `is empty`"),
        ("The ticket's count is three", "with the word `three`"),
        ("The order's status is paid or sent", "write `is one of A, B or C`"),
        ("The order's status is on hold", "in quotes if it has spaces"),
        ("The order's status is finishd", "did you mean `The order's status is finished`"),
        ("The order's ship date is before 01/02/2030", "is not a date or a time"),
        ("The order's total is over 1.250,00", "is not a number"),
        ("The order is paid", "unresolved-condition"),
        ("The ticket is closed", "unresolved-condition"),
        ("The parcel's weight is over 5", "unresolved-condition"),
        ("The call's amount is over 5", "only a permission can see"),
    ],
)
def test_a_sentence_that_could_never_be_meant_is_refused_with_the_fix(project, words, told):
    assert told in refusal(project, words)


@pytest.mark.parametrize(
    ("rule", "applies"),
    [
        ("May refund when the amount is at most 100, without approval", [True, False, False]),
        ("May refund when not (the amount is over 100), without approval", [True, False, False]),
        ("May not refund when the amount is over 100", [False, True, True]),
        ("Must ask finance before they refund when the amount is not under 100", [False, True, True]),
        ("May not refund when the call's amount is over 100", [False, False, True]),
        ("May not refund when the input's amount is over 100", [False, True, False]),
    ],
)
def test_a_small_input_does_not_cover_a_large_call(project, rule, applies):
    contract = spec(project, rest=f"Permissions:\n- {rule}.")
    (when,) = contract.rules[0].when
    pairs = [(50, 50), (500, 50), (50, 500)]
    assert [value(contract, when, {"amount": given}, args={"amount": sent}) for given, sent in pairs] == applies


def test_the_item_of_a_loop_has_fields_too(project):
    step = spec(
        project, rest="1. For each item in orders where the item's total is over $5, run [One](one.spec)."
    ).steps[0]
    assert step.where.check.source == "item.total > 5"


def test_guidance_that_speaks_of_a_field_still_compiles_and_is_pointed_out(project):
    text = "## Where We Need to Be\n\n- `true`\n\n## How We Get There\n\n1. Be kind when the order's status is late.\n"
    write(project.root, {"advice.spec": text})
    project.forget_specs()
    assert ("warning", "bad-step") in [(one.severity, one.code) for one in project.check(["advice"])[1]]


def test_the_manual_gives_what_each_sentence_becomes(project):
    section = (Path(__file__).parents[2] / "docs" / "language.md").read_text().split("### Say it about a field")[1]
    rows = re.findall(r"^\| `(The .+?)` \| `(.+)` \|$", section.split("###")[0], re.MULTILINE)
    became = [spec(project, words).goals[0].condition.check.source for words, _ in rows]
    assert len(rows) == 9 and became == [cel.replace("\\|", "|") for _, cel in rows]
