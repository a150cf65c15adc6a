import pytest

from tests.support.shop_project import call

SCRIPT = [call("issue_refund", order_id="A1", amount=30), call("add_tag", order_id="A1", tag="vip")]
DONE = ["refund 30", "tag vip"]


@pytest.fixture
def driver(driver):
    """The script never writes to the customer, so its runs fail verification."""
    driver.shop.respond("Verification failure: undo.", "Conflict: undo.")
    return driver


def test_effects_are_undone_newest_first_and_what_cannot_be_is_listed(driver):
    email = call("send_email", order_id="A1", to="a1@example.com", body="Soon")

    run = driver.run(amount=31, script=[SCRIPT[0], email, SCRIPT[1]])

    assert driver.shop.log[3:] == ["untag vip", "void 30"]
    assert [action.outcome for action in run.actions] == ["undone", "committed", "undone"]
    assert ([effect.tool for effect in run.handoff.standing], driver.leases) == (["send_email"], [])


@pytest.mark.parametrize(("verb", "rest"), [("retry", ["untag vip", "void 30"]), ("fail", [])])
def test_an_undo_that_is_refused_stops_there_and_asks(driver, verb, rest):
    driver.shop.fault("remove_tag", "refuse")
    run = driver.run(script=SCRIPT)
    assert (run.waiting[0].verbs, driver.shop.log, driver.incidents) == (("retry", "fail"), DONE, ["failed undo"])

    run = driver.decide(run, verb)

    assert (run.state, driver.shop.log, len(run.handoff.undone)) == ("failed", DONE + rest, len(rest))


@pytest.mark.parametrize(("fault", "verb"), [("fail before", "did-not-happen"), ("fail after", "happened")])
@pytest.mark.postgres
def test_an_undo_whose_outcome_is_unknown_keeps_its_lease_and_asks(driver, fault, verb):
    driver.shop.fault("void_refund", fault)
    run = driver.run(script=SCRIPT[::-1])
    assert "Did the undo of issue_refund happen?" in run.waiting[0].text
    assert (driver.leases, "untag vip" in driver.shop.log) == (["order:A1"], False)

    run = driver.decide(run, verb)

    assert (run.state, driver.shop.log[2:], driver.leases) == ("failed", ["void 30", "untag vip"], [])


def test_the_late_receipt_of_an_undo_closes_its_question(driver):
    driver.shop.fault("void_refund", "hang before")
    run = driver.run(script=SCRIPT[:1])

    driver.release(run.id)

    assert len(driver.advance(run.id).handoff.undone) == 1
    assert (driver.shop.log, driver.inbox) == (["refund 30", "hanging", "void 30"], [])


def test_the_lookup_of_an_undo_gets_the_receipt_of_its_effect(driver):
    finder = """def find_void(operation_id, result):
    return next(iter(sql("select * from refunds where id = ? and void", result["id"])), None)

@effect(lookup=find_void)
def void_refund("""
    driver.shop.change("tools.py", "def void_refund(", finder)
    driver.shop.fault("void_refund", "fail after")

    run = driver.run(script=SCRIPT[:1])

    assert (run.state, run.actions[0].outcome, driver.shop.log) == ("failed", "undone", ["refund 30", "void 30"])


def test_an_undo_does_not_overtake_an_effect_that_may_still_land(driver):
    driver.shop.fault("issue_refund", "hang before")
    run = driver.run(script=SCRIPT[::-1])
    driver.cancel(run.id, undo=True)
    assert (driver.advance(run.id).needs_person, driver.shop.log) == (True, ["tag vip", "hanging"])

    driver.release(run.id)

    assert driver.advance(run.id).exit == "cancelled"
    assert driver.shop.log[2:] == ["refund 30", "void 30", "untag vip"]


@pytest.mark.postgres
def test_an_undo_that_cannot_get_its_lease_asks_a_person(driver):
    driver.shop.change("specs/refund.spec", "- No money has gone back.\n", "")
    undoing = driver.advance(driver.start(script=SCRIPT[:1]), to="undo")
    holding = driver.advance(driver.start(), to="dispatch")

    undoing = driver.advance(undoing.id)

    assert f"still held by run {holding.id}" in undoing.waiting[0].text
    driver.cancel(holding.id)
    driver.advance(holding.id)
    assert (driver.decide(undoing, "retry").state, driver.shop.refunds) == ("failed", [])
