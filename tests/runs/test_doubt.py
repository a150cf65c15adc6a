"""What can't be read or worked out permits nothing, meets no goal, and is never "nothing to do"."""

import pytest

from tests.support.shop_project import call

TAG = """## Where We Are
{before}

Inputs:
- order_id: text
## Where We Need to Be
- The order is tagged seen.
## How We Get There
1. Tag the order seen.

Permissions:
- May tag the order.

{more}
"""
PROCESS = """## Where We Are
Inputs:
- order_id: text
- amount: number
## Where We Need to Be
- {goal}
## How We Get There
{steps}

Permissions:
- May refund up to $100.

{more}
"""
REPEAT = "Repeat [Tag](tag.spec) until the order is shipped, at most 2 times."
PAY = "Pay the amount back."
SKIP = "Failure:\n- Unmet precondition: skip."
REFUNDS = "refunds: {read: refund_summary,"
ORDER = "order: {read: get_order,"


@pytest.fixture
def process(driver):
    def run(*steps, goal="`true`", more="", before="", child=""):
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        driver.shop.add("specs/tag.spec", TAG.format(before=before, more=child))
        driver.shop.add("specs/process.spec", PROCESS.format(goal=goal, steps=numbered, more=more))
        return driver.run(spec="process")

    return run


def agrees(driver, fact, source):
    driver.shop.change("remit.yaml", fact, f'{fact} agrees: "{source}",')


@pytest.mark.parametrize("source", ["order.refunded == refunds.total", "refunds.total", "refunds.total < order.status"])
def test_sources_that_cannot_be_compared_let_no_effect_through(driver, source):
    agrees(driver, REFUNDS, source)
    run = driver.run()
    assert (run.state, driver.shop.log) == ("failed", [])
    assert "`refunds` could not be read" in run.handoff.reason


def test_a_goal_is_not_met_while_the_other_source_is_down(driver, process):
    agrees(driver, ORDER, "refunds.total <= order.total")
    driver.shop.fault("refund_summary", *["fail before"] * 3)
    run = process(goal="The order is delivered.")
    assert (run.state, run.waiting[0].kind) == ("escalated", "escalation")


@pytest.mark.parametrize(("amount", "paid"), [(30, [30]), (60, [])])
def test_an_agreement_about_the_call_is_held_to(driver, amount, paid):
    fact = "  room: {read: get_order, with: {order_id: args.order_id}, agrees: args.amount <= room.total / 2}\n"
    driver.shop.change("remit.yaml", "facts:\n", "facts:\n" + fact)
    driver.shop.change("specs/refund.spec", "up to $100.", "up to $100 when `room.status == 'delivered'`.")
    driver.shop.change("specs/refund.spec", "- May refund up to $1,000, with approval from finance.\n", "")
    driver.shop.sql("update orders set total = 100")
    driver.run(amount=amount)
    assert driver.shop.refunds == paid


@pytest.mark.parametrize(
    ("step", "exit"),
    [
        ("If the order is delivered, run [Tag](tag.spec).", "conflict"),
        ("If the order is shipped, run [Tag](tag.spec).", "conflict"),
        ("Wait until the order is delivered, at most 5 seconds.", "timeout"),
    ],
)
def test_no_step_turns_on_sources_that_contradict_each_other(driver, process, step, exit):
    agrees(driver, ORDER, "refunds.total > 0")
    assert (process(step, PAY).exit, driver.shop.log) == (exit, [])


def test_a_childs_call_is_not_gated_on_its_parents_contradicting_sources(driver, process):
    agrees(driver, ORDER, "refunds.total > 0")
    process("Run [Tag](tag.spec).", more="Permissions:\n- May not tag the order when the order is shipped.")
    assert driver.shop.log == []


@pytest.mark.parametrize(
    ("before", "faults", "paid"),
    [
        ("- The order is shipped.", 0, [30]),
        ("- The order is shipped.", 3, []),
        ("- `order.no_such_field > 0`", 0, []),
        ("Assume:\n- The order is shipped.", 0, [30]),
        ("Assume:\n- The order is shipped.", 3, []),
    ],
)
def test_a_child_is_skipped_only_when_its_precondition_is_known_to_be_false(driver, process, before, faults, paid):
    driver.shop.fault("get_order", *["fail before"] * faults)
    process("Run [Tag](tag.spec).", PAY, before=before, child=SKIP)
    assert driver.shop.refunds == paid


