"""Holds each run that a test drives to the states, moves and entries that it had in the first release.

It guards the rewriting of the runtime's insides; delete it, with transitions.json, once that is done. A test that is
not in the file is not checked. If you mean to change what a test's runs do, delete its line.
"""

import json
import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

FILE = Path(__file__).with_name("transitions.json")
SEEN = {}


def pytest_addoption(parser):
    parser.addoption(
        "--record-transitions", action="store_true", help="with -n 0, write transitions.json if it is gone"
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("--record-transitions"):
        items[:] = [item for item in items if "driver" in item.fixturenames]


@cache
def recorded():
    stored = json.loads(FILE.read_text()) if FILE.exists() else {"tests": {}}
    return {
        test: [[stored["steps"][int(number)] for number in run.split()] for run in runs.split(", ")]
        for test, runs in stored["tests"].items()
    }


@pytest.fixture(autouse=True)
def transitions(request):
    test = request.node.nodeid
    if test not in recorded() and not request.config.getoption("--record-transitions"):
        yield
        return
    from remit.ledger import record
    from tests.support.driver import Driver

    runs, read, threads, step = defaultdict(list), defaultdict(int), set(), Driver.step

    def watched(driver, run_id):
        threads.add(threading.current_thread())
        before = driver.standings[run_id]
        move = step(driver, run_id)
        state = driver.standings[run_id].state
        entries = driver.read(lambda db: record.raw_entries(db, run_id, after=read[run_id]))
        read[run_id] = max([read[run_id], *(entry.number for entry in entries)])
        made, following = (one.do if one else "nothing" for one in (before.move, move))
        if entries or (before.state, made) != (state, following):  # how often a run polls depends on the clock
            runs[run_id].append(f"{made} [{' '.join(entry.kind for entry in entries)}] {state}, then {following}")
        return move

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Driver, "step", watched)
        yield
    distinct = [list(steps) for steps in dict.fromkeys(map(tuple, runs.values()))]
    if test in recorded():
        assert sorted(distinct) == sorted(recorded()[test]), f"its runs differ from those in {FILE.name}"
    elif distinct and threads == {threading.main_thread()}:
        SEEN[test] = distinct


def pytest_sessionfinish():
    if not SEEN:
        return
    from tests.upgrades.recordings import keep

    steps = sorted({step for runs in SEEN.values() for run in runs for step in run})
    tests = {
        test: ", ".join(" ".join(str(steps.index(step)) for step in run) for run in runs)
        for test, runs in sorted(SEEN.items())
    }
    keep(FILE, json.dumps({"steps": steps, "tests": tests}, indent=1) + "\n")
