import pytest

from tests.support.audited import add_process, mark_email
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

SPEC = "specs/refund.spec"


@pytest.fixture
def past(driver):
    """Refunds of 30 and 90 that were allowed, 400 that was approved, and 2,000 that was denied."""
    driver.run("A1", 30)
    driver.run("A4", 90)
    driver.decide(driver.run("A2", 400), "approve")
    driver.run("A5", 2000)
    return driver.shop


def changes(result):
    return [(one["args"].get("amount", one["tool"]), one["was"], one["now"]) for one in result.json["differences"]]


def test_an_unchanged_spec_changes_nothing_and_no_tool_is_called(past, remit):
    past.sql("drop table orders")

    found = remit("replay", "refund", "--json").json

    assert (found["runs"], found["proposals"], found["same"], found["differences"]) == (4, 7, 7, [])
    assert "the newest 2 runs" in remit("replay", "refund", "--limit", 2).out


def test_new_caps_show_what_would_be_asked_and_allowed(past, remit):
    past.change(SPEC, "$100.", "$50.")
    assert changes(remit("replay", "refund", "--json")) == [(90, "allow", "escalate")]

    past.change(SPEC, "$50.", "$5,000.")
    assert changes(remit("replay", "refund", "--json")) == [(400, "escalate", "allow"), (2000, "deny", "allow")]
    assert "0 now denied, 2 now allowed, 0 now asked" in remit("replay", "refund").out


def test_a_draft_with_another_approver_is_replayed_on_the_originals_runs(past, remit):
    (past.root / "draft.spec").write_text((past.root / SPEC).read_text().replace("from finance", "from support"))

    (one,) = remit("replay", "draft.spec", "--runs-of", "refund", "--json").json["differences"]

    assert one["approvers"] == [{"role": "support", "count": 1}]
    assert "no runs of `draft`" in remit("replay", "draft").out


def test_a_new_limit_counts_the_calls_that_were_really_made(past, remit):
    past.limit("At most 100 amount in issue_refund per day, across all runs.")

    result = remit("replay", "refund", "--json")

    assert changes(result) == [(90, "allow", "deny"), (400, "escalate", "deny")]
    assert "120 used" in result.json["differences"][1]["because"][0]


def test_a_fact_that_was_never_recorded_is_named_and_not_guessed(past, remit):
    past.change(SPEC, "- May tag", "- May not email anyone when the order is tagged quiet.\n- May tag")

    result = remit("replay", "refund", "--json")

    assert changes(result) == [("send_email", "allow", "unknown")] * 3
    assert "It needs the fact `tags`, which the record of this decision lacks" in remit("replay", "refund").out


def test_a_fact_counts_by_what_was_read_and_not_by_its_name(past, remit):
    past.change("remit.yaml", "facts:\n", "facts:\n  purchase: {read: get_order, with: {order_id: inputs.order_id}}\n")
    past.change(SPEC, "- May tag", "- May not email anyone when `purchase.total > 1000`.\n- May tag")
    assert changes(remit("replay", "refund", "--json")) == [("send_email", "allow", "deny")]

    past.change(
        "remit.yaml",
        "  order: {read: get_order, with: {order_id: inputs.order_id}}",
        "  order: {read: get_order, with: {order_id: \"'A3'\"}}",
    )
    assert "the fact `order`" in remit("replay", "refund", "--json").json["differences"][0]["missing"]


def test_history_is_rebuilt_for_a_rule_that_is_new(driver, remit):
    soon, sent = (call("send_email", order_id="A1", to="a1@example.com", body=body) for body in ("Soon", "Sent"))
    driver.run(script=[soon, call("issue_refund", order_id="A1", amount=30), sent])
    driver.shop.change(
        SPEC, "email the customer,", "email the customer when `history.exists(h, h.tool == 'issue_refund')`,"
    )

    found = remit("replay", "refund", "--json").json

    assert (found["same"], found["now_denied"]) == (2, 1)


