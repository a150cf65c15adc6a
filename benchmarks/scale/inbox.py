"""Whole pages, with few requests open and with many. Each ledger is one real run, copied with another job each time."""

import shutil
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median

import httpx

from benchmarks.scale.copies import copy_run
from remit import Client
from remit.client.backend import backend_of
from remit.service import search, tokens
from remit.web.app import create_app
from remit.web.settings import WebSettings
from remit.worker import working

SIZES, ROUNDS = (1_000, 10_000), 40
# Who asks, for which page, and how many cards it must have.
PAGES = {
    "inbox": ("ana", "/", 30),
    "inbox_of_another_role": ("zed", "/", 0),
    "inbox_others": ("ana", "/?others=true", 0),
    "search_one": ("ana", "/?q=stamp+job777", 1),
    "search_all": ("ana", "/?q=stamp", 30),
    "search_none": ("ana", "/?q=nothing", 0),
    "search_runs": ("ana", "/runs?q=job777", 1),
}


async def measure(root: Path) -> dict[str, float]:
    async with Client(root) as client, working(client):
        run = await client.wait(await client.start("approve", {"job": "job0"}, by="sam"))
    figures: dict[str, float] = {}
    async with AsyncExitStack() as stack:
        timers = []
        for size in SIZES:
            grown = Path(shutil.copytree(root, f"{root}-{size}"))
            _grow(grown / ".remit" / "ledger.db", run.id, size)
            client, started = await stack.enter_async_context(Client(grown)), time.perf_counter()
            for kind in search.KINDS:
                while search.index_some(backend_of(client).trigger(), kind):
                    pass
            figures["index_run_and_request_ms"] = round((time.perf_counter() - started) * 1000 / size, 2)
            timers.append(_timer(client, stack))
        for name in PAGES:
            samples = [[await timed(name) for timed in timers] for _ in range(ROUNDS)]
            few, many = (median(column) for column in zip(*samples, strict=True))
            figures |= {f"{name}_10k_ms": round(many * 1000, 1), f"{name}_10k_vs_1k": round(many / few, 2)}
    return figures


def _grow(ledger: Path, run: str, size: int) -> None:
    with closing(sqlite3.connect(ledger)) as db, db:
        (first,) = db.execute("select min(rowid) from remit_requests").fetchone()
        copy_run(db, run, size - 1)
        job = f"'job' || (rowid - {first})"
        db.execute(f"update remit_runs set inputs = replace(inputs, 'job0', {job}), created_at = created_at + rowid")
        db.execute(f"update remit_requests set args = replace(args, 'job0', {job}), opened_at = opened_at - rowid")
        db.execute("delete from remit_terms")
        for kind in ("run", "request"):
            db.execute(f"insert into remit_terms select '{kind}', ':due:', id from remit_{kind}s")


def _timer(client: Client, stack: AsyncExitStack) -> Callable[[str], Awaitable[float]]:
    backend = backend_of(client)
    app = create_app(backend, WebSettings.from_environment({"REMIT_WEB_RATE": "100000"}))
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    stack.push_async_callback(http.aclose)
    bearers = {person: tokens.issue(backend.deps, person=person, lifetime=3600) for person in ("ana", "zed")}

    async def timed(name: str) -> float:
        person, path, cards = PAGES[name]
        started = time.perf_counter()
        page = await http.get(path, headers={"authorization": f"Bearer {bearers[person]}"})
        seconds = time.perf_counter() - started
        if (page.status_code, page.text.count('class="card link')) != (200, cards):
            raise AssertionError(f"{path} does not show {cards} cards: {page.text[:2000]}")
        return seconds

    return timed
