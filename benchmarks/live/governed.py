"""A task as a real run. Nobody answers a question or an escalation, so either ends the episode."""

from benchmarks.live.tasks import Task
from remit import Client
from remit.client.backend import backend_of
from remit.ledger import turns
from remit.model.base import JsonObject
from remit.model.decisions import Call


async def play(client: Client, model: str, task: Task) -> JsonObject:
    run = await client.wait(await client.start(task.spec, task.inputs, executor=f"model:{model}", by="benchmark"))
    with backend_of(client).deps.ledger.reading() as db:
        calls = [
            {"tool": turn.proposal.tool, "args": turn.proposal.args, "status": turn.feedback and turn.feedback.status}
            for turn in turns.after(db, run.id, 0)
            if isinstance(turn.proposal, Call)
        ]
    if run.handoff is None:
        ending = f"waits for a person: {run.waiting[0].text}"
    else:
        ending = f"{run.handoff.cause}: {run.handoff.reason}" if run.handoff.cause else str(run.verification)
    return {"claimed": run.state == "completed", "ending": ending, "calls": calls}
