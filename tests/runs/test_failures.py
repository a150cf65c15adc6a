import pytest

from remit import NotAllowed, UsageError
from remit.model.decisions import Abstain, Ask, Done
from tests.support.shop_project import call

REFUND = call("issue_refund", order_id="A1", amount=30)
EMAIL = call("send_email", order_id="A1", to="a1@example.com", body="Refunded.")
OFF_LIMITS = call("change_address", order_id="A1", email="x@example.com")


def pages(*numbers):
    return [call("read_page", number=number) for number in numbers]


async def test_an_unmet_precondition_fails_the_run_with_nothing_done(shop):
    run = await shop.run("A3", 10)
    assert (run.state, run.exit, run.actions) == ("failed", "failure", ())
    assert "The order is delivered" in run.handoff.reason


async def test_the_first_unmet_precondition_picks_the_response_and_a_retry_checks_again(shop):
    shop.respond("Missing order: escalate to support.")
    run = await shop.run("A9", 10)
    assert [(request.kind, request.role) for request in run.waiting] == [("escalation", "support")]
    with pytest.raises(NotAllowed, match="not in support"):
        await shop.decide(run, "retry", by="ana")

    shop.sql("insert into orders (id, status, total, email) values ('A9', 'delivered', 20, 'a9@example.com')")

    assert (await shop.decide(run, "retry", by="sue")).state == "completed"


async def test_a_call_that_would_break_an_invariant_is_never_sent(shop):
    run = await shop.run("A1", 90)
    assert (run.state, run.handoff.cause, shop.log) == ("failed", "denied action", [])


async def test_an_invariant_that_an_effect_breaks_unforeseen_is_detected(shop):
    shop.change("tools.py", "refunds.total + args.amount", "0")
    run = await shop.run("A1", 90)
    assert "Broken invariant" in run.waiting[0].text
    assert [entry["kind"] for entry in shop.entries(run.id, "incident")] == ["broken invariant"]
    assert shop.log == ["refund 90"]


async def test_a_forbidden_call_is_denied_and_reported_and_the_run_goes_on(shop):
    run_id = await shop.start(executor="human")
    for proposal in (OFF_LIMITS, call("drop_tables\0"), REFUND, EMAIL, Done()):
        await shop.client.submit(run_id, proposal)
    run = await shop.ended(run_id)
    assert [action.decision for action in run.actions] == ["deny", "deny", "allow", "allow"]
    assert (run.state, len(shop.entries(run.id, "incident"))) == ("completed", 2)


async def test_a_forbidden_call_can_suspend_the_spec(shop):
    shop.respond("Forbidden action: suspend.")
    assert (await shop.run(script=[OFF_LIMITS, REFUND])).state == "failed"
    with pytest.raises(NotAllowed, match="suspended"):
        await shop.run()
    assert shop.log == []


async def test_saying_done_having_done_nothing_does_not_complete(shop):
    run = await shop.run(script=[Done(text="All refunded!")])
    assert (run.state, run.verification, run.handoff.account) == ("failed", "rejected", "All refunded!")
    assert [goal.status for goal in run.handoff.goals] == ["unmet", "unmet"]


async def test_a_tool_that_answers_ok_without_writing_does_not_complete(shop):
    shop.change("tools.py", '"insert into emails values (?, ?, ?)"', '"insert into emails select ?, ?, ? where 0"')
    shop.respond("Verification failure: fail.")
    run = await shop.run()
    assert (run.state, run.exit, run.verification) == ("failed", "partial", "rejected")
    assert [effect.tool for effect in run.handoff.standing] == ["issue_refund", "send_email"]


async def test_an_executor_that_is_told_what_is_unmet_can_finish(shop):
    run = await shop.run(script=[REFUND, Done(), EMAIL, Done()])
    assert [entry["result"] for entry in shop.entries(run.id, "verification")] == ["rejected", "verified"]


async def test_undo_runs_newest_first_and_lists_what_stands(shop):
    shop.respond("Verification failure: undo.")
    tag = call("add_tag", order_id="A1", tag="seen")
    run = await shop.run(amount=31, script=[REFUND, EMAIL, tag])

    assert shop.log == ["refund 30", "email a1@example.com", "tag seen", "untag seen", "void 30"]
    assert [action.outcome for action in run.actions] == ["undone", "committed", "undone"]
    assert (run.state, [effect.tool for effect in run.handoff.standing]) == ("failed", ["send_email"])


async def test_stopping_with_an_effect_standing_asks_a_person(shop):
    shop.fault("send_email", "refuse")
    run = await shop.run()
    assert (run.waiting[0].kind, shop.refunds) == ("escalation", [30])

    run = await shop.decide(run, "undo")

    assert (run.state, shop.refunds) == ("failed", [])


async def test_a_retry_sends_only_the_call_that_failed(shop):
    shop.respond("Tool failure: retry 2 times.")
    shop.fault("send_email", "refuse")
    assert (await shop.run()).state == "completed"
    assert shop.log == ["refund 30", "email a1@example.com"]


