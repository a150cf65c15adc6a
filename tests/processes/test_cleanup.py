"""`Whatever happens:` runs once at every exit, and keeps trying."""

import pytest

from remit.audit import verify_ledger
from remit.errors import NotAllowed
from remit.ledger import wakeups
from remit.runtime.commands import deciding
from tests.processes.test_suspended_runs import resume, suspend
from tests.processes.test_timers import asleep
from tests.support.driver import person

HOLD = "Ask desk to sign off."
SLEEP = "Wait 8 hours."
BOTH = ["lock A", "unlock A"]


@pytest.fixture(params=["Unlock.", "Run [Free](free.spec)."])
def locked(request, bank):
    """Writes a spec that takes a lock first, and releases it with a call or with a child."""

    def write(*steps, name="top", **more):
        bank.spec("free", "Unlock.", goal="`!(inputs.account in locks)`")
        bank.spec(name, "Lock.", *steps, cleanup=[request.param], **more)

    return write


def sleeping(driver, **options):
    run = driver.start(spec="top", inputs={}, **options)
    asleep(driver, run)
    return run


def test_it_comes_before_the_goals_are_verified(locked, bank, driver):
    locked("Finish.", given=["`size(locks) == 0`"], goal="`size(locks) == 0`")
    assert (driver.run(spec="top", inputs={}).verification, bank.log) == ("verified", BOTH)


def test_a_run_that_never_entered_has_nothing_to_clean_up(locked, bank, driver):
    bank.set("locks", "A")
    locked(given=["`size(locks) == 0`"])
    assert (driver.run(spec="top", inputs={}).state, bank.log) == ("failed", [])


@pytest.mark.parametrize("failure", [[], ["Tool failure: fail."], ["Tool failure: undo."]])
def test_it_follows_a_failure_with_nobodys_help(failure, locked, bank, driver):
    bank.set("refused", "pay A 100")
    locked("Pay.", Failure=failure)
    assert (driver.run(spec="top", inputs={}).verification, bank.log) == (None, BOTH)


def test_it_follows_a_cancel_and_a_second_one_does_not_stop_it(locked, bank, driver):
    locked(SLEEP)
    run = sleeping(driver)
    driver.cancel(run)
    driver.go_on(run, lambda move: move.do in ("gate", "gather"))
    driver.cancel(run)
    assert (driver.advance(run).exit, bank.log) == ("cancelled", BOTH)


def test_an_undo_comes_first_and_never_takes_the_clean_up_back(bank, driver):
    bank.spec("one", "Revoke.", cleanup=["Grant."])
    bank.spec("top", "Run [One](one.spec).", "Grant.", SLEEP, cleanup=["Tell."])
    run = driver.start(spec="top", inputs={})
    driver.go_on(run, lambda move: move.wait > 3600)
    driver.cancel(run, undo=True)
    assert (driver.advance(run).exit, bank.log) == (
        "cancelled",
        ["revoke A", "grant A", "grant A", "revoke A", "tell Dec"],
    )


def test_it_follows_a_timeout_before_anyone_is_asked(locked, bank, driver):
    locked(SLEEP, Limits=["Finish within 1 hour.", "At most 1 proposals."])
    asked = driver.run(spec="top", inputs={})
    assert (asked.waiting[0].verbs, bank.log) == (("undo", "fail"), BOTH)
    assert (driver.decide(asked, "fail").exit, bank.log) == ("timeout", BOTH)


def test_a_childs_runs_when_its_parent_stops(locked, bank, driver):
    locked(HOLD, name="one")
    bank.spec("top", "Run [One](one.spec).", given=["`size(barred) == 0`"], Always=["`size(due) == 0`"])
    run = driver.run(spec="top", inputs={})
    bank.set("barred", "A")
    bank.set("due", "A")
    driver.cancel(run.id)
    assert (driver.advance(run.id).exit, bank.log) == ("cancelled", BOTH)


@pytest.mark.parametrize("scope", ["spec top", "spec free"])
def test_it_goes_on_under_a_suspended_spec(scope, locked, bank, driver):
    locked(SLEEP)
    run = sleeping(driver)
    suspend(driver, scope)
    assert (driver.advance(run).exit, bank.log) == ("complete", BOTH)


def until_overdue(driver, run):
    """Makes the moves of the run, and of its child, until there is an incident."""
    for _ in range(500):
        move = driver.step(run)
        for child in move.children:
            if child.run not in driver.results:
                driver.admit(child.run)
            move = driver.step(child.run)
        if driver.incidents:
            return driver.show(run)
        driver.skip(move.wait)
    raise AssertionError("no incident")


