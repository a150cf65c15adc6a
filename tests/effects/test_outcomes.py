"""What each kind of tool's failures come to. The shop's log is what really happened."""

import pytest

from remit.gate import decision
from remit.ledger import LedgerUnavailable, operations
from remit.runtime.handlers import dispatch
from tests.support.shop_project import call

REFUND, EMAIL = "refund 30", "email a1@example.com"
TAG = [call("add_tag", order_id="A1", tag="vip")]


def asked(run):
    return [(request.kind, request.tool) for request in run.waiting]


def attempts(driver, run):
    return driver.operations(run.id)[0].attempts


@pytest.mark.parametrize(("fault", "sends"), [("fail before", 2), ("fail after", 1), ("hang after", 1)])
def test_a_lookup_settles_a_failed_call_without_a_person(driver, fault, sends):
    driver.shop.fault("issue_refund", fault)

    run = driver.run()

    assert (run.state, driver.shop.refunds, attempts(driver, run), driver.leases) == ("completed", [30], sends, [])


def test_a_resend_after_an_absence_is_gated_on_new_facts(driver):
    driver.shop.fault("issue_refund", "fail before")
    run = driver.advance(driver.start(), to="reconcile")
    driver.shop.sql("update orders set status = 'shipped'")

    run = driver.advance(run.id)

    assert (run.exit, driver.shop.log, driver.leases) == ("conflict", [], [])


def test_an_absence_counts_only_after_settle(driver):
    driver.shop.change("tools.py", "settle=0.2", "settle=600")
    driver.shop.fault("issue_refund", "fail before")
    run = driver.advance(driver.start(), to="reconcile")
    driver.skip(500)
    assert driver.step(run.id).do == "reconcile"

    operation = run.actions[0].operation
    driver.shop.sql("insert into refunds (order_id, amount, operation_id) values ('A1', 30, ?)", operation)

    assert (driver.advance(run.id).state, driver.shop.refunds, attempts(driver, run)) == ("completed", [30], 1)


def test_without_settle_an_absence_proves_nothing(driver):
    driver.shop.change("tools.py", "    settle=0.2,\n", "")
    driver.shop.fault("issue_refund", "fail before")

    run = driver.run()

    assert (asked(run), attempts(driver, run), driver.leases) == (
        [("unknown-outcome", "issue_refund")],
        1,
        ["order:A1", "refund_summary"],
    )


def test_a_lookup_that_fails_is_no_absence_and_is_tried_while_a_person_is_asked(driver):
    driver.shop.fault("issue_refund", "fail after")
    driver.shop.fault("find_refund", *["fail before"] * 40)
    run = driver.run()
    assert (asked(run), attempts(driver, run)) == ([("unknown-outcome", "issue_refund")], 1)

    driver.shop.sql("delete from faults")

    assert (driver.advance(run.id).state, driver.shop.refunds, driver.inbox) == ("completed", [30], [])


def test_three_absences_are_a_tool_failure(driver):
    driver.shop.fault("issue_refund", *["fail before"] * 3)

    run = driver.run()

    assert (run.handoff.cause, run.actions[0].outcome, driver.shop.log) == ("tool failure", "refused", [])
    assert driver.leases == []


@pytest.mark.parametrize("tool", ["issue_refund", "send_email"])
def test_a_call_that_commits_after_its_timeout_is_one_write_and_its_receipt_closes_the_question(driver, tool):
    driver.shop.fault(tool, "hang before")
    run = driver.run()
    assert (asked(run), run.actions[-1].outcome) == ([("unknown-outcome", tool)], "unknown")
    assert "may still be running" in run.waiting[0].text

    driver.release(run.id)

    assert driver.inbox == []
    assert driver.advance(run.id).state == "completed"
    assert [what for what in driver.shop.log if what != "hanging"] == [REFUND, EMAIL]


@pytest.mark.parametrize("fault", ["fail before", "fail after", "hang before", "hang after"])
def test_an_idempotent_call_is_resent_as_the_same_operation(driver, fault):
    driver.shop.fault("add_tag", fault)

    run = driver.run(script=TAG)

    assert [(each.attempts, each.outcome) for each in driver.operations(run.id)] == [(2, "committed")]
    assert driver.shop.sql("select tag from tags") == [("vip",)]