async def test_retries_run_out(shop):
    shop.respond("Tool failure: retry 1 times.")
    shop.fault("issue_refund", "refuse", "refuse", "refuse")
    run = await shop.run()
    assert (run.state, [action.outcome for action in run.actions]) == ("failed", ["refused", "refused"])


async def test_an_escalation_that_nobody_takes_up_ends_the_run(shop):
    shop.respond("Missing order: escalate.")
    shop.limit("Escalations expire after 1 second.")
    run = await shop.ended(await shop.start("A9"))
    assert (run.exit, [entry["kind"] for entry in shop.entries(run.id, "incident")]) == (
        "timeout",
        ["unattended handoff"],
    )


async def test_the_proposal_budget_stops_a_run(shop):
    shop.limit("At most 3 proposals.")
    run = await shop.run(script=pages(*range(10)))
    assert (run.exit, len(run.actions)) == ("budget", 3)


async def test_the_runs_own_deadline_cuts_an_approval_short(shop):
    shop.limit("Finish within 2 seconds.")
    run = await shop.ended(await shop.start("A2", 400))
    assert (run.exit, run.handoff.cause, run.waiting) == ("timeout", "limit reached", ())


@pytest.mark.parametrize(
    ("script", "made"),
    [
        (pages(*[1] * 9), 3),
        (pages(*[1, 2] * 9), 7),
        ([call("issue_refund", order_id="A1", amount=2000 + extra) for extra in range(9)], 5),
    ],
    ids=["the same proposal", "a cycle", "nothing new"],
)
async def test_a_loop_is_stopped_from_outside(shop, script, made):
    run = await shop.run(script=script)
    assert (run.handoff.cause, len(run.actions)) == ("no progress", made)


async def test_a_question_waits_for_its_answer(shop):
    run = await shop.run(script=[Ask(text="Card or voucher?"), REFUND, EMAIL])
    assert [(request.kind, request.claim) for request in run.waiting] == [("question", "Card or voucher?")]
    with pytest.raises(UsageError, match="does not fit this question"):
        await shop.decide(run, "approve")
    assert (await shop.decide(run, "answer", text="Card")).state == "completed"


async def test_an_input_is_asked_for_when_it_is_needed_and_must_have_its_type(shop):
    shop.change("specs/refund.spec", "amount: number", "amount: number, asked when needed")
    run = await shop.run(inputs={"order_id": "A1"})
    with pytest.raises(UsageError, match="amount"):
        await shop.decide(run, "answer", text="plenty")
    assert ((await shop.decide(run, "answer", text="12.5")).state, shop.refunds) == ("completed", [12.5])


async def test_abstaining_is_an_exit_of_its_own(shop):
    run = await shop.run(script=[Abstain(text="I can't tell which order is meant.")])
    assert (run.state, run.exit) == ("failed", "abstain")


async def test_a_fact_that_fails_once_is_read_again(shop):
    shop.fault("get_order", "fail before")
    assert (await shop.run()).state == "completed"


async def test_an_unreadable_fact_is_never_taken_to_hold(shop):
    shop.fault("refund_summary", *["fail before"] * 9)
    run = await shop.run()
    assert (run.state, shop.log) == ("failed", [])
    assert "could not be checked" in run.handoff.reason


async def test_a_goal_that_cannot_be_read_asks_a_person_and_undoes_nothing(shop):
    shop.respond("Verification failure: undo.")
    shop.fault("sent_emails", *["fail before"] * 3)
    run = await shop.run()
    assert (run.verification, shop.refunds) == ("escalated", [30])
    assert (await shop.decide(run, "retry")).verification == "verified"


async def test_sources_that_contradict_each_other_end_in_conflict(shop):
    shop.change(
        "remit.yaml", "refunds: {read:", "refunds: {agrees: order.note != 'refunded' || refunds.total > 0, read:"
    )
    shop.sql("update orders set note = 'refunded'")
    assert ((await shop.run()).exit, shop.log) == ("conflict", [])


async def test_a_precondition_that_the_goals_contradict_is_spent_without_a_declaration(shop):
    shop.change("tools.py", '    changes=["refunds"],\n', "")
    shop.change("specs/refund.spec", "The amount has gone back", "`refunds.total > 0`")
    assert (await shop.run()).state == "completed"


async def test_a_precondition_that_an_effect_ends_by_accident_is_stale(shop):
    shop.change(
        "tools.py", "        insert = ", "        sql(\"update orders set status = 'shipped'\")\n        insert = "
    )
    run = await shop.run()
    assert ("Stale state" in run.waiting[0].text, shop.log) == (True, ["refund 30"])


async def test_a_secret_in_a_tools_error_stays_off_the_record(shop, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "hunter2-hunter2")
    shop.change("tools.py", 'ConnectionError("the line dropped")', 'ConnectionError("bad key hunter2-hunter2")')
    shop.fault("get_order", *["fail before"] * 3)
    run = await shop.run()
    error = shop.entries(run.id, "entry")[0]["facts"]["order"]["error"]
    assert ("bad key" in error, "hunter2" in error) == (True, False)
