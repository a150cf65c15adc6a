"""Whole runs: Remit and each peer take turns, and the medians are compared."""

import asyncio
import os
import time
import uuid
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.bench.stage import result_of
from benchmarks.speed.agents import SCRIPTED_MODEL, Contender, langgraph_agent, pydantic_ai_agent
from benchmarks.speed.bare import bare
from remit import Client
from remit.client.backend import backend_of
from remit.executors.model import ModelExecutor
from remit.worker import working

WARM_UP = 3


async def measure(root: Path, *, rounds: int, at_once: int, bursts: int) -> dict[str, float]:
    model = ModelExecutor("scripted:instant", SCRIPTED_MODEL)
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(Client(root))
        backend_of(client).deps.model = lambda _: model
        await stack.enter_async_context(working(client))

        def remit(executor: str) -> Contender:
            async def run(job: str) -> None:
                await result_of(client, await client.start("fulfil", {"job": job}, executor=executor))

            return run

        steps = {
            "remit": remit("steps"),
            "bare": await stack.enter_async_context(bare(await backend_of(client).connection.temporal())),
        }
        loops = {
            "remit": remit("model:scripted:instant"),
            "pydantic_ai": await stack.enter_async_context(pydantic_ai_agent(os.environ["TEMPORAL_ADDRESS"])),
        }
        if find_spec("langgraph"):
            loops["langgraph"] = stack.enter_context(langgraph_agent(root))

        await _take_turns(steps | {f"loop {name}": run for name, run in loops.items()}, WARM_UP, 1)
        latency = await _take_turns(steps, rounds, 1)
        loop = await _take_turns(loops, rounds, 1)
        burst = await _take_turns(steps, bursts, at_once)

    return {
        "latency_vs_bare": round(latency["remit"] / latency["bare"], 3),
        "throughput_vs_bare": round(burst["bare"] / burst["remit"], 3),
        **{f"loop_vs_{peer}": round(loop["remit"] / loop[peer], 3) for peer in loop if peer != "remit"},
        **{f"latency_{name}_ms": round(seconds * 1000, 1) for name, seconds in latency.items()},
        **{f"throughput_{name}_per_second": round(at_once / seconds, 1) for name, seconds in burst.items()},
        **{f"loop_{name}_ms": round(seconds * 1000, 1) for name, seconds in loop.items()},
    }


async def _take_turns(
    contenders: Mapping[str, Callable[[str], Awaitable[None]]], rounds: int, at_once: int
) -> dict[str, float]:
    """Median seconds for `at_once` runs. The order flips each round, so nobody always follows the same peer."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for number in range(rounds):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            started = time.perf_counter()
            await asyncio.gather(*(contenders[name](f"job-{uuid.uuid4().hex}") for _ in range(at_once)))
            samples[name].append(time.perf_counter() - started)
    return {name: median(times) for name, times in samples.items()}
