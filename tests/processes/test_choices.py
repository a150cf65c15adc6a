"""Of an `If` and its `Otherwise`s, at most one is taken."""

import pytest

HOLD = "Ask desk to sign off."
NOT_PAID = "`!('pay A 100' in log)`"


def states(run):
    return [step.state for step in run.steps]


@pytest.mark.parametrize(("amount", "log"), [(100, ["pay A 100"]), (20, ["grant A"]), (1, ["tell Dec"])])
def test_the_first_branch_that_holds_is_taken(amount, log, bank, driver):
    bank.spec("top", "If `inputs.amount > 50`, pay.", "Otherwise, if `inputs.amount > 10`, grant.", "Otherwise, tell.")
    assert (driver.run(spec="top", inputs={"amount": amount}).exit, bank.log) == ("complete", log)


def test_a_branch_that_ends_its_own_condition_does_not_bring_on_the_other(bank, driver):
    bank.spec("top", f"If {NOT_PAID}, pay.", "Otherwise, grant.")
    run = driver.run(spec="top", inputs={})
    assert (states(run), bank.log) == (["done", "skipped"], ["pay A 100"])


def test_the_facts_are_read_once_for_all_the_branches(bank, driver):
    bank.spec("top", "If `size(due) > 0`, pay.", "Otherwise, if `size(barred) > 0`, grant.", "Otherwise, tell.")
    run = driver.run(spec="top", inputs={})
    first, *others = (entry["facts"] for entry in driver.entries(run.id, "step"))
    assert (sorted(first), others, bank.log) == (["barred", "due"], [first, first], ["tell Dec"])


def test_a_condition_that_cannot_be_worked_out_takes_no_branch(bank, driver):
    bank.spec("top", "If `due[0] == 'A'`, pay.", "Otherwise, grant.", "Tell.", Failure=["Failed step: continue."])
    assert (states(driver.run(spec="top", inputs={})), bank.log) == (["failed", "skipped", "done"], ["tell Dec"])


NESTED = "If `inputs.amount > 50`:\n   1. Pay.\n   2. If `inputs.memo == 'Dec'`, tell.\n   3. Otherwise, finish."


@pytest.mark.parametrize(
    ("inputs", "log"),
    [
        ({}, ["pay A 100", "tell Dec", "tell hello"]),
        ({"memo": "x"}, ["pay A 100"]),
        ({"amount": 1}, ["grant A", "tell hello"]),
    ],
)
def test_several_steps_under_one_if(inputs, log, bank, driver):
    bank.spec("top", NESTED, "Otherwise:\n   1. Grant.", "Say hello.")
    assert (driver.run(spec="top", inputs=inputs).verification, bank.log) == ("verified", log)


def test_steps_are_read_by_the_number_at_the_margin(bank, driver):
    outputs = ["paid: `steps[1][0].result.line`", "other: `steps[2]`", "last: `steps[3].result.line`"]
    bank.spec("top", NESTED, "Otherwise:\n   1. Grant.", "Say hello.", Outputs=outputs)
    run = driver.run(spec="top", inputs={})
    assert run.outputs == {
        "paid": "pay A 100",
        "other": [{"inputs": {}, "exit": "skipped", "outputs": {}, "result": None}],
        "last": "tell hello",
    }


def test_finishing_early_is_still_verified(bank, driver):
    bank.spec("top", "If `inputs.amount > 50`, finish.", "Pay.", goal="`size(log) > 0`")
    run = driver.run(spec="top", inputs={})
    assert (run.state, run.verification, bank.log) == ("failed", "rejected", [])


def test_the_first_effect_under_an_if_rests_on_it(bank, driver):
    bank.set("due", "A")
    bank.spec("one", HOLD, "Pay.")
    bank.spec("top", "If `'A' in due`:\n   1. Run [One](one.spec).", "Otherwise, tell.")
    waiting = driver.run(spec="top", inputs={})
    bank.set("due")
    failed = driver.decide(waiting, "answer", "lea")
    assert (failed.state, bank.log) == ("failed", [])
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["tell Dec"])


@pytest.mark.parametrize(
    "waits", ["Wait until `'A' in due`, at most 1 hour.", "Repeat [One](one.spec) until `'A' in due`, at most 2 times."]
)
@pytest.mark.parametrize(("due", "log"), [(["A"], ["pay A 100"]), ([], ["tell Dec", "pay A 100"])])
def test_otherwise_is_what_happens_when_it_runs_out(waits, due, log, bank, driver):
    bank.set("due", *due)
    bank.spec("one")
    bank.spec("top", waits, "Otherwise, tell.", "Pay.")
    assert (driver.run(spec="top", inputs={}).exit, bank.log) == ("complete", log)


def test_running_out_is_still_a_failure_where_no_otherwise_applies(bank, driver):
    bank.spec("top", "Wait until `'A' in due`, at most 1 hour.", "Otherwise, if `inputs.amount < 5`, tell.", "Pay.")
    assert (driver.run(spec="top", inputs={}).exit, bank.log) == ("timeout", [])


def amended(driver, **inputs):
    waiting = driver.run(spec="top", inputs={})
    driver.amend(waiting.id, **inputs)
    return driver.advance(waiting.id)


def test_an_amend_that_only_redoes_a_branch_does_not_open_the_other(bank, driver):
    bank.spec("top", "If `size(log) == 0`, tell.", "Otherwise, pay.", HOLD)
    run = driver.decide(amended(driver, memo="Jan"), "retry")
    assert (driver.decide(run, "answer", "lea").exit, bank.log) == ("complete", ["tell Dec"])


