"""Prometheus metrics: the ledger's, which are the same from any process, and one worker's own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest, start_http_server

from remit.errors import UsageError
from remit.ledger import Ledger, vitals
from remit.model.moves import State
from remit.observability.moves import MoveReport, Observer

HOST = "127.0.0.1"
BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)  # seconds


def of_ledger(ledger: Ledger) -> bytes:
    with ledger.reading() as db:
        runs, requests = vitals.runs_by_state(db), vitals.open_requests(db)
        backlogs = {
            ("effects_in_doubt", "Effects that are under way, or whose outcome is unknown"): vitals.in_doubt(db),
            ("leases", "Resources that an effect holds"): vitals.held_leases(db),
            ("open_incidents", "Incidents that nobody has acknowledged"): vitals.open_incidents(db),
        }
    registry, now = CollectorRegistry(), time.time()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"remit_{name}", f"{meaning}.", labels, registry=registry)

    by_state = gauge("runs", "Runs in the ledger, children included", "state")
    for state in get_args(State):
        by_state.labels(state).set(runs.get(state, 0))
    waiting = gauge("open_requests", "Requests that wait for a person", "kind", "role")
    oldest = gauge("open_requests_oldest_seconds", "The age of the oldest", "kind", "role")
    for (kind, role), backlog in requests.items():
        waiting.labels(kind, role or "").set(backlog.size)
        oldest.labels(kind, role or "").set(backlog.age(now))
    for (name, meaning), backlog in backlogs.items():
        gauge(name, meaning).set(backlog.size)
        gauge(f"{name}_oldest_seconds", "The age of the oldest").set(backlog.age(now))
    return generate_latest(registry)


@contextmanager
def serving_worker_metrics(port: int) -> Iterator[tuple[Observer, str]]:
    """What counts the moves, and the address to scrape. It has no login, so it is on loopback only."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    labels = ("spec", "move", "result")
    moves = Histogram("remit_move_seconds", "Moves by this worker.", labels, registry=registry, buckets=BUCKETS)

    def count_move(report: MoveReport) -> None:
        moves.labels(report.spec, report.move, "error" if report.error else "ok").observe(report.seconds)

    try:
        server, _ = start_http_server(port, HOST, registry)
    except OSError as error:
        message = f"can't listen on {HOST}:{port}: {error.strerror}"
        raise UsageError(message, help="choose another --metrics-port") from error
    try:
        yield count_move, f"http://{HOST}:{server.server_port}/metrics"
    finally:
        server.shutdown()
        server.server_close()