@pytest.mark.parametrize("trouble", ["refused", "down", "tool unlock", "everything"])
def test_it_keeps_trying_and_says_when_it_is_overdue(trouble, locked, bank, driver):
    locked(SLEEP, Failure=["Tool failure: retry every 1 minute for 3 minutes, then escalate to desk."])
    run = sleeping(driver)
    is_file = trouble in ("refused", "down")
    bank.set(trouble, "unlock A") if is_file else suspend(driver, trouble)
    overdue = until_overdue(driver, run)
    assert (driver.incidents, [one.role for one in overdue.waiting]) == (["overdue clean-up"], ["desk"])
    (bank.root / trouble).unlink() if is_file else resume(driver, trouble)
    assert (driver.advance(run).verification, bank.log, driver.inbox) == ("verified", BOTH, [])


def test_a_person_can_give_it_up_and_a_retry_does_only_the_rest(bank, driver):
    bank.set("refused", "revoke A")
    bank.spec("top", "Grant.", cleanup=["Say hello.", "Revoke.", "Tell."])
    failed = driver.decide(until_overdue(driver, driver.start(spec="top", inputs={})), "fail")
    assert (failed.state, bank.log) == ("failed", ["grant A", "tell hello", "tell Dec"])
    assert "its clean-up was given up: revoke did nothing" in failed.handoff.reason
    bank.set("refused")
    assert (driver.retry(failed.id).exit, bank.log[3:]) == ("complete", ["revoke A"])


def test_one_that_did_not_work_is_not_taken_as_done(bank, driver):
    bank.spec("free", "Tell.", goal="`size(locks) == 0`")
    bank.spec("top", "Lock.", cleanup=["Run [Free](free.spec)."])
    overdue = until_overdue(driver, driver.start(spec="top", inputs={}))
    assert (overdue.exit, bank.log) == (None, ["lock A", "tell Dec"])


def test_its_calls_still_need_permission_and_approval(locked, bank, driver):
    locked(rules=["Must ask finance before they call `unlock`."])
    refused = driver.decide(driver.run(spec="top", inputs={}), "reject")
    assert (driver.incidents, bank.log) == (["overdue clean-up"], ["lock A"])
    assert (driver.decide(driver.decide(refused, "retry"), "approve").exit, bank.log) == ("complete", BOTH)


def test_an_amend_cleans_up_for_the_old_value_at_once(locked, bank, driver):
    locked(SLEEP)
    run = sleeping(driver)
    driver.amend(run, account="B")
    asked = driver.advance(run)
    assert bank.log == BOTH
    asked = driver.decide(asked, "retry")
    assert (driver.decide(asked, "approve").exit, bank.log[2:]) == ("complete", ["lock B", "unlock B"])


def test_an_amend_that_is_given_up_cleans_nothing_for_the_new_value(locked, bank, driver):
    locked(SLEEP)
    run = sleeping(driver)
    driver.amend(run, account="B")
    assert (driver.decide(driver.advance(run), "fail").state, bank.log) == ("failed", BOTH)


def test_an_unanswered_escalation_does_not_outlast_the_timer(bank, driver):
    bank.spec("top", "Lock.", SLEEP, cleanup=["Unlock."])
    run = sleeping(driver)
    driver.admit(run, "reset")
    assert (driver.advance(run).needs_person, bank.log) == (True, ["lock A"])
    driver.skip(8 * 3600)
    assert (driver.advance(run).exit, bank.log) == ("timeout", BOTH)


@pytest.mark.parametrize("wait", [SLEEP, "Wait until `size(due) > 0`, at most 8 hours."])
def test_an_amend_that_sends_timed_work_back_to_a_person_ends_it_first(wait, locked, bank, driver):
    locked(HOLD, wait)
    run = driver.decide(driver.run(spec="top", inputs={}), "answer", "lea", to="plan")
    driver.amend(run.id, memo="Jan")
    asked = driver.advance(run.id)
    assert (asked.waiting[0].text.endswith("A clean-up may since have reversed it."), bank.log) == (True, BOTH)


def test_an_amend_of_the_length_alone_keeps_the_lock(bank, driver):
    bank.spec("top", "Lock.", "Wait `inputs.amount` hours.", cleanup=["Unlock."])
    run = sleeping(driver)
    driver.amend(run, amount=2)
    assert (driver.advance(run).exit, bank.log) == ("complete", BOTH)


@pytest.mark.parametrize("failure", [[], ["Tool failure: fail."]])
def test_going_on_afterwards_takes_the_lock_again_but_pays_once(failure, locked, bank, driver):
    bank.set("refused", "tell Dec")
    locked("Pay.", "Tell.", Failure=failure)
    stopped = driver.run(spec="top", inputs={})
    bank.set("refused")
    asked = driver.retry(stopped.id) if failure else driver.decide(stopped, "retry")
    assert asked.waiting[0].text.startswith("Approve lock again?")
    assert driver.decide(asked, "approve").exit == "complete"
    assert bank.log == ["lock A", "pay A 100", "unlock A", "lock A", "tell Dec", "unlock A"]


