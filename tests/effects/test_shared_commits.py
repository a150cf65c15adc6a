"""Work that reads nothing from outside shares a commit with its neighbour, and still yields to what comes between."""

import pytest

from remit.runtime.core.transaction import RunTransaction


@pytest.fixture(autouse=True)
def email_from_inputs(shop_files):
    shop_files.change("remit.yaml", "inputs.order_id, to: order.email,", "inputs.order_id, to: \"'a1@example.com'\",")


async def test_admission_and_a_steps_proposal_have_no_commit_of_their_own(shop, monkeypatch):
    saved, save = [], RunTransaction.save

    def noting(tx):
        saved.append(" ".join(event.KIND for event in tx._events) or "lease")
        save(tx)

    monkeypatch.setattr(RunTransaction, "save", noting)
    assert (await shop.run()).verification == "verified"
    call = ["lease", "decision", "intent", "receipt"]
    assert saved[:-1] == ["admitted", "entry", "state proposal", *call, "check proposal", *call, "check"]


@pytest.mark.parametrize("news", ["cancel", "amend"])
def test_nothing_more_is_proposed_once_a_run_is_told_to_stop_or_change(news, driver):
    run_id = driver.start()
    driver.advance(run_id, to="check")
    driver.cancel(run_id) if news == "cancel" else driver.amend(run_id, amount=20)
    assert driver.step(run_id).do == "propose"
    assert [one["proposal"]["tool"] for one in driver.entries(run_id, "proposal")] == ["issue_refund"]
