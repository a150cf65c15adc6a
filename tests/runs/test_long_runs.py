import pytest

from remit.ledger import operations
from tests.support.shop_project import call


@pytest.mark.timeout(600)
async def test_500_turns_of_100_kb_finish_and_limits_and_requests_survive_continue_as_new(shop):
    shop.change(
        "specs/refund.spec", "Limits:\n", "Limits:\n- At most 600 proposals.\n- At most 500 calls of read_page.\n"
    )
    reads = [call("read_page", number=number, size=100_000) for number in range(501)]
    work = [
        call("issue_refund", order_id="A2", amount=400),
        call("send_email", order_id="A2", to="a2@example.com", body=""),
    ]

    run = await shop.run("A2", 400, script=[*reads, *work])

    assert [action.decision for action in run.actions[499:]] == ["allow", "deny", "escalate"]
    first_event = (await (await shop.workflow(run.id)).fetch_history()).events[0]
    assert first_event.workflow_execution_started_event_attributes.continued_execution_run_id
    assert (await shop.decide(run, "approve")).verification == "verified"


async def test_a_result_larger_than_temporal_takes_is_kept_whole(shop):
    work = [
        call("issue_refund", order_id="A1", amount=30),
        call("send_email", order_id="A1", to="a1@example.com", body=""),
    ]
    run = await shop.run(script=[call("read_page", number=1, size=3_000_000), *work])
    with shop.backend.deps.ledger.reading() as db:
        assert (run.state, len(operations.get(db, run.actions[0].operation).result)) == ("completed", 3_000_000)
