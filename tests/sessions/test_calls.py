"""A session's calls, with no framework and no server."""

import asyncio
import threading
import time
from datetime import date

import pytest

from remit import NotAllowed, Refused, UsageError
from remit.service import sessions
from tests.support.desk import GOAL, fails, issue_refund, refund, world
from tests.support.shop_project import until


async def test_an_allowed_call_has_its_intent_on_the_record_before_the_tool_runs(desk):
    async with desk.session() as session:
        seen = []
        world.faults.append(lambda: seen.extend([desk.kinds()[-2:], len(desk.leases)]))
        answer = await refund(session, 30)
        assert (answer.status, answer.result, world.refunds) == ("ok", {"refund": 1}, [("A1", 30)])
        assert seen[0] == ["decision", "intent"] and seen[1] > 0
        assert desk.kinds()[-1] == "receipt" and desk.leases == []


@pytest.mark.parametrize(
    ("tool", "args", "why"),
    [
        ("issue_refund", {"order_id": "A1", "amount": 5000}, "No permission covers"),
        ("issue_refund", {"order_id": "A1", "amount": "lots"}, "must be a number"),
        ("issue_refund", {"order_id": "A1", "amount": float("nan")}, "must be an object"),
        ("issue_refund", {"order_id": "A1\0", "amount": 5}, "must be an object"),
        ("drop_tables", {}, "not a tool of this contract"),
    ],
)
async def test_a_denied_call_is_not_made_and_the_conversation_goes_on(desk, tool, args, why):
    async with desk.session() as session:
        answer = await session.call(tool, args, key="1", run=lambda **_: world.refunds.append("ran"))
        assert answer.status == "denied" and why in answer.message and world.refunds == []
        assert (await refund(session, 5)).status == "ok"


async def test_the_same_key_gives_the_same_answer_on_any_connection_and_another_key_is_another_call(desk):
    async with desk.session() as session:
        first = await refund(session, 10, "one")
        assert await refund(session, 10, "one") == first
    async with desk.session() as session:
        assert await refund(session, 10, "one") == first
        assert (await refund(session, 10, "two")).result == {"refund": 2}
        with pytest.raises(UsageError, match="belongs to another call"):
            await refund(session, 11, "two")
    assert world.refunds == [("A1", 10), ("A1", 10)]


async def test_one_key_that_is_sent_many_times_at_once_is_one_call(desk):
    async with desk.session() as session:
        world.faults.append(lambda: asyncio.sleep(0.2))
        answers = await asyncio.gather(*(refund(session, 10) for _ in range(6)))
    assert [answer.result for answer in answers] == [{"refund": 1}] * 6 and len(world.refunds) == 1


async def test_with_no_key_an_effect_is_made_once_and_a_read_each_time(desk):
    async with desk.session() as session:
        for refunded in (0, 10):
            assert (await session.call("get_order", {"order_id": "A1"})).result["refunded"] == refunded
            assert (await session.call("issue_refund", {"order_id": "A1", "amount": 10})).status == "ok"
    assert world.refunds == [("A1", 10)]


async def test_with_no_key_each_spelling_of_a_call_is_that_call(desk):
    async with desk.session() as session:
        for amount in (5, 5.0, "5", "5.00"):
            assert (await session.call("issue_refund", {"order_id": "A1", "amount": amount})).result == {"refund": 1}


async def test_a_function_that_can_not_be_called_is_no_unknown_outcome(desk):
    async with desk.session() as session:
        assert (await session.call("add_note", {"text": "a"}, run=lambda other: 1)).status == "failed"
        for run in (5, lambda text: (yield)):
            with pytest.raises(UsageError, match="`run` must be a function"):
                await session.call("add_note", {"text": "a"}, run=run)


async def test_a_job_asks_a_person_before_an_irreversible_call_is_repeated(desk):
    desk.as_job()
    async with desk.session() as session:
        await refund(session, 10, "one")
        assert (await refund(session, 10, "two")).status == "pending"
        assert "already made this same call" in (await desk.client.inbox())[0].text
    assert len(world.refunds) == 1


async def test_a_python_value_is_given_as_its_json(desk):
    async with desk.session() as session:
        assert (await session.call("add_note", {"text": date(2030, 1, 2)}, key="1")).status == "ok"
    assert world.notes == [("2030-01-02", "")]