@pytest.mark.parametrize("faults", [["fail before"] * 3, ["fail after", "refuse", "refuse"]])
def test_an_idempotent_call_stays_unknown_if_no_resend_commits(driver, faults):
    driver.shop.fault("add_tag", *faults)

    run = driver.run(script=TAG)

    assert (asked(run), attempts(driver, run)) == ([("unknown-outcome", "add_tag")], 3)


@pytest.mark.parametrize(("fresh", "delay"), [("", 3600), (", fresh: 20s", 25)])
def test_a_resend_on_an_old_allow_is_gated_again(driver, fresh, delay):
    order = "order: {read: get_order, with: {order_id: inputs.order_id}"
    driver.shop.change("remit.yaml", order, order + fresh)
    driver.shop.fault("add_tag", "fail before")
    run = driver.advance(driver.start(script=TAG), to="reconcile")
    driver.shop.sql("update orders set status = 'shipped'")
    driver.skip(delay)

    run = driver.advance(run.id)

    assert (asked(run), driver.shop.log) == ([("unknown-outcome", "add_tag")], [])


@pytest.mark.parametrize(("fault", "verb"), [("fail before", "did-not-happen"), ("fail after", "happened")])
def test_a_person_settles_what_can_be_neither_resent_nor_looked_up(driver, fault, verb):
    driver.shop.fault("send_email", fault)
    run = driver.run()
    assert (run.state, asked(run)) == ("escalated", [("unknown-outcome", "send_email")])

    run = driver.decide(run, verb)

    assert (run.state, driver.shop.log) == ("completed", [REFUND, EMAIL])


def test_a_mistaken_happened_does_not_complete_the_run(driver):
    driver.shop.fault("send_email", "fail before")

    run = driver.decide(driver.run(), "happened")

    assert (run.state, run.verification) == ("escalated", "rejected")


def test_a_mistaken_did_not_happen_is_reported_as_a_duplicate(driver):
    driver.shop.fault("send_email", "hang before")
    run = driver.run()
    driver.lose_worker()
    run = driver.decide(run, "did-not-happen")

    driver.release(run.id)

    assert (driver.shop.log.count(EMAIL), driver.incidents) == (2, ["duplicate"])


@pytest.mark.parametrize("to", ["gate", "dispatch"])
def test_a_receipt_that_beats_the_resend_prevents_it(driver, to):
    driver.shop.fault("issue_refund", "hang before")
    run = driver.run()
    driver.lose_worker()
    run = driver.decide(run, "did-not-happen", to=to)

    driver.release(run.id)

    assert (driver.advance(run.id).state, driver.shop.refunds) == ("completed", [30])
    assert (driver.leases, driver.incidents) == ([], [])


@pytest.mark.parametrize(("verb", "outcome"), [("happened", "committed"), ("did-not-happen", None)])
def test_an_outcome_is_resolved_after_its_run_has_ended(driver, verb, outcome):
    driver.shop.change("tools.py", "    lookup=find_refund,\n", "")
    driver.shop.change("tools.py", "    settle=0.2,\n", "")
    driver.shop.respond("Unknown outcome: fail.")
    driver.shop.fault("issue_refund", "fail after" if outcome else "fail before")
    run = driver.run()
    assert (run.state, len(run.handoff.unknown), driver.leases) == ("failed", 1, ["order:A1", "refund_summary"])

    run = driver.decide(run, verb)

    assert (run.actions[0].outcome, driver.leases, driver.inbox) == (outcome, [], [])
    assert driver.operations(run.id)[0].charged == bool(outcome)


def test_a_question_that_nobody_answers_ends_the_run_and_stays_open(driver):
    driver.shop.fault("send_email", "fail after")
    run = driver.run()
    driver.skip(365 * 86400)

    run = driver.advance(run.id)

    assert (run.exit, asked(run)) == ("timeout", [("unknown-outcome", "send_email")])
    assert driver.incidents == ["unattended handoff"]


