"""A retry goes on from what stands."""

import pytest

from remit.errors import NotAllowed
from remit.ledger import record
from remit.model.decisions import Done
from remit.runtime.commands import handoffs
from tests.support.driver import person
from tests.support.shop_project import call

EACH = "For each who in `due`, run [One](one.spec) with account = `who`."
ALL_DONE = "`steps[1].all(one, one.exit == 'complete')`"
FAILS = ["Any other failure: fail.", "Tool failure: fail.", "Approval refused: fail."]


def run(driver, **options):
    return driver.run(spec="top", inputs={}, **options)


@pytest.mark.parametrize("failure", [["Failed step: fail."], ["Failed step: continue.", "Verification failure: fail."]])
def test_thirty_payments_with_three_failures_end_as_thirty_payments(failure, bank, driver):
    accounts = [f"a{number}" for number in range(30)]
    bank.set("due", *accounts)
    bank.set("refused", "pay a3 100", "pay a17 100", "pay a29 100")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH, goal=ALL_DONE, Failure=failure)
    failed = run(driver)
    assert (failed.state, len(bank.log)) == ("failed", 27)
    before = driver.read(record.entries, failed.id)
    bank.set("refused")

    done = driver.retry(failed.id)

    assert (done.id, done.retry_of, done.verification) == (f"{failed.id}@2", failed.id, "verified")
    assert sorted(bank.log) == sorted(f"pay {account} 100" for account in accounts)
    assert (done.steps[0].children, len(done.handoff.standing)) == ({"completed": 30}, 30)
    after = driver.show(failed.id)
    assert (after.retried_as, after.custody.status, after.steps) == (done.id, "retried", failed.steps)
    assert driver.read(record.entries, failed.id) == before


@pytest.mark.parametrize("steps", [("Pay.", "Tell."), ("Pay and tell.",)])
@pytest.mark.parametrize("as_child", [False, True])
def test_it_goes_on_at_the_call_that_failed(steps, as_child, bank, driver):
    bank.set("refused", "tell Dec")
    unpaid = ["Nothing is paid: `!('pay A 100' in log)`"]
    bank.spec("one" if as_child else "top", *steps, given=unpaid, Failure=FAILS)
    if as_child:
        bank.spec("top", "Run [One](one.spec).", Failure=FAILS)
    failed = driver.retry(run(driver).id)
    assert (failed.state, bank.log) == ("failed", ["pay A 100"])
    bank.set("refused")

    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["pay A 100", "tell Dec"])


