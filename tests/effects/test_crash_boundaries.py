"""Crashes the protocol at each boundary in turn. A run with no crash says how many there are."""

from concurrent.futures import wait
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from remit.ledger import LedgerUnavailable, operations, requests
from remit.runtime.core import pinning
from remit.runtime.core.usage import limits_left
from remit.runtime.handlers import dispatch, reconcile

pytestmark = pytest.mark.postgres

KINDS = {"idempotent": "idempotent=True", "lookup": "lookup=find_write, settle=0.2", "neither": "idempotent=False"}
TOOLS = """
def find_write(operation_id):
    return next(iter(sql("select * from writes where operation_id = ?", operation_id)), None)

def write_once(what, box, operation_id):
    with faulty(what):
        if not ({kind!r} == "idempotent" and find_write(operation_id)):
            sql("insert into writes values (?, ?, ?)", what, box, operation_id)
        return find_write(operation_id)

@effect({declared}, timeout=1)
def take(result: Row, *, operation_id: str) -> Row:
    return write_once("take", result["box"], operation_id)

@effect({declared}, timeout=1, undo=take, resource="'the shelf'", changes=["box"])
def put(box: int, *, operation_id: str) -> Row:
    return write_once("put", box, operation_id)

@read
def count_puts(box: int) -> int:
    return len(sql("select 1 from writes where box = ? and what = 'put'", box))
"""
VOCABULARY = """
tools: [{python: tools.py}]
facts: {box: {read: count_puts, with: {box: inputs.box}}}
conditions: {The box is empty: box == 0, The box is as wanted: box == inputs.wanted}
actions: {fill the box: {tools: [put]}}
steps: {Fill the box: {call: put, with: {box: inputs.box}}}
"""
SPEC = """# Fill a box

## Where We Are

- The box is empty.

Inputs:
- box: number
- wanted: number

## Where We Need to Be

- The box is as wanted.

## How We Get There

1. Fill the box.

Permissions:
- May fill the box.

Limits:
- At most 1000 calls of put per day, across all runs.

Failure:
- Verification failure: undo.
"""
# How a worker can fail at a boundary. One that vanishes, as on another host, can't be proved dead.
WAYS = {"commit": ("dies", "vanishes", "sees an error"), "call": ("dies", "vanishes"), "lookup": ("dies",)}


class Crash(BaseException):
    """Nothing in Remit catches it, as nothing catches a kill."""


class Rig:
    """Stands between the runtime and its ledger and tools."""

    def __init__(self, driver, monkeypatch):
        self.driver = driver
        self.boxes = count()
        self.seen, self.crash_at, self.way = [], None, None
        self.process, self.dead = 0, set()
        writing = driver.deps.ledger.writing

        @contextmanager
        def watched_writing():
            with writing() as db:
                yield db
                self.boundary("before commit")
            self.boundary("after commit")

        monkeypatch.setattr(driver.deps.ledger, "writing", watched_writing)
        for module in (dispatch, reconcile):
            monkeypatch.setattr(module, "sender_for", lambda *found: Watched(self, pinning.sender_for(*found)))
        monkeypatch.setattr(dispatch, "this_process", lambda: str(self.process))
        monkeypatch.setattr(reconcile, "provably_dead", lambda name: name in self.dead)

    def boundary(self, name):
        self.seen.append(name)
        if len(self.seen) - 1 != self.crash_at:
            return
        if self.way == "sees an error":
            raise LedgerUnavailable("the connection was lost")
        if self.way == "dies":
            self.dead.add(str(self.process))
        self.process += 1
        raise Crash

    def play(self, tool, fault, crash_at=None, way=None):
        """One run to its end, retried as Temporal would, with an operator who tells the truth."""
        driver, box, self.crash_at = self.driver, next(self.boxes), None
        run = driver.show(driver.start(spec="box", inputs={"box": box, "wanted": 1 if tool == "put" else 2}))
        driver.advance(run.id, to="gate" if tool == "put" else "undo")
        driver.shop.fault(tool, *filter(None, [fault]))
        self.seen, self.crash_at, self.way = [], crash_at, way
        while not run.exit:
            with suppress(Crash, LedgerUnavailable):
                run = driver.advance(run.id)
                if run.waiting:
                    driver.lose_worker()
                    asked = driver.inbox[0]
                    found = driver.shop.sql("select 1 from writes where operation_id = ?", asked.operation_id)
                    run = driver.decide(run, "happened" if found else "did-not-happen", result={"box": box})
        return run, [what for (what,) in driver.shop.sql("select what from writes where box = ? order by rowid", box)]


class Watched:
    def __init__(self, rig, sender):
        self.rig, self.sender = rig, sender

    def send(self, args, operation_id, *rest):
        intent = self.rig.driver.read(operations.get, operation_id)
        assert (intent.decision, intent.outcome, intent.args) == ("allow", "unknown", args)
        assert "the shelf" in self.rig.driver.leases
        return self._between_boundaries("call", lambda: self.sender.send(args, operation_id, *rest))

    def lookup(self, *arguments):
        return self._between_boundaries("lookup", lambda: self.sender.lookup(*arguments))

    def _between_boundaries(self, name, start):
        self.rig.boundary(f"before {name}")
        wait([future := start()])
        self.rig.boundary(f"after {name}")
        return future


@pytest.mark.parametrize("tool", ["put", "take"], ids=["effect", "undo"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_crash_at_any_boundary_leaves_exactly_one_write(driver, monkeypatch, kind, tool):
    shop = driver.shop
    shop.sql("create table writes (what text, box integer, operation_id text)")
    helpers = (shop.root / "tools.py").read_text().partition("@read")[0]
    (shop.root / "tools.py").write_text(helpers + TOOLS.format(kind=kind, declared=KINDS[kind]))
    (shop.root / "remit.yaml").write_text(VOCABULARY)
    (shop.root / "specs/refund.spec").unlink()
    shop.add("specs/box.spec", SPEC)
    rig = Rig(driver, monkeypatch)
    expected = ("completed", ["put"]) if tool == "put" else ("failed", ["put", "take"])

    # The second pass makes the first attempt fail, and so reaches the boundaries of recovery and of the resend.
    for fault in (None, "fail before"):
        rig.play(tool, fault)
        boundaries = list(enumerate(rig.seen))
        assert rig.seen.count("after call") == (2 if fault else 1)
        if fault:
            boundaries = boundaries[rig.seen.index("after call") : len(rig.seen) - rig.seen[::-1].index("after call")]
        for index, name in boundaries:
            for way in WAYS[name.split()[1]]:
                run, writes = rig.play(tool, fault, index, way)

                case = f"the worker {way} {name}, at boundary {index}, after the fault {fault}"
                assert rig.seen[index] == name, case
                assert (run.state, writes) == expected, case
                assert [action.outcome for action in run.actions] == ["committed" if tool == "put" else "undone"], case
                assert (driver.leases, driver.inbox, driver.incidents) == ([], [], []), case
                if kind == "idempotent" or (kind, way) == ("lookup", "dies"):
                    assert driver.read(requests.of_run, run.id) == [], case

    left = driver.read(limits_left, None, driver.deps.project.contract("box"))
    assert list(left.values()) == [1000 - next(rig.boxes)]
