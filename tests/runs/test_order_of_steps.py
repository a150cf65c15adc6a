"""A sign-off or a wait holds for an agent too, and what a run began on must still be so when it ends."""

import pytest

from remit.model.decisions import Done
from tests.support.audited import findings
from tests.support.shop_project import call

SPEC = """## Where We Are
{before}

Inputs:
- order_id: text
- amount: number
## Where We Need to Be
- {goal}
## How We Get There
{steps}

Permissions:
- May refund up to $100.
- May tag the order.
{more}
"""
SIGN_OFF = "Ask finance to sign off."
PAY = "Pay the amount back."
PAID = "The amount has gone back."
REFUND = call("issue_refund", order_id="A1", amount=30)


def tag(name):
    return call("add_tag", order_id="A1", tag=name)


@pytest.fixture
def write(driver):
    def spec(*steps, name="process", goal=PAID, before="", more=""):
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        driver.shop.add(f"specs/{name}.spec", SPEC.format(goal=goal, steps=numbered, before=before, more=more))

    return spec


def decisions(driver, run):
    return [operation.decision for operation in driver.operations(run.id)]


@pytest.mark.parametrize("first", ["Tag the order seen.", "Look into the matter."])
def test_a_later_steps_call_is_denied_until_its_sign_off(driver, write, first):
    write(first, SIGN_OFF, PAY)

    run = driver.run(spec="process", script=[REFUND, tag("seen"), Done(), REFUND])

    assert (run.waiting[0].kind, driver.shop.refunds, decisions(driver, run)) == ("task", [], ["deny", "allow"])
    assert "step 2 comes first" in driver.operations(run.id)[0].because[0]
    assert (driver.decide(run, "approve").verification, driver.shop.refunds) == ("verified", [30])


@pytest.mark.parametrize(
    "later",
    [
        ["Wait until the order is shipped, at most 5 seconds.", PAY],
        ["Repeat [Idle](idle.spec) until the order is shipped, at most 2 times.", PAY],
        [f"If `inputs.amount > 10`, {SIGN_OFF}", f"If the order is delivered, {PAY}"],
        ["Run [Consent](consent.spec).", PAY],
        [SIGN_OFF, "Run [Pay](pay.spec)."],
        ["Run [Both](both.spec)."],
    ],
)
def test_so_it_is_behind_a_wait_and_wherever_a_child_holds_the_sign_off_or_the_call(driver, write, later):
    write(name="idle", goal="`true`")
    write(SIGN_OFF, name="consent", goal="`true`")
    write(PAY, name="pay")
    write(SIGN_OFF, "Run [Pay](pay.spec).", name="both")
    write("Look into the matter.", *later)

    run = driver.advance(driver.start(spec="process", script=[REFUND]), to="plan")

    assert (decisions(driver, run), driver.shop.refunds) == (["deny"], [])


def test_a_tool_that_both_sides_call_is_called_only_as_the_earlier_step_does(driver, write):
    write("Tag the order seen.", SIGN_OFF, "Tag the order paid.", "Tag the order seen.", goal="`true`")
    run = driver.run(spec="process", script=[tag("paid"), tag("seen"), tag("seen")])
    assert decisions(driver, run) == ["deny", "allow", "deny"]
    assert 'tag = "seen"' in driver.operations(run.id)[0].because[0]


def test_where_the_later_step_is_guidance_whoever_signs_off_is_asked(driver, write):
    write("Tag the order seen.", SIGN_OFF, "Settle with the customer.")

    run = driver.run(spec="process", script=[tag("seen"), REFUND])

    asked = run.waiting[0]
    assert (asked.kind, asked.tool, asked.role, driver.shop.refunds) == ("approval", "issue_refund", "finance", [])
    assert "step 2 has not been passed" in asked.text
    assert (driver.decide(run, "approve").waiting[0].kind, driver.shop.refunds) == ("task", [30])
    assert findings(driver) == []


def test_calls_before_a_sign_off_that_nothing_follows_are_free(driver, write):
    write("Settle with the customer.", SIGN_OFF)
    assert (driver.run(spec="process", script=[REFUND]).waiting[0].kind, driver.shop.refunds) == ("task", [30])


@pytest.mark.parametrize("goal", [PAID, "`order != null && order.total > 0`"])
def test_a_precondition_that_another_hand_ends_is_stale_state_at_the_exit(driver, write, goal):
    write(PAY, SIGN_OFF, goal=goal, before="- `order != null && order.status == 'delivered'`")
    run = driver.run(spec="process")

    driver.shop.sql("update orders set status = 'disputed'")
    run = driver.decide(run, "approve")

    assert (run.state, run.waiting[0].text[:24]) == ("escalated", "Stale state: at the exit")
    assert (driver.decide(run, "fail").exit, findings(driver)) == ("conflict", [])


def test_one_that_cannot_be_read_at_the_exit_goes_to_a_person_and_undoes_nothing(driver, write):
    write(PAY, SIGN_OFF, before="- The order is delivered.", more="\nFailure:\n- Any other failure: undo.")
    run = driver.run(spec="process")

    driver.shop.fault("get_order", *["fail before"] * 3)
    run = driver.decide(run, "approve")

    assert (run.state, driver.shop.refunds) == ("escalated", [30])
    assert driver.decide(run, "retry").verification == "verified"