def test_what_was_undone_is_made_again_and_signed_off_again(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("one", "Grant.")
    steps = ("Run [One](one.spec).", "Ask desk to check the access.", "Pay.", "Tell.")
    bank.spec("top", *steps, Failure=["Tool failure: undo."])
    failed = driver.decide(run(driver), "answer", "lea")
    bank.set("refused")

    done = driver.decide(driver.retry(failed.id), "answer", "lea")

    assert (done.exit, bank.log) == ("complete", ["grant A", "pay A 100", "revoke A", "grant A", "tell Dec"])


def test_an_undo_reaches_the_earlier_tries(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("top", "Grant.", "Tell.", "Ask desk to sign off.", Failure=FAILS)
    failed = run(driver)
    bank.set("refused")
    waiting = driver.retry(failed.id)

    driver.cancel(waiting.id, undo=True)

    assert (len(driver.advance(waiting.id).handoff.undone), bank.log) == (1, ["grant A", "tell Dec", "revoke A"])


@pytest.mark.parametrize(
    "lists",
    [
        {"Limits": ["At most 150 amount in pay."]},
        {"rules": ["May not call `pay` when `history.exists(one, one.tool == 'pay')`."]},
    ],
)
def test_limits_and_history_carry_over(lists, bank, driver):
    bank.spec("top", "Pay.", "Pay.", Failure=["Denied action: fail.", "Forbidden action: fail."], **lists)
    assert (driver.retry(run(driver).id).state, bank.log) == ("failed", ["pay A 100"])


def test_an_agent_is_given_the_answer_to_a_call_that_stands(bank, driver):
    bank.set("refused", "tell b")
    bank.spec("top", "Say hello.", "Ask desk to sign off.", "Pay.", Failure=FAILS)
    script = [call("grant", account="A"), Done(), call("tell", text="a"), call("tell", text="b"), Done()]
    failed = driver.decide(run(driver, script=script), "answer", "lea")
    bank.set("refused")

    done = driver.retry(failed.id)

    assert (done.exit, bank.log) == ("complete", ["grant A", "tell a", "tell b"])
    assert [entry["of_run"] for entry in driver.entries(done.id, "kept")] == [failed.id]


def test_it_waits_for_an_unknown_outcome_and_then_takes_it_as_made(bank, driver):
    bank.set("lost", "pay A 100")
    bank.spec("top", "Pay and tell.", Failure=["Unknown outcome: fail."])
    failed = run(driver)
    with pytest.raises(NotAllowed, match="nobody knows yet"):
        driver.retry(failed.id)
    driver.decide(failed, "happened")

    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["pay A 100", "tell Dec"])


def test_a_child_keeps_the_input_that_it_acted_on_and_takes_the_rest_afresh(bank, driver):
    bank.set("due", "typo")
    bank.set("refused", "tell typo")
    bank.spec("one", "Pay.", "Tell.", Failure=FAILS)
    bank.spec("top", "Run [One](one.spec) with amount = `100 - size(log)`, memo = `due[0]`.")
    waiting = run(driver)
    bank.set("due", "mended")

    assert (driver.decide(waiting, "retry").exit, bank.log) == ("complete", ["pay A 100", "tell mended"])


def test_an_item_that_may_be_an_earlier_one_under_another_name_is_asked_about(bank, driver):
    bank.set("due", "A", "B")
    bank.set("refused", "pay B 100")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH)
    waiting = run(driver)
    bank.set("due", "a")

    asked = driver.decide(waiting, "retry")
    assert (asked.waiting[0].text.startswith("Approve pay again?"), bank.log) == (True, ["pay A 100"])
    assert driver.decide(driver.decide(asked, "reject"), "retry").waiting[0].tool == "pay"


@pytest.mark.parametrize(("guard", "told"), [("size(log) == 0", ["tell Dec"]), ("size(barred) == 0", [])])
def test_a_half_done_step_goes_on_only_if_it_ended_its_own_if(guard, told, bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("one", "Pay.", "Tell.", Failure=FAILS)
    bank.spec("top", f"If `{guard}`, run [One](one.spec).", "Grant.")
    waiting = run(driver)
    bank.set("refused")
    bank.set("barred", "A")

    assert (driver.decide(waiting, "retry").exit is None) == (not told)
    assert bank.log == ["pay A 100", *told, *["grant A"] * len(told)]


def test_a_tolerated_failure_that_a_later_step_went_by_is_not_tried_again(bank, driver):
    bank.set("refused", "pay A 100")
    bank.spec("one", "Pay.")
    steps = ("Run [One](one.spec).", "If `steps[1].exit != 'complete'`, grant.")
    bank.spec("top", *steps, goal="`size(due) > 0`", Failure=["Failed step: continue.", "Verification failure: fail."])
    failed = run(driver)
    bank.set("refused")
    bank.set("due", "x")

    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["grant A"])


def test_a_failure_that_only_the_old_version_passed_over_is_tried_again(bank, driver):
    bank.set("refused", "grant A", "pay A 100")
    bank.spec("one", "Grant.")
    bank.spec("top", "Run [One](one.spec).", "Pay.", Failure=["Failed step: continue."])
    failed = run(driver)
    bank.spec("top", "Run [One](one.spec).", "Pay.")
    bank.set("refused")
    driver.reopen()

    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["grant A", "pay A 100"])