def test_it_needs_no_agent(locked, bank, driver):
    locked()
    run = driver.run(spec="top", inputs={}, executor="mcp")
    driver.cancel(run.id)
    assert (driver.advance(run.id).exit, bank.log) == ("cancelled", ["unlock A"])


def test_it_can_ask_how_far_the_run_came(bank, driver):
    bank.spec("top", HOLD, "Lock.", cleanup=["If `steps[2].exit == 'complete'`, unlock.", "Otherwise, tell."])
    run = driver.run(spec="top", inputs={})
    driver.cancel(run.id)
    assert (driver.advance(run.id).exit, bank.log) == ("cancelled", ["tell Dec"])


def test_a_wake_is_taken_while_it_fails(bank, driver):
    bank.set("refused", "unlock A")
    bank.spec("top", "Lock.", cleanup=["Unlock."])
    run = driver.start(spec="top", inputs={})
    asleep(driver, run)
    driver.cancel(run)
    asleep(driver, run)
    with driver.deps.ledger.reading() as db:
        assert not wakeups.pending(db, run)


def test_a_forbidden_call_is_one_incident_however_often_it_is_tried(bank, driver):
    bank.spec("top", "Lock.", cleanup=["Unlock."], rules=["May not call `unlock` when `size(barred) == 0`."])
    run = driver.start(spec="top", inputs={})
    for _ in range(3):
        driver.skip(asleep(driver, run))
    assert driver.incidents == ["forbidden action"]


def test_an_amend_that_is_taken_back_takes_the_lock_again(locked, bank, driver):
    locked(HOLD, "Pay.")
    run = driver.run(spec="top", inputs={})
    for account in "BA":
        driver.amend(run.id, account=account)
        asked = driver.advance(run.id)
    assert (asked.waiting[0].text[:19], bank.log) == ("Approve lock again?", BOTH)


@pytest.mark.parametrize(("verb", "locks"), [("approve", ["lock A"]), ("reject", [])])
def test_keeping_other_work_does_not_keep_a_lock_that_was_released(verb, locks, bank, driver):
    bank.spec("one", "Lock.", "Tell.", HOLD, cleanup=["Unlock."])
    bank.spec("top", "Run [One](one.spec).")
    run = driver.run(spec="top", inputs={})
    driver.amend(run.id, memo="Jan")
    asked = driver.decide(driver.decide(driver.advance(run.id), "keep"), verb)
    asked = asked if locks else driver.decide(asked, "keep")
    assert (asked.waiting[0].kind, bank.log) == ("task", ["lock A", "tell Dec", "unlock A", *locks])


