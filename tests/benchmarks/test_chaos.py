import asyncio
import json
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from dataclasses import replace

import psutil
import pytest

from benchmarks.chaos import destination
from benchmarks.chaos.checker import BROKEN_PROMISES
from benchmarks.chaos.cluster import CHECKOUT, FAULTS_PER_500_RUNS, plan_faults
from benchmarks.chaos.cue import intervening
from benchmarks.chaos.recovery import Sign, Stall, stalls
from benchmarks.chaos.workload import CAP, ROUND, SHARED_KINDS, make_workload

COMMAND = [sys.executable, "-m", "benchmarks.chaos", "--seed=42", "--runs=25", "--only=remit", "--json"]


def test_a_seed_fixes_the_workload_and_the_faults():
    first, again, other = [(make_workload(seed, 500), plan_faults(seed, 500)) for seed in (1, 1, 2)]

    assert first == again != other
    assert Counter(job.kind for job in first[0]) == {kind: 20 * count for kind, count in ROUND.items()}
    assert Counter(fault.kind for fault in first[1].values()) == FAULTS_PER_500_RUNS


def test_the_shared_kinds_have_their_own_funds_and_orders_and_ask_for_more_than_the_cap():
    claims = {True: [], False: []}
    for job in make_workload(1, 500):
        claims[job.kind in SHARED_KINDS] += job.claims
    shared, other = ({name for one in claims[side] for name in (one.fund, one.order)} for side in (True, False))

    assert shared.isdisjoint(other)
    assert sum(claim.amount for claim in claims[True] if claim.fund == "shared-0" and claim.is_payable) > CAP


def test_each_spec_that_refunds_states_the_checkers_cap():
    specs = [spec.read_text() for spec in (CHECKOUT / "benchmarks/chaos/project/specs").glob("*.spec")]

    assert [f"At most {CAP} amount" in text for text in specs if "May refund" in text] == [True] * 5


async def test_an_intervention_begins_at_its_moment_and_is_tried_until_it_is_accepted():
    job = replace(make_workload(1, 1)[0], moment=2, pinned=True)
    calls, tried = [], []

    async def attempt():
        tried.append(len(calls))
        return len(tried) == 2

    with destination.Destination(1, ()) as served:
        async with intervening(job, served, attempt):
            for call in ("read", "read", "refund", "read", "credit", "read"):
                calls.append(call)
                await asyncio.to_thread(served.before_answer[job.claims[0].id], call)

    assert tried == [4, 5]


def test_a_hanging_call_lands_once_its_caller_is_gone(monkeypatch):
    monkeypatch.setitem(destination.FAULTS, "email", {"hangs for long, then writes": 1})
    monkeypatch.setitem(destination.DELAYS, "hangs for long, then writes", 86_400)
    ours, theirs = socket.socketpair()
    with destination.Destination(1, ()) as served, ours:
        threading.Timer(0.01, theirs.close).start()
        served.serve("email", {"claim": "a", "operation": "one"}, 1, ours)

        assert served.find("one")["kind"] == "email"


READY = [(0, "worker ready", 1), (0, "worker ready", 2)]
DEATH = (10, "worker killed", 1)


@pytest.mark.parametrize(
    ("events", "moves", "found"),
    [
        ([DEATH], [(9, 1), (30, 2)], [(20, True)]),
        ([DEATH], [(9, 1)], [(90, True)]),
        ([DEATH], [(8, 1), (9, 2), (30, 2)], []),
        ([DEATH], [(9, 1, True), (30, 2)], []),
        ([(9, "call", 1), DEATH], [(8, 2, True)], []),
        ([(9, "call", 1), DEATH], [(8, 2), (30, 2)], [(20, True)]),
        ([DEATH, (11, "call", 1), (12, "call", 99)], [(9, 1), (30, 2)], [(20, True)]),
        ([DEATH, (12, "Temporal killed", 0), (17, "Temporal back", 0)], [(9, 1), (30, 2)], [(15, False)]),
        ([(8, "database crashed", 0), DEATH, (13, "database back", 0)], [(7, 1), (30, 2)], [(17, False)]),
        ([DEATH, (12, "worker paused", 2), (16, "worker ready", 3)], [(9, 1), (30, 3)], [(16, False)]),
    ],
)
def test_a_stall_lasts_from_the_death_to_the_next_move_less_the_time_when_nothing_could_move(events, moves, found):
    log = [{"at": at, "kind": kind, "pid": pid, "claim": "a"} for at, kind, pid in (*READY, *events)]
    signs = [Sign(at, "a", *rest) for at, *rest in moves]

    assert stalls(log, signs, end=100) == [Stall(seconds, "a", 10, alone) for seconds, alone in found]


def test_a_short_seed_breaks_no_promise(needs_postgres):
    ran = subprocess.run(COMMAND, cwd=CHECKOUT, capture_output=True, text=True, check=False)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    report = json.loads(ran.stdout)["remit"]
    assert dict.fromkeys(BROKEN_PROMISES, 0).items() <= report["all_kinds"].items()
    assert (report["leases_left"], report["requests_left"]) == (0, 0)
    assert report["faults"].keys() > FAULTS_PER_500_RUNS.keys()
    assert {kind: counts["runs"] for kind, counts in report["by_kind"].items()} == ROUND
    assert sum(counts["landed"] for counts in report["by_kind"].values()) > 12
    assert report["all_kinds"]["completed"] > 6


def test_an_interrupt_stops_every_process_that_the_benchmark_started(needs_postgres, tmp_path):
    benchmark = subprocess.Popen([*COMMAND, f"--keep={tmp_path / 'logs'}"], cwd=CHECKOUT, stderr=subprocess.PIPE)
    try:
        while not (tmp_path / "logs/remit/agent.log").exists():
            assert benchmark.poll() is None
            time.sleep(0.1)
        started = psutil.Process(benchmark.pid).children()
    finally:
        benchmark.send_signal(signal.SIGTERM)
        _, errors = benchmark.communicate()

    assert benchmark.returncode == 130, errors
    assert len(started) >= 4
    assert not [process for process in started if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]
