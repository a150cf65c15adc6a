"""Throughput with one worker and with two, when each tool takes 200 ms; and what a run costs."""

import asyncio
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.bench.stage import result_of, server_of
from benchmarks.bench.worker import worker_process
from remit import Client
from remit.client.backend import backend_of
from remit.worker.running import SLOTS

TOOL_SECONDS = 0.2
FEW_SLOTS = 4  # few enough that the tools, not a small machine's cores, are what a worker waits for


async def measure(root: Path) -> dict[str, float]:
    figures = {}
    async with Client(root) as client:
        for slots, runs in ((FEW_SLOTS, 60), (SLOTS, 200)):
            one, two = [await _burst(client, root, workers, slots, runs) for workers in (1, 2)]
            figures[f"one_worker_{slots}_slots_per_second"] = round(one["per_second"], 1)
            figures[f"two_workers_vs_one_{slots}_slots"] = round(two["per_second"] / one["per_second"], 2)
    return figures | {name: round(value, 1) for name, value in one.items() if name != "per_second"}


async def _burst(client: Client, root: Path, workers: int, slots: int, runs: int) -> dict[str, float]:
    async def run(number: int) -> str:
        run_id = await client.start("spread", {"job": f"{workers}_{slots}_{number}"})
        await result_of(client, run_id)
        return run_id

    with ExitStack() as stack:
        started = [
            stack.enter_context(worker_process(root, slots=slots, tool_seconds=TOOL_SECONDS)) for _ in range(workers)
        ]
        pids = {"worker": [worker.pid for worker in started], "server": [server_of(root)]}
        await run(-1)
        cpu, stored, began = (
            {name: _cpu(group) for name, group in pids.items()},
            _ledger_bytes(client),
            time.perf_counter(),
        )
        ids = await asyncio.gather(*map(run, range(runs)))
        seconds = time.perf_counter() - began
        costs = {f"{name}_cpu_ms_per_run": (_cpu(group) - cpu[name]) / runs * 1000 for name, group in pids.items()}
    temporal = await backend_of(client).connection.temporal()
    info = (await temporal.get_workflow_handle(backend_of(client).deps.workflow_id(ids[0])).describe()).raw_info
    return costs | {
        "per_second": runs / seconds,
        "ledger_kb_per_run": (_ledger_bytes(client) - stored) / runs / 1000,
        "history_events_per_run": info.history_length,
        "history_kb_per_run": info.history_size_bytes / 1000,
        "state_transitions_per_run": info.state_transition_count,
    }


def _cpu(pids: list[int]) -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def _ledger_bytes(client: Client) -> int:
    with backend_of(client).deps.ledger.reading() as db:
        return int(
            db.exec_driver_sql("select page_count * page_size from pragma_page_count, pragma_page_size").scalar_one()
        )