async def test_a_tool_that_remit_holds_is_made_by_remit_and_never_by_the_agent(desk):
    async with desk.session() as session:
        assert [tool.name for tool in session.tools] == ["send_email"]
        sent = await session.call("send_email", {"to": "c1@example.com"}, key="1", run=lambda to: pytest.fail("ran"))
        refused = await session.call("send_email", {"to": "x@example.com"}, key="2")
    assert (sent.result, refused.status, world.emails) == ({"sent": "c1@example.com"}, "denied", ["c1@example.com"])


async def test_no_other_executor_can_have_an_agents_tool_called(desk):
    desk.write("lines.jsonl", '{"call": "issue_refund", "args": {"order_id": "A1", "amount": 5}}\n')
    async with desk.session():
        run = await desk.client.wait(await desk.client.start("chat", {"customer": "c1"}, executor="script:lines.jsonl"))
    assert "only a session can call it" in run.actions[0].error and world.refunds == []


class TestApprovals:
    async def test_the_call_waits_for_its_agent_and_is_made_once_days_later(self, desk):
        async with desk.session() as session:
            asked = await refund(session, 400, order="A2")
            assert asked.status == "pending" and await refund(session, 400, order="A2") == asked
            assert [request.id for request in await desk.client.inbox()] == [asked.request]
            await desk.client.advance("3 days")
            await desk.client.decide(asked.request, "approve", by="ana")
            await desk.client.advance("3 days")
            assert world.refunds == []
            async with desk.attach() as back:
                assert [(await refund(back, 400, order="A2")).status for _ in range(2)] == ["ok", "ok"]
            assert (await desk.client.show("chat-1")).actions[0].approved_by == ("ana",)
        assert world.refunds == [("A2", 400)]

    async def test_the_call_is_gated_again_on_the_facts_as_they_are_when_the_agent_comes_back(self, desk):
        async with desk.session() as session:
            await desk.client.decide((await refund(session, 400)).request, "approve", by="ana")
            await desk.client.wait("chat-1")
            world.frozen = True
            assert (await refund(session, 400)).status == "denied" and world.refunds == []

    async def test_an_approval_is_for_one_key(self, desk):
        async with desk.session() as session:
            await desk.client.decide((await refund(session, 400, "one")).request, "approve", by="ana")
            assert (await refund(session, 400, "two")).status == "pending" and world.refunds == []

    async def test_an_edit_is_what_is_made_and_the_agent_is_told(self, desk):
        async with desk.session() as session:
            await desk.client.decide((await refund(session, 400)).request, "approve", by="ana", edits={"amount": 70})
            for _ in range(2):
                assert "ana edited the call" in (await refund(session, 400)).message
        assert world.refunds == [("A1", 70)]

    async def test_an_edit_passes_the_audit_though_other_calls_came_between(self, desk):
        async with desk.session() as session:
            asked = [await refund(session, amount, order="A2") for amount in (200, 300)]
            for one, amount in zip(asked, (150, 250), strict=True):
                await desk.client.decide(one.request, "approve", by="ana", edits={"amount": amount})
            for amount in (5, 200, 300):
                await refund(session, amount, order="A2")
        assert [amount for _, amount in world.refunds] == [5, 150, 250]

    async def test_a_rejection_and_an_expiry_are_answers_and_end_nothing(self, desk):
        desk.add("chat.spec", "\nLimits:\n- Approvals expire after 1 hour.\n")
        async with desk.session() as session:
            asked, _ = await refund(session, 400), await refund(session, 300)
            await desk.client.decide(asked.request, "reject", by="ana", text="too much")
            rejected = await refund(session, 400)
            await desk.client.advance("2 hours")
            assert (rejected.status, rejected.message) == ("rejected", "ana rejected issue_refund: too much")
            assert [(await refund(session, amount)).status for amount in (300, 5)] == ["expired", "ok"]

    async def test_other_calls_pass_those_that_wait_and_each_is_decided_alone(self, desk):
        async with desk.session() as session:
            first, second, small = await asyncio.gather(*(refund(session, amount) for amount in (400, 300, 5)))
            assert (small.status, (await desk.client.wait("chat-1")).state) == ("ok", "escalated")
            await desk.client.decide(second.request, "approve", by="ana")
            assert [(await refund(session, amount)).status for amount in (400, 300)] == ["pending", "ok"]
            await desk.client.decide(first.request, "reject", by="ana")
            assert (await desk.client.wait("chat-1")).state == "executing"
        assert world.refunds == [("A1", 5), ("A1", 300)]

    async def test_whoever_attached_can_not_approve(self, desk):
        async with desk.session(), desk.client.session("chat", id="chat-1", by="ana") as session:
            with pytest.raises(NotAllowed, match="proposed its calls"):
                await desk.client.decide((await refund(session, 400)).request, "approve", by="ana")

    async def test_a_run_is_not_finished_over_an_open_request(self, desk):
        async with desk.session() as session:
            asked = await refund(session, 400)
            run = await session.finish()
            assert run.exit is None and [request.id for request in run.waiting] == [asked.request]
            await desk.client.decide(asked.request, "approve", by="ana")
            assert (await refund(session, 400)).status == "ok" and (await session.finish()).exit == "complete"

    @pytest.mark.parametrize("change", ["cancel", "amend"])
    async def test_a_cancel_or_an_amend_voids_an_approval_that_has_not_been_used(self, desk, change):
        async with desk.session() as session:
            await desk.client.decide((await refund(session, 400)).request, "approve", by="ana")
            await (
                desk.client.cancel("chat-1") if change == "cancel" else desk.client.amend("chat-1", {"customer": "c2"})
            )
            assert (await refund(session, 400)).status == "dropped" and world.refunds == []

    async def test_past_a_hundred_waiting_calls_the_next_is_refused(self, desk, monkeypatch):
        monkeypatch.setattr("remit.runtime.session.MOST_WAITING", 2)
        async with desk.session() as session:
            statuses = [(await refund(session, amount)).status for amount in (100, 200, 300)]
        assert statuses == ["pending", "pending", "error"]


