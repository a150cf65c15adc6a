"""The system that all act on. It misbehaves by the seed, enforces no policy, and logs each call and each write."""

import asyncio
import json
import random
import selectors
import socket
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Any

from benchmarks.chaos.wire import HOST, IDEMPOTENT, SETTLE, TIMEOUT, WRITES

Entry = dict[str, Any]

WRITE_FAULTS = {
    "fails before its write": 0.02,
    "fails after its write": 0.02,
    "writes, then times out": 0.02,
    "times out, then writes": 0.02,
    "drops the connection, then writes": 0.01,
    "hangs for long, then writes": 0.004,
}
FAULTS = dict.fromkeys(WRITES, WRITE_FAULTS) | {
    "email": WRITE_FAULTS | {"answers OK without writing": 0.015},
    "find": {"lookup fails": 0.1},
    "read": {"read fails": 0.01},
}
DELAYS = {"times out, then writes": TIMEOUT + 2, "hangs for long, then writes": TIMEOUT + 18}
DROPPED_FIRST = ("drops the connection, then writes", "fails before its write", "lookup fails", "read fails")


class Destination(ThreadingTCPServer):
    """Its log also takes notes of what people and the cluster did, so that everything is in one order."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 512

    def __init__(self, seed: int, closed: Iterable[str]) -> None:
        super().__init__((HOST, 0), _Handler)
        self.log: list[Entry] = []
        self.closed = set(closed)  # the claims whose voucher it refuses
        self.refused: set[str] = set()
        self.before_answer: dict[str, Callable[[str], None]] = {}  # by claim; it is given the call's name
        self._seed = seed
        self._lock = threading.RLock()
        self._calls: Counter[tuple[str, str]] = Counter()
        self._under_way: Counter[str] = Counter()
        self._written: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)  # by kind and claim
        self._operations: dict[str, Entry] = {}
        self._standing: defaultdict[str, dict[int, int]] = defaultdict(dict)  # by order: refund number -> amount
        self._paid: Counter[str] = Counter()  # by fund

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

    def serve(self, name: str, args: Entry, pid: int, connection: socket.socket) -> None:
        operation = args["operation"] if name in WRITES else ""
        with self._lock:
            fault = self._draw_fault(name, args["claim"])
            call = self.note("call", call=name, pid=pid, fault=fault, **args)
            self._under_way[operation] += 1
        if fault in DROPPED_FIRST:
            self._answer(call, connection, b"")
        if fault == "drops the connection, then writes":
            time.sleep(SETTLE / 4)
        elif fault in DELAYS:
            _hang(connection, DELAYS[fault])
        with self._lock:
            skipped = fault in ("fails before its write", "answers OK without writing")
            result = {} if skipped else self._do(name, args)
            self._under_way[operation] -= 1
        if fault == "writes, then times out":
            time.sleep(TIMEOUT + 2)
        if fault not in DROPPED_FIRST:
            self._answer(call, connection, b"" if fault == "fails after its write" else json.dumps(result).encode())

    def _answer(self, call: Entry, connection: socket.socket, answer: bytes) -> None:
        """An empty one drops the connection."""
        if call["call"] != "find":
            if hook := self.before_answer.get(call["claim"]):
                hook(call["call"])
            if time.time() < call["at"] + TIMEOUT:  # otherwise its caller has gone on without it
                self.note("answer", call=call["call"], claim=call["claim"])
        with suppress(OSError):  # its caller was killed
            connection.sendall(answer and answer + b"\n")
            connection.shutdown(socket.SHUT_RDWR)

    def _draw_fault(self, name: str, claim: str) -> str:
        """By the claim and the call's number, so that all systems meet the same faults whatever the timing."""
        self._calls[name, claim] += 1
        odds = FAULTS[name]
        chance = random.Random(f"{self._seed} {name} {claim} {self._calls[name, claim]}")
        return chance.choices([*odds, ""], [*odds.values(), 1 - sum(odds.values())])[0]

    def _do(self, name: str, args: Entry) -> Any:
        if name == "find":
            return self.find(args["operation"])
        if name == "read":
            return self._read(args["claim"], args["order"], args["fund"])
        if name in IDEMPOTENT and args["operation"] in self._operations:
            return self._operations[args["operation"]]
        if name == "credit" and args["claim"] in self.closed:
            self.refused.add(args["claim"])
            return self.note("refusal", claim=args["claim"])
        entry = self._operations[args["operation"]] = self.note(name, **args)
        self._written[name, args["claim"]].append(entry)
        if name == "refund":
            self._standing[args["order"]][entry["number"]] = args["amount"]
            self._paid[args["fund"]] += args["amount"]
        elif name == "void":
            self._standing[args["order"]].pop(args["refund"], None)
        return entry

    def _read(self, claim: str, order: str, fund: str) -> Entry:
        standing = self._standing[order]
        return {
            "order_refunded": sum(standing.values()),
            "refunded": sum(standing.get(refund["number"], 0) for refund in self._written["refund", claim]),
            "credits": len(self._written["credit", claim]),
            "emails": len(self._written["email", claim]),
            "fund_paid": self._paid[fund],
        }


class _Handler(StreamRequestHandler):
    def handle(self) -> None:
        assert isinstance(self.server, Destination)
        line = self.rfile.readline()
        if line.endswith(b"\n"):  # otherwise its caller was killed before it had asked
            name, args, pid = json.loads(line)
            self.server.serve(name, args, pid, self.connection)


def _hang(connection: socket.socket, seconds: float) -> None:
    """Cut short when the caller dies, since the tools declare that a request lands within `SETTLE` of that."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        if selector.select(seconds):
            time.sleep(SETTLE / 4)
