"""What a contract holds besides its sentences."""

from datetime import date
from pathlib import Path

from remit.language import explain
from remit.model.contract import Contract, Schedule
from remit.model.durations import DAY
from tests.support.library import GOAL, compiled, library

GOOD = Path(__file__).resolve().parent / "good"


def test_front_matter_becomes_fields():
    contract = library().contract(GOOD / "whole.spec")
    assert (contract.owner, contract.started_by, contract.risk) == ("librarians", ("front desk",), "high")
    assert (contract.expires, contract.review_share, contract.timezone) == (date(2040, 1, 31), 0.1, "Europe/Oslo")


def test_a_schedule_keeps_text_as_text_and_types_the_rest():
    front = "---\nschedule:\n  cron: 0 9 * * MON-FRI\n  inputs: {member_id: 7, copies: 7}\n---\n"
    contract = compiled(front + GOAL + "Inputs:\n- copies: integer")
    assert contract.schedule == Schedule(cron="0 9 * * mon-fri", inputs={"member_id": "7", "copies": 7})


def test_a_contract_survives_json():
    contract = library().contract(GOOD / "steps.spec")
    assert Contract.model_validate_json(contract.model_dump_json()).edition == contract.edition


def test_only_reached_facts_are_included_each_after_those_it_needs():
    contract = compiled("## Where We Need to Be\n- The member's branch is open.")
    assert list(contract.facts) == ["member", "branch"]
    assert list(contract.tools) == ["get_branch", "get_member"]


def test_a_parent_holds_the_predictions_of_its_childrens_effects():
    parent = compiled(GOAL + "1. Run [Fine](fine.spec) with amount = `1`.\n\nAlways:\n- The member owes at most 9.")
    assert parent.predictions["charge"]["account"].uses == ("args",)
    assert not compiled(GOAL + "1. Run [Fine](fine.spec) with amount = `1`.").predictions


def test_without_its_children_an_explanation_does_not_claim_prevention():
    parent = compiled(GOAL + "1. Run [Fine](fine.spec) with amount = `1`.\n\nAlways:\n- The member owes at most 9.")
    [row] = [row for row in explain(parent) if row.section == "Always"]
    assert "only detected" in row.became
    assert "prevented" not in row.became


def test_unstated_budgets_leave_room_for_the_steps():
    steps = "1. Wait until the member exists, at most 60 days.\n2. Look the member up.\n"
    steps += "3. Repeat [Fine](fine.spec) with amount = `1` until the member exists, at most 2 times, 1 week apart.\n"
    budgets = compiled(GOAL + steps).budgets
    assert (budgets.seconds, budgets.proposals) == ((30 + 60 + 2 * (1 + 7)) * DAY, 102)
    stated = compiled(GOAL + steps + "\nLimits:\n- Finish within 1 day.\n- At most 3 proposals.").budgets
    assert (stated.seconds, stated.proposals) == (DAY, 3)


def test_defaults_are_explained():
    became = {row.sentence: row.became for row in explain(compiled(GOAL)) if row.line is None}
    assert became["Any other call"] == "deny"
    assert became["Unknown outcome"] == "escalate to any operator (default)"
    assert became["Proposals"] == "`limit reached` after 100 proposals (default)"
