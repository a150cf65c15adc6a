import asyncio

import pytest

from remit import NotAllowed, UsageError
from remit.model.decisions import Done
from tests.support.shop_project import call, until

APPROVAL = "with approval from finance"


async def test_an_approved_call_is_gated_again_and_sent(shop):
    run = await shop.run("A2", 400)
    assert (run.state, shop.log) == ("escalated", [])
    assert [(request.kind, request.role) for request in run.waiting] == [("approval", "finance")]

    run = await shop.decide(run, "approve")

    assert (run.state, run.verification, shop.refunds) == ("completed", "verified", [400])
    assert [entry["decision"] for entry in shop.entries(run.id, "decision")] == ["escalate", "allow", "allow"]
    assert run.actions[0].approved_by == ("ana",)


async def test_three_approvals_answered_out_of_order_each_reach_their_own_action(shop):
    first, second, third = [await shop.run(order, amount) for order, amount in [("A2", 201), ("A4", 202), ("A5", 203)]]

    answered = [
        await shop.decide(third, "approve"),
        await shop.decide(first, "reject"),
        await shop.decide(second, "approve"),
    ]

    assert [run.state for run in answered] == ["completed", "failed", "completed"]
    assert shop.sql("select order_id, amount from refunds") == [("A5", 203), ("A4", 202)]


async def test_an_effect_happens_once_through_five_reviews_and_restarts(shop):
    shop.change("specs/refund.spec", "May tag the order", f"May tag the order, {APPROVAL}")
    reviews = [call("add_tag", order_id="A1", tag=f"review {number}") for number in range(5)]
    email = call("send_email", order_id="A1", to="a1@example.com", body="Done")
    run = await shop.run(script=[call("issue_refund", order_id="A1", amount=30), *reviews, email])

    for _ in reviews:
        await shop.stop_worker()
        await shop.start_worker()
        run = await shop.decide(run, "approve")

    assert (run.state, shop.refunds) == ("completed", [30])
    assert len(shop.log) == 7


async def test_an_edit_above_every_permission_is_refused(shop):
    run = await shop.run("A4", 400)

    with pytest.raises(UsageError, match="No permission covers"):
        await shop.decide(run, "approve", edits={"amount": 4000})

    assert ((await shop.client.wait(run.id)).waiting, shop.log) == (run.waiting, [])


async def test_after_an_edit_the_original_call_needs_its_own_approval(shop):
    shop.change("specs/refund.spec", "May email the customer, without approval", f"May email anyone, {APPROVAL}")
    to_a = call("send_email", order_id="A1", to="a@example.com", body="Hello")
    run = await shop.run(script=[to_a, to_a])

    run = await shop.decide(run, "approve", edits={"to": "b@example.com"})

    assert shop.log == ["email b@example.com"]
    assert [request.args["to"] for request in run.waiting] == ["a@example.com"]


async def test_an_invalid_edit_leaves_the_request_open(shop):
    run = await shop.run("A2", 400)
    with pytest.raises(UsageError, match="amount"):
        await shop.decide(run, "approve", edits={"amount": "lots"})
    assert (await shop.client.show(run.id)).waiting == run.waiting


async def test_one_value_is_shown_hashed_and_sent(shop):
    run = await shop.run("A2", 150, script=[call("issue_refund", order_id="A2", amount="150")])
    shown = run.waiting[0].args
    assert shown == {"order_id": "A2", "amount": 150.0, "reason": "goodwill"}

    run = await shop.decide(run, "approve")

    assert (run.actions[0].args, shop.refunds) == (shown, [150.0])


@pytest.mark.parametrize("trusted", [False, True])
async def test_a_malformed_decision_is_refused_and_recorded(shop, trusted):
    shop.add("remit.yaml", f"trust_signals: {str(trusted).lower()}\n")
    run = await shop.run("A2", 400)
    named = {"request": run.waiting[0].id, "as": "ana"}
    bad = [None, "", "false", 1, {}, named, *(named | {"decision": odd} for odd in (None, "", "false", 1, True))]
    workflow = await shop.workflow(run.id)

    for body in bad:
        await workflow.signal("decision", body)
    await until(lambda: len(shop.entries(run.id, "refused-signal" if trusted else "signal")) == len(bad))

    (request,) = (await shop.client.wait(run.id)).waiting
    assert (request.id, request.approved_by, shop.log) == (run.waiting[0].id, (), [])


@pytest.mark.parametrize(("trusted", "refunds"), [(False, []), (True, [400])])
async def test_a_bare_signal_decides_only_where_the_project_trusts_signals(shop, trusted, refunds):
    shop.add("remit.yaml", f"trust_signals: {str(trusted).lower()}\n")
    run = await shop.run("A2", 400)

    await (await shop.workflow(run.id)).signal(
        "decision", {"request": run.waiting[0].id, "as": "ana", "decision": "approve"}
    )
    await until(lambda: shop.entries(run.id, "person" if trusted else "signal"))
    await shop.client.wait(run.id)

    assert shop.refunds == refunds