class TestTheVersionInForce:
    @pytest.fixture
    def failed(self, bank, driver):
        bank.spec("top", "Grant.", "Pay.", rules=["May not call `pay`."], Failure=["Forbidden action: fail."])
        return run(driver)

    def test_is_the_one_that_goes_on(self, failed, bank, driver):
        bank.spec("top", "Grant.", "Pay.", "Tell.")
        driver.reopen()
        assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["grant A", "pay A 100", "tell Dec"])

    def test_counts_the_earlier_calls_towards_a_limit_that_it_adds(self, failed, bank, driver):
        bank.spec("top", "Grant.", "Pay.", "Grant.", Limits=["At most 1 call of grant."])
        driver.reopen()
        assert (driver.retry(failed.id).exit, bank.log) == (None, ["grant A", "pay A 100"])

    def test_has_a_sign_off_that_it_adds_asked_for(self, bank, driver):
        bank.set("refused", "grant A")
        bank.spec("top", "Grant.", "Pay.", Failure=FAILS)
        failed = run(driver)
        bank.spec("top", "Grant.", "Ask desk to sign off.", "Pay.")
        bank.set("refused")
        driver.reopen()
        assert (driver.retry(failed.id).waiting[0].role, bank.log) == ("desk", ["grant A"])

    def test_does_not_close_twice_for_having_more_steps(self, bank, driver):
        bank.spec("top", "Grant.", goal="The payer is told done.", Failure=FAILS)
        closed = driver.advance(driver.start(spec="top", inputs={}), to="verify")
        driver.advance(closed.id, to="verify")
        bank.set("log", "grant A")  # as if the message had been lost
        driver.advance(closed.id)
        bank.spec("top", "Grant.", "Pay.", goal="The payer is told done.", Failure=FAILS)
        driver.reopen()
        assert (driver.retry(closed.id).state, bank.log) == ("failed", ["grant A", "pay A 100"])

    def test_must_have_the_same_kind_of_executor(self, failed, bank, driver):
        bank.spec("top", "Grant.", "Pay.", front="executor: human")
        driver.reopen()
        with pytest.raises(NotAllowed, match="another kind of executor"):
            driver.retry(failed.id)

    def test_must_have_the_steps_that_were_taken(self, failed, bank, driver):
        bank.spec("top", "Tell.", "Grant.", "Pay.")
        driver.reopen()
        with pytest.raises(NotAllowed, match="step 1 of `top` has changed"):
            driver.retry(failed.id)


class TestWho:
    @pytest.fixture
    def failed(self, bank, driver):
        front, rules = "owner: finance\nstarted_by: clerks", ["Must ask finance before they call `pay`."]
        bank.spec("top", "Pay.", front=front, rules=rules, Failure=FAILS)
        return driver.decide(run(driver), "reject")

    def test_may_not_start_it_may_not_retry_it(self, failed, driver):
        with pytest.raises(NotAllowed, match="lea may not retry"):
            driver.retry(failed.id, "lea")

    def test_retries_it_does_not_approve_it(self, failed, driver):
        waiting = driver.retry(failed.id, "ana")
        with pytest.raises(NotAllowed, match="can't approve"):
            driver.decide(waiting, "approve", "ana")
        assert (waiting.principal, driver.decide(waiting, "approve", "bo").exit) == ("sam", "complete")

    def test_retries_it_twice_gets_one_run(self, failed, driver):
        first = driver.retry(failed.id)
        assert driver.retry(failed.id, "ana").id == first.id
        driver.decide(first, "reject")
        with pytest.raises(NotAllowed, match="which failed too"):
            driver.retry(failed.id)


