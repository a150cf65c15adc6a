"""Reads that people and the gate wait for, on two ledgers of different sizes. Each is one real run, copied."""

import asyncio
import shutil
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.bench.stage import result_of
from benchmarks.scale.copies import copy_run
from remit import Client
from remit.client.backend import backend_of
from remit.ledger import meters
from remit.worker import working

SIZES = (100_000, 1_000_000)
OPEN, ROUNDS = 20, 200
Read = Callable[[], Awaitable[object]]


async def measure(root: Path) -> dict[str, float]:
    async with Client(root) as client, working(client):
        for number in range(OPEN + 1):
            run = await client.wait(await client.start("approve", {"job": f"job{number}"}))
        await result_of(client, await client.decide(run.waiting[0].id, "approve", by="ana"))
    small, large = (_reads(Path(shutil.copytree(root, f"{root}-{size}")), run.id, size) for size in SIZES)

    figures: dict[str, float] = {}
    for name in small:
        samples = [(await _timed(small[name]), await _timed(large[name])) for _ in range(ROUNDS)]
        few, many = (median(column) for column in zip(*samples, strict=True))
        figures |= {f"{name}_1m_ms": round(many * 1000, 2), f"{name}_1m_vs_100k": round(many / few, 2)}
    return figures


def _reads(root: Path, run: str, entries: int) -> dict[str, Read]:
    meter = _grow(root / ".remit" / "ledger.db", run, entries)
    client = Client(root)

    def check_limit() -> object:
        with backend_of(client).deps.ledger.reading() as db:
            return meters.used(db, meter, time.time() - 86_400)

    return {
        "inbox": client.inbox,
        "run_list": client.runs,
        "show": lambda: client.show(run),
        "limit_check": lambda: asyncio.to_thread(check_limit),
    }


def _grow(ledger: Path, run: str, entries: int) -> str:
    """Every copy is also charged to the shared limit, within its window. Returns that meter."""
    with closing(sqlite3.connect(ledger)) as db, db:
        (each,) = db.execute("select count(*) from remit_entries where run_id = ?", [run]).fetchone()
        copy_run(db, run, entries // each)
        db.execute(
            "insert into remit_charges (meter, number, operation_id, at, amount, total) "
            "select meter, number + n, operation_id || '-' || n, at, amount, total + n from copies, remit_charges"
        )
        return str(db.execute("select meter from remit_charges").fetchone()[0])


async def _timed(read: Read) -> float:
    started = time.perf_counter()
    await read()
    return time.perf_counter() - started