@pytest.mark.parametrize(
    ("step", "goal"),
    [
        (SIGN_OFF, "The order is shipped."),
        (SIGN_OFF, "`order.status.startsWith('ship')`"),
        ("Wait until the order is shipped, at most 1 day.", "`true`"),
    ],
)
def test_what_the_run_was_there_to_change_is_not_stale(driver, write, step, goal):
    write(step, goal=goal, before="- The order is delivered.")
    run = driver.advance(driver.start(spec="process"), to="plan")
    driver.step(run.id)

    driver.shop.sql("update orders set status = 'shipped'")
    run = driver.advance(run.id)

    assert (driver.decide(run, "approve") if run.waiting else run).verification == "verified"


def test_nor_is_what_a_tool_with_no_changes_ended(driver, write):
    driver.shop.change("tools.py", '    changes=["refunds"],\n', "")
    write(PAY, goal="`true`", before="- No money has gone back.")
    assert driver.run(spec="process").verification == "verified"


UNPAID = "- No money has gone back."


def pay_from_outside(driver):
    driver.shop.sql("insert into refunds (order_id, amount, operation_id) values ('A1', 30, 'by hand')")


def test_an_effect_that_cannot_have_ended_a_precondition_does_not_spend_it(driver, write):
    write("Tag the order seen.", PAY, goal="`refunds.total > 0`", before=UNPAID)
    run = driver.advance(driver.start(spec="process"), to="check")

    pay_from_outside(driver)

    assert (driver.advance(run.id).waiting[0].text[:11], driver.shop.refunds) == ("Stale state", [30])


def test_nor_does_one_that_changes_only_what_its_fact_is_read_with(driver, write):
    driver.shop.change("remit.yaml", "facts:\n", "facts:\n  own: {read: refund_summary, with: {order_id: order.id}}\n")
    driver.shop.change("tools.py", 'changes=["tags"]', 'changes=["tags", "order"]')
    write("Tag the order seen.", PAY, before="- `own.total == 0`")
    run = driver.advance(driver.start(spec="process"), to="check")

    pay_from_outside(driver)

    assert (driver.advance(run.id).state, driver.shop.refunds) == ("escalated", [30])


def test_a_child_is_not_started_on_its_parents_stale_precondition(driver, write):
    write(PAY, name="pay", goal="`true`")
    write(SIGN_OFF, "Run [Pay](pay.spec).", goal="`refunds.total > 0`", before=UNPAID)
    first, second = driver.run(spec="process"), driver.run(spec="process")

    exits = [driver.decide(run, "approve").exit for run in (first, second)]

    assert (exits, driver.shop.refunds) == (["complete", "conflict"], [30])


@pytest.mark.parametrize(
    ("before", "step"),
    [(UNPAID, "Run [Pay](pay.spec)."), ("", "If no money has gone back, run [Pay](pay.spec).")],
)
def test_a_childs_effect_rests_on_what_its_parent_began_the_step_on(driver, write, before, step):
    write("Tag the order seen.", PAY, "Tag the order paid.", name="pay", goal="`true`")
    write(step, goal="`true`", before=before)
    first, second = (driver.advance(driver.start(spec="process"), to="gather") for _ in range(2))
    for run in (second, first):
        driver.admit(f"{run.id}~1")
    driver.advance(f"{second.id}~1", to="check")

    assert driver.advance(f"{first.id}~1").verification == "verified"
    assert "in `process`, `No money" in driver.advance(f"{second.id}~1").waiting[0].text.replace("`no ", "`No ")
    assert driver.shop.refunds == [30]


def test_a_step_does_not_repeat_what_an_agent_below_it_has_done_for_good(driver, write):
    mail = '{"call": "send_email", "args": {"order_id": "A1", "to": "a1@example.com", "body": "Refunded."}}'
    may_mail = "- May email the customer, without approval."
    driver.shop.add("mail.jsonl", mail)
    driver.shop.add("specs/early.spec", "---\nexecutor: script:mail.jsonl\n---\n")
    write(name="early", goal="`true`", more=may_mail)
    write("Run [Early](early.spec).", "Write to the customer.", goal="`true`", more=may_mail)

    assert "send_email again?" in driver.run(spec="process").waiting[0].text


def test_two_repeats_do_not_both_pay_and_both_complete(driver, write):
    write(PAY, name="pay", goal="`true`")
    write("Repeat [Pay](pay.spec) until the amount has gone back, at most 2 times.")
    runs = [driver.advance(driver.start(spec="process"), to="gather") for _ in range(2)]
    for run in runs:
        driver.admit(f"{run.id}~1")
        driver.advance(f"{run.id}~1")

    assert ([driver.advance(run.id).verification for run in runs], driver.shop.refunds) == (["verified"] * 2, [30])


def test_a_childs_tool_with_no_changes_does_not_excuse_its_parents_precondition(driver, write):
    driver.shop.change("tools.py", 'changes=["tags"], ', "")
    write("Tag the order seen.", PAY, name="pay")
    write("Run [Pay](pay.spec).", before="- The order is delivered.")
    child = driver.advance(driver.start(spec="process"), to="gather").id + "~1"
    driver.admit(child)
    driver.advance(child, to="check")

    driver.shop.sql("update orders set status = 'disputed'")

    assert (driver.advance(child).waiting[0].text[:11], driver.shop.refunds) == ("Stale state", [])
