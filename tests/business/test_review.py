"""What `explain`, the diff and replay say of people, calendars, batches and triggers."""

import shutil

import pytest

from tests.support.command_line import call
from tests.support.firm import Firm, world

CAP = "At most $50 amount in pay per calendar month, unless approved by controller"
TRIGGER = 'triggers:\n  due: {spec: bill, signed: {by: github, secret: "${S}"}, inputs: {id: body.id}}\n'


@pytest.fixture
def firm(tmp_path):
    (tmp_path / "new").mkdir()
    firm = Firm(tmp_path / "new")
    firm.ask("the budget holder")
    firm.limit(CAP, "Finish within 3 business days", "Due within 1 business day", "Remind every 2 hours")
    firm.add("remit.yaml", "calendar: {holidays: US}\n")
    return firm


def test_explain(firm):
    firm.add("remit.yaml", TRIGGER)
    said = call(firm.root, "explain", "bill").words + call(firm.root, "explain", "bills").words
    for words in (
        "whoever `bill.holder` names",
        "approval from controller for a call that takes the sum of amount in pay past 50, since the month began",
        "mon tue wed thu fri, 09:00-17:00 UTC, except US holidays",
        "late after 1 business day",
        "told again every 2 hours",
        "/hooks/due",
        "one request for each role",
    ):
        assert words in said


@pytest.mark.parametrize(
    ("file", "old", "new", "authority"),
    [
        ("bill.spec", ", unless approved by controller", "", "narrower"),
        ("bill.spec", "by controller", "by finance", "wider"),
        ("bill.spec", "$50", "$60", "wider"),
        ("bill.spec", "$50", "$40", "narrower"),
        ("bill.spec", "calendar month", "calendar quarter", "narrower"),
        ("bill.spec", "calendar month", "calendar day", "wider"),
        ("bill.spec", "calendar month", "calendar week", "wider"),
        ("bill.spec", "calendar month", "30 days", "wider"),
        ("bill.spec", "calendar month", "32 days", "narrower"),
        ("bill.spec", "3 business days", "4 business days", "wider"),
        ("bill.spec", "3 business days", "2 business days", "narrower"),
        ("bill.spec", "3 business days", "3 days", "unknown"),
        ("bill.spec", "2 hours", "3 hours", "same"),
        ("bill.spec", "1 business day", "2 business days", "same"),
        ("bill.spec", "the budget holder", "finance", "wider"),
        ("bills.spec", ", approved together", "", "unknown"),
        ("remit.yaml", "bill.holder", "bill.deputy", "unknown"),
        ("remit.yaml", "people:\n  the budget holder: bill.holder", "  the budget holder: [zed]", "unknown"),
        ("remit.yaml", "holidays: US", "holidays: DE", "unknown"),
        ("remit.yaml", "calendar:", TRIGGER + "calendar:", "wider"),
    ],
)
def test_diff(firm, file, old, new, authority):
    before, spec = shutil.copytree(firm.root, firm.root.with_name("old")), file if file == "bills.spec" else "bill.spec"
    firm.change(file, old, new)
    found = call(firm.root, "diff", before / spec, firm.root / spec, "--json").json
    assert (found["authority"], bool(found["changes"])) == (authority, True)


def test_a_spec_that_uses_none_of_it_keeps_its_version(tmp_path):
    firm = Firm(tmp_path)
    before = call(firm.root, "explain", "bill", "--json").json["version"]
    firm.add("remit.yaml", "calendar: {holidays: US}\n")
    firm.change("remit.yaml", "bill.holder", "bill.deputy")
    assert call(firm.root, "explain", "bill", "--json").json["version"] == before


async def test_replay_finds_who_else_would_be_asked(firm):
    world.bills["B3"]["deputy"] = "dee"
    async with firm.open():
        await firm.decide(await firm.run(id="B3"), "bo")
    assert call(firm.root, "replay", "bill", "--json").json["differences"] == []
    firm.change("remit.yaml", "bill.holder", "bill.deputy")
    firm.change("bill.spec", "$50 amount in pay per calendar month", "$20 amount in pay per calendar week")
    first = call(firm.root, "replay", "bill", "--json").json["differences"][0]
    assert [(one["role"], one.get("people")) for one in first["approvers"]] == [
        ("controller", None),
        ("the budget holder", ["dee"]),
    ]


def test_with_publishing_on_a_new_trigger_waits_for_approval(firm):
    firm.change("remit.yaml", "[cora]", "{members: [cora], respond_within: 1 business day}")
    firm.add("remit.yaml", "publishing: {approver: finance}\n")
    call(firm.root, "inbox")
    firm.add("remit.yaml", TRIGGER)
    firm.change("remit.yaml", "1 business day", "2 business days")
    asked = call(firm.root, "publish", "--settings", "--as", "sam")
    assert (asked.code, "`triggers` was" in asked.words, "`respond_within`" in asked.words) == (4, True, True)
