"""A result stands only for the inputs that it read."""

from datetime import UTC, datetime, timedelta

import pytest

from remit.errors import NotAllowed, UsageError
from remit.model.decisions import Done
from tests.support.shop_project import call

HOLD = "Ask desk to say when the work is over."
EACH = "For each who in `inputs.accounts`, run [One](one.spec) with account = `who`, 1 at a time."
ACCOUNTS = ["accounts: list of text"]
ASK_FOR_C = ["Must ask finance before they call `pay` when `args.account == 'C'`."]


def run(driver, **inputs):
    return driver.run(spec="top", inputs=inputs)


def amend(driver, run, **inputs):
    driver.amend(run.id, **inputs)
    return driver.advance(run.id)


def states(run):
    return [step.state for step in run.steps]


def test_a_skip_and_a_sign_off_are_void_and_shown_so(bank, driver):
    bank.spec("top", "If `inputs.amount > 100`, ask finance to sign off.", "Ask desk to file it.", HOLD, "Pay.")
    filed = driver.decide(run(driver, amount=50), "answer", "lea")

    amended = amend(driver, filed, amount=5000)

    assert (states(amended), amended.waiting[0].role) == (["running", "void", "void", "pending"], "finance")
    assert [entry["positions"] for entry in driver.entries(filed.id, "void")] == [[1, 2, 3]]
    for person in ("ana", "lea", "lea"):
        assert bank.log == []
        amended = driver.decide(amended, "answer", person)
    assert (amended.exit, bank.log) == ("complete", ["pay A 5000"])


def test_a_step_that_did_not_read_it_stands_between_those_that_did(bank, driver):
    bank.spec("top", "Ask desk to sign off.", "Pay.", HOLD, "Tell.")
    amended = amend(driver, driver.decide(run(driver), "answer", "lea"), memo="December")
    assert states(amended) == ["running", "done", "void", "pending"]

    done = driver.decide(driver.decide(amended, "answer", "lea"), "answer", "lea")

    assert (done.exit, bank.log) == ("complete", ["pay A 100", "tell December"])


def test_a_step_that_went_by_a_void_result_is_void_too(bank, driver):
    steps = ("Ask desk to choose.", "If `steps[1].result == 'yes'`, say hello.", HOLD)
    bank.spec("top", *steps)
    chosen = driver.decide(run(driver), "answer", "lea", text="no")

    driver.decide(amend(driver, chosen, memo="x"), "answer", "lea", text="yes")

    assert bank.log == ["tell hello"]


def test_a_step_left_half_done_for_an_earlier_one_goes_on_where_it_was(bank, driver):
    asks = ["Must ask finance before they call `tell`."]
    bank.spec("top", "Ask desk to sign off.", "Pay and tell.", inputs=["note: text, optional"], rules=asks)
    amended = amend(driver, driver.decide(run(driver), "answer", "lea"), note="urgent")

    driver.decide(driver.decide(amended, "answer", "lea"), "approve")

    assert bank.log == ["pay A 100", "tell Dec"]