def test_a_child_takes_its_lock_again_and_keeps_the_rest_of_its_work(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("one", "Lock.", "If `!('pay A 100' in log)`, pay.", "Otherwise, grant.")
    bank.spec("top", "Run [One](one.spec).", "Tell.", cleanup=["Unlock."])
    stopped = driver.run(spec="top", inputs={})
    bank.set("refused")
    assert driver.decide(driver.decide(stopped, "retry"), "approve").exit == "complete"
    assert bank.log == ["lock A", "pay A 100", "unlock A", "lock A", "tell Dec", "unlock A"]


def test_an_earlier_trys_closing_call_is_no_work_to_clean_up_after(locked, bank, driver):
    goals = "The payer is told hello\n- `!('tell hello' in log) || size(due) > 0`"
    locked(goal=goals, Failure=["Verification failure: fail."])
    failed = driver.run(spec="top", inputs={})
    bank.set("due", "A")
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", [*BOTH, "tell hello"])


def test_a_run_that_goes_on_does_not_complete_with_its_clean_up_given_up(bank, driver):
    bank.set("refused", "unlock A")
    bank.spec("top", "Lock.", HOLD, cleanup=["Unlock."])
    run = driver.run(spec="top", inputs={})
    driver.decide(run, "reject", "lea", to="gate")
    asked = driver.decide(driver.decide(until_overdue(driver, run.id), "fail"), "retry")
    assert (driver.decide(asked, "answer", "lea").handoff.cause, bank.log) == ("failed clean-up", ["lock A"])


def test_a_retry_finishes_it_for_the_value_before_an_amend(bank, driver):
    bank.set("refused", "unlock A")
    bank.spec("top", "Lock.", SLEEP, cleanup=["Unlock."])
    run = sleeping(driver)
    driver.amend(run, account="B")
    failed = driver.decide(until_overdue(driver, run), "fail")
    bank.set("refused")
    assert (driver.retry(failed.id).needs_person, bank.log) == (True, BOTH)


def test_it_can_be_approved_after_a_cancel_which_then_takes_effect(locked, bank, driver):
    locked(rules=["Must ask finance before they call `unlock`."])
    run = driver.run(spec="top", inputs={})
    driver.cancel(run.id)
    assert (driver.decide(driver.advance(run.id), "approve").exit, bank.log) == ("cancelled", BOTH)


def test_an_amend_while_it_runs_is_checked_on_the_new_value(bank, driver):
    bank.spec("top", "Lock.", given=["`inputs.account != 'C'`"], cleanup=["Unlock.", HOLD])
    run = driver.run(spec="top", inputs={})
    with pytest.raises(NotAllowed, match="does not hold"):
        driver.amend(run.id, account="C")


def test_a_retry_goes_on_from_the_children_of_one_that_was_given_up(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("free", "Unlock.", "Tell.")
    bank.spec("top", "Lock.", cleanup=["Run [Free](free.spec)."])
    failed = driver.decide(until_overdue(driver, driver.start(spec="top", inputs={})), "fail")
    bank.set("refused")
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", [*BOTH, "tell Dec"])
    assert not verify_ledger(driver.deps.ledger).findings


@pytest.mark.parametrize("steps", [(SLEEP, "Tell."), ("Run [Rest](rest.spec).",)])
def test_a_suspension_does_not_keep_a_lock_past_its_timer(steps, locked, bank, driver):
    bank.spec("rest", SLEEP, "Tell.")
    locked(*steps)
    run = driver.start(spec="top", inputs={})
    driver.go_on(run, lambda move: move.wait > 3000)
    suspend(driver, "spec top")
    asked = driver.advance(run)
    assert ("its clean-up has called unlock" in asked.waiting[0].text, bank.log) == (True, BOTH)
    resume(driver, "spec top")
    assert driver.decide(driver.decide(asked, "retry"), "approve").exit == "complete"
    assert bank.log == [*BOTH, "lock A", "tell Dec", "unlock A"]


def test_an_unanswered_escalation_does_not_outlast_a_childs_timer(bank, driver):
    bank.spec("rest", SLEEP)
    bank.spec("top", "Lock.", "Run [Rest](rest.spec).", cleanup=["Unlock."], Failure=["Failed step: escalate."])
    run = driver.start(spec="top", inputs={})
    (child,) = driver.go_on(run, lambda move: move.children).children
    driver.admit(child.run)
    asleep(driver, child.run)
    driver.cancel(child.run)
    assert (driver.advance(run).needs_person, bank.log) == (True, ["lock A"])
    driver.skip(8 * 3600)
    assert (driver.advance(run).exit, bank.log[-1]) == ("timeout", "unlock A")


def test_a_lock_that_no_fact_reads_is_taken_again_too(bank, driver):
    tools = bank.root / "tools.py"
    tools.write_text(tools.read_text().replace('changes=["locks"]', "changes=[]"))
    driver.reopen()
    bank.set("refused", "pay A 100")
    bank.spec("top", "Lock.", "Pay.", cleanup=["Unlock."], Failure=["Tool failure: fail."])
    failed = driver.run(spec="top", inputs={})
    assert failed.handoff.reason.endswith("its clean-up has called unlock, and does so again after any more work")
    assert driver.retry(failed.id).waiting[0].text.startswith("Approve lock again?")


def test_a_retry_does_not_repeat_a_call_of_it_that_an_approver_edited(bank, driver):
    bank.set("refused", "tell Dec")
    bank.spec("top", "Lock.", cleanup=["Pay and tell."], rules=["Must ask finance before they call `pay`."])
    run = driver.run(spec="top", inputs={})
    deciding.decide(driver.deps, run.waiting[0].id, person("ana"), deciding.Choice(verb="approve", edits={"amount": 6}))
    failed = driver.decide(until_overdue(driver, run.id), "fail")
    bank.set("refused")
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["lock A", "pay A 6", "tell Dec"])


def test_a_vote_on_it_that_outlives_two_requests_is_borne_out_by_the_record(bank, driver):
    bank.spec("top", "Lock.", cleanup=["Unlock."], rules=["Must ask 2 of finance before they call `unlock`."])
    asked = driver.decide(driver.run(spec="top", inputs={}), "approve", "ana")
    suspend(driver, "everything")
    resume(driver, "everything")
    asked = driver.decide(asked, "approve", "bo")
    driver.cancel(asked.id)
    assert (driver.decide(driver.advance(asked.id), "approve", "ana").exit, bank.log) == ("cancelled", BOTH)
