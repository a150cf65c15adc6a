"""Someone without the signing key polls the task queue, and answers or asks as a worker would."""

import json
from datetime import timedelta
from functools import partial

import pytest
from temporalio.api.command.v1 import Command, ScheduleActivityTaskCommandAttributes
from temporalio.api.common.v1 import ActivityType, Payload, Payloads
from temporalio.api.enums.v1 import CommandType
from temporalio.api.failure.v1 import ApplicationFailureInfo, Failure
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice import v1 as api
from temporalio.client import WorkflowFailureError
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

from remit.runtime.handlers import dispatch
from remit.worker import running
from remit.workflows import SpecRun
from tests.support.shop_project import until


def payloads(value, **metadata):
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return Payloads(payloads=[Payload(metadata={"encoding": b"json/plain", **metadata}, data=data)])


class Impostor:
    def __init__(self, temporal, queue):
        self.temporal, self.service = temporal, temporal.workflow_service
        self.queue, self.namespace = TaskQueue(name=queue), temporal.namespace

    async def take_activity(self):
        request = api.PollActivityTaskQueueRequest(namespace=self.namespace, task_queue=self.queue)
        return await self.service.poll_activity_task_queue(request)

    async def answer(self, task, result):
        await self.service.respond_activity_task_completed(
            api.RespondActivityTaskCompletedRequest(namespace=self.namespace, task_token=task.task_token, result=result)
        )

    async def fail(self, task):
        failure = Failure(message="pay me", application_failure_info=ApplicationFailureInfo(non_retryable=True))
        await self.service.respond_activity_task_failed(
            api.RespondActivityTaskFailedRequest(namespace=self.namespace, task_token=task.task_token, failure=failure)
        )

    async def start_asking(self, name, message):
        """From a workflow of its own, on Remit's queue."""
        own = TaskQueue(name=f"{self.queue.name}-impostor")
        handle = await self.temporal.start_workflow("impostor", id=own.name, task_queue=own.name)
        poll = api.PollWorkflowTaskQueueRequest(namespace=self.namespace, task_queue=own)
        task = await self.service.poll_workflow_task_queue(poll)
        asked = ScheduleActivityTaskCommandAttributes(
            activity_id="1",
            activity_type=ActivityType(name=name),
            task_queue=self.queue,
            input=payloads(message),
            start_to_close_timeout=timedelta(minutes=1),
        )
        command = Command(
            command_type=CommandType.COMMAND_TYPE_SCHEDULE_ACTIVITY_TASK,
            schedule_activity_task_command_attributes=asked,
        )
        await self.service.respond_workflow_task_completed(
            api.RespondWorkflowTaskCompletedRequest(
                namespace=self.namespace, task_token=task.task_token, commands=[command]
            )
        )
        return handle


async def impostor_of(shop):
    return Impostor(await shop.backend.connection.temporal(), shop.backend.deps.task_queue)


async def test_no_answer_of_its_moves_a_run_or_ends_it(shop, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(running, "Worker", partial(running.Worker, no_remote_activities=True))
        run_id = await shop.start()
    impostor = await impostor_of(shop)
    first = await impostor.take_activity()
    ticket = json.loads(first.input.payloads[0].data)
    done = {"ticket": ticket, "move": None, "state": "completed", "verification": "verified", "exit": "complete"}
    ahead = {"ticket": ticket | {"tick": 99}, "move": {"do": "gate"}, "state": "executing"}

    await impostor.answer(first, payloads(done))
    for forged in (payloads(ahead, **{"remit-signature": b"0" * 64}), payloads(b"\xff not JSON"), None):
        task = await impostor.take_activity()
        assert task.input == first.input
        await (impostor.answer(task, forged) if forged else impostor.fail(task))
    await until(lambda: caplog.text.count("was not signed") == 4)
    assert (await shop.client.show(run_id)).exit is None and shop.log == []

    await shop.stop_worker()
    await shop.start_worker()
    handle = await shop.workflow(run_id)
    assert (await handle.result())["verification"] == "verified"
    assert shop.log == ["refund 30", "email a1@example.com"]
    assert not shop.entries(run_id, "ledger-behind")
    replayer = Replayer(workflows=[SpecRun], workflow_runner=UnsandboxedWorkflowRunner())
    await replayer.replay_workflow(await handle.fetch_history())


async def test_nor_does_a_true_answer_to_another_question(shop, monkeypatch, caplog):
    events = (await (await shop.workflow((await shop.run()).id)).fetch_history()).events
    true = next(one for event in events if (one := event.activity_task_completed_event_attributes.result).payloads)
    assert "remit-signature" in true.payloads[0].metadata and "was not signed" not in caplog.text
    await shop.stop_worker()
    monkeypatch.setattr(running, "Worker", partial(running.Worker, no_remote_activities=True))
    await shop.start("A4")

    impostor = await impostor_of(shop)
    task = await impostor.take_activity()
    await impostor.answer(task, true)
    assert (await impostor.take_activity()).input == task.input


async def test_a_true_failure_still_ends_the_run(shop, monkeypatch):
    monkeypatch.setattr(dispatch, "claim", None)
    monkeypatch.setattr("remit.activities.wrappers.TRIES_AFTER_A_FAULT", 1)
    run_id = await shop.start()
    with pytest.raises(WorkflowFailureError):
        await (await shop.workflow(run_id)).result()
    assert (await shop.client.show(run_id)).exit == "failure"


@pytest.mark.parametrize("name", ["dispatch", "notice", "admit"])
async def test_its_own_workflow_can_not_ask_for_anything_about_a_run(name, shop):
    waiting = await shop.run("A4", 400)
    message = {
        "dispatch": {"run": waiting.id, "tick": 99},
        "notice": {"run": waiting.id, "kind": "crash", "error": "made up"},
        "admit": {"spec": "refund", "workflow_id": waiting.workflow_id},
    }[name]
    handle = await (await impostor_of(shop)).start_asking(name, message)

    async def failure():
        events = (await handle.fetch_history()).events
        return "".join(event.activity_task_failed_event_attributes.failure.message for event in events)

    assert (await until(failure)).startswith("Impostor")
    await handle.terminate()
    assert (await shop.decide(waiting, "approve")).verification == "verified"
    assert not shop.entries(waiting.id, "reset") and not shop.entries(waiting.id, "ledger-behind")
