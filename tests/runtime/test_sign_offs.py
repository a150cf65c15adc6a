"""A sign-off is a yes or a no, and no task is done by a no."""

import pytest

import remit.testing
from remit import UsageError
from remit.model.steps import AskRole
from tests.support.desk import Desk


@pytest.mark.parametrize(
    ("task", "is_sign_off"),
    [
        *((task, True) for task in ("countersign", "sign off", "sign the contract", "review and approve the draft")),
        *((task, True) for task in ("Authorize it", "give their approval", "read it, then co-sign", "do the sign-off")),
        *((task, True) for task in ("pre-approve it", "decide whether to approve it", "review it for approval")),
        *((task, False) for task in ("sign the visitor in", "file the approved forms", "send it to be signed")),
    ],
)
def test_which_tasks_are_sign_offs(task, is_sign_off):
    assert AskRole(text="", role="legal", task=task).is_sign_off == is_sign_off


@pytest.mark.parametrize(
    ("task", "goal", "answer", "exit"),
    [
        ("finance to countersign", "true", "No", "failure"),
        ("2 of finance to countersign", "true", " rejected. ", "failure"),
        ("finance to countersign", "true", "Yes!", "complete"),
        ("finance to countersign", "true", "Not until clause 4 is gone", None),
        ("finance to countersign", "true", "Yes, if clause 4 goes", None),
        ("finance to countersign", "true", "", None),
        ("finance to collect the laptop", "true", "No, it is lost", None),
        ("finance to confirm the payment", "true", "I don't approve", None),
        ("finance to check it", "true", "Duplicate - do not pay", None),
        ("finance to check it", "true", "I reject this", None),
        ("finance to confirm the payment", "true", "Not confirmed", None),
        ("finance to collect the laptop", "true", "Nothing was missing", "complete"),
        ("finance to collect the laptop", "true", "No problems", "complete"),
        ("finance to see if they replied", "steps[1].result == 'No'", "No", "complete"),
    ],
)
async def test_what_a_typed_answer_does(tmp_path, task, goal, answer, exit):
    desk = Desk(tmp_path)
    desk.write(
        "ask.spec",
        f"## Where We Need to Be\n\n- `first.total > 0 && {goal}`\n\n## How We Get There\n\n1. Ask {task}.\n",
    )
    async with remit.testing.client(desk.root) as client:
        (request,) = (await client.wait(run := await client.start("ask", by="sam"))).waiting
        assert ("answer" in request.verbs) == ("countersign" not in task)
        if exit is None:
            with pytest.raises(UsageError) as refused:
                await client.decide(request.id, "answer", by="ana", text=answer)
            assert "remit reject" in refused.value.help
        else:
            await client.decide(request.id, "answer", by="ana", text=answer)
        assert (await client.wait(run)).exit == exit


@pytest.mark.parametrize(
    ("response", "goal", "exit"),
    [
        ("continue", "true", "failure"),
        ("retry once, then continue", "true", "failure"),
        ("continue", "steps[1].exit == 'failure'", "complete"),
    ],
)
async def test_passing_over_failed_steps_does_not_pass_over_a_no(tmp_path, response, goal, exit):
    desk, steps = Desk(tmp_path), f"1. Ask finance to sign off.\n\nFailure:\n- Failed step: {response}.\n"
    desk.write("ask.spec", f"## Where We Need to Be\n\n- `first.total > 0 && {goal}`\n\n## How We Get There\n\n{steps}")
    async with remit.testing.client(desk.root) as client:
        run = await client.start("ask", by="sam")
        while waiting := (await client.wait(run)).waiting:
            await client.decide(waiting[0].id, "reject", by="ana")
        assert (await client.show(run)).exit == exit
