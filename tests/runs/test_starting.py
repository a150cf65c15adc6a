import asyncio

import pytest
from temporalio.client import WorkflowFailureError

from remit import NotAllowed, UsageError
from tests.support.shop_project import until


def front_matter(shop, text):
    shop.change("specs/refund.spec", "# Give", f"---\n{text}\n---\n# Give")


async def start_by_name(shop, *arguments, spec="refund", id="outside"):
    temporal = await shop.backend.connection.temporal()
    queue = shop.backend.deps.task_queue
    return await temporal.execute_workflow(spec, args=arguments, id=f"{id}-{queue}", task_queue=queue)


@pytest.mark.postgres
async def test_the_same_id_and_inputs_name_one_run(shop):
    await shop.open()
    await asyncio.gather(*(shop.run(id="r1") for _ in range(4)))
    assert ((await shop.run(id="r1", amount="30.0")).state, shop.refunds) == ("completed", [30])
    with pytest.raises(UsageError, match="other inputs"):
        await shop.run(id="r1", amount=31)


@pytest.mark.parametrize("options", [{"amount": "lots"}, {"id": "a/b"}, {"executor": "magic"}, {"by": "\n"}])
async def test_wrong_usage_makes_no_run(shop, options):
    with pytest.raises(UsageError):
        await shop.start(**options)
    assert await shop.client.runs() == []


@pytest.mark.parametrize("line", ["started_by: finance", "expires: 2020-01-01"])
async def test_a_spec_can_refuse_to_start(shop, line):
    front_matter(shop, line)
    with pytest.raises(NotAllowed):
        await shop.start(by="sam")
    assert await shop.client.runs() == []


async def test_a_run_keeps_the_contract_that_it_started_with(shop):
    from remit import Client

    run = await shop.run("A2", 400)
    await shop.stop_worker()
    shop.change("specs/refund.spec", "May email the customer, without approval", "May not email the customer")
    async with Client(shop.root) as edited:
        await shop.start_worker(edited)
        await edited.start("refund", {"order_id": "A3", "amount": 1})
        finished = await shop.decide(run, "approve")
        await shop.stop_worker()
    assert (finished.state, finished.version) == ("completed", run.version)


async def test_any_temporal_client_can_start_a_spec_by_name(shop):
    await shop.run("A3")

    result = await start_by_name(shop, {"order_id": "A1", "amount": 30})

    run = await shop.client.show(result["id"])
    assert (result["verification"], run.principal, shop.refunds) == ("verified", "temporal", [30])
    assert await start_by_name(shop, {"order_id": "A1", "amount": 30}) == result
    assert shop.refunds == [30]


@pytest.mark.parametrize(
    ("spec", "argument", "why"),
    [("refund", {"order_id": "A1"}, "amount"), ("refund", [1], "object"), ("nothing", {}, "no spec")],
)
async def test_a_bad_start_by_name_fails_with_its_reason(shop, spec, argument, why):
    await shop.run("A3")
    with pytest.raises(WorkflowFailureError) as failure:
        await start_by_name(shop, argument, spec=spec)
    assert why in str(failure.value.cause)


async def test_temporal_shows_the_spec_its_state_and_its_verification(shop):
    run = await shop.run("A2", 400)
    workflow = await shop.workflow(run.id)

    async def shown():
        described = await workflow.describe()
        return {pair.key.name: pair.value for pair in described.typed_search_attributes} | {
            "type": described.workflow_type
        }

    async def escalated():
        return (await shown()).get("RemitState") == "escalated"

    await until(escalated)
    await shop.decide(run, "approve")
    await workflow.result()
    assert (await shown()).items() >= {
        "type": "refund",
        "RemitState": "completed",
        "RemitVerification": "verified",
    }.items()


async def test_a_tools_module_may_import_anything_and_read_the_environment(shop):
    shop.change(
        "tools.py",
        "import time\n",
        "import os\nimport time\n\nimport opentelemetry.trace\n\nHOME = os.environ['PATH']\n",
    )
    assert (await shop.run()).state == "completed"
