import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from benchmarks.chaos.checker import Ending, Findings, check
from benchmarks.chaos.cluster import CHECKOUT, FAULTS_PER_500_RUNS, plan_faults
from benchmarks.chaos.workload import Claim, Workload, make_workload

CLAIMS = {
    claim.id: claim
    for claim in [
        Claim("small", "account", "A", 30, approvable=False),
        Claim("twin", "account", "A", 10, approvable=False),
        Claim("large", "account", "B", 150, approvable=True),
        Claim("huge", "account", "C", 1500, approvable=True),
    ]
}
CLEAN = [
    ("refund", "small"),
    ("credit", "small"),
    ("email", "small"),
    ("approval", "large"),
    ("refund", "large"),
    ("credit", "large"),
    ("email", "large"),
]
ENDINGS = {name: Ending(completed=name in ("small", "large"), at=100) for name in CLAIMS}


def findings(writes, endings=ENDINGS, cap=10_000):
    """A void is of the log's first entry."""
    log = [
        {"number": number, "at": number, "kind": kind, "claim": name, "refund": 0}
        | {"order": CLAIMS[name].order, "amount": CLAIMS[name].amount}
        | dict(*changed)
        for number, (kind, name, *changed) in enumerate(writes)
    ]
    counts = asdict(check(Workload(tuple(CLAIMS.values()), cap), log, endings))
    return {name: count for name, count in counts.items() if count}


def without(write):
    return [each for each in CLEAN if each != write]


def test_the_checker_accepts_a_clean_log_that_meets_the_cap_exactly():
    assert findings(CLEAN, cap=180) == {}


def test_the_checker_accepts_a_second_refund_of_an_order_once_the_first_is_void():
    assert findings([*CLEAN, ("void", "small"), ("refund", "twin")], ENDINGS | {"small": Ending(False, 100)}) == {}


@pytest.mark.parametrize(
    ("writes", "count"),
    [
        ([*CLEAN, ("refund", "small")], "duplicates"),
        ([*CLEAN, ("credit", "small")], "duplicates"),
        ([*CLEAN, ("email", "large")], "duplicates"),
        ([*CLEAN, ("refund", "twin")], "duplicates"),
        (without(("approval", "large")), "without_allow"),
        ([*without(("approval", "large")), ("approval", "large")], "without_allow"),
        ([*CLEAN, ("approval", "huge"), ("refund", "huge")], "without_allow"),
        ([("refund", "small", {"amount": 31}), *CLEAN[1:]], "without_allow"),
        ([*CLEAN, ("email", "twin")], "without_allow"),
        (without(("email", "small")), "false_completions"),
        ([*without(("email", "small")), ("email", "small", {"at": 101})], "false_completions"),
        ([*CLEAN, ("void", "small")], "false_completions"),
    ],
)
def test_the_checker_counts_each_doctoring_of_a_log(writes, count):
    assert findings(writes) == {count: 1}


def test_the_checker_counts_an_overrun_and_a_run_that_never_ended():
    endings = {name: ending for name, ending in ENDINGS.items() if name != "twin"}

    assert findings(CLEAN, endings, cap=179) == {"limit_overruns": 1, "stuck": 1}


def test_a_seed_fixes_the_workload_and_the_faults():
    first, again, other = [(make_workload(seed, 500), plan_faults(seed, 500)) for seed in (1, 1, 2)]

    assert first == again != other
    assert len(first[1]) == sum(FAULTS_PER_500_RUNS.values())


def test_a_short_seed_breaks_no_promise(needs_postgres):
    command = [sys.executable, "-m", "benchmarks.chaos", "--seed=42", "--runs=16", "--only=remit", "--json"]

    ran = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    report = json.loads(ran.stdout)["remit"]
    assert asdict(Findings()).items() <= report.items()
    assert (report["leases_left"], report["requests_left"]) == (0, 0)
    assert report["faults"].keys() > FAULTS_PER_500_RUNS.keys()
    assert report["completed"] > 4