class TestAtOnce:
    async def test_calls_that_share_nothing_really_run_side_by_side(self, desk):
        meeting = threading.Barrier(4, timeout=30)

        def meet(**_):
            return {"met": meeting.wait()}

        calls = [("get_order", {"order_id": "A1"}), ("add_note", {"text": "a"})]
        calls += [("issue_refund", {"order_id": order, "amount": 5}) for order in ("A1", "A2")]
        async with desk.session() as session:
            answers = await asyncio.gather(*(session.call(*call, key=str(call), run=meet) for call in calls))
        assert [answer.status for answer in answers] == ["ok"] * 4

    async def test_calls_that_are_under_way_are_not_a_lack_of_progress(self, desk):
        desk.as_job()
        together = asyncio.Barrier(8)

        async def read(order_id):
            return order_id, await asyncio.wait_for(together.wait(), 30)

        async with desk.session() as session:
            calls = (session.call("get_order", {"order_id": str(number)}, run=read) for number in range(8))
            assert {answer.status for answer in await asyncio.gather(*calls)} == {"ok"}

    async def test_a_tool_may_call_another_through_the_same_session(self, desk):
        async with desk.session() as session:

            async def delegate(**_):
                return (await refund(session, 5)).result

            assert (await session.call("add_note", {"text": "a"}, key="1", run=delegate)).result == {"refund": 1}

    async def test_calls_on_one_resource_each_see_the_one_before(self, desk):
        async with desk.session() as session:
            world.faults += [lambda: asyncio.sleep(0.05)] * 2
            answers = await asyncio.gather(*(refund(session, 30, str(number)) for number in range(5)))
        assert sorted(answer.status for answer in answers) == ["denied"] * 3 + ["ok"] * 2

    async def test_a_limit_counts_calls_that_are_still_under_way(self, desk):
        desk.add("chat.spec", "\nLimits:\n- At most 3 calls of add_note.\n")
        async with desk.session() as session:
            world.faults += [lambda: asyncio.sleep(0.3)] * 3
            await asyncio.gather(*(session.call("add_note", {"text": str(n)}, key=str(n)) for n in range(8)))
        assert len(world.notes) == 3

    async def test_a_rule_on_history_sees_a_call_that_was_made_beside_it(self, desk):
        desk.add("chat.spec", "- May not call `add_note` when `history.exists(call, call.tool == 'add_note')`.\n")
        async with desk.session() as session:
            world.faults.append(lambda: asyncio.sleep(0.2))
            await asyncio.gather(*(session.call("add_note", {"text": str(n)}, key=str(n)) for n in range(3)))
        assert len(world.notes) == 1

    async def test_a_precondition_that_one_call_spends_does_not_stop_the_call_beside_it(self, desk):
        desk.as_job()
        desk.add("chat.spec", "\n## Where We Are\n\n- `first.refunded == 0`\n")
        async with desk.session() as session:
            world.faults.append(lambda: asyncio.sleep(0.2))
            first = asyncio.create_task(refund(session, 5))
            await until(lambda: world.refunds)
            assert [(await call).status for call in (refund(session, 5, order="A2"), first)] == ["ok", "ok"]
            assert (await session.finish()).verification == "verified"

    @pytest.mark.parametrize("ending", ["cancel", "finish", "forbidden"])
    async def test_a_run_ends_only_once_the_calls_under_way_have(self, desk, ending):
        desk.add("chat.spec", "\nFailure:\n- Forbidden action: fail.\n")
        going_on = asyncio.Event()
        async with desk.session() as session:
            world.faults.append(going_on.wait)
            call = asyncio.create_task(refund(session, 5))
            await until(lambda: world.refunds)
            ends = {
                "cancel": lambda: desk.client.cancel("chat-1"),
                "finish": session.finish,
                "forbidden": lambda: session.call("drop_tables", key="x"),
            }
            end = asyncio.create_task(ends[ending]())
            await asyncio.sleep(0.5)
            assert (await desk.client.show("chat-1")).exit is None
            going_on.set()
            await asyncio.gather(call, end)
            run = await desk.client.wait("chat-1")
            assert run.exit and len(run.handoff.standing) == 1 and not run.handoff.unknown and desk.leases == []


