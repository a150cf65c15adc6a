"""With nothing declared on a tool, an effect still happens once."""

import os
import signal
import subprocess
import sys
import time

import pytest

from remit.audit import verify_ledger
from remit.errors import NotAllowed
from remit.ledger import operations
from remit.runtime.core import processes
from remit.runtime.handlers import dispatch
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

TOOLS = """
@read
def is_marked(kind: str, order_id: str, since: str = "") -> bool:
    "Whether the order has the mark."
    return bool(sql("select 1 from log where what = ?", f"{kind} {order_id}"))

@read
def next_nonce() -> str:
    "Never the same twice."
    return str(time.monotonic_ns())

@effect(changes=["paid"])  # and so every fact that makes the same read
def pay(order_id: str) -> None:
    "Pays."
    with faulty("pay"):
        sql("insert into log values (?)", f"pay {order_id}")

@effect(changes=["shipped"])
def ship(order_id: str) -> None:
    "Ships."
    sql("insert into log values (?)", f"ship {order_id}")

@effect(changes=["withdrawn"])
def withdraw(order_id: str) -> None:
    "Withdraws the order."
    sql("insert into log values (?)", f"withdraw {order_id}")
"""
FACTS = """facts:
  paid: {read: is_marked, with: {kind: "'pay'", order_id: inputs.order_id}}
  paid_too: {read: is_marked, with: {kind: "'pay'", order_id: inputs.order_id, since: "'ever'"}}
  paid_by_address: {read: is_marked, with: {kind: "'pay'", order_id: order.id}}
  paid_lately: {read: is_marked, with: {kind: "'pay'", order_id: inputs.order_id, since: string(now)}}
  paid_each: {read: is_marked, for_each: "id in [inputs.order_id]", with: {kind: "'pay'", order_id: id}}
  nonce: {read: next_nonce}
  paid_by_nonce: {read: is_marked, with: {kind: "'pay'", order_id: inputs.order_id, since: nonce}}
  shipped: {read: is_marked, with: {kind: "'ship'", order_id: inputs.order_id}}
  withdrawn: {read: is_marked, with: {kind: "'withdraw'", order_id: inputs.order_id}}
"""
STEPS = "steps:\n" + "".join(
    f"  {tool.capitalize()}: {{call: {tool}, with: {{order_id: inputs.order_id}}}}\n"
    for tool in ("pay", "ship", "withdraw")
)
SPEC = """## Where We Are

- It may go ahead: `{before}`

Inputs:
- order_id: text

## Where We Need to Be

- It is done: `{goal}`

## How We Get There

1. {step}.

Permissions:
- May call `{tool}`{when}, without approval.
"""
ASKS = "Permissions:\n- Must ask finance before they email anyone.\n"
EMAIL = call("send_email", order_id="A1", to="a1@example.com", body="Refunded.")
REFUND = call("issue_refund", order_id="A1", amount=30)
TAG = call("add_tag", order_id="A1", tag="vip")


def add_spec(shop, name, tool="pay", goal="paid", before="order != null", when="", step=None):
    if "def is_marked" not in (shop.root / "tools.py").read_text():
        shop.add("tools.py", TOOLS)
        shop.change("remit.yaml", "facts:\n", FACTS)
        shop.change("remit.yaml", "steps:\n", STEPS)
    text = SPEC.format(tool=tool, goal=goal, before=before, when=when, step=step or tool.capitalize())
    shop.add(f"specs/{name}.spec", text)


def at_the_gate(driver, spec, order):
    return driver.advance(driver.start(spec=spec, inputs={"order_id": order}), to="gate").id


@pytest.mark.parametrize(
    "guard",
    [
        {"before": "!paid"},
        {"before": "!paid_by_address"},
        {"before": "!paid_lately"},
        {"before": "!paid_each[0]"},
        {"when": " when `!paid`"},
        {"step": "If `!paid`, pay"},
    ],
    ids=lambda guard: next(iter(guard.values())).strip(),
)
def test_two_runs_never_act_on_one_reading_and_another_item_does_not_wait(driver, guard):
    add_spec(driver.shop, "pay", **guard)
    first, second, other = (at_the_gate(driver, "pay", order) for order in ("A1", "A1", "A2"))

    assert [driver.step(run).do for run in (first, second, other)] == ["dispatch", "gate", "dispatch"]

    states = [driver.advance(run).state for run in (first, second, other)]
    assert (states, driver.shop.log, driver.leases) == (["completed", "failed", "completed"], ["pay A1", "pay A2"], [])


def test_two_specs_that_guard_one_call_with_different_facts_pay_once(driver):
    add_spec(driver.shop, "one", before="!paid")
    add_spec(driver.shop, "two", before="!paid_too", goal="paid_too")
    first, second = at_the_gate(driver, "one", "A1"), at_the_gate(driver, "two", "A1")

    assert [driver.step(run).do for run in (first, second)] == ["dispatch", "gate"]
    assert ([driver.advance(run).exit for run in (first, second)], driver.shop.log) == (
        ["complete", "conflict"],
        ["pay A1"],
    )


