"""A receipt that waits in Temporal while the ledger is down counts only if Remit wrote it, for that very move."""

import pytest

from remit.ledger import LedgerUnavailable
from remit.model.moves import Receipt
from remit.runtime import engine
from remit.runtime.handlers import dispatch


def carrying(driver, order="A1"):
    """The email's call has failed unseen, and a new worker takes over. Gives what the workflow holds."""
    run_id = driver.start(order)
    while driver.advance(run_id, to="dispatch").actions[-1].tool != "send_email":
        pass
    driver.shop.fault("send_email", "refuse")

    def down(*_):
        raise LedgerUnavailable("down")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "record_receipt", down)
        assert driver.step(run_id).do == "record"
    driver.reopen()
    return driver.results[run_id].ticket


def outcome_with(driver, ticket):
    engine.perform(driver.deps, ticket, driver.executions[ticket.run])
    return driver.operations(ticket.run)[-1].outcome


def test_a_true_one_is_recorded_by_any_worker(driver):
    assert outcome_with(driver, carrying(driver)) == "refused"


@pytest.mark.parametrize("damage", [lambda text: text[:-8] + "AAAAAAAA", lambda text: text[:5], lambda _: "\u00e9"])
def test_one_that_was_changed_leaves_the_outcome_unknown(damage, driver):
    ticket = carrying(driver)
    changed = ticket.model_copy(update={"encrypted_receipt": damage(ticket.encrypted_receipt)})
    assert outcome_with(driver, changed) == "unknown"


def test_so_does_another_runs(driver):
    first, second = carrying(driver), carrying(driver, "A4")
    assert outcome_with(driver, second.model_copy(update={"encrypted_receipt": first.encrypted_receipt})) == "unknown"


def test_so_does_a_plain_one_for_an_attempt_of_this_release(driver):
    ticket = carrying(driver)
    forged = Receipt(operation=driver.operations(ticket.run)[-1].id, attempt=1, outcome="committed")
    assert outcome_with(driver, ticket.model_copy(update={"encrypted_receipt": None, "receipt": forged})) == "unknown"
    assert driver.shop.log == ["refund 30"]