@pytest.mark.parametrize(("verb", "log"), [("keep", ["tell hello"]), ("retry", ["tell hello", "grant A"])])
@pytest.mark.parametrize("branch", [", say hello.", ":\n   1. Say hello."])
def test_an_amend_that_changes_the_choice_goes_to_a_person(verb, log, branch, bank, driver):
    bank.spec("top", "If `inputs.amount < 50`, grant.", f"Otherwise{branch}", HOLD)
    asked = amended(driver, amount=5)
    assert "tell(text=" in asked.waiting[0].text
    run = driver.decide(asked, verb)
    assert (driver.decide(run, "answer", "lea").exit, bank.log) == ("complete", log)


@pytest.mark.parametrize("branch", [", pay and tell.", ":\n   1. Pay.\n   2. Tell."])
def test_a_kept_otherwise_goes_no_further_once_the_inputs_choose_another_branch(branch, bank, driver):
    rules = ["Must ask finance before they call `tell`."]
    bank.spec("top", "If `inputs.amount < 50`, grant.", f"Otherwise{branch}", rules=rules)
    assert (driver.decide(amended(driver, amount=5), "keep").exit, bank.log) == ("complete", ["pay A 100"])


def test_an_amend_of_a_later_branch_leaves_the_choice_alone(bank, driver):
    bank.spec("top", "If `inputs.amount > 50`, say hello.", "Otherwise, if `inputs.memo == 'Jan'`, grant.", HOLD)
    run = amended(driver, memo="Jan")
    assert (driver.decide(run, "answer", "lea").exit, bank.log) == ("complete", ["tell hello"])


def test_an_amend_before_any_effect_chooses_again(bank, driver):
    bank.spec("top", f"If `inputs.amount > 50`:\n   1. {HOLD}\n   2. Pay.", "Otherwise, grant.")
    assert (amended(driver, amount=5).exit, bank.log) == ("complete", ["grant A"])


def test_an_agent_is_given_only_the_branch_that_was_taken(bank, driver):
    bank.spec("top", "If `inputs.amount < 50`:\n   1. Grant.", "Otherwise:\n   1. Pay.\n   2. Tell.")
    run = driver.run(spec="top", inputs={}, executor="human")
    assert [state == "running" for state in states(run)] == [False, False, False, True, True]


def retried(bank, driver):
    """After a failure that undoes the grant, which may have changed what the later steps read."""
    bank.set("refused", "tell Dec")
    failed = driver.run(spec="top", inputs={})
    bank.set("refused")
    return driver.retry(failed.id).exit, [line for line in bank.log if line.split()[0] not in ("grant", "revoke")]


@pytest.mark.parametrize(
    "steps",
    [
        (f"If {NOT_PAID}, pay.", "Otherwise, say hello.", "Tell."),
        (f"If {NOT_PAID}:\n   1. Pay.\n   2. Tell.",),
        (f"If {NOT_PAID}:\n   1. Pay.\n   2. Tell.\n   3. Finish.", "Say hello."),
        ("If `'pay A 100' in log`, finish.", "Pay.", "Tell."),
    ],
)
def test_a_retry_keeps_to_the_way_that_has_had_an_effect(steps, bank, driver):
    bank.spec("top", "Grant.", *steps, Failure=["Tool failure: undo."])
    assert retried(bank, driver) == ("complete", ["pay A 100", "tell Dec"])


OPEN = "`size(barred) == 0`"


def barred_meanwhile(first, bank, driver, guard=OPEN, **more):
    """The `If` turns false while the first step under it waits."""
    bank.spec("ask", HOLD)
    bank.spec("top", f"If {guard}:\n   1. {first}\n   2. Pay.", "Otherwise, grant.", **more)
    run = driver.start(spec="top", inputs={})
    if first.startswith("Wait"):
        driver.go_on(run, lambda move: move.wait > 0)
        bank.set("barred", "A")
        bank.set("due", "A")
        return driver.advance(run)
    waiting = driver.advance(run)
    bank.set("barred", "A")
    return driver.decide(waiting, "answer", "lea")


@pytest.mark.parametrize(
    "first", [HOLD, "Run [Ask](ask.spec).", "Wait 2 hours.", "Wait until `size(due) > 0`, at most 1 day."]
)
def test_a_branch_rests_on_its_condition_through_a_wait_and_a_retry_chooses_again(first, bank, driver):
    failed = barred_meanwhile(first, bank, driver)
    assert (failed.exit, bank.log) == ("conflict", [])
    assert (driver.retry(failed.id).exit, bank.log) == ("complete", ["grant A"])


@pytest.mark.parametrize("first", ["Ask desk to bar the account.", "Wait until `size(barred) > 0`, at most 1 day."])
def test_a_step_may_be_there_to_end_its_branchs_condition(first, bank, driver):
    assert (barred_meanwhile(first, bank, driver).exit, bank.log) == ("complete", ["pay A 100"])


@pytest.mark.parametrize("stale", ["fail", "retry", "retry 2 times, every minute", "escalate"])
def test_an_if_that_went_stale_before_any_effect_is_decided_afresh(stale, bank, driver):
    rules, failure = ["Must ask finance before they call `pay`."], [f"Stale state: {stale}."]
    bank.spec("top", f"If {OPEN}, pay.", "Otherwise, grant.", rules=rules, Failure=failure)
    asked = driver.run(spec="top", inputs={})
    bank.set("barred", "A")
    run = driver.decide(asked, "approve")
    run = driver.retry(run.id) if stale == "fail" else driver.decide(run, "retry") if stale == "escalate" else run
    assert (run.exit, bank.log) == ("complete", ["grant A"])
