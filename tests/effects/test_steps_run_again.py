"""A step that is run again does not repeat an effect that stands, unless a person is shown it and says so."""

import pytest

from remit.audit import verify_ledger

CHILD = """# Pay, then have it signed off
## Where We Are
Inputs:
- order_id: text
- amount: number, default 30
## Where We Need to Be
- The customer has heard.
## How We Get There
1. Pay the amount back.
2. Write to the customer.

Permissions:
- May refund up to $100.
- May email the customer, with approval from finance.

Failure:
- Approval refused: fail.
"""
PARENT = """# A process
## Where We Are
Inputs:
- ids: list of text
## Where We Need to Be
- `true`
## How We Get There
1. {step}
{more}
"""
EACH = "For each id in `inputs.ids`, run [Child](child.spec) with order_id = `id`."


def start(driver, step=EACH, more="", ids=("A1",)):
    driver.shop.add("specs/child.spec", CHILD)
    driver.shop.add("specs/each.spec", PARENT.format(step=EACH, more="\nFailure:\n- Failed step: fail."))
    driver.shop.add("specs/process.spec", PARENT.format(step=step, more=more))
    return driver.run(spec="process", inputs={"ids": list(ids)})


def is_about_a_repeat(run):
    return run.waiting[0].text.startswith("Approve issue_refund again?")


@pytest.mark.parametrize("step", [EACH, "Run [Each](each.spec)."])
def test_a_retry_goes_on_after_the_payment(step, driver):
    failed = driver.decide(start(driver, step), "reject")

    done = driver.decide(driver.decide(failed, "retry"), "approve")

    assert (done.exit, driver.shop.refunds, verify_ledger(driver.deps.ledger).findings) == ("complete", [30], [])


def test_so_does_one_that_the_spec_asks_for(driver):
    run = start(driver, more="\nFailure:\n- Failed step: retry 2 times.")
    assert (driver.decide(run, "reject").waiting[0].tool, driver.shop.refunds) == ("send_email", [30])


def test_so_does_an_amend_that_cuts_a_paid_child_short(driver):
    run = start(driver)
    driver.amend(run.id, ids=["A1", "A4"])

    assert [request.tool for request in driver.advance(run.id).waiting] == ["send_email", "send_email"]
    assert driver.shop.sql("select order_id from refunds") == [("A1",), ("A4",)]


def test_the_rounds_of_a_repeat_are_meant_to_repeat(driver):
    step = "Repeat [Child](child.spec) with order_id = `'A1'` until `false`, at most 2 times."
    second = driver.decide(start(driver, step), "approve")
    assert (second.waiting[0].tool, driver.shop.refunds) == ("send_email", [30, 30])


def test_a_child_that_completed_and_is_kept_is_not_repeated_by_a_new_one(driver):
    run = start(driver, ids=("A1", "A4"))
    for _ in range(2):
        run = driver.decide(run, "approve" if run.waiting[0].args["order_id"] == "A1" else "reject")
    assert run.state == "escalated"
    driver.amend(run.id, ids=["A1", "A1"])
    asked = driver.decide(driver.advance(run.id), "keep")
    assert (is_about_a_repeat(asked), driver.shop.refunds) == (True, [30, 30])
    assert "this same call" in asked.waiting[0].text


def test_only_a_retry_gives_a_repeat_its_rounds_again(driver):
    step = "Repeat [Child](child.spec) with order_id = `'A1'` until `false`, at most 1 times."
    run = driver.decide(start(driver, step), "approve")
    driver.amend(run.id, ids=["unused"])

    amended = driver.advance(run.id)
    assert (amended.waiting[0].kind, driver.shop.refunds) == ("escalation", [30])

    driver.decide(amended, "retry")
    assert driver.shop.refunds == [30, 30]


def test_a_parents_own_call_in_another_step_is_not_an_earlier_round(driver):
    repeat = "Repeat [Child](child.spec) with order_id = `'A1'` until `false`, at most 2 times."
    own = "  Pay A1: {call: issue_refund, with: {order_id: \"'A1'\", amount: '30'}}\n"
    driver.shop.change("remit.yaml", "steps:\n", f"steps:\n{own}")
    driver.shop.change("remit.yaml", "actions:\n", "actions:\n  refund anything: {tools: [issue_refund]}\n")
    first = start(driver, f"Pay A1.\n2. {repeat}", more="\nPermissions:\n- May refund anything.")
    second = driver.decide(first, "approve")
    assert (second.waiting[0].tool, driver.shop.refunds) == ("send_email", [30, 30, 30])