def test_a_retried_step_does_not_repeat_a_call_that_its_last_run_may_have_made(driver):
    shop = driver.shop
    sections = "Inputs:\n- order_id: text\n\n## Where We Need to Be\n\n- The customer has heard.\n\n## How We Get There"
    head = f"## Where We Are\n\n- The order is on file.\n\n{sections}\n\n"
    child = "1. Write to the customer.\n\nPermissions:\n- May email the customer, without approval.\n"
    shop.add("specs/notify.spec", f"# Notify\n\n{head}{child}\nFailure:\n- Unknown outcome: fail.\n")
    step = "1. Run [Notify](notify.spec) with order_id = `inputs.order_id`.\n"
    shop.add("specs/outer.spec", f"# Outer\n\n{head}{step}\nFailure:\n- Failed step: retry once.\n")
    shop.fault("send_email", "fail after")

    run = driver.run(spec="outer", inputs={"order_id": "A1"})

    assert "nobody knows yet whether" in run.waiting[-1].text
    assert shop.log == [EMAIL]


def test_an_allow_lapses_if_the_worker_stalls_after_reading_the_facts(driver, monkeypatch):
    run = driver.advance(driver.start(), to="gate")
    transaction = driver.deps.ledger.writing
    transactions = []

    def stalling():
        transactions.append(None)
        if len(transactions) == 2:  # the first takes the lease
            driver.skip(600)
            driver.shop.sql("update orders set status = 'shipped'")
        return transaction()

    monkeypatch.setattr(driver.deps.ledger, "writing", stalling)

    assert (driver.advance(run.id).exit, driver.shop.log) == ("conflict", [])
    assert len(driver.entries(run.id, "lapsed")) == 1


def test_a_ledger_outage_does_not_turn_a_known_outcome_into_an_unknown_one(driver, monkeypatch):
    def down(*_):
        raise LedgerUnavailable("down")

    run = driver.advance(
        driver.start(script=[call("send_email", order_id="A1", to="a1@example.com", body="")]), to="dispatch"
    )
    with monkeypatch.context() as outage:
        outage.setattr(dispatch, "transaction", down)
        assert driver.step(run.id).do == "record"
        with pytest.raises(LedgerUnavailable):
            driver.step(run.id)

    driver.step(run.id)

    assert driver.read(operations.get, run.actions[0].operation).result["recipient"] == "a1@example.com"
    assert (driver.shop.log, driver.inbox) == ([EMAIL], [])


def test_a_worker_whose_tool_differs_from_the_contract_escalates_before_it_sends(driver):
    run = driver.start()
    driver.shop.change("tools.py", "undo=void_refund", "undo=None")
    driver.reopen()

    run = driver.advance(run)

    assert (run.waiting[0].text[:12], driver.shop.log, driver.leases) == ("Tool changed", [], [])
    driver.shop.change("tools.py", "undo=None", "undo=(void_refund)")
    driver.reopen()
    assert driver.decide(run, "retry").state == "completed"


@pytest.mark.parametrize(
    ("new", "state"),
    [('reason: str | None = "goodwill"', "completed"), ('twice: bool, reason: str = "goodwill"', "escalated")],
)
def test_a_tool_whose_schema_has_changed_is_sent_a_call_only_if_that_still_means_the_same(driver, new, state):
    run = driver.start()
    driver.shop.change("tools.py", 'reason: str = "goodwill"', new)
    driver.reopen()
    assert driver.advance(run).state == state


def test_a_call_that_waited_through_an_upgrade_is_sent_as_the_mended_gate_allowed_it(driver, monkeypatch):
    run = driver.run("A2", 400)
    assert run.waiting[0].args["reason"] == "goodwill"
    monkeypatch.setattr(decision, "normalise", lambda tool, args: args)
    monkeypatch.setattr(driver.deps.tools, "convert", lambda tool, args: args)

    run = driver.decide(run, "approve")

    allowed = [entry["gate"]["args"] for entry in driver.entries(run.id, "decision")][1]
    assert driver.operations(run.id)[0].args == allowed == {"order_id": "A2", "amount": 400}