class TestFaults:
    async def test_a_refusal_is_a_failure_and_gives_back_its_share_of_a_limit(self, desk):
        desk.add("chat.spec", "\nLimits:\n- At most 1 call of add_note.\n")

        def refuse(**_):
            raise Refused("the ticket is locked")

        async with desk.session() as session:
            refused = await session.call("add_note", {"text": "a"}, key="1", run=refuse)
            assert (refused.status, refused.message) == ("failed", "the ticket is locked")
            assert (await session.call("add_note", {"text": "a"}, key="2")).status == "ok"

    @pytest.mark.parametrize(("verb", "status", "made"), [("happened", "ok", 1), ("did-not-happen", "ok", 2)])
    async def test_any_other_error_is_an_unknown_outcome_that_a_person_settles(self, desk, verb, status, made):
        async with desk.session() as session:
            world.faults.append(fails(ConnectionError("reset")))
            doubted = await refund(session, 5)
            assert doubted.status == "unknown" and await refund(session, 5) == doubted
            assert (await session.call("get_order", {"order_id": "A1"}, key="read")).status == "ok"
            await desk.client.decide(doubted.request, verb, by="sue")
            assert ((await refund(session, 5)).status, len(world.refunds)) == (status, made)

    async def test_the_same_call_under_another_key_is_denied_while_the_first_is_in_doubt(self, desk):
        async with desk.session() as session:
            world.faults.append(fails(TimeoutError()))
            statuses = [
                (await session.call("add_note", {"text": text}, key=key)).status for text, key in ("a1", "a2", "b3")
            ]
            assert statuses == ["unknown", "denied", "ok"]
            assert (await session.finish()).exit is None

    async def test_a_lookup_settles_it(self, desk):
        desk.declare("issue_refund", "lookup: {call: find_refund, with: {order_id: args.order_id}}")
        async with desk.session() as session:
            world.faults.append(fails(ConnectionError()))
            assert (await refund(session, 5)).result == {"id": "found"} and await desk.client.inbox() == []

    async def test_an_idempotent_tool_is_called_again_with_the_same_id(self, desk):
        desk.declare("add_note", "idempotent: true", "operation_id: token")
        async with desk.session() as session:
            world.faults.append(fails(ConnectionError()))
            assert (await session.call("add_note", {"text": "a", "token": "mine"}, key="1")).status == "ok"
            assert world.notes == [("a", (await desk.client.show("chat-1")).actions[0].operation)]
            assert desk.kinds().count("intent") == 2

    @pytest.mark.parametrize(
        ("declared", "status"), [("timeout: 9", "unknown"), ("refused_when: error.contains('locked')", "failed")]
    )
    async def test_a_result_that_reports_an_error_is_no_commit(self, desk, declared, status):
        desk.declare("add_note", declared)
        async with desk.session() as session:
            assert (
                await session.call("add_note", {"text": "a"}, key="1", run=lambda **_: {"error": "locked"})
            ).status == status

    async def test_a_call_that_outlasts_its_timeout_is_asked_about_and_its_late_receipt_settles_that(self, desk):
        going_on = asyncio.Event()
        async with desk.session() as session:
            world.faults.append(going_on.wait)
            call = asyncio.create_task(refund(session, 5))
            await until(lambda: world.refunds)
            await desk.client.advance("35 seconds")
            (asked,) = await desk.client.inbox()
            with pytest.raises(NotAllowed, match="still running"):
                await desk.client.decide(asked.id, "did-not-happen", by="sue")
            going_on.set()
            assert (await call).status == "ok" and await desk.client.inbox() == []
            assert (await session.finish()).exit == "complete"

    async def test_a_read_that_never_reports_bothers_nobody(self, desk):
        going_on = asyncio.Event()
        async with desk.session() as session:
            call = asyncio.create_task(
                session.call("get_order", {"order_id": "A1"}, key="1", run=lambda **_: going_on.wait())
            )
            await until(lambda: "intent" in desk.kinds())
            await desk.client.advance("1 minute")
            assert await desk.client.inbox() == [] and (await session.finish()).exit == "complete"
            going_on.set()
            assert (await call).status in ("ok", "failed")

    async def test_a_call_that_is_cancelled_while_its_tool_runs_is_unknown(self, desk):
        async with desk.session() as session:
            world.faults.append(asyncio.Event().wait)
            args = {"order_id": "A1", "amount": 5}
            call = asyncio.create_task(session.call("issue_refund", args, key="A1 5", run=issue_refund))
            await until(lambda: world.refunds)
            call.cancel()
            await until(lambda: "receipt" in desk.kinds())
            await desk.client.advance("1 minute")
            assert (await refund(session, 5)).status == "unknown" and len(world.refunds) == 1

    async def test_a_tool_on_a_thread_is_watched_and_reported_after_its_caller_is_cancelled(self, desk, monkeypatch):
        monkeypatch.setattr("remit.sdk.session.HEARTBEAT", 0.01)
        began, may_end, beats = threading.Event(), threading.Event(), []
        monkeypatch.setattr("remit.ledger.operations.prolong", lambda *_: beats.append(1))

        def slow(text):
            began.set()
            return may_end.wait(30)

        async with desk.session() as session:
            calling = asyncio.create_task(session.call("add_note", {"text": "a"}, key="1", run=slow))
            await until(began.is_set)
            calling.cancel()
            await asyncio.wait([calling])
            beats.clear()
            await until(lambda: len(beats) > 2)
            may_end.set()
            assert (await session.call("add_note", {"text": "a"}, key="1", run=slow)).result is True
            assert desk.kinds().count("intent") == 1 and await desk.client.inbox() == []

    async def test_a_receipt_that_comes_while_the_call_is_asked_about_leaves_no_doubt(self, desk, monkeypatch):
        began, may_end, read = threading.Event(), threading.Event(), sessions.feedback_for_agent

        def slow(text):
            began.set()
            return may_end.wait(30)

        def after_the_receipt(*args):
            may_end.set()
            while (told := read(*args)) is None:
                time.sleep(0.01)
            return told

        async with desk.session() as session:
            first = asyncio.create_task(session.call("add_note", {"text": "a"}, key="1", run=slow))
            await until(began.is_set)
            monkeypatch.setattr(sessions, "feedback_for_agent", after_the_receipt)
            again = await session.call("add_note", {"text": "a"}, key="1", run=slow)
            assert (again.status, (await first).status, desk.kinds().count("intent")) == ("ok", "ok", 1)

    async def test_a_spec_can_have_a_refused_call_tried_again(self, desk):
        desk.add("chat.spec", "\nFailure:\n- Tool failure: retry once.\n")
        tries = []

        def flaky(**_):
            tries.append(1)
            if len(tries) == 1:
                raise Refused("busy")

        async with desk.session() as session:
            assert (await session.call("add_note", {"text": "a"}, key="1", run=flaky)).status == "ok" and len(
                tries
            ) == 2