def test_a_parents_new_rule_is_replayed_on_its_childrens_calls(driver, remit):
    add_process(driver.shop)
    run = driver.run(spec="settle")
    driver.shop.change("specs/settle.spec", "Must ask finance before they email anyone", "May not refund up to $50")

    result = remit("replay", "settle", "--json")

    assert changes(result) == [(30, "allow", "deny"), ("send_email", "escalate", "allow")]
    assert result.json["differences"][0]["run"] == f"{run.id}~1"


def test_an_erased_proposal_is_unknown(driver, remit):
    mark_email(driver.shop, "body")
    remit("audit", "erase", driver.run().id, "--as", "olga")

    assert [one["missing"] for one in remit("replay", "refund", "--json").json["differences"]] == [
        ["values that were erased"]
    ]


def rechecks(remit, part):
    found = remit("replay", "refund", "--json").json[part]
    return found["checked"], [(one["was"], one["now"], one["because"], one["missing"]) for one in found["differences"]]


def test_an_unchanged_spec_starts_and_completes_the_same_runs(past, remit):
    assert (rechecks(remit, "preconditions"), rechecks(remit, "goals")) == ((4, []), (3, []))


def test_a_new_precondition_shows_the_runs_that_would_not_have_started(past, remit):
    past.change(SPEC, "- The order is on file.", "- The order is on file.\n- Small: `inputs.amount < 1000`")

    assert rechecks(remit, "preconditions") == (
        4,
        [("met", "unmet", ["Small: `inputs.amount < 1000` (does not hold)"], [])],
    )
    assert "would not have started" in remit("replay", "refund").out


def test_a_dropped_precondition_shows_the_runs_that_would_have_started(driver, remit):
    driver.shop.change(SPEC, "- The order is on file.", "- The order is on file.\n- `inputs.amount < 10`")
    driver.run()
    driver.shop.change(SPEC, "\n- `inputs.amount < 10`", "")

    assert rechecks(remit, "preconditions") == (1, [("unmet", "met", [], [])])
    assert rechecks(remit, "goals") == (0, [])


def test_a_new_goal_shows_the_runs_that_would_not_have_been_complete(past, remit):
    past.change(
        SPEC, "- The customer has heard.", "- The customer has heard.\n- `order.total > 0 && inputs.amount > 50`"
    )

    assert rechecks(remit, "goals") == (
        3,
        [("met", "unmet", ["`order.total > 0 && inputs.amount > 50` (does not hold)"], [])],
    )
    assert "would not have been called complete" in remit("replay", "refund").out


@pytest.mark.parametrize(
    ("part", "after", "added", "missing"),
    [
        ("preconditions", "The order is on file.", "The order is tagged quiet.", "the fact `tags`"),
        ("preconditions", "The order is on file.", "`inputs.reason != ''`", "the input `reason`"),
        ("goals", "The customer has heard.", "The order is tagged quiet.", "the fact `tags`"),
        ("goals", "The customer has heard.", "`steps[1].exit == 'complete'`", "its `steps`"),
        ("goals", "The customer has heard.", "Kind (judged by support)", "a judgement of `Kind (judged by support)`"),
    ],
)
def test_a_condition_that_the_record_cannot_settle_is_unknown(driver, remit, part, after, added, missing):
    driver.run()
    driver.shop.change(SPEC, f"- {after}", f"- {after}\n- {added}")

    assert rechecks(remit, part) == (1, [("met", "unknown", [], [missing])])
    assert "which the record of this check lacks" in " ".join(remit("replay", "refund").out.split())


def test_a_run_is_judged_on_the_inputs_that_it_started_with(driver, remit):
    run = driver.start("A1", 30)
    driver.amend(run, amount=60)
    driver.advance(run)
    driver.shop.change(SPEC, "- The order is on file.", "- The order is on file.\n- `inputs.amount < 50`")

    assert [now for _, now, *_ in rechecks(remit, "preconditions")[1]] == ["unmet"]
