"""Drives runs of the shop project as their workflows would, but in this thread, with no Temporal and no waiting."""

import json
import time
from concurrent.futures import wait

from remit.ledger import Ledger, incidents, leases, operations, record, requests
from remit.model.moves import Signal
from remit.model.people import Actor
from remit.project import Project
from remit.runtime import driver, views
from remit.runtime.commands import deciding, retrying, signals, steering
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run
from remit.runtime.handlers import dispatch
from remit.runtime.handlers.leasing import shown
from remit.runtime.lifecycle.admission import create_run, draft_run

MOST_MOVES = 2000


def person(name):
    return Actor(name=name, door="test", operator=True)


class Driver(driver.Driver):
    """Change the shop's files before the first `start`. Only `time.time` is skipped: facts keep the real time."""

    def __init__(self, shop, monkeypatch):
        self.shop = shop
        self.results = {}
        self.executions = {}
        self._opened = []
        self._skipped = 0
        self._hangs = 0
        self._signals = 0
        self._moves = 0
        real_time = time.time
        monkeypatch.setattr(time, "time", lambda: real_time() + self._skipped)
        monkeypatch.setattr(dispatch, "wait", self._wait_for_tool)
        monkeypatch.setattr(dispatch, "HEARTBEAT", 3600)  # it would keep to the real clock

    @property
    def deps(self):
        return self._opened[-1] if self._opened else self.reopen()

    def reopen(self):
        """As a new worker would, with the project's files as they are now."""
        project = Project.find(self.shop.root)
        self._opened.append(Dependencies(project, Ledger(project.state_dir)))
        return self.deps

    def close(self):
        self.shop.release()
        for deps in self._opened:
            deps.project.close()
            deps.ledger.close()

    def skip(self, seconds):
        self._skipped += seconds

    def lose_worker(self):
        """As if the worker whose call hangs had been cut off from the ledger."""
        self.skip(60 + dispatch.SILENCE)

    def start(
        self, order="A1", amount=30, *, spec="refund", inputs=None, script=None, by="sam", executor=None, id=None
    ):
        inputs = {"order_id": order, "amount": amount} if inputs is None else inputs
        family = self.deps.project.family(spec)
        executor = executor if script is None else self.shop.script(script)
        draft = draft_run(self.deps, family, inputs, principal=by, operator=True, executor=executor, run_id=id)
        run = create_run(self.deps, draft)
        self.admit(run.id)
        return run.id

    def step(self, run_id):
        self._moves += 1
        assert self._moves < MOST_MOVES, f"{run_id} is going round in circles, at {self.results[run_id].move}"
        return super().step(run_id)

    def advance(self, run_id, *, to=None):
        """Until the run ends, needs a person, or is about to make the move `to`."""
        self._moves = 0
        self.go_on(run_id, lambda move: move.do == to)
        return self.show(run_id)

    def run(self, *arguments, **options):
        return self.advance(self.start(*arguments, **options))

    def show(self, run_id):
        with self.deps.ledger.reading() as db:
            run = find_run(db, run_id)
            return views.view_of(db, run, self.deps.contract(run.edition), lambda: self.deps.staff)

    def decide(self, run, verb, by="ana", *, to=None, **options):
        """Decides the run's first open request, and follows the run on."""
        deciding.decide(self.deps, run.waiting[0].id, person(by), deciding.Choice(verb=verb, **options))
        return self.advance(run.id, to=to)

    def signal(self, run_id, name, argument, *, sent_ago=0):
        """`argument` is sent as JSON, unless it is bytes."""
        data = argument if isinstance(argument, bytes) else json.dumps(argument).encode()
        signal, self._signals = Signal(number=self._signals, name=name, argument=data), self._signals + 1
        signals.take(self.deps, run_id, self.executions[run_id], [signal], lambda _: time.time() - sent_ago)

    def cancel(self, run_id, *, undo=False):
        steering.cancel(self.deps, run_id, person("sam"), undo=undo)

    def amend(self, run_id, **inputs):
        steering.amend(self.deps, run_id, person("sam"), inputs)

    def retry(self, run_id, by="sam", **inputs):
        run = retrying.retry(self.deps, run_id, person(by), inputs)
        if run.id not in self.results:
            self.admit(run.id)
        return self.advance(run.id)

    def release(self, run_id):
        """Lets a call that hangs go on, and returns once its late receipt is recorded."""
        self.shop.release()
        give_up = time.monotonic() + 30
        while not any(receipt["source"] == "late receipt" for receipt in self.entries(run_id, "receipt")):
            assert time.monotonic() < give_up
            time.sleep(0.01)

    def read(self, query, *arguments):
        with self.deps.ledger.reading() as db:
            return query(db, *arguments)

    def entries(self, run_id, kind):
        return [json.loads(entry.body) for entry in self.read(record.entries, run_id) if entry.kind == kind]

    def operations(self, run_id):
        return self.read(operations.of_run, run_id)

    @property
    def leases(self):
        return [shown(lease.resource) for lease in self.read(leases.held)]

    @property
    def inbox(self):
        return self.read(requests.inbox)

    @property
    def incidents(self):
        return [incident.kind for incident in self.read(incidents.newest)]

    def _wait(self, move):
        self.skip(move.wait)

    def _wait_for_tool(self, calls, timeout):
        """A call times out as soon as the shop says that it hangs, and never otherwise."""
        while not (waited := wait(calls, 0.02)).done:
            if self.shop.log.count("hanging") > self._hangs:
                self._hangs += 1
                self.skip(timeout)
                break
        return waited