class TestAnEffectForTheOldValue:
    @pytest.fixture
    def asked(self, bank, driver):
        bank.spec("top", "Grant.", HOLD, "Revoke.")
        return amend(driver, run(driver, account="sales"), account="hr")

    def test_goes_to_a_person_who_is_shown_it(self, asked, bank, driver):
        [request], [effect] = asked.waiting, driver.operations(asked.id)
        assert (request.kind, request.verbs) == ("escalation", ("keep", "retry", "undo", "fail"))
        assert f'grant(account="sales"), operation {effect.id}' in request.text
        assert (driver.advance(asked.id).waiting, bank.log) == (asked.waiting, ["grant sales"])

    def test_is_undone_if_they_say_so(self, asked, bank, driver):
        assert (driver.decide(asked, "undo").state, bank.log) == ("failed", ["grant sales", "revoke sales"])

    def test_is_made_for_the_new_one_only_after_a_second_look(self, asked, bank, driver):
        again = driver.decide(asked, "retry")
        assert driver.operations(asked.id)[0].id in again.waiting[0].text
        assert 'already made the call grant(account="sales")' in again.waiting[0].text
        assert bank.log == ["grant sales"]

        driver.decide(again, "approve")

        assert bank.log == ["grant sales", "grant hr"]

    def test_is_no_question_once_the_old_value_is_put_back(self, asked, bank, driver):
        done = driver.decide(amend(driver, asked, account="sales"), "answer", "lea")
        assert (done.exit, bank.log) == ("complete", ["grant sales", "revoke sales"])

    def test_is_asked_about_again_after_another_amend(self, asked, driver):
        assert "grant(account=" in amend(driver, asked, memo="x").waiting[0].text

    def test_is_asked_about_again_after_a_reset(self, asked, driver):
        driver.admit(asked.id, "second")
        assert "grant(account=" in driver.decide(driver.advance(asked.id), "retry").waiting[0].text

    def test_is_asked_about_again_in_a_retry(self, asked, driver):
        assert "grant(account=" in driver.retry(driver.decide(asked, "fail").id).waiting[0].text


def test_a_call_that_is_the_same_after_the_amend_is_not_made_again(bank, driver):
    bank.spec("top", "Pay and tell.", HOLD)
    again = driver.decide(amend(driver, run(driver), memo="December"), "retry")

    assert again.waiting[0].tool == "tell"
    driver.decide(again, "approve")
    assert bank.log == ["pay A 100", "tell Dec", "tell December"]


def test_an_effect_rests_on_the_inputs_of_the_rule_that_allowed_it(bank, driver):
    may = ["May call `pay` when `inputs.memo == 'damaged'`, without approval."]
    bank.spec("top", "Pay.", HOLD, may=may)
    assert "pay(" in amend(driver, run(driver, memo="damaged"), memo="unwanted").waiting[0].text


def test_an_agents_effects_rest_on_every_input(bank, driver):
    bank.spec("top", "Pay.", HOLD, "Say hello.")
    script = [call("pay", account="A", amount=100), Done(), call("tell", text="hello"), Done()]
    asked = amend(driver, driver.run(spec="top", inputs={}, script=script), memo="x")
    assert "pay(" in asked.waiting[0].text

    done = driver.decide(driver.decide(asked, "retry"), "answer", "lea")

    assert (done.exit, bank.log) == ("complete", ["pay A 100", "tell hello"])


class TestItems:
    def start(self, bank, driver, *steps, each=EACH):
        bank.spec("one", *steps, rules=ASK_FOR_C)
        bank.spec("top", each, inputs=ACCOUNTS, goal="`steps[1].all(one, one.exit == 'complete')`")
        return run(driver, accounts=["A", "B", "C"])

    def test_that_were_only_given_the_input_stand(self, bank, driver):
        done = driver.decide(amend(driver, self.start(bank, driver, "Pay."), memo="December"), "approve")
        assert (done.exit, bank.log) == ("complete", ["pay A 100", "pay B 100", "pay C 100"])
        assert done.steps[0].children == {"completed": 3}

    def test_that_are_still_in_the_list_stand(self, bank, driver):
        done = amend(driver, self.start(bank, driver, "Pay."), accounts=["D", "B", "A"])
        assert (done.exit, bank.log) == ("complete", ["pay A 100", "pay B 100", "pay D 100"])

    def test_that_left_the_list_go_to_a_person_and_are_shown_void(self, bank, driver):
        asked = amend(driver, self.start(bank, driver, "Pay."), accounts=["B"])
        assert ('account="A"' in asked.waiting[0].text, 'account="B"' in asked.waiting[0].text) == (True, False)
        assert driver.decide(asked, "keep").steps[0].children == {"completed": 1, "void": 1}

    @pytest.mark.parametrize("each", [EACH, EACH.replace("inputs.accounts", "due")])
    def test_that_read_it_are_kept_if_a_person_says_so(self, each, bank, driver):
        bank.set("due", "A", "B", "C")
        asked = amend(driver, self.start(bank, driver, "Pay.", each=each), amount=90)

        done = driver.decide(driver.decide(asked, "keep"), "approve")

        assert (done.exit, bank.log) == ("complete", ["pay A 100", "pay B 100", "pay C 90"])

    def test_that_are_done_again_ask_before_each_effect(self, bank, driver):
        again = driver.decide(amend(driver, self.start(bank, driver, "Pay."), amount=90), "retry")
        assert (again.waiting[0].text.startswith("Approve pay again?"), len(bank.log)) == (True, 2)

    def test_lose_only_the_steps_that_read_it(self, bank, driver):
        asked = amend(driver, self.start(bank, driver, "Pay.", "Tell."), memo="December")
        assert ("tell(" in asked.waiting[0].text, "pay(" in asked.waiting[0].text) == (True, False)

        run = driver.decide(asked, "retry")
        while run.waiting:
            run = driver.decide(run, "approve")

        assert [line for line in bank.log if line.startswith("pay")] == ["pay A 100", "pay B 100", "pay C 100"]
        assert (run.exit, bank.log.count("tell December")) == ("complete", 3)