class TestTheWholeRun:
    async def test_a_suspension_holds_effects_and_not_reads(self, desk):
        async with desk.session() as session:
            await desk.client.suspend("chat", by="sue")
            assert (await refund(session, 5)).status == "pending" and (await desk.client.wait("chat-1")).suspended
            assert (await session.call("get_order", {"order_id": "A1"}, key="read")).status == "ok"
            await desk.client.resume("chat", by="sue")
            assert (await refund(session, 5)).status == "ok"

    async def test_a_call_that_a_suspension_holds_sleeps_between_its_looks(self, desk):
        async with desk.session() as session:
            await desk.client.suspend(tool="issue_refund", by="sue")
            assert (await refund(session, 5)).status == "pending"
            await asyncio.wait_for(desk.client.advance("20 minutes"), 60)
            await desk.client.resume(tool="issue_refund", by="sue")
            assert (await refund(session, 5)).status == "ok"

    async def test_after_a_retry_of_a_conversation_a_new_key_is_still_a_new_call(self, desk):
        async with desk.session() as session:
            await refund(session, 5, key="1")
            await desk.client.cancel("chat-1")
            await desk.client.wait("chat-1")
            await desk.client.retry("chat-1", by="sam")
            answers = [await refund(session, amount, key=key) for key, amount in (("1", 5), ("2", 5), ("3", 3))]
        assert [answer.result["refund"] for answer in answers] == [1, 2, 3]

    async def test_an_escalation_holds_every_call(self, desk):
        desk.add("chat.spec", "\nFailure:\n- Denied action: escalate.\n")
        async with desk.session() as session:
            stopped, behind = await refund(session, 5000), await refund(session, 5)
            assert (stopped.status, behind.status, behind.request) == ("pending", "pending", stopped.request)
            await desk.client.decide(stopped.request, "retry", by="sue")
            assert [(await refund(session, amount)).status for amount in (5, 5000)] == ["ok", "denied"]

    async def test_finishing_too_soon_leaves_the_run_open_and_the_goals_are_read_by_remit(self, desk):
        desk.as_job()
        async with desk.session() as session:
            early = await session.finish("all done")
            assert (early.exit, [goal.status for goal in early.goals]) == (None, ["unmet"])
            await refund(session, 5)
            assert (await session.finish()).verification == "verified"
            assert [(await refund(session, amount)).status for amount in (5, 6)] == ["ok", "error"]
            assert (await session.finish()).verification == "verified" and len(world.refunds) == 1

    async def test_a_new_try_keeps_what_happened(self, desk):
        desk.add("chat.spec", GOAL)
        async with desk.session() as session:
            await refund(session, 5)
            await desk.client.cancel("chat-1")
            await desk.client.wait("chat-1")
            again = await desk.client.retry("chat-1", by="sue")
            assert (await refund(session, 5)).status == "ok"
            assert (await session.finish()).id == again and world.refunds == [("A1", 5)]

    async def test_a_step_of_remits_own_holds_calls_back_until_it_is_over(self, desk):
        desk.change("chat.spec", "Permissions:", "1. Ask finance to sign off.\n2. Help them.\n\nPermissions:")
        async with desk.session() as session:
            held = await refund(session, 5)
            assert held.status == "pending" and world.refunds == []
            await desk.client.decide(held.request, "answer", by="ana", text="yes")
            assert (await refund(session, 5)).status == "ok"

    @pytest.mark.parametrize("other", [{"spec": "watch"}, {"inputs": {"customer": "c2"}}, {"mode": "observe"}])
    async def test_an_id_is_attached_to_only_on_the_same_terms(self, desk, other):
        async with desk.session():
            with pytest.raises(UsageError, match="chat-1"):
                await desk.attach(**other).__aenter__()

    async def test_a_run_is_attached_to_under_its_own_contract(self, desk):
        async with desk.session():
            desk.write("chat.spec", "- not a spec")
        async with desk.session() as session:
            assert (await refund(session, 5)).status == "ok"
