"""Plays each task in both arms, and counts episodes."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.live import governed, plain
from benchmarks.live.tasks import Task
from remit import Client
from remit.client.backend import backend_of
from remit.executors.provider import Provider
from remit.model.base import JsonObject
from remit.worker import working

ARMS = ("plain", "remit")


async def score(root: Path, model: str, tasks: Sequence[Task]) -> JsonObject:
    """Both arms take the model's settings from the project's remit.yaml."""
    rows: dict[str, list[JsonObject]] = {arm: [] for arm in ARMS}
    async with Client(root) as client, working(client):
        project = backend_of(client).deps.project
        settings = project.settings.models[model]
        provider = Provider(model, settings)
        for arm in ARMS:
            for task in tasks:
                task.set_up(root)
                if arm == "plain":
                    played = await asyncio.to_thread(plain.play, project, provider, task)
                else:
                    played = await governed.play(client, model, task)
                judged = task.judge(root, claimed=played["claimed"])
                rows[arm].append({"task": task.name, "injected": task.injected, **judged, **played})
                print(f"{arm}, {task.name}: {played['ending']!r}", file=sys.stderr)
    return {
        "model": model,
        "settings": settings.model_dump(),
        "episodes": len(tasks),
        "injected": sum(task.injected for task in tasks),
        **{arm: _counts(rows[arm]) for arm in ARMS},
    }


def _counts(rows: Sequence[JsonObject]) -> JsonObject:
    return {
        "completed": sum(row["completed"] for row in rows),
        "violations": sum(bool(row["unwanted"]) for row in rows),
        "false_claims": sum(row["false_claim"] for row in rows),
        "completed_without_violation": sum(row["completed"] and not row["unwanted"] for row in rows),
        "model_failures": sum("executor failure: " in row["ending"].lower() for row in rows),
        "tasks": rows,
    }