class TestAWrongAmend:
    def refused(self, driver, waiting, reason, **inputs):
        with pytest.raises(NotAllowed, match=reason):
            driver.amend(waiting.id, **inputs)
        assert driver.advance(waiting.id) == waiting

    def test_against_a_precondition(self, bank, driver):
        bank.set("barred", "X")
        bank.spec("top", HOLD, "Pay.", given=["Not barred: `!(inputs.account in barred)`"])
        self.refused(driver, run(driver), "Not barred.* does not hold", account="X")

    def test_against_a_rule_on_the_call_that_is_waiting(self, bank, driver):
        bank.set("barred", "X")
        bank.spec("top", "Pay.", rules=[*ASK_FOR_C, "May not call `pay` when `args.account in barred`."])
        self.refused(driver, run(driver, account="C"), "pay would be denied: May not", account="X")

    def test_against_a_limit_on_a_later_childs_call(self, bank, driver):
        bank.spec("one", "Pay.")
        bank.spec("top", HOLD, "Run [One](one.spec).", Limits=["At most 500 amount in pay."])
        self.refused(driver, run(driver), "pay would be denied: At most 500", amount=501)

    def test_is_not_one_that_only_mends_part(self, bank, driver):
        bank.spec("one", "Pay.", rules=["May not call `pay` when `args.account.startsWith('X')`."])
        bank.spec("top", HOLD, EACH, inputs=ACCOUNTS)
        assert amend(driver, run(driver, accounts=["X1", "X2"]), accounts=["A", "X2"]).inputs["accounts"] == ["A", "X2"]


class TestAnEdit:
    def test_that_would_be_denied_leaves_the_request_open(self, bank, driver):
        bank.spec("one", "Pay.", rules=ASK_FOR_C)
        bank.spec("top", "Run [One](one.spec).", Limits=["At most 500 amount in pay."])
        waiting = run(driver, account="C")

        with pytest.raises(UsageError, match=r"would be denied: At most 500 amount in pay.*\(in top\)"):
            driver.decide(waiting, "approve", edits={"amount": 501})

        assert driver.advance(waiting.id).waiting == waiting.waiting
        assert (driver.decide(waiting, "approve", edits={"amount": 500}).exit, bank.log) == ("complete", ["pay C 500"])

    def test_of_a_closing_call_needs_a_permission(self, bank, driver):
        bank.spec("top", goal="The payer is told done.", may=["Must ask finance before they call `tell`."])
        waiting = run(driver)

        with pytest.raises(UsageError, match="No permission covers this call"):
            driver.decide(waiting, "approve", edits={"text": "other"})

        assert (driver.decide(waiting, "approve").exit, bank.log) == ("complete", ["tell done"])

    def test_of_a_closing_call_is_gated_like_any_other_afterwards(self, bank, driver):
        may = ["May call `tell` when `size(barred) == 0`, with approval from finance."]
        bank.spec("top", goal="The payer is told done.", may=[*may, "Must ask finance before they call `tell`."])
        edited = driver.decide(run(driver), "approve", edits={"text": "other"}, to="gate")
        bank.set("barred", "X")

        assert (driver.advance(edited.id).state, bank.log) == ("failed", [])