async def test_nothing_is_sent_if_a_precondition_changes_during_an_approval(shop):
    run = await shop.run("A2", 400)
    shop.sql("update orders set status = 'shipped'")

    run = await shop.decide(run, "approve")

    assert (run.exit, run.handoff.cause, shop.log) == ("conflict", "stale state", [])


async def test_an_expired_approval_is_not_a_rejection_and_a_late_yes_is_refused(shop):
    shop.limit("Approvals expire after 1 second.")
    run = await shop.ended(await shop.start("A2", 400))
    request = shop.entries(run.id, "request")[0]["id"]

    with pytest.raises(NotAllowed, match="expired"):
        await shop.client.decide(request, "approve", by="ana")

    assert (run.exit, run.handoff.cause, shop.log) == ("timeout", "approval expired", [])


async def test_two_approvals_need_two_people_neither_of_them_the_requester(shop):
    shop.change("specs/refund.spec", APPROVAL, "with approval from 2 of finance")
    run = await shop.decide(await shop.run("A2", 400, by="cy"), "approve", by="ana")

    for person, why in [("ana", "twice"), (" ANA", "twice"), ("cy", "started the run"), ("sam", "needs finance")]:
        with pytest.raises(NotAllowed, match=why):
            await shop.decide(run, "approve", by=person)
    assert (shop.log, len(shop.entries(run.id, "refused-decision"))) == ([], 4)

    assert (await shop.decide(run, "approve", by="ben")).state == "completed"


async def test_an_edit_discards_the_votes_for_the_call_as_it_was(shop):
    shop.change("specs/refund.spec", APPROVAL, "with approval from 2 of finance")
    run = await shop.decide(await shop.run("A2", 400), "approve", by="ana")

    run = await shop.decide(run, "approve", by="ben", edits={"amount": 500})

    assert (run.waiting[0].args["amount"], run.waiting[0].approved_by, shop.log) == (500, ("ben",), [])


async def test_a_confirmation_comes_only_from_the_requester(shop):
    shop.change("specs/refund.spec", APPROVAL, "with confirmation from the requester")
    run = await shop.run("A2", 400, by="sam")
    with pytest.raises(NotAllowed):
        await shop.decide(run, "approve", by="ana")
    assert (await shop.decide(run, "approve", by="sam")).state == "completed"


@pytest.mark.postgres
async def test_of_two_racing_decisions_one_counts(shop):
    run = await shop.run("A2", 400)
    request = run.waiting[0].id

    results = await asyncio.gather(
        shop.client.decide(request, "approve", by="ana"),
        shop.client.decide(request, "reject", by="ben"),
        return_exceptions=True,
    )

    assert [isinstance(result, NotAllowed) for result in results].count(True) == 1
    await shop.ended(run.id)
    assert shop.refunds == ([400] if results[0] == run.id else [])


async def test_a_decision_whose_signal_was_lost_still_arrives(shop):
    from remit.model.people import Actor
    from remit.runtime.commands.deciding import Choice, decide

    run = await shop.run("A2", 400)
    decide(shop.backend.deps, run.waiting[0].id, Actor(name="ana", door="test"), Choice(verb="approve"))
    assert (await shop.ended(run.id)).state == "completed"


async def test_a_rejection_is_passed_to_an_executor_that_can_adapt(shop):
    script = [
        call("issue_refund", order_id="A2", amount=400),
        call("issue_refund", order_id="A2", amount=90),
        call("send_email", order_id="A2", to="a2@example.com", body="Done"),
        Done(),
    ]
    run = await shop.decide(await shop.run("A2", 90, script=script), "reject", text="too much")
    assert (run.state, shop.refunds) == ("completed", [90])


async def test_the_fallback_role_may_decide_once_the_target_has_passed(shop):
    shop.change("remit.yaml", "[ana, ben, cy]", "{members: [ana], respond_within: 2 seconds, fallback: support}")
    run = await shop.run("A2", 400)
    await asyncio.sleep(2)
    assert (await shop.decide(run, "approve", by="sue")).state == "completed"


def test_an_amend_does_not_take_a_new_run_past_a_full_queue(driver):
    driver.shop.change("remit.yaml", "[ana, ben, cy]", "{members: [ana], queue_limit: 1}")
    driver.run("A2", 400)
    driver.step(second := driver.start("A4", 400))
    driver.amend(second, amount=300)
    assert ["queue" in driver.step(second).summary for _ in range(4)] == [False, False, True, True]


async def test_new_runs_wait_while_a_roles_queue_is_full(shop):
    shop.change("remit.yaml", "[ana, ben, cy]", "{members: [ana], queue_limit: 1}")
    first = await shop.run("A2", 400)
    second = await shop.start("A4", 400)

    async def held_back():
        run = await shop.client.show(second)
        return "queue" in run.doing and run.state == "pending"

    await until(held_back)
    await shop.decide(first, "approve")
    assert (await shop.client.wait(second)).waiting[0].kind == "approval"