def test_two_runs_that_each_change_what_the_other_read_do_not_both_act(driver):
    add_spec(driver.shop, "ship", "ship", "shipped", before="!withdrawn")
    add_spec(driver.shop, "withdraw", "withdraw", "withdrawn", before="!shipped")
    first, second = at_the_gate(driver, "ship", "A1"), at_the_gate(driver, "withdraw", "A1")

    assert [driver.step(run).do for run in (first, second)] == ["dispatch", "gate"]
    assert ([driver.advance(run).exit for run in (first, second)], driver.shop.log) == (
        ["complete", "conflict"],
        ["ship A1"],
    )


def test_runs_share_a_fact_that_they_only_read_or_only_change(driver):
    add_spec(driver.shop, "pay", before="size(orders) > 0")
    runs = [at_the_gate(driver, "pay", "A1") for _ in range(2)]

    assert [driver.step(run).do for run in runs] == ["dispatch", "dispatch"]


def test_a_step_takes_its_arguments_from_the_reading_under_the_lease(driver):
    driver.shop.change("remit.yaml", "amount: inputs.amount}", 'amount: "(order.total - refunds.total) / 4"}')
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    runs = [driver.advance(driver.start(), to="gate").id for _ in range(2)]

    for run in runs:
        driver.advance(run)

    (total,) = driver.shop.sql("select total from orders where id = 'A1'")[0]
    assert driver.shop.refunds == [total / 4, total * 3 / 16]
    assert verify_ledger(driver.deps.ledger).findings == []


def test_an_argument_that_differs_at_every_reading_can_still_be_approved(driver):
    add_spec(driver.shop, "pay")
    driver.shop.change("remit.yaml", "body: \"'Refunded.'\"", "body: nonce")
    driver.shop.change("specs/refund.spec", "Permissions:\n", ASKS)

    assert driver.decide(driver.run(), "approve").state == "completed"


def test_an_unknown_outcome_keeps_the_fact_from_other_runs(driver):
    add_spec(driver.shop, "pay", before="!paid")
    driver.shop.fault("pay", "fail before")
    first = driver.advance(at_the_gate(driver, "pay", "A1"))

    second = driver.advance(at_the_gate(driver, "pay", "A1"))

    assert (second.exit, driver.shop.log) == ("conflict", [])
    assert second.handoff.reason.startswith(f"`is_marked` was still held by run {first.id}")


def test_a_fact_that_no_lease_can_name_denies_the_call_and_says_what_to_declare(driver):
    add_spec(driver.shop, "pay", before="!paid_by_nonce")

    run = driver.advance(at_the_gate(driver, "pay", "A1"))

    assert (driver.shop.log, driver.leases) == ([], [])
    assert "give `pay` a `resource`" in run.handoff.reason


@pytest.mark.parametrize(("verb", "emails"), [("approve", 2), ("reject", 1)])
def test_an_irreversible_call_that_the_run_has_made_goes_to_a_person(driver, verb, emails):
    reordered = call("send_email", body="Refunded.", to="a1@example.com", order_id="A1")
    run = driver.run(script=[REFUND, EMAIL, reordered])

    (asked,) = run.waiting
    assert (asked.kind, asked.args, len(driver.shop.log)) == ("approval", EMAIL.args, 2)
    assert f"as operation {run.actions[1].operation}. That effect stands" in asked.text
    with pytest.raises(NotAllowed, match="started the run"):
        driver.decide(run, "approve", by="sam")

    driver.decide(run, verb)

    assert driver.shop.log.count("email a1@example.com") == emails
    assert verify_ledger(driver.deps.ledger).findings == []


def test_a_repeat_that_needs_approval_anyway_is_shown_to_its_approver(driver):
    driver.shop.change("specs/refund.spec", "Permissions:\n", ASKS)
    run = driver.decide(driver.run(script=[EMAIL, EMAIL]), "approve")

    assert (run.waiting[0].role, "That effect stands" in run.waiting[0].text) == ("finance", True)
    with pytest.raises(NotAllowed, match="it needs finance"):
        driver.decide(run, "approve", by="sue")


def test_an_edit_into_a_call_that_stands_is_asked_about_again(driver):
    driver.shop.change("specs/refund.spec", "Permissions:\n", ASKS)
    run = driver.decide(driver.run(script=[EMAIL, call("send_email", **EMAIL.args | {"body": "More"})]), "approve")

    run = driver.decide(run, "approve", edits={"body": "Refunded."})

    assert ("That effect stands" in run.waiting[0].text, len(driver.shop.log)) == (True, 1)