@pytest.mark.parametrize("failure", [["Verification failure: fail."], []])
@pytest.mark.parametrize("sign_off", ["If `size(log) > 1`, ask finance to sign off.", "Run [Large](large.spec)."])
def test_a_sign_off_that_was_skipped_on_part_of_the_work_is_asked_for_the_whole(failure, sign_off, bank, driver):
    bank.set("due", "A", "B")
    bank.set("refused", "pay B 100")
    bank.spec("one", "Pay.")
    skips = {"given": ["It is large: `size(log) > 1`"], "Failure": ["Unmet precondition: skip."]}
    bank.spec("large", "Ask finance to sign off.", **skips)
    bank.spec("top", EACH, sign_off, goal=ALL_DONE, Failure=["Failed step: continue.", *failure])
    stopped = run(driver)
    bank.set("refused")

    asked = driver.retry(stopped.id) if failure else driver.decide(stopped, "retry")

    assert (asked.waiting[0].role, driver.decide(asked, "answer").exit, len(bank.log)) == ("finance", "complete", 2)


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Ask desk to check the spelling.", "Ask desk to authorise the payment."),
        ("Run [One](one.spec).", "Run [One](one.spec) with account = `'B'`."),
    ],
)
def test_a_finished_step_does_not_stand_for_one_that_says_something_else(was, now, bank, driver):
    bank.set("refused", "pay A 100")
    bank.spec("one", "Grant.")
    bank.spec("top", was, "Pay.", Failure=FAILS)
    started = run(driver)
    failed = driver.decide(started, "answer", "lea") if started.waiting else started
    bank.spec("top", now, "Pay.", Failure=FAILS)
    driver.reopen()
    with pytest.raises(NotAllowed, match="step 1 of `top` has changed"):
        driver.retry(failed.id)


def test_it_can_correct_an_input_as_an_amend_does(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("top", "Grant.", "Pay and tell.", Failure=FAILS)

    asked = driver.retry(run(driver).id, memo="December")

    assert ("pay(" in asked.waiting[0].text, "grant(" in asked.waiting[0].text) == (True, False)
    assert (driver.decide(asked, "keep").exit, bank.log) == ("complete", ["grant A", "pay A 100", "tell December"])
    with pytest.raises(NotAllowed, match="with other inputs"):
        driver.retry(asked.retry_of, memo="other")


def test_a_passed_over_step_whose_effect_was_undone_is_done_again(bank, driver):
    bank.set("refused", "tell Dec", "pay A 100")
    bank.spec("one", "Grant.", "Tell.", Failure=FAILS)
    bank.spec("top", "Run [One](one.spec).", "Pay.", Failure=["Failed step: continue.", "Tool failure: undo."])
    failed = run(driver)
    bank.set("refused")

    assert driver.retry(failed.id).exit == "complete"
    assert bank.log == ["grant A", "revoke A", "grant A", "tell Dec", "pay A 100"]


def test_a_half_done_step_is_not_taken_for_another_with_the_same_tools(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("top", "Pay and tell.", Failure=["Tool failure: fail."])
    failed = driver.run(spec="top", inputs={})
    bank.spec("top", "Pay B and tell.", "Pay and tell.")
    driver.reopen()
    with pytest.raises(NotAllowed, match="step 1 of `top` has changed"):
        driver.retry(failed.id)


def closed_by_hand(bank, driver, run_id, *, paid):
    handoffs.respond(driver.deps, run_id, person("ana"), "done")
    bank.set("refused")
    bank.set("log", *bank.log, *paid)


@pytest.mark.parametrize("closed", ["child", "top"])
def test_work_that_was_finished_by_hand_is_verified_and_not_done_again(closed, bank, driver):
    bank.set("due", "A", "B")
    bank.set("refused", "pay B 100")
    paid = "('pay ' + inputs.account + ' 100') in log"
    bank.spec("one", "Pay.", given=[f"`!({paid})`"], goal=f"`{paid}`", front="owner: finance")
    bank.spec("top", EACH, goal="`size(log) > 1`", Failure=FAILS, front="owner: finance")
    failed = run(driver)
    closed_by_hand(bank, driver, failed.id + "~1.2" * (closed == "child"), paid=["pay B 100"])
    again = driver.retry(failed.id)
    assert (again.verification, bank.log) == ("verified", ["pay A 100", "pay B 100"])
    assert again.steps[0].state == ("done" if closed == "child" else "by hand")


def test_a_wrong_done_by_hand_fails_and_the_next_retry_does_the_work(bank, driver):
    bank.set("refused", "pay A 100")
    failure = ["Verification failure: retry."]
    bank.spec("top", "Pay.", goal="`size(log) > 0`", front="owner: finance", Failure=failure)
    failed = run(driver)
    closed_by_hand(bank, driver, failed.id, paid=[])
    failed = driver.retry(failed.id)
    assert (failed.handoff.reason[:34], bank.log) == ("ana closed it as done by hand, but", [])
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["pay A 100"])
