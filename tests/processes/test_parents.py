"""A call is judged by its whole chain of contracts."""

import pytest

from remit.errors import NotAllowed
from remit.model.durations import DAY
from tests.support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, call

RUN = "Run [One](one.spec)."
EACH = "For each who in `due`, run [One](one.spec) with account = `who`."
ASKS = ["Must ask finance before they call `pay`."]
TWICE = "May not call `pay` when `history.exists(one, one.tool == 'pay' && one.args.account == args.account)`."


def run(driver, **options):
    return driver.run(spec="top", inputs={}, **options)


def children_of(driver, **options):
    top = driver.start(spec="top", inputs={}, **options)
    driver.advance(top, to="gather")
    found = [child.run for child in driver.results[top].move.children]
    for child in found:
        driver.admit(child)
    return top, found


def test_history_holds_the_calls_of_every_run_below(bank, driver):
    bank.set("due", "A", "B", "A")
    bank.spec("one", "Pay.")
    bank.spec("each", EACH)
    bank.spec("top", "Run [Each](each.spec).", rules=[TWICE])
    run(driver)
    assert bank.log == ["pay A 100", "pay B 100"]


def test_children_side_by_side_see_each_others_calls(bank, driver):
    bank.set("due", "A", "A")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH, rules=[TWICE])
    top, (first, second) = children_of(driver)
    driver.advance(first, to="dispatch")
    for _ in range(4):
        assert driver.step(second).do != "dispatch"

    driver.advance(top)

    assert bank.log == ["pay A 100"]


def test_two_parents_do_not_both_act_on_one_reading_of_a_precondition(bank, driver):
    bank.set("due", "A")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH, given=["Nothing is paid: `size(log) == 0`"])
    (top, [first]), (other, [second]) = children_of(driver), children_of(driver)
    driver.advance(first, to="dispatch")
    for _ in range(4):
        assert driver.step(second).do != "dispatch"

    assert (driver.advance(top).exit, driver.advance(other).state, bank.log) == ("complete", "failed", ["pay A 100"])


@pytest.mark.parametrize(
    ("own", "later", "paid"),
    [
        (["Not Z: `!('Z' in barred)`"], [], []),
        ([], ["Wait until `'Z' in barred`, at most 1 day."], []),
        (["It is A: `'A' in barred`"], [], ["pay A 100"]),
    ],
)
def test_a_parents_precondition_gives_way_only_to_a_condition_that_rules_it_out(own, later, paid, bank, driver):
    bank.spec("one", "Pay.", given=own)
    bank.spec("top", "Ask desk to sign off.", RUN, *later, given=["Not A: `!('A' in barred)`"])
    waiting = run(driver)
    bank.set("barred", "A")

    driver.decide(waiting, "answer", "lea")

    assert bank.log == paid


@pytest.mark.parametrize("at", ["collect", "dispatch"])
def test_no_effect_is_sent_after_a_parents_deadline_though_the_child_moves_first(at, bank, driver):
    bank.spec("one", "Pay.", rules=ASKS)
    bank.spec("top", RUN, Limits=["Finish within 20 seconds."])
    top, [child] = children_of(driver)
    driver.advance(child)
    if at == "dispatch":
        driver.decide(driver.show(child), "approve", to="dispatch")
    driver.skip(21)

    ended = driver.advance(child) if at == "dispatch" else driver.decide(driver.show(child), "approve")

    assert (ended.exit, driver.advance(top).exit, bank.log) == ("cancelled", "timeout", [])


def test_a_parents_default_deadline_does_not_cut_its_children_short(bank, driver):
    bank.set("due", "A", "B", "C")
    bank.spec("one", "Pay.", rules=ASKS, Limits=["Finish within 90 days.", "Approvals expire after 80 days."])
    bank.spec("top", EACH.replace("`.", "`, 1 at a time."))
    waiting = run(driver)
    for _ in range(3):
        driver.skip(70 * DAY)
        waiting = driver.decide(driver.advance(waiting.id), "approve")
    assert (waiting.exit, len(bank.log)) == ("complete", 3)


@pytest.mark.parametrize(("above", "own", "days"), [(None, 14, 14), (2, 14, 2), (2, None, 2), (14, None, 7)])
@pytest.mark.parametrize(("kind", "step"), [("Approvals", "Pay."), ("Questions", "Ask desk to sign off.")])
def test_only_an_expiry_that_a_parent_states_binds_a_child(above, own, days, kind, step, bank, driver):
    def limits(stated):
        return [f"{kind} expire after {stated} days."] if stated else []

    bank.spec("one", step, rules=ASKS, Limits=limits(own))
    bank.spec("top", RUN, Limits=limits(above))
    [request] = run(driver).waiting
    assert (request.deadline - request.opened_at).days == days


def test_proposals_are_counted_over_the_tree(bank, driver):
    bank.set("due", "A", "B", "C")
    bank.spec("one", "Pay.")
    bank.spec("each", EACH, Failure=["Failed step: continue."])
    bank.spec("top", "Say hello.", "Run [Each](each.spec).", "Tell.", Limits=["At most 3 proposals."])

    assert "has made its 3 proposals" in run(driver).waiting[0].text
    assert bank.log == ["tell hello", "pay A 100", "pay B 100"]


def test_tokens_are_counted_over_the_tree(bank, driver, provider):
    bank.set("due", "A", "B", "C")
    bank.spec("one", "Pay.")
    bank.spec("top", EACH, Limits=[f"At most {2 * (INPUT_TOKENS + OUTPUT_TOKENS)} tokens."])
    provider.script(*[call("pay", account="A", amount=1), call("finish", summary="Paid.")] * 3)

    waiting = run(driver, executor="model:openai:stand-in")

    assert "`top`, with the runs below it, has used its 240 tokens" in waiting.waiting[0].text
    assert (len(provider.requests), bank.log) == (2, ["pay A 1"])


class TestAChildsStartedBy:
    def test_stops_the_parent_before_it_has_done_anything(self, bank, driver):
        bank.spec("one", "Pay.", front="started_by: finance")
        bank.spec("top", "Say hello.", RUN)
        with pytest.raises(NotAllowed, match="sam may not start `one`, which `top` runs"):
            run(driver)
        assert run(driver, by="ana").exit == "complete"

    def test_holds_behind_an_if(self, bank, driver):
        bank.spec("one", "Pay.", front="started_by: finance")
        bank.spec("top", "If `size(due) > 0`, run [One](one.spec).")
        assert run(driver).exit == "complete"
        bank.set("due", "A")
        assert ("sam may not start `one`" in run(driver).handoff.reason, bank.log) == (True, [])

    def test_holds_at_each_effect(self, bank, driver):
        bank.spec("one", "Ask desk to sign off.", "Pay.", front="started_by: finance")
        bank.spec("top", RUN)
        waiting = run(driver, by="ana")
        driver.shop.change("remit.yaml", "[ana, bo]", "[bo]")
        driver.reopen()
        assert ("no longer in finance" in driver.decide(waiting, "answer", "lea").handoff.reason, bank.log) == (
            True,
            [],
        )
