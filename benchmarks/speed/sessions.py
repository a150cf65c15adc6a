"""Guarded calls of an agent's own tools, beside the activities of a bare workflow."""

import time
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from benchmarks.bench import own_tools
from benchmarks.speed.bare import bare_activities
from remit import Client
from remit.client.backend import backend_of
from remit.worker import working

CALLS = 20  # in one session or workflow, whose start and end are not timed


async def measure(root: Path, *, rounds: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {"activity": [], "read": [], "effect": []}
    async with (
        Client(root) as client,
        working(client),
        bare_activities(await backend_of(client).connection.temporal()) as activities,
    ):
        contenders: dict[str, Callable[[], Awaitable[float]]] = {
            "activity": lambda: activities(CALLS),
            "read": lambda: _calls(client, own_tools.look_up, lambda _: {}),
            "effect": lambda: _calls(client, own_tools.add_note, lambda number: {"text": f"note {number}"}),
        }
        for number in range(rounds + 1):
            for name in list(contenders)[:: -1 if number % 2 else 1]:
                samples[name].append(await contenders[name]())
    each = {name: median(times[1:]) / CALLS for name, times in samples.items()}  # the first round warms up
    return {
        **{f"session_{kind}_vs_activity": round(each[kind] / each["activity"], 3) for kind in ("read", "effect")},
        **{f"session_{name}_ms": round(seconds * 1000, 2) for name, seconds in each.items()},
    }


async def _calls(client: Client, tool: Callable[..., str], more: Callable[[int], dict[str, str]]) -> float:
    job = f"job-{uuid.uuid4().hex}"
    async with client.session("chat", {"job": job}) as session:
        started = time.perf_counter()
        for number in range(CALLS):
            answer = await session.call(tool.__name__, {"job": job, **more(number)}, key=str(number), run=tool)
            assert answer.status == "ok", answer
        seconds = time.perf_counter() - started
        assert (await session.finish()).exit == "complete"
    return seconds
