"""A wider file is on disk, and remit.yaml no longer asks for publishing. No door may run it or activate it."""

import asyncio

import pytest
from temporalio.client import WorkflowFailureError

from remit import NotAllowed
from remit.cli.worker import long_lived_worker
from remit.client.backend import backend_of
from remit.client.schedules import Schedules
from remit.service import tokens
from tests.support.governed import PUBLISHING, SPEC, active, cap, govern, publish, remit
from tests.support.shop_project import call, until
from tests.support.web import Web, give_roles, post

LARGE = {"order_id": "A2", "amount": 400}


@pytest.fixture
def widened(shop_files):
    """The published version, and sam's open request for a wider one."""
    give_roles(shop_files)
    shop_files.add("remit.yaml", "\ntrust_signals: true\n")
    first = govern(shop_files)
    cap(shop_files, 100, 500)
    shop_files.change(SPEC, "owner:", 'schedule: {cron: "0 9 1 * *", inputs: {order_id: A2, amount: 400}}\nowner:')
    request = publish(shop_files).request
    shop_files.change("remit.yaml", PUBLISHING, "")
    shop_files.change("remit.yaml", "[rita, rob]", "[sam, olga]")
    return first, request


def test_the_command_line_runs_the_published_version_and_says_so(widened, shop_files, temporal):
    arguments = ["run", SPEC, "-i", "order_id=A2", "-i", "amount=400", "--as", "sam", "--json", "--detach"]
    edited = remit(shop_files, *arguments)
    shop_files.change(SPEC, "is delivered", "is deliverd")
    broken = remit(shop_files, *arguments)
    assert edited.json["version"] == broken.json["version"] == widened[0]
    assert "has unpublished changes" in edited.err and "does not compile" in broken.err
    assert remit(shop_files, *arguments, "--executor", "model:openai:gpt-5").code == 1


async def test_no_worker_schedule_workflow_signal_executor_or_author_activates_it(widened, shop):
    first, request = widened
    client = await shop.open(worker=False)
    async with long_lived_worker(backend_of(client)):
        assert await Schedules(backend_of(client)).sync() == {}
        with pytest.raises(NotAllowed, match="its author"):
            await client.decide(request, "approve", by="sam")
        assert (await client.publish("refund", by="sam")).state == "waiting"

        script = [call("publish", spec="refund"), call("issue_refund", **LARGE)]
        run = await client.wait(await client.start("refund", LARGE, executor=shop.script(script), by="sam"))
        assert (run.version, [action.decision for action in run.actions]) == (first, ["deny", "escalate"])

        await (await shop.workflow(run.id)).signal(
            "decision", {"request": request, "as": "rita", "decision": "approve"}
        )
        await until(lambda: shop.entries(run.id, "refused-signal"))

        shop.change(SPEC, "started_by: support\n", "")  # only the published version keeps Temporal's clients out
        temporal, queue = await backend_of(client).connection.temporal(), backend_of(client).deps.task_queue
        with pytest.raises(WorkflowFailureError) as failure:
            await temporal.execute_workflow("refund", LARGE, id=f"outside-{queue}", task_queue=queue)
        assert "may not start" in str(failure.value.cause)
    assert (await asyncio.to_thread(active, shop), shop.log) == (first, [])


async def test_over_http_only_another_member_of_the_authorised_role_activates_it(widened, shop):
    first, request = widened
    await shop.open(worker=False)
    web, path = Web(shop), f"/api/requests/{request}/decision"
    run = (await web.api("sam").post("/api/runs", json={"spec": "refund", "inputs": LARGE})).json()
    assert run["version"] == first

    agent = web.nobody(authorization=f"Bearer {tokens.issue(web.deps, run=run['id'], lifetime=600)}")
    callers = [agent, web.api("sam"), web.api("olga"), web.api("ana")]
    assert [(await one.post(path, json={"verb": "approve"})).status_code for one in callers] == [401, 403, 403, 404]
    (version, _) = (await web.api("sue").get("/api/specs/refund/versions")).json()
    assert (await web.api("sue").post(f"/api/specs/refund/versions/{version['id']}/restore")).status_code == 404

    (item,) = (await web.api("rita").get("/api/requests", params={"mine": True})).json()["items"]
    assert (item["id"], item["kind"]) == (request, "approval")
    rita = await web.browser("rita")
    assert "s change to" in (await rita.get("/")).text
    assert "+- May refund up to $500." in (await rita.get(f"/requests/{request}")).text
    assert "rita approved it. It is active." in (await post(rita, f"/requests/{request}", verb="approve")).text
    assert (await web.api("rob").post(path, json={"verb": "reject"})).status_code == 409


async def test_on_the_web_any_role_of_a_spec_suspends_it_and_only_its_owner_resumes(shop):
    give_roles(shop)
    await shop.run(script=[call("<b>steal</b>")])
    web = Web(shop)
    ana, sue = web.api("ana"), await web.browser("sue")

    assert (await ana.post("/api/suspend", json={"all": True})).status_code == 403
    assert (await ana.post("/api/suspend", json={"spec": "refund", "reason": "<i>odd</i>"})).status_code == 200
    assert (await ana.post("/api/resume", json={"spec": "refund"})).status_code == 403
    assert (await ana.get("/api/incidents")).json() == []
    assert "steal" not in (await ana.get("/api/specs/refund/docket")).text

    assert "Open incidents for you: forbidden action" in (await sue.get("/")).text
    for page in [(await sue.get(path)).text for path in ("/incidents", "/specs/refund/docket")]:
        assert "&lt;b&gt;steal" in page and "&lt;i&gt;odd" in page
    (incident,) = await shop.client.incidents()
    await post(sue, f"/incidents/{incident.id}", reason="on it")
    await post(sue, "/resume", scope="spec refund")
    assert (await shop.client.incidents(), await shop.client.suspensions()) == ([], [])

    await post(await web.browser("olga"), "/suspend", scope="tool send_email")
    assert [found.scope for found in await shop.client.suspensions()] == ["tool send_email"]
    assert await shop.client.resume(tool="send_email", by="olga") == []