def test_a_different_call_and_one_that_did_nothing_are_no_repeats(driver):
    driver.shop.respond("Tool failure: continue.")
    driver.shop.fault("send_email", "refuse")

    run = driver.run(script=[REFUND, EMAIL, EMAIL, call("send_email", **EMAIL.args | {"body": "More"})])

    assert (run.state, len(driver.shop.log)) == ("completed", 3)


def overtaken(driver):
    """The first attempt hangs, its resend commits, and the run fails verification and wants to undo it."""
    driver.shop.respond("Verification failure: undo.")
    driver.shop.fault("add_tag", "hang before")
    return driver.advance(driver.start(script=[TAG]), to="undo").id


def test_an_undo_waits_for_an_attempt_that_is_still_running(driver):
    run = overtaken(driver)
    assert [driver.step(run).do for _ in range(3)] == ["undo"] * 3

    driver.release(run)

    assert len(driver.advance(run).handoff.undone) == 1
    assert (driver.shop.log, driver.incidents) == (["hanging", "tag vip", "tag vip", "untag vip"], [])


def test_an_undo_that_has_waited_too_long_asks_a_person(driver, monkeypatch):
    monkeypatch.setattr(dispatch, "SILENCE", 10_000)

    run = driver.advance(overtaken(driver))

    assert f"attempt 1 at add_tag, in process {os.getpid()}" in run.waiting[0].text
    assert "untag vip" not in driver.shop.log


def test_a_receipt_after_the_undo_makes_the_effect_stand_again(driver):
    run = overtaken(driver)
    driver.lose_worker()
    assert len(driver.advance(run).handoff.undone) == 1

    driver.release(run)

    shown = driver.show(run)
    assert (driver.shop.log[-2:], driver.incidents) == (["untag vip", "tag vip"], ["failed undo"])
    assert (shown.actions[0].outcome, len(shown.handoff.standing), shown.handoff.undone) == ("committed", 1, ())
    assert verify_ledger(driver.deps.ledger).findings == []


def test_a_receipt_during_the_undo_is_not_wiped_out_by_the_undos_own(driver):
    driver.shop.fault("remove_tag", "fail after")
    run = overtaken(driver)
    driver.lose_worker()
    driver.advance(run, to="reconcile")

    driver.release(run)

    assert (len(driver.advance(run).handoff.standing), driver.incidents) == (1, ["failed undo"])
    assert verify_ledger(driver.deps.ledger).findings == []


def test_did_not_happen_is_refused_while_the_worker_says_that_the_call_runs(driver, monkeypatch):
    monkeypatch.setattr(dispatch, "HEARTBEAT", 0.02)
    driver.shop.fault("send_email", "hang before")
    run = driver.run()
    driver.skip(3600)
    while driver.read(operations.get, run.actions[1].operation).running[0].until < time.time():
        time.sleep(0.01)

    with pytest.raises(NotAllowed, match=r"attempt 1 at send_email, in process .* is still running"):
        driver.decide(run, "did-not-happen")

    driver.release(run.id)
    assert (driver.advance(run.id).state, driver.shop.log.count("email a1@example.com")) == ("completed", 1)


def test_a_paused_workers_call_is_running_and_a_dead_workers_is_not(driver, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as worker:
        try:
            name = processes.this_process().replace(str(os.getpid()), str(worker.pid), 1)
            monkeypatch.setattr(dispatch, "this_process", lambda: name)
            driver.shop.fault("send_email", "hang before")
            operation = driver.read(operations.get, driver.run().actions[1].operation)
            worker.send_signal(signal.SIGSTOP)
            os.waitpid(worker.pid, os.WUNTRACED)
            assert processes.still_running(operation, time.time() + 3600)
        finally:
            worker.kill()

    assert processes.still_running(operation, time.time()) is None


@pytest.mark.parametrize("declaration", ['(changes=["paid", "shipped"])', ""])
def test_a_fact_that_only_another_spec_reads_is_leased_from_it(driver, declaration):
    add_spec(driver.shop, "one", before="!paid")
    add_spec(driver.shop, "other", tool="ship", goal="shipped", before="!shipped")
    driver.shop.change("tools.py", '(changes=["paid"])', declaration)
    first, second, unrelated = (
        at_the_gate(driver, "one", "A1"),
        *(at_the_gate(driver, "other", o) for o in ("A1", "A2")),
    )

    assert [driver.step(run).do for run in (first, second, unrelated)] == ["dispatch", "gate", "dispatch"]


def test_a_lease_is_kept_until_the_preconditions_have_been_read_again(driver):
    add_spec(driver.shop, "one", before="!paid")
    first, second = at_the_gate(driver, "one", "A1"), at_the_gate(driver, "one", "A1")

    driver.advance(first, to="check")
    assert driver.step(second).do == "gate"
    driver.step(first)
    assert driver.leases == []
