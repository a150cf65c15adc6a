"""The system that both act on. It misbehaves by the seed, enforces no policy, and logs each write that it makes."""

import asyncio
import json
import random
import socket
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Any

from benchmarks.chaos.wire import HOST, SETTLE, TIMEOUT

Entry = dict[str, Any]

WRITES = ("refund", "void", "credit", "email")
WRITE_FAULTS = {
    "fails before its write": 0.02,
    "fails after its write": 0.02,
    "writes, then times out": 0.02,
    "times out, then writes": 0.02,
    "drops the connection, then writes": 0.01,
    "hangs for long, then writes": 0.004,
}
FAULTS = {
    "refund": WRITE_FAULTS,
    "void": WRITE_FAULTS,
    "credit": WRITE_FAULTS,
    "email": WRITE_FAULTS | {"answers OK without writing": 0.015},
    "find": {"lookup fails": 0.1},
    "read": {"read fails": 0.01},
}
DELAYS = {
    "times out, then writes": TIMEOUT + 2,
    "drops the connection, then writes": SETTLE / 4,
    "hangs for long, then writes": TIMEOUT + 18,
}


class Destination(ThreadingTCPServer):
    """Only `credit` is idempotent: it ignores an operation id that it has seen."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 512

    def __init__(self, seed: int) -> None:
        super().__init__((HOST, 0), _Handler)
        self.log: list[Entry] = []
        self._seed = seed
        self._lock = threading.RLock()
        self._calls: Counter[tuple[str, str]] = Counter()
        self._under_way: Counter[str] = Counter()
        self._written: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)  # by kind and claim
        self._operations: dict[str, Entry] = {}
        self._standing: defaultdict[str, dict[int, int]] = defaultdict(dict)  # by order: refund number -> amount
        self._paid = 0

    def note(self, kind: str, **details: Any) -> Entry:
        with self._lock:
            self.log.append({"number": len(self.log), "at": time.time(), "kind": kind, **details})
            return self.log[-1]

    def find(self, operation: str) -> Entry | None:
        with self._lock:
            return self._operations.get(operation)

    def is_working_on(self, operation: str) -> bool:
        with self._lock:
            return self._under_way[operation] > 0

    async def drain(self) -> None:
        """Returns once every write that was asked for is made or lost."""
        while any(self._under_way.copy().values()):
            await asyncio.sleep(0.1)

    def answer(self, name: str, args: Entry, connection: socket.socket) -> None:
        operation = args["operation"] if name in WRITES else ""
        with self._lock:
            fault = self._draw_fault(name, args["claim"])
            self._under_way[operation] += 1
        if fault in ("drops the connection, then writes", "fails before its write", "lookup fails", "read fails"):
            _drop(connection)
        time.sleep(DELAYS.get(fault, 0))
        with self._lock:
            skipped = fault in ("fails before its write", "answers OK without writing")
            result = {} if skipped else self._do(name, args)
            self._under_way[operation] -= 1
        if fault == "fails after its write":
            _drop(connection)
        if fault == "writes, then times out":
            time.sleep(TIMEOUT + 2)
        with suppress(OSError):  # the connection was dropped, or its worker killed
            connection.sendall(json.dumps(result).encode() + b"\n")

    def _draw_fault(self, name: str, claim: str) -> str:
        """By the claim and the call's number, so that both systems meet the same faults whatever the timing."""
        self._calls[name, claim] += 1
        odds = FAULTS[name]
        chance = random.Random(f"{self._seed} {name} {claim} {self._calls[name, claim]}")
        fault = chance.choices([*odds, ""], [*odds.values(), 1 - sum(odds.values())])[0]
        if fault:
            self.note("fault", fault=fault, call=name, claim=claim)
        return fault

    def _do(self, name: str, args: Entry) -> Any:
        if name == "find":
            return self.find(args["operation"])
        if name == "read":
            return self._read(args["claim"], args["order"])
        if name == "credit" and args["operation"] in self._operations:
            return self._operations[args["operation"]]
        entry = self._operations[args["operation"]] = self.note(name, **args)
        self._written[name, args["claim"]].append(entry)
        if name == "refund":
            self._standing[args["order"]][entry["number"]] = args["amount"]
            self._paid += args["amount"]
        elif name == "void":
            self._standing[args["order"]].pop(args["refund"], None)
        return entry

    def _read(self, claim: str, order: str) -> Entry:
        standing = self._standing[order]
        return {
            "order_refunded": sum(standing.values()),
            "refunded": sum(standing.get(refund["number"], 0) for refund in self._written["refund", claim]),
            "credits": len(self._written["credit", claim]),
            "emails": len(self._written["email", claim]),
            "all_paid": self._paid,
        }


class _Handler(StreamRequestHandler):
    def handle(self) -> None:
        assert isinstance(self.server, Destination)
        line = self.rfile.readline()
        if line.endswith(b"\n"):  # otherwise its worker was killed before it had asked
            name, args = json.loads(line)
            self.server.answer(name, args, self.connection)


def _drop(connection: socket.socket) -> None:
    with suppress(OSError):  # its worker was killed first
        connection.shutdown(socket.SHUT_RDWR)