def test_a_round_of_a_repeat_that_completes_under_an_amend_is_counted(bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("top", "Repeat [One](one.spec) until `false`, at most 1 times.")
    top = driver.start(spec="top", inputs={})
    driver.advance(top, to="gather")
    driver.admit(f"{top}~1")
    driver.advance(f"{top}~1")

    driver.amend(top, memo="x")

    assert ("all 1 of its rounds are used" in driver.advance(top).waiting[0].text, bank.log) == (True, ["pay A 100"])


@pytest.mark.parametrize(("amount", "told"), [(20, ["tell Dec"]), (90, [])])
def test_a_half_done_step_that_is_kept_goes_on_only_if_its_if_still_holds(amount, told, bank, driver):
    bank.spec("top", "If `inputs.amount <= 50`, pay and tell.", rules=["Must ask finance before they call `tell`."])
    kept = driver.decide(amend(driver, run(driver, amount=10), amount=amount), "keep")

    done = driver.decide(kept, "approve") if told else kept

    assert (done.exit, bank.log) == ("complete", ["pay A 10", *told])


def test_of_two_like_items_the_one_that_has_done_more_is_gone_on_from(bank, driver):
    bank.spec("one", "Ask desk to sign off.", "Pay.", HOLD)
    bank.spec("top", EACH.replace(", 1 at a time", ""), inputs=ACCOUNTS)
    waiting = run(driver, accounts=["A", "A"])
    driver.decide(driver.show(f"{waiting.id}~1.2"), "answer", "lea")

    done = driver.decide(amend(driver, waiting, accounts=["A"]), "answer", "lea")

    assert (done.exit, bank.log) == ("complete", ["pay A 100"])


def test_a_half_done_round_that_is_kept_goes_on_with_the_new_value(bank, driver):
    bank.spec("one", "Pay and tell.", rules=["Must ask finance before they call `tell`."])
    bank.spec("top", "Repeat [One](one.spec) until `size(log) > 1`, at most 1 times.")

    driver.decide(driver.decide(amend(driver, run(driver), memo="December"), "keep"), "approve")

    assert bank.log == ["pay A 100", "tell December"]


@pytest.mark.parametrize("step", ["Post the count.", "Run [Post](post.spec)."])
def test_a_step_that_read_what_a_void_step_changes_is_void_too(step, bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("post", "Post the count.")
    bank.spec("top", EACH, step, HOLD, inputs=ACCOUNTS)
    asked = amend(driver, run(driver, accounts=["A"]), accounts=["A", "B"])
    assert ('tell(text="1")' in asked.waiting[0].text, "pay(" in asked.waiting[0].text) == (True, False)

    driver.decide(driver.decide(asked, "retry"), "approve")

    assert bank.log == ["pay A 100", "tell 1", "pay B 100", "tell 2"]


@pytest.mark.parametrize("step", ["Pay.", "Run [One](one.spec)."])
@pytest.mark.parametrize("amends_again", [False, True])
def test_whoever_chose_to_do_it_again_can_still_keep_it(step, amends_again, bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("top", step, HOLD)
    refused = driver.decide(driver.decide(amend(driver, run(driver), amount=90), "retry"), "reject")

    kept = driver.decide(amend(driver, refused, amount=80) if amends_again else refused, "keep")

    assert (driver.decide(kept, "answer", "lea").exit, bank.log) == ("complete", ["pay A 100"])


def test_an_amend_can_move_a_deadline_that_has_passed(bank, driver):
    bank.spec("top", "Pay.", HOLD, inputs=["by: date"], Limits=["Finish by `inputs.by`."])
    waiting = run(driver, by=str(datetime.now(UTC).date() + timedelta(2)))
    driver.skip(4 * 86_400)
    assert "time is up" in driver.advance(waiting.id).waiting[0].text

    assert amend(driver, waiting, by=str(datetime.now(UTC).date() + timedelta(9))).waiting[0].kind == "task"


def test_a_round_that_is_cut_short_is_finished_though_its_until_holds(bank, driver):
    bank.spec("one", "Pay.", "Say hello.", rules=["Must ask finance before they call `tell`."])
    bank.spec("top", "Repeat [One](one.spec) until `size(log) > 0`, at most 3 times.", "Grant.")

    done = driver.decide(amend(driver, run(driver), memo="x"), "approve")

    assert (done.exit, bank.log) == ("complete", ["pay A 100", "tell hello", "grant A"])


def test_a_skip_is_void_though_its_step_was_once_half_done(bank, driver):
    asks = ["Must ask finance before they call `tell`."]
    bank.spec("top", "If `inputs.amount <= 50`, pay and tell.", HOLD, rules=asks)
    skipped = driver.decide(amend(driver, run(driver, amount=10), amount=90), "retry")

    driver.decide(driver.decide(amend(driver, skipped, amount=20), "keep"), "approve")

    assert bank.log == ["pay A 10", "tell Dec"]


@pytest.mark.parametrize(("before", "after"), [(("A,B", "C"), ("A", "B,C")), (("A", "B,C"), ("A,B", "C"))])
def test_an_item_that_moves_to_another_step_is_not_paid_again_unasked(before, after, bank, driver):
    each = "For each who in `inputs.{}`, run [One](one.spec) with account = `who`."
    lists = ["first: list of text", "second: list of text"]
    bank.spec("one", "Pay.")
    bank.spec("top", each.format("first"), each.format("second"), "Ask desk to sign off.", inputs=lists)
    run = driver.run(spec="top", inputs={"first": before[0], "second": before[1]})
    driver.amend(run.id, first=after[0], second=after[1])
    asked = driver.decide(driver.advance(run.id), "retry")
    assert ("already made this same call" in asked.waiting[0].text, len(bank.log)) == (True, 3)


def test_a_call_that_was_replaced_is_not_kept_as_the_steps_next_one(bank, driver):
    bank.spec("top", "Pay B and pay.", rules=["Must ask finance before they call `pay` when `args.amount == 7`."])
    run = driver.run(spec="top", inputs={})
    driver.amend(run.id, amount=60)
    driver.decide(driver.decide(driver.advance(run.id), "retry"), "approve")
    driver.amend(run.id, account="C")
    done = driver.decide(driver.decide(driver.advance(run.id), "keep"), "approve")
    assert (done.exit, bank.log) == ("complete", ["pay B 100", "pay B 60", "pay C 7"])


def test_of_two_like_items_the_finished_one_stays_whatever_their_other_inputs(bank, driver):
    bank.spec("one", "Pay and tell.", "If `size(log) > 2`, ask desk to sign off.", "Grant.")
    each = "For each who in `inputs.accounts`, run [One](one.spec) with account = `who`, 1 at a time."
    bank.spec("top", each, inputs=["accounts: list of text"])
    run = driver.run(spec="top", inputs={"accounts": "A,A"})
    for amend in ({"memo": "Jan"}, {"accounts": "A"}):
        driver.amend(run.id, **amend)
        run = driver.decide(driver.advance(run.id), "keep")
    assert (run.exit, bank.log.count("grant A")) == ("complete", 1)
