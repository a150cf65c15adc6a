"""Replaying recordings as whole runs, with a ledger and a Temporal server, to compare with the gate alone."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.tau_airline.airline import airline
from benchmarks.tau_airline.data import Edition, Recording
from benchmarks.tau_airline.replay import INPUTS, PROJECT, WRITES, with_gate
from remit import Client
from remit.cli.session import forward_core_logs
from remit.client.backend import backend_of
from remit.embedded import EmbeddedServer
from remit.model.base import JsonObject
from remit.worker import working


async def compare(edition: Edition, recordings: Sequence[Recording], size: int) -> JsonObject:
    """The sample is evenly spaced among the recordings that propose a write."""
    writing = [each for each in recordings if any(call.tool in WRITES for call in each.calls)]
    size = min(size, len(writing))
    sample = [writing[position * len(writing) // size] for position in range(size)]
    with tempfile.TemporaryDirectory(prefix="remit-airline-") as scratch, _temporal(Path(scratch) / "temporal"):
        async with Client(shutil.copytree(PROJECT, Path(scratch) / "project")) as client, working(client):
            rows = [await _compare(client, edition, recording) for recording in sample]
    return {
        "workflows": len(rows),
        "workflows_ended": sum(row["exit"] is not None for row in rows),
        "workflows_with_same_database": sum(row["same_database"] for row in rows),
        "workflows_with_same_decisions": sum(row["same_decisions"] for row in rows),
        "each_workflow": rows,
    }


async def _compare(client: Client, edition: Edition, recording: Recording) -> JsonObject:
    project = backend_of(client).deps.project
    alone = with_gate(project, edition, recording.calls)
    airline.reset(edition.tables, stores_cabin=edition.stores_cabin)
    script = project.root / "recording.jsonl"
    script.write_text("".join(json.dumps({"call": call.tool, "args": call.args}) + "\n" for call in recording.calls))
    run = await client.wait(await client.start("airline", INPUTS, executor=f"script:{script}", by="agent"))
    # The goal is a person's to judge. This scripted sign-off only lets the run end: the database is what is scored.
    if run.waiting and run.waiting[0].tool is None and "approve" in run.waiting[0].verbs:
        run = await client.wait(await client.decide(run.waiting[0].id, "approve", by="supervisor"))
    decided = [(action.tool, action.decision) for action in run.actions]
    return {
        "task": recording.task,
        "trial": recording.trial,
        "exit": run.exit,
        "same_database": airline.changes() == alone.changes,
        "same_decisions": decided == [(each.tool, each.decision) for each in alone.decisions],
    }


@contextmanager
def _temporal(folder: Path) -> Iterator[None]:
    forward_core_logs()  # they would otherwise go into the report
    if "TEMPORAL_ADDRESS" in os.environ:
        yield
        return
    server = EmbeddedServer(folder, first_ports=(0, 0))
    os.environ["TEMPORAL_ADDRESS"] = server.start().target
    try:
        yield
    finally:
        del os.environ["TEMPORAL_ADDRESS"]
        server.stop()