def test_a_child_whose_deadline_cannot_be_worked_out_is_not_skipped(driver, process):
    process("Run [Tag](tag.spec).", PAY, child=f"Limits:\n- Finish by `date(order.status)`.\n\n{SKIP}")
    assert driver.shop.log == []


def test_a_read_is_not_permitted_on_sources_that_contradict_each_other(driver):
    agrees(driver, "tags: {read: order_tags,", "size(tags) > 0")
    driver.shop.change("specs/refund.spec", "read the catalogue.", "read the catalogue when `!('secret' in tags)`.")
    run = driver.run(script=[call("read_page", number=1)])
    assert (run.exit, run.actions[0].decision) == ("conflict", "deny")


def test_a_precondition_that_cannot_be_read_after_an_effect_is_not_taken_as_spent(driver):
    driver.shop.change("specs/refund.spec", "Always:\n- No more goes back than was paid.\n", "")
    run = driver.advance(driver.start(), to="dispatch")
    driver.shop.fault("refund_summary", *["fail before"] * 3)

    run = driver.advance(run.id)

    assert (run.state, driver.shop.log) == ("escalated", ["refund 30"])
    assert [entry["spent"] for entry in driver.entries(run.id, "check")] == [[]]
    assert driver.decide(run, "retry").state == "completed"


@pytest.mark.parametrize(
    ("later", "options"),
    [
        ([PAY], {}),
        (["Tag the order x.", "If `steps[2].exit != 'failure'`, pay the amount back."], {}),
        (["If `size(steps[1].outputs) == 0`, pay the amount back."], {}),
        (["If `has(steps[1].exit) && 'steps[1].exit' != ''`, pay the amount back."], {}),
        ([PAY], {"goal": "`steps[1].result == 'verified'`"}),
    ],
)
def test_a_repeat_that_runs_out_fails_its_step(driver, process, later, options):
    run = process(REPEAT, *later, **options)
    assert driver.shop.log == ["tag seen"] * 2
    assert "`the order is shipped` still does not hold" in run.waiting[0].text


@pytest.mark.parametrize(
    ("later", "options"),
    [
        ("If `steps[1].exit == 'exhausted'`, pay the amount back.", {}),
        ("If `steps[1]['exit'] == 'exhausted'`, pay the amount back.", {}),
        (PAY, {"goal": "`steps[1].?exit.hasValue()`"}),
        (PAY, {"more": "Permissions:\n- May not call `issue_refund` when `steps[1].exit == 'complete'`."}),
    ],
)
def test_a_repeat_that_runs_out_goes_on_where_its_exit_is_read(driver, process, later, options):
    run = process(REPEAT, later, **options)
    assert (run.state, run.steps[0].state, driver.shop.refunds) == ("completed", "exhausted", [30])


def test_a_repeat_that_is_retried_has_its_rounds_again(driver, process):
    run = driver.decide(process(REPEAT, PAY), "retry")
    assert driver.shop.log == ["tag seen"] * 4
    driver.shop.sql("update orders set status = 'shipped'")
    assert (driver.decide(run, "retry").state, driver.shop.log[4:]) == ("completed", ["refund 30"])


def test_a_repeat_whose_failure_is_tolerated_does_not_pass_for_complete(driver, process):
    broken = "Repeat [Tag](tag.spec) until `size(tags) > 0 && tags[5] == 'x'`, at most 2 times."
    process(broken, "If `steps[1].exit == 'complete'`, pay the amount back.", more="Failure:\n- Failed step: continue.")
    assert driver.shop.log == ["tag seen"]


def test_a_repeat_can_end_on_its_own_rounds_result(driver, process):
    run = process("Repeat [Tag](tag.spec) until `steps[1].result == 'verified'`, at most 3 times.", PAY)
    assert (run.state, driver.shop.log) == ("completed", ["tag seen", "refund 30"])
    assert [found for found in driver.deps.project.check(["process"])[1] if found.severity == "error"] == []
