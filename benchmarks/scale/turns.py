"""The time of a turn early and late in one long run, by an instant scripted model."""

import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from pydantic_ai import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.usage import RequestUsage

from benchmarks.bench.stage import result_of
from remit import Client
from remit.client.backend import backend_of
from remit.executors.model import ModelExecutor
from remit.worker import working

EARLY, LATE, SPREAD = 50, 500, 10  # the turns within SPREAD of each cover one whole jump of the transcript's window


async def measure(root: Path) -> dict[str, float]:
    asked_at: list[float] = []

    async def script(_messages: list[ModelMessage], _info: AgentInfo) -> ModelResponse:
        asked_at.append(time.perf_counter())
        done = len(asked_at) > LATE + SPREAD + 1
        part = TextPart("Done.") if done else ToolCallPart("progress", {"job": str(len(asked_at))})
        return ModelResponse([part], usage=RequestUsage(input_tokens=1, output_tokens=1))

    model = ModelExecutor("scripted:instant", FunctionModel(script))
    async with Client(root) as client, working(client):
        backend_of(client).deps.model = lambda _: model
        await result_of(client, await client.start("browse", {"job": "none"}, executor="model:scripted:instant"))
    lengths = [later - earlier for earlier, later in pairwise(asked_at)]
    early, late = (median(lengths[turn - SPREAD : turn + SPREAD]) for turn in (EARLY, LATE))
    return {
        "turn_50_ms": round(early * 1000, 1),
        "turn_500_ms": round(late * 1000, 1),
        "turn_500_vs_50": round(late / early, 2),
    }
