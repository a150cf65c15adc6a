"""The parts of the protocol that rest on Temporal, real timeouts or a worker's sweeps."""

import asyncio

import pytest
from temporalio.service import RPCError

from remit.client.backend import Backend
from remit.ledger import LedgerUnavailable, leases
from remit.runtime.handlers import dispatch, reconcile
from remit.runtime.handlers.leasing import shown
from remit.worker import sweeping
from tests.support.shop_project import until

WHOLE = ["refund 30", "email a1@example.com"]


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    every = sweeping.every
    monkeypatch.setattr(sweeping, "every", lambda _, chore: every(0.2, chore))
    monkeypatch.setattr(sweeping, "QUIET", 0)
    monkeypatch.setattr(sweeping, "SIGNAL_OVERDUE", 0.1)
    monkeypatch.setattr(reconcile, "LOOKING_SECONDS", 0)


def held(shop):
    with shop.backend.deps.ledger.reading() as db:
        return [shown(lease.resource) for lease in leases.held(db)]


async def hanging_refund(shop):
    shop.fault("issue_refund", "hang before")
    run = await shop.start()
    await until(lambda: "hanging" in shop.log)
    return run


@pytest.mark.postgres
async def test_ten_runs_started_at_once_on_one_order_pay_once(shop):
    await shop.open()

    runs = await asyncio.gather(*(shop.run() for _ in range(10)))

    assert ([run.state for run in runs].count("completed"), shop.log, held(shop)) == (1, WHOLE, [])


async def test_a_call_that_commits_after_its_timeout_is_unknown_then_reconciled(shop):
    shop.change("tools.py", "    timeout=TIMEOUT,\n", "    timeout=0.2,\n")
    started = await hanging_refund(shop)
    run = await shop.client.wait(started)
    assert (run.actions[0].outcome, run.waiting[0].kind, held(shop)) == (
        "unknown",
        "unknown-outcome",
        ["order:A1", "refund_summary"],
    )

    shop.release()

    assert ((await shop.ended(run.id)).state, shop.log[1:], await shop.client.inbox()) == ("completed", WHOLE, [])


async def test_a_receipt_waits_in_the_workflow_while_the_ledger_is_down(shop, monkeypatch):
    transaction, refusals = dispatch.transaction, iter([True] * 2)

    def flaky(*arguments):
        if "email a1@example.com" in shop.log and next(refusals, False):
            raise LedgerUnavailable("down")
        return transaction(*arguments)

    monkeypatch.setattr(dispatch, "transaction", flaky)

    run = await shop.run()

    assert (run.state, shop.log, list(refusals), shop.entries(run.id, "request")) == ("completed", WHOLE, [], [])


@pytest.mark.parametrize("door", ["remit", "temporal"])
async def test_a_cancel_during_an_effect_waits_for_its_outcome(shop, door):
    run = await hanging_refund(shop)
    await (shop.client.cancel(run, undo=True) if door == "remit" else (await shop.workflow(run)).cancel())
    assert (await shop.client.show(run)).exit is None

    shop.release()

    assert (await shop.ended(run)).exit == "cancelled"
    assert (shop.log[1:], held(shop)) == (["refund 30", "void 30"] if door == "remit" else ["refund 30"], [])


async def test_an_amend_during_an_effect_does_not_pay_again(shop):
    run = await hanging_refund(shop)
    await shop.client.amend(run, {"amount": 40})

    shop.release()

    assert ("keep" in (await shop.client.wait(run)).waiting[0].verbs, shop.refunds) == (True, [30])


async def test_a_terminated_run_leaves_no_open_request(shop):
    run = await shop.run("A2", 400)

    await (await shop.workflow(run.id)).terminate()

    assert ((await shop.ended(run.id)).handoff.cause, await shop.client.inbox()) == ("abandoned", [])


@pytest.mark.postgres
async def test_a_run_terminated_during_an_effect_keeps_its_lease_until_the_outcome_is_known(shop):
    run = await hanging_refund(shop)
    await (await shop.workflow(run)).terminate()
    assert (len((await shop.ended(run)).handoff.unknown), held(shop)) == (1, ["order:A1", "refund_summary"])

    shop.release()

    await until(lambda: not held(shop))
    assert (shop.log[1:], await shop.client.inbox()) == (["refund 30"], [])


async def test_a_worker_looks_up_what_an_ended_run_left_unknown(shop):
    shop.respond("Unknown outcome: fail.")
    shop.fault("issue_refund", "fail after")
    shop.fault("find_refund", *["fail before"] * 100)
    run = await shop.ended(await shop.start())
    assert (run.actions[0].outcome, held(shop)) == ("unknown", ["order:A1", "refund_summary"])

    shop.sql("delete from faults")

    await until(lambda: not held(shop))
    assert ((await shop.client.show(run.id)).actions[0].outcome, await shop.client.inbox()) == ("committed", [])


async def test_a_workflow_reset_during_an_effect_sends_nothing_more_and_escalates(shop):
    run = await hanging_refund(shop)
    await shop.reset(run)

    shop.release()

    run = await shop.client.wait(run)
    assert (run.waiting[0].text[:5], shop.log[1:], held(shop)) == ("Reset", ["refund 30"], [])
    assert ((await shop.decide(run, "retry")).state, shop.log[1:]) == ("completed", WHOLE)


async def test_a_missing_namespace_ends_no_run(shop, monkeypatch):
    run = await shop.run("A2", 400)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "misspelt")

    with pytest.raises(RPCError, match="misspelt"):
        await sweeping.Sweeper(Backend(shop.root)).check_workflows()

    assert (await shop.client.show(run.id)).needs_person
