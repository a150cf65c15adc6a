"""One history: moves runs as their workflows would, acts as people would, and tells the reference what is seen."""

import json

from remit.audit import verify_ledger
from remit.errors import NotAllowed, UsageError
from remit.ledger import LedgerUnavailable, record, requests
from remit.model.people import Actor
from remit.runtime.commands import deciding, migrating, retrying, steering
from remit.runtime.core.transaction import find_run
from remit.runtime.driver import Driver
from remit.runtime.lifecycle.admission import create_run, draft_run, put_in_force
from remit.service import suspensions
from remit.service.caller import Caller
from tests.searching.process_destination import DESTINATION
from tests.searching.process_promises import require
from tests.searching.process_reference import Ending, Reference, Shown
from tests.searching.process_stage import Crash

REFUSALS = (NotAllowed, UsageError)


def person(name):
    return Actor(name=name, door="test", operator=True)


class History:
    def __init__(self, stage, counts):
        stage.clear()
        self.stage, self.counts, self.version = stage, counts, 0
        self.driver = Driver(stage.workers[0], wait=None)
        self.story = stage.story
        self.due = {}  # when each open workflow's timer ends
        self.endings, self.heads, self.inbox, self._seen, self._arrivals = {}, {}, [], {}, 0

    @property
    def deps(self):
        return self.driver.deps

    @property
    def is_open(self):
        return self.top not in self.endings

    @property
    def has_failed(self):
        return not self.is_open and self.endings[self.top].exit != "complete"

    def read(self, query, *arguments):
        with self.stage.ledger.reading() as db:
            return query(db, *arguments)

    def tell(self, kind, *details):
        self.counts[kind] += 1
        self.story.append(" ".join(map(str, [kind, *details])))

    def start(self, inputs, starter):
        draft = draft_run(self.deps, self.deps.project.family("top"), inputs, principal=starter, run_id="r")
        self.top = create_run(self.deps, draft).id
        self.due[self.top], self.reference = 0, Reference(self.stage.versions[0], inputs, starter)
        self.tell("start", starter, inputs)

    # Workflows.

    def ready(self):
        """The runs whose workflows have something to do now."""
        woken = self.stage.column("select run_id from remit_wakeups")
        return [run for run, due in self.due.items() if due <= self.stage.clock or run in woken]

    def move(self, run):
        """After a crash the run's ticket is as it was, so the same move is asked for again."""
        before = self.driver.results.get(run)
        self.stage.moving = before.move.do if before else "admit"
        self.counts["moves"] += 1
        self.story.append(f"    {run}: {self.stage.moving}")
        try:
            self.driver.step(run) if before else self.driver.admit(run)
        except (Crash, LedgerUnavailable):
            self.tell("crash")
        finally:
            self.stage.moving = False
        self._note_arrivals(run)
        self.look()
        after = self.driver.results.get(run)
        if after is before or after.move is None:
            self._note_ending(run)
        if after is before:
            self.due[run] = 0
            self.reference.refusals.clear()  # its worker may have died before it heard of one
        elif after.move is None:
            del self.due[run]
        else:
            self.due[run] = self.stage.clock + after.move.wait
            self.due |= {child.run: 0 for child in after.move.children if child.run not in self.driver.results}
            if before and before.move.do == "enter":
                self._note_entry(run, after.state)

    def _note_entry(self, run, state):
        self.reference.began.setdefault(run, self.stage.clock)
        self.reference.first_began.setdefault(self.read(find_run, run).spec, self.stage.clock)
        if state == "ready":
            self.reference.entered.add(run)

    def _note_arrivals(self, run):
        for arrival in DESTINATION.log[self._arrivals :]:
            self._arrivals += 1
            self.tell("no effect" if not arrival.landed else "undo" if arrival.undoes else "effect", *arrival[:4])
            self.counts["clean-up call"] += arrival.landed and arrival.tool == "unlock"
            self.reference.arrived(arrival, run, self.stage.clock)

    def _note_ending(self, run_id):
        run = self.read(find_run, run_id)
        if run.ended and run_id not in self.endings:
            handoff = run.handoff
            listed = [{effect.operation for effect in effects} for effects in (handoff.standing, handoff.unknown)]
            self.endings[run_id] = Ending(run_id, run.spec, run.exit, handoff.cause, handoff.next, *listed)
            self.tell("child's exit" if run.parent_id else f"exit {run.exit}", run_id, run.exit, handoff.reason)
            self.reference.ended(self.endings[run_id])

    # People.

    def look(self):
        query = (
            "select id from remit_requests where status = 'open' and coalesce(deadline, 1e99) > {} order by opened_at"
        )
        found = self.stage.column(query.format(self.stage.clock + 0.5))
        for name in found:
            if name not in self._seen:
                one = self.read(requests.get, name)
                lasts = one.deadline and one.deadline - one.opened_at
                asked = one.kind, one.text, one.verbs, one.operation_id, one.tool, one.args, lasts
                shown = Shown(one.id, one.run_id, one.spec, self.read(find_run, one.run_id).inputs, *asked)
                self._seen[one.id] = shown
                self.tell("request", one.run_id, one.kind, one.text, one.args or "", one.verbs)
                self.reference.show(shown)
        for request in self.inbox:
            if request.id not in found and self.read(requests.get, request.id).status in ("open", "expired"):
                self.reference.lapsed(request)
        self.inbox = [self._seen[name] for name in found]

    def awaited_role(self, request):
        return self.read(requests.get, request.id).role

    def decide(self, request, name, verb, edits=None, pick=None):
        result = DESTINATION.receipt(request.operation) if verb == "happened" else None
        choice = deciding.Choice(verb=verb, edits=edits or {}, result=result, text=pick)
        try:
            deciding.decide(self.deps, request.id, person(name), choice)
        except REFUSALS as refusal:
            self.tell("refused edit" if edits else "refused decision", name, verb, edits, refusal.message)
            after = self.read(requests.get, request.id)
            require((after.status, after.args) == ("open", request.args), "a refusal leaves the request open", after)
            return False
        self.tell("edit" if edits else f"{request.kind}: {verb}", request.run, name, edits or pick or "")
        self.reference.decided(request, name, verb, edits or {}, self.stage.now(), pick)
        self.look()
        return True

    def amend(self, name, given, *, is_wrong=False):
        before = self.read(find_run, self.top), self.read(requests.inbox)
        try:
            steering.amend(self.deps, self.top, person(name), given)
        except REFUSALS as refusal:
            self.tell("refused amend", given, refusal.message)
            after = self.read(find_run, self.top), self.read(requests.inbox)
            require(after == before, "a refused amend changes nothing", given)
            return
        self.tell("amend", name, given)
        require(not is_wrong, "a wrong amend is refused", given)
        self.reference.amended(name, self.reference.inputs | given)
        self.look()

    def cancel(self, run, undo):
        steering.cancel(self.deps, run, person("sam"), undo=undo)
        self.tell("cancel with undo" if undo else "cancel", run)
        self.reference.cancelled(run, undo)
        self.look()

    def retry(self, name):
        unknown = self.endings[self.top].unknown
        in_doubt = [one for one in self.inbox if one.kind == "unknown-outcome"]
        head = self.read(find_run, self.top).head
        try:
            run = retrying.retry(self.deps, self.top, person(name))
        except NotAllowed as refusal:
            self.tell("refused retry", name, refusal.message)
            plain = name == self.reference.starter and self.reference.top is self.stage.versions[self.version]
            require(
                not plain or unknown or in_doubt or self.reference.suspensions, "failed work can be retried", refusal
            )
            return
        self.tell("retry", name, run.id)
        require(not in_doubt, "no retry while an outcome is unknown", in_doubt)
        self.heads[self.top] = head
        self.top, self.due[run.id] = run.id, 0
        self.reference.retried(name, self.stage.versions[self.version])

    def migrate(self):
        before = self.read(find_run, self.top), self.read(requests.inbox)
        try:
            moved = migrating.Migration(self.deps, "top", person("max")).move(self.top)
        except REFUSALS as refusal:
            self.tell("refused migration", refusal.message)
            after = self.read(find_run, self.top), self.read(requests.inbox)
            require(after == before, "a refused migration changes nothing", refusal)
            return
        if moved:
            self.tell("migration", self.version)
            self.reference.migrated(self.stage.versions[self.version])
            self.look()

    def publish(self):
        self.version = 1 - self.version
        self.driver.deps = self.stage.workers[self.version]
        with self.stage.ledger.writing() as db:
            put_in_force(self.deps, db, self.deps.project.family("top"))
        self.tell("publish", self.version)

    def suspend(self, scope):
        suspensions.suspend(*self._about(scope))
        self.tell("suspend", scope)
        self.reference.suspensions.add(scope)

    def resume(self, scope):
        suspensions.resume(*self._about(scope))
        self.tell("resume", scope)
        self.reference.resumed(scope, self.stage.now())

    def _about(self, scope):
        kind, _, name = scope.partition(" ")
        caller = Caller(self.deps, None, "olga", "test", operator=True, direct=True)
        return caller, name if kind == "spec" else None, name if kind == "tool" else None, kind == "everything", ""

    # The world.

    def set_flags(self, flags):
        DESTINATION.flags = set(flags)
        self.tell("outside change", sorted(flags))
        self.reference.worlds.append((self.stage.now(), frozenset(flags)))

    def pass_time(self, seconds):
        self.stage.clock += seconds
        self.story.append(f"  {seconds:.0f} s pass")
        self.look()

    # The record.

    def check_record(self):
        findings = verify_ledger(self.stage.ledger).findings
        require(not findings, "the record verifies", "; ".join(map(str, findings)))
        for run, head in self.heads.items():
            require(self.read(find_run, run).head == head, "a retry leaves the failed run's record as it was", run)
        allowed, intents = {}, []
        with self.stage.ledger.reading() as db:
            for run in self.driver.results:
                for entry in record.entries(db, run, kinds=("decision", "intent")):
                    body = json.loads(entry.body)
                    if entry.kind == "intent":
                        intents.append(body["operation"])
                    elif body["decision"] == "allow":
                        allowed[body["operation"]] = body["gate"]["tool"], body["gate"]["args"]
        for arrival in DESTINATION.log:
            require(arrival.operation in intents, "each call has its own intent on the record", arrival)
            intents.remove(arrival.operation)
            as_allowed = allowed.get(arrival.operation) == (arrival.tool, arrival.args)
            require(arrival.undoes or as_allowed, "each call is on the record as it was sent", arrival)
